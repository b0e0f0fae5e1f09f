"""`mobkit check`: every problem at once, and what would fail silently."""

from pathlib import Path

import pytest

from mobkit import Simulation

ROOT = Path(__file__).resolve().parents[2]
HUNTS = 'targets = [{ do = "nearest", of = ["player"] }]\n'


@pytest.fixture
def check(mobkit):
    def run(text, *more):
        Path("a.toml").write_text(text)
        code, _, err = mobkit("check", "a.toml", *more)
        assert code == (2 if err else 0)
        return err.splitlines()

    return run


def test_every_problem_of_a_mob_comes_at_once(check):
    lines = check("""
        atributes.health = 3
        body.width = "wide"
        memories.scared = "flag"
        model = "zombi"
        food = ["weat"]
        goals = [
            { do = "strol" },
            { do = "avoid", rnage = 3, of = ["zomby"], when = "helth < 0.5" },
            { do = "panic", when = "scared" },
        ]
    """)
    found = dict(line.removeprefix("a.toml: ").split(": ", 1) for line in lines)
    fixes = {
        "atributes": "'attributes'",
        "body.width": "number",
        "model": "'zombie'",
        "food": "'wheat'",
        "goals[0].do": "'stroll'",
        "goals[1].rnage": "'range'",
        "goals[1].of": "'zombie'",
        "goals[1].when": "'health'",
        "goals[2].when": "never written",
    }
    assert found.keys() == fixes.keys() and all(fixes[key] in found[key] for key in fixes)


def test_every_problem_of_a_scene_and_of_its_mobs_comes_at_once(check):
    Path("mobs").mkdir()
    Path("mobs/b.toml").write_text('goals = [{ do = "melee" }]')
    lines = check('wether = "rain"\nfill = [{ from = [0, 0, 0], block = "ston" }]\nmobs.c.extends = "zomby"')
    assert [line.split(": ")[1] for line in lines] == ["wether", "mobs.c.extends", "fill[0].block", "goals[0]"]
    assert lines[-1].startswith(str(Path("mobs/b.toml")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'memories.x = "flag"\ngoals = [{ do = "stroll", when = "x" }]',
            "goals[0].when: the memory x is read and never",
        ),
        ('goals = [{ do = "go_to", memory = "home" }]', "goals[0].memory: the memory home is read and never"),
        ('goals = [{ do = "flee", memory = "hurt_by_entity" }]', "add the sensor hurt_by"),
        ('brain.activities.rest.present = ["home"]', "brain.activities.rest.present: the memory home"),
        ('goals = [{ do = "stroll", until = "target.distance < 3" }]', "goals[0].until: the memory attack_target"),
        ('goals = [{ do = "melee" }]', "goals[0]: melee can never run, since nothing gives it a target"),
        ('goals = [{ do = "steal" }]', "steal can never run"),
        ('goals = [{ do = "stroll", when = "false" }]', "goals[0].when: this can never run"),
        ('goals = [{ do = "stroll", when = "health > 10" }]', "health is a share"),
        ('goals = [{ do = "stroll", when = "health < 10" }]', "is always true; health is a share"),
        ('goals = [{ do = "stroll", when = "day and night" }]', "never true"),
        ('goals = [{ do = "stroll", when = "light < 3 and light > 8" }]', "never true"),
        ('counters.n.max = 5\ngoals = [{ do = "stroll", when = "n > 5" }]', "n is from 0 to 5"),
        ('goals_when = "baby"\ngoals = [{ do = "stroll", when = "not baby" }]', "goals_when rules out"),
        ('goals = [{ do = "stroll", when = "light < 3", until = "light < 8" }]', "goals[0].until: this can never run"),
        (
            'goals = [{ do = "wait", flags = ["move"] }, { do = "stroll", priority = 2 }]',
            "goals[1]: stroll can never run",
        ),
        ('goals = [{ do = "stroll", interval = 0 }, { do = "panic", priority = 1 }]', "always holds the flag 'move'"),
        ('goals = [{ do = "tempt" }]', "has no food"),
        ('goals = [{ do = "breed" }]', "nothing puts the mob in love"),
        ('goals = [{ do = "look_at", chance = 0 }]', "its chance is 0"),
        ("goals = [{ do = 'look_at', where = \"held == 'weat'\" }]", "did you mean 'wheat'"),
        ('brain.activities = { work = {}, play = { when = "day" } }', "activities.play: this can never run"),
        (HUNTS + 'goals = [{ do = "stroll" }]', "targets[0]: nearest chooses a target, and nothing acts on it"),
        (HUNTS, "nothing acts on it"),
        ('extends = "zombie"\ngoals = [{ do = "stroll" }]', "(it inherits this from zombie)"),
        ('extends = "a"', "extends: this goes round in a circle: a -> a"),
        (
            'utility.actions = { a = { do = "wait", base = 9 }, b = { do = "wait" } }',
            "actions.b: this action never wins",
        ),
    ],
)
def test_a_silent_failure_is_found(check, text, expected):
    [line] = check(text)
    assert line.startswith("a.toml: ") and expected in line


@pytest.mark.parametrize(
    "text",
    [
        HUNTS + 'goals = [{ do = "flee", memory = "attack_target" }]',
        HUNTS + 'goals = [{ do = "stroll", when = "target.distance < 4" }]',
        HUNTS + 'goals = [{ do = "sequence", tasks = [{ do = "wait", ticks = 5 }, { do = "shoot" }] }]',
        'extends = "zombie"\ngoals = []',
        'immune = "fire"\ndrops = ["bone"]',
        'memories.x = "flag"\ntold = ["x"]\ngoals = [{ do = "stroll", when = "x" }]',
        'goals = [{ do = "stroll", when = "mustered or is_pregnant" }]',
        'goals = [{ do = "wait", flags = ["move"], when = "day" }, { do = "stroll", priority = 2 }]',
        'goals = [{ do = "wait", flags = ["move"], priority = 3 }, { do = "stroll", priority = 2 }]',
        'goals = [{ do = "stroll", when = "health < 0.3", until = "health > 0.8" }]',
        'goals = [{ do = "stroll", when = "health < 1 and health.points > 10" }]',
    ],
)
def test_what_can_work_raises_no_alarm(check, text):
    assert check(text) == []


def test_a_plugins_system_may_be_what_writes_a_memory(check):
    Path("alarm.py").write_text(
        "from mobkit import Column, Mob, Phase, Rows, system\nfrom mobkit.ecs import symbol\n\n"
        "@system(Phase.LIFE)\ndef ring(rows: Rows, mobs: Column[Mob]) -> None:\n"
        "    for row in rows:\n        mobs[row].remember(symbol('bell'))\n"
    )
    text = 'memories.bell = "flag"\ngoals = [{ do = "stroll", when = "bell" }]'
    assert check(text) and check(text, "--plugin", "alarm.py") == []


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("tags = []\nhealth = 30", "did you mean 'attributes.health'?"),
        ("[counters.n]\nstart = 1\ngoals = []", "move it above the [header]"),
        ('goals = [{ do = "heal", amount = 3 }]', "choose from: cooldown, do, flags, interruptible, points,"),
    ],
)
def test_a_key_in_the_wrong_place_is_shown_the_right_one(check, text, advice):
    [line] = check(text)
    assert advice in line


def test_mobs_that_disagree_about_a_memory_are_told_so(check):
    [line] = check('mobs.a.counters.mood = {}\nmobs.b.memories.mood = "flag"')
    assert "mobs.b.memories.mood: this holds a flag here, and a number for a" in line


def test_a_circle_through_several_files_is_shown_whole(check):
    Path("b.toml").write_text('extends = "c"')
    Path("c.toml").write_text('extends = "a"')
    assert check('extends = "b"') == [
        "c.toml: extends: this goes round in a circle: a -> b -> c -> a; take one `extends` out"
    ]


def test_a_scene_says_where_to_put_a_mob_that_lies_beside_it(check):
    Path("imp.toml").write_text('extends = "pig"')
    assert "move imp.toml into a folder called mobs" in check('spawn = [{ mob = "imp" }]')[0]


def test_the_examples_pass_and_a_utility_mob_shows_its_wins(mobkit):
    code, out, err = mobkit(
        "check", ROOT / "examples/mobs", ROOT / "examples/crypt.toml", ROOT / "data/mobs/architect.toml"
    )
    assert (code, err) == (0, "")
    assert all(said in out for said in ("ok (model)", "ok (sensor)", "ok (scene)", "architect wins: ", "trap "))


FAULTY = """
    blocks = { slate.like = "ston", steps = { like = "oak_stairs", light = 99 } }
    items.gem.colour = "blu"
    sensors.nose = { use = "nearest_block", blocks = "slate", memory = "quarry", rnage = 3 }
    fill = [{ from = [0, 0, 0], to = [1, 0, 1], block = "steps[facing=east]" }]
    spawn = [{ mob = "zombi" }]

    [mobs.mason]
    food = "gem"
    goals = [{ do = "go_to_block", blocks = "slate" }, { do = "strol" }, { do = "melee" }]
"""


def test_faulty_blocks_items_and_sensors_hide_no_other_problem_and_cause_none(check):
    assert {line.split(": ")[1] for line in check(FAULTY)} == {
        "blocks.slate.like",
        "blocks.steps.light",
        "items.gem.colour",
        "sensors.nose.rnage",
        "spawn[0].mob",
        "mobs.mason.goals[1].do",
        "mobs.mason.goals[2]",
    }


def test_what_would_fail_silently_is_found_in_variants_and_bases_and_said_once(check):
    Path("_base.toml").write_text("""
        ticks = 5
        mobs.imp.goals = [{ do = "melee" }]
        spawn = [{ mob = "imp", name = "imp" }]
        check = [{ entity = "imp", always = "alive" }]
    """)
    assert "melee can never run" in check('extends = "_base"\nticks = 6')[0]
    first, second = check('extends = "_base"\nvariants = { plain = {}, hungry.mobs.elf.goals = [{ do = "tempt" }] }')
    assert first.startswith("a.toml (variant plain): mobs.imp.goals[0]: melee can never run")
    assert second.startswith("a.toml (variant hungry): mobs.elf.goals[0]")


def test_a_save_is_checked_as_a_save(mobkit):
    Simulation.from_toml('spawn = [{ mob = "pig" }]').save("a.mobkit")
    assert mobkit("check", "a.mobkit") == (0, "a.mobkit: ok (save)\n", "")
    Path("a.mobkit").write_bytes(Path("a.mobkit").read_bytes()[:-1])
    assert "truncated" in mobkit("check", "a.mobkit")[2]


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_plugin_that_was_left_out_is_named_and_not_run(mobkit, command):
    Path("wells.py").write_text(
        "raise SystemExit\n@component\nclass DryThroat: ...\n@behaviour(cooldown=1)\nclass DrinkDeep: ...\n"
        "@fact\ndef parched(mob): ...\n"
    )
    Path("a.toml").write_text("""
        [mobs.dromedary]
        components.DryThroat = {}
        goals = [{ do = "drink_deep" }, { do = "stroll", when = "parched" }, { do = "strol" }]
    """)
    code, _, err = mobkit(command, "a.toml")
    advice = sorted(line.rpartition("; ")[2] for line in err.splitlines())
    assert (code, advice) == (2, ["did you mean 'stroll'?", *["wells.py declares it, so add --plugin wells.py"] * 3])


def test_the_compiled_code_that_a_file_uses_is_checked_too(check):
    Path("faulty.py").write_text("""
from mobkit import *
@behaviour
class Maul:
    def start(self, mob: Mob, task: Task) -> None:
        mob.target.health.points -= 1
@reaction
class Zap:
    def react(self, body: Mob, block: ReactingBlock) -> None:
        body.give_effect(symbol("poisen"), 1, 20)
""")
    assert check('mobs.calm.goals = [{ do = "stroll" }]', "--plugin", "faulty.py") == []
    said = "\n".join(check('mobs.bear.goals = [{ do = "maul" }]\nblocks.coil.on_step = "zap"', "--plugin", "faulty.py"))
    assert "faulty.py, line 6" in said and "other.heal(points)" in said and "did you mean 'poison'?" in said


def test_an_unknown_behaviour_that_is_no_typo_may_be_a_plugins(check):
    assert check('goals = [{ do = "pirouette" }]')[0].endswith("add --plugin FILE.)")
