"""NBT from files that cannot be trusted.

nbtlib believes any length that a file declares, and reads zeros past its end. So a compiled pass goes over the bytes
first. It holds them to the limits, and drops what we have no use for, which is most of the tags in a chunk.
"""

import gc
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import nbtlib
import numpy as np
from numpy.typing import NDArray

from ...ecs import Array, Array2, InputError, kernel, mix
from .packing import unpacked

T = TypeVar("T")

MAX_BYTES = 2**28  # of a file, and of all that it unpacks to
MAX_TAGS = 5_000_000
MAX_DEPTH = 100

END, BYTE_ARRAY, STRING, LIST, COMPOUND, LONG_ARRAY = 0, 7, 8, 9, 10, 12
_WIDTHS = (0, 1, 2, 4, 8, 4, 8, 1, 1, 0, 0, 4, 8)  # in bytes, of a number or of a member of an array
_SOUND, _CUT_SHORT, _NO_SUCH_TAG, _TOO_DEEP = range(4)
_FAULTS = {
    _CUT_SHORT: "it is cut short or corrupt: what starts at byte {:,} of its NBT runs past the end",
    _NO_SUCH_TAG: "it is corrupt: byte {:,} of its NBT is no type of tag",
    _TOO_DEEP: f"it is nested deeper than the limit of {MAX_DEPTH}",
}
_SORTS = {dict: "a compound", list: "a list", int: "a whole number", str: "a string"}


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        if path.stat().st_size > MAX_BYTES or len(content := file.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    return content


class Reader:
    """Parses the documents of one build. The limits are for all of them together."""

    def __init__(self, unwanted: Mapping[str, int]) -> None:
        """`unwanted` has the name and the type of each tag to leave out."""
        headers = [bytearray([tag, 0, len(name)]) + name.encode() for name, tag in unwanted.items()]
        self._unwanted = np.array([_hash(np.frombuffer(header, np.uint8), 0, len(header)) for header in headers])
        self._stack = np.zeros((MAX_DEPTH + 1, 2), np.int64)
        self._bytes_left, self._tags_left = MAX_BYTES, MAX_TAGS

    def parse(self, content: bytes) -> dict[str, Any]:
        """The root of a document, which may be compressed."""
        content = unpacked(content, self._bytes_left)
        self._bytes_left -= len(content)
        if self._bytes_left < 0:
            raise InputError(f"it unpacks to more than the limit of {MAX_BYTES >> 20} MB")
        if not content.startswith(bytes([COMPOUND])):
            raise InputError("it is not the NBT of Java Edition" if content else "it is empty")
        data, kept = np.frombuffer(bytearray(content), np.uint8), np.ones(len(content), np.uint8)
        fault, at, tags = _survey(data, self._unwanted, self._stack, kept)
        if fault:
            raise InputError(_FAULTS[fault].format(at))
        self._tags_left -= tags
        if self._tags_left < 0:
            raise InputError(f"it has more than the limit of {MAX_TAGS:,} tags")
        was_collecting = gc.isenabled()
        gc.disable()  # Tags form no cycles, and looking for some takes a third of the time.
        try:
            return nbtlib.File.parse(io.BytesIO(data[kept.view(bool)].tobytes()))
        finally:
            if was_collecting:
                gc.enable()


def member(compound: Any, name: str, sort: type[T]) -> T:
    """A tag that must be there, and of one of the sorts dict, list, int and str."""
    value = compound.get(name) if isinstance(compound, dict) else None
    if not isinstance(value, sort):
        raise InputError(f"{name[:60]!r} is missing, or is not {_SORTS[sort]}")
    return int(value) if isinstance(value, int) else value  # pyright: ignore[reportReturnType]


def array(compound: Any, name: str, dtype: type[np.unsignedinteger]) -> NDArray[Any]:
    """An array of bytes or of longs that must be there, without signs."""
    value = compound.get(name)
    if not isinstance(value, np.ndarray) or value.itemsize != np.dtype(dtype).itemsize:
        raise InputError(f"{name!r} is missing, or is not an array of {'bytes' if dtype is np.uint8 else 'longs'}")
    return np.asarray(value).astype(dtype)


def data_version(root: dict[str, Any], name: str = "DataVersion") -> int | None:
    """The number of the game's version, if the file gives one."""
    return int(root[name]) if isinstance(root.get(name), int) and root[name] > 0 else None


def state_strings(palette: list[Any]) -> list[str]:
    """The entries of a palette. Each has a `Name` and perhaps `Properties`, or from 26.3 an `id` and `properties`.

    From then an entry may also be a bare name, which a list that has both sorts wraps as `{"": name}`.
    """
    strings = []
    for entry in palette:
        entry = entry[""] if isinstance(entry, dict) and "" in entry else entry
        if isinstance(entry, str):
            strings.append(f"{entry!s}")
            continue
        name_key, key = ("id", "properties") if isinstance(entry, dict) and "id" in entry else ("Name", "Properties")
        name = member(entry, name_key, str)
        properties = member(entry, key, dict) if key in entry else {}
        pairs = ",".join(f"{key}={member(properties, key, str)!s}" for key in properties)
        strings.append(f"{name!s}[{pairs}]" if pairs else f"{name!s}")
    return strings


@kernel
def _survey(
    data: Array[np.uint8], unwanted: Array[np.int64], stack: Array2[np.int64], kept: Array[np.uint8]
) -> tuple[int, int, int]:
    """Walk over every tag, and clear `kept` for the unwanted ones. Returns a fault, where it is, and the tags kept.

    `stack` has a row for each list or compound that is open: its type of member, and how many remain (-1: a compound).
    """
    at = depth = tags = 0
    dropped_at, dropped_depth = 0, -1
    while depth or not at:
        start, named = at, not depth or stack[depth, 1] < 0
        if named:
            tag, at = _number(data, at, 1), at + 1
            at += 2 + _number(data, at, 2) if tag else 0
        else:
            tag = stack[depth, 0] if stack[depth, 1] else END
            stack[depth, 1] -= 1
        if at > len(data) or tag > LONG_ARRAY:
            return _CUT_SHORT if at > len(data) else _NO_SUCH_TAG, start, tags
        if named and depth and dropped_depth < 0 and _is_among(_hash(data, start, at), unwanted):
            dropped_at, dropped_depth = start, depth
        tags += dropped_depth < 0 and tag != END
        if tag == END:
            depth -= 1
        elif depth == MAX_DEPTH and LIST <= tag <= COMPOUND:
            return _TOO_DEEP, start, tags
        elif tag == COMPOUND:
            depth += 1
            stack[depth, 1] = -1
        elif tag == LIST:
            inner, count, at, depth = _number(data, at, 1), _number(data, at + 1, 4), at + 5, depth + 1
            stack[depth, 0], stack[depth, 1] = inner, count
            if inner > LONG_ARRAY or (count and inner == END):
                return _NO_SUCH_TAG, at - 5, tags
            if count > len(data) - at:
                return _CUT_SHORT, start, tags
        else:
            prefix = 0 if tag < BYTE_ARRAY else 2 if tag == STRING else 4
            at += prefix + _WIDTHS[tag] * (_number(data, at, prefix) if prefix else 1)
        if at > len(data):
            return _CUT_SHORT, start, tags
        if depth == dropped_depth:
            for index in range(dropped_at, at):
                kept[index] = 0
            dropped_depth = -1
    return _SOUND, at, tags


@kernel
def _number(data: Array[np.uint8], at: int, width: int) -> int:
    """Without a sign, so that a negative length is a huge one. Bytes past the end count as 0."""
    value = 0
    for index in range(at, at + width):
        value = value * 256 + (int(data[index]) if index < len(data) else 0)
    return value


@kernel
def _hash(data: Array[np.uint8], start: int, stop: int) -> int:
    value = 0
    for index in range(start, stop):
        value = mix(value, int(data[index]))
    return value


@kernel
def _is_among(value: int, values: Array[np.int64]) -> bool:
    for other in values:
        if other == value:
            return True
    return False
