"""Changing blocks, and mending what depends on them: joints, the open sky and light."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..ecs import Array2, InputError, kernel
from ..ecs.declarations.fields import whole
from .blocks.block import JOINS_STAIRS, Block, PathType
from .blocks.catalogue import split_state
from .blocks.palette import BARRIER
from .geometry import OPPOSITE, SIDE_X, SIDE_Z, Cell
from .light import REACH, light_queue, measure_sky, put_out_round, relight
from .sections import SIDE
from .voxels import JOURNAL, Terrain

NEAR = 3  # how far from an edit a column counts as changed: beyond the edge of any common body
MAX_NUMBER = 2**20  # in an array of blocks
_KEPT = -1


def fill(terrain: Terrain, start: Sequence[int], end: Sequence[int], block: str) -> tuple[Cell, Cell]:
    """Set every cell from one corner to the other, ends included, and mend the terrain. No block reacts.

    Args:
        terrain: One that you are building. For a simulation's, use `sim.fill`.
        start: A corner.
        end: The opposite one.
        block: A name, or a state such as "oak_stairs[facing=east]".

    Returns:
        The lowest cell of the box and the one past its highest, as `mend` takes them.

    Raises:
        InputError: A corner is outside the terrain, or the block is unknown.
    """
    low, high = place(terrain, start, end, block)
    mend(terrain, low, high)
    return low, high


def place(terrain: Terrain, start: Sequence[int], end: Sequence[int], block: str) -> tuple[Cell, Cell]:
    """As `fill`, but it mends nothing, so that many changes can be made before one `mend`."""
    corners = [checked_cell(terrain, corner) for corner in (start, end)]
    low, high = Cell(*map(min, *corners)), Cell(*(max(pair) + 1 for pair in zip(*corners, strict=True)))
    state = terrain.palette.catalogue.parse_state(block)
    column = np.array(terrain.palette.number(state), np.uint16)
    if "door" in state.type.tags and "half" not in split_state(block)[1]:
        halves = [column, terrain.palette.number(state.with_properties(half="upper"))]
        column = np.resize(halves, high.y - low.y)[:, None]
    paste(terrain, low, np.broadcast_to(column, np.subtract(high, low)))
    return low, high


def place_array(
    terrain: Terrain, low: Sequence[int], blocks: ArrayLike, names: Sequence[str | None] | Mapping[int, str | None]
) -> tuple[Cell, Cell]:
    """Set a box of cells from an array that is indexed x, y, z. Returns the box, for the `mend` that must follow.

    `names` has a state string for each number in the array, or None where the cell is to stay as it is.
    """
    values, named = checked_blocks(blocks, names)
    first = checked_cell(terrain, low)
    high = Cell(*(edge + 1 for edge in checked_cell(terrain, (np.add(first, values.shape) - 1).tolist())))
    placed = {number: name for number, name in named.items() if name is not None}
    numbers = np.full(max(named) + 1, _KEPT, np.int32)
    numbers[list(placed)] = terrain.palette.numbers(placed.values())
    for x in range(terrain.x0 + (first.x - terrain.x0) // SIDE * SIDE, high.x, SIDE):
        corner = Cell(max(x, first.x), first.y, first.z)
        states = numbers[values[corner.x - first.x : x + SIDE - first.x]]
        if len(placed) < len(named):
            states = np.where(states == _KEPT, terrain.read(corner, np.add(corner, states.shape).tolist()), states)
        paste(terrain, corner, states)
    return first, high


def checked_blocks(
    blocks: ArrayLike, names: Sequence[str | None] | Mapping[int, str | None]
) -> tuple[NDArray[Any], dict[int, str | None]]:
    """An array of blocks, and a name for every number in it."""
    values = np.asarray(blocks)
    if values.ndim != 3 or not values.size or values.dtype.kind not in "iub":
        raise InputError(
            f"blocks are a 3D array of whole numbers, indexed x, y, z; found {values.dtype} of shape {values.shape}"
        )
    values = values.view(np.uint8) if values.dtype == bool else values
    named = dict(names) if isinstance(names, Mapping) else dict(enumerate(names))
    for number, name in named.items():
        if not (isinstance(number, int | np.integer) and 0 <= number < MAX_NUMBER and isinstance(name, str | None)):
            raise InputError(
                f"a palette gives names to numbers from 0 to {MAX_NUMBER - 1:,}; found {number!r}: {name!r}"
            )
    used = [int(values.min()), int(values.max())]
    if all(number in named for number in used) and len(named) <= max(named):
        used = np.unique(values).tolist()  # The palette has gaps.
    if missing := [number for number in used if number not in named]:
        raise InputError(f"the blocks hold the number {missing[0]}, and the palette has no name for it")
    return values, named


def paste(terrain: Terrain, low: Sequence[int], states: NDArray[Any]) -> None:
    """Store palette numbers, indexed x, y, z, with their first at `low`. `mend` must follow."""
    terrain.states.write_box(np.subtract(low, terrain.origin).tolist(), states)


def mend(terrain: Terrain, low: Cell, high: Cell) -> None:
    """Bring the joints, the open sky and the light up to date, after edits to the cells from `low` up to `high`."""
    mend_box(terrain, low, high, light_queue())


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
    low, high = put_out_round(terrain, Cell(low.x, mend_sky(terrain, low, high), low.z), high, queue)
    mend_light(terrain, low, high, queue)


@kernel
def note_edit(terrain: Terrain, low: Cell, high: Cell) -> tuple[Cell, Cell]:
    """Let those who watch for edits know of one. Returns the box that counts as changed."""
    first, last = _note(terrain, low, high)
    _stamp(terrain, terrain.replaced, first, last)
    return first, last


@kernel
def _note(terrain: Terrain, low: Cell, high: Cell) -> tuple[Cell, Cell]:
    terrain.revision += 1
    for axis in range(3):
        terrain.journal[terrain.revision % JOURNAL, axis] = low[axis]
        terrain.journal[terrain.revision % JOURNAL, axis + 3] = high[axis]
    first, last = _around(terrain, low, high, NEAR + 1)
    _stamp(terrain, terrain.edited, first, last)
    return first, last


@kernel
def note_swing(terrain: Terrain, low: Cell, high: Cell) -> None:
    first, last = _note(terrain, low, high)
    _stamp(terrain, terrain.reshaped, first, last)


@kernel
def mend_shapes(terrain: Terrain, low: Cell, high: Cell) -> None:
    """Join up fences and the like round an edit."""
    first, last = note_edit(terrain, low, high)
    _stamp(terrain, terrain.reshaped, first, last)
    _stamp(terrain, terrain.rebuilt, first, last)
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
    relight(terrain, low, high, queue)
    first, last = _around(terrain, low, high, REACH + 1)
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
    joint = _corner(terrain, block, x, y, z) if block.joins >= JOINS_STAIRS else _arms(terrain, block, x, y, z)
    terrain.states.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, block.first_joint + joint)


@kernel
def _corner(terrain: Terrain, stair: Block, x: int, y: int, z: int) -> int:
    """Which of `STAIR_SHAPES` a stair takes. It turns to meet one that lies across its high side, or else its low."""
    for inner in range(2):
        end = (stair.facing + 2 * inner) % 4
        other = terrain.block_at(x + SIDE_X[end], y, z + SIDE_Z[end])
        if other.joins == stair.joins and (other.facing + stair.facing) % 2:
            side = (other.facing + 2 - 2 * inner) % 4
            beside = terrain.block_at(x + SIDE_X[side], y, z + SIDE_Z[side])
            if not (beside.joins == stair.joins and beside.facing == stair.facing):  # or it is part of a straight run
                return 3 - 2 * inner + (other.facing == (stair.facing + 1) % 4)
    return 0


@kernel
def _arms(terrain: Terrain, block: Block, x: int, y: int, z: int) -> int:
    """A bit for each side on which a fence or the like is joined."""
    arms = 0
    for side in range(4):
        number = terrain.state_at(x + SIDE_X[side], y, z + SIDE_Z[side])
        other = terrain.palette.blocks[number]
        swings = other.toggled != 0
        linked = other.joins & block.joins and not (swings and (other.facing + side) % 2 == 0)
        sturdy = other.sturdy_faces >> OPPOSITE[side] & 1 and number != BARRIER and other.path != PathType.LEAVES
        # Nothing joins a door, so that swinging one reshapes no other block.
        if linked or (sturdy and not block.rail and not swings):
            arms += 1 << side
    return arms
