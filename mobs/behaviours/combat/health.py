"""Healing, taking damage, and status effects."""

from enum import IntEnum

from ....components import Task
from ....components.messages import Dose
from ....ecs import kernel, symbol
from ....systems import Chance, ConditionOnOther, Distance, Kinds, Mob, Ticks, behaviour, wanted, written
from ....systems.combat.effects import EFFECTS
from ....systems.rules import cause_names
from ....systems.sensing.targeting import fits
from ....systems.spawning.breeding import Nourishment
from ....terrain.geometry import grown
from ..parameters import Count, Points

CauseName = IntEnum("CauseName", [name.upper() for name in cause_names()], start=0)
CAUSE_SYMBOLS = tuple(map(symbol, cause_names()))
EffectName = IntEnum("EffectName", [name.upper() for name in EFFECTS], start=0)
EFFECT_SYMBOLS = tuple(map(symbol, EFFECTS))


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


@behaviour(cooldown=20)
class Suffer:
    """Takes damage. With a counter that rises, this is how a mob dies of old age."""

    points: Points = 1.0
    cause: CauseName = CauseName.OLD_AGE  # pyright: ignore

    def start(self, mob: Mob, task: Task) -> None:
        mob.hurt(self.points, CAUSE_SYMBOLS[self.cause])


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
        box = grown(mob.bounds, self.range, 0.0, self.range)
        want = wanted(self.of, 0.0, sight=False, where=self.where)
        for near in mob.grid.near(box):
            other = mob.at(near.row)
            if other.is_one_of(self.of) and mob.distance_to(other.feet) <= self.range and fits(mob, other, want):
                _dose(other, effect, self.level, self.ticks)


@kernel
def _dose(mob: Mob, effect: int, level: int, ticks: int) -> None:
    dose = mob.emit(Dose)
    dose.target, dose.effect, dose.level, dose.ticks = mob.id, effect, level, ticks
