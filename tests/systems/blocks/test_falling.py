"""Blocks that fall."""

import numpy as np
import pytest

TALL = '{ kind = "flat", origin = [-16, -8, -16], size = [32, 200, 32] }'
LOOSE = ("sand", "gravel", "dragon_egg", "red_concrete_powder")


def settle(sim):
    sim.step(5)
    sim.until(lambda: "falling_block" not in sim.population(), 600)
    sim.step(5)


@pytest.mark.parametrize(("low", "height"), [(1, 2), (2, 10), (40, 30), (150, 30)])
def test_a_column_lands_whole_and_in_order(scene, items, name, low, height):
    sim, kinds = scene(terrain=TALL), ["sand", "gravel", "red_sand", "red_concrete_powder", "gravel"] * 6
    for y in range(height):
        sim.set_block((0, low + y, 0), kinds[y])
    settle(sim)
    assert [name(sim, (0, y, 0)) for y in range(height + 1)] == [*kinds[:height], "air"]
    assert items(sim) == {}


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 100))])
def test_a_heap_loses_no_block(scene, items, seed):
    """Boxes of sand, and loose blocks on whole coordinates and off them, some thrown, over steps and a pond."""
    sim, random, dropped = scene(terrain=TALL), np.random.default_rng(seed), 0
    sim.fill((-3, 0, -3), (0, 2, 0), "stone")
    sim.fill((1, -3, 1), (3, -1, 3), "water")
    for y in random.choice(np.arange(10, 150, 10), 3, replace=False):
        low, size = np.array([random.integers(-5, 3), y, random.integers(-5, 3)]), random.integers(1, 6, 3)
        sim.fill(low.tolist(), (low + size - 1).tolist(), "sand")
        dropped += size.prod()
    for index in range(120):
        at = random.uniform((-4, 4, -4), (4, 9, 4)) + (0, 10 * random.integers(0, 15), 0)
        throw = random.uniform(-0.1, 0.1, 3) * (index % 3 == 0)
        sim.spawn("falling_block", at=at.round() if index % 2 else at, velocity=throw, block=LOOSE[index % 4])
    settle(sim)
    counts = sim.terrain.count_blocks()
    assert (sum(counts.get(block, 0) for block in (*LOOSE, "red_concrete")), items(sim)) == (dropped + 120, {})


@pytest.mark.parametrize(("block", "delay"), [("sand", 2), ("anvil", 2), ("suspicious_sand", 2), ("dragon_egg", 5)])
def test_how_long_a_block_hangs(meadow, block, delay):
    meadow.set_block((0, 5, 0), block)
    assert meadow.until(meadow.population, 10) == delay + 1


@pytest.mark.parametrize("block", ["suspicious_sand", "suspicious_gravel"])
def test_suspicious_blocks_do_not_survive_a_fall(meadow, items, block):
    meadow.set_block((0, 3, 0), block)
    settle(meadow)
    assert block not in meadow.terrain.count_blocks() and items(meadow) == {}


@pytest.mark.parametrize("height", [1, 5, 120, 121, 122])
@pytest.mark.parametrize("depth", [1, 2, 5])
def test_concrete_powder_sets_in_the_first_water_that_it_meets(scene, name, height, depth):
    sim = scene(terrain=TALL)
    sim.fill((0, -depth, 0), (0, -1, 0), "water")
    sim.fill((0, height, 0), (0, height + 2, 0), "lime_concrete_powder")
    settle(sim)
    column = ["lime_concrete", "lime_concrete_powder", "lime_concrete_powder", "air"]
    assert [name(sim, (0, y, 0)) for y in range(-1, 3)] == column


@pytest.mark.parametrize(
    ("cell", "wet", "sets"),
    [
        ((1, 0, 0), "water", True),
        ((0, 1, 0), "water", True),
        ((1, 0, 0), "oak_fence[waterlogged=true]", True),
        ((0, 1, 0), "oak_slab[waterlogged=true]", False),
        ((0, -1, 0), "oak_slab[type=top,waterlogged=true]", False),
        ((1, 0, 0), "lava", False),
    ],
)
def test_concrete_powder_sets_beside_water(meadow, name, cell, wet, sets):
    meadow.set_block((0, 0, 0), "blue_concrete_powder")
    meadow.set_block(cell, wet)
    meadow.step(2)
    assert name(meadow, (0, 0, 0)) == "blue_concrete" + "_powder" * (not sets)


@pytest.mark.parametrize(("height", "lost"), [(1, 0), (3, 4), (5, 8), (10, 18), (30, 40)])
def test_an_anvil_deals_two_for_each_block_after_the_first(meadow, height, lost):
    mob = meadow.spawn("walker", at=(0.5, 0, 0.5), components={"Health": {"points": 100}})
    meadow.set_block((0, height, 0), "anvil")
    meadow.until(lambda: meadow.health(mob) < 100 or meadow.terrain.block((0, 0, 0)) != "air", 80)
    assert 100 - meadow.health(mob) == lost


@pytest.mark.parametrize(
    ("before", "after"), [("anvil", "chipped_anvil"), ("chipped_anvil", "damaged_anvil"), ("damaged_anvil", "")]
)
def test_a_fall_of_ten_blocks_damages_half_of_the_anvils(meadow, items, before, after):
    meadow.fill((-10, 10, -10), (9, 10, 9), f"{before}[facing=east]")
    settle(meadow)
    landed = [meadow.terrain.block((x, 0, z)) for x in range(-10, 10) for z in range(-10, 10)]
    assert set(landed) == {f"{before}[facing=east]", f"{after}[facing=east]" if after else "air"}
    assert landed.count(f"{before}[facing=east]") == pytest.approx(200, abs=30) and items(meadow) == {}


@pytest.mark.parametrize(
    ("length", "tip", "helmet", "lost"),
    [(1, 4, "", 18), (8, 4, "", 24), (2, 20, "", 40), (1, 4, "carved_pumpkin", 13.5)],
)
def test_a_stalactite_falls_whole_and_hurts_by_its_length(meadow, items, length, tip, helmet, lost):
    meadow.set_block((0, tip + length, 0), "stone")
    meadow.fill((0, tip + 1, 0), (0, tip + length, 0), "pointed_dripstone[vertical_direction=down,thickness=middle]")
    meadow.set_block((0, tip, 0), "pointed_dripstone[vertical_direction=down]")
    meadow.set_block((0, tip + length, 0), "stone")
    mob = meadow.spawn("walker", at=(0.5, 0, 0.5), components={"Health": {"points": 100}})
    meadow.equip(mob, "head", helmet)
    meadow.step(20)
    assert meadow.terrain.count_blocks()["pointed_dripstone"] == length
    meadow.set_block((0, tip + length, 0), "air")
    meadow.until(lambda: meadow.health(mob) < 100, 60)
    assert 100 - meadow.health(mob) == lost
    settle(meadow)
    assert items(meadow) == {"pointed_dripstone": length} and "pointed_dripstone" not in meadow.terrain.count_blocks()


def test_a_waterlogged_stalactite_leaves_its_water_where_it_hung(meadow, items, name):
    meadow.set_block((0, 9, 0), "pointed_dripstone[vertical_direction=down,waterlogged=true]")
    meadow.set_block((0, 10, 0), "cobweb")
    settle(meadow)
    assert (name(meadow, (0, 9, 0)), name(meadow, (0, 0, 0)), items(meadow)) == (
        "water",
        "air",
        {"pointed_dripstone": 1},
    )


def test_a_stalagmite_breaks_above_a_gap_and_gets_a_new_tip_below_it(meadow, items):
    meadow.fill((0, 0, 0), (0, 4, 0), "pointed_dripstone[thickness=middle]")
    meadow.set_block((0, 2, 0), "air")
    meadow.step(10)
    assert "thickness=tip," in meadow.terrain.block((0, 1, 0)) and "middle" in meadow.terrain.block((0, 0, 0))
    assert meadow.terrain.count_blocks()["pointed_dripstone"] == 2 and items(meadow) == {"pointed_dripstone": 2}


def test_scaffolding_reaches_out_six_blocks_and_breaks_without_its_foot(meadow, items, name):
    meadow.fill((0, 0, 0), (0, 4, 0), "scaffolding")
    meadow.fill((-7, 4, 0), (-1, 4, 0), "scaffolding")
    settle(meadow)
    assert meadow.terrain.block((-6, 4, 0)) == "scaffolding[bottom=true,distance=6,waterlogged=false]"
    assert meadow.terrain.block((-7, 0, 0)) == "scaffolding[bottom=false,distance=0,waterlogged=false]"
    assert name(meadow, (-7, 4, 0)) == "air"
    meadow.set_block((0, 0, 0), "air")
    meadow.step(30)
    assert meadow.terrain.count_blocks()["scaffolding"] == 1 and items(meadow) == {"scaffolding": 10}


def test_loose_scaffolding_over_a_fence_breaks_once(meadow, items):
    meadow.set_block((0, 0, 0), "oak_fence")
    meadow.set_block((0, 5, 0), "scaffolding")
    settle(meadow)
    assert items(meadow) == {"scaffolding": 1}


@pytest.mark.parametrize("length", [1, 6, 7, 12])
def test_only_the_tip_of_a_stalactite_hurts(meadow, length):
    meadow.fill((0, 2, 0), (0, 2 + length, 0), "pointed_dripstone[vertical_direction=down,thickness=middle]")
    meadow.set_block((0, 2, 0), "pointed_dripstone[vertical_direction=down]")
    meadow.set_block((0, 2 + length, 0), "air")
    mob = meadow.spawn("walker", at=(0.5, 0, 0.5))
    settle(meadow)
    assert 20 - meadow.health(mob) == max(length, 6)


@pytest.mark.parametrize(("layers", "lands"), [(1, True), (2, False), (5, False)])
def test_sand_takes_the_place_of_one_layer_of_snow_only(meadow, items, name, layers, lands):
    meadow.set_block((0, 0, 0), f"snow[layers={layers}]")
    meadow.set_block((0, 4, 0), "sand")
    settle(meadow)
    assert (name(meadow, (0, 0, 0)), items(meadow)) == (("sand", {}) if lands else ("snow", {"sand": 1}))
