"""Mobs get to air in time, leave currents and ponds, and go back to water if they need it."""

import pytest

from mobkit.components import Breath, Contact, Hurt

NIGHT = 'time = "midnight"\ntime_rate = 0\n'
SWIMMERS = ["villager", "cow", "wolf", "chicken", "horse", "spider", "armadillo", "piglin", "bee", "slime", "dolphin"]


def pond(scene, cover=None, text="", **options):
    sim = scene(NIGHT + text, **options)
    sim.fill((-12, -5, -12), (12, -1, 12), "water")
    if cover:
        sim.fill((-12, -1, -12), (12, -1, 12), cover)
    return sim


def harm(events):
    return sorted({(event.entity, str(event.cause)) for event in events})


@pytest.mark.parametrize("kind", SWIMMERS)
def test_a_crowd_under_ice_finds_the_one_hole(scene, kind):
    sim = pond(scene, "packed_ice")
    sim.fill((6, -1, 6), (7, -1, 7), "water")
    crowd = [sim.spawn(kind, at=(x, -4, z)) for x, z in ((0, 0), (-3.5, 4.5), (2.3, -2.9), (10, 0), (0.5, 10.5))]
    for each in crowd:
        sim.set(each, "Breath", air=300)
    hurts = sim.heard(Hurt)
    sim.step(900)
    assert harm(hurts) == []


@pytest.mark.parametrize("kind", ["villager", "cow", "wolf", "dolphin"])
def test_the_way_to_air_may_lead_down_and_round_corners(scene, kind):
    sim = scene(NIGHT)
    sim.fill((0, -5, 0), (0, -3, 0), "water")  # a pocket, right beside the shaft but for one block of earth
    sim.fill((0, -6, 0), (0, -5, 3), "water")
    sim.fill((0, -6, 3), (2, -5, 3), "water")
    sim.fill((2, -6, 0), (2, -5, 3), "water")
    sim.fill((2, -6, 0), (2, -1, 0), "water")
    it, hurts = sim.spawn(kind, at=(0.5, -4, 0.5)), sim.heard(Hurt)
    sim.set(it, "Breath", air=300)
    sim.step(60)
    assert "the mob is swimming for air" in [each.reason for each in sim.explain(it).candidates] or kind != "wolf"
    sim.step(400)
    assert harm(hurts) == []


def test_an_order_goes_on_after_a_breath(scene):
    sim = pond(scene)
    it, hurts = sim.spawn("dolphin", at=(-10.5, -5, 0.5)), sim.heard(Hurt)
    sim.set(it, "Breath", air=60)
    sim.walk_to(it, (10.5, -5, 0.5), speed=0.5)
    sim.until(lambda: sim.route(it).status == "arrived", 900)
    assert sim.at(it)[0] > 10 and sim.world.get(it, Breath).air > 3000 and hurts == []


@pytest.mark.parametrize(("length", "reached"), [(8, True), (24, False)])
def test_a_route_dives_no_further_than_breath_allows(scene, length, reached):
    sim = scene()
    sim.fill((-15, 0, -24), (length - 12, 5, 23), "stone")
    sim.fill((-15, 0, 0), (length - 12, 1, 0), "air")
    sim.fill((-14, 0, 0), (length - 13, 1, 0), "oak_sign")
    sim.fill((-13, 0, 0), (length - 14, 1, 0), "water")
    ends = (-17.5, 0, 0.5), (length - 9.5, 0, 0.5)
    path = sim.find_path("cow", *ends, max_range=64)
    assert path.reached == reached and sim.find_path("zombie", *ends, max_range=64).reached
    assert reached or path.why == "the way there is under water for more than the 12 blocks that its breath allows"


def test_dolphins_that_live_by_an_ice_sheet_never_drown(scene):
    sim = pond(scene, "packed_ice")
    sim.fill((-12, -1, -12), (-9, -1, 12), "water")
    pod, hurts = [sim.spawn("dolphin", at=(-10, -3, z)) for z in range(-9, 10, 3)], sim.heard(Hurt)
    furthest = -12
    for _ in range(60):
        sim.step(100)
        furthest = max(furthest, *(sim.at(each)[0] for each in pod))
    assert hurts == [] and furthest > 0


def stream(scene, text=""):
    """It runs east between banks, and over a fall at x = 7."""
    sim = scene(NIGHT + text)
    sim.fill((-10, 0, -10), (6, 9, 10), "stone")
    sim.fill((0, 9, -1), (6, 9, 1), "air")
    sim.fill((7, -1, -10), (16, -1, 10), "air")
    sim.fill((0, 9, -1), (0, 9, 1), "water")
    sim.step(80)
    return sim


@pytest.mark.parametrize("kind", ["villager", "cow", "chicken", "zombie", "spider", "frog", "iron_golem"])
def test_a_mob_climbs_out_of_a_stream_before_the_fall(scene, kind):
    sim = stream(scene)
    crowd = [sim.spawn(kind, at=(x, 9, 0.5)) for x in (1, 2.5, 4)]
    sim.step(200)
    assert min(sim.at(each)[1] for each in crowd) >= 9
    assert [each for each in crowd if sim.world.get(each, Contact).water_depth and kind != "frog"] == []


@pytest.mark.parametrize("kind", ["villager", "zombie"])
def test_with_quirks_the_stream_carries_it_over(scene, kind):
    sim = stream(scene, "quirks = true")
    it = sim.spawn(kind, at=(2.5, 9, 0.5))
    sim.until(lambda: sim.at(it)[1] < 8, 300)


def test_a_mob_in_the_middle_of_a_lake_swims_ashore(scene):
    sim = scene(NIGHT, terrain='{ kind = "flat", origin = [-48, -8, -48], size = [96, 16, 96] }')
    sim.fill((-40, -4, -40), (40, -1, 40), "water")
    afloat = {sim.spawn(kind, at=(x, -1, 0)) for x, kind in enumerate(["cow", "villager", "chicken", "piglin"])}
    hurts = sim.heard(Hurt)
    for _ in range(100):
        sim.step(20)
        afloat = {each for each in afloat if sim.holds(each, "in_water or not on_ground")}
    assert afloat == set() and hurts == []


@pytest.mark.parametrize("kind", ["cod", "nautilus", "dolphin"])
def test_a_stranded_swimmer_flops_back(scene, kind):
    sim = pond(scene)
    crowd, hurts = [sim.spawn(kind, at=(15, 0, z)) for z in (-6, 0, 6)], sim.heard(Hurt)
    sim.step(500)
    assert hurts == [] and all(sim.at(each)[0] < 13 for each in crowd)


def test_an_axolotl_finds_water_round_a_wall_before_it_dries_out(scene):
    sim = scene(NIGHT)
    sim.fill((-16, -2, -2), (-13, -1, 2), "water")
    sim.fill((-5, 0, -6), (-5, 2, 6), "stone")
    it = sim.spawn("axolotl", at=(0, 0, 0))
    sim.set(it, "Breath", air=1500)
    sim.until(lambda: sim.holds(it, "in_water"), 1200)


def test_an_axolotl_leaves_a_stream_for_the_pond_and_not_for_the_bank(scene):
    sim = pond(scene)
    for level in range(7):
        sim.set_block((level - 19, -1, 0), f"water[level={level}]")
    axolotl = sim.spawn("axolotl", at=(-16.5, 0, 1.5))
    sim.until(lambda: sim.at(axolotl)[0] > -12 and sim.holds(axolotl, "in_water"), 300)
