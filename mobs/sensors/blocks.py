"""Sensors that look for blocks."""

from typing import Annotated, TypeAlias

from annotated_types import Interval

from ...components.brain import LIST_LENGTH
from ...ecs import NOBODY
from ...systems.api.memories import pack_cell
from ...systems.api.memory_lists import listing, remember_list
from ...systems.api.mob import Mob
from ...systems.api.parameters import Blocks, Condition, Distance, NewCellMemory, NewCellsMemory, SiteKind, written
from ...systems.api.sensor import sensor
from ...systems.conditions.machine import holds
from ...systems.sensing.block_search import BlockSearch, nearest_block
from ...systems.sensing.poi_index import NO_SITE, Claimant, cell_of_site, nearest_site
from ...systems.species_registry import EMPTY_LIST, NO_CONDITION
from ...terrain import Cell
from ...terrain.geometry import cell_of

Reach: TypeAlias = Annotated[int, Interval(ge=0, le=64)]


@sensor()
class NearestBlock:
    """Remembers the nearest of some blocks by Manhattan distance. Ties go to low x, then low y, then high z."""

    memory: NewCellMemory
    blocks: Blocks
    range: Reach = 8
    height: Reach = 4
    lit: bool = False  # only those that give light

    def sense(self, mob: Mob) -> None:
        search = BlockSearch(self.blocks, self.range, self.height, 1 if self.lit else 0, NOBODY, 0)
        found, cell = nearest_block(mob.terrain, mob.registry, mob.reservations, cell_of(mob.feet), search)
        if found:
            mob.remember(self.memory, pack_cell(mob.terrain, cell))
        else:
            mob.forget(self.memory)


@sensor()
class NearbyBlocks:
    """Remembers the cells round the mob that hold some blocks. If there are too many, it takes a fair sample."""

    memory: NewCellsMemory
    blocks: Blocks
    range: Reach = 4
    height: Reach = 2
    unless: Condition = written("")  # while this holds, the memory is erased

    def sense(self, mob: Mob) -> None:
        if self.unless != NO_CONDITION and holds(mob, self.unless):
            mob.forget(self.memory)
            return
        here, values, found = cell_of(mob.feet), listing(mob, self.memory).values, 0
        for x in range(here.x - self.range, here.x + self.range + 1):
            for z in range(here.z - self.range, here.z + self.range + 1):
                for y in range(here.y - self.height, here.y + self.height + 1):
                    if mob.registry.lists_name(self.blocks, mob.terrain.block_at(x, y, z).name):
                        place = found if found < LIST_LENGTH else mob.between(0, found)
                        if place < LIST_LENGTH:
                            values[place] = pack_cell(mob.terrain, Cell(x, y, z))
                        found += 1
        remember_list(mob, self.memory, min(found, LIST_LENGTH))


@sensor()
class NearestSite:
    """Remembers the nearest point of interest of a kind, without claiming it."""

    memory: NewCellMemory
    site: SiteKind
    range: Distance = 48.0
    free: bool = False  # only one with a ticket to spare

    def sense(self, mob: Claimant) -> None:
        index = nearest_site(mob, self.site, self.range, self.free, EMPTY_LIST)
        if index == NO_SITE:
            mob.forget(self.memory)
        else:
            mob.remember(self.memory, pack_cell(mob.terrain, cell_of_site(mob, index)))
