"""Strolling, and walking to what a memory holds."""

from mobkit import (
    DONE,
    FAILED,
    RUNNING,
    Distance,
    Int32,
    Mob,
    Pace,
    PlaceMemory,
    Progress,
    Radius,
    Task,
    Taste,
    Ticks,
    Vec,
    Walks,
    WalksOnce,
    behaviour,
    kernel,
)
from mobkit.components import FOREVER, Status
from mobkit.terrain import WATER, distance

from ..common import REPATH_TICKS

SLACK = 1.0  # how much further than `within` a mob may be before it sets out
RETRY_TICKS = 40
STUCK_TICKS = 100  # about how long a mob pushes on before its route is stuck


@behaviour(flags=["move"], known_as="RandomStrollGoal, RandomSwimmingGoal, RandomStroll")
class Stroll(WalksOnce):
    """Now and then, walks to somewhere near."""

    speed: Pace = 1.0
    interval: Ticks = 120  # the mean wait
    radius: Radius = 10
    height: Radius = 7
    prefers: Taste = Taste.ANYWHERE
    wet: bool = False  # only to places in water

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.now_and_then(self.interval)

    def start(self, mob: Mob, task: Task) -> None:
        found, place = mob.random_place(self.radius, self.height, self.prefers)
        if found and (not self.wet or mob.terrain.block_around(place).fluid == WATER):
            mob.wander_to(place, self.speed)


@behaviour(flags=["move"], known_as="MoveToTargetSink, SetWalkTargetFromBlockMemory")
class GoTo(Walks):
    """Walks to the entity or cell in a memory. If it can get no nearer for too long, it forgets it and fails."""

    memory: PlaceMemory
    speed: Pace = 1.0
    within: Distance = 1.0
    patience: Ticks = 0  # 0 never gives up

    class State:
        thwarted: Int32 = 0  # ticks
        nearest: Int32 = 0  # that it has been, in whole blocks

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, place = _destination(mob, self.memory)
        if not found:
            return mob.refuse("it remembers no {:name}", self.memory)
        gap = mob.distance_to(place)
        return gap > self.within + SLACK or mob.refuse("it is at its {:name} already, {} blocks off", self.memory, gap)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.thwarted, state.nearest = 0, FOREVER
        mob.walk_to(_destination(mob, self.memory)[1], self.speed, self.within)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        found, place = _destination(mob, self.memory)
        route, gap = mob.route, mob.distance_to(place)
        if not found or gap <= self.within or (route.status == Status.ARRIVED and gap <= self.within + SLACK):
            return DONE
        state.thwarted = 0 if int(gap) < state.nearest else state.thwarted + mob.is_thwarted
        state.nearest = min(state.nearest, int(gap))
        if 0 < self.patience < state.thwarted:
            mob.forget(self.memory)
            return FAILED
        moved = distance(place, Vec(route.x, route.y, route.z)) > 1
        if route.status == Status.STUCK:
            # Two that meet in a doorway cannot pass, so it backs off before it tries again.
            state.thwarted += STUCK_TICKS
            mob.walk_to(mob.random_place(3, 1)[1], self.speed)
        elif task.ticks % (RETRY_TICKS if state.thwarted else REPATH_TICKS) == 0 and (moved or not mob.walking):
            mob.walk_to(place, self.speed, self.within)
        return RUNNING


@kernel
def _destination(mob: Mob, name: int) -> tuple[bool, Vec]:
    """For a cell with a block in it, the top of the block."""
    found, place = mob.recall_place(name)
    lift = mob.terrain.block_around(place).top if found and not mob.recall_entity(name).exists else 0.0
    return found, Vec(place.x, place.y + lift, place.z)


@behaviour()
class ChangeSpeed:
    """Makes it faster or slower at all that it does, until something such as `until` ends this. Two do not add up."""

    times: Pace  # multiplies its speed attribute

    def tick(self, mob: Mob, task: Task) -> Progress:
        mob.controls.speed_factor = self.times
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.controls.speed_factor = 1.0
