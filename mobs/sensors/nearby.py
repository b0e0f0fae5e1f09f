"""Sensors that take in everyone round a mob."""

import numpy as np

from mobkit import (
    LIST_LENGTH,
    NOBODY,
    UNREACHABLE_TARGET,
    Array,
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Kinds,
    Mob,
    NewEntitiesMemory,
    NewEntityMemory,
    NewFlagMemory,
    NewNumberMemory,
    Scratch,
    Ticks,
    kernel,
    sensor,
    wanted,
    written,
)
from mobkit.components import ItemStack
from mobkit.terrain import Box, grown, overlap

from .simple import Merge, merge_nearest

ANY_DISTANCE = 1e9
GRUDGE_TICKS = 100  # how long a mob knows who last hurt it


class Sightings(Scratch):
    """The ids of those that a sensor has found, nearest first, and their distances."""

    ids: Array[np.int64]
    gaps: Array[np.float64]

    def __init__(self) -> None:
        self.ids, self.gaps = np.zeros(LIST_LENGTH + 1, np.int64), np.zeros(LIST_LENGTH + 1)

    @kernel
    def insert(self, kept: int, entity: int, gap: float) -> None:
        ids, gaps, place = self.ids, self.gaps, kept
        while place > 0 and gap < gaps[place - 1]:
            ids[place], gaps[place] = ids[place - 1], gaps[place - 1]
            place -= 1
        ids[place], gaps[place] = entity, gap


class SightingsView(Mob):
    sightings: Sightings


@kernel
def _surroundings(mob: Mob, across: float, up: float) -> Box:
    across = mob.range_or_own(across)
    return grown(mob.bounds, across, up if up > 0 else across, across)


@sensor(reads=[UNREACHABLE_TARGET], known_as="NearestLivingEntitySensor, NearestItemSensor")
class Nearby:
    """Remembers the entities that pass a filter: as a list with the nearest first, as a count, or just the nearest."""

    list: NewEntitiesMemory = written("")
    count: NewNumberMemory = written("")
    nearest: NewEntityMemory = written("")
    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the mob's follow range
    height: Distance = 0.0  # up and down; 0 is the range
    box: bool = False  # all in the box count, however far into a corner, and however well hidden
    notices_hidden: bool = False  # sneaking and invisibility do not shorten the range
    sight: bool = True
    combat: bool = False
    wanted_items: bool = False  # only items that it picks up. The `nearest` is then the nearest by the way there
    but_not: EntityMemory = written("")  # a list of those to pass over
    where: ConditionOnOther = written("")
    merge: Merge = Merge.REPLACE

    def sense(self, mob: SightingsView) -> None:
        reach = ANY_DISTANCE if self.box else mob.range_or_own(self.range)
        noticing = ANY_DISTANCE if self.notices_hidden else reach
        want, seen = wanted(self.of, noticing, self.sight, self.combat, where=self.where), mob.sightings
        by_way = self.nearest != 0 and (self.wanted_items or (self.combat and mob.remembers(UNREACHABLE_TARGET)))
        room, found = LIST_LENGTH if self.list or by_way else 1, 0
        for other in mob.touching(_surroundings(mob, self.range, self.height), self.of):
            gap = mob.distance_to(other.feet)
            if gap > reach or (found >= room and gap >= seen.gaps[room - 1] and not self.count):
                continue
            if self.wanted_items and not (other.has(ItemStack) and mob.picks_up(other.get(ItemStack).item)):
                continue
            if not (self.but_not and mob.is_listed(self.but_not, other.id)) and mob.accepts(other, want):
                seen.insert(min(found, room), other.id, gap)
                found += 1
        if self.list:
            for index in range(min(found, room)):
                mob.put_in_list(self.list, index, seen.ids[index])
            mob.remember_list(self.list, found)
        if self.count:
            mob.remember(self.count, found)
        nearest = seen.ids[0] if found else NOBODY
        if by_way and found:
            mob.begin_choice()
            for index in range(min(found, room)):
                mob.offer_entity(mob.find(seen.ids[index]))
            nearest = mob.best_offer(mob.striking_range, False) or (NOBODY if self.wanted_items else nearest)
        if self.nearest:
            merge_nearest(mob, self.nearest, mob.find(nearest), self.merge)


@sensor(known_as="GolemSensor, MobSensor")
class Detect:
    """Sets a flag for a while when an entity that passes a filter is in a box round the mob, seen or not."""

    memory: NewFlagMemory
    ticks: Ticks = 100
    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the mob's follow range
    height: Distance = 0.0  # up and down; 0 is the range
    where: ConditionOnOther = written("")
    attacker: bool = False  # look for whoever last hurt it, in place of the filter
    unless: Condition = written("")  # while this holds, the flag is erased

    def sense(self, mob: Mob) -> None:
        if self.unless and mob.holds(self.unless):
            mob.forget(self.memory)
            return
        box = _surroundings(mob, self.range, self.height)
        if self.attacker:
            other = mob.find(mob.last_hurt.by)
            found = other.alive and mob.clock.tick - mob.last_hurt.tick <= GRUDGE_TICKS and overlap(box, other.bounds)
        else:
            found = False
            for other in mob.touching(box, self.of):
                found = found or mob.accepts(other, wanted(self.of, ANY_DISTANCE, False, where=self.where))
        if found:
            mob.remember(self.memory, 1.0, self.ticks)
