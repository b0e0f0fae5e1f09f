"""Anvil regions of 1.18 and later: one file, or a box out of a world's folder."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..sections import SIDE
from .grid import MAX_VOLUME, Bounds, Grid, Names, checked_volume, from_layers, looked_up
from .nbt import BYTE_ARRAY, COMPOUND, LIST, Reader, array, member, read_file, state_strings

SECTOR = 4096
CHUNKS = 32  # along a region's side
_UNWANTED: dict[Any, int] = (
    dict.fromkeys(("entities", "block_entities", "block_ticks", "fluid_ticks", "PostProcessing", "Lights"), LIST)
    | dict.fromkeys(("biomes", "Heightmaps", "structures", "CarvingMasks", "blending_data"), COMPOUND)
    | dict.fromkeys(("SkyLight", "BlockLight"), BYTE_ARRAY)
)
_ADVICE = "; cut a smaller box out of it"
_PACKINGS = range(1, 5)  # gzip, zlib, none and LZ4


def read_regions(path: Path, box: Bounds | None) -> Grid:
    """All that the box holds. With no box, the smallest one round the blocks."""
    reader, names, sections = Reader(_UNWANTED), Names(), list[tuple[Bounds, NDArray[Any]]]()
    for file in _files(path, box) if path.is_dir() else [path]:
        for chunk in _chunks(file, reader, box):
            sections += _sections(chunk, names, box)
            if len(sections) > 2 * MAX_VOLUME // SIDE**3:
                raise InputError(f"it holds more than the limit of {MAX_VOLUME:,} cells{_ADVICE}")
    if not sections:
        raise InputError(
            f"it has no blocks from {box}; a box is in the world's coordinates" if box else "it has no blocks"
        )
    whole = Bounds.around([bounds for bounds, _ in sections])
    if box:  # The air that was asked for over the ground is kept, and the void round the chunks is not.
        whole.high[1] = max(whole.high[1], min(box.high[1], whole.high[1] + 4 * SIDE))
        whole = whole.shared_with(box) or whole
    checked_volume(whole.size, _ADVICE)
    blocks = np.zeros(whole.size, np.uint16)
    for bounds, cells in sections:
        if part := bounds.shared_with(whole):
            blocks[part.slices(whole.low)] = cells[part.slices(bounds.low)]
    top = whole.size[1]
    while not box and top > 1 and not blocks[:, top - 1].any():
        top -= 1
    return Grid(blocks[:, :top], list(names), whole.low)


def _files(folder: Path, box: Bounds | None) -> list[Path]:
    folder = folder / "region" if (folder / "region").is_dir() else folder
    regions = {file: at for file in sorted(folder.glob("r.*.mca")) if (at := _position(file))}
    if not regions:
        raise InputError("it is a folder with no region files in it")
    if not box and len(regions) > 1:
        raise InputError(f"it has {len(regions)} regions; give a box to cut out of them")
    # The game leaves empty files for regions that it has not yet written.
    return [file for file, (x, z) in regions.items() if _meets(box, x, z, CHUNKS * SIDE) and file.stat().st_size]


def _position(file: Path) -> tuple[int, int] | None:
    """The x and z of a region, by its name."""
    match = re.fullmatch(r"r\.(-?\d+)\.(-?\d+)\.mca", file.name)
    return (int(match[1]), int(match[2])) if match else None


def _meets(box: Bounds | None, x: int, z: int, side: int) -> bool:
    """Whether a box reaches into a chunk or a region."""
    return not box or all(box.low[axis] // side <= at <= (box.high[axis] - 1) // side for axis, at in ((0, x), (2, z)))


def _chunks(file: Path, reader: Reader, box: Bounds | None) -> Iterator[dict[str, Any]]:
    content, corner = read_file(file), None
    if len(content) < 2 * SECTOR:
        raise InputError(f"{file.name} is cut short: a region starts with a header of {2 * SECTOR:,} bytes")
    sectors = np.frombuffer(content, ">u4", CHUNKS**2) >> 8
    for slot in np.flatnonzero(sectors).tolist():
        z, x = divmod(slot, CHUNKS)
        # The first chunk says where the region is, whatever the file has been renamed to.
        if corner and not _meets(box, corner[0] + x, corner[1] + z, SIDE):
            continue
        try:
            chunk = reader.parse(_payload(content, int(sectors[slot]) * SECTOR, file, x, z))
            if "Level" in chunk:
                raise InputError("it is from before 1.18; open the world in a later version and use Optimize World")
            corner = corner or (member(chunk, "xPos", int) - x, member(chunk, "zPos", int) - z)
        except InputError as error:
            raise InputError(f"chunk {x}, {z} of {file.name}: {error}") from None
        yield chunk | {"xPos": corner[0] + x, "zPos": corner[1] + z}


def _payload(content: bytes, start: int, file: Path, x: int, z: int) -> bytes:
    """The bytes of a region's chunk at x, z. The game keeps one of over a megabyte in a file of its own."""
    length = int.from_bytes(content[start : start + 4])
    if start < 2 * SECTOR or length < 1 or start + 4 + length > len(content):
        raise InputError("it lies outside the file, which is cut short or is not a region")
    apart, packing = divmod(content[start + 4], 128)
    if packing not in _PACKINGS:
        raise InputError("it is corrupt, or compressed in a mod's own way")
    if not apart:
        return content[start + 5 : start + 4 + length]
    if region := _position(file):
        own_file = file.with_name(f"c.{region[0] * CHUNKS + x}.{region[1] * CHUNKS + z}.mcc")
        if own_file.is_file():
            return read_file(own_file)
    raise InputError("it is kept in a .mcc file, which must lie beside the region; both need the game's names")


def _sections(chunk: dict[str, Any], names: Names, box: Bounds | None) -> Iterator[tuple[Bounds, NDArray[Any]]]:
    """The sections that hold more than air, indexed x, y, z."""
    for section in member(chunk, "sections", list):
        bounds = Bounds.at([SIDE * n for n in (chunk["xPos"], member(section, "Y", int), chunk["zPos"])], [SIDE] * 3)
        if "block_states" not in section or (box and not bounds.shared_with(box)):
            continue
        states = member(section, "block_states", dict)
        numbers = names.numbers(state_strings(member(states, "palette", list)))
        if len(numbers) == 1 and numbers[0]:
            yield bounds, np.broadcast_to(numbers[0], (SIDE,) * 3)
        elif numbers.any():
            bits = max((len(numbers) - 1).bit_length(), 4)
            yield bounds, from_layers(looked_up(numbers, _unpacked(array(states, "data", np.uint64), bits)), [SIDE] * 3)


def _unpacked(longs: NDArray[np.uint64], bits: int) -> NDArray[Any]:
    """As many numbers to a long as fit whole."""
    shifts = np.arange(0, 65 - bits, bits, dtype=np.uint64)
    if len(longs) != (needed := -(-(SIDE**3) // len(shifts))):
        raise InputError(f"a section has {len(longs):,} longs of blocks, and its palette needs {needed:,}")
    return (longs[:, None] >> shifts & (1 << bits) - 1).view(np.int64).ravel()[: SIDE**3]
