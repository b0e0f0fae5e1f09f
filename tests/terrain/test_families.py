import numpy as np
import pytest

from mobkit.ecs import InputError
from mobkit.terrain import Catalogue, Palette, Terrain, fill, mend, parse_state, place_array


@pytest.mark.parametrize(
    ("block", "twin"),
    [
        ("warped_stairs[facing=east,half=top]", "oak_stairs[facing=east,half=top]"),
        ("waxed_oxidized_cut_copper_slab[type=top]", "oak_slab[type=top]"),
        ("deepslate_tile_wall[east=tall]", "cobblestone_wall[east=tall]"),
        ("lime_stained_glass_pane[west=true]", "iron_bars[west=true]"),
        ("bamboo_trapdoor[open=true]", "iron_trapdoor[open=true]"),
        ("moss_carpet", "red_carpet"),
        ("repeater[delay=3,locked=false,powered=true]", "comparator"),
        ("cherry_wall_sign", "air"),
    ],
)
def test_a_family_shares_its_shapes(block, twin):
    assert parse_state(block).boxes == parse_state(twin).boxes


def test_light_follows_the_state():
    lights = {"furnace": 0, "furnace[lit=true]": 13, "candle[lit=true,candles=3]": 9, "light[level=4]": 4}
    lights |= {"sea_pickle[pickles=3]": 12, "sea_pickle[pickles=3,waterlogged=false]": 0, "redstone_ore[lit=true]": 9}
    lights |= {"respawn_anchor": 0, "respawn_anchor[charges=2]": 7, "waxed_weathered_copper_bulb[lit=true]": 8}
    palette = Palette()
    numbers = palette.numbers(lights)
    assert palette.blocks["light"][numbers].tolist() == list(lights.values())


def shape(terrain, cell):
    return terrain.palette.states[terrain.state_at(*cell)].properties["shape"]


@pytest.mark.parametrize(
    ("north", "west", "corner"), [("south", "east", "outer_left"), ("north", "west", "inner_left")]
)
def test_stairs_turn_a_corner_and_straighten_when_it_goes(north, west, corner):
    terrain = Terrain((0, 0, 0), (5, 1, 5))
    fill(terrain, (1, 0, 1), (3, 0, 1), f"oak_stairs[facing={north}]")
    fill(terrain, (1, 0, 2), (1, 0, 3), f"brick_stairs[facing={west}]")
    assert [shape(terrain, cell) for cell in [(1, 0, 1), (2, 0, 1), (1, 0, 2)]] == [corner, "straight", "straight"]
    fill(terrain, (1, 0, 2), (1, 0, 2), f"brick_stairs[facing={west},half=top]")
    assert shape(terrain, (1, 0, 1)) == "straight"


def test_a_stair_in_a_straight_run_or_with_a_given_shape_stays_as_it_is():
    terrain = Terrain((0, 0, 0), (5, 1, 5))
    fill(terrain, (0, 0, 1), (3, 0, 1), "oak_stairs[facing=south]")
    fill(terrain, (0, 0, 1), (0, 0, 1), "oak_stairs[facing=south,shape=straight]")
    fill(terrain, (0, 0, 2), (2, 0, 2), "oak_stairs[facing=east]")
    assert {shape(terrain, (x, 0, 1)) for x in range(4)} == {"straight"}


def test_an_array_is_placed_across_chunks_and_none_leaves_a_cell_be():
    terrain = Terrain((-20, 0, 0), (60, 4, 4))
    fill(terrain, (-20, 0, 0), (39, 3, 3), "dirt")
    blocks = np.random.default_rng(1).choice([0, 3, 7], (40, 2, 2))
    mend(terrain, *place_array(terrain, (-9, 1, 1), blocks, {0: None, 3: "glass", 7: "air"}))
    assert all(
        terrain.block(np.add(at, (-9, 1, 1)).tolist()) == {0: "dirt", 3: "glass", 7: "air"}[n]
        for at, n in np.ndenumerate(blocks)
    )


@pytest.mark.parametrize(
    ("blocks", "names", "advice"),
    [
        (np.zeros((2, 2)), ["air"], "3D array"),
        (np.full((1, 1, 1), -1), ["air"], "number -1"),
        (np.arange(3).reshape(3, 1, 1), {0: "air", 2: "air"}, "number 1"),
        (np.zeros((9, 1, 1), int), ["air"], "outside"),
    ],
)
def test_a_bad_array_is_explained(blocks, names, advice):
    with pytest.raises(InputError, match=advice):
        place_array(Terrain((0, 0, 0), (4, 4, 4)), (0, 0, 0), blocks, names)


def test_extra_kinds_belong_to_their_catalogue_alone():
    extra = {"stone": {"like": "stone", "hardness": 9}, "step": {"like": "stone", "shape": "slab"}}
    catalogue = Catalogue(extra | {"a": {"like": "b"}, "b": {"like": "a"}})
    assert (catalogue.block_type("step").hardness, parse_state("stone").type.hardness) == (9, 1.5)
    with pytest.raises(InputError, match="like itself"):
        catalogue.block_type("a")
