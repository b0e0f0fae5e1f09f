"""`remember`, `forget` and `nearby`."""

import math
import random

import numpy as np
import pytest

from mobkit import InputError, Simulation
from mobkit.app.saves.playback import verify

SCRIBE = """
[mobs.scribe.memories]
wary = "flag"
coins = "number"
mood = "name"
friend = "entity"
rivals = "entities"
haunts = "cells"
"""


@pytest.fixture
def sim(scene):
    sim = scene(SCRIBE)
    assert [sim.spawn("scribe", (x, 0, 0)) for x in (0, 4, 8)] == [1, 2, 3]
    return sim


@pytest.mark.parametrize(
    ("name", "given", "kept"),
    [
        ("wary", True, True),
        ("coins", np.float32(2.5), 2.5),
        ("coins", 0, 0),
        ("mood", "Grumpy", "grumpy"),
        ("friend", np.int64(2), 2),
        ("Home", (3, 0, 3), (3, 0, 3)),
        ("home", np.array([-2.5, 0.9, 3.5]), (-3, 0, 3)),
        ("rivals", (3, 2), [3, 2]),
        ("haunts", [(1, 0, 1), (-24, -8, 23)], [(1, 0, 1), (-24, -8, 23)]),
    ],
)
def test_a_mob_keeps_what_it_is_told_until_it_is_told_to_forget(sim, name, given, kept):
    sim.remember(1, name, given)
    sim.step(3)
    assert (sim.explain(1).memories, sim.explain(2).memories) == ({name.lower(): kept}, {})
    sim.forget(1, name)
    assert sim.explain(1).memories == {}


def test_a_new_value_replaces_the_old_and_an_empty_one_erases_it(sim):
    for name, value in [("rivals", [2, 3]), ("rivals", [3]), ("wary", True)]:
        sim.remember(1, name, value)
    assert sim.explain(1).memories == {"rivals": [3], "wary": True}
    sim.remember(1, "rivals", [])
    sim.remember(1, "wary", False)
    assert sim.explain(1).memories == {}


def test_a_memory_lasts_its_ticks(sim):
    sim.remember(1, "wary", ticks=5)
    assert sim.until(lambda: not sim.holds(1, "wary"), 10) == 6


def test_a_mob_acts_on_what_it_is_told(scene):
    sim = scene('mobs.thug.goals = [{ do = "melee" }]')
    thug, victim = sim.spawn("thug", (0, 0, 0)), sim.spawn("walker", (5, 0, 0))
    sim.remember(thug, "attack_target", victim)
    sim.until(lambda: sim.health(victim) < 20, 100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("hom", (0, 0, 0)), "unknown memory 'hom'; did you mean 'home'"),
        (("home", 2), "home holds a cell"),
        (("home", (0, 0)), "three numbers"),
        (("home", (99, 0, 0)), "outside the terrain"),
        (("home", (0, 10**6, 0)), "too far above"),
        (("coins", math.nan), "a finite number"),
        (("coins", 10**400), "a finite number"),
        (("coins", "5"), "a finite number"),
        (("wary", 2), "True or False"),
        (("mood", 3), "holds a name"),
        (("friend", True), "the id of an entity"),
        (("rivals", 2), "a list of up to 32"),
        (("rivals", [2] * 33), "a list of up to 32"),
        (("wary", True, -1), "ticks must be"),
        (("wary", True, 1.5), "ticks must be"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused_and_changes_nothing(sim, arguments, message):
    before = sim.state_hash()
    with pytest.raises(InputError, match=message):
        sim.remember(1, *arguments)
    assert sim.state_hash() == before


def test_only_a_mob_in_the_world_remembers_or_is_remembered(sim):
    for arguments in [(99, "wary"), (1, "friend", 99), (1, "rivals", [2, 99])]:
        with pytest.raises(KeyError, match="no entity 99"):
            sim.remember(*arguments)
    with pytest.raises(InputError, match="not a mob"):
        sim.remember(sim.spawn("arrow", (0, 5, 0)), "wary")


def test_memories_are_logged_replayed_and_saved(sim, tmp_path):
    history = sim.keep_history()
    sim.step(2)
    sim.remember(1, "haunts", [(1, 0, 1), (2, 0, 2)], ticks=50)
    sim.remember(2, "mood", "wistful")
    sim.remember(2, "home", (3, 0, 3))
    sim.step(2)
    sim.forget(2, "home")
    sim.step(2)
    end = sim.state_hash()
    assert [entry.order for entry in history.inputs()] == ["remember"] * 3 + ["forget"]
    assert list(history.keyframes) == [0]
    history.seek(1)
    assert sim.explain(2).memories == {}
    history.seek(6)
    assert sim.state_hash() == end
    sim.record(tmp_path / "told")
    assert verify(tmp_path / "told") == []
    sim.save(tmp_path / "told.mobkit")
    assert Simulation.load(tmp_path / "told.mobkit").explain(2).memories == {"mood": "wistful"}


def test_nearby_agrees_with_measuring_everyone(meadow):
    rng = random.Random(1)
    for _ in range(60):
        meadow.spawn("walker", (rng.randint(-6, 6), rng.randint(0, 3), rng.randint(-6, 6)))
    meadow.remove(7)
    before = meadow.state_hash()
    for centre, radius in [((0, 0, 0), 5), ((0.3, 1.1, -2.7), 4.5), (1, 3), (2, 0), (3, math.inf), ((900, 0, 0), 5)]:
        at = meadow.at(centre) if isinstance(centre, int) else centre
        gaps = sorted((sum((a - b) ** 2 for a, b in zip(at, meadow.at(e), strict=True)), e) for e in meadow.world.ids())
        assert meadow.nearby(centre, radius) == [e for gap, e in gaps if gap <= radius**2 and e != centre]
    assert meadow.state_hash() == before


def test_nearby_picks_by_type_and_by_tag(scene):
    sim = scene('mobs.ghoul = { extends = "walker", tags = ["monster"] }')
    ghoul, walker, arrow = (sim.spawn(mob, (x, 0, 0)) for x, mob in [(3, "ghoul"), (2, "walker"), (1, "arrow")])
    found = {of: sim.nearby((0, 0, 0), 9, of) for of in (None, "mob", "minecraft:Monster", "cow", ("arrow", "ghoul"))}
    assert list(found.values()) == [[arrow, walker, ghoul], [walker, ghoul], [ghoul], [], [arrow, ghoul]]
    for arguments, message in [((9, "monstr"), "did you mean 'monster'"), ((-1,), "radius"), ((math.nan,), "radius")]:
        with pytest.raises(InputError, match=message):
            sim.nearby(walker, *arguments)
    with pytest.raises(KeyError):
        sim.nearby(99, 1)
