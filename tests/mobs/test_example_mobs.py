"""The mobs in examples/mobs, which are TOML alone."""

import math
from pathlib import Path

import pytest

from mobkit.components import Bred, Died, Equipment, Health, Hurt, ItemStack

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SEEDS = pytest.mark.parametrize("seed", [1, 2, 3])


@pytest.fixture
def example(meadow):
    return lambda name, seed: type(meadow).from_scene(EXAMPLES / f"{name}.toml", seed)


def spread(sim):
    return sum(math.dist(sim.at(ewe), (0.5, 0, 0.5)) for ewe in sim.all("ewe")) / 8


@SEEDS
def test_a_dog_gathers_a_flock_that_would_stay_scattered_without_it(example, seed):
    herded, alone = example("shepherd", seed), example("shepherd", seed)
    alone.remove(alone.entity("dog"))
    herded.step(2400)
    alone.step(2400)
    assert spread(herded) < 8 and spread(alone) > 12


@SEEDS
def test_a_dog_sees_off_a_wolf(example, seed):
    sim = example("shepherd", seed)
    sim.step(1200)
    wolf = sim.spawn("wolf", at=(14, 0, 14))
    sim.until(lambda: wolf not in sim.world, 600)
    assert sim.population()["ewe"] >= 7 and sim.health(sim.entity("dog")) > 0


@SEEDS
def test_a_thief_empties_a_players_hands_into_its_den_and_hurts_nobody(example, seed):
    sim = example("heist", seed)
    player = sim.entity("player")
    sim.until(lambda: len(sim.all("item")) == 2, 1200)
    hands, loot = sim.world.get(player, Equipment), sim.all("item")
    assert (hands.main_hand, hands.off_hand, sim.health(player)) == ("", "", 20)
    assert {sim.world.get(item, ItemStack).item for item in loot} == {"gold_ingot", "apple"}
    assert all(math.dist(sim.at(item), (-7.5, 0, 0.5)) < 4 for item in loot)


@SEEDS
def test_a_thief_that_is_hit_lets_go_and_runs(example, seed):
    sim = example("heist", seed)
    thief, player = sim.entity("thief"), sim.entity("player")
    sim.until(lambda: sim.holds(thief, "held == 'gold_ingot'"), 400)
    sim.attack(player, thief)
    sim.step(70)
    assert not sim.holds(thief, "held") and sim.holds(thief, "haul == 0 and target.distance > 7")
    assert all(math.dist(sim.at(item), sim.at(player)) < 4 for item in sim.all("item"))


@SEEDS
def test_a_lich_shoots_and_then_summons_flees_heals_and_stays_enraged(example, seed):
    sim = example("crypt", seed)
    lich, health = sim.entity("lich"), sim.world.get(sim.entity("lich"), Health)
    hits = sim.heard(Hurt)
    sim.step(200)
    assert {(hit.by, hit.cause) for hit in hits} == {(lich, "projectile")} and "lich_minion" not in sim.population()

    health.points = 30
    sim.until(lambda: "melee" in sim.explain(lich).running and sim.holds(lich, "target.distance < 2"), 200)
    sim.step(500)
    assert sim.population()["lich_minion"] == 4

    health.points = 10
    sim.until(lambda: sim.holds(lich, "target.distance > 8"), 200)
    assert health.points <= 14
    sim.until(lambda: health.points > 56, 800)

    sim.until(lambda: sim.holds(lich, "target.distance < 2"), 400)
    assert sim.holds(lich, "enraged and health > 0.5") and "melee" in sim.explain(lich).running
    assert sim.population()["lich_minion"] == 4

    sim.hurt(lich, 1000)
    sim.step(2)
    assert "soul_gem" in [sim.world.get(item, ItemStack).item for item in sim.all("item")]


@SEEDS
def test_hares_multiply_and_lynxes_eat_them_and_have_young(example, seed):
    sim = example("moor", seed)
    deaths, births = sim.heard(Died), sim.heard(Bred)
    sim.step(2400)
    assert sum((death.kind, death.cause) == ("hare", "attack") for death in deaths) > 20
    assert sim.population()["hare"] > 40 and sim.population()["lynx"] > 4
    assert {bool(birth.second) for birth in births} == {True, False}


def test_lynxes_starve_without_hares_and_hares_without_grass(example):
    sim = example("moor", 1)
    sim.fill((-32, -1, -32), (31, -1, 31), "stone")
    for animal in sim.all("hare") + sim.all("lynx"):
        sim.remove(animal)
    deaths = sim.heard(Died)
    for kind in ("hare", "lynx"):
        sim.spawn_many(kind, 3)
        sim.until(lambda: not sim.population(), 1800)
    assert [(death.kind, death.cause) for death in deaths] == [("hare", "starve")] * 3 + [("lynx", "starve")] * 3


@pytest.mark.parametrize("name", ["shepherd", "heist", "crypt", "moor"])
def test_an_example_goes_on_from_a_save_as_if_it_had_not_been_saved(example, name, tmp_path):
    sim = example(name, 4)
    sim.step(130)
    sim.save(tmp_path / "a.mobkit")
    loaded = type(sim).load(tmp_path / "a.mobkit")
    sim.step(200)
    loaded.step(200)
    assert loaded.state_hash() == sim.state_hash() and loaded.model_of("thief") == sim.model_of("thief")
