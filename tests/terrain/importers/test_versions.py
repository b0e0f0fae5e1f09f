"""Files from older and newer versions of the game."""

import numpy as np
import pytest
from nbtlib import Byte, ByteArray, Compound, Int, List, String

from mobkit import Simulation
from mobkit.ecs import InputError
from mobkit.terrain import parse_state
from mobkit.terrain.blocks.catalogue import split_state
from mobkit.terrain.importers import is_build, read_build

from .formats import chunk, encoded, entries, jumble, kinds_of, layers, longs, region, sides, sponge_parts

V1_12, V1_13, V1_21, V26_3 = 1343, 1631, 3955, 5023


def entry(state, name_key="Name", key="Properties"):
    name, properties = split_state(state)
    values = {key: Compound({k: String(v) for k, v in properties.items()})} if properties else {}
    return Compound({name_key: String(f"minecraft:{name}"), **values})


def new_palette(states):
    """As from 26.3: strings if all are bare, and otherwise compounds, in which the bare ones are wrapped."""
    if not any("[" in state for state in states):
        return List[String](states)
    return List([entry(s, "id", "properties") if "[" in s else Compound({"": String(s)}) for s in states])


def palette(states, version):
    return new_palette(states) if version == V26_3 else List(list(map(entry, states)))


def stamp(version, key="DataVersion"):
    return {} if version is None else {key: Int(version)}


def packed(cells, bits, runs_on):
    if runs_on:
        stream = sum(number << bits * place for place, number in enumerate(cells))
        return longs([stream >> 64 * word & 2**64 - 1 for word in range(-(-len(cells) * bits // 64))])
    each = 64 // bits
    return longs([sum(n << bits * i for i, n in enumerate(cells[at : at + each])) for at in range(0, len(cells), each)])


def structure(blocks, states, version):
    cells = List([Compound(pos=List[Int](at), state=Int(n)) for at, n in np.ndenumerate(blocks)])
    size = List[Int](blocks.shape)
    return encoded({"size": size, "palette": palette(states, version), "blocks": cells, **stamp(version)})


def litematic(blocks, states, version):
    corner, size = (Compound(zip("xyz", map(Int, triple), strict=True)) for triple in ((0, 0, 0), blocks.shape))
    data = packed(layers(blocks), max(2, (len(states) - 1).bit_length()), True)
    part = Compound(Position=corner, Size=size, BlockStatePalette=palette(states, version), BlockStates=data)
    return encoded({"Regions": Compound(a=part), **stamp(version, "MinecraftDataVersion")})


def sponge(blocks, states, version):
    names, data = sponge_parts(blocks, states)
    return encoded({**sides(blocks), "Palette": names, "BlockData": data, **stamp(version)})


def anvil(blocks, states, version):
    cube = np.full((16, 16, 16), len(states))
    cube[tuple(map(slice, blocks.shape))] = blocks
    held = Compound(palette=palette([*states, "air"], version), data=packed(layers(cube), 4, False))
    sections = List([Compound(Y=Byte(0), block_states=held)])
    return region({(0, 0): encoded({"xPos": Int(0), "zPos": Int(0), "sections": sections, **stamp(version)})})


@pytest.fixture
def row(saved):
    """The states that a row of blocks is read as. It runs along x, or with `up` along y."""

    def read(states, version, write=structure, up=False):
        blocks = np.arange(len(states)).reshape((1, -1, 1) if up else (-1, 1, 1))
        terrain = Simulation.from_scene(
            saved(write(blocks, states, version), "a.mca" if write is anvil else "a.nbt")
        ).terrain
        return [terrain.block(cell) for cell in np.ndindex(blocks.shape)]

    return read


def in_full(states):
    return [str(parse_state(state)) for state in states]


FLATTENED = {
    "snow": "snow_block",
    "snow_layer[layers=3]": "snow[layers=3]",
    "grass[snowy=false]": "grass_block",
    "stone[variant=smooth_granite]": "polished_granite",
    "stone_slab[half=top,variant=stone]": "smooth_stone_slab[type=top]",
    "stone_slab[half=bottom,variant=wood_old]": "petrified_oak_slab",
    "double_stone_slab[seamless=false,variant=brick]": "brick_slab[type=double]",
    "double_stone_slab[seamless=true,variant=sandstone]": "smooth_sandstone",
    "wooden_slab[half=top,variant=dark_oak]": "dark_oak_slab[type=top]",
    "purpur_slab[half=top,variant=default]": "purpur_slab[type=top]",
    "stone_stairs[facing=east,half=top,shape=straight]": "cobblestone_stairs[facing=east,half=top]",
    "log2[axis=none,variant=acacia]": "acacia_wood",
    "carpet[color=silver]": "light_gray_carpet",
    "double_plant[half=lower,variant=double_rose]": "rose_bush",
    "portal[axis=z]": "nether_portal[axis=z]",
    "torch[facing=west]": "wall_torch[facing=west]",
    "torch[facing=up]": "torch",
    "pumpkin[facing=east]": "carved_pumpkin[facing=east]",
    "cauldron[level=2]": "water_cauldron[level=2]",
    "trapdoor[facing=south,half=top,open=true]": "oak_trapdoor[facing=south,half=top,open=true]",
    "lit_furnace[facing=south]": "furnace[facing=south,lit=true]",
    "wall_sign[facing=east]": "oak_wall_sign[facing=east]",
    "wooden_button[facing=up,powered=false]": "oak_button[face=floor]",
    "flowing_water[level=3]": "water[level=3]",
}


@pytest.mark.parametrize("version", [V1_12, None])
@pytest.mark.parametrize("write", [structure, litematic, sponge])
def test_the_names_of_1_12_are_read_as_they_were_meant(row, write, version):
    assert row(list(FLATTENED), version, write) == in_full(FLATTENED.values())


@pytest.mark.parametrize(
    ("states", "version", "meant"),
    [
        (["snow", "stone_slab", "glass"], V1_12, ["snow_block", "smooth_stone_slab", "glass"]),
        (["snow", "stone_slab", "oak_planks"], V1_12, ["snow", "stone_slab", "oak_planks"]),
        (["snow[layers=2]", "stone_stairs"], V1_12, ["snow[layers=2]", "stone_stairs"]),
        (["stone_slab[type=top]", "pumpkin"], V1_12, ["stone_slab[type=top]", "pumpkin"]),
        (["snow", "stone_slab", "grass"], None, ["snow", "stone_slab", "short_grass"]),
        (["snow", "stone_slab[type=top]", "sign"], V1_13, ["snow", "smooth_stone_slab[type=top]", "oak_sign"]),
        (["stone_slab[type=top]", "web"], V1_21, ["stone_slab[type=top]", "cobweb"]),
    ],
)
def test_a_name_with_two_meanings_goes_by_the_version_unless_the_palette_belies_it(row, states, version, meant):
    assert row(states, version) == in_full(meant)


def test_the_halves_and_the_joints_that_1_12_did_not_store_are_worked_out(row):
    door = [
        "wooden_door[facing=east,half=lower,hinge=left,open=true]",
        "wooden_door[facing=north,half=upper,hinge=right,open=false]",
    ]
    fern = ["double_plant[half=lower,variant=double_fern]", "double_plant[half=upper,variant=sunflower]"]
    meant = [
        f"{name}half={half}]"
        for name in ("oak_door[facing=east,hinge=right,open=true,", "large_fern[")
        for half in ("lower", "upper")
    ]
    assert row(door + fern, V1_12, up=True) == in_full(meant)
    post = "[east=false,north=false,south=false,west=false]"
    assert row([f"fence{post}", f"birch_fence{post}"], V1_12) == in_full(
        ["oak_fence[east=true]", "birch_fence[west=true]"]
    )


@pytest.mark.parametrize("write", [structure, litematic, sponge, anvil])
@pytest.mark.parametrize("more", [[], ["oak_slab[type=top,waterlogged=true]"]])
def test_in_26_3_a_bare_name_is_the_default_state(row, write, more):
    states = ["stone", "oak_fence", "birch_fence", "snow", "oak_sign", *more]
    assert row(states, V26_3, write) == in_full([*states[:4], "oak_sign[rotation=8]", *more])


def old_chunk(x, sections, **tags):
    return encoded({"Level": Compound(xPos=Int(x), zPos=Int(0), Sections=List(sections), **tags)})


def test_an_upgraded_world_has_chunks_of_every_age(saved):
    cube, names = jumble(20, (16, 16, 16))
    ids, data = np.zeros((2, 2, 16, 16, 16), int)
    ids[0, 0, 15, 0], data[0, 0, 15, 0], ids[1, 0, 0, 0], data[1, 0, 0, 0] = 64, 1, 64, 8 | 1  # a door across sections
    ids[0, 1, 0, 0], data[0, 1, 0, 0] = 35, 14
    nibbles = [np.array(layers(cells)).reshape(-1, 2) @ (1, 16) for cells in data]
    numeric = [
        Compound(Y=Byte(y), Blocks=ByteArray(layers(ids[y])), Data=ByteArray(nibbles[y].astype(np.uint8).view(np.int8)))
        for y in (0, 1)
    ]
    chunks = {(0, 0): chunk(cube, names, 0, -1, 0), (3, 0): old_chunk(3, numeric)}
    for x, runs_on in ((1, True), (2, False)):
        section = Compound(Y=Byte(0), Palette=entries(names), BlockStates=packed(layers(cube), 5, runs_on))
        chunks[x, 0] = old_chunk(x, [Compound(Y=Byte(-1)), section], Status=String("full"))
    build = read_build(saved(region(chunks), "r.0.0.mca"))
    kinds, expected = kinds_of(build), np.array(names)[cube]
    assert all((part == expected).all() for part in (kinds[:16, :16], kinds[16:32, 16:32], kinds[32:48, 16:32]))
    found = [build.names[build.blocks[cell]] for cell in [(49, 16, 0), (48, 31, 0), (48, 32, 0)]]
    doors = [f"oak_door[facing=south,hinge=right,half={half}]" for half in ("lower", "upper")]
    assert in_full(found) == in_full(["red_wool", *doors])
    assert "before 1.18, which have nothing below y = 0: 3 of 4 (the first at x = 16, z = 0)" in build.notes[0]


def test_unfinished_and_missing_chunks_are_reported_if_they_are_in_the_box(saved):
    def stone(x, status):
        sections = List([Compound(Y=Byte(0), block_states=Compound(palette=entries(["stone"])))])
        return encoded({"xPos": Int(x), "zPos": Int(0), "Status": String(status), "sections": sections})

    path = saved(
        region({(0, 0): stone(0, "minecraft:carvers"), (1, 0): stone(1, "minecraft:full"), (3, 0): stone(3, "full")}),
        "r.0.0.mca",
    )
    assert read_build(path).notes == [
        "unfinished chunks, which may lack ground, trees or buildings: 1 of 4 (it is at x = 0, z = 0)",
        "missing chunks, which have no blocks: 1 of 4 (it is at x = 32, z = 0)",
    ]
    assert read_build(path, ([16, 0, 0], [31, 9, 15])).notes == []
    assert read_build(path, ([48, 0, -1], [64, 9, 15])).notes == [
        "missing chunks, which have no blocks: 3 of 4 (the first at x = 48, z = -16)"
    ]


@pytest.mark.parametrize(
    ("folders", "named", "found"),
    [
        (["region", "DIM-1/region"], ".", 0),
        (["region", "DIM-1/region"], "DIM-1", 1),
        (["DIM1/region"], ".", 0),
        (["dimensions/minecraft/overworld/region", "region", "dimensions/minecraft/the_end/region"], ".", 0),
        (["dimensions/minecraft/overworld/region"], "level.dat", 0),
        (
            ["dimensions/minecraft/overworld/region", "dimensions/minecraft/the_end/region"],
            "dimensions/minecraft/the_end",
            1,
        ),
        (
            ["dimensions/mod/moon/region", "dimensions/minecraft/the_end/region"],
            ".",
            "minecraft/the_end, dimensions/mod/moon",
        ),
        ([], ".", "no region files"),
    ],
)
def test_the_regions_of_a_world_are_found_in_either_layout(tmp_path, folders, named, found):
    (tmp_path / "level.dat").touch()
    for y, folder in enumerate(folders):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "r.0.0.mca").write_bytes(region({(0, 0): chunk(*jumble(2, (16, 16, 16)), 0, y, 0)}))
    assert is_build(tmp_path / named)
    if isinstance(found, str):
        with pytest.raises(InputError, match=found):
            read_build(tmp_path / named)
    else:
        assert read_build(tmp_path / named).origin == [0, 16 * found, 0]
