"""The bounded grid of blocks, and what can be read from it."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..ecs import Array2, InputError, Resource, kernel
from ..ecs.threading.locking import locked
from .blocks.block import Block
from .blocks.catalogue import Catalogue
from .blocks.palette import AIR, BARRIER, Palette
from .geometry import Box, Cell, Vec, cell_of
from .sections import Sections

MAX_SIDE = 8192
MAX_HEIGHT = 1024
MAX_CELLS = 2**30
MAX_COORDINATE = 30_000_000
"""How far from 0 anything can be along an axis, in blocks."""
FULL_LIGHT = 15
JOURNAL = 128  # how many of the latest edits are remembered


class Terrain(Resource):
    """The blocks of a world, from (x0, y0, z0) up to (x1, y1, z1). Beyond its sides is barrier; above and below, air.

    Read it as `sim.terrain`, or as `mob.terrain` in a kernel. Change it with `sim.set_block` or `mob.set_block`, which
    keep the light and the joints of fences right, and let the blocks round the change react.

    Args:
        origin: The lowest cell.
        size: In blocks, along x, y and z. A size past the limits is an `InputError`.
        catalogue: The kinds of block that it knows. By default, the built-in ones.
    """

    x0: int
    y0: int
    z0: int
    x1: int
    y1: int
    z1: int
    palette: Palette
    states: Sections
    light: Sections  # sky light times 16, plus block light. Under open sky, the first is not stored
    sky: Array2[np.int16]  # for each column, how far above y0 the open sky begins
    revision: int  # rises with each edit
    edited: Array2[np.int64]  # for each 16 by 16 chunk, the revision of the last edit in it or near it
    replaced: Array2[np.int64]  # the same, for edits that did more than swing a door,
    reshaped: Array2[np.int64]  # for edits that can matter to a route,
    rebuilt: Array2[np.int64]  # for edits that are both,
    relit: Array2[np.int64]  # and for edits that can matter to light
    journal: Array2[np.int64]  # the box of each of the latest edits, by its revision

    def __init__(
        self, origin: Sequence[int] = (0, 0, 0), size: Sequence[int] = (1, 1, 1), catalogue: Catalogue | None = None
    ) -> None:
        check_extent(origin, size)
        self.lock: Any = nullcontext()  # its world's, once it has one
        self.x0, self.y0, self.z0 = origin
        self.x1, self.y1, self.z1 = (start + length for start, length in zip(origin, size, strict=True))
        self.palette, self.states, self.light = Palette(catalogue), Sections(size), Sections(size)
        self.sky = np.zeros((size[0], size[2]), np.int16)
        self.edited = np.zeros(self.states.index.shape[:2], np.int64)
        self.replaced, self.reshaped, self.rebuilt, self.relit = (self.edited.copy() for _ in range(4))
        self.journal = np.zeros((JOURNAL, 6), np.int64)

    @property
    def origin(self) -> Cell:
        """The lowest cell."""
        return Cell(self.x0, self.y0, self.z0)

    @property
    def size(self) -> Cell:
        """How many blocks it has along x, y and z."""
        return Cell(self.x1 - self.x0, self.y1 - self.y0, self.z1 - self.z0)

    @kernel
    def has_column(self, x: int, z: int) -> bool:
        """Whether an x and a z lie within its sides."""
        return (x >= self.x0) & (x < self.x1) & (z >= self.z0) & (z < self.z1)

    @kernel
    def has_cell(self, x: int, y: int, z: int) -> bool:
        """Whether a cell lies within it."""
        return self.has_column(x, z) & (y >= self.y0) & (y < self.y1)

    @kernel
    def state_at(self, x: int, y: int, z: int) -> int:
        """The palette number of a cell."""
        if not self.has_column(x, z):
            return BARRIER
        if (y < self.y0) | (y >= self.y1):
            return AIR
        return self.states.read(x - self.x0, y - self.y0, z - self.z0)

    @kernel
    def block_at(self, x: int, y: int, z: int) -> Block:
        """The block in a cell, with its `name`, `fluid`, `hardness` and the like. Any cell may be asked for."""
        return self.palette.blocks[self.state_at(x, y, z)]

    @kernel
    def expect(self, point: Vec) -> None:
        """Start to fetch the blocks of the four columns nearest a point, which will soon be read."""
        x, y, z = cell_of(Vec(point.x - 0.5, point.y, point.z - 0.5))
        if self.has_cell(x, y, z):
            self.states.expect(x - self.x0, y - self.y0, z - self.z0)

    @kernel
    def block_around(self, point: Vec) -> Block:
        """As `block_at`, for the cell that holds a point."""
        return self.block_at(math.floor(point.x), math.floor(point.y), math.floor(point.z))

    @kernel
    def box_of(self, block: Block, number: int, x: int, y: int, z: int) -> Box:
        """One of a block's collision boxes, with the block in a cell."""
        boxes, at = self.palette.boxes, block.first_box + number
        return Box(
            x + boxes[at, 0], y + boxes[at, 1], z + boxes[at, 2], x + boxes[at, 3], y + boxes[at, 4], z + boxes[at, 5]
        )

    @kernel
    def sky_height(self, x: int, z: int) -> int:
        """The lowest cell of a column that has open sky."""
        return self.y0 + self.sky[x - self.x0, z - self.z0] if self.has_column(x, z) else self.y0

    @kernel
    def revision_at(self, x: int, z: int) -> int:
        """A number that rises whenever a block within `editing.NEAR` of this column changes."""
        return self.edited[(x - self.x0) >> 4, (z - self.z0) >> 4] if self.has_column(x, z) else 0

    @kernel
    def reshaped_at(self, x: int, z: int, works_doors: bool = False) -> int:
        """The same, without edits that swap one plain cube for another or, for one who works doors, swing one."""
        stamps = self.rebuilt if works_doors else self.reshaped
        return stamps[(x - self.x0) >> 4, (z - self.z0) >> 4] if self.has_column(x, z) else 0

    @kernel
    def oldest_edit(self) -> int:
        """The revision of the oldest edit that `edit_of` still knows. The journal holds the latest 128."""
        return max(self.revision - JOURNAL, 0) + 1

    @kernel
    def edit_of(self, revision: int) -> tuple[Cell, Cell]:
        """Where an edit was made: its first cell, and the one past its last.

            for revision in range(max(cache.revision + 1, terrain.oldest_edit()), terrain.revision + 1):
                low, high = terrain.edit_of(revision)

        Args:
            revision: From `oldest_edit()` to `revision`. Any other gives the box of some other edit.
        """
        journal, at = self.journal, revision % JOURNAL
        low = Cell(journal[at, 0], journal[at, 1], journal[at, 2])
        return low, Cell(journal[at, 3], journal[at, 4], journal[at, 5])

    @kernel
    def light_at(self, x: int, y: int, z: int) -> tuple[int, int]:
        """The sky light and the block light of a cell, each from 0 to 15."""
        stored = self.light.read(x - self.x0, y - self.y0, z - self.z0) if self.has_cell(x, y, z) else 0
        return FULL_LIGHT if y >= self.sky_height(x, z) else stored >> 4, stored & 15

    @locked
    def block(self, cell: Sequence[int]) -> str:
        """The state string of a cell, such as `oak_slab[type=top,waterlogged=false]`."""
        return str(self.palette.states[self.state_at(*cell)])

    def read(self, low: Sequence[int], high: Sequence[int]) -> NDArray[np.uint16]:
        """The palette numbers from `low` up to `high`, indexed x, y, z. Outside the terrain they are air."""
        return self._read(self.states, low, high)

    def read_light(self, low: Sequence[int], high: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The sky light and the block light of the same cells."""
        stored = self._read(self.light, low, high)
        x, y, z = (np.arange(a, b) - start for a, b, start in zip(low, high, self.origin, strict=True))
        sky = self.sky[np.ix_(x.clip(0, self.size.x - 1), z.clip(0, self.size.z - 1))]
        return np.where(y[None, :, None] >= sky[:, None, :], np.uint16(FULL_LIGHT), stored >> 4), stored & 15

    def _read(self, sections: Sections, low: Sequence[int], high: Sequence[int]) -> NDArray[np.uint16]:
        values = np.zeros(np.subtract(high, low), np.uint16)
        start = np.subtract(low, self.origin)
        first, last = np.clip(start, 0, self.size), np.clip(start + values.shape, 0, self.size)
        if (first < last).all():
            values[tuple(map(slice, first - start, last - start))] = sections.read_box(first.tolist(), last.tolist())
        return values

    @locked
    def count_blocks(self) -> dict[str, int]:
        """How many cells hold each kind of block, commonest first, without any kind of air."""
        totals: Counter[str] = Counter()
        states = self.palette.states
        for state, count in zip(states, self.states.counts(len(states)).tolist(), strict=True):
            if count and "air" not in state.type.tags:
                totals[state.name] += count
        return dict(totals.most_common())


def check_extent(origin: Sequence[int], size: Sequence[int]) -> None:
    """Refuse a terrain that is empty, too large or too far out."""
    if min(size) < 1 or max(size) > MAX_SIDE or size[1] > MAX_HEIGHT or math.prod(size) > MAX_CELLS:
        raise InputError(
            f"a size of {list(size)} is outside the limits: 1 to {MAX_SIDE} blocks a side, "
            f"{MAX_HEIGHT} high and {MAX_CELLS:,} in all"
        )
    if max(map(abs, origin)) + MAX_SIDE > MAX_COORDINATE:
        raise InputError(f"an origin of {list(origin)} is too far out; the limit is {MAX_COORDINATE - MAX_SIDE:,}")
