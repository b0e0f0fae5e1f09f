"""Acting on others and on itself: summoning, effects, healing, blasts and roars."""

from enum import IntEnum
from typing import Annotated, TypeAlias

from annotated_types import Interval

from ...components import Blast, Goals, Task
from ...components.things import Power
from ...ecs import kernel, symbol
from ...systems import (
    Chance,
    ConditionOnOther,
    Distance,
    EntityType,
    Holds,
    Kinds,
    Mob,
    Ticks,
    behaviour,
    can_attack,
    can_see,
    memory,
    wanted,
    written,
)
from ...systems.life.calls import Summons, count_near
from ...systems.life.effects import EFFECTS, Dose
from ...systems.life.growing import Nourishment
from ...systems.life.melee import ATTACK, blame
from ...systems.sensing.targeting import fits
from ...terrain import Cell
from ...terrain.geometry import cell_of, foot_of, grown, overlap
from .following import can_stand
from .roaming import Radius

Count: TypeAlias = Annotated[int, Interval(ge=1, le=255)]
Points: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]

EffectName = IntEnum("EffectName", [name.upper() for name in EFFECTS], start=0)
EFFECT_SYMBOLS = tuple(map(symbol, EFFECTS))
SWELL, ROAR = symbol("swell"), symbol("roar")
ROARING = memory("roaring", Holds.FLAG)
TRIES = 10
ROOM_ACROSS, ROOM_UP = 1.4, 2.9  # the space that a summoned mob is given


@behaviour(cooldown=200)
class Summon:
    """Calls up mobs on the ground round it, while there are fewer than `cap` of them within `range`."""

    mob: EntityType
    count: Count = 1
    cap: Count = 1
    range: Distance = 16.0
    radius: Radius = 4  # within which they appear
    owned: bool = False  # it becomes their owner

    def can_start(self, mob: Mob, task: Task) -> bool:
        return count_near(mob, mob.bestiary.kinds[self.mob].name, mob.feet, self.range) < self.cap

    def start(self, mob: Mob, task: Task) -> None:
        here, left = cell_of(mob.feet), self.count
        for _ in range(TRIES * self.count):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y + 3, here.y - 4, -1):
                if left and can_stand(mob, Cell(x, y, z), ROOM_ACROSS, ROOM_UP):
                    call, left = mob.emit(Summons), left - 1
                    call.x, call.y, call.z = foot_of(Cell(x, y, z))
                    call.kind, call.owner = mob.bestiary.kinds[self.mob].name, mob.id * self.owned
                    call.cap, call.range = self.cap, self.range + 2 * self.radius
                    break


@behaviour(cooldown=20)
class GiveEffect:
    """Gives a status effect to itself or, with a `range`, to all of some kinds within it."""

    effect: EffectName  # pyright: ignore[reportInvalidTypeForm]
    level: Count = 1
    ticks: Ticks = 200
    range: Distance = 0.0
    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")

    def start(self, mob: Mob, task: Task) -> None:
        effect = EFFECT_SYMBOLS[self.effect]
        if self.range == 0:
            _dose(mob, effect, self.level, self.ticks)
            return
        grid, box = mob.grid, grown(mob.bounds, self.range, 0.0, self.range)
        want = wanted(self.of, 0.0, sight=False, where=self.where)
        for strip in range(*grid.strips(box)):
            for index in range(*grid.span(strip, box)):
                other = mob.at(grid.bodies[index].row)
                if other.is_one_of(self.of) and mob.distance_to(other.feet) <= self.range and fits(mob, other, want):
                    _dose(other, effect, self.level, self.ticks)


@kernel
def _dose(mob: Mob, effect: int, level: int, ticks: int) -> None:
    dose = mob.emit(Dose)
    dose.target, dose.effect, dose.level, dose.ticks = mob.id, effect, level, ticks


@behaviour(cooldown=20)
class Heal:
    """Gets back some health, if it has lost any."""

    points: Points = 1.0
    up_to: Chance = 1.0  # the share of its full health beyond which it heals no further

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.health.points < self.up_to * mob.health.maximum

    def start(self, mob: Mob, task: Task) -> None:
        meal = mob.emit(Nourishment)
        meal.target, meal.health = mob.id, min(self.points, self.up_to * mob.health.maximum - mob.health.points)


@behaviour(flags=["move"])
class Swell:
    """Halts near its target and blows up. The fuse runs back while the target is far off or hidden."""

    power: Power = 3.0
    fuse: Ticks = 30
    starts_at: Distance = 3.0
    relents_at: Distance = 7.0
    breaks_blocks: bool = True

    def can_start(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        return target.alive and mob.distance_to(target.feet) < self.starts_at and can_see(mob, target)

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # how far the fuse has burnt

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        rising = target.alive and mob.distance_to(target.feet) <= self.relents_at and can_see(mob, target)
        task.timer += 1 if rising else -1
        mob.show(SWELL, self.fuse)
        mob.pose.started -= task.timer
        if task.timer >= self.fuse:
            blast = mob.emit(Blast)
            blast.x, blast.y, blast.z = mob.feet
            blast.power, blast.breaks_blocks, blast.source, blast.by = self.power, self.breaks_blocks, mob.id, mob.id
            mob.remove()
        return 0 < task.timer < self.fuse

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)


@behaviour(flags=["move", "look"], cooldown=100)
class Bellow:
    """Stands for a while, remembering `roaring`, and then hurts and throws back all round it that it may attack."""

    windup: Ticks = 40
    range: Distance = 4.0
    damage: Points = 6.0
    knockback: Distance = 2.0

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(ROAR, self.windup)
        mob.remember(ROARING, 1.0, self.windup)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks < self.windup:
            return True
        grid, box = mob.grid, grown(mob.bounds, self.range, self.range, self.range)
        for strip in range(*grid.strips(box)):
            for index in range(*grid.span(strip, box)):
                other = mob.at(grid.bodies[index].row)
                if other.has(Goals) and overlap(box, other.bounds) and can_attack(mob, other):
                    hit = other.hurt(self.damage, ATTACK)
                    blame(hit, mob, other)
                    hit.knockback = self.knockback
        return False
