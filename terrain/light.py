"""Sky light and block light. One routine lights a new terrain and mends the light after an edit."""

import numpy as np

from ..ecs import Array2, kernel
from .blocks.block import Block
from .blocks.shapes import WHOLE_FACE
from .geometry import DOWN, FACE_X, FACE_Y, FACE_Z, OPPOSITE, UP, Cell
from .voxels import FULL_LIGHT, Terrain

REACH = FULL_LIGHT - 1  # how far a change of light can be felt
# One flood reaches 4,089 cells, and each can brighten 15 times.
QUEUE_LENGTH = 65_536


def light_queue() -> Array2[np.int64]:
    """Room for one flood: a cell and a level in each row."""
    return np.empty((QUEUE_LENGTH, 4), np.int64)


@kernel
def measure_sky(terrain: Terrain, x: int, z: int, changed_below: int) -> int:
    """Find where the open sky of a column begins. Returns the lower of the old answer and the new."""
    before = terrain.sky_height(x, z)
    y = max(before, changed_below)
    while y > terrain.y0:
        below = terrain.block_at(x, y - 1, z)
        if below.opacity > 0 or not _passes(terrain.block_at(x, y, z), DOWN, below):
            break
        y -= 1
    terrain.sky[x - terrain.x0, z - terrain.z0] = y - terrain.y0
    return changed_below if y == before else min(y, before)


@kernel
def looks_the_same_to_light(a: Block, b: Block) -> bool:
    return a.opacity == b.opacity and a.light == b.light and a.shaded_quarters == b.shaded_quarters


@kernel
def relight(terrain: Terrain, low: Cell, high: Cell, queue: Array2[np.int64]) -> None:
    """Light a box that `put_out_round` gave afresh, from its own sources and from its surroundings."""
    _clear(terrain, low, high)
    # Every cell takes what its neighbours give before any floods. A flood into the dark would go far, to be outshone.
    bottom, top = high.y, low.y  # of the cells that have light to pass on
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            on_side = x == low.x or x == high.x - 1 or z == low.z or z == high.z - 1
            open_sky = terrain.sky_height(x, z)
            for y in range(high.y - 1, low.y - 1, -1):
                block = terrain.block_at(x, y, z)
                draws = block.opacity < FULL_LIGHT and (y < open_sky or on_side or y == low.y or y == high.y - 1)
                if (draws and _draw_in(terrain, Cell(x, y, z))) or block.light > 0:
                    bottom, top = min(bottom, y), max(top, y + 1)
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            for y in range(top - 1, bottom - 1, -1):  # the brightest first, so that few cells are lit twice
                if terrain.light.read(x - terrain.x0, y - terrain.y0, z - terrain.z0):
                    _flood(terrain, Cell(x, y, z), queue)


@kernel
def put_out_round(terrain: Terrain, low: Cell, high: Cell, queue: Array2[np.int64]) -> tuple[Cell, Cell]:
    """Put out what light may have come through changed cells. Returns a box that holds them and all that went dark."""
    first, last = _holding(terrain, low, high, Cell(low.x - 1, low.y - 1, low.z - 1))
    first, last = _holding(terrain, first, last, high)
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            on_side = x == low.x or x == high.x - 1 or z == low.z or z == high.z - 1
            for y in range(low.y, high.y, 1 if on_side else max(high.y - low.y - 1, 1)):
                for shift in range(0, 8, 4):
                    for place in range(_put_out(terrain, Cell(x, y, z), shift, queue)):
                        cell = Cell(queue[place, 0], queue[place, 1], queue[place, 2])
                        first, last = _holding(terrain, first, last, cell)
    _clear(terrain, low, high)
    return first, last


@kernel
def _clear(terrain: Terrain, low: Cell, high: Cell) -> None:
    """Leave each cell only the light of its own block."""
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            for y in range(low.y, high.y):
                terrain.light.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, terrain.block_at(x, y, z).light)


@kernel
def _put_out(terrain: Terrain, cell: Cell, shift: int, queue: Array2[np.int64]) -> int:
    """Put out block light, or with a shift of 4 sky light, wherever it falls away from a cell. Lists those cells."""
    taken = queued = 0
    level = FULL_LIGHT  # What it had may never have been stored.
    while True:
        for face in range(6):
            x, y, z = cell.x + FACE_X[face], cell.y + FACE_Y[face], cell.z + FACE_Z[face]
            if terrain.has_cell(x, y, z):
                stored = int(terrain.light.read(x - terrain.x0, y - terrain.y0, z - terrain.z0))
                if 0 < stored >> shift & 15 < level:
                    terrain.light.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, stored & ~(15 << shift))
                    queue[queued, 0], queue[queued, 1], queue[queued, 2] = x, y, z
                    queue[queued, 3] = stored >> shift & 15
                    queued += 1
        if taken == queued:
            return queued
        cell, level = Cell(queue[taken, 0], queue[taken, 1], queue[taken, 2]), queue[taken, 3]
        taken += 1


@kernel
def _holding(terrain: Terrain, low: Cell, high: Cell, cell: Cell) -> tuple[Cell, Cell]:
    """A box grown to hold a cell, as far as the terrain goes."""
    x, y, z = max(cell.x, terrain.x0), max(cell.y, terrain.y0), max(cell.z, terrain.z0)
    first = Cell(min(low.x, x), min(low.y, y), min(low.z, z))
    x, y, z = min(cell.x + 1, terrain.x1), min(cell.y + 1, terrain.y1), min(cell.z + 1, terrain.z1)
    return first, Cell(max(high.x, x), max(high.y, y), max(high.z, z))


@kernel
def _passes(source: Block, face: int, target: Block) -> bool:
    """Whether light can leave one block by a face and enter the next. Two slabs may close the way between them."""
    leaving = 0 if source.light > 0 else source.shaded_quarters >> 4 * face
    return (leaving | target.shaded_quarters >> 4 * OPPOSITE[face]) & WHOLE_FACE != WHOLE_FACE


@kernel
def _shine(terrain: Terrain, source: Cell, sky: int, lamp: int, face: int) -> bool:
    """Pass the light of a cell to its neighbour, and say whether that got brighter."""
    x, y, z = source.x + FACE_X[face], source.y + FACE_Y[face], source.z + FACE_Z[face]
    old_sky, old_lamp = terrain.light_at(x, y, z)
    if (sky <= old_sky + 1 and lamp <= old_lamp + 1) or not terrain.has_cell(x, y, z):
        return False  # Most end here, with no block read.
    block = terrain.block_at(x, y, z)
    cost = max(1, int(block.opacity))
    sky, lamp = max(sky - cost, old_sky), max(lamp - cost, old_lamp)
    if sky == old_sky and lamp == old_lamp:
        return False
    if not _passes(terrain.block_at(source.x, source.y, source.z), face, block):
        return False
    terrain.light.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, (sky % FULL_LIGHT) << 4 | lamp)
    return True


@kernel
def _draw_in(terrain: Terrain, cell: Cell) -> bool:
    """Take light from the neighbours of a cell, and say whether it got brighter."""
    brighter = False
    for face in range(6):
        source = Cell(cell.x + FACE_X[face], cell.y + FACE_Y[face], cell.z + FACE_Z[face])
        if face == UP or terrain.has_cell(source.x, source.y, source.z):
            sky, lamp = terrain.light_at(source.x, source.y, source.z)
            brighter |= _shine(terrain, source, sky, lamp, OPPOSITE[face])
    return brighter


@kernel
def _flood(terrain: Terrain, cell: Cell, queue: Array2[np.int64]) -> None:
    taken = queued = 0
    while True:
        sky, lamp = terrain.light_at(cell.x, cell.y, cell.z)
        for face in range(6):
            if _shine(terrain, cell, sky, lamp, face):
                place = queued % QUEUE_LENGTH
                queue[place, 0] = cell.x + FACE_X[face]
                queue[place, 1] = cell.y + FACE_Y[face]
                queue[place, 2] = cell.z + FACE_Z[face]
                queued += 1
        if taken == queued:
            return
        place = taken % QUEUE_LENGTH
        cell = Cell(queue[place, 0], queue[place, 1], queue[place, 2])
        taken += 1
