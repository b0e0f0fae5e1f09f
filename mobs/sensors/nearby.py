"""Sensors that take in everyone round a mob."""

from typing import NamedTuple

import numpy as np

from ...components import ItemStack
from ...components.brain import LIST_LENGTH
from ...ecs import NO_ROW, Array, Scratch, kernel
from ...systems.api.memory_lists import is_listed, listing, remember_list
from ...systems.api.mob import Mob
from ...systems.api.parameters import (
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Kinds,
    NewEntitiesMemory,
    NewEntityMemory,
    NewFlagMemory,
    NewNumberMemory,
    Ticks,
    written,
)
from ...systems.api.sensor import sensor
from ...systems.conditions.machine import holds
from ...systems.items.pickup import picks_up
from ...systems.sensing.neighbour_grid import box_of
from ...systems.sensing.targeting import Wanted, fits, population, wanted
from ...systems.species_registry import NO_CONDITION
from ...terrain import Box
from ...terrain.geometry import grown, length, overlap
from .simple import Merge, merge_nearest, range_or_own

ANY_DISTANCE = 1e9
GRUDGE_TICKS = 100  # how long a mob knows who last hurt it


class Sightings(Scratch):
    """What `gather` found, nearest first."""

    rows: Array[np.int64]
    gaps: Array[np.float64]

    def __init__(self) -> None:
        self.rows, self.gaps = np.zeros(LIST_LENGTH + 1, np.int64), np.zeros(LIST_LENGTH + 1)


class SightingsView(Mob):
    sightings: Sightings


class SearchLimits(NamedTuple):
    """What narrows a search, beside the targeting test."""

    range: float
    room: int  # how many to keep
    count_all: bool  # beyond those that it keeps
    wanted_items: bool
    but_not: int  # a memory


@kernel
def gather(mob: SightingsView, want: Wanted, box: Box, sweep: SearchLimits) -> int:
    """Put the nearest that fit and touch a box in `sightings`. Returns how many, which may be more than it kept."""
    if not population(mob, want.kinds):
        return 0
    members, here = mob.registry.members, mob.position
    rows, gaps, found = mob.sightings.rows, mob.sightings.gaps, 0
    for body in mob.grid.near(box):
        if not (members[want.kinds, body.species] and overlap(box, box_of(body))):
            continue
        gap, place = length(body.x - here.x, body.y - here.y, body.z - here.z), min(found, sweep.room)
        too_far = found >= sweep.room and gap >= gaps[place - 1] and not sweep.count_all
        if too_far or gap > sweep.range or not _passes(mob, mob.at(body.row), want, sweep):
            continue
        while place > 0 and gap < gaps[place - 1]:
            rows[place], gaps[place] = rows[place - 1], gaps[place - 1]
            place -= 1
        rows[place], gaps[place] = body.row, gap
        found += 1
    return found


@kernel
def _passes(mob: Mob, other: Mob, want: Wanted, sweep: SearchLimits) -> bool:
    if sweep.wanted_items and not (other.has(ItemStack) and picks_up(mob, other.get(ItemStack).item)):
        return False
    return not (sweep.but_not and is_listed(mob, sweep.but_not, other.id)) and fits(mob, other, want)


@kernel
def _surroundings(mob: Mob, across: float, up: float) -> Box:
    across = range_or_own(mob, across)
    return grown(mob.bounds, across, up if up > 0 else across, across)


@sensor()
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
    wanted_items: bool = False  # only items that it picks up
    but_not: EntityMemory = written("")  # a list of those to pass over
    where: ConditionOnOther = written("")
    merge: Merge = Merge.REPLACE

    def sense(self, mob: SightingsView) -> None:
        reach = ANY_DISTANCE if self.box else range_or_own(mob, self.range)
        want = wanted(
            self.of, ANY_DISTANCE if self.notices_hidden else reach, self.sight, self.combat, where=self.where
        )
        but_not = self.but_not + 0  # The sum widens it, which the tuple would not.
        sweep = SearchLimits(reach, LIST_LENGTH if self.list else 1, self.count != 0, self.wanted_items, but_not)
        found, rows = gather(mob, want, _surroundings(mob, self.range, self.height), sweep), mob.sightings.rows
        if self.list:
            values = listing(mob, self.list).values
            for index in range(min(found, LIST_LENGTH)):
                values[index] = mob.at(rows[index]).id
            remember_list(mob, self.list, min(found, LIST_LENGTH))
        if self.count:
            mob.remember(self.count, found)
        if self.nearest:
            merge_nearest(mob, self.nearest, mob.at(rows[0] if found else NO_ROW), self.merge)


@sensor()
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

    def sense(self, mob: SightingsView) -> None:
        if self.unless != NO_CONDITION and holds(mob, self.unless):
            mob.forget(self.memory)
            return
        box = _surroundings(mob, self.range, self.height)
        if self.attacker:
            other = mob.find(mob.last_hurt.by)
            found = other.alive and mob.clock.tick - mob.last_hurt.tick <= GRUDGE_TICKS and overlap(box, other.bounds)
        else:
            want = wanted(self.of, ANY_DISTANCE, False, where=self.where)
            found = gather(mob, want, box, SearchLimits(ANY_DISTANCE, 1, False, False, 0)) > 0
        if found:
            mob.remember(self.memory, 1.0, self.ticks)
