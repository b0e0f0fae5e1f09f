import gzip
import itertools
import zlib

import numpy as np
import pytest
from nbtlib import ByteArray

from mobkit import Simulation
from mobkit.app import load_scene
from mobkit.ecs import InputError
from mobkit.terrain import parse_state
from mobkit.terrain.importers import read_build
from mobkit.terrain.importers.legacy import state_of

from .formats import (
    KINDS,
    chunk,
    jumble,
    kinds_of,
    legacy,
    litematic,
    region,
    sponge_2,
    sponge_3,
    sponge_3_at_the_root,
    structure,
)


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
    mentions = {"elm_stairs (stairs)": 1, "gizmo (cube)": 1, "hopper (": 1, "unused": 0}
    assert {text: caplog.text.count(text) for text in mentions} == mentions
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
