"""The ways in which NBT is compressed. None unpacks to much more than it is allowed."""

import struct
import zlib

import lz4.block
import xxhash

from ...ecs import InputError

_CUT_SHORT = "it is cut short: its compressed data stops before the end"

# The game's LZ4 is the block stream of lz4-java, which is not the frame format that other libraries read.
_LZ4_MAGIC = b"LZ4Block"
_LZ4_HEADER = struct.Struct("<8sBIII")  # the magic, the method and level, both lengths, and a checksum
_LZ4_STORED, _LZ4_PACKED = 1, 2
_LZ4_SEED, _LZ4_CHECKED_BITS = 0x9747B28C, 2**28 - 1
_LZ4_LARGEST_BLOCK = 2**25


def unpacked(content: bytes, limit: int) -> bytes:
    """Told by its first bytes: gzip, zlib, LZ4 or none. It stops once it has more than `limit` bytes."""
    if content.startswith((b"\x1f\x8b", b"\x78")):
        return _inflated(content, limit)
    return _from_lz4(content, limit) if content.startswith(_LZ4_MAGIC) else content


def _inflated(content: bytes, limit: int) -> bytes:
    stream = zlib.decompressobj(32 + zlib.MAX_WBITS)  # with either header
    try:
        whole = stream.decompress(content, limit + 1)
    except zlib.error as error:
        raise _corrupt(str(error).rpartition(": ")[2]) from None
    if not stream.eof and len(whole) <= limit:
        raise InputError(_CUT_SHORT)
    return whole


def _from_lz4(content: bytes, limit: int) -> bytes:
    """An empty block ends the stream."""
    whole, end = bytearray(), 0
    while len(whole) <= limit:
        if (start := end + _LZ4_HEADER.size) > len(content):
            raise InputError(_CUT_SHORT)
        magic, token, stored, size, checksum = _LZ4_HEADER.unpack_from(content, end)
        if magic != _LZ4_MAGIC or token >> 4 not in (_LZ4_STORED, _LZ4_PACKED) or size > _LZ4_LARGEST_BLOCK:
            raise _corrupt("an LZ4 block has a bad header")
        if not size:
            break
        if (end := start + stored) > len(content):
            raise InputError(_CUT_SHORT)
        try:
            block = lz4.block.decompress(content[start:end], size) if token >> 4 == _LZ4_PACKED else content[start:end]
        except lz4.block.LZ4BlockError:
            raise _corrupt("an LZ4 block cannot be unpacked") from None
        if len(block) != size or (xxhash.xxh32_intdigest(block, _LZ4_SEED) ^ checksum) & _LZ4_CHECKED_BITS:
            raise _corrupt("an LZ4 block fails its check")
        whole += block
    return bytes(whole)


def _corrupt(cause: str) -> InputError:
    return InputError(f"its compressed data is corrupt: {cause}")
