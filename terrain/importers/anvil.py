"""Anvil regions: one file, or a box out of a world's folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ..sections import SIDE
from .chunks import UNWANTED, Chunk, level_of
from .grid import MAX_VOLUME, Bounds, DecodedBlocks, Names, checked_volume
from .nbt import Reader, member, read_file
from .worlds import region_position, regions_in

SECTOR = 4096
CHUNKS = 32  # along a region's side
_ADVICE = "; cut a smaller box out of it"
_PACKINGS = range(1, 5)  # gzip, zlib, none and LZ4


def read_regions(path: Path, box: Bounds | None) -> DecodedBlocks:
    """All that the box holds. With no box, the smallest one round the blocks."""
    reader, names, sections = Reader(UNWANTED), Names(), list[tuple[Bounds, NDArray[Any]]]()
    finished, unfinished, shallow = (list[tuple[int, int]]() for _ in range(3))
    for file in _files(path, box) if path.is_dir() else [path]:
        for chunk in _chunks(file, reader, box):
            try:
                found, at = list(chunk.sections(names, box)), (chunk.x, chunk.z)
                (finished if chunk.is_finished else unfinished).append(at)
            except InputError as error:
                raise _in_chunk(chunk.x, chunk.z, file, error) from None
            sections += found
            shallow += [at] * chunk.is_before_1_18
            if len(sections) > 2 * MAX_VOLUME // SIDE**3:
                raise InputError(f"it holds more than the limit of {MAX_VOLUME:,} cells{_ADVICE}")
    if not sections:
        where = f" from {box}; a box is in the world's coordinates" if box else ""
        why = "; the game has only begun to make the chunks there" if unfinished and not finished else ""
        raise InputError(f"it has no blocks{where}{why}")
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
    notes = _gaps(box or whole, finished, unfinished, shallow if whole.low[1] < 0 else [])
    return DecodedBlocks(blocks[:, :top], names, whole.low, notes)


def _gaps(box: Bounds, *chunks: list[tuple[int, int]]) -> list[str]:
    """Notes on the chunks of a box that are not all there, given the finished, the unfinished and the shallow ones."""
    finished, unfinished, shallow = ({at for at in some if _meets(box, *at, SIDE)} for some in chunks)
    xs, zs = (range(box.low[axis] // SIDE, (box.high[axis] - 1) // SIDE + 1) for axis in (0, 2))
    total, stored, notes = (xs.stop - xs.start) * (zs.stop - zs.start), finished | unfinished, list[str]()

    def note(count: int, first: tuple[int, int], what: str) -> None:
        place = f"{'the first' if count > 1 else 'it is'} at x = {first[0] * SIDE}, z = {first[1] * SIDE}"
        notes.append(f"{what}: {count:,} of {total:,} ({place})")

    if unfinished:
        note(len(unfinished), min(unfinished), "unfinished chunks, which may lack ground, trees or buildings")
    if len(stored) < total:
        first = next((x, z) for x in xs for z in zs if (x, z) not in stored)
        note(total - len(stored), first, "missing chunks, which have no blocks")
    if shallow:
        note(len(shallow), min(shallow), "chunks from before 1.18, which have nothing below y = 0")
    return notes


def _files(folder: Path, box: Bounds | None) -> list[Path]:
    regions = regions_in(folder)
    if not box and len(regions) > 1:
        raise InputError(f"it has {len(regions)} regions; give a box to cut out of them")
    # The game leaves empty files for regions that it has not yet written.
    return [file for file, (x, z) in regions.items() if _meets(box, x, z, CHUNKS * SIDE) and file.stat().st_size]


def _meets(box: Bounds | None, x: int, z: int, side: int) -> bool:
    """Whether a box reaches into a chunk or a region."""
    return not box or all(box.low[axis] // side <= at <= (box.high[axis] - 1) // side for axis, at in ((0, x), (2, z)))


def _chunks(file: Path, reader: Reader, box: Bounds | None) -> Iterator[Chunk]:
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
            root = reader.parse(_payload(content, int(sectors[slot]) * SECTOR, file, x, z))
            if "xPos" not in (tags := level_of(root)) and root.keys() & {"Position", "Sections"}:
                raise InputError("it holds entities or points of interest; the blocks are in the folder named region")
            corner = corner or (member(tags, "xPos", int) - x, member(tags, "zPos", int) - z)
        except InputError as error:
            raise _in_chunk(x, z, file, error) from None
        if _meets(box, corner[0] + x, corner[1] + z, SIDE):
            yield Chunk(corner[0] + x, corner[1] + z, root)


def _in_chunk(x: int, z: int, file: Path, error: InputError) -> InputError:
    return InputError(f"chunk {x % CHUNKS}, {z % CHUNKS} of {file.name}: {error}")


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
    if region := region_position(file):
        own_file = file.with_name(f"c.{region[0] * CHUNKS + x}.{region[1] * CHUNKS + z}.mcc")
        if own_file.is_file():
            return read_file(own_file)
    raise InputError("it is kept in a .mcc file, which must lie beside the region; both need the game's names")
