"""What a blast deals, by distance, cover, difficulty and armour."""

import itertools
import math

import numpy as np
import pytest

from mobkit.components import Exploded, Hurt

STURDY = {"Health": {"points": 1000, "maximum": 1000}}
IRON = {"head": "iron_helmet", "chest": "iron_chestplate", "legs": "iron_leggings", "feet": "iron_boots"}
DIAMOND = {slot: piece.replace("iron", "diamond") for slot, piece in IRON.items()}
OBSIDIAN = 'time = "midnight"\nfill = [{ from = [-12, -1, -12], to = [12, -1, 12], block = "obsidian" }]\n'


def blast_damage(power, distance, exposure=1.0):
    impact = (1 - distance / (2 * power)) * exposure
    return 7 * power * (impact**2 + impact) + 1 if distance <= 2 * power else 0


def scaled(amount, difficulty):
    return {"peaceful": 0, "easy": min(amount, amount / 2 + 1), "normal": amount, "hard": 1.5 * amount}[difficulty]


def blasted(hurts):
    return {hurt.entity: hurt.amount for hurt in hurts if hurt.cause == "explosion"}


@pytest.mark.parametrize("power", [1, 3, 4, 6])
@pytest.mark.parametrize("centre", [(0, 0, 0), (0.5, 0, 0.5), (-1, 1, 2), (0.37, 0.001, -0.81)])
def test_damage_and_throw_fall_off_with_distance(scene, power, centre):
    sim, random = scene(OBSIDIAN), np.random.default_rng(power)
    places = [(x, 0, z) for x, z in [*itertools.product(range(-9, 10, 3), (-2, 0, 1)), *random.uniform(-9, 9, (20, 2))]]
    mobs = {sim.spawn("walker", at=place, components=STURDY): np.array(place) for place in places}
    sim.explode(centre, power)
    for mob, place in mobs.items():
        distance, eyes = math.dist(place, centre), place + (0, 0.85 * 1.95, 0) - centre
        assert 1000 - sim.health(mob) == pytest.approx(blast_damage(power, distance)), place
        assert sim.speed(mob) == pytest.approx(max(1 - distance / (2 * power), 0) * eyes / np.linalg.norm(eyes)), place


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_blast_on_a_wall_reaches_one_side_in_full_and_the_other_not_at_all(scene, way):
    sim, (x, z) = scene(OBSIDIAN), way
    sim.fill((-5 * abs(z), 0, -5 * abs(x)), (5 * abs(z), 5, 5 * abs(x)), "obsidian")
    face = np.array([0.5 + x / 2, 0, 0.5 + z / 2])
    near, behind = (
        sim.spawn("walker", at=(face + np.multiply(gap, (x, 0, z))).tolist(), components=STURDY) for gap in (2, -2)
    )
    sim.explode(face.tolist(), 3)
    assert (1000 - sim.health(near), 1000 - sim.health(behind)) == pytest.approx((blast_damage(3, 2), 1))


@pytest.mark.parametrize(
    ("cover", "top"), [("obsidian", 1), ("stone_slab", 0.5), ("white_carpet", 1 / 16), ("water", 0)]
)
@pytest.mark.parametrize("height", [0, 0.5, 1])
def test_low_cover_hides_its_share_of_a_body(scene, cover, top, height):
    sim = scene(OBSIDIAN)
    sim.fill((2, 0, -5), (2, 0, 5), cover)
    player = sim.spawn("player", at=(3.5, 0, 0), components=STURDY)
    sim.explode((0, height, 0), 4, breaks_blocks=False)
    # A player is sampled in 3 columns from front to back and 5 rows. The line to each is lowest at a face of the cover.
    points = itertools.product(3.2 + 0.6 * np.arange(3) / 2.2 + (1 - 2 / 2.2) / 2, 1.8 * np.arange(5) / 4.6)
    seen = [min(height + (y - height) * face / x for face in (2, 3)) >= top for x, y in points]
    assert 1000 - sim.health(player) == pytest.approx(blast_damage(4, math.hypot(3.5, height), np.mean(seen)))


@pytest.mark.parametrize("difficulty", ["peaceful", "easy", "normal", "hard"])
@pytest.mark.parametrize(("source", "power"), [("creeper", 3), ("tnt", 4), ("fireball", 1)])
def test_every_blast_goes_by_difficulty_against_players_only(scene, source, power, difficulty):
    sim = scene(f'difficulty = "{difficulty}"\n{OBSIDIAN}')
    hurts, blasts = sim.heard(Hurt), sim.heard(Exploded)
    wearers = [("walker", {}, 0, 0), ("player", {}, 0, 0), ("player", IRON, 15, 0), ("player", DIAMOND, 20, 8)]
    places = [(1.25, 0, 0), (-1.25, 0, 0), (0, 0, 1.25), (0, 0, -1.25)]
    victims = [
        sim.spawn(kind, at=at, equipment=gear, components=STURDY)
        for (kind, gear, *_), at in zip(wearers, places, strict=True)
    ]
    bomb = sim.spawn(source, at=(0, 0.5, 0), velocity=(0, -0.5, 0))
    if source == "creeper":
        sim.hurt(bomb, 0, by=victims[0])
        sim.teleport(bomb, (0, 0, 0))
    fuse = sim.until(lambda: blasts, 100)

    [blast] = blasts
    assert blast.power == power and fuse == pytest.approx({"creeper": 30, "tnt": 80, "fireball": 1}[source], abs=1)
    for victim, place, (kind, _, armour, toughness) in zip(victims, places, wearers, strict=True):
        raw = blast_damage(power, math.dist(place, (blast.x, blast.y, blast.z)))
        raw = scaled(raw, difficulty) if kind == "player" else raw
        stopped = np.clip(armour - raw / (2 + toughness / 4), armour / 5, 20) / 25
        assert blasted(hurts).get(victim, 0) == pytest.approx(raw * (1 - stopped))


@pytest.mark.parametrize("start", [(0, 0, 0), (0.5, 0, 0.5), (0.21, 0, -0.68)])
def test_a_creeper_that_walks_up_deals_about_eighteen(scene, start):
    sim = scene('time = "midnight"')
    player, hurts, blasts = sim.spawn("player", at=(7, 0, 0), components=STURDY), sim.heard(Hurt), sim.heard(Exploded)
    sim.spawn("creeper", at=start)
    sim.until(lambda: blasts, 200)
    distance = math.dist((7, 0, 0), (blasts[0].x, blasts[0].y, blasts[0].z))
    assert 2.5 < distance < 3 and blasted(hurts)[player] == pytest.approx(blast_damage(3, distance))


@pytest.mark.parametrize(("height", "fuse"), [(0, 30), (8, 19), (20, 5)])
def test_a_fall_shortens_a_creepers_fuse(scene, height, fuse):
    sim = scene('time = "midnight"\nmobs.bomber = { extends = "creeper", attributes.follow_range = 32 }')
    player, creeper = sim.spawn("player", at=(2, 0, 0)), sim.spawn("bomber", at=(0, height, 0))
    sim.hurt(creeper, 0, by=player)
    sim.teleport(creeper, (0, height, 0))
    blasts = sim.heard(Exploded)
    sim.until(lambda: sim.holds(creeper, "on_ground"), 50)
    assert sim.until(lambda: blasts, 50) == pytest.approx(fuse, abs=2)
