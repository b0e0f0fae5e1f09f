"""Blocks from before 1.13, in MCEdit schematics and old chunks: a numeric id and a data value for each cell."""

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..blocks.catalogue import block_file
from .grid import DecodedBlocks, Names, checked_volume, from_layers
from .nbt import array
from .schematics import schematic_size


def read_legacy(root: dict[str, Any]) -> DecodedBlocks:
    size, names = schematic_size(root), Names()
    ids, data = (_cells(array(root, key, np.uint8), key, size) for key in ("Blocks", "Data"))
    if "AddBlocks" in root:  # The high four bits of mods' ids, two to a byte.
        added = np.zeros((ids.size + 1) // 2, np.uint8)
        given = array(root, "AddBlocks", np.uint8)[: len(added)]
        added[: len(given)] = given
        high = np.stack([added & 15, added >> 4], axis=1).ravel()[: ids.size]
        ids = ids | from_layers(high, size).astype(np.uint16) << 8
    return DecodedBlocks(legacy_numbers(ids, data, names), names)


def legacy_numbers(ids: NDArray[Any], data: NDArray[Any], names: Names) -> NDArray[np.uint16]:
    """The number in `names` of each cell's id and data value."""
    codes = ids.astype(np.uint16) << 4 | data & 15
    used = np.flatnonzero(np.bincount(codes.ravel("K")))
    numbers = np.zeros(used[-1] + 1, np.uint16)
    numbers[used] = [names.number(state_of(*divmod(code, 16))) for code in used.tolist()]
    names.has_split_halves = True
    return numbers[codes]


@functools.cache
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
