"""MCEdit schematics, from before 1.13: a numeric id and a data value for each cell."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..catalogue import block_file
from .grid import Grid, Names, checked_volume, from_layers
from .nbt import array
from .schematics import schematic_size

_DATA_BITS = 5  # the file's four, and a door's hinge
_UPPER = 8


def read_legacy(root: dict[str, Any]) -> Grid:
    size, names = schematic_size(root), Names()
    ids, data = (_cells(array(root, key, np.uint8), key, size) for key in ("Blocks", "Data"))
    codes = ids.astype(np.uint32) << _DATA_BITS | data & 15
    if "AddBlocks" in root:  # The high four bits of mods' ids, two to a byte.
        added = np.zeros((ids.size + 1) // 2, np.uint8)
        given = array(root, "AddBlocks", np.uint8)[: len(added)]
        added[: len(given)] = given
        high = np.stack([added & 15, added >> 4], axis=1).ravel()[: ids.size]
        codes |= from_layers(high, size).astype(np.uint32) << 8 + _DATA_BITS
    _join_halves(codes)
    used = np.flatnonzero(np.bincount(codes.ravel("K")))
    numbers = np.zeros(used[-1] + 1, np.uint16)
    numbers[used] = names.numbers(state_of(*divmod(code, 1 << _DATA_BITS)) for code in used.tolist())
    return Grid(numbers[codes], list(names))


def state_of(number: int, data: int) -> str:
    """Today's state string for an id and a data value."""
    table = block_file("legacy")

    def choice(match: re.Match[str]) -> str:
        field = table["fields"][match[1]]
        return _chosen(field["values"], data >> field.get("shift", 0))

    return re.sub(r"\{(\w+)\}", choice, _chosen(table["ids"].get(str(number), f"legacy_{number}"), data))


def _chosen(words: str, data: int) -> str:
    """The word that the lowest bits count to: as many bits as it takes to count the words."""
    choices = words.split()
    index = data & (1 << (len(choices) - 1).bit_length()) - 1
    return choices[index if index < len(choices) else 0]


def _cells(values: NDArray[Any], key: str, size: list[int]) -> NDArray[Any]:
    if len(values) != checked_volume(size):
        raise InputError(f"{key!r} lists {len(values):,} blocks, and its size needs {checked_volume(size):,}")
    return from_layers(values, size)


def _join_halves(codes: NDArray[Any]) -> None:
    """The lower half of a door or a tall plant says what it is, and the upper only where its hinge is."""
    below, above = codes[:, :-1], codes[:, 1:]
    pairs = np.isin(below >> _DATA_BITS, block_file("legacy")["two_high"]) & ((below ^ above) & ~np.uint32(7) == _UPPER)
    pairs &= above & _UPPER != 0
    whole = below[pairs] | (above[pairs] & 1) << 4
    below[pairs], above[pairs] = whole, whole | _UPPER
