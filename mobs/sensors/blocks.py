"""Sensors that look for blocks."""

from typing import Annotated, TypeAlias

from annotated_types import Interval

from mobkit import (
    LIST_LENGTH,
    Blocks,
    Cell,
    Claimant,
    Condition,
    Distance,
    Mob,
    NewCellMemory,
    NewCellsMemory,
    SiteKind,
    Vec,
    kernel,
    sensor,
    written,
)
from mobkit.terrain import cell_of, foot_of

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
        found, place = mob.nearest_block(self.blocks, self.range, self.height, lit=self.lit)
        _note(mob, self.memory, found, place)


@kernel
def _note(mob: Mob, memory: int, found: bool, place: Vec) -> None:
    if found:
        mob.remember_place(memory, place)
    else:
        mob.forget(memory)


@sensor(known_as="SecondaryPoiSensor")
class NearbyBlocks:
    """Remembers the cells round the mob that hold some blocks. If there are too many, it takes a fair sample."""

    memory: NewCellsMemory
    blocks: Blocks
    range: Reach = 4
    height: Reach = 2
    unless: Condition = written("")  # while this holds, the memory is erased

    def sense(self, mob: Mob) -> None:
        if self.unless and mob.holds(self.unless):
            mob.forget(self.memory)
            return
        here, found = cell_of(mob.feet), 0
        for x in range(here.x - self.range, here.x + self.range + 1):
            for z in range(here.z - self.range, here.z + self.range + 1):
                for y in range(here.y - self.height, here.y + self.height + 1):
                    if mob.is_among(mob.terrain.block_at(x, y, z).name, self.blocks):
                        place = found if found < LIST_LENGTH else mob.between(0, found)
                        if place < LIST_LENGTH:
                            mob.put_in_list(self.memory, place, mob.value_of(foot_of(Cell(x, y, z))))
                        found += 1
        mob.remember_list(self.memory, found)


@sensor(known_as="NearestBedSensor")
class NearestSite:
    """Remembers the nearest point of interest of a kind, without claiming it."""

    memory: NewCellMemory
    site: SiteKind
    range: Distance = 48.0
    free: bool = False  # only one with a ticket to spare

    def sense(self, mob: Claimant) -> None:
        found, place = mob.nearest_site(self.site, self.range, self.free)
        _note(mob, self.memory, found, place)
