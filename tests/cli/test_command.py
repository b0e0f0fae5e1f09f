import json
import subprocess
import sys
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "data"

SCENE = """\
seed = 3
time = "midnight"

[terrain]
kind = "flat"
origin = [-16, -8, -16]
size = [32, 32, 32]

[[fill]]
from = [0, 0, -4]
to = [0, 0, 4]
block = "oak_fence"

[mobs.walker]
extends = "zombie"
body = { width = 0.6, height = 1.95 }
attributes = { health = 20, speed = 0.24, follow_range = 32, jump_strength = 0.42 }
navigation = { mode = "walk", ladders = true, penalties = { water = 8 } }
goals = [{ do = "melee", priority = 2, when = "health > 0.5" }]
targets = [{ do = "nearest", of = ["player"], priority = 2 }]

[[spawn]]
mob = "walker"
name = "scout"
at = [-2.5, 0, 0.5]
velocity = [0, 0, 0]
on_ground = true
effects = { jump_boost = 2 }

[[spawn]]
mob = "player"
count = 2
"""


@pytest.fixture(autouse=True)
def scene_file(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)


def test_run_reports_as_json(mobkit):
    code, out, _ = mobkit("run", "scene.toml", "--ticks", 30, "--warmup", 5, "--json")
    report = json.loads(out)
    assert (code, report["ticks"], report["population"]) == (0, 30, {"player": 2, "walker": 1})
    assert 0 < report["tick_ms"]["median"] <= report["tick_ms"]["p99"] and report["systems"]["travel"] > 0
    assert 0 < report["moving_share"] <= 1 and report["paths_per_tick"] > 0
    assert report["state_hash"] in mobkit("run", "scene.toml", "--ticks", 35, "--threads", 1)[1]
    assert report["state_hash"] not in mobkit("run", "scene.toml", "--ticks", 35, "--seed", 4)[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("speed = 0.24", "sped = 0.24", "mobs.walker.attributes.sped: unknown key 'sped'; did you mean 'speed'?"),
        ("speed = 0.24", 'speed = "fast"', "mobs.walker.attributes.speed: should be a valid number; found 'fast'"),
        ("speed = 0.24", "speed = nan", "mobs.walker.attributes.speed: should be a finite number"),
        ("width = 0.6", "width = -1", "mobs.walker.body.width: should be greater than or equal to 0.01"),
        ('mob = "player"', 'mob = "playr"', "spawn[1].mob: unknown mob 'playr'; did you mean 'player'?"),
        ('"oak_fence"', '"oak_fense"', "fill[0].block: unknown block 'oak_fense'; did you mean 'oak_fence'?"),
        ('"zombie"', '"zombi"', "mobs.walker.extends: unknown mob 'zombi'; did you mean 'zombie'?"),
        ('"zombie"', '"walker"', "mobs.walker.extends: this goes round in a circle"),
        ('"melee"', '"mele"', "mobs.walker.goals[0].do: unknown behaviour 'mele'; did you mean 'melee'?"),
        ("priority = 2,", "priorty = 2,", "goals[0].priorty: unknown key 'priorty'; did you mean 'priority'?"),
        ('["player"]', '["plyer"]', "targets[0].of: unknown mob or tag 'plyer'; did you mean 'player'?"),
        ("health > 0.5", "helth > 0.5", "goals[0].when: unknown fact 'helth'; did you mean 'health'?"),
        ("water = 8", "watter = 8", "unknown type of penalty 'watter'; did you mean 'water'?"),
        ('"walk"', '"wlak"', "did you mean 'walk'?"),
        ('"flat"', '"falt"', "terrain.kind: unknown value 'falt'; did you mean 'flat'?"),
        ('"midnight"', '"midnite"', "time: unknown time 'midnite'; did you mean 'midnight'?"),
        ("jump_boost", "jump_bost", "spawn[0].effects.jump_bost: unknown effect"),
        ("to = [0, 0, 4]", "to = [0, 0, 40]", "fill[0].to: [0, 0, 40] is outside the terrain"),
        ("at = [-2.5, 0, 0.5]", "at = [-2.5, 0]", "spawn[0].at: List should have at least 3 items"),
        (
            "size = [32, 32, 32]",
            "size = [99999, 32, 99999]",
            "terrain: a size of [99999, 32, 99999] is outside the limits",
        ),
        ("count = 2", "count = 2000000000", "spawn[1].count: should be less than or equal to 2000000"),
        ("seed = 3", "seed = ", "not valid TOML"),
        ("seed = 3", "seed = " + "[" * 5000, "nested deeper"),
    ],
)
@pytest.mark.parametrize("command", ["run", "check"])
def test_bad_input_names_the_file_the_key_and_the_fix(mobkit, command, old, new, message):
    Path("scene.toml").write_text(SCENE.replace(old, new, 1))
    code, out, err = mobkit(command, "scene.toml")
    assert (code, out) == (2, "") and err.startswith("scene.toml: ") and message in err


def test_a_problem_is_laid_at_the_file_that_has_it(mobkit):
    Path("mobs").mkdir()
    Path("mobs/parent.toml").write_text('goals = [{ do = "strol" }]\nfood = ["weat"]')
    Path("scene.toml").write_text('mobs.child.extends = "parent"')
    code, _, err = mobkit("check", "scene.toml")
    assert code == 2 and sorted(line.split(": ")[:2] for line in err.splitlines()) == [
        [str(Path("mobs/parent.toml")), "food"],
        [str(Path("mobs/parent.toml")), "goals[0].do"],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "vilage"], "did you mean 'village'?"),
        (["run", "absent.toml"], "absent.toml: No such file"),
        (["run", "--plugin", "absent.py"], "no such Python file"),
        (["run", "--mobs", "absent"], "no such folder"),
        (["path", "scene.toml", "--mob", "walker", "--from", "1,2", "--to", "0,0,0"], "three numbers"),
    ],
)
def test_bad_arguments_are_bad_input(mobkit, arguments, message):
    code, _, err = mobkit(*arguments)
    assert code == 2 and message in err


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace('"zombie"', '"Minecraft:Zombie"').replace('"oak_fence"', '"minecraft:OAK_FENCE"'),
        lambda text: (
            text.replace('"melee"', '"Melee"').replace('"flat"', '"Flat"').replace('"midnight"', '" Midnight"')
        ),
        lambda text: text.replace("mobs.walker", "mobs.Walker").replace("jump_boost", '"minecraft:jump_boost"'),
        lambda text: text.replace("= 20,", "= 20.0,").replace("[0, 0, 4]", "[0.0, 0, 4.0]").replace("= 2\n", "= 2.0\n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_run(mobkit, change):
    Path("typed.toml").write_bytes(change(SCENE).encode())
    clean, typed = (
        json.loads(mobkit("run", file, "--ticks", 20, "--json")[1]) for file in ("scene.toml", "typed.toml")
    )
    assert typed["state_hash"] == clean["state_hash"]


def test_control_characters_in_a_name_do_not_reach_the_terminal(mobkit):
    Path("scene.toml").write_text('[mobs."a\\u001b[2J"]\n[[spawn]]\nmob = "a\\u001b[2J"\nat = [0, 0, 0]')
    assert "a\\x1b[2j" in mobkit("run", "scene.toml", "--ticks", 1)[1]


@pytest.mark.slow
def test_all_that_ships_passes_the_check(mobkit):
    code, out, err = mobkit("check", DATA / "mobs", DATA / "scenes", DATA / "scenarios")
    assert (code, err) == (0, "") and "sheep.toml: ok" in out and "village.toml: ok" in out


@pytest.mark.parametrize(
    ("topic", "name"),
    [("mobs", "sheep"), ("sensors", "hurt_by"), ("behaviours", "stroll"), ("scenes", "village"), ("facts", "burning")],
)
def test_list_names_what_there_is(mobkit, topic, name):
    entries = json.loads(mobkit("list", topic, "--json")[1])
    assert name in [entry["name"] for entry in entries] and all(entry["about"] for entry in entries)
    assert name in mobkit("list", topic)[1]


def test_path_says_whether_a_mob_gets_there_and_what_stops_it(mobkit):
    route = ("path", "scene.toml", "--mob", "walker", "--from", "-3,0,0", "--to", "3,0,0")
    code, out, _ = mobkit(*route)
    assert code == 0 and "gets there" in out and "to 3.5, 0, 0.5" in out
    Path("scene.toml").write_text(SCENE.replace("[0, 0, -4]", "[0, 0, -16]").replace("[0, 0, 4]", "[0, 0, 15]"))
    code, out, _ = mobkit(*route)
    assert code == 1 and "an oak_fence at 0, 0, 0 is too high to jump" in out
    assert json.loads(mobkit(*route, "--range", 2, "--json")[1])["reason"] == "out_of_range"


PLUGIN = '''
from mobkit import Column, Mob, Phase, Rows, Task, behaviour, component, fact, system

@component
class Thirst:
    level: float = 0.0

@system(Phase.LIFE)
def get_thirsty(rows: Rows, thirst: Column[Thirst]) -> None:
    for row in rows:
        thirst[row].level += 0.1

@fact
def parched(mob: Mob) -> bool:
    """It needs a drink."""
    return mob.get(Thirst).level > 1

@behaviour()
class Wither:
    """Vanishes."""

    def start(self, mob: Mob, task: Task) -> None:
        mob.remove()
'''


def test_a_plugin_adds_a_component_a_system_a_fact_and_a_behaviour(tmp_path):
    (tmp_path / "systems.py").write_text(PLUGIN)
    (tmp_path / "herd").mkdir()
    (tmp_path / "herd/camel.toml").write_text('components.Thirst = {}\ngoals = [{ do = "wither", when = "parched" }]')
    (tmp_path / "desert.toml").write_text('spawn = [{ mob = "camel", count = 3 }]')
    command = [
        sys.executable,
        "-m",
        "mobkit",
        "run",
        "desert.toml",
        "--plugin",
        "systems.py",
        "--mobs",
        "herd",
        "--json",
    ]
    counts = [
        json.loads(subprocess.check_output([*command, "--ticks", n], cwd=tmp_path))["population"] for n in ("9", "15")
    ]
    assert counts == [{"camel": 3}, {}]


def test_help_does_not_load_the_engine():
    program = "import sys, mobkit.cli.main; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", program]).returncode == 0
