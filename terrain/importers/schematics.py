"""Sponge schematics, litematics and the game's own structure files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from .grid import MAX_VOLUME, Bounds, DecodedBlocks, Names, bit_stream, checked_volume, from_layers, looked_up
from .nbt import COMPOUND, LIST, array, data_version, member, state_strings

_LISTS = ("Entities", "BlockEntities", "TileEntities", "PendingBlockTicks", "PendingFluidTicks", "entities")
UNWANTED = dict[str, int].fromkeys(_LISTS, LIST) | {"nbt": COMPOUND}
_LONGEST_VARINT = 3  # bytes: enough for any palette within the limit


def schematic_size(root: dict[str, Any]) -> list[int]:
    size = [member(root, name, int) & 0xFFFF for name in ("Width", "Height", "Length")]
    checked_volume(size)
    return size


def read_sponge(root: dict[str, Any]) -> DecodedBlocks:
    """Versions 1 and 2 keep the blocks in the root, and version 3 under `Blocks`."""
    size, names = schematic_size(root), Names()
    holder, key = (root, "BlockData") if "Palette" in root else (root["Blocks"], "Data")
    palette = member(holder, "Palette", dict)
    entries = [member(palette, state, int) for state in palette]
    if not entries or not 0 <= min(entries) <= max(entries) < 2 ** (7 * _LONGEST_VARINT):
        raise InputError("its palette is empty, or has numbers that are out of range")
    numbers = np.full(max(entries) + 1, -1, np.int32)
    numbers[entries] = names.of_palette(list(palette), data_version(root))
    cells = looked_up(numbers, _varints(array(holder, key, np.uint8), checked_volume(size)))
    if cells.min() < 0:
        raise InputError("a block refers to an entry that its palette lacks")
    return DecodedBlocks(from_layers(cells.astype(np.uint16), size), names)


def _varints(data: NDArray[np.uint8], count: int) -> NDArray[Any]:
    """Seven bits to a byte, lowest first. The top bit says that more follow."""
    last = data < 128
    if (found := np.count_nonzero(last)) != count or not last[-1]:
        raise InputError(f"it lists {found:,} blocks, and its size needs {count:,}")
    if count == len(data):
        return data
    # Each pass folds a byte into the one before it, where that one says so.
    values, more = (data & 127).astype(np.uint32), ~last[:-1]
    longer = more
    for place in range(1, _LONGEST_VARINT):
        values[:-place] |= ((data[place:] & 127) * longer).astype(np.uint32) << 7 * place
        longer = longer[:-1] & more[place:]
    if longer.any():
        raise InputError("a block's number is too long to be in any palette")
    return values[np.append(True, last[:-1])]


def read_litematic(root: dict[str, Any]) -> DecodedBlocks:
    regions, names = list(member(root, "Regions", dict).values()), Names()
    if not regions:
        raise InputError("it has no regions")
    parts = list(map(_bounds, regions))
    whole = Bounds.around(parts)
    checked_volume(whole.size)
    if sum(checked_volume(part.size) for part in parts) > MAX_VOLUME:
        raise InputError(f"its regions hold more than the limit of {MAX_VOLUME:,} cells")
    blocks = np.zeros(whole.size, np.uint16)
    for region, part in zip(regions, parts, strict=True):
        palette = state_strings(member(region, "BlockStatePalette", list))
        numbers = names.of_palette(palette, data_version(root, "MinecraftDataVersion"))
        bits = max((len(numbers) - 1).bit_length(), 2)
        indices = bit_stream(array(region, "BlockStates", np.uint64), bits, checked_volume(part.size))
        cells = from_layers(looked_up(numbers, indices), part.size)
        np.copyto(blocks[part.slices(whole.low)], cells, where=cells != 0)  # Regions can overlap.
    return DecodedBlocks(blocks, names)


def _bounds(region: Any) -> Bounds:
    """A region's `Position` is the corner that was picked first, so its size can be negative."""
    corner, size = ([member(member(region, key, dict), axis, int) for axis in "xyz"] for key in ("Position", "Size"))
    return Bounds.at([at + min(length + 1, 0) for at, length in zip(corner, size, strict=True)], list(map(abs, size)))


def read_structure(root: dict[str, Any]) -> DecodedBlocks:
    """Cells that it does not list are air. Of several palettes, as a shipwreck has, the first is taken."""
    size, names = _triples([member(root, "size", list)], "size")[0].tolist(), Names()
    checked_volume(size)
    holder = {"palette": next(iter(member(root, "palettes", list)), None)} if "palettes" in root else root
    numbers = names.of_palette(state_strings(member(holder, "palette", list)), data_version(root))
    listed = member(root, "blocks", list)
    places = _triples([member(block, "pos", list) for block in listed], "pos")
    if (outside := ((places < 0) | (places >= size)).any(axis=1)).any():
        raise InputError(f"it has a block at {places[outside][0].tolist()}, outside its size of {size}")
    blocks = np.zeros(size, np.uint16)
    blocks[tuple(places.T)] = looked_up(numbers, np.array([member(block, "state", int) for block in listed], np.int64))
    return DecodedBlocks(blocks, names)


def _triples(lists: list[list[Any]], name: str) -> NDArray[np.int64]:
    if not all(len(numbers) == 3 and isinstance(numbers[0], int) for numbers in lists):
        raise InputError(f"{name!r} is not three whole numbers")
    return np.fromiter((number for numbers in lists for number in numbers), np.int64).reshape(-1, 3)
