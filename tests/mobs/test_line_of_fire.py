"""Mobs do not harm their own side, and still fight."""

import math

import pytest

from mobkit import Mob
from mobkit.components import Hurt
from mobkit.lab.audit import Auditor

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


def test_a_shot_is_aimed_where_one_who_is_in_the_air_will_be(scene):
    sim = scene(ARENA)
    archer, flier = sim.spawn("post", at=(-12, 0, 0)), sim.spawn("dummy", at=(0, 0, 0))
    sim.step(3)
    assert sim.world.view(Mob, archer).mark_on(sim.world.view(Mob, flier), 1.6) == pytest.approx((0, 0.9, 0))
    sim.set(flier, "Velocity", y=0.8, z=0.4)
    sim.step(2)
    mark = sim.world.view(Mob, archer).mark_on(sim.world.view(Mob, flier), 1.6)
    sim.step(8)  # 12 blocks, at 1.6 a tick
    assert (mark.x, mark.y - 0.9, mark.z) == pytest.approx(sim.at(flier), abs=0.01) and mark.z > 1


def test_a_gust_does_not_burst_on_another(scene):
    sim = scene(ARENA)
    for side in (-1, 1):
        sim.set(sim.spawn("wind_charge", at=(4 * side, 5, 0)), "Velocity", x=-0.5 * side)
    sim.step(14)
    assert len(sim.all("wind_charge")) == 2


def test_an_archer_on_a_roof_does_not_circle_out_of_sight(scene):
    sim = scene(ARENA)
    sim.fill((-6, 0, -8), (6, 2, -1), "stone")
    target, archer = sim.spawn("dummy", at=(0.5, 0, 1.8)), sim.spawn("skeleton", at=(0.5, 3, -0.5))
    for _ in range(120):
        sim.step(5)
        assert sim.at(archer)[1] == 3 and sim.world.view(Mob, archer).can_see(sim.world.view(Mob, target))


def test_an_archer_on_a_slow_mount_covers_ground_as_it_circles(scene):
    sim = scene(ARENA + '[mobs.nag]\nextends = "horse"\nattributes.speed = 0.11')
    sim.spawn("dummy", at=(0, 0, 0))
    nags = [sim.spawn("nag", at=place, passengers=["skeleton"]) for place in ((10, 0, 0), (0, 0, 10), (-7, 0, -7))]
    auditor = Auditor(sim)
    starts, furthest = [sim.at(nag) for nag in nags], [0.0] * 3
    for _ in range(100):
        sim.step(10)
        furthest = [max(far, math.dist(sim.at(nag), at)) for far, nag, at in zip(furthest, nags, starts, strict=True)]
    assert min(furthest) > 1.5 and auditor.incidents == []


def test_a_spent_arrow_that_a_blast_throws_is_not_blamed_on_its_archer(scene):
    sim = scene(ARENA)
    archer, victim, hurts = sim.spawn("post", at=(-15, 0, 0)), sim.spawn("dummy", at=(9.2, 3, 0.5)), sim.heard(Hurt)
    sim.fill((9, 2, 0), (9, 2, 0), "obsidian"), sim.fill((0, 3, 0), (0, 3, 0), "obsidian")
    sim.set_block((2, 4, 0), "glass")
    sim.set(sim.spawn("arrow", at=(2.1, 5.2, 0.5)), "Projectile", owner=archer)
    sim.step(20)
    sim.set(sim.spawn("tnt", at=(0.5, 4, 0.5)), "Explosive", fuse=1)
    sim.set(victim, "BoundingBox", height=8)
    sim.step(40)
    assert [hurt.by for hurt in hurts if hurt.cause == "projectile"] == [0]


@pytest.mark.parametrize("mount", ["pig", "horse"])
def test_a_mount_is_no_shield_for_its_rider(scene, mount):
    sim = scene(ARENA + f'[mobs.steed]\nextends = "{mount}"\ngoals = []\nattributes = {{ speed = 0, health = 1000 }}')
    steed, hurts = sim.spawn("steed", at=(0, 0, 0), passengers=["dummy"]), sim.heard(Hurt)
    sim.spawn("pillager", at=(7, 0, 0))
    sim.step(600)
    assert sum(hurt.entity in sim.passengers(steed) for hurt in hurts) >= 6  # of 11 shots
