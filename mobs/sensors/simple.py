"""The simplest general sensors. data/sensors.toml makes the named ones out of these."""

from enum import IntEnum

from ...components import Goals
from ...ecs import NO_ROW, kernel
from ...systems.api.memories import Holds, memory
from ...systems.api.mob import Mob
from ...systems.api.parameters import ConditionOnOther, Distance, Items, Kinds, NewEntityMemory, written
from ...systems.api.sensor import sensor
from ...systems.sensing.targeting import find_nearest, wanted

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
def range_or_own(mob: Mob, given: float) -> float:
    """A sensor's range of 0 stands for the mob's follow range."""
    return given if given > 0 else mob.attributes.follow_range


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


@sensor()
class Dummy:
    """Does nothing."""

    def sense(self, mob: Mob) -> None:
        pass


@sensor()
class Nearest:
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
        items = mob.species.food if self.holding_food else self.holding
        reach = range_or_own(mob, self.range)
        want = wanted(self.of, reach, self.sight, self.combat, items, self.where, self.passengers)
        found = mob.at(NO_ROW) if self.holding_food and not items else find_nearest(mob, want)
        merge_nearest(mob, self.memory, found, self.merge)


@sensor()
class HurtBy:
    """Remembers the cause of recent damage, and who dealt it for as long as they live."""

    def sense(self, mob: Mob) -> None:
        hurt = mob.last_hurt
        if mob.clock.tick - hurt.tick <= HURT_TICKS:
            mob.remember(HURT_BY, hurt.cause)
            if mob.find(hurt.by).alive and mob.find(hurt.by).has(Goals):
                mob.remember(HURT_BY_ENTITY, hurt.by)
        elif mob.remembers(HURT_BY):
            mob.forget(HURT_BY)
        if mob.remembers(HURT_BY_ENTITY) and not mob.recall_entity(HURT_BY_ENTITY).alive:
            mob.forget(HURT_BY_ENTITY)


@sensor()
class IsInWater:
    """Remembers whether the mob touches water."""

    def sense(self, mob: Mob) -> None:
        if mob.contact.water_depth > 0:
            mob.remember(IS_IN_WATER)
        else:
            mob.forget(IS_IN_WATER)
