"""Healing, taking damage, and status effects."""

from mobkit import (
    Chance,
    ConditionOnOther,
    Count,
    DamageCause,
    Distance,
    EffectName,
    Kinds,
    Mob,
    Points,
    Task,
    Ticks,
    behaviour,
    wanted,
    written,
)


@behaviour(cooldown=20)
class Heal:
    """Gets back some health, if it has lost any."""

    points: Points = 1.0
    up_to: Chance = 1.0  # the share of its full health beyond which it heals no further

    def can_start(self, mob: Mob, task: Task) -> bool:
        points, most = mob.health.points, self.up_to * mob.health.maximum
        return points < most or mob.refuse("it has {} health, and heals only below {}", points, most)

    def start(self, mob: Mob, task: Task) -> None:
        mob.heal(min(self.points, self.up_to * mob.health.maximum - mob.health.points))


@behaviour(cooldown=20)
class Suffer:
    """Takes damage. With a counter that rises, this is how a mob dies of old age."""

    points: Points = 1.0
    cause: DamageCause = written("old_age")

    def start(self, mob: Mob, task: Task) -> None:
        mob.hurt(self.points, self.cause)


@behaviour(cooldown=20)
class GiveEffect:
    """Gives a status effect to itself or, with a `range`, to all of some kinds within it."""

    effect: EffectName
    level: Count = 1
    ticks: Ticks = 200
    range: Distance = 0.0
    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")

    def start(self, mob: Mob, task: Task) -> None:
        if self.range == 0:
            mob.give_effect(self.effect, self.level, self.ticks)
            return
        for other in mob.nearby(self.range, self.of):
            if mob.accepts(other, wanted(self.of, 0.0, sight=False, where=self.where)):
                other.give_effect(self.effect, self.level, self.ticks)
