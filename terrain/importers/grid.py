"""What every decoder gives: an array of numbers, and the state strings that they stand for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..blocks.palette import MAX_STATES
from ..voxels import check_extent
from .upgrading import FLATTENING, is_before_flattening, upgraded

MAX_VOLUME = 2**27  # more than a whole region


class Bounds(NamedTuple):
    """The cells from `low` up to `high`."""

    low: list[int]
    high: list[int]

    @classmethod
    def at(cls, low: Sequence[int], size: Sequence[int]) -> "Bounds":
        return cls(list(low), [start + length for start, length in zip(low, size, strict=True)])

    @classmethod
    def around(cls, parts: Sequence["Bounds"]) -> "Bounds":
        lows, highs = zip(*parts, strict=True)
        return cls([min(axis) for axis in zip(*lows, strict=True)], [max(axis) for axis in zip(*highs, strict=True)])

    def __str__(self) -> str:
        return f"{self.low} to {[end - 1 for end in self.high]}"

    @property
    def size(self) -> list[int]:
        return [end - start for start, end in zip(*self, strict=True)]

    def shared_with(self, other: "Bounds") -> "Bounds | None":
        shared = Bounds(list(map(max, self.low, other.low)), list(map(min, self.high, other.high)))
        return shared if min(shared.size) > 0 else None

    def slices(self, origin: Sequence[int]) -> tuple[slice, ...]:
        """Where these cells are in an array that starts at `origin`."""
        return tuple(slice(low - start, high - start) for low, high, start in zip(*self, origin, strict=True))


class Names(dict[str, int]):
    """One palette for all the parts of a file, in today's terms. Air is 0."""

    def __init__(self) -> None:
        super().__init__({"air": 0})
        self.has_split_halves = False  # some are from before 1.13, when half a door did not know the other
        self._upgrades: dict[tuple[str, int | None], int] = {}

    def number(self, state: str) -> int:
        """The number of a state that is in today's terms."""
        if (number := self.setdefault(state, len(self))) >= MAX_STATES:
            raise InputError(f"it has more than the limit of {MAX_STATES:,} block states")
        return number

    def upgraded(self, states: Sequence[str], version: int | None) -> NDArray[np.uint16]:
        """The numbers of the states of a DataVersion."""
        for state in states:
            if (state, version) not in self._upgrades:
                if len(self._upgrades) >= 4 * MAX_STATES:
                    raise InputError(f"it has more than the limit of {MAX_STATES:,} block states")
                self._upgrades[state, version] = self.number(upgraded(state, version))
        return np.array([self._upgrades[state, version] for state in states], np.uint16)

    def of_palette(self, states: Sequence[str], version: int | None) -> NDArray[np.uint16]:
        """The same for the palette of a whole build, which has enough in it to show that its version is false."""
        if is_before_flattening(states[:MAX_STATES], version):
            self.has_split_halves = True
            return self.upgraded(states, FLATTENING - 1)
        return self.upgraded(states, version if version is not None and version >= FLATTENING else None)


@dataclass(frozen=True)
class DecodedBlocks:
    blocks: NDArray[np.uint16]  # indexed x, y, z
    names: Names
    origin: Sequence[int] = (0, 0, 0)
    notes: Sequence[str] = ()  # what its user should be told

    def cut(self, box: Bounds) -> "DecodedBlocks":
        whole = Bounds.at(self.origin, self.blocks.shape)
        if not (part := whole.shared_with(box)):
            raise InputError(f"the box {box} misses the build, which runs from {whole}")
        return DecodedBlocks(self.blocks[part.slices(self.origin)], self.names, part.low, self.notes)


def checked_volume(size: Sequence[int], advice: str = "") -> int:
    """How many cells a size has. It is checked before any memory is taken for them."""
    if min(size) > 0 and math.prod(size) > MAX_VOLUME:
        raise InputError(f"its size, {' x '.join(map(str, size))}, is over the limit of {MAX_VOLUME:,} cells{advice}")
    check_extent((0, 0, 0), size)
    return math.prod(size)


def looked_up(numbers: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
    """The entries of a file's palette that its blocks refer to."""
    for index in (int(indices.min(initial=0)), int(indices.max(initial=0))):
        if not 0 <= index < len(numbers):
            raise InputError(f"a block refers to entry {index} of a palette of {len(numbers)}")
    return numbers[indices]


def bit_stream(longs: NDArray[np.uint64], bits: int, count: int) -> NDArray[np.uint32]:
    """Numbers that run on from one long into the next. 64 of them fill `bits` longs exactly."""
    if len(longs) * 64 < count * bits:
        raise InputError(f"a region lists {len(longs) * 64 // bits:,} blocks, and its size needs {count:,}")
    rows = np.resize(longs, (-(-count // 64), bits))
    values = np.empty((len(rows), 64), np.uint32)
    for place in range(64):
        word, shift = divmod(place * bits, 64)
        value = rows[:, word] >> shift
        values[:, place] = (value | rows[:, word + 1] << 64 - shift if shift + bits > 64 else value) & (1 << bits) - 1
    return values.ravel()[:count]


def from_layers(cells: NDArray[Any], size: Sequence[int]) -> NDArray[Any]:
    """Files list cells layer by layer and row by row: y, z, x."""
    return cells.reshape(size[1], size[2], size[0]).transpose(2, 0, 1)
