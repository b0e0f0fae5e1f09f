"""One chunk of a region, in the layout of any version since 1.2."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..sections import SIDE
from .grid import Bounds, Names, bit_stream, from_layers, looked_up
from .legacy import legacy_numbers
from .nbt import BYTE_ARRAY, COMPOUND, LIST, array, data_version, member, state_strings
from .upgrading import FLATTENING

_LISTS = """entities block_entities block_ticks fluid_ticks PostProcessing Lights
    Entities TileEntities TileTicks LiquidTicks ToBeTicked LiquidsToBeTicked"""
_COMPOUNDS = "biomes Heightmaps structures Structures CarvingMasks blending_data UpgradeData"
UNWANTED: dict[Any, int] = (
    dict.fromkeys(_LISTS.split(), LIST)
    | dict.fromkeys(_COMPOUNDS.split(), COMPOUND)
    | dict.fromkeys(("SkyLight", "BlockLight"), BYTE_ARRAY)
)
_FINISHED = ("full", "fullchunk", "postprocessed")  # the last two in 1.13
_CELLS, _CUBE = SIDE**3, [SIDE] * 3


@dataclass(frozen=True)
class Chunk:
    x: int
    z: int
    root: dict[str, Any]

    @property
    def is_before_1_18(self) -> bool:
        return "Level" in self.root

    @property
    def is_finished(self) -> bool:
        """The game makes a chunk in stages, and saves those at the rim of what was explored part of the way through."""
        tags = level_of(self.root)
        if "Status" in tags:
            return member(tags, "Status", str).removeprefix("minecraft:") in _FINISHED
        return "TerrainPopulated" not in tags or member(tags, "TerrainPopulated", int) != 0

    def sections(self, names: Names, box: Bounds | None) -> Iterator[tuple[Bounds, NDArray[Any]]]:
        """Those at the heights of the box that hold more than air, indexed x, y, z."""
        tags, key = level_of(self.root), "Sections" if self.is_before_1_18 else "sections"
        # A palette is from after the flattening, whatever version a tool has written over it.
        version = found if (found := data_version(self.root) or 0) >= FLATTENING else None
        for section in member(tags, key, list) if key in tags or self.is_finished else ():
            y = member(section, "Y", int) * SIDE
            in_box = not box or box.low[1] - SIDE < y < box.high[1]
            if in_box and (cells := _cells(section, names, version)) is not None:
                yield Bounds.at([self.x * SIDE, y, self.z * SIDE], _CUBE), cells


def level_of(root: dict[str, Any]) -> dict[str, Any]:
    """Until 1.18, a chunk's tags were one level down."""
    return member(root, "Level", dict) if "Level" in root else root


def _cells(section: dict[str, Any], names: Names, version: int | None) -> NDArray[Any] | None:
    if "Blocks" in section:
        ids = _exactly(array(section, "Blocks", np.uint8), _CELLS, "Blocks").astype(np.uint16)
        if "Add" in section:
            ids |= _nibbles(section, "Add").astype(np.uint16) << 8
        return from_layers(legacy_numbers(ids, _nibbles(section, "Data"), names), _CUBE) if ids.any() else None
    if "block_states" in section:
        holder, palette, data = member(section, "block_states", dict), "palette", "data"
    elif "Palette" in section:
        holder, palette, data = section, "Palette", "BlockStates"
    else:
        return None
    states = state_strings(member(holder, palette, list))
    if states == ["minecraft:air"]:  # as most are
        return None
    numbers = names.upgraded(states, version)
    if not numbers.any():
        return None
    if len(numbers) == 1:
        return np.broadcast_to(numbers[0], _CUBE)
    bits = max((len(numbers) - 1).bit_length(), 4)
    return from_layers(looked_up(numbers, _unpacked(array(holder, data, np.uint64), bits)), _CUBE)


def _unpacked(longs: NDArray[np.uint64], bits: int) -> NDArray[Any]:
    """As many numbers to a long as fit whole. Until 1.16 they ran on from one into the next, and so took fewer."""
    shifts = np.arange(0, 65 - bits, bits, dtype=np.uint64)
    if len(longs) == (needed := -(-_CELLS // len(shifts))):
        return (longs[:, None] >> shifts & (1 << bits) - 1).view(np.int64).ravel()[:_CELLS]
    if len(longs) * 64 == _CELLS * bits:
        return bit_stream(longs, bits, _CELLS)
    raise InputError(f"a section has {len(longs):,} longs of blocks, and its palette needs {needed:,}")


def _nibbles(section: dict[str, Any], key: str) -> NDArray[Any]:
    pairs = _exactly(array(section, key, np.uint8), _CELLS // 2, key)
    return np.stack([pairs & 15, pairs >> 4], axis=1).ravel()


def _exactly(values: NDArray[Any], count: int, key: str) -> NDArray[Any]:
    if len(values) != count:
        raise InputError(f"a section's {key!r} has {len(values):,} bytes, and needs {count:,}")
    return values
