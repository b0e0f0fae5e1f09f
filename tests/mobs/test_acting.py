"""Counters, sequences, and the behaviours that act on them."""

import pytest

from mobkit import InputError
from mobkit.components import BehaviourStarted, BehaviourStopped, Bred, Died, Equipment, Health


def mob(scene, keys, **options):
    sim = scene(f"[mobs.subject]\n{keys}", **options)
    return sim, sim.spawn("subject", at=(0.5, 0, 0.5))


def test_a_counter_moves_with_time_and_stops_at_its_limits(scene):
    sim, it = mob(scene, "counters.up = { per_second = 2, max = 9 }\ncounters.down = { start = 5, per_second = -1 }")
    assert sim.holds(it, "up == 0 and down == 5")
    sim.step(60)
    assert sim.holds(it, "up == 6 and down == 2")
    sim.step(200)
    assert sim.holds(it, "up == 9 and down == 0") and sim.health(it) == 20


def test_a_range_starts_each_mob_differently(scene):
    sim, _ = mob(scene, "counters.mood.start = [10, 20]")
    crowd = sim.spawn_many("subject", 30)
    sim.step()
    moods = {sim.evaluate(each, "mood") for each in crowd}
    assert len(moods) == 30 and 10 <= min(moods) < 13 and 17 < max(moods) <= 20


def test_kills_wounds_and_being_fed_each_count_once(scene):
    keys = (
        'food = ["wheat"]\ncounters.score = { on_kill = 100, on_hurt = 10, on_eat = 1 }\nattributes.attack_damage = 50'
    )
    sim, it = mob(scene, keys)
    sim.attack(it, sim.spawn("walker", at=(2, 0, 0)))
    sim.hurt(it, 1)
    sim.use(sim.spawn("player", at=(4, 0, 0), equipment={"main_hand": "wheat"}), it)
    sim.step(40)
    assert sim.evaluate(it, "score") == 111


def test_a_mob_fetches_and_eats_its_food(scene):
    sim, it = mob(
        scene,
        'food = ["apple"]\npicks_up = ["apple"]\ncounters.meals.on_eat = 1\ngoals = [{ do = "eat" }, { do = "fetch" }]',
    )
    sim.world.get(it, Health).points = 10
    sim.spawn_many("item", 2, at=(5, 0, 0), item="apple")
    sim.step(400)
    assert (sim.evaluate(it, "meals"), sim.health(it), sim.all("item")) == (2, 14, [])


def test_a_mob_eats_a_block_that_it_goes_to(scene):
    goal = '{ do = "go_to_block", blocks = ["poppy"], then = "eat", interval = 10 }'
    sim, it = mob(scene, f"counters.meals.on_eat = 1\ngoals = [{goal}]")
    sim.set_block((5, 0, 0), "poppy")
    sim.step(200)
    assert sim.evaluate(it, "meals") == 1 and sim.terrain.block((5, 0, 0)) == "air"


def test_a_rising_counter_brings_old_age(scene):
    sim, _ = mob(scene, 'counters.years.per_second = 1\ngoals = [{ do = "suffer", points = 99, when = "years >= 5" }]')
    deaths = sim.heard(Died)
    assert sim.until(lambda: deaths, 110) >= 80 and deaths[0].cause == "old_age"


def test_births_stop_at_the_cap_and_babies_grow_in_the_time_given(scene):
    sim, it = mob(scene, 'baby.ticks = 50\ngoals = [{ do = "give_birth", count = 3, cap = 3 }]')
    births = sim.heard(Bred)
    sim.step(10)
    assert [sim.holds(each, "baby") for each in sim.all("subject")] == [False, True, True]
    sim.step(600)
    assert [birth.first for birth in births] == [it, it]
    assert not any(sim.holds(each, "baby") for each in sim.all("subject"))


def test_one_item_goes_to_one_of_two_thieves(scene):
    sim, first = mob(scene, 'targets = [{ do = "nearest", of = ["player"], interval = 0 }]\ngoals = [{ do = "steal" }]')
    second = sim.spawn("subject", at=(2.5, 0, 0.5))
    player = sim.spawn("player", at=(1.5, 0, 0.5), equipment={"main_hand": "apple"})
    sim.step(20)
    assert sorted(sim.world.get(each, Equipment).main_hand for each in (first, second, player)) == ["", "", "apple"]


def test_healing_stops_at_the_share_given(scene):
    sim, it = mob(scene, 'goals = [{ do = "heal", points = 4, up_to = 0.75 }]')
    sim.world.get(it, Health).points = 2
    sim.step(200)
    assert sim.health(it) == 15


STEPS = """
counters = { a = {}, b = {}, c = {} }
goals = [
    { do = "wait", flags = ["move"], when = "ticks_since_hurt < 5", ticks = 1000, priority = 1 },
    { do = "sequence", cooldown = 1000, priority = 2, tasks = [
        { do = "change_counter", counter = "a" },
        { do = "look_around", chance = 1, duration = 15 },
        { do = "change_counter", counter = "b", when = "night", optional = OPTIONAL },
        { do = "change_counter", counter = "c" },
    ] },
]
"""


@pytest.mark.parametrize(("optional", "last"), [("true", 1), ("false", 0)])
def test_a_goal_runs_steps_in_turn_and_ends_at_one_that_cannot_start(scene, optional, last):
    sim, it = mob(scene, STEPS.replace("OPTIONAL", optional))
    sim.step(10)
    assert sim.holds(it, "a == 1 and c == 0") and sim.explain(it).running == ["sequence", "look_around"]
    sim.step(20)
    assert sim.holds(it, f"a == 1 and b == 0 and c == {last}") and sim.explain(it).running == []


def test_events_and_explanations_call_a_sequence_what_its_file_does(scene):
    sim, it = mob(scene, STEPS.replace("OPTIONAL", "true"))
    started, stopped = sim.heard(BehaviourStarted), sim.heard(BehaviourStopped)
    sim.step(10)
    assert sim.explain(it).behaviours == ["sequence", "look_around"]
    sim.step(20)
    steps = ["change_counter", "look_around", "change_counter"]
    assert [event.behaviour for event in started] == ["sequence", *steps]
    assert [event.behaviour for event in stopped] == [*steps, "sequence"]


def test_a_sequence_is_interrupted_for_the_flags_of_its_steps(scene):
    sim, it = mob(scene, STEPS.replace("OPTIONAL", "true"))
    sim.step(5)
    sim.hurt(it, 1)
    sim.step(40)
    assert sim.holds(it, "a == 1 and c == 0") and sim.explain(it).running == ["wait"]


def test_a_sequence_runs_beside_a_brain(scene):
    brain = 'brain.core = [{ do = "remember", memory = "woke" }]\n'
    sim, it = mob(scene, brain + STEPS.replace("OPTIONAL", "true"))
    sim.step(30)
    assert sim.holds(it, "woke and a == 1 and c == 1")


def test_a_goal_may_read_a_memory_that_a_later_one_declares(scene):
    sim, it = mob(scene, 'goals = [{ do = "wait", when = "spot" }, { do = "mark", memory = "spot" }]')
    sim.step(5)
    assert "wait" in sim.explain(it).running


def test_counters_replay_whatever_the_threads(scene):
    keys = 'counters.e = { start = [1, 3], per_second = -1, starves = 9 }\ngoals = [{ do = "stroll" }]'
    hashes = set()
    for threads in (1, 2):
        sim, _ = mob(scene, keys, threads=threads)
        sim.spawn_many("subject", 2100)
        sim.step(90)
        assert 0 < sim.population()["subject"] < 2101
        hashes.add(sim.state_hash())
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("counters.e = { start = 9, max = 5 }", "counters.e: `start` must lie between"),
        ("counters.health = {}", "health is the name of a fact"),
        ("counters.e.on_eet = 1", "did you mean 'on_eat'"),
        ('goals = [{ do = "change_counter", counter = "e" }]', r"goals\[0\].counter: unknown memory"),
        ('goals = [{ do = "sequence", tasks = [{ do = "wiat" }] }]', r"tasks\[0\].do: .*did you mean 'wait'"),
        ('goals = [{ do = "sequence", tasks = [' + '{ do = "wait" },' * 32 + "] }]", "32 goals, targets and steps"),
    ],
)
def test_mistakes_are_named(scene, keys, message):
    with pytest.raises(InputError, match=message):
        mob(scene, keys)
