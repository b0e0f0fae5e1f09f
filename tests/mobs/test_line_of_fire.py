"""Mobs do not harm their own side, and still fight."""

import math

import pytest

from mobkit.components import Hurt

ARENA = """
time = "midnight"
time_rate = 0
[mobs.dummy]
extends = "player"
attributes = { health = 100000, knockback_resistance = 1 }
[mobs.post]
extends = "cow"
attributes = { speed = 0, health = 1000 }
[mobs.witch]
targets = [{ do = "nearest", of = "player" }]
goals = [{ do = "shoot", projectile = "potion", launch_speed = 0.9, range = 10 }]
"""


def fight(scene, kind, places, others=(), ticks=600, quirks=False):
    """How many shots hit the target, and how many hit anyone else."""
    sim = scene("quirks = true" * quirks + ARENA)
    target, hurts = sim.spawn("dummy", at=(0, 0, 0)), sim.heard(Hurt)
    for name, place in [*((kind, place) for place in places), *others]:
        sim.spawn(name, at=place)
    sim.step(ticks)
    struck = [hurt.entity for hurt in hurts if hurt.cause == "projectile"]
    return struck.count(target), len(struck) - struck.count(target)


RING = [(9 * math.cos(turn * math.tau / 12), 0, 9 * math.sin(turn * math.tau / 12)) for turn in range(12)]
FILE = [(x, 0, 0) for x in range(5, 13)]
BLOCK = [(x, 0, z) for x in range(8, 12) for z in range(-2, 3)]


@pytest.mark.parametrize("kind", ["skeleton", "pillager", "breeze"])
@pytest.mark.parametrize("places", [RING, FILE, BLOCK], ids=["ring", "file", "block"])
def test_a_crowd_of_archers_hits_only_its_target(scene, kind, places):
    hits, strays = fight(scene, kind, places)
    assert strays == 0 and hits >= 20  # The hurt cooldown lets 60 land at most.


@pytest.mark.parametrize("x", [7, 3, 1.5, -1.5, -3])
def test_an_archer_steps_aside_from_a_bystander_before_or_behind_its_target(scene, x):
    hits, strays = fight(scene, "pillager", [(8, 0, 0)], [("post", (x, 0, 0))])
    assert strays == 0 and hits >= 7  # of 11 shots


def test_with_quirks_it_shoots_through(scene):
    _, strays = fight(scene, "pillager", [(8, 0, 0)], [("post", (2, 0, 0))], ticks=150, quirks=True)
    assert strays >= 2


def test_it_shoots_past_zombies_that_are_on_their_way(scene):
    zombies = [("zombie", (20, 0, z)) for z in range(-6, 7, 3)]
    hits, strays = fight(scene, "skeleton", [(10, 0, z) for z in (-4, 0, 4)], zombies)
    assert strays == 0 and hits >= 3


def test_it_does_not_hold_fire_for_another_enemy(scene):
    sim = scene(ARENA)
    sim.fill((-3, 0, -1), (9, 2, 1), "stone")
    sim.fill((-2, 0, 0), (8, 2, 0), "air")
    near, _, hurts = sim.spawn("dummy", at=(1.5, 0, 0.5)), sim.spawn("dummy", at=(0.5, 0, 0.5)), sim.heard(Hurt)
    sim.spawn("pillager", at=(7.5, 0, 0.5))
    sim.step(300)
    assert sum(hurt.entity == near for hurt in hurts) >= 4


def test_it_says_for_whom_it_holds_fire_and_splashes_no_bystander(scene):
    sim = scene(ARENA)
    _, cow, witch = (sim.spawn(kind, at=(x, 0, 0)) for kind, x in (("dummy", 0), ("post", -2), ("witch", 8)))
    sim.step(200)
    assert sim.holds(witch, "holds_fire_for.kind == 'post'") and sim.all("potion") == []
    sim.remove(cow)
    sim.until(lambda: sim.all("potion"), 40)


def test_a_roar_spares_its_own_kind(scene):
    sim = scene(ARENA)
    target, hurts = sim.spawn("dummy", at=(0, 0, 0)), sim.heard(Hurt)
    sim.set(target, "Equipment", off_hand="shield")
    for kind, place in (("ravager", (2.5, 0, 0)), ("ravager", (0, 0, 2.5))):
        sim.spawn(kind, at=place)
    sim.step(120)
    assert {hurt.entity for hurt in hurts} == {target} and 6 in [hurt.amount for hurt in hurts]
