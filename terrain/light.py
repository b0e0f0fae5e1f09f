"""Sky light and block light. One routine lights a new terrain and mends the light after an edit."""

import numpy as np

from ..ecs import Array2, kernel
from .block import Block
from .geometry import DOWN, FACE_X, FACE_Y, FACE_Z, OPPOSITE, UP, Cell
from .voxels import FULL_LIGHT, Terrain

REACH = FULL_LIGHT - 1  # how far a change of light can be felt
# One flood reaches 4,089 cells, and each can brighten 15 times.
QUEUE_LENGTH = 65_536


@kernel
def measure_sky(terrain: Terrain, x: int, z: int, changed_below: int) -> int:
    """Find where the open sky of a column begins. Returns the lower of the old answer and the new."""
    before = terrain.sky_height(x, z)
    y = max(before, changed_below)
    while y > terrain.y0:
        below = terrain.block_at(x, y - 1, z)
        if below.opacity > 0 or _passing(terrain.block_at(x, y, z), DOWN, below) == 0:
            break
        y -= 1
    terrain.sky[x - terrain.x0, z - terrain.z0] = y - terrain.y0
    return changed_below if y == before else min(y, before)


@kernel
def looks_the_same_to_light(a: Block, b: Block) -> bool:
    return a.opacity == b.opacity and a.light == b.light and a.shaded_faces == b.shaded_faces


@kernel
def relight(terrain: Terrain, low: Cell, high: Cell, queue: Array2[np.int64]) -> None:
    """Put out the light from `low` up to `high`, then let it back in from the sources and the surroundings."""
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            for y in range(low.y, high.y):
                terrain.light.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, 0)
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            on_side = x == low.x or x == high.x - 1 or z == low.z or z == high.z - 1
            open_sky = terrain.sky_height(x, z)
            for y in range(low.y, high.y):
                block = terrain.block_at(x, y, z)
                if block.light > 0 and _brighten(terrain, Cell(x, y, z), 0, block.light):
                    _flood(terrain, Cell(x, y, z), queue)
                if block.opacity < FULL_LIGHT and (y < open_sky or on_side or y == low.y or y == high.y - 1):
                    _draw_in(terrain, Cell(x, y, z), queue)


@kernel
def _passing(source: Block, face: int, target: Block) -> int:
    """1 if light can leave one block by a face and enter the next, and 0 if a slab or the like is in the way."""
    leaving = 0 if source.light > 0 else source.shaded_faces >> face
    return 1 - ((leaving | target.shaded_faces >> OPPOSITE[face]) & 1)


@kernel
def _shine(terrain: Terrain, source: Cell, face: int) -> bool:
    """Pass light from a cell to its neighbour, and say whether that got brighter."""
    target = Cell(source.x + FACE_X[face], source.y + FACE_Y[face], source.z + FACE_Z[face])
    if not terrain.has_cell(target.x, target.y, target.z):
        return False
    block = terrain.block_at(target.x, target.y, target.z)
    if _passing(terrain.block_at(source.x, source.y, source.z), face, block) == 0:
        return False
    sky, lamp = terrain.light_at(source.x, source.y, source.z)
    cost = max(1, block.opacity)
    return _brighten(terrain, target, sky - cost, lamp - cost)


@kernel
def _brighten(terrain: Terrain, cell: Cell, sky: int, lamp: int) -> bool:
    old_sky, old_lamp = terrain.light_at(cell.x, cell.y, cell.z)
    if sky <= old_sky and lamp <= old_lamp:
        return False
    stored = (max(sky, old_sky) % FULL_LIGHT) << 4 | max(lamp, old_lamp)
    terrain.light.write(cell.x - terrain.x0, cell.y - terrain.y0, cell.z - terrain.z0, stored)
    return True


@kernel
def _draw_in(terrain: Terrain, cell: Cell, queue: Array2[np.int64]) -> None:
    brighter = False
    for face in range(6):
        source = Cell(cell.x + FACE_X[face], cell.y + FACE_Y[face], cell.z + FACE_Z[face])
        if face == UP or terrain.has_cell(source.x, source.y, source.z):
            brighter |= _shine(terrain, source, OPPOSITE[face])
    if brighter:
        _flood(terrain, cell, queue)


@kernel
def _flood(terrain: Terrain, cell: Cell, queue: Array2[np.int64]) -> None:
    taken = queued = 0
    while True:
        for face in range(6):
            if _shine(terrain, cell, face):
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
