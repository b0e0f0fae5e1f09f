"""Blocks that break when they lose what holds them."""

import pytest

BELOW, ABOVE, SOUTH, NORTH = (0, 2, 0), (0, 4, 0), (0, 3, 1), (0, 3, -1)


@pytest.mark.parametrize(
    ("block", "support", "at", "drop"),
    [
        *[(block, "stone", BELOW, block) for block in ("torch", "red_carpet", "rail", "oak_sign", "lantern")],
        *[(block, "stone", BELOW, block) for block in ("stone_pressure_plate", "repeater", "white_banner")],
        *[(block, "dirt", BELOW, block) for block in ("poppy", "oak_sapling", "sugar_cane", "wither_rose", "bamboo")],
        ("cactus", "sandstone", BELOW, "cactus"),
        ("wheat[age=7]", "farmland", BELOW, "wheat"),
        ("short_grass", "dirt", BELOW, ""),
        ("snow", "stone", BELOW, ""),
        ("fire", "netherrack", BELOW, ""),
        ("lever[face=floor]", "stone", BELOW, "lever"),
        ("lever[face=ceiling]", "stone", ABOVE, "lever"),
        ("lantern[hanging=true]", "stone", ABOVE, "lantern"),
        ("weeping_vines", "stone", ABOVE, "weeping_vines"),
        ("wall_torch[facing=north]", "stone", SOUTH, "torch"),
        ("ladder[facing=south]", "stone", NORTH, "ladder"),
        ("oak_wall_sign[facing=north]", "stone", SOUTH, "oak_sign"),
        ("oak_button[facing=north]", "stone", SOUTH, "oak_button"),
        ("vine[south=true]", "stone", SOUTH, ""),
    ],
)
def test_a_block_breaks_and_drops_when_its_support_goes(meadow, items, name, block, support, at, drop):
    meadow.set_block(at, support)
    meadow.set_block((0, 3, 0), block)
    meadow.set_block((1, 3, 0), "short_grass")
    meadow.step(5)
    assert name(meadow, (0, 3, 0)) == block.partition("[")[0]
    meadow.set_block(at, "air")
    meadow.step(2)
    assert (name(meadow, (0, 3, 0)), items(meadow)) == ("air", {drop: 1} if drop else {})


@pytest.mark.parametrize(
    ("block", "floor", "stays"),
    [
        ("torch", "oak_fence", True),
        ("candle", "air", True),
        ("torch", "oak_slab", False),
        ("torch", "oak_slab[type=top]", True),
        ("rail", "oak_fence", False),
        ("red_carpet", "water", True),
        ("poppy", "podzol", True),
        ("poppy", "stone", False),
        ("wheat", "dirt", False),
        ("oak_sign", "oak_sign", True),
    ],
)
def test_what_will_do_as_a_new_floor(meadow, name, block, floor, stays):
    meadow.set_block((0, 0, 0), block)
    meadow.set_block((0, -1, 0), floor)
    meadow.step(2)
    assert (name(meadow, (0, 0, 0)) == block) == stays


@pytest.mark.parametrize(
    ("parts", "drop"),
    [
        ({(0, 0, 0): "oak_door[half=lower]", (0, 1, 0): "oak_door[half=upper]"}, "oak_door"),
        ({(0, 0, 0): "peony[half=lower]", (0, 1, 0): "peony[half=upper]"}, "peony"),
        ({(1, 0, 0): "red_bed[facing=east,part=head]", (0, 0, 0): "red_bed[facing=east,part=foot]"}, "red_bed"),
    ],
)
@pytest.mark.parametrize("taken", [0, 1])
def test_two_halves_go_together_and_only_one_of_them_drops(meadow, items, parts, drop, taken):
    for cell, block in parts.items():
        meadow.set_block(cell, block)
    meadow.step(5)
    assert meadow.terrain.count_blocks()[drop] == 2
    meadow.set_block(list(parts)[taken], "air")
    meadow.step(5)
    assert drop not in meadow.terrain.count_blocks() and items(meadow) == ({drop: 1} if taken else {})


def test_a_door_without_its_floor_drops_one_door(meadow, items):
    meadow.fill((0, 0, 0), (0, 1, 0), "iron_door")
    meadow.set_block((0, -1, 0), "air")
    meadow.step(5)
    assert "iron_door" not in meadow.terrain.count_blocks() and items(meadow) == {"iron_door": 1}


def test_a_stack_of_cane_comes_down_from_where_it_is_cut(meadow, items):
    meadow.fill((0, 0, 0), (0, 4, 0), "sugar_cane")
    meadow.set_block((0, 1, 0), "air")
    meadow.step(5)
    assert meadow.terrain.count_blocks()["sugar_cane"] == 1 and items(meadow) == {"sugar_cane": 3}


def test_a_solid_neighbour_breaks_a_cactus_and_smothers_farmland(meadow, name):
    meadow.set_block((0, 0, 0), "cactus")
    meadow.set_block((5, -1, 0), "farmland")
    for block, left in (("red_carpet", ["cactus", "farmland"]), ("stone", ["air", "dirt"])):
        meadow.set_block((1, 0, 0), block)
        meadow.set_block((5, 0, 0), block)
        meadow.step(2)
        assert [name(meadow, (0, 0, 0)), name(meadow, (5, -1, 0))] == left


def test_a_waterlogged_block_leaves_its_water(meadow):
    meadow.set_block((0, 0, 0), "ladder[facing=north,waterlogged=true]")
    meadow.set_block((0, 0, 1), "air")
    meadow.step(2)
    assert meadow.terrain.block((0, 0, 0)) == "water[level=0]"


def test_a_scene_that_breaks_the_rules_stands_until_a_support_changes(scene, items):
    blocks = ["torch", "ladder", "oak_door", "poppy", "rail", "red_bed", "cactus", "scaffolding", "sand", "water"]
    sim = scene(f"""fill = [{", ".join(f'{{ from = [{x}, 5, 0], block = "{b}" }}' for x, b in enumerate(blocks))}]""")
    before = sim.terrain.count_blocks()
    sim.step(50)
    assert sim.terrain.count_blocks() == before
    sim.set_block((0, 6, 0), "stone")
    sim.step(5)
    assert sim.terrain.count_blocks()["torch"] == 1 and items(sim) == {}
