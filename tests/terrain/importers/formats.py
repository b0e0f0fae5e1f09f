"""Writes each of the game's formats, slowly and by the book."""

import gzip
import io
import struct
import zlib

import lz4.block
import numpy as np
import xxhash
from nbtlib import Byte, ByteArray, Compound, File, Int, List, LongArray, Short, String

from mobkit.terrain import block_names

KINDS = ["air", *(name for name in block_names() if name != "air")]


def encoded(tags, name=""):
    stream = io.BytesIO()
    File(tags, root_name=name).write(stream)
    return stream.getvalue()


def layers(blocks):
    return blocks.transpose(1, 2, 0).ravel().tolist()


def entries(names):
    return List[Compound](Compound(Name=String(f"minecraft:{name}")) for name in names)


def longs(words):
    return LongArray(np.array(words, np.uint64).view(np.int64))


def sides(blocks):
    return dict(zip(("Width", "Height", "Length"), map(Short, blocks.shape), strict=True))


def sponge_parts(blocks, names):
    data = [byte for n in layers(blocks) for byte in ([n] if n < 128 else [n & 127 | 128, n >> 7])]
    return Compound({name: Int(n) for n, name in enumerate(names)}), ByteArray(np.array(data, np.uint8).view(np.int8))


def sponge_2(blocks, names):
    palette, data = sponge_parts(blocks, names)
    return encoded({**sides(blocks), "Palette": palette, "BlockData": data}, "Schematic")


def sponge_3(blocks, names, nested=True):
    palette, data = sponge_parts(blocks, names)
    tags = Compound(**sides(blocks), Blocks=Compound(Palette=palette, Data=data))
    return encoded({"Schematic": tags}) if nested else encoded(tags, "Schematic")


def sponge_3_at_the_root(blocks, names):
    return sponge_3(blocks, names, nested=False)


def litematic(blocks, names):
    """Two regions, of which one was selected from its highest corner."""

    def region(part, position, size):
        bits = max(2, (len(names) - 1).bit_length())
        stream = sum(number << bits * place for place, number in enumerate(layers(part)))
        words = [stream >> 64 * word & 2**64 - 1 for word in range(-(-part.size * bits // 64))]
        position, size = (Compound(zip("xyz", map(Int, triple), strict=True)) for triple in (position, size))
        return Compound(Position=position, Size=size, BlockStatePalette=entries(names), BlockStates=longs(words))

    x, y, z = blocks.shape
    west = region(blocks[:2], (-5, 7, 3), (2, y, z))
    east = region(blocks[2:], (x - 6, y + 6, z + 2), (2 - x, -y, -z))
    return encoded({"Regions": Compound(Entities=west, east=east)})


def structure(blocks, names):
    cells = [Compound(pos=List[Int](at), state=Int(n)) for at, n in np.ndenumerate(blocks) if n]
    return encoded({"size": List[Int](blocks.shape), "palettes": List([entries(names)]), "blocks": List(cells)})


def chunk(cube, names, x, y, z):
    bits = max(4, (len(names) - 1).bit_length())
    cells, each = layers(cube), 64 // bits
    words = [sum(n << bits * place for place, n in enumerate(cells[at : at + each])) for at in range(0, 4096, each)]
    section = Compound(Y=Byte(y), block_states=Compound(palette=entries(names), data=longs(words)))
    return encoded({"xPos": Int(x), "zPos": Int(z), "sections": List([Compound(Y=Byte(y - 1)), section])})


def lz4_blocks(content, size=1000):
    """As Java's LZ4BlockOutputStream: a block that does not shrink is stored, and an empty one comes last."""
    stream = b""
    for block in [*(content[at : at + size] for at in range(0, len(content), size)), b""]:
        packed = min(block, lz4.block.compress(block, store_size=False), key=len)
        checksum = xxhash.xxh32_intdigest(block, 0x9747B28C) & 0xFFFFFFF if block else 0
        token = 0x16 if packed is block else 0x26
        stream += struct.pack("<8sBIII", b"LZ4Block", token, len(packed), len(block), checksum) + packed
    return stream


def region(chunks, packing=2):
    header, body = bytearray(8192), b""
    for (x, z), content in chunks.items():
        packed = {1: gzip.compress, 2: zlib.compress, 4: lz4_blocks}.get(packing, bytes)(content)
        stored = struct.pack(">IB", len(packed) + 1, packing) + packed
        stored += bytes(-len(stored) % 4096)
        struct.pack_into(">I", header, 4 * (x % 32 + z % 32 * 32), 2 + len(body) // 4096 << 8 | len(stored) // 4096)
        body += stored
    return bytes(header) + body


def legacy(ids, data, **more):
    blocks, data = (ByteArray(np.array(layers(cells), np.uint8).view(np.int8)) for cells in (ids, data))
    return encoded({**sides(ids), "Blocks": blocks, "Data": data, "Materials": String("Alpha"), **more}, "Schematic")


def jumble(kinds, size=(5, 4, 7)):
    return np.random.default_rng(kinds).integers(kinds, size=size), KINDS[:kinds]


def kinds_of(build):
    return np.vectorize(lambda number: build.names[number].partition("[")[0])(build.blocks)
