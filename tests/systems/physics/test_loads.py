"""A mount plans and fits with its riders, and jumps by itself no higher than others do."""

import math

import pytest

from mobkit.components import Contact, Hurt, Vehicle

STACK = [{"mob": "walker", "passengers": ["walker"]}]


def wall_with_arches(sim):
    """Across x = 3, with arches 2 high at z = 0, 4 high at z = 6 and 5 high at z = 12."""
    sim.fill((3, 0, -24), (3, 7, 23), "stone")
    for z, high in ((0, 2), (6, 4), (12, 5)):
        sim.fill((3, 0, z), (3, high - 1, z), "air")


def crossing(sim, mob):
    sim.until(lambda: sim.at(mob)[0] > 3.5, 400)
    return math.floor(sim.at(mob)[2])


@pytest.mark.parametrize(("passengers", "arch"), [([], 0), (["walker"], 6), (STACK, 12)])
def test_a_mount_takes_the_arch_that_all_on_it_fit_through(meadow, passengers, arch):
    wall_with_arches(meadow)
    mount, hurts = meadow.spawn("walker", (-2.5, 0, 0.5), passengers=passengers), meadow.heard(Hurt)
    meadow.walk_to(mount, (7.5, 0, 0.5))
    assert crossing(meadow, mount) == arch and hurts == []


def test_it_plans_again_when_someone_mounts(meadow):
    wall_with_arches(meadow)
    mount, rider = meadow.spawn("walker", (-4.5, 0, 0.5)), meadow.spawn("walker", (-9.5, 0, 0.5))
    meadow.walk_to(mount, (7.5, 0, 0.5))
    meadow.step(10)
    meadow.mount(rider, mount)
    meadow.step(2)
    assert max(z for _, _, z in meadow.route(mount).nodes) > 6


def test_explain_gives_the_height_with_the_rider(meadow):
    meadow.fill((3, 2, -24), (3, 7, 23), "stone")
    mount = meadow.spawn("walker", (0.5, 0, 0.5), passengers=["walker"])
    meadow.walk_to(mount, (7.5, 0, 0.5))
    meadow.step(2)
    assert "is 2 high, and it needs 3.41" in meadow.route(mount).why


def test_a_lintel_stops_a_mount_that_is_driven_at_it(meadow):
    wall_with_arches(meadow)
    mount, hurts = meadow.spawn("walker", (0.5, 0, 0.5), passengers=["walker"]), meadow.heard(Hurt)
    meadow.drive(mount, forward=1, yaw=-90)
    meadow.step(40)
    assert meadow.at(mount)[0] == pytest.approx(2.7) and hurts == []


def test_a_rider_with_no_headroom_gets_off_unhurt(meadow):
    meadow.fill((-3, 2, -3), (3, 3, 3), "stone")
    pig, hurts = meadow.spawn("pig", (0.5, 0, 0.5), passengers=["walker"]), meadow.heard(Hurt)
    meadow.step(20)
    assert meadow.passengers(pig) == [] and hurts == []


def test_a_rider_gets_off_onto_the_ledge_and_not_over_the_drop(scene):
    sim = scene("mobs.statue.body = { width = 1.4, height = 6 }")
    sim.set_block((0, 9, 0), "stone")
    mount, hurts = sim.spawn("statue", (1.5, 10, 1.5), passengers=["walker"]), sim.heard(Hurt)
    [rider] = sim.passengers(mount)
    sim.step(2)
    sim.dismount(rider)
    sim.remove(mount)
    sim.step(40)
    assert sim.at(rider)[1] == 10 and hurts == []


@pytest.mark.parametrize("wall", ["oak_fence", "stone"])
def test_a_rider_gets_off_on_its_mounts_side_of_a_wall(scene, wall):
    sim = scene("mobs.bus = { body = { width = 0.7, height = 2.2 }, components.Vehicle.seats = 3 }")
    sim.fill((-5, 0, 1), (5, 0, 1), wall)
    sim.spawn("bus", (0.5, 0, 0.65), yaw=0, passengers=["walker"] * 3)
    sim.step(2)
    for rider in sim.all("walker"):
        sim.dismount(rider)
    sim.step(30)
    assert all(sim.at(rider)[2] < 1.1 and not sim.world.get(rider, Contact).buried for rider in sim.all("walker"))


def test_a_horse_jumps_a_fence_only_for_its_rider(meadow):
    meadow.fill((3, 0, -24), (3, 0, 23), "oak_fence")
    horse = meadow.spawn("horse", (0.5, 0, 0.5), components={"Attributes": {"jump_strength": 0.6}})
    assert not meadow.find_path("horse", (0.5, 0, 0.5), (7.5, 0, 0.5)).reached
    meadow.walk_to(horse, (7.5, 0, 0.5))
    meadow.step(60)
    assert meadow.route(horse).status == "no_route" and meadow.at(horse)[0] < 3
    meadow.world.get(horse, Vehicle).saddled = True
    meadow.mount(player := meadow.spawn("player", (0.5, 0, 0.5)), horse)
    meadow.walk_to(player, (7.5, 0, 0.5))
    meadow.until(lambda: meadow.at(horse)[0] > 7, 200)


@pytest.mark.parametrize("quirks", ["false", "true"])
def test_only_with_quirks_do_frogs_jump_out_of_a_pen(scene, quirks):
    sim = scene(f"quirks = {quirks}")
    sim.fill((-3, 0, -3), (3, 0, 3), "oak_fence")
    sim.fill((-2, 0, -2), (2, 0, 2), "air")
    frogs, jumped, escaped = [sim.spawn("frog", (x + 0.5, 0, 0.5)) for x in range(-2, 3)], False, False
    for _ in range(300):
        sim.step(4)
        jumped |= any(sim.at(frog)[1] > 0.8 for frog in frogs)
        escaped |= any(max(abs(sim.at(frog)[0] - 0.5), abs(sim.at(frog)[2] - 0.5)) > 3 for frog in frogs)
    assert jumped and escaped == (quirks == "true")


def test_a_slime_does_not_hop_from_a_bale_over_the_fence(meadow):
    meadow.fill((2, 0, -24), (2, 0, 23), "oak_fence")
    meadow.fill((-3, 0, -24), (0, 0, 23), "hay_block")
    slimes = [meadow.spawn("tiny_slime", (0.5 + 0.1 * z, 1, z)) for z in range(8)]
    meadow.spawn("player", (6.5, 0, 4.5))
    meadow.step(300)
    assert all(1 < meadow.at(slime)[0] < 2.4 for slime in slimes)


def test_a_wall_stops_a_narrow_mount_short_for_its_rider(meadow):
    wall_with_arches(meadow)
    chicken = meadow.spawn("chicken", (0.5, 0, 3.5), passengers=["walker"])
    meadow.drive(chicken, forward=1, yaw=-90)
    meadow.step(40)
    assert meadow.at(chicken)[0] == pytest.approx(2.7) and meadow.passengers(chicken)
