"""Going about with nothing much to do, and running away."""

from enum import IntEnum
from typing import Annotated

from annotated_types import Interval

from ...components import Task
from ...ecs import kernel
from ...systems import (
    Chance,
    ConditionOnOther,
    Distance,
    Kinds,
    Mob,
    Pace,
    Ticks,
    behaviour,
    find_nearest,
    wanted,
    written,
)
from ...systems.navigation import wandering
from ...systems.navigation.wandering import wander
from ...systems.physics.travel import shallow_depth
from ...systems.sensing.sensors import HURT_TICKS
from ...systems.sky import sees_sky
from ...terrain import WATER, Cell, Vec
from ...terrain.geometry import cell_of, distance, foot_of
from .following import can_stand
from .whims import now_and_then

Radius = Annotated[int, Interval(ge=0, le=256)]


class Taste(IntEnum):
    ANYWHERE = wandering.ANYWHERE
    PASTURE = wandering.PASTURE
    SHADOW = wandering.SHADOW


@behaviour(flags=["move"])
class Stroll:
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

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.walking

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["move"])
class Panic:
    """Runs about after being hurt, and makes for water when on fire."""

    speed: Pace = 1.25

    def can_start(self, mob: Mob, task: Task) -> bool:
        hurt = mob.last_hurt
        return mob.clock.tick - hurt.tick <= HURT_TICKS and mob.rules.cause(hurt.cause).panics

    def start(self, mob: Mob, task: Task) -> None:
        found, place = _nearest_water(mob) if mob.burning.ticks_left > 0 else (False, mob.feet)
        if not found:
            found, place = wander(mob, 5, 4, wandering.ANYWHERE, Vec(0.0, 0.0, 0.0))
        if found:
            mob.walk_to(place, self.speed)

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.walking

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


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
class Avoid:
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
        threat = find_nearest(mob, wanted(self.of, self.range, combat=True, where=self.where))
        task.subject = threat.id if threat.exists else 0
        return threat.exists

    def start(self, mob: Mob, task: Task) -> None:
        here, threat = mob.feet, mob.find(task.subject).feet
        found, place = wander(mob, 16, 7, wandering.ANYWHERE, Vec(here.x - threat.x, 0.0, here.z - threat.z))
        if found and distance(place, threat) > distance(here, threat):
            mob.walk_to(place, self.speed)

    def tick(self, mob: Mob, task: Task) -> bool:
        threat = mob.find(task.subject)
        if not (mob.walking and threat.exists):
            return False
        mob.route.pace = self.near_speed if mob.distance_to(threat.feet) < 7 else self.speed
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["move"])
class SeekShade:
    """Makes for a roofed place that is near."""

    speed: Pace = 1.0
    radius: Radius = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        return sees_sky(mob)

    def start(self, mob: Mob, task: Task) -> None:
        here = cell_of(mob.feet)
        for _ in range(wandering.TRIES):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y - 3, here.y + 4):
                if can_stand(mob, Cell(x, y, z), mob.box.width, mob.box.height) and y < mob.terrain.sky_height(x, z):
                    mob.walk_to(foot_of(Cell(x, y, z)), self.speed)
                    return

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.walking

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["jump"])
class Float:
    """Keeps its head above water and lava."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _is_out_of_its_depth(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        mob.controls.swim_up = mob.chance(0.8)
        return _is_out_of_its_depth(mob)


@kernel
def _is_out_of_its_depth(mob: Mob) -> bool:
    return mob.contact.water_depth > shallow_depth(mob) or mob.contact.lava_depth > 0
