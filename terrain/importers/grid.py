"""What every decoder gives: an array of numbers, and the state strings that they stand for, as the file has them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..palette import MAX_STATES
from ..voxels import check_extent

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
    """One palette for all the parts of a file. Air is 0."""

    def __init__(self) -> None:
        super().__init__({"minecraft:air": 0})

    def numbers(self, states: Iterable[str]) -> NDArray[np.uint16]:
        numbers = [self.setdefault(state, len(self)) for state in states]
        if len(self) > MAX_STATES:
            raise InputError(f"it has more than the limit of {MAX_STATES:,} block states")
        return np.array(numbers, np.uint16)


@dataclass(frozen=True)
class Grid:
    blocks: NDArray[np.uint16]  # indexed x, y, z
    names: list[str]
    origin: Sequence[int] = (0, 0, 0)

    def cut(self, box: Bounds) -> "Grid":
        whole = Bounds.at(self.origin, self.blocks.shape)
        if not (part := whole.shared_with(box)):
            raise InputError(f"the box {box} misses the build, which runs from {whole}")
        return Grid(self.blocks[part.slices(self.origin)], self.names, part.low)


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


def from_layers(cells: NDArray[Any], size: Sequence[int]) -> NDArray[Any]:
    """Files list cells layer by layer and row by row: y, z, x."""
    return cells.reshape(size[1], size[2], size[0]).transpose(2, 0, 1)
