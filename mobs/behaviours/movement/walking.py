"""Strolling, and walking to what a memory holds."""

from enum import IntEnum

from ....components import FOREVER, Ending, Status, Task
from ....ecs import kernel
from ....systems import Distance, Mob, Pace, PlaceMemory, Ticks, behaviour
from ....systems.api.memories import LEAST_CELL
from ....systems.navigation import random_position
from ....systems.navigation.random_position import wander
from ....terrain import WATER, Vec
from ....terrain.geometry import distance
from ..bases import Walks, WalksOnce
from ..helpers import now_and_then
from ..parameters import Radius

SLACK = 1.0  # how much further than `within` a mob may be before it sets out
REPATH_TICKS = 10
RETRY_TICKS = 40
STUCK_TICKS = 100  # about how long a mob pushes on before its route is stuck


class Taste(IntEnum):
    ANYWHERE = random_position.ANYWHERE
    PASTURE = random_position.PASTURE
    SHADOW = random_position.SHADOW


@behaviour(flags=["move"])
class Stroll(WalksOnce):
    """Now and then, walks to somewhere near."""

    speed: Pace = 1.0
    interval: Ticks = 120  # the mean wait
    radius: Radius = 10
    height: Radius = 7
    prefers: Taste = Taste.ANYWHERE
    wet: bool = False  # only to places in water

    def can_start(self, mob: Mob, task: Task) -> bool:
        return now_and_then(mob, self.interval)

    def start(self, mob: Mob, task: Task) -> None:
        found, place = wander(mob, self.radius, self.height, self.prefers, Vec(0.0, 0.0, 0.0))
        if found and (not self.wet or mob.terrain.block_around(place).fluid == WATER):
            mob.wander_to(place, self.speed)


@behaviour(flags=["move"])
class GoTo(Walks):
    """Walks to the entity or cell in a memory. If it can get no nearer for too long, it forgets it."""

    memory: PlaceMemory
    speed: Pace = 1.0
    within: Distance = 1.0
    patience: Ticks = 0  # 0 never gives up

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, place = _destination(mob, self.memory)
        return found and mob.distance_to(place) > self.within + SLACK

    def start(self, mob: Mob, task: Task) -> None:
        task.timer, task.count = 0, FOREVER  # ticks thwarted, and the nearest that it has been
        mob.walk_to(_destination(mob, self.memory)[1], self.speed, self.within)

    def tick(self, mob: Mob, task: Task) -> bool:
        found, place = _destination(mob, self.memory)
        route, gap = mob.route, mob.distance_to(place)
        if not found or gap <= self.within or (route.status == Status.ARRIVED and gap <= self.within + SLACK):
            return False
        task.timer = 0 if int(gap) < task.count else task.timer + is_thwarted(mob)
        task.count = min(task.count, int(gap))
        if 0 < self.patience < task.timer:
            mob.forget(self.memory)
            return False
        moved = distance(place, Vec(route.x, route.y, route.z)) > 1
        if route.status == Status.STUCK:
            # Two that meet in a doorway cannot pass, so it backs off before it tries again.
            task.timer += STUCK_TICKS
            mob.walk_to(wander(mob, 3, 1, random_position.ANYWHERE, Vec(0.0, 0.0, 0.0))[1], self.speed)
        elif task.ticks % (RETRY_TICKS if task.timer else REPATH_TICKS) == 0 and (moved or not mob.walking):
            mob.walk_to(place, self.speed, self.within)
        return True


@kernel
def _destination(mob: Mob, name: int) -> tuple[bool, Vec]:
    """For a cell with a block in it, the top of the block."""
    found, place = mob.recall_place(name)
    lift = mob.terrain.block_around(place).top if mob.recall(name) >= LEAST_CELL else 0.0
    return found, Vec(place.x, place.y + lift, place.z)


@kernel
def is_thwarted(mob: Mob) -> bool:
    """Whether its latest route falls short of where it wants to be."""
    route = mob.route
    return (
        route.status == Status.NO_ROUTE
        or route.status == Status.STUCK
        or (mob.walking and route.ending != Ending.REACHED)
    )


@behaviour()
class ChangeSpeed:
    """Makes it faster or slower at all that it does, until something such as `until` ends this. Two do not add up."""

    times: Pace  # multiplies its speed attribute

    def tick(self, mob: Mob, task: Task) -> bool:
        mob.controls.speed_factor = self.times
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.controls.speed_factor = 1.0
