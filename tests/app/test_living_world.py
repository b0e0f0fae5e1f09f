"""What a player would see sheep and zombies do."""

import math

import numpy as np
import pytest

from mobkit import Column, Phase, Rows, Simulation, World, component, system
from mobkit.components import BlockChanged, Equipment, Health, Hurt, Position, Rotation, Velocity


def test_sheep_wander_look_about_and_graze(meadow):
    flock, bites = meadow.spawn_many("sheep", 30), meadow.heard(BlockChanged)
    starts, seen, glances = [meadow.at(sheep) for sheep in flock], set(), set()
    for _ in range(60):
        meadow.step(20)
        seen |= {name for sheep in flock for name in meadow.explain(sheep).running}
        glances |= {
            s for s in flock if (r := meadow.world.get(s, Rotation)).head_yaw != r.yaw and not meadow.holds(s, "moving")
        }
    assert seen == {"stroll", "look_around", "graze"} and len(glances) > 20
    assert np.median([math.dist(start, meadow.at(sheep)) for start, sheep in zip(starts, flock, strict=True)]) > 5
    assert bites and {meadow.terrain.block((bite.x, bite.y, bite.z)) for bite in bites} == {"dirt"}


def test_a_sheep_follows_wheat_until_it_is_put_away(meadow):
    sheep = meadow.spawn("sheep", at=(-14.5, 0, 0.5))
    player = meadow.spawn("player", at=(-8.5, 0, 0.5), equipment={"off_hand": "wheat"})
    meadow.walk_to(player, (15.5, 0, 0.5), speed=0.5)
    meadow.step(320)
    assert 1.5 < math.dist(meadow.at(sheep), meadow.at(player)) < 2.6
    meadow.world.get(player, Equipment).off_hand = ""
    meadow.step(4)
    assert {c.name: c.state for c in meadow.explain(sheep).candidates}["tempt"] == "cooling_down"


def test_a_sheep_panics_when_hit_but_not_after_a_fall(meadow):
    hit, fallen = meadow.spawn("sheep", at=(0.5, 0, 0.5)), meadow.spawn("sheep", at=(10.5, 6, 0.5))
    meadow.step(14)
    meadow.hurt(hit, 1, by=meadow.spawn("player", at=(-1.5, 0, 0.5)))
    meadow.step(4)
    assert meadow.health(fallen) < 8 and "panic" not in meadow.explain(fallen).running
    assert "panic" in meadow.explain(hit).running
    assert {c.name: c.reason for c in meadow.explain(hit).candidates}["stroll"] == "lost move to panic"


def test_a_fence_keeps_sheep_in_and_they_float_in_water(meadow):
    meadow.fill((0, 0, 0), (6, 0, 6), "oak_fence")
    meadow.fill((1, 0, 1), (5, 0, 5), "air")
    meadow.fill((-20, -6, -20), (-4, -1, -4), "water")
    penned = meadow.spawn_many("sheep", 6, **{"from": [2, 0, 2], "to": [4, 0, 4]})
    swimmer = meadow.spawn("sheep", at=(-12, -5, -12))
    meadow.step(1500)
    assert all(0 < meadow.at(sheep)[0] < 7 and 0 < meadow.at(sheep)[2] < 7 for sheep in penned)
    assert meadow.health(swimmer) == 8


def test_a_zombie_hunts_a_player_round_an_obstacle_and_hits_once_a_second(scene):
    sim = scene('time = "midnight"\nfill = [{ from = [0, 0, -6], to = [0, 0, 6], block = "oak_fence" }]')
    zombie, player = sim.spawn("zombie", at=(-6.5, 0, 0.5)), sim.spawn("player", at=(6.5, 0, 0.5))
    sim.world.get(player, Health).points = 1000
    sim.fill((7, 0, -1), (7, 2, 1), "stone")
    ticks = []
    sim.on(Hurt, lambda hurt: ticks.append((sim.tick, hurt.by, hurt.amount)))
    sim.until(lambda: len(ticks) == 3, 400)
    assert sim.explain(zombie).target == player and "melee" in sim.explain(zombie).running
    assert [(tick - ticks[0][0], by, amount) for tick, by, amount in ticks] == [(n, zombie, 3) for n in (0, 20, 40)]


@pytest.mark.parametrize(
    "keys", ['difficulty = "peaceful"', 'fill = [{ from = [0, 0, -24], to = [0, 4, 23], block = "stone" }]']
)
def test_a_zombie_leaves_alone_whom_it_may_not_attack_or_cannot_see(scene, keys):
    sim = scene(f'time = "midnight"\n{keys}')
    zombie, _ = sim.spawn("zombie", at=(-3.5, 0, 0.5)), sim.spawn("player", at=(3.5, 0, 0.5))
    assert all(sim.step(5) or sim.explain(zombie).target is None for _ in range(30))


def test_zombies_burn_at_dawn_unless_shaded_helmeted_or_wet(scene):
    sim = scene('time = "dawn"\nmobs.idler = { extends = "zombie", goals = [] }')
    sim.fill((2, 3, 2), (6, 3, 6), "stone")
    sim.set_block((-10, -1, 0), "water")
    safe = [sim.spawn("idler", at=(4.5, 0, 4.5)), sim.spawn("idler", at=(-9.5, -1, 0.5))]
    safe.append(sim.spawn("idler", at=(0.5, 0, -9.5), equipment={"head": "leather_helmet"}))
    exposed = sim.spawn("idler", at=(20.5, 0, 20.5))
    assert sim.until(lambda: sim.holds(exposed, "burning"), 900) >= 460
    sim.until(lambda: exposed not in sim.world, 900)
    assert [sim.health(zombie) for zombie in safe] == [20] * 3


def test_the_village_shows_all_of_it_in_one_night():
    sim = Simulation.from_scene("village")
    mobs, seen, causes = sim.world.ids(Health), set(), set()
    sim.on(Hurt, lambda hurt: causes.add(hurt.cause))
    for _ in range(500):
        sim.step(10)
        seen |= {name for mob in mobs if mob in sim.world for name in sim.explain(mob).running}
    assert {"stroll", "graze", "look_at", "look_around", "tempt", "panic", "melee"} <= seen
    assert {"attack", "on_fire"} <= causes
    assert {"oak_leaves", "water", "oak_fence", "oak_door"} <= set(sim.terrain.count_blocks())


@component
class Hunger:
    level: float = 1.0


@system(Phase.LIFE)
def starve(rows: Rows, hunger: Column[Hunger], velocity: Column[Velocity]) -> None:
    for row in rows:
        hunger[row].level -= 0.01


def test_a_users_component_is_attached_run_and_read_by_conditions(scene):
    sim = scene("""
        [mobs.glutton]
        components.Hunger = { level = 0.5 }
        goals = [{ do = "look_around", chance = 1, when = "hunger.level < 0.3", until = "hunger.level < 0.2" }]
    """)
    glutton, plain, counts = sim.spawn("glutton", at=(0, 0, 0)), sim.spawn("sheep", at=(5, 0, 0)), []
    sim.add_system(starve)

    @system(Phase.LIFE, after=starve, every=10)
    def count(world: World) -> None:
        counts.append(len(world.rows(Hunger)))

    sim.add_system(count)
    sim.step(15)
    assert (
        sim.explain(glutton).candidates[0].reason == "its condition is false: hunger.level < 0.3 (hunger.level is 0.35)"
    )
    sim.world.add(plain, Hunger())
    sim.step(10)
    assert sim.explain(glutton).running == ["look_around"] and counts == [1, 1, 2]
    assert sim.world.get(plain, Hunger).level == pytest.approx(0.9)


@pytest.mark.parametrize("at", [(8.5, 1.2, 0.5), (8.9, 1, 0.5)], ids=["in mid-jump", "leaning over a step"])
def test_a_target_just_off_the_ground_is_not_out_of_reach(scene, at):
    sim = scene('time = "midnight"')
    sim.set_block((9, 0, 0), "stone")
    player, zombie = sim.spawn("player", at=at), sim.spawn("zombie", at=(-8.5, 0, 0.5))
    statuses = set()
    for _ in range(100):
        sim.world.get(player, Position).y, sim.world.get(player, Velocity).y = at[1], 0
        sim.step()
        statuses.add(sim.route(zombie).status)
    assert sim.explain(zombie).target == player and "no_route" not in statuses
