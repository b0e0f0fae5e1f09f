"""Walls and roofs: who stands in a corner or indoors, and where the ways in are."""

from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from mobkit import LIST_LENGTH, Body, Cell, Mob, NewCellsMemory, PlaceMemory, Vec, fact, kernel, sensor, written
from mobkit.terrain import SIDE_X, SIDE_Z, Terrain, cell_of

Cells: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=64)]

ROOM = 6  # how far off a wall or a roof can be, and still shelter


@kernel
def _is_solid(terrain: Terrain, x: int, y: int, z: int) -> bool:
    return terrain.has_column(x, z) and terrain.block_at(x, y, z).top >= 0.5


@kernel
def _standing_cell(body: Body) -> Cell:
    """On a slab or a path, the cell above it."""
    return cell_of(Vec(body.position.x, body.position.y + 0.5, body.position.z))


@kernel
def _is_roofed(terrain: Terrain, x: int, y: int, z: int) -> bool:
    for above in range(y + 2, y + ROOM + 1):
        if terrain.block_at(x, above, z).box_count:
            return True
    return False


@kernel
def _walls(terrain: Terrain, cell: Cell, reach: int) -> int:
    """A bit for each side on which there is a solid block within reach."""
    sides = 0
    for side in range(4):
        for step in range(1, reach + 1):
            sides |= _is_solid(terrain, cell.x + SIDE_X[side] * step, cell.y, cell.z + SIDE_Z[side] * step) << side
    return sides


@kernel
def _are_three_or_more(sides: int) -> bool:
    gaps = sides ^ 0b1111
    return gaps & (gaps - 1) == 0


@fact
def roofed(body: Body) -> bool:
    """There is a block over its head, no more than six above its feet."""
    x, y, z = _standing_cell(body)
    return _is_roofed(body.terrain, x, y, z)


@fact
def cornered(body: Body) -> bool:
    """Two blocks beside its feet make a corner."""
    sides = _walls(body.terrain, _standing_cell(body), 1)
    return sides & 0b0101 != 0 and sides & 0b1010 != 0


@fact
def indoors(body: Body) -> bool:
    """It has walls on three sides: next to it or, under a roof, within six blocks."""
    return _are_three_or_more(_walls(body.terrain, _standing_cell(body), ROOM if roofed(body) else 1))


@sensor(scan_rate=40)
class Entrances:
    """Lists the ways in round an entity or a cell: gaps in a wall that lead from the open to under a roof."""

    memory: NewCellsMemory = written("entrances")
    around: PlaceMemory = written("attack_target")
    range: Cells = 16
    height: Cells = 4

    def sense(self, mob: Mob) -> None:
        known, place = mob.recall_place(self.around)
        if not known:
            mob.forget(self.memory)
            return
        middle, count = cell_of(place), 0
        for x in range(middle.x - self.range, middle.x + self.range + 1):
            for z in range(middle.z - self.range, middle.z + self.range + 1):
                for y in range(middle.y - self.height, middle.y + self.height + 1):
                    if count < LIST_LENGTH and _is_entrance(mob.terrain, x, y, z):
                        mob.put_in_list(self.memory, count, mob.value_of(Vec(x, y, z)))
                        count += 1
        mob.remember_list(self.memory, count)


@kernel
def _is_standing_room(terrain: Terrain, x: int, y: int, z: int) -> bool:
    if not _is_solid(terrain, x, y - 1, z) or _is_solid(terrain, x, y, z) or _is_solid(terrain, x, y + 1, z):
        return False
    return terrain.has_cell(x, y, z) and not terrain.block_at(x, y, z).fluid


@kernel
def _is_entrance(terrain: Terrain, x: int, y: int, z: int) -> bool:
    """An empty doorway, or the doorstep of one that has a door."""
    if not _is_standing_room(terrain, x, y, z):
        return False
    for side in range(4):
        dx, dz = SIDE_X[side], SIDE_Z[side]
        if _leads_in(terrain, x, y, z, side) and _is_standing_room(terrain, x - dx, y, z - dz):
            return True
        if terrain.block_at(x + dx, y, z + dz).opens and _leads_in(terrain, x + dx, y, z + dz, side):
            return True
    return False


@kernel
def _leads_in(terrain: Terrain, x: int, y: int, z: int, side: int) -> bool:
    """Whether a cell has a post on each hand, a room ahead and, beyond any eaves, the open air behind."""
    dx, dz = SIDE_X[side], SIDE_Z[side]
    if not _has_posts(terrain, x, y, z, side) or _has_posts(terrain, x - dx, y, z - dz, side):
        return False
    if not (_is_standing_room(terrain, x + dx, y, z + dz) and _is_roofed(terrain, x + dx, y, z + dz)):
        return False
    return not (_is_roofed(terrain, x - dx, y, z - dz) and _is_roofed(terrain, x - 2 * dx, y, z - 2 * dz))


@kernel
def _has_posts(terrain: Terrain, x: int, y: int, z: int, side: int) -> bool:
    dx, dz = SIDE_X[side], SIDE_Z[side]
    return _is_solid(terrain, x + dz, y + 1, z + dx) and _is_solid(terrain, x - dz, y + 1, z - dx)
