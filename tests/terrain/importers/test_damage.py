"""Sound files, damaged at random."""

import io
import os
import random

import numpy as np
import pytest
from nbtlib import ByteArray, Compound, File, Int, List, Short, String

from mobkit.ecs import InputError
from mobkit.terrain.importers import read_build

from .formats import chunk, encoded, jumble, kinds_of, legacy, litematic, longs, region, sponge_2, sponge_3, structure

ROUNDS = int(os.environ.get("MOBKIT_FUZZ", 150))


def damaged_bytes(content, luck):
    content = bytearray(content)
    for _ in range(luck.randint(1, 3)):
        at = luck.randrange(len(content))
        content[at : at + luck.choice([1, 1, 1, 0, 9])] = [
            luck.choice([0, 1, 9, 10, 127, 128, 255, luck.randrange(256)])
        ]
    return bytes(content)


def damaged_tags(content, luck):
    """Sound NBT, in which one tag is missing or is of another sort."""
    holder = root = File.parse(io.BytesIO(content))
    while isinstance(inner := holder[key := luck.choice(list(holder))], dict | list) and inner and luck.random() < 0.8:
        while isinstance(inner, list) and inner:
            inner = luck.choice(inner)
        if not (isinstance(inner, dict) and inner):
            break
        holder = inner
    others = [
        Int(-1),
        Int(0),
        Int(2**31 - 1),
        Short(300),
        String("["),
        List([]),
        List[Int]([1]),
        List[String](["a"] * 3),
    ]
    holder[key] = luck.choice(
        [*others, Compound(), List([Compound()]), ByteArray([]), ByteArray([-1]), longs([]), None]
    )
    if holder[key] is None:
        del holder[key]
    return encoded(root)


@pytest.mark.sweep
@pytest.mark.parametrize("damage", [damaged_bytes, damaged_tags])
@pytest.mark.parametrize("write", [sponge_2, sponge_3, litematic, structure, legacy, chunk])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(saved, write, damage):
    blocks, names = jumble(6, (16, 16, 16) if write is chunk else (3, 2, 3))
    sound = chunk(blocks, names, 0, 0, 0) if write is chunk else write(blocks, blocks if write is legacy else names)
    luck, refused = random.Random(1), 0
    for _ in range(ROUNDS):
        content = damage(sound, luck)
        try:
            read_build(saved(region({(0, 0): content}), "a.mca") if write is chunk else saved(content))
        except InputError:
            refused += 1
    assert refused


@pytest.mark.sweep
@pytest.mark.parametrize("packing", [1, 2, 4])
def test_damage_to_a_compressed_chunk_is_refused_or_changes_no_block(saved, packing):
    cube, names = jumble(2, (16, 16, 16))
    sound, luck, refused = region({(0, 0): chunk(cube, names, 0, 0, 0)}, packing), random.Random(1), 0
    end = len(sound.rstrip(b"\0"))
    for _ in range(ROUNDS):
        try:
            build = read_build(saved(sound[:8192] + damaged_bytes(sound[8192:end], luck) + sound[end:], "a.mca"))
        except InputError:
            refused += 1
        else:
            assert (kinds_of(build) == np.array(names)[cube]).all()
    assert refused
