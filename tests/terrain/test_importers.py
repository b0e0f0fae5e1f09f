"""Each format is written here, slowly and by the book, and read back."""

import gzip
import io
import itertools
import os
import random
import struct
import zlib
from pathlib import Path

import lz4.block
import numpy as np
import pytest
import xxhash
from nbtlib import Byte, ByteArray, Compound, File, Int, List, LongArray, Short, String

from mobkit import Simulation
from mobkit.app import load_scene
from mobkit.ecs import InputError
from mobkit.terrain import block_names, parse_state
from mobkit.terrain.importers import nbt, read_build
from mobkit.terrain.importers.legacy import state_of

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"
ROUNDS = int(os.environ.get("MOBKIT_FUZZ", 150))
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


@pytest.fixture
def saved(tmp_path):
    def save(content, name="build.schem"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("kinds", [2, 5, 33, 300])
@pytest.mark.parametrize("write", [sponge_2, sponge_3, sponge_3_at_the_root, litematic, structure])
def test_every_block_comes_back_in_its_place_whatever_the_file_is_called(saved, write, kinds):
    blocks, names = jumble(kinds)
    for pack in (gzip.compress, bytes):
        assert (kinds_of(read_build(saved(pack(write(blocks, names)), "A.NBT"))) == np.array(names)[blocks]).all()


@pytest.mark.parametrize(("kinds", "packing"), [(2, 1), (17, 2), (70, 3), (2, 4), (300, 4)])
def test_a_region_keeps_its_place_in_the_world(saved, kinds, packing):
    cube, names = jumble(kinds, (16, 16, 16))
    build = read_build(saved(region({(-3, 40): chunk(cube, names, -3, -2, 40)}, packing), "renamed.mca"))
    assert build.origin == [-48, -32, 640] and (kinds_of(build) == np.array(names)[cube]).all()


def test_a_large_chunk_is_read_from_its_own_file_beside_the_region(saved):
    cube, names = jumble(9, (16, 16, 16))
    path = saved(region({(-3, 40): b""}, 128 + 2), "r.-1.1.mca")
    with pytest.raises(InputError, match=r"\.mcc file"):
        read_build(path)
    saved(zlib.compress(chunk(cube, names, -3, 0, 40)), "c.-3.40.mcc")
    assert (kinds_of(read_build(path)) == np.array(names)[cube]).all()


def test_a_box_is_cut_out_of_a_world_across_its_regions(tmp_path):
    cube, names = jumble(9, (16, 16, 16))
    (tmp_path / "region").mkdir()
    for x in (-1, 0):
        (tmp_path / f"region/r.{x}.0.mca").write_bytes(region({(x, 0): chunk(cube, names, x, 4, 0)}))
    (tmp_path / "region/r.5.5.mca").write_bytes(b"never opened")
    build = read_build(tmp_path, ([2, 70, 9], [-3, 66, 1]))
    assert build.origin == [-3, 66, 1]
    assert (kinds_of(build) == np.array(names)[np.concatenate([cube[13:], cube[:3]])[:, 2:7, 1:10]]).all()
    with pytest.raises(InputError, match="give a box"):
        read_build(tmp_path)
    with pytest.raises(InputError, match="no blocks from"):
        read_build(tmp_path, ([100, 0, 100], [110, 9, 110]))


def test_legacy_data_values_become_states_and_fences_join_up(saved):
    ids, data = np.zeros((2, 4, 2, 2), int)
    ids[0, :, 0], data[0, :, 0] = 193, [3 | 4, 8 | 1]
    ids[1:3, 0, 1], ids[3, 0, 0], data[3, 0, 0], ids[3, 1, 1], data[3, 1, 1] = 85, 114, 2 | 4, 171, 14
    terrain = Simulation.from_scene(saved(legacy(ids, data), "old.schematic")).terrain
    for y, half in enumerate(["lower", "upper"]):
        assert terrain.block((0, y, 0)) == f"spruce_door[facing=north,half={half},hinge=right,open=true]"
    assert terrain.block((3, 0, 0)).startswith("nether_brick_stairs[facing=south,half=top")
    assert terrain.block((3, 1, 1)) == "red_carpet" and "east=true" in terrain.block((1, 0, 1))


def test_every_legacy_id_and_data_value_is_a_block_that_we_know():
    pairs = itertools.product([*range(253), 255], range(32))
    assert {state_of(*pair).partition("[")[0] for pair in pairs} <= set(KINDS)


def test_the_legacy_id_of_a_mod_keeps_its_number(saved):
    ids = np.array([[[1, 2]]])
    build = read_build(saved(legacy(ids, ids * 0, AddBlocks=ByteArray([0x10]))))
    assert kinds_of(build).tolist() == [[["stone", "legacy_258"]]]


def test_states_of_other_versions_are_put_in_todays_terms(saved):
    names = ["minecraft:grass", "grass_path", "brick_wall[north=true,up=true]", "oak_slab[type=sideways,new=1]"]
    terrain = Simulation.from_scene(saved(sponge_2(np.arange(4).reshape(4, 1, 1), names))).terrain
    expected = ["short_grass", "dirt_path", "brick_wall[north=low]", "oak_slab"]
    assert [terrain.block((x, 0, 0)) for x in range(4)] == [str(parse_state(name)) for name in expected]


def test_unknown_and_idle_blocks_keep_their_names_and_are_listed_once(saved, caplog, tmp_path):
    names = ["mod:elm_stairs[facing=east,half=top]", "mod:elm_stairs[facing=west]", "mod:gizmo", "hopper", "mod:unused"]
    path = saved(sponge_2(np.array([0, 1, 2, 3, 3]).reshape(5, 1, 1), names), "modded.schem")
    sim = Simulation.from_scene(path)
    assert sim.terrain.count_blocks() == {"mod:elm_stairs": 2, "mod:gizmo": 1, "hopper": 2}
    assert (
        sim.terrain.palette.states[sim.terrain.state_at(0, 0, 0)].boxes
        == parse_state("oak_stairs[facing=east,half=top]").boxes
    )
    assert [caplog.text.count(text) for text in ("elm_stairs (stairs)", "gizmo (cube)", "hopper (", "unused")] == [
        1,
        1,
        1,
        0,
    ]
    with pytest.raises(InputError, match="unknown block"):
        Simulation.from_toml("").set_block((0, 0, 0), "mod:gizmo")
    sim.save(tmp_path / "a.mobkit")
    path.unlink()
    assert Simulation.load(tmp_path / "a.mobkit").terrain.count_blocks() == sim.terrain.count_blocks()


def test_a_pad_meets_the_soil_of_the_build_and_a_file_is_found_beside_its_scene(saved):
    blocks = np.zeros((3, 5, 3), int)
    blocks[:, :2], blocks[1, 2, 1] = 1, 2
    saved(sponge_2(blocks, ["air", "dirt", "gold_block"]))
    terrain = Simulation.from_scene(
        saved(b'terrain = { file = "build.schem", pad = 4, origin = [10, 20, 30] }', "a.toml")
    ).terrain
    assert (terrain.origin[::2], terrain.size[::2]) == ((6, 26), (11, 11))
    cells = [(6, 21, 26), (6, 22, 26), (11, 22, 31), (10, 21, 30), (10, 19, 30)]
    assert list(map(terrain.block, cells)) == ["grass_block", "air", "gold_block", "dirt", "dirt"]


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ('file = "gone.schem"', r"a.toml: terrain.file: .*gone.schem: No such file"),
        ('file = "build.schem", size = [1, 1, 1]', "takes the place of"),
        ("pad = 3", "go with a `file`"),
        ('file = "build.schem", from = [0, 0, 0]', "both"),
        ('file = "build.schem", from = [50, 0, 0], to = [60, 1, 1]', r"misses the build, which runs from \[0, 0, 0\]"),
    ],
)
def test_a_mistake_in_the_terrain_table_is_explained(saved, keys, advice):
    saved(sponge_2(*jumble(3)))
    with pytest.raises(InputError, match=advice):
        load_scene(saved(f"terrain = {{ {keys} }}".encode(), "a.toml"))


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
        (region({(1, 2): encoded({"Level": Compound()})}), "chunk 1, 2 .*before 1.18"),
        (region({(0, 0): b"anything"}, 127), "a mod's own way"),
        (region({(0, 0): b"anything"}, 4).replace(b"anything", b"anythinG"), "LZ4 block fails its check"),
        (region({(0, 0): bytes(range(256)) * 20}, 3)[:9000], "outside the file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_region_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_build(saved(content, "r.0.0.mca"))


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


@pytest.fixture
def sample():
    if not SAMPLES.is_dir():
        pytest.skip("the real builds are not beside this checkout")
    return lambda name, **build: Simulation(load_scene(SAMPLES / name, build=build))


@pytest.mark.parametrize(
    ("name", "size", "total", "commonest"),
    [
        ("smallhouse1.schem", (21, 28, 20), 3201, ("spruce_stairs", 513)),
        ("auto_register.schem", (3, 16, 5), 159, ("purple_wool", 48)),
        ("island.litematic", (91, 70, 76), 73_269, ("stone", 46_346)),
        ("rose-farm.litematic", (14, 18, 12), 979, ("glass", 277)),
        ("garden.nbt", (45, 10, 45), 3569, ("dirt", 1523)),
        ("viking-house1.schematic", (23, 35, 23), 2492, ("oak_stairs", 416)),
        ("r.0.0.mca", (96, 147, 96), 1_114_813, ("deepslate", 514_274)),
    ],
)
def test_a_real_build_has_its_known_counts_and_no_unknown_block(sample, name, size, total, commonest):
    terrain = sample(name).terrain
    counts = terrain.count_blocks()
    assert (terrain.size, sum(counts.values()), counts[commonest[0]]) == (size, total, commonest[1])
    assert not terrain.palette.extra


def walks_through(sim, door, start, goal, **keys):
    villager, opened = sim.spawn("villager", at=start, **keys), False
    sim.walk_to(villager, goal)
    while sim.route(villager).status in ("idle", "moving") and sim.tick < 900:
        sim.step()
        opened |= "open=true" in sim.terrain.block(door)
    return opened and sim.route(villager).status == "arrived"


def test_a_villager_walks_into_real_houses_by_their_doors(sample):
    assert walks_through(sample("viking-house1.schematic", pad=6), (11, 1, 7), (11.5, 1, -3.5), (10.5, 1, 10.5))
    assert walks_through(sample("island.litematic"), (61, 46, 35), (63.5, 46, 35.5), (59.5, 46, 35.5))


def test_a_carpet_inside_a_real_door_stops_a_grown_villager_as_in_the_game(sample):
    """1.95 on top of a sixteenth is more than the two blocks under the lintel."""
    trip = (10, 1, 5), (10.5, 1, 3.5), (10.5, 1, 7.5)
    assert walks_through(sample("smallhouse1.schem", pad=6), *trip, baby=True)
    sim = sample("smallhouse1.schem", pad=6)
    assert not sim.reach("villager", trip[2]).reached
    assert sorted(way.at for way in sim.reach("player", trip[2]).ways) == [(10, 1, 5), (10, 1, 13)]
    sim.set_block((10, 1, 6), "air")
    assert walks_through(sim, *trip)
