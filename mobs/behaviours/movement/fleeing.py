"""Running away: in a panic, from a threat, or out of the sun."""

from ....components import Task
from ....ecs import kernel
from ....systems import (
    Chance,
    ConditionOnOther,
    Distance,
    Holds,
    Kinds,
    Mob,
    Pace,
    PlaceMemory,
    Ticks,
    behaviour,
    find_nearest,
    memory,
    wanted,
    written,
)
from ....systems.navigation import random_position
from ....systems.navigation.random_position import ANYWHERE, wander
from ....systems.navigation.straight_walk import way_out
from ....systems.sky import sees_sky
from ....terrain import WATER, Cell, Vec
from ....terrain.geometry import cell_of, distance, foot_of
from ...sensors.simple import HURT_TICKS
from ..bases import Walks, WalksOnce
from ..helpers import can_stand, choose
from ..parameters import Radius

WITHDREW_FROM = memory("withdrew_from", Holds.CELL)

REPATH_TICKS = 20
BOUND = 8.0  # the length of one leg of a flight


@behaviour(flags=["move"])
class Panic(WalksOnce):
    """Runs about after being hurt, and makes for water when on fire."""

    speed: Pace = 1.25

    def can_start(self, mob: Mob, task: Task) -> bool:
        hurt = mob.last_hurt
        return mob.clock.tick - hurt.tick <= HURT_TICKS and mob.rules.cause(hurt.cause).panics

    def start(self, mob: Mob, task: Task) -> None:
        found, place = _nearest_water(mob) if mob.burning.ticks_left > 0 else (False, mob.feet)
        if not found:
            found, place = wander(mob, 5, 4, ANYWHERE, Vec(0.0, 0.0, 0.0))
        if found:
            mob.walk_to(place, self.speed)


@kernel
def _nearest_water(mob: Mob) -> tuple[bool, Vec]:
    here, best, nearest = cell_of(mob.feet), mob.feet, 100.0
    for x in range(here.x - 5, here.x + 6):
        for z in range(here.z - 5, here.z + 6):
            for y in range(here.y - 1, here.y + 2):
                place = foot_of(Cell(x, y, z))
                if mob.terrain.block_at(x, y, z).fluid == WATER and distance(mob.feet, place) < nearest:
                    best, nearest = place, distance(mob.feet, place)
    return nearest < 100, best


@behaviour(flags=["move"])
class Avoid(Walks):
    """Keeps away from some kinds of entity."""

    of: Kinds = written([])
    where: ConditionOnOther = written("")
    range: Distance = 8.0
    speed: Pace = 1.0
    near_speed: Pace = 1.2  # within 7 blocks of the threat
    alertness: Chance = 1.0  # the chance of looking round at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.chance(self.alertness):
            return False
        return choose(task, find_nearest(mob, wanted(self.of, self.range, combat=True, where=self.where)))

    def start(self, mob: Mob, task: Task) -> None:
        _run_from(mob, mob.find(task.subject).feet, self.speed)

    def tick(self, mob: Mob, task: Task) -> bool:
        threat = mob.find(task.subject)
        if not (mob.walking and threat.exists):
            return False
        mob.route.pace = self.near_speed if mob.distance_to(threat.feet) < 7 else self.speed
        return True


@behaviour(flags=["move"])
class Flee(WalksOnce):
    """Runs from the entity or cell in a memory, while that is within range."""

    memory: PlaceMemory
    speed: Pace = 1.0
    range: Distance = 8.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, threat = mob.recall_place(self.memory)
        return found and mob.distance_to(threat) < self.range

    def start(self, mob: Mob, task: Task) -> None:
        _run_from(mob, mob.recall_place(self.memory)[1], self.speed)


@kernel
def _run_from(mob: Mob, threat: Vec, pace: float) -> None:
    """Set out for a random place on the side away from a threat."""
    here = mob.feet
    found, place = wander(mob, 16, 7, ANYWHERE, Vec(here.x - threat.x, 0.0, here.z - threat.z))
    if found and distance(place, threat) > distance(here, threat):
        mob.walk_to(place, pace)


@behaviour(flags=["move"])
class Withdraw:
    """Runs from the entity or cell in a memory until it is safe, has run far or long enough, or is cornered."""

    memory: PlaceMemory = written("attack_target")
    speed: Pace = 1.3
    safe_at: Distance = 16.0  # from the threat
    range: Distance = 12.0  # from where it began
    ticks: Ticks = 100

    def start(self, mob: Mob, task: Task) -> None:
        mob.stop_walking()
        mob.remember_place(WITHDREW_FROM, mob.feet)

    def tick(self, mob: Mob, task: Task) -> bool:
        found, threat = mob.recall_place(self.memory)
        gone = mob.distance_to(mob.recall_place(WITHDREW_FROM)[1])
        if not found or mob.distance_to(threat) >= self.safe_at or gone >= self.range or task.ticks >= self.ticks:
            return False
        if not mob.contact.on_ground or (mob.walking and task.ticks % REPATH_TICKS):
            return True
        return back_away(mob, threat, self.speed)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()
        mob.forget(WITHDREW_FROM)


@kernel
def back_away(mob: Mob, threat: Vec, pace: float) -> bool:
    """Set out in a straight line for somewhere farther from a threat. Returns whether there is such a place."""
    place = way_out(mob, threat, BOUND)
    gains = distance(place, threat) > mob.distance_to(threat) + 1
    if gains:
        mob.walk_to(place, pace, 0.5)
    return gains


@behaviour(flags=["move"])
class SeekShade(WalksOnce):
    """Makes for a roofed place that is near."""

    speed: Pace = 1.0
    radius: Radius = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        return sees_sky(mob)

    def start(self, mob: Mob, task: Task) -> None:
        here = cell_of(mob.feet)
        for _ in range(random_position.TRIES):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y - 3, min(here.y + 4, mob.terrain.sky_height(x, z))):
                if can_stand(mob, Cell(x, y, z), mob.box.width, mob.box.height):
                    mob.walk_to(foot_of(Cell(x, y, z)), self.speed)
                    return
