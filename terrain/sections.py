"""A grid of small numbers in 16-cubed sections. Uniform sections are shared, so memory follows content."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..ecs import Array, Array2, Array3, Struct, World, kernel
from ..ecs.jit.prefetching import prefetch

SIDE = 16
PRIVATE = -1
MOST_SHARED = 256


class Sections(Struct):
    """Coordinates start at 0 and are not checked. Arrays are ordered x, z, y, so a column is contiguous."""

    index: Array3[np.int32]  # the page that holds each section
    pages: Array2[np.uint16]
    uniform: Array[np.int32]  # the value that fills a shared page, or PRIVATE
    used: int
    filled = {"pages": "used", "uniform": "used"}

    def __init__(self, size: Sequence[int]) -> None:
        x, y, z = (-(-length // SIDE) for length in size)
        self.index = np.zeros((x, z, y), np.int32)
        self.pages, self.uniform, self.used = np.zeros((1, SIDE**3), np.uint16), np.zeros(1, np.int32), 1
        self._make_room()

    def restored(self, world: World) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """Reserve a page for every section, so that a kernel never runs out. Untouched pages take no memory."""
        spare = self.index.size + MOST_SHARED
        if len(self.pages) < spare:
            pages, uniform = np.zeros((spare, SIDE**3), np.uint16), np.zeros(spare, np.int32)
            pages[: self.used], uniform[: self.used] = self.pages[: self.used], self.uniform[: self.used]
            self.pages, self.uniform = pages, uniform

    @kernel
    def read(self, x: int, y: int, z: int) -> int:
        return self.pages[self.index[x >> 4, z >> 4, y >> 4], _place(x, y, z)]

    @kernel
    def expect(self, x: int, y: int, z: int) -> None:
        first = self.index[x >> 4, z >> 4, y >> 4] * SIDE**3 + _place(x, y, z)
        for place in (first, first + _place(1, 0, 0)):
            prefetch(self.pages, place)
            prefetch(self.pages, place + _place(0, 0, 1))

    @kernel
    def write(self, x: int, y: int, z: int, value: int) -> None:
        page = self.index[x >> 4, z >> 4, y >> 4]
        if self.uniform[page] == value:
            return
        if self.uniform[page] != PRIVATE:
            for cell in range(SIDE**3):
                self.pages[self.used, cell] = self.uniform[page]
            page = self.used
            self.index[x >> 4, z >> 4, y >> 4] = page
            self.uniform[page] = PRIVATE
            self.used += 1
        self.pages[page, _place(x, y, z)] = value

    def read_box(self, low: Sequence[int], high: Sequence[int]) -> NDArray[np.uint16]:
        """The values from `low` up to `high`, indexed x, y, z."""
        values = np.zeros([b - a for a, b in zip(low, high, strict=True)], np.uint16)
        for section, inside, outside in _parts(low, high):
            values[outside] = self._cube(self.index[section])[inside]
        return values

    def write_box(self, low: Sequence[int], values: NDArray[Any]) -> None:
        """Store an array that is indexed x, y, z."""
        for section, inside, outside in _parts(low, np.add(low, values.shape).tolist()):
            part, page = values[outside], self.index[section]
            if self.uniform[page] != PRIVATE:
                value = part[0, 0, 0]
                is_uniform = not any(part.strides) or bool((part == value).all())
                if is_uniform and value == self.uniform[page]:
                    continue
                if is_uniform and part.size == SIDE**3 and (shared := self._shared_page(value)) is not None:
                    self.index[section] = shared
                    continue
                page = self.index[section] = self._new_page(self.uniform[page], PRIVATE)
            self._cube(page)[inside] = part

    def counts(self, kinds: int) -> NDArray[np.int64]:
        """How many cells hold each value."""
        totals = np.zeros(kinds, np.int64)
        for page, uses in zip(*np.unique(self.index, return_counts=True), strict=True):
            totals += uses * np.bincount(self.pages[page], minlength=kinds)
        return totals

    def _cube(self, page: Any) -> NDArray[np.uint16]:
        return self.pages[page].reshape(SIDE, SIDE, SIDE).transpose(0, 2, 1)

    def _shared_page(self, value: int) -> int | None:
        uniform = self.uniform[: self.used]
        if uniform[page := int(np.argmax(uniform == value))] == value:
            return page
        return self._new_page(value, value) if np.count_nonzero(uniform != PRIVATE) < MOST_SHARED else None

    def _new_page(self, value: int, uniform: int) -> int:
        self.pages[self.used], self.uniform[self.used] = value, uniform
        self.used += 1
        return self.used - 1


@kernel
def _place(x: int, y: int, z: int) -> int:
    """Where in its page a cell lies."""
    return (x & 15) << 8 | (z & 15) << 4 | y & 15


def _parts(low: Sequence[int], high: Sequence[int]) -> Iterator[tuple[Any, Any, Any]]:
    """For each section that a box touches: its place in the index, and their overlap as each sees it."""
    axes = []
    for start, stop in zip(low, high, strict=True):
        spans = [(at, max(start, at), min(stop, at + SIDE)) for at in range(start // SIDE * SIDE, stop, SIDE)]
        axes.append([(at // SIDE, slice(a - at, b - at), slice(a - start, b - start)) for at, a, b in spans if a < b])
    for x, y, z in itertools.product(*axes):
        yield (x[0], z[0], y[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])
