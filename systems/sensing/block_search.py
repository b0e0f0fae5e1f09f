"""Searching round a cell for a kind of block."""

from typing import NamedTuple

from ...ecs import NOBODY, kernel
from ...ecs.declarations.tuples import widening
from ...terrain import Cell, Terrain
from ..reservations import Reservations, block_key
from ..species_registry import SpeciesRegistry


@widening
class BlockSearch(NamedTuple):
    blocks: int
    reach: int
    height: int
    lit: int  # if not 0, only those that give light
    chooser: int  # if not NOBODY, only those that no other has reserved
    tick: int


@kernel
def ever_held(terrain: Terrain, registry: SpeciesRegistry, blocks: int) -> bool:
    """False if the terrain has never held one of some blocks, which spares most searches."""
    states = terrain.palette.blocks
    for state in range(len(states)):
        if registry.lists_name(blocks, states[state].name):
            return True
    return False


@kernel
def nearest_block(
    terrain: Terrain, registry: SpeciesRegistry, reservations: Reservations, here: Cell, search: BlockSearch
) -> tuple[bool, Cell]:
    """By Manhattan distance. Ties go to low x, then low y, then high z."""
    blocks, reach, height, lit, chooser, tick = search
    cells = (2 * reach + 1) ** 2 * (2 * height + 1)
    if len(terrain.palette.blocks) < cells and not ever_held(terrain, registry, blocks):
        return False, here
    best, least = here, 2 * reach + height + 1
    for x in range(max(here.x - reach, terrain.x0), min(here.x + reach + 1, terrain.x1)):
        for y in range(max(here.y - height, terrain.y0), min(here.y + height + 1, terrain.y1)):
            for z in range(min(here.z + reach, terrain.z1 - 1), max(here.z - reach, terrain.z0) - 1, -1):
                gap = abs(x - here.x) + abs(y - here.y) + abs(z - here.z)
                if gap < least:
                    block = terrain.block_at(x, y, z)
                    if (block.light or not lit) and registry.lists_name(blocks, block.name):
                        key = block_key(terrain, Cell(x, y, z))
                        if chooser == NOBODY or not reservations.shuts_out(key, chooser, tick):
                            best, least = Cell(x, y, z), gap
    return least <= 2 * reach + height, best
