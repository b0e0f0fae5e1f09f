import pytest

from mobkit.ecs import InputError
from mobkit.terrain import Palette, Terrain, block_names, fill, parse_state


def sixteenths(block):
    return sorted(tuple(edge * 16 for edge in box) for box in parse_state(block).boxes)


@pytest.mark.parametrize(
    ("block", "boxes"),
    [
        ("stone", [(0, 0, 0, 16, 16, 16)]),
        ("oak_slab[type=top]", [(0, 8, 0, 16, 16, 16)]),
        ("oak_stairs[facing=east]", [(0, 0, 0, 16, 8, 16), (8, 8, 0, 16, 16, 16)]),
        ("brick_stairs[facing=south,half=top]", [(0, 0, 8, 16, 8, 16), (0, 8, 0, 16, 16, 16)]),
        ("oak_stairs[facing=west,shape=outer_left]", [(0, 0, 0, 16, 8, 16), (0, 8, 8, 8, 16, 16)]),
        ("snow[layers=1]", []),
        ("snow[layers=3]", [(0, 0, 0, 16, 4, 16)]),
        ("oak_fence[east=true]", [(6, 0, 6, 10, 24, 10), (10, 0, 6, 16, 24, 10)]),
        ("oak_fence_gate[facing=east]", [(6, 0, 0, 10, 24, 16)]),
        ("oak_fence_gate[open=true]", []),
        ("oak_door[facing=east]", [(0, 0, 0, 3, 16, 16)]),
        ("oak_door[open=true,hinge=right]", [(13, 0, 0, 16, 16, 16)]),
        ("oak_trapdoor[half=top]", [(0, 13, 0, 16, 16, 16)]),
        ("ladder[facing=west]", [(13, 0, 0, 16, 16, 16)]),
        ("soul_sand", [(0, 0, 0, 16, 14, 16)]),
        ("water", []),
    ],
)
def test_a_block_has_its_true_shape(block, boxes):
    assert sixteenths(block) == boxes


def test_every_kind_of_block_can_be_used():
    palette = Palette()
    assert len({palette.number(name) for name in block_names()}) == len(block_names()) > 200


def test_spelling_does_not_matter():
    assert parse_state(" Minecraft:Oak_Stairs[ facing = EAST, ]") == parse_state("oak_stairs[facing=east]")


@pytest.mark.parametrize(
    ("block", "advice"),
    [("stoen", "'stone'"), ("oak_slab[typ=top]", "'type'"), ("oak_slab[type=tpo]", "'top'"), ("a[b", "name\\[")],
)
def test_a_mistake_gets_the_nearest_name(block, advice):
    with pytest.raises(InputError, match=advice):
        parse_state(block)


def arms(terrain, cell):
    properties = terrain.palette.states[terrain.state_at(*cell)].properties
    return {side for side in ("north", "east", "south", "west") if properties[side] not in ("false", "none")}


def test_fences_join_each_other_and_walls_and_let_go():
    terrain = Terrain((0, 0, 0), (8, 4, 8))
    fill(terrain, (1, 0, 1), (3, 0, 1), "oak_fence")
    fill(terrain, (3, 0, 2), (3, 0, 2), "stone")
    fill(terrain, (4, 0, 1), (4, 0, 1), "oak_fence_gate[facing=north]")
    assert [arms(terrain, (x, 0, 1)) for x in (1, 2, 3)] == [{"east"}, {"east", "west"}, {"west", "south", "east"}]
    fill(terrain, (2, 0, 1), (2, 0, 1), "air")
    assert arms(terrain, (1, 0, 1)) == set()


def test_a_fence_that_was_told_how_to_join_stays_so():
    terrain = Terrain((0, 0, 0), (8, 4, 8))
    fill(terrain, (1, 0, 1), (1, 0, 1), "oak_fence[north=true]")
    fill(terrain, (2, 0, 1), (2, 0, 1), "oak_fence")
    assert (arms(terrain, (1, 0, 1)), arms(terrain, (2, 0, 1))) == ({"north"}, {"west"})


def test_a_door_fills_as_two_halves():
    terrain = Terrain((0, 0, 0), (4, 4, 4))
    fill(terrain, (1, 1, 1), (1, 2, 1), "oak_door")
    assert "half=lower" in terrain.block((1, 1, 1)) and "half=upper" in terrain.block((1, 2, 1))


def record(block):
    palette = Palette()
    number = palette.number(block)
    return palette.blocks[number]


@pytest.mark.parametrize(
    ("block", "advice"),
    [
        ("oak_leaves[persistant=true]", "'persistent'"),
        ("barrel[open=flase]", "'false'"),
        ("composter[level=9]", "level of composter"),
        ("stone[powered=true]", "property of stone"),
    ],
)
def test_a_property_that_changes_nothing_is_still_checked(block, advice):
    with pytest.raises(InputError, match=advice):
        parse_state(block)


def test_an_open_barrel_is_no_door_and_a_level_makes_no_fluid():
    assert record("barrel[open=true]") == record("barrel") and not record("barrel[open=true]")["toggled"]
    assert record("composter[level=8]")["fluid"] == record("water_cauldron[level=3]")["fluid"] == 0
    assert record("light[level=4,waterlogged=true]")["fluid_amount"] == record("water")["fluid_amount"]


def test_a_fence_joins_mud_and_not_a_cauldron():
    terrain = Terrain((0, 0, 0), (3, 1, 3))
    for cell, block in [
        ((0, 0, 1), "mud"),
        ((2, 0, 1), "cauldron"),
        ((1, 0, 0), "composter"),
        ((1, 0, 1), "oak_fence"),
    ]:
        fill(terrain, cell, cell, block)
    assert arms(terrain, (1, 0, 1)) == {"west", "north"}


@pytest.mark.parametrize(
    ("roof", "light"),
    [
        *[(block, 0) for block in ("mud", "soul_sand", "tinted_glass", "packed_ice", "farmland", "dirt_path")],
        *[(block, 0) for block in ("oak_slab", "oak_slab[type=top]", "oak_stairs", "snow", "snow[layers=8]")],
        *[(block, 0) for block in ("daylight_detector", "stonecutter", "lectern", "sculk_shrieker")],
        *[(block, 13) for block in ("oak_leaves", "ice", "slime_block", "honey_block", "cobweb", "powder_snow")],
        *[(block, 15) for block in ("glass", "white_carpet", "oak_trapdoor", "composter", "scaffolding", "hopper")],
    ],
)
def test_how_much_daylight_comes_through_a_roof(roof, light):
    terrain = Terrain((0, 0, 0), (3, 4, 3))
    fill(terrain, (0, 0, 0), (2, 2, 2), "stone")
    fill(terrain, (1, 1, 1), (1, 1, 1), "air")
    fill(terrain, (1, 2, 1), (1, 2, 1), roof)
    assert terrain.light_at(1, 1, 1)[0] == light


@pytest.mark.parametrize(
    ("wall", "lit"), [("mud", False), ("soul_sand", False), ("farmland", True), ("oak_slab", True)]
)
def test_a_wall_keeps_light_out_only_if_it_fills_its_cells(wall, lit):
    terrain = Terrain((0, 0, 0), (5, 4, 5))
    fill(terrain, (1, 0, 1), (3, 2, 3), "stone")
    fill(terrain, (1, 1, 2), (1, 1, 2), wall)
    fill(terrain, (2, 1, 2), (2, 1, 2), "air")
    fill(terrain, (0, 1, 2), (0, 1, 2), "torch")
    assert terrain.light_at(2, 1, 2) == ((13, 12) if lit else (0, 0))
