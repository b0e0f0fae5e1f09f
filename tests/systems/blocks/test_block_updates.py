import numpy as np
import pytest

from mobkit.components import Exploded
from mobkit.terrain import Cell, Terrain, mend, paste


def name(sim, cell):
    return sim.terrain.block(cell).partition("[")[0]


def test_sand_hangs_until_it_is_updated_and_then_all_of_it_falls(scene):
    sim = scene('fill = [{ from = [0, 6, 0], to = [4, 8, 4], block = "sand" }]')
    sim.step(40)
    assert name(sim, (2, 6, 2)) == "sand"
    sim.set_block((-1, 6, 0), "stone")
    assert sim.until(sim.population, 5) == 3
    sim.step(100)
    assert sim.population() == {}
    assert (sim.terrain.read((0, 0, 0), (5, 3, 5)) == sim.terrain.palette.number("sand")).all()
    assert sim.terrain.count_blocks()["sand"] == 75


@pytest.mark.parametrize(
    ("under", "lands"), [("torch", False), ("oak_slab", False), ("short_grass", True), ("water", True), ("air", True)]
)
def test_a_falling_block_lands_or_breaks(scene, under, lands):
    sim = scene(f'fill = [{{ from = [0, 0, 0], block = "{under}" }}]')
    sim.set_block((0, 5, 0), "gravel")
    sim.step(60)
    assert (name(sim, (0, 0, 0)) == "gravel") == lands
    assert [sim.holds(item, 'item_stack.item == "gravel"') for item in sim.all("item")] == [True] * (not lands)


@pytest.mark.parametrize(("height", "limit"), [(30, 601), (100, 101)])
def test_a_block_that_never_lands_becomes_an_item(meadow, height, limit):
    block = meadow.spawn("falling_block", at=(0.5, height, 0.5), components={"Motion": {"gravity": 0}})
    assert meadow.until(lambda: block not in meadow.world, 700) == limit
    assert meadow.population() == {"item": 1}


def test_an_anvil_crushes_and_a_helmet_helps(meadow):
    bare = meadow.spawn("walker", at=(0.5, 0, 0.5))
    helmeted = meadow.spawn("walker", at=(5.5, 0, 0.5), equipment={"head": "leather_helmet"})
    for x in (0, 5):
        meadow.set_block((x, 5, 0), "anvil")
    meadow.step(30)
    assert (meadow.health(bare), meadow.health(helmeted)) == pytest.approx((12, 14), abs=0.1)


@pytest.mark.parametrize(("fluid", "reach", "delay"), [("water", 7, 5), ("lava", 3, 30)])
def test_a_fluid_spreads_to_a_diamond_and_dries_up_without_its_source(meadow, fluid, reach, delay):
    meadow.set_block((0, 0, 0), fluid)
    assert meadow.until(lambda: name(meadow, (reach, 0, 0)) == fluid, 200) == reach * delay + 1
    meadow.step(3 * delay)
    assert meadow.terrain.count_blocks()[fluid] == 2 * reach * (reach + 1) + 1
    assert meadow.terrain.block((1, 0, -1)) == f"{fluid}[level={2 if fluid == 'water' else 4}]"
    meadow.set_block((0, 0, 0), "air")
    meadow.step(10 * delay)
    assert fluid not in meadow.terrain.count_blocks()


def test_water_makes_for_the_nearest_drop_and_falls(meadow):
    meadow.fill((3, -4, 0), (3, -1, 0), "air")
    meadow.set_block((0, 0, 0), "water")
    meadow.step(80)
    assert meadow.terrain.count_blocks()["water"] == 8
    assert meadow.terrain.block((3, -4, 0)) == "water[level=8]"


def test_two_springs_make_a_third(meadow):
    meadow.fill((0, -1, 0), (2, -1, 0), "water")
    meadow.set_block((1, -1, 0), "air")
    meadow.step(20)
    assert meadow.terrain.block((1, -1, 0)) == "water[level=0]"


@pytest.mark.parametrize(("lava", "result"), [("lava", "obsidian"), ("lava[level=2]", "cobblestone")])
def test_water_hardens_lava(scene, lava, result):
    sim = scene(f'fill = [{{ from = [0, -1, 0], block = "{lava}" }}]')
    sim.set_block((0, 0, 0), "water")
    sim.step(40)
    assert name(sim, (0, -1, 0)) == result


def test_snow_settles_in_the_open_but_not_under_a_roof_or_by_a_torch(scene):
    sim = scene("""
        weather = "snow"
        fill = [{ from = [0, 4, 0], to = [9, 4, 9], block = "glass" }, { from = [-12, 0, -12], block = "torch" }]
    """)
    sim.step(16_000)
    snow = sim.terrain.read((-24, 0, -24), (24, 6, 24)) == sim.terrain.palette.number("snow")
    assert snow[:, 0].mean() > 0.8 and snow[24:34, 5, 24:34].mean() > 0.8
    assert not snow[24:34, 0, 24:34].any() and not snow[10:15, 0, 10:15].any()


def test_tnt_goes_off_after_four_seconds_and_leaves_a_crater_and_its_drops(meadow):
    blasts, before = meadow.heard(Exploded), sum(meadow.terrain.count_blocks().values())
    meadow.spawn("tnt", at=(0.5, 0, 0.5))
    assert meadow.until(lambda: blasts, 100) == 80
    broken = before - sum(meadow.terrain.count_blocks().values())
    assert 40 < broken < 140 and meadow.population() == {"item": broken}


@pytest.mark.parametrize(("distance", "damage"), [(0, 57), (4, 22), (7.9, 1.35), (8.1, 0)])
def test_a_blast_hurts_and_throws_by_distance(meadow, distance, damage):
    mob = meadow.spawn("walker", at=(distance, 5, 0), components={"Health": {"points": 100}})
    meadow.explode((0, 5, 0), 4)
    assert 100 - meadow.health(mob) == pytest.approx(damage, abs=0.01)
    assert np.linalg.norm(meadow.speed(mob)) == pytest.approx(max(1 - distance / 8, 0))


def test_cover_shelters_from_a_blast(meadow):
    meadow.fill((2, 0, -3), (2, 4, 3), "obsidian")
    meadow.fill((-2, 0, -3), (-2, 0, 3), "obsidian")
    hidden, half_hidden, exposed = (meadow.spawn("walker", at=at) for at in ((4, 0, 0), (-4, 0, 0), (0, 0, 4)))
    meadow.explode((0, 1, 0), 3)
    assert meadow.health(hidden) == 19 > meadow.health(half_hidden) > meadow.health(exposed)
    assert meadow.terrain.count_blocks()["obsidian"] == 42


def test_water_keeps_a_blast_from_breaking_blocks(meadow):
    meadow.set_block((0, -1, 0), "water")
    before = meadow.terrain.count_blocks()
    meadow.explode((0.5, -0.5, 0.5), 4)
    assert meadow.terrain.count_blocks() == before


def test_one_blast_lights_the_next(meadow):
    meadow.set_block((2, 0, 0), "tnt")
    blasts = meadow.heard(Exploded)
    meadow.explode((0.5, 0.5, 0.5), 4)
    assert 10 <= meadow.until(lambda: len(blasts) == 2, 40) <= 31


def test_light_is_right_after_blasts_floods_and_falls(scene):
    sim = scene("""fill = [
        { from = [-22, 0, -22], to = [22, 6, 22], block = "oak_planks" },
        { from = [-21, 0, -21], to = [21, 5, 21], block = "air" },
        { from = [-20, 7, -20], to = [20, 7, 0], block = "sand" },
        { from = [-20, 7, 5], to = [-10, 7, 20], block = "water" },
        { from = [10, 7, 5], to = [20, 7, 20], block = "lava" },
        { from = [-20, 0, 2], to = [20, 0, 2], block = "torch" },
    ]""")
    for x, z in np.random.default_rng(0).uniform(-20, 20, (25, 2)):
        sim.spawn("tnt", at=(x, 5, z), components={"Explosive": {"fuse": int(abs(x)) // 4 + 1}})
    sim.step(200)
    low, high = sim.terrain.origin, Cell(24, 40, 24)
    fresh = Terrain(low, sim.terrain.size)
    fresh.palette = sim.terrain.palette
    paste(fresh, low, sim.terrain.read(low, high))
    mend(fresh, low, high)
    assert np.array_equal(sim.terrain.read_light(low, high), fresh.read_light(low, high))


@pytest.mark.parametrize(
    ("time", "weather", "light"),
    [("noon", "clear", 15), ("noon", "rain", 12), ("noon", "thunder", 10), ("midnight", "clear", 4)],
)
def test_an_entity_is_lit_by_its_cell_the_hour_and_the_weather(meadow, time, weather, light):
    meadow.set_time(time)
    meadow.set_weather(weather)
    meadow.set_block((10, 0, 0), "torch")
    meadow.set_block((-10, 0, 0), "stone")
    lit = [meadow.evaluate(meadow.spawn("arrow", at=(x, 0.5, 0.5)), "light") for x in (-5.5, 11.5, -9.5)]
    assert lit == [light, max(light, 13), 0]


def test_day_turns_to_night_and_back_at_the_games_hours(meadow):
    mob = meadow.spawn("walker", at=(0, 0, 0))
    meadow.set_time(12_000)
    assert meadow.until(lambda: meadow.holds(mob, "night"), 1000) == pytest.approx(540, abs=5)
    meadow.set_time(23_000)
    assert meadow.until(lambda: meadow.holds(mob, "day"), 1000) == pytest.approx(460, abs=5)
