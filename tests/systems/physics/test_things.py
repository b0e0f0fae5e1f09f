import math

import numpy as np
import pytest

from mobkit import aim, position_after, velocity_after
from mobkit.components import Hurt, Lifetime, Order, Projectile, Rotation
from mobkit.terrain import Vec

OPEN_AIR = '{ kind = "void", origin = [-512, 0, -512], size = [1024, 16, 1024] }'


@pytest.mark.parametrize("order", Order)
def test_the_closed_forms_agree_with_stepping(scene, order):
    random, sim = np.random.default_rng(order), scene("mobs.mote.components.Motion = {}", terrain=OPEN_AIR)
    keeps = [1, 0, 0.999999, *random.uniform(0.5, 1, 20).tolist()]
    laws = [(keep, random.uniform(-0.1, 0.1), random.uniform(-3, 3, 3)) for keep in keeps]
    motions = [{"order": order.name, "gravity": g, "keep_across": keep, "keep_up": keep} for keep, g, _ in laws]
    motes = [
        sim.spawn("mote", at=(0, 500, 0), velocity=law[2], components={"Motion": motion})
        for law, motion in zip(laws, motions, strict=True)
    ]
    for ticks in (1, 2, 40):
        sim.step(ticks - sim.tick)
        for mote, (keep, gravity, start) in zip(motes, laws, strict=True):
            axes = list(zip(start, (0, -gravity, 0), strict=True))
            gone = [position_after(ticks, v, a, keep, order) for v, a in axes]
            assert np.subtract(sim.at(mote), (0, 500, 0)) == pytest.approx(gone, abs=1e-6)
            assert sim.speed(mote) == pytest.approx(
                [velocity_after(ticks, v, a, keep, order) for v, a in axes], abs=1e-9
            )


def test_the_closed_forms_give_known_figures():
    figures = {"PDA": 9.858804, "PAD": 9.99402, "APD": 9.19402, "DPA": 9.661628, "DAP": 8.861628, "ADP": 9.01014}
    assert {name: position_after(20, 1, -0.04, 0.98, Order[name]) for name in figures} == pytest.approx(figures)


@pytest.mark.parametrize("target", [(20.5, 0, 3.5), (-6.5, 8, -15.5), (0.5, 0, 4.5)])
def test_an_aimed_arrow_hits(meadow, target):
    meadow.set_block((math.floor(target[0]), target[1] - 1, math.floor(target[2])), "stone")
    victim = meadow.spawn("walker", at=target)
    reaches, velocity = aim(Vec(target[0], target[1] - 1.0, target[2]), 1.6, 0.05, 0.99, Order.PDA)
    meadow.spawn("arrow", at=(0, 2, 0), velocity=velocity)
    meadow.step(40)
    assert reaches and math.hypot(*velocity) == pytest.approx(1.6)
    assert meadow.health(victim) < 20
    assert not aim(Vec(500.0, 0.0, 0.0), 1.6, 0.05, 0.99, Order.PDA)[0]


def test_an_archer_hits_from_afar_and_never_itself(scene):
    sim = scene("""
        mobs.archer.targets = [{ do = "nearest", of = ["walker"] }]
        mobs.archer.goals = [{ do = "shoot", inaccuracy = 0 }]
    """)
    archer, victim = sim.spawn("archer", at=(0.5, 0, 0.5)), sim.spawn("walker", at=(12.5, 0, 5.5))
    hits = sim.heard(Hurt)
    sim.step(150)
    assert len(hits) >= 2 and {(hit.entity, hit.by) for hit in hits} == {(victim, archer)}


@pytest.mark.parametrize("speed", [0.5, 3, 47, 1000])
@pytest.mark.parametrize("kind", ["arrow", "snowball", "fireball"])
def test_no_projectile_passes_through_a_pane(meadow, kind, speed):
    meadow.fill((5, 0, -24), (5, 30, 23), "iron_bars")
    behind = meadow.spawn("walker", at=(9.5, 0, 0.5))
    shot = meadow.spawn(kind, at=(0, 1.9, 0.5), velocity=(speed, 0, 0))
    for _ in range(30):
        meadow.step()
        assert shot not in meadow.world or meadow.at(shot)[0] < 5.44
    assert meadow.health(behind) == 20


@pytest.mark.parametrize(("speed", "damage"), [(3, 6), (1.6, 4), (900, 20)])
def test_an_arrow_hurts_the_first_in_line_by_its_speed(meadow, speed, damage):
    first, second = meadow.spawn("walker", at=(1.5, 0, 0.5)), meadow.spawn("walker", at=(2.5, 0, 0.5))
    arrow = meadow.spawn("arrow", at=(0, 1, 0.5), velocity=(speed, 0, 0))
    meadow.step()
    assert (meadow.health(first), meadow.health(second)) == (20 - damage, 20)
    assert arrow not in meadow.world and meadow.speed(first)[0] > 0.3


def test_an_arrow_sticks_falls_with_its_block_and_lasts_a_minute(meadow):
    meadow.set_block((3, 4, 0), "stone")
    arrow = meadow.spawn("arrow", at=(0, 4.7, 0.5), velocity=(3, 0, 0))
    meadow.step(50)
    assert meadow.world.get(arrow, Projectile).stuck and meadow.at(arrow)[0] == pytest.approx(2.95)
    assert meadow.world.get(arrow, Rotation).yaw == -90
    meadow.set_block((3, 4, 0), "air")
    meadow.step(30)
    assert meadow.at(arrow)[1] == pytest.approx(0.05)
    assert meadow.until(lambda: arrow not in meadow.world, 1200) > 1100


def test_a_trident_falls_from_its_victim_and_keeps_its_speed_in_water(meadow):
    victim = meadow.spawn("walker", at=(3.5, 0, 0.5))
    trident = meadow.spawn("trident", at=(0, 1.5, 0.5), velocity=(2.5, 0, 0))
    meadow.fill((-20, -7, 10), (20, -1, 14), "water")
    wet = [meadow.spawn(kind, at=(-19, -2, 12), velocity=(2, 0, 0)) for kind in ("trident", "arrow")]
    meadow.step(10)
    assert meadow.at(wet[0])[0] > -1 and meadow.at(wet[1])[0] < -13
    meadow.step(30)
    assert meadow.health(victim) == 12 and meadow.world.get(trident, Projectile).stuck


def test_a_snowball_and_a_wind_charge_throw_without_much_harm(meadow):
    cold, blown = meadow.spawn("walker", at=(3.5, 0, -9.5)), meadow.spawn("walker", at=(3.5, 0, 9.5))
    meadow.spawn("snowball", at=(0, 1.2, -9.5), velocity=(1.5, 0, 0))
    meadow.spawn("wind_charge", at=(2.8, 3, 9.5), velocity=(0, -1, 0))
    meadow.step(8)
    assert meadow.at(cold)[0] > 4 and meadow.at(blown)[1] > 1
    assert meadow.population() == {"walker": 2} and meadow.health(cold) == meadow.health(blown) == 20
    assert meadow.terrain.block((2, -1, 9)) == "grass_block"


def test_an_entity_of_several_boxes_is_hit_on_any_of_them(scene):
    sim = scene("mobs.wyrm.body.parts = [{ forward = 6, width = 2, height = 2 }]")
    wyrm = sim.spawn("wyrm", at=(0.5, 0, 0.5), yaw=-90)
    sim.spawn_many("walker", 40, **{"from": [-24, 0, 12], "to": [23, 0, 23]})
    sim.spawn("arrow", at=(3.5, 1.5, -2), velocity=(0, 0, 3))
    sim.step(5)
    assert sim.health(wyrm) == 20
    sim.spawn("arrow", at=(6.5, 1.5, -2), velocity=(0, 0, 3))
    sim.step(5)
    assert sim.health(wyrm) == 14


def test_no_block_is_placed_inside_an_entity_but_items_are_pushed_out(meadow):
    meadow.spawn("walker", at=(0.5, 0, 0.5))
    loose = [meadow.spawn(kind, at=(x + 0.6, 0, 0.5)) for kind, x in (("item", 12), ("experience_orb", 16))]
    assert not meadow.place_block((0, 1, 0), "stone") and not meadow.place_block((3, -1, 0), "stone")
    assert meadow.place_block((0, 0, 0), "torch") and meadow.place_block((1, 0, 0), "stone")
    assert meadow.place_block((12, 0, 0), "stone") and meadow.place_block((16, 0, 0), "stone")
    meadow.step(30)
    assert all(meadow.holds(entity, "on_ground and not in_block") for entity in loose)


@pytest.mark.parametrize(("kind", "draught"), [("item", 0.1), ("boat", 0.25)])
def test_items_and_boats_float(meadow, kind, draught):
    meadow.fill((-3, -4, -3), (3, -1, 3), "water")
    entity = meadow.spawn(kind, at=(0.5, -2, 0.5))
    meadow.step(400)
    assert meadow.at(entity)[1] == pytest.approx(-1 / 9 - draught, abs=0.02)


def test_things_slide_further_on_ice(meadow):
    meadow.fill((-24, -1, 5), (23, -1, 9), "ice")
    for kind in ("item", "boat"):
        pair = [meadow.spawn(kind, at=(-20, 0, z), velocity=(0.4, 0, 0)) for z in (0.5, 7.5)]
        meadow.step(100)
        assert meadow.at(pair[0])[0] < -18 and meadow.at(pair[1])[0] > -12


def test_an_item_frame_sits_on_the_grid_and_never_moves(meadow):
    frame = meadow.spawn("item_frame", at=(2.1, 3.9, -0.2), velocity=(1, 0, 0), item="bow")
    meadow.step(20)
    assert meadow.at(frame) == (2.5, 3.125, -0.5)
    meadow.hurt(frame, 1)
    meadow.step(2)
    assert {meadow.evaluate(item, 'item_stack.item == "bow"') for item in meadow.all("item")} == {0, 1}


def test_a_minecart_keeps_to_its_rails_round_bends_and_over_hills(scene):
    sim = scene("""fill = [
        { from = [-6, 0, -6], to = [6, 0, 6], block = "rail" },
        { from = [-5, 0, -5], to = [5, 0, 5], block = "air" },
        { from = [0, 0, -6], block = "stone" },
        { from = [0, 1, -6], block = "rail[shape=east_west]" },
        { from = [-1, 0, -6], block = "rail[shape=ascending_east]" },
        { from = [1, 0, -6], block = "rail[shape=ascending_west]" },
    ]""")
    cart = sim.spawn("minecart", at=(0.5, 0, 6.5), velocity=(2, 0, 0), passengers=["walker"])
    trail = np.array([sim.step() or sim.at(cart) for _ in range(170)])
    assert np.abs(trail[:, [0, 2]] - 0.5).max(axis=1) == pytest.approx(6, abs=0.45)
    assert np.linalg.norm(np.diff(trail[:, [0, 2]], axis=0), axis=1).max() < 0.55
    assert np.unwrap(np.arctan2(trail[:, 0], trail[:, 2]))[-1] > 2 * math.pi and trail[:, 1].max() == 1.0625


def test_a_minecart_rolls_down_a_slope_and_stops_at_a_buffer(scene):
    sim = scene("""fill = [
        { from = [0, 0, 0], block = "rail[shape=ascending_west]" },
        { from = [1, 0, 0], to = [1, 0, 0], block = "rail[shape=east_west]" },
        { from = [2, 0, 0], block = "stone" },
    ]""")
    cart = sim.spawn("minecart", at=(0.2, 0.9, 0.5))
    sim.step(100)
    assert sim.at(cart) == pytest.approx((1.51, 0.0625, 0.5))


def test_things_vanish_in_time_unless_they_ride_or_are_ridden(meadow):
    lone, rider, mount = (meadow.spawn("item", at=(x, 0, 0), item="saddle") for x in (0, 5, 10))
    meadow.mount(rider, mount)
    assert meadow.world.get(lone, Lifetime).ticks_left == 6000
    assert meadow.until(lambda: lone not in meadow.world, 6000) == 6000
    assert rider in meadow.world and mount in meadow.world
