"""The container of saves and histories: a JSON document, the chunks that it refers to, and a checksum."""

import json
import os
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xxhash
import zstandard

from ..errors import InputError
from .atomic_write import write_atomically
from .compression import CompressedChunk, Packed, expand
from .objects import numeric

MAGIC = b"\x89mobkit\r\n\x1a\n\0"  # As in PNG, a transfer as text spoils it at once.
VERSION = 1
MAX_FILE_BYTES = 4 * 2**30
MAX_DOCUMENT_BYTES = 256 * 2**20

_HEAD = struct.Struct("<12sIQQQ")  # the magic, the version, and the sizes of the file and the document, packed and not
_CHECKSUM_BYTES = 16
# What well-formed JSON of the wrong shape raises in the code that reads it.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, MemoryError)


class Archive:
    """Chunks are numbered in the order of first use."""

    def __init__(self, document: Any = None, chunks: Iterable[CompressedChunk] = ()) -> None:
        self.document = document
        self.chunks = list(chunks)
        self._numbers = {chunk: number for number, chunk in enumerate(self.chunks)}

    def refer_to(self, packed: Packed) -> dict[str, Any]:
        """Take in an array, and return what stands for it in the document."""
        for chunk in packed.chunks:
            if self._numbers.setdefault(chunk, len(self.chunks)) == len(self.chunks):
                self.chunks.append(chunk)
        return {"shape": packed.shape, "chunks": [self._numbers[chunk] for chunk in packed.chunks]}

    def array(self, reference: dict[str, Any], dtype: Any) -> Packed:
        shape = tuple(reference["shape"])
        if not (1 <= len(shape) <= 3 and all(type(length) is int and length >= 0 for length in shape)):
            raise InputError(f"no array has the shape {str(shape)[:60]}")
        chunks = [self.chunks[number] for number in reference["chunks"]]
        return Packed(numeric(dtype) if isinstance(dtype, str) else dtype, shape, chunks)

    def write(self, path: Path, check: Callable[[Path], object] | None = None) -> None:
        """`check` can refuse the new file before it takes the place of an old one."""
        sizes = [len(chunk.frame) for chunk in self.chunks]
        text = json.dumps({"chunks": sizes, "content": self.document}, separators=(",", ":")).encode()
        frame = zstandard.compress(text)
        size = _HEAD.size + len(frame) + sum(sizes) + _CHECKSUM_BYTES
        _check_sizes(size, len(text))
        parts = [_HEAD.pack(MAGIC, VERSION, size, len(frame), len(text)), frame, *(c.frame for c in self.chunks)]
        checksum = xxhash.xxh3_128()
        for part in parts:
            checksum.update(part)
        write_atomically(path, [*parts, checksum.digest()], check)

    @classmethod
    def read(cls, path: Path) -> "Archive":
        """Call this, and all that reads the document, within `reading`."""
        if path.exists() and not path.is_file():
            raise InputError("not a file")
        with path.open("rb") as file:
            head, actual = file.read(_HEAD.size), os.fstat(file.fileno()).st_size
            if not (head and MAGIC.startswith(head[: len(MAGIC)])):
                raise InputError("not a mobkit save" if head else "the file is empty")
            if len(head) < _HEAD.size:
                raise InputError(f"truncated: it has only {actual} bytes")
            _, version, size, packed, unpacked = _HEAD.unpack(head)
            if version != VERSION:
                raise InputError(f"it has format version {version}, and this mobkit reads {VERSION}; upgrade mobkit")
            _check_sizes(max(size, actual), unpacked)
            if actual != size:
                cause = "truncated" if actual < size else "damaged"
                raise InputError(f"{cause}: it has {actual:,} bytes, and should have {size:,}")
            file.seek(0)
            content = file.read(size)
        if xxhash.xxh3_128_digest(memoryview(content)[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
            raise InputError("damaged: its checksum does not match")
        at = _HEAD.size + packed
        document, chunks = json.loads(expand(content[_HEAD.size : at], unpacked, zstandard.ZstdDecompressor())), []
        if min(document["chunks"], default=1) < 1 or at + sum(document["chunks"]) + _CHECKSUM_BYTES != size:
            raise InputError("damaged: its chunks do not add up to its size")
        for length in document["chunks"]:
            chunks.append(CompressedChunk(content[at : at + length]))
            at += length
        return cls(document["content"], chunks)


def _check_sizes(file: int, document: int) -> None:
    if file > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 30} GB")
    if document > MAX_DOCUMENT_BYTES:
        raise InputError(
            f"its definitions and plain objects are larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB"
        )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Have errors say which file they are about."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """The same, and content that is not as the format says is bad input too."""
    with naming(path), malformed_as_damage():
        yield


@contextmanager
def malformed_as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _MALFORMED as error:
        raise InputError(f"damaged: its content is malformed ({type(error).__name__}: {error!s:.200})") from error
