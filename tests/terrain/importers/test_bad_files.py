import gzip

import numpy as np
import pytest
from nbtlib import Compound, Short

from mobkit.app import load_scene
from mobkit.ecs import InputError
from mobkit.terrain.importers import nbt, read_build

from .formats import (
    KINDS,
    encoded,
    jumble,
    lz4_blocks,
    region,
    sponge_2,
)


def document(payload):
    return b"\x0a\0\0" + payload + b"\0"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\3\4", "not the NBT"),
        (gzip.compress(sponge_2(*jumble(9)))[:-20], "cut short"),
        (sponge_2(*jumble(9))[:-1], "cut short"),
        (b"\x1f\x8b" + bytes(40), "compressed data is corrupt"),
        (document(b"\x07\0\1a\x7f\xff\xff\xff"), "runs past the end"),
        (document(b"\x0c\0\1a\xff\xff\xff\xff"), "runs past the end"),
        (document(b"\x09\0\1a\x0a\x7f\xff\xff\xff"), "runs past the end"),
        (document(b"\x09\0\1a\0\x7f\xff\xff\xff"), "no type of tag"),
        (document(b"\x0a\0\0" * 5000 + bytes(5000)), "nested deeper"),
        (gzip.compress(document(b"\x09\0\1a\x01\0\x60\0\0" + bytes(0x600000)), 1), "tags"),
        (encoded({"Data": Compound()}), "not a schematic.*'Data'"),
        (encoded({**dict.fromkeys(("Width", "Height", "Length"), Short(-1)), "Palette": Compound()}), "over the limit"),
        (sponge_2(jumble(9)[0], KINDS[:8]), "entry 8 of a palette of 8"),
        (sponge_2(np.zeros((1, 1, 1), int), ["\x1b[2Jstone"]), "is not a block"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"build.schem: .*{cause}"):
        read_build(saved(content))


def test_a_bedrock_structure_is_not_called_corrupt(saved):
    with pytest.raises(InputError, match="Bedrock Edition"):
        load_scene(saved(document(b"\x03\x0e\0format_version\1\0\0\0"), "house.mcstructure"))


@pytest.mark.parametrize(
    "pack", [lambda content: gzip.compress(content, 1), lambda content: lz4_blocks(content, 2**16)]
)
def test_a_file_is_not_unpacked_beyond_the_limit(saved, monkeypatch, pack):
    monkeypatch.setattr(nbt, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        read_build(saved(pack(bytes(2**24))))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(100), "cut short"),
        (bytes(8192), "no blocks"),
        (region({(1, 2): encoded({"Level": Compound()})}), "chunk 1, 2 .*'xPos' is missing"),
        (region({(0, 0): encoded({"Position": Compound()})}), "holds entities"),
        (region({(0, 0): b"anything"}, 127), "a mod's own way"),
        (region({(0, 0): b"anything"}, 4).replace(b"anything", b"anythinG"), "LZ4 block fails its check"),
        (region({(0, 0): bytes(range(256)) * 20}, 3)[:9000], "outside the file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_region_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_build(saved(content, "r.0.0.mca"))
