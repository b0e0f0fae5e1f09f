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
from mobkit.components import FOREVER, Ending, Status
from mobkit.terrain import WATER, distance

from ..common import REPATH_TICKS

SLACK = 1.0  # how much further than `within` a mob may be before it sets out
RETRY_TICKS = 40
ARMS_LENGTH = 3.0  # one who must come this near means to use the thing, and not through a wall
WALLED_OFF_TICKS = 100  # the most patience that it has with a place that is known to be cut off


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
        found, place = mob.recall_place(self.memory)
        if not found:
            return mob.refuse("it remembers no {:name}", self.memory)
        if _is_within(mob, place, self.within + SLACK):
            return mob.refuse("it is at its {:name} already, {} blocks off", self.memory, mob.distance_to(place))
        return True

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.thwarted, state.nearest = 0, FOREVER
        mob.walk_to(mob.recall_place(self.memory)[1], self.speed, self.within)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        found, place = mob.recall_place(self.memory)
        route, gap = mob.route, mob.distance_to(place)
        if not found or _is_within(mob, place, self.within + SLACK * (not mob.walking)):
            return DONE
        state.thwarted = 0 if int(gap) < state.nearest else state.thwarted + mob.is_thwarted
        state.nearest = min(state.nearest, int(gap))
        is_wide, is_cut_off = route.within > self.within + SLACK / 2, route.ending == Ending.WALLED_OFF
        if 0 < min(self.patience, WALLED_OFF_TICKS if is_cut_off else FOREVER) < state.thwarted:
            mob.forget(self.memory)
            return FAILED
        moved = distance(place, Vec(route.x, route.y, route.z)) > 1
        if route.status == Status.NO_ROUTE and is_cut_off and not is_wide:
            mob.walk_to(place, self.speed, self.within + SLACK)  # A bed in a nook can be used from its foot.
        elif task.ticks % (RETRY_TICKS if state.thwarted else REPATH_TICKS) == 0 and (moved or not mob.walking):
            mob.walk_to(place, self.speed, self.within + SLACK * (is_wide and not moved))
        return RUNNING


@kernel
def _is_within(mob: Mob, place: Vec, reach: float) -> bool:
    return mob.can_touch(place, reach) if reach <= ARMS_LENGTH else mob.distance_to(place) <= reach


@behaviour()
class ChangeSpeed:
    """Makes it faster or slower at all that it does, until something such as `until` ends this. Two do not add up."""

    times: Pace  # multiplies its speed attribute

    def tick(self, mob: Mob, task: Task) -> Progress:
        mob.controls.speed_factor = self.times
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.controls.speed_factor = 1.0
