import collections

import pytest

from mobkit.components import Age, Memory, Rotation
from mobkit.components.brain import Agenda
from mobkit.ecs import InputError

MEMORIES = 'mobs.m.memories = { a = "flag", b = "flag", n = "number", spot = "cell", friend = "entity" }\n'


@pytest.fixture
def thinker(scene):
    """A scene with one mob, whose table is given."""

    def make(table, **options):
        keys = "\n".join(f"mobs.m.{line.strip()}" for line in table.strip().replace(",\n", ",").splitlines())
        sim = scene(MEMORIES + keys, **options)
        return sim, sim.spawn("m", at=(0.5, 0, 0.5))

    return make


def history(sim, mob, ticks, ask=lambda answer: answer.running):
    return [sim.step() or ask(sim.explain(mob)) for _ in range(ticks)]


def reasons(sim, mob):
    return [candidate.reason for candidate in sim.explain(mob).candidates]


def test_a_memory_is_there_on_its_last_tick_and_gone_on_the_next(thinker):
    sim, mob = thinker("""brain.core = [{ do = "remember", memory = "a", ticks = 5, when = "tick == 0" },
        { do = "remember", memory = "n", value = "tick", present = ["a"] }]""")
    sim.step(20)
    assert sim.explain(mob).memories == {"n": 5}


def test_entry_conditions_are_tested_only_at_the_start(thinker):
    sim, mob = thinker("""brain.core = [{ do = "remember", memory = "a", ticks = 2, when = "tick == 3" },
        { do = "wait", present = ["a"], absent = ["b"], registered = ["n"], duration = 10 }]""")
    assert history(sim, mob, 20) == [[]] * 3 + [["wait"]] * 10 + [[]] * 7


def test_a_duration_is_drawn_afresh_from_its_range(thinker):
    sim, mob = thinker('brain.core = [{ do = "wait", duration = [3, 5] }]')
    runs = "".join("x" if running else " " for running in history(sim, mob, 200)).split()[:-1]
    assert set(map(len, runs)) == {3, 4, 5}


def test_the_first_activity_that_can_be_is_and_erases_memories_as_it_ends(thinker):
    sim, mob = thinker("""
        brain.core = [{ do = "remember", memory = "a", ticks = 2, when = "tick == 1" }]
        brain.activities.alert = { present = ["a"], erases = ["b"], tasks = [{ do = "remember", memory = "b" }] }
        brain.activities.second = { when = "a and tick > 1" }""")
    seen = history(sim, mob, 6, lambda answer: (answer.activity, "b" in answer.memories))
    assert seen == [("idle", False)] * 2 + [("alert", True)] * 2 + [("idle", False)] * 2


def test_only_a_task_with_a_duration_outlasts_its_activity(thinker):
    sim, mob = thinker("""brain.activities.early = { when = "tick < 3", tasks = [{ do = "wait", duration = 6 },
        { do = "try_all", tasks = [{ do = "wait" }] }] }""")
    assert list(map(len, history(sim, mob, 8))) == [3, 3, 3, 1, 1, 1, 0, 0]


def test_a_schedule_wraps_round_the_day_and_falls_back_when_a_requirement_is_unmet(thinker):
    sim, mob = thinker("""
        brain.activities = { work = { present = ["job_site"] }, meet = {}, play = {}, rest = {} }
        brain.schedules = [{ when = "in_water", at = { 0 = "play" } },
            { at = { 10 = "idle", 2000 = "work", 9000 = "meet", 12000 = "rest" } }]
        group.core = [{ do = "mark", memory = "job_site", when = "time > 23000" }]""")
    for time, activity in [(3000, "idle"), (9500, "meet"), (23990, "rest"), (100, "idle"), (3000, "work")]:
        sim.environment.time_rate = 0
        sim.set_time(time)
        sim.step(22)
        assert sim.explain(mob).activity == activity and sim.holds(mob, f"brain.activity == '{activity}'")


def test_run_one_draws_by_weight_among_the_tasks_that_can_start(thinker):
    sim, mob = thinker("""brain.core = [{ do = "run_one", tasks = [{ do = "wait", weight = 99, present = ["a"] },
        { do = "remember", memory = "n", value = "1", weight = 3 },
        { do = "run_one", tasks = [{ do = "remember", memory = "n", value = "2" }] }] }]""")
    counts = collections.Counter(history(sim, mob, 600, lambda answer: answer.memories["n"]))
    assert counts[1] == pytest.approx(450, abs=35) and counts[1] + counts[2] == 600


def test_try_all_runs_while_any_task_does_and_then_erases(thinker):
    sim, mob = thinker("""brain.core = [{ do = "try_all", cooldown = 99, erases = ["a"], sets = ["b"],
        tasks = [{ do = "wait", ticks = 2 },
        { do = "remember", memory = "a" }, { do = "wait", ticks = 4 }] }]""")
    seen = history(sim, mob, 6, lambda answer: (len(answer.running), sorted(answer.memories)))
    assert seen == [(3, ["a", "b"])] * 2 + [(2, ["a", "b"])] * 2 + [(0, [])] * 2


def test_a_sequence_takes_its_steps_in_turn_and_ends_at_one_that_cannot_start(thinker):
    sim, mob = thinker("""brain.core = [{ do = "sequence", cooldown = 99, tasks = [{ do = "wait", ticks = 7 },
        { do = "remember", memory = "n", value = "tick" }, { do = "wait", when = "false" },
        { do = "remember", memory = "a" }] }]""")
    sim.step(20)
    assert sim.explain(mob).memories == {"n": 7}


def test_a_brain_takes_a_target_kills_it_gives_up_and_strolls_again(thinker):
    sim, mob = thinker("""
        sensors = ["nearest_players"]
        attributes = { attack_damage = 12 }
        brain.activities.fight = { present = ["attack_target"], tasks = [{ do = "give_up" }, { do = "melee" }] }
        brain.activities.idle.tasks = [{ do = "take_target", source = "nearest_visible_attackable_player" },
            { do = "stroll", interval = 0 }]""")
    player = sim.spawn("player", at=(8.5, 0, 0.5))
    sim.until(lambda: sim.explain(mob).running == ["melee"], 30)
    assert sim.explain(mob).target == player
    sim.until(lambda: sim.health(player) <= 0, 300)
    sim.until(lambda: sim.explain(mob).running == ["stroll"], 30)
    assert sim.explain(mob).target is None


def test_a_target_that_cannot_be_reached_is_given_up(thinker):
    sim, mob = thinker("""brain.core = [{ do = "notice", memory = "attack_target", when = "tick == 0" },
        { do = "give_up", unreachable_ticks = 50 }, { do = "melee" }]""")
    sim.fill((2, 0, 0), (2, 3, 0), "glass")
    player = sim.spawn("player", at=(2.5, 4, 0.5))
    sim.step(45)
    assert sim.explain(mob).target == player
    sim.until(lambda: sim.explain(mob).target is None, 40)


def test_an_earlier_task_takes_the_legs_from_a_later_one(thinker):
    sim, mob = thinker("""brain.core = [{ do = "wait", flags = ["move"], priority = 5 }]
        brain.activities.idle.tasks = [{ do = "panic" }]""")
    sim.step(5)
    assert sim.explain(mob).running == ["wait"]
    sim.hurt(mob, 1, cause="attack")
    sim.until(lambda: sim.explain(mob).running == ["panic"], 10)
    assert reasons(sim, mob)[1] == "lost move to panic"


def test_a_mob_flees_from_goes_back_to_and_watches_what_it_remembers(thinker):
    sim, mob = thinker("""brain.core = [{ do = "mark", memory = "spot", absent = ["spot"] },
        { do = "flee", memory = "spot", range = 5, when = "tick < 150", until = "tick > 150" },
        { do = "go_to", memory = "spot", within = 0, when = "tick > 200" },
        { do = "notice", memory = "friend", of = ["player"] }, { do = "watch", memory = "friend" }]""")
    sim.step(200)
    assert sim.evaluate(mob, "spot.distance") > 5
    sim.step(250)
    assert sim.evaluate(mob, "spot.distance") < 1
    x, _, z = sim.at(mob)
    sim.spawn("player", at=(x - 4, 0, z))
    sim.step(40)
    assert sim.world.get(mob, Rotation).head_yaw % 360 == pytest.approx(90, abs=5)


def test_a_mob_changes_from_brain_to_goals_as_it_grows_up(thinker):
    sim, mob = thinker("""
        goals_when = "not baby"
        goals = [{ do = "wait" }]
        brain = { when = "baby", core = [{ do = "wait" }] }
        group.core = [{ do = "wait" }]""")
    sim.world.add(mob, Age(ticks_to_adult=1000))

    def states():
        sim.step(2)
        return {candidate.policy: candidate.state for candidate in sim.explain(mob).candidates}

    assert states() == {"goals": "switched_off", "brain": "running", "group": "running"}
    sim.world.get(mob, Age).ticks_to_adult = 0
    assert states() == {"goals": "running", "brain": "switched_off", "group": "running"}
    assert reasons(sim, mob)[1] == "its policy's condition is false: baby (baby is false)"


def test_each_task_says_why_it_is_not_running_and_asking_changes_nothing(thinker):
    sim, mob = thinker("""
        brain.core = [{ do = "remember", memory = "b", cooldown = 50 }, { do = "wait", present = ["b", "a"] },
            { do = "wait", absent = ["b"] }, { do = "wait", when = "burning" },
            { do = "run_one", shuffled = false, tasks = [{ do = "wait" }, { do = "wait" }] }]
        brain.activities.fight = { present = ["a"], tasks = [{ do = "wait" }] }""")
    sim.step(10)
    before = sim.state_hash()
    assert reasons(sim, mob) == [
        "cooling down for 40 more ticks",
        "a memory is missing: a",
        "a memory must be absent: b",
        "its condition is false: burning (burning is false)",
        "running for 10 ticks",
        "running for 10 ticks",
        "its gate, run_one, has not tried it",
        "it belongs to fight, and the activity is idle",
    ]
    assert sim.state_hash() == before


def test_sixty_tasks_and_sixty_memories_fit_and_a_sheep_carries_no_room_for_them(scene):
    memories = ", ".join(f'm{n} = "number"' for n in range(60))
    tasks = ", ".join(f'{{ do = "remember", memory = "m{n}", value = "{n}" }}' for n in range(60))
    sim = scene(f"mobs.m.memories = {{ {memories} }}\nmobs.m.brain.core = [{tasks}]")
    mob, sheep = sim.spawn("m", at=(0, 0, 0)), sim.spawn("sheep", at=(5, 0, 5))
    sim.step(3)
    assert sim.explain(mob).memories == {f"m{n}": n for n in range(60)}
    assert sim.world.has(sheep, Memory) and not sim.world.has(sheep, Agenda)


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ('brain.core = [{ do = "run_one", tasks = [{ do = "strol" }] }]', r"brain.core\[0\].tasks\[0\].do.*stroll"),
        ('brain.core = [{ do = "wait", registered = ["freind"] }]', r"core\[0\].registered.*friend"),
        ('brain.core = [{ do = "take_target", source = "spot" }]', "spot is of the type cell"),
        ('brain.core = [{ do = "wait", period = 5 }]', "only a group"),
        ('brain.schedules = [{ at = { 10 = "idel" } }]', r"schedules\[0\].at.10.*idle"),
        ('brain.schedules = [{ at = { noon = "idle" } }]', "ticks of the day"),
        ("brain.activities.idle.task = []", "activities.idle.task.*tasks"),
        ("brain.core = [" + '{ do = "try_all", tasks = [{ do = "wait" }] },' * 65 + "]", "128 tasks"),
        ('brain.core = [{ do = "remember", memory = "" }]', "memory: this cannot be empty"),
        ("components.Brain = {}", "kept by the engine"),
        ('sensors = [{ use = "golem_detected", of = ["husk"] }]', r"sensors\[0\].of.*husk"),
    ],
)
def test_a_bad_mind_is_refused_with_its_key(thinker, table, complaint):
    with pytest.raises(InputError, match=complaint):
        thinker(table)
