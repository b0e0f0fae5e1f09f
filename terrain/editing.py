"""Changing blocks, and mending what depends on them: joints, the open sky and light."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..ecs import Array2, InputError, kernel
from ..ecs.fields import whole
from .catalogue import parse_state, split_state
from .geometry import OPPOSITE, SIDE_X, SIDE_Z, Cell
from .light import QUEUE_LENGTH, REACH, measure_sky, relight
from .palette import BARRIER, PathType
from .voxels import Terrain

NEAR = 3  # how far from an edit a column counts as changed: beyond the edge of any common body


def fill(terrain: Terrain, start: Sequence[int], end: Sequence[int], block: str) -> tuple[Cell, Cell]:
    """Set every cell from one corner to the other, ends included. Returns the box, as `mend` takes it."""
    low, high = place(terrain, start, end, block)
    mend(terrain, low, high)
    return low, high


def place(terrain: Terrain, start: Sequence[int], end: Sequence[int], block: str) -> tuple[Cell, Cell]:
    """The first half of `fill`, for making many changes before one `mend`."""
    corners = [checked_cell(terrain, corner) for corner in (start, end)]
    low, high = Cell(*map(min, *corners)), Cell(*(max(pair) + 1 for pair in zip(*corners, strict=True)))
    state = parse_state(block)
    column = np.array(terrain.palette.number(state), np.uint16)
    if "door" in state.type.tags and "half" not in split_state(block)[1]:
        halves = [column, terrain.palette.number(state.with_properties(half="upper"))]
        column = np.resize(halves, high.y - low.y)[:, None]
    paste(terrain, low, np.broadcast_to(column, np.subtract(high, low)))
    return low, high


def paste(terrain: Terrain, low: Sequence[int], states: NDArray[Any]) -> None:
    """Store palette numbers, indexed x, y, z, with their first at `low`. `mend` must follow."""
    terrain.states.write_box(np.subtract(low, terrain.origin).tolist(), states)


def mend(terrain: Terrain, low: Cell, high: Cell) -> None:
    """Bring all that depends on the blocks from `low` up to `high` up to date."""
    mend_box(terrain, low, high, np.empty((QUEUE_LENGTH, 3), np.int64))


def checked_cell(terrain: Terrain, cell: Sequence[Any]) -> Cell:
    """Three whole numbers that lie inside the terrain."""
    try:
        x, y, z = map(whole, cell)
    except (TypeError, ValueError):
        raise InputError(f"a cell is three whole numbers, not {cell!r}") from None
    last = [terrain.x1 - 1, terrain.y1 - 1, terrain.z1 - 1]
    if not all(a <= n <= b for a, n, b in zip(terrain.origin, (x, y, z), last, strict=True)):
        raise InputError(f"{[x, y, z]} is outside the terrain, which runs from {list(terrain.origin)} to {last}")
    return Cell(x, y, z)


@kernel
def mend_box(terrain: Terrain, low: Cell, high: Cell, queue: Array2[np.int64]) -> None:
    mend_shapes(terrain, low, high)
    mend_light(terrain, Cell(low.x, mend_sky(terrain, low, high), low.z), high, queue)


@kernel
def note_edit(terrain: Terrain, low: Cell, high: Cell) -> tuple[Cell, Cell]:
    """Let those who watch for edits know of one. Returns the box that counts as changed."""
    terrain.revision += 1
    first, last = _around(terrain, low, high, NEAR + 1)
    _stamp(terrain, terrain.edited, first, last)
    return first, last


@kernel
def mend_shapes(terrain: Terrain, low: Cell, high: Cell) -> None:
    """Join up fences and the like round an edit."""
    first, last = note_edit(terrain, low, high)
    _stamp(terrain, terrain.reshaped, first, last)
    first, last = _around(terrain, low, high, 1)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(low.y, high.y):
                if terrain.block_at(x, y, z).first_joint:
                    _join(terrain, x, y, z)


@kernel
def mend_sky(terrain: Terrain, low: Cell, high: Cell) -> int:
    """Find the open sky again over an edit. Returns the lowest height at which anything has changed."""
    lowest = low.y
    for x in range(low.x, high.x):
        for z in range(low.z, high.z):
            lowest = min(lowest, measure_sky(terrain, x, z, high.y))
    return lowest


@kernel
def mend_light(terrain: Terrain, low: Cell, high: Cell, queue: Array2[np.int64]) -> None:
    first, last = _around(terrain, low, high, REACH + 1)
    relight(terrain, first, last, queue)
    _stamp(terrain, terrain.relit, first, last)


@kernel
def _around(terrain: Terrain, low: Cell, high: Cell, margin: int) -> tuple[Cell, Cell]:
    return (
        Cell(max(low.x - margin, terrain.x0), max(low.y - margin, terrain.y0), max(low.z - margin, terrain.z0)),
        Cell(min(high.x + margin, terrain.x1), min(high.y + margin, terrain.y1), min(high.z + margin, terrain.z1)),
    )


@kernel
def _stamp(terrain: Terrain, chunks: Array2[np.int64], low: Cell, high: Cell) -> None:
    for x in range((low.x - terrain.x0) >> 4, (high.x - terrain.x0 + 15) >> 4):
        for z in range((low.z - terrain.z0) >> 4, (high.z - terrain.z0 + 15) >> 4):
            chunks[x, z] = terrain.revision


@kernel
def _join(terrain: Terrain, x: int, y: int, z: int) -> None:
    block = terrain.block_at(x, y, z)
    state = block.first_joint
    for side in range(4):
        number = terrain.state_at(x + SIDE_X[side], y, z + SIDE_Z[side])
        other = terrain.palette.blocks[number]
        swings = other.toggled != 0
        linked = other.joins & block.joins and not (swings and (other.facing + side) % 2 == 0)
        sturdy = other.sturdy_faces >> OPPOSITE[side] & 1 and number != BARRIER and other.path != PathType.LEAVES
        # Nothing joins a door, so that swinging one reshapes no other block.
        if linked or (sturdy and not block.rail and not swings):
            state += 1 << side
    terrain.states.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, state)
