"""Arrays in compressed chunks. Equal chunks are kept once, so what has not changed between snapshots is shared."""

import math
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import xxhash
import zstandard
from numpy.typing import NDArray

from ..errors import InputError

CHUNK_BYTES = 2**17


@dataclass(frozen=True, eq=False)
class CompressedChunk:
    """One Zstandard frame."""

    frame: bytes


@dataclass(frozen=True)
class Packed:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    chunks: list[CompressedChunk]

    @property
    def size(self) -> int:
        """In bytes, unpacked."""
        return math.prod(self.shape) * self.dtype.itemsize

    def unpack(self) -> NDArray[Any]:
        starts = range(0, self.size, CHUNK_BYTES)
        if len(starts) != len(self.chunks):
            raise InputError(f"an array of {self.size:,} bytes cannot be in {len(self.chunks)} chunks")
        array, decompressor = np.empty(self.shape, self.dtype), zstandard.ZstdDecompressor()
        raw = bytes_of(array).data
        for start, chunk in zip(starts, self.chunks, strict=True):
            size = min(CHUNK_BYTES, len(raw) - start)
            raw[start : start + size] = expand(chunk.frame, size, decompressor)
        return array


class Pool:
    """Holds each chunk for as long as some `Packed` does."""

    def __init__(self) -> None:
        self._chunks: WeakValueDictionary[bytes, CompressedChunk] = WeakValueDictionary()
        self._compressor = zstandard.ZstdCompressor(level=1)

    @property
    def size(self) -> int:
        """In bytes, packed."""
        return sum(len(chunk.frame) for chunk in self._chunks.values())

    def pack(self, array: NDArray[Any]) -> Packed:
        raw = bytes_of(array).data
        chunks = [self._chunk(raw[start : start + CHUNK_BYTES]) for start in range(0, len(raw), CHUNK_BYTES)]
        return Packed(array.dtype, array.shape, chunks)

    def _chunk(self, raw: memoryview) -> CompressedChunk:
        key = xxhash.xxh3_128_digest(raw)
        if (chunk := self._chunks.get(key)) is None:
            # What `compress` returns keeps the room that it might have needed. A copy does not.
            chunk = self._chunks[key] = CompressedChunk(bytes(memoryview(self._compressor.compress(raw))))
        return chunk


def bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def expand(frame: bytes, size: int, decompressor: zstandard.ZstdDecompressor) -> bytes:
    """The content of a frame, which is refused unread unless it says that it has this size."""
    try:
        if zstandard.frame_content_size(frame) != size:
            raise InputError(f"a compressed part does not hold the {size:,} bytes that it should")
        return decompressor.decompress(frame)
    except zstandard.ZstdError as error:
        raise InputError(f"a compressed part is damaged ({error})") from None
