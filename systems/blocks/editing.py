"""Changing blocks during a tick. Light is mended once for many changes, and neighbours are told."""

import numpy as np

from ...components import BlockChanged, BlockEdit, BlockUpdate
from ...ecs import NOBODY, Array2, Column, Phase, Requests, Scratch, kernel, mix, system
from ...terrain import Block, Cell
from ...terrain.blocks.reactions import SELF
from ...terrain.blocks.shapes import WHOLE_FACE
from ...terrain.editing import mend_light, mend_shapes, mend_sky, note_edit, note_swing
from ...terrain.geometry import DOWN, FACE_X, FACE_Y, FACE_Z, OPPOSITE, UP
from ...terrain.light import FULL_LIGHT, light_queue, looks_the_same_to_light, put_out_round
from ..api.body import Body

_NORTH, _EAST, _SOUTH, _WEST = range(4)
_MOST_PATCHES = 256
_PATCH_GAP, _PATCH_SIDE = 4, 24  # a cell this near joins a patch, up to this size


class Shadows(Scratch):
    """The boxes of changed cells whose light is still to be mended."""

    patches: Array2[np.int64]  # lowest and highest corners
    count: int
    queue: Array2[np.int64]

    def __init__(self) -> None:
        self.patches, self.queue = np.zeros((_MOST_PATCHES, 6), np.int64), light_queue()


class Builder(Body):
    """Only for a system that runs on one thread. It ends with `finish_edits`."""

    shadows: Shadows


@system(Phase.LIFE)
def edit_blocks(edits: Requests[BlockEdit], builders: Column[Builder]) -> None:
    """Carry out the edits that entities have asked for."""
    for edit in edits:
        if 0 <= edit.state < len(builders[0].terrain.palette.blocks):
            put_block(builders[0], Cell(edit.x, edit.y, edit.z), edit.state, edit.by)
    finish_edits(builders[0])


@kernel
def put_block(world: Builder, cell: Cell, state: int, by: int = NOBODY) -> None:
    terrain, (x, y, z) = world.terrain, cell
    old = terrain.state_at(x, y, z)
    if old == state or not terrain.has_cell(x, y, z):
        return
    before, after, beyond = terrain.palette.blocks[old], terrain.palette.blocks[state], Cell(x + 1, y + 1, z + 1)
    terrain.states.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, state)
    if before.cube and after.cube and before.path == after.path:
        note_edit(terrain, cell, beyond)
    elif before.opens and before.toggled == state:
        note_swing(terrain, cell, beyond)
    else:
        mend_shapes(terrain, cell, beyond)
    if not (looks_the_same_to_light(before, after) or _only_carpets(before, after, terrain.block_at(x, y - 1, z))):
        _darken(world, cell)
    wake_block(world, x, y, z, SELF)
    for face in range(6):
        beside = Cell(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face])
        # The halves of a door have nothing to tell each other as it swings.
        if not (before.door and before.toggled == state and terrain.block_at(*beside).door):
            wake_block(world, beside.x, beside.y, beside.z, OPPOSITE[face])
    news = world.emit(BlockChanged)
    news.x, news.y, news.z, news.before, news.after, news.by = x, y, z, old, state, by


@kernel
def _only_carpets(before: Block, after: Block, below: Block) -> bool:
    """Snow on the ground shades a face through which no light passed anyway."""
    dark = below.opacity == FULL_LIGHT and below.light == 0
    same = before.opacity == after.opacity and before.light == after.light
    return dark and same and before.shaded_quarters ^ after.shaded_quarters == WHOLE_FACE << 4 * DOWN


@kernel
def wake_block(world: Body, x: int, y: int, z: int, side: int) -> None:
    """Tell a block that it, or its neighbour on one side, has changed, if it reacts to that."""
    if world.terrain.block_at(x, y, z).watches >> side & 1 and world.terrain.has_cell(x, y, z):
        update = world.emit(BlockUpdate)
        update.x, update.y, update.z, update.due, update.delay, update.sides = x, y, z, world.clock.tick, 0, 1 << side


@kernel
def wake_edges(world: Body, low: Cell, high: Cell) -> None:
    """Update the outer cells of a box that was filled, and those that touch it. The inner ones hold each other up."""
    for x in range(low.x - 1, high.x + 1):
        for z in range(low.z - 1, high.z + 1):
            y, inner = low.y - 1, low.x < x < high.x - 1 and low.z < z < high.z - 1
            while y <= high.y:
                if (not low.x <= x < high.x) + (not low.y <= y < high.y) + (not low.z <= z < high.z) <= 1:
                    wake_block(world, x, y, z, _side_toward(low, high, Cell(x, y, z)))
                y = max(y + 1, high.y - 1) if inner and y == low.y else y + 1


@kernel
def _side_toward(low: Cell, high: Cell, cell: Cell) -> int:
    """The face by which a cell touches a box, or `SELF` if it is in it."""
    if not low.y <= cell.y < high.y:
        return UP if cell.y < low.y else DOWN
    if not low.x <= cell.x < high.x:
        return _EAST if cell.x < low.x else _WEST
    return _SOUTH if cell.z < low.z else _NORTH if cell.z >= high.z else SELF


@kernel
def _darken(world: Builder, cell: Cell) -> None:
    """Add a cell to a patch whose light it would largely share, or else start a new one."""
    shadows = world.shadows
    patches, patch = shadows.patches, 0
    while patch < shadows.count and not _is_near(patches, patch, cell):
        patch += 1
    if patch == _MOST_PATCHES:
        finish_edits(world)
        patch = 0
    is_new = patch == shadows.count
    shadows.count += is_new
    for axis in range(3):
        patches[patch, axis] = cell[axis] if is_new else min(patches[patch, axis], cell[axis])
        patches[patch, axis + 3] = cell[axis] if is_new else max(patches[patch, axis + 3], cell[axis])


@kernel
def _is_near(patches: Array2[np.int64], patch: int, cell: Cell) -> bool:
    for axis in range(3):
        if not patches[patch, axis + 3] - _PATCH_SIDE <= cell[axis] <= patches[patch, axis] + _PATCH_SIDE:
            return False
        if not patches[patch, axis] - _PATCH_GAP <= cell[axis] <= patches[patch, axis + 3] + _PATCH_GAP:
            return False
    return True


@kernel
def finish_edits(world: Builder) -> None:
    shadows, box = world.shadows, world.shadows.patches
    # Every column's sky must be right, and all stale light out, before any flows.
    for patch in range(shadows.count):
        low, high = _corners(box, patch)
        box[patch, 1] = mend_sky(world.terrain, low, high)
    for patch in range(shadows.count):
        low, high = _corners(box, patch)
        low, high = put_out_round(world.terrain, low, high, shadows.queue)
        for axis in range(3):
            box[patch, axis], box[patch, axis + 3] = low[axis], high[axis] - 1
    for patch in range(shadows.count):
        low, high = _corners(box, patch)
        mend_light(world.terrain, low, high, shadows.queue)
    shadows.count = 0


@kernel
def _corners(box: Array2[np.int64], patch: int) -> tuple[Cell, Cell]:
    low = Cell(box[patch, 0], box[patch, 1], box[patch, 2])
    return low, Cell(box[patch, 3] + 1, box[patch, 4] + 1, box[patch, 5] + 1)


@kernel
def luck_at(world: Body, cell: Cell) -> int:
    """A key for the random numbers of a cell in this tick."""
    return mix(mix(mix(mix(world.clock.seed, world.clock.tick), cell.x), cell.y), cell.z)
