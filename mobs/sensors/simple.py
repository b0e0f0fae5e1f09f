"""The simplest general sensors. data/sensors.toml makes the named ones out of these."""

import math
from enum import IntEnum

from mobkit import (
    UNREACHABLE_TARGET,
    Condition,
    ConditionOnOther,
    Distance,
    Holds,
    Items,
    Kinds,
    Mob,
    NewEntityMemory,
    NewNumberMemory,
    kernel,
    memory,
    sensor,
    wanted,
    written,
)

HURT_BY = memory("hurt_by", Holds.NAME)
HURT_BY_ENTITY = memory("hurt_by_entity", Holds.ENTITY)
IS_IN_WATER = memory("is_in_water", Holds.FLAG)

HURT_TICKS = 40  # how long damage is felt


class Merge(IntEnum):
    """What a sensor does about an entity that is in its memory already, as from an earlier part."""

    REPLACE = 0
    NEARER = 1
    KEEP = 2


@kernel
def merge_nearest(mob: Mob, name: int, found: Mob, merge: int) -> None:
    if merge != Merge.REPLACE.value and mob.recall_entity(name).exists:
        gap = mob.distance_to(mob.recall_entity(name).feet)
        if merge == Merge.KEEP.value or not found.exists or gap <= mob.distance_to(found.feet):
            return
    if found.exists:
        mob.remember(name, found.id)
    else:
        mob.forget(name)


@sensor(known_as="DummySensor")
class Dummy:
    """Does nothing."""

    def sense(self, mob: Mob) -> None:
        pass


@sensor(name="nearest", reads=[UNREACHABLE_TARGET], known_as="NearestLivingEntitySensor, PlayerSensor, TemptingSensor")
class NearestSensor:
    """Remembers the nearest entity that passes a filter, and forgets it when none does."""

    memory: NewEntityMemory
    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the mob's follow range
    sight: bool = True
    combat: bool = False  # only those that it may attack
    holding: Items = written([])
    holding_food: bool = False  # of this mob
    where: ConditionOnOther = written("")
    passengers: bool = True  # its own count too
    merge: Merge = Merge.REPLACE

    def sense(self, mob: Mob) -> None:
        items = mob.food if self.holding_food else self.holding
        reach = mob.range_or_own(self.range)
        want = wanted(self.of, reach, self.sight, self.combat, items, self.where, self.passengers)
        found = mob.nobody if self.holding_food and not items else mob.find_nearest(want)
        if self.combat and found.exists and mob.remembers(UNREACHABLE_TARGET):
            prey = mob.find_reachable(want, mob.striking_range)
            found = prey if prey.exists else found
        merge_nearest(mob, self.memory, found, self.merge)


@sensor(writes=[HURT_BY, HURT_BY_ENTITY], known_as="HurtBySensor")
class HurtBy:
    """Remembers the cause of recent damage, and who dealt it for as long as they live."""

    def sense(self, mob: Mob) -> None:
        hurt = mob.last_hurt
        if mob.clock.tick - hurt.tick <= HURT_TICKS:
            mob.remember(HURT_BY, hurt.cause)
            if mob.find(hurt.by).alive and mob.find(hurt.by).is_mob:
                mob.remember(HURT_BY_ENTITY, hurt.by)
        elif mob.remembers(HURT_BY):
            mob.forget(HURT_BY)
        if mob.remembers(HURT_BY_ENTITY) and not mob.recall_entity(HURT_BY_ENTITY).alive:
            mob.forget(HURT_BY_ENTITY)


@sensor(writes=[IS_IN_WATER], known_as="IsInWaterSensor")
class IsInWater:
    """Remembers whether the mob touches water."""

    def sense(self, mob: Mob) -> None:
        if mob.contact.water_depth > 0:
            mob.remember(IS_IN_WATER)
        else:
            mob.forget(IS_IN_WATER)


@sensor(scan_rate=5)
class Change:
    """Remembers by how much an expression has changed since the last scan, and forgets that if it has not."""

    memory: NewNumberMemory
    value: Condition
    last: NewNumberMemory  # where it keeps the value

    def sense(self, mob: Mob) -> None:
        value = mob.evaluate(self.value)
        if mob.remembers(self.last) and abs(value - mob.recall(self.last)) > 0:
            mob.remember(self.memory, value - mob.recall(self.last))
        else:
            mob.forget(self.memory)
        if math.isnan(value):
            mob.forget(self.last)
        else:
            mob.remember(self.last, value)
