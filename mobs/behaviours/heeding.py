"""Acting on what a memory holds: going to it, fleeing it, watching it, or making it the target."""

from ...components import FOREVER, Ending, Status, Task
from ...ecs import kernel
from ...systems import (
    ATTACK_TARGET,
    Distance,
    EntityMemory,
    Mob,
    Pace,
    PlaceMemory,
    Ticks,
    behaviour,
    can_attack,
    can_see,
)
from ...systems.life.melee import in_reach
from ...systems.memories import LEAST_CELL
from ...systems.navigation.wandering import ANYWHERE, wander
from ...terrain import Vec
from ...terrain.geometry import distance

SLACK = 1.0  # how much further than `within` a mob may be before it sets out
REPATH_TICKS = 10
RETRY_TICKS = 40
STUCK_TICKS = 100  # about how long a mob pushes on before its route is stuck


@kernel
def _is_thwarted(mob: Mob) -> bool:
    """Whether its latest route falls short of where it wants to be."""
    route = mob.route
    return (
        route.status == Status.NO_ROUTE
        or route.status == Status.STUCK
        or (mob.walking and route.ending != Ending.REACHED)
    )


@behaviour(flags=["move"])
class GoTo:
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
        task.timer = 0 if int(gap) < task.count else task.timer + _is_thwarted(mob)
        task.count = min(task.count, int(gap))
        if 0 < self.patience < task.timer:
            mob.forget(self.memory)
            return False
        moved = distance(place, Vec(route.x, route.y, route.z)) > 1
        if route.status == Status.STUCK:
            # Two that meet in a doorway cannot pass, so it backs off before it tries again.
            task.timer += STUCK_TICKS
            mob.walk_to(wander(mob, 3, 1, ANYWHERE, Vec(0.0, 0.0, 0.0))[1], self.speed)
        elif task.ticks % (RETRY_TICKS if task.timer else REPATH_TICKS) == 0 and (moved or not mob.walking):
            mob.walk_to(place, self.speed, self.within)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _destination(mob: Mob, name: int) -> tuple[bool, Vec]:
    """For a cell with a block in it, the top of the block."""
    found, place = mob.recall_place(name)
    lift = mob.terrain.block_around(place).top if mob.recall(name) >= LEAST_CELL else 0.0
    return found, Vec(place.x, place.y + lift, place.z)


@behaviour(flags=["move"])
class Flee:
    """Runs from the entity or cell in a memory, while that is within range."""

    memory: PlaceMemory
    speed: Pace = 1.0
    range: Distance = 8.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, threat = mob.recall_place(self.memory)
        return found and mob.distance_to(threat) < self.range

    def start(self, mob: Mob, task: Task) -> None:
        here, threat = mob.feet, mob.recall_place(self.memory)[1]
        found, place = wander(mob, 16, 7, ANYWHERE, Vec(here.x - threat.x, 0.0, here.z - threat.z))
        if found and distance(place, threat) > distance(here, threat):
            mob.walk_to(place, self.speed)

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.walking

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["look"])
class Watch:
    """Looks at the entity or cell in a memory, while that is within range."""

    memory: PlaceMemory
    range: Distance = 16.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, place = mob.recall_place(self.memory)
        return found and mob.distance_to(place) <= self.range

    def tick(self, mob: Mob, task: Task) -> bool:
        found, place = mob.recall_place(self.memory)
        if not found or mob.distance_to(place) > self.range:
            return False
        other = mob.recall_entity(self.memory)
        mob.look_at(other.eyes if other.exists else Vec(place.x, place.y + 0.5, place.z))
        return True


@behaviour()
class TakeTarget:
    """Makes the entity in a memory its target, if it may attack it."""

    source: EntityMemory
    replaces: bool = False  # a target that it has already

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.remembers(self.source) or mob.recall(self.source) == mob.recall(ATTACK_TARGET):
            return False
        return (self.replaces or not mob.remembers(ATTACK_TARGET)) and can_attack(mob, mob.recall_entity(self.source))

    def start(self, mob: Mob, task: Task) -> None:
        mob.remember(ATTACK_TARGET, mob.recall(self.source))


@behaviour()
class GiveUp:
    """Drops a target that is dead or that it may not attack, or that is too far, unreachable or unseen."""

    range: Distance = 0.0  # for each of these, 0 is no limit
    unreachable_ticks: Ticks = 200
    unseen_ticks: Ticks = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.remembers(ATTACK_TARGET):
            return False
        target, tick = mob.target, mob.clock.tick
        if not can_attack(mob, target) or 0 < self.range < mob.distance_to(target.feet):
            return True
        # `count` is the last tick on which the target could be reached, and `timer` the last on which it was seen.
        if task.subject != target.id:
            task.subject, task.count, task.timer = target.id, tick, tick
        if not _is_thwarted(mob) or in_reach(mob, target):
            task.count = tick
        if self.unseen_ticks and can_see(mob, target):
            task.timer = tick
        return 0 < self.unreachable_ticks < tick - task.count or 0 < self.unseen_ticks < tick - task.timer

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget(ATTACK_TARGET)
        task.subject = 0
