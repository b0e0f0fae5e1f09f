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
