"""Villagers get into beds from beside them, lie low, and get up where they can stand."""

import pytest

from mobkit.components import BoundingBox, Contact, Hurt

NIGHT = 'time = "midnight"\ntime_rate = 0'


def bed(sim, x, y, z):
    """With its foot at a cell, and its head to the east."""
    sim.set_block((x, y, z), "red_bed[part=foot,facing=east]")
    sim.set_block((x + 1, y, z), "red_bed[part=head,facing=east]")


def hut(sim, high=2):
    """Its room is from x = 1 to 5 and z = -2 to 2, with an opening to the west."""
    sim.fill((0, 0, -3), (8, 4, 3), "oak_planks")
    sim.fill((1, 0, -2), (5, high - 1, 2), "air")
    sim.fill((0, 0, 0), (0, 1, 0), "air")


def sleeps(sim, villager):
    return sim.holds(villager, "pose.action == 'sleep'")


def is_up(sim, villager):
    return sim.world.get(villager, BoundingBox).height == 1.95 and not sim.world.get(villager, Contact).buried


LAYOUTS = {
    "in the middle": (2, [(3, 0, 0)]),
    "a row against the wall": (2, [(4, 0, z) for z in range(-2, 3)]),
    "alcoves one block high": (2, [(6, 0, -1), (6, 0, 1)]),
    "bunks": (2, [(4, 0, -2), (4, 1, -2)]),
    "tall bunks": (3, [(4, 0, 2), (4, 2, 2)]),
    "sunk in the floor": (2, [(3, -1, 0)]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_everyone_sleeps_and_gets_up_unhurt(scene, layout):
    sim, (high, beds) = scene(NIGHT), LAYOUTS[layout]
    hut(sim, high)
    for foot in beds:
        bed(sim, *foot)
    villagers, hurts = [sim.spawn("villager", (-3.5, 0, z - 1.5)) for z in range(len(beds))], sim.heard(Hurt)
    sim.until(lambda: all(sleeps(sim, villager) for villager in villagers), 900)
    sim.step(100)
    assert sorted(map(sim.at, villagers)) == sorted((x + 1, y + 0.5625, z + 0.5) for x, y, z in beds)
    assert all(sim.world.get(villager, BoundingBox).height < 0.25 for villager in villagers)
    sim.set_time("day")
    for villager in villagers:
        sim.until(lambda villager=villager: not sleeps(sim, villager), 25)
        assert is_up(sim, villager) and sim.at(villager)[0] < 6
    sim.step(40)
    assert hurts == []


@pytest.mark.parametrize("cause", ["hit", "bed broken", "way in built over"])
def test_a_sleeper_who_is_woken_gets_up_in_the_room(scene, cause):
    sim = scene(NIGHT)
    hut(sim)
    bed(sim, 4, 0, 2)
    villager, hurts = sim.spawn("villager", (3.5, 0, 2.5)), sim.heard(Hurt)
    sim.until(lambda: sleeps(sim, villager), 200)
    sim.step(5)
    if cause == "bed broken":
        sim.fill((4, 0, 2), (5, 0, 2), "air")
    else:
        sim.fill((1, 0, 2), (3, 1, 2), "air" if cause == "hit" else "stone")
        sim.hurt(villager, 1, by=sim.spawn("walker", (2.5, 0, 0.5)))
    sim.step(2)
    x, y, z = sim.at(villager)
    assert is_up(sim, villager) and not sleeps(sim, villager) and 1 < x < 6 and y < 0.6 and -2 < z < 3
    sim.step(30)
    assert all(hurt.cause != "in_wall" for hurt in hurts)


def test_a_sleeper_is_not_pushed(scene):
    sim = scene(NIGHT)
    bed(sim, 0, 0, 0)
    villager = sim.spawn("villager", (0.5, 0, 1.5))
    sim.until(lambda: sleeps(sim, villager), 200)
    sim.spawn_many("walker", 3, at=(1.2, 0.5625, 0.4))
    sim.step(40)
    assert sleeps(sim, villager) and sim.at(villager) == (1, 0.5625, 0.5)


@pytest.mark.parametrize("wall", ["glass_pane", "oak_fence", "glass"])
def test_a_bed_behind_a_wall_is_given_up_for_one_that_can_be_used(scene, wall):
    sim = scene(NIGHT)
    sim.fill((-1, 0, -1), (2, int(wall != "oak_fence"), 1), wall)
    sim.fill((0, 0, 0), (1, 1, 0), "air")
    bed(sim, 0, 0, 0)
    bed(sim, 12, 0, 0)
    villager = sim.spawn("villager", (0.5, 0, 2.2))
    sim.until(lambda: sleeps(sim, villager), 600)
    assert sim.at(villager)[0] == 13


def test_it_goes_round_when_the_nearest_side_of_its_bed_is_shut_in(scene):
    sim = scene(NIGHT)
    sim.fill((-1, 0, -1), (3, 2, 1), "glass")
    sim.fill((0, 0, 0), (2, 1, 0), "air")
    sim.fill((1, 0, 1), (1, 1, 1), "air")
    bed(sim, 0, 0, 0)
    villager = sim.spawn("villager", (6.5, 0, 0.5))
    sim.until(lambda: sleeps(sim, villager), 200)
