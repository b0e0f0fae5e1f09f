import math
import random

import pytest

from mobkit.components import Allegiance, Equipment, Health, Inventory
from mobkit.ecs import InputError

WATCHER = """
[mobs.watcher]
attributes.follow_range = 16
targets = [{ do = "commit", otherwise = ["villager"], %s }]
"""


@pytest.fixture
def watch(scene):
    def make(keys="margin = 8"):
        sim = scene(WATCHER % keys)
        return sim, sim.spawn("watcher", at=(0.5, 0, 0.5))

    return make


def player(sim, x, armour=0, **keys):
    return sim.spawn("player", at=(x, 0, 0.5), components={"Attributes": {"armour": armour}}, **keys)


def target(sim, mob):
    sim.step()
    return sim.explain(mob).target


def test_it_picks_the_least_armour_and_then_the_nearest(watch):
    sim, mob = watch()
    player(sim, 2, equipment={"chest": "leather_chestplate"})
    player(sim, 9)
    bare = player(sim, -6)
    assert target(sim, mob) == bare


def test_two_who_keep_trading_places_do_not_restart_the_assessment(watch):
    sim, mob = watch()
    first, second = player(sim, 4), player(sim, -5)
    for tick in range(1, 100):
        sim.teleport(second, (-3 if tick // 10 % 2 else -5, 0, 0.5))
        assert target(sim, mob) == first
        assert sim.holds(mob, "assessed") == (tick >= 60)


def test_one_that_releases_picks_afresh_after_each_assessment(watch):
    sim, mob = watch("releases = true")
    first, second = player(sim, 4), player(sim, -5)
    sim.step()
    sim.teleport(second, (-2, 0, 0.5))
    assert [target(sim, mob) for _ in range(60)] == [first] * 59 + [second]


@pytest.mark.parametrize(("armour", "switches"), [(14, False), (15, True)])
def test_leather_takes_it_from_iron_but_not_from_less(watch, armour, switches):
    sim, mob = watch()
    held = player(sim, 4, armour)
    sim.step(5)
    other = player(sim, 8, 7)
    assert target(sim, mob) == (other if switches else held)


def test_one_who_walks_off_takes_the_commitment_back_and_starts_again(watch):
    sim, mob = watch()
    first = player(sim, 4, 20)
    sim.step(30)
    sim.teleport(first, (22, 0, 0.5))
    other = player(sim, -3, 15)
    assert (target(sim, mob), sim.explain(mob).memories["bookmark"]) == (other, first)
    sim.step(20)
    sim.teleport(first, (12, 0, 0.5))
    assert target(sim, mob) == first
    assert sim.holds(mob, "assessment == 1 and not bookmark")


def test_it_keeps_only_the_latest_bookmark(watch):
    sim, mob = watch()
    first, second, third = player(sim, 3), player(sim, 5), player(sim, 7)
    for leaver in (first, second):
        sim.step()
        sim.teleport(leaver, (22, 0, leaver))
    sim.step()
    sim.teleport(first, (2, 0, 0.5))
    assert (target(sim, mob), sim.explain(mob).memories["bookmark"]) == (third, second)


@pytest.mark.parametrize("leave", ["log_out", "remove", "creative", "spectator", "die"])
def test_one_who_is_gone_is_forgotten_and_not_bookmarked(watch, leave):
    sim, mob = watch()
    first, second = player(sim, 3, name="Wren"), player(sim, 5)
    sim.step(5)
    if leave == "die":
        sim.hurt(first, 100)
    elif hasattr(sim, leave):
        getattr(sim, leave)(first)
    else:
        sim.set_game_mode(first, leave)
    assert target(sim, mob) == second
    assert "bookmark" not in sim.explain(mob).memories


def test_only_the_one_that_was_hit_answers_even_a_friend(watch):
    sim, mob = watch()
    other = sim.spawn("watcher", at=(0.5, 0, 3.5))
    bare, friend = player(sim, 2), player(sim, -6, 20)
    for entity in (mob, other, friend):
        sim.world.add(entity, Allegiance(team="blue"))
    sim.step(10)
    sim.attack(friend, mob)
    assert [target(sim, mob) for _ in range(200)] == [friend] * 200
    assert sim.explain(other).target == bare
    sim.step()
    assert target(sim, mob) == bare


def test_it_makes_do_with_a_villager_until_a_player_comes(watch):
    sim, mob = watch()
    villager = sim.spawn("villager", at=(3, 0, 0.5))
    assert target(sim, mob) == villager
    armoured = player(sim, 12, 20)
    assert target(sim, mob) == armoured


@pytest.mark.parametrize("count", [5, 32, 33, 200])
def test_among_few_or_a_crowd_it_picks_the_lowest_that_is_in_range_and_in_sight(watch, count):
    sim, mob = watch('of = ["walker"], sight = true')
    for y in range(3):
        for z in range(-24, 24):
            sim.set_block((-2, y, z), "stone")
    sim.step()
    draw, seen = random.Random(count), []
    for index in range(count):
        x, z, armour = (-1) ** index * draw.uniform(4, 20), draw.uniform(-12, 12), draw.randrange(3)
        other = sim.spawn("walker", at=(x, 0, z), components={"Attributes": {"armour": armour}})
        if x > 0 and (gap := math.hypot(x - 0.5, z - 0.5)) <= 16:
            seen.append((armour, gap, other))
    sim.step()
    assert target(sim, mob) == min(seen)[2]


def test_it_looks_less_far_once_it_has_lost_a_target(watch):
    sim, mob = watch("regain_range = 8")
    first = player(sim, 12)
    assert target(sim, mob) == first
    sim.remove(first)
    sim.step()
    second = player(sim, 12)
    assert target(sim, mob) is None
    sim.teleport(second, (7, 0, 0.5))
    assert target(sim, mob) == second


def test_a_player_logs_in_as_it_logged_out(meadow):
    wren = meadow.spawn(
        "player", at=(3.5, 0, 2.5), name="Wren", equipment={"head": "iron_helmet"}, effects={"speed": 2}
    )
    wolf = meadow.spawn("wolf", at=(9.5, 0, 9.5), owner="Wren")
    for item in ("bone", "wheat"):
        meadow.spawn("item", at=(3.5, 0, 2.5), item=item)
    meadow.hurt(wren, 5, cause="magic")
    meadow.step(20)
    had = meadow.world.get(wren, Inventory).slots.tolist(), meadow.at(wren), meadow.evaluate(wren, "held")
    meadow.log_out(wren)
    assert "player" not in meadow.population()
    meadow.restore(meadow.snapshot())
    back = meadow.log_in("Wren")
    assert back == meadow.entity("Wren") == meadow.world.get(wolf, Allegiance).owner != wren
    assert (meadow.world.get(back, Inventory).slots.tolist(), meadow.at(back), meadow.evaluate(back, "held")) == had
    assert (meadow.world.get(back, Health).points, meadow.world.get(back, Equipment).head) == (15, "iron_helmet")
    assert meadow.holds(back, "effects.count == 1")


def test_logging_in_and_out_needs_a_name(meadow):
    with pytest.raises(InputError, match="spawned with a name"):
        meadow.log_out(meadow.spawn("player", at=(0.5, 0, 0.5)))
    meadow.log_out(meadow.spawn("player", at=(0.5, 0, 0.5), name="Wren"))
    with pytest.raises(InputError, match="Wren"):
        meadow.log_in("Wern")
