"""Starter files, the paddock, the JSON Schema and the reference."""

import functools
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from mobkit import Simulation
from mobkit.app.authoring.listing import REFERENCE

ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def command(*arguments):
    """In a process of its own, where no other test has declared anything."""
    return subprocess.check_output([sys.executable, "-m", "mobkit", *map(str, arguments)], text=True)


@pytest.mark.parametrize("sort", ["mob", "scene", "scenario"])
def test_a_starter_passes_the_check_and_runs(mobkit, sort):
    assert mobkit("new", sort, "First")[0] == 0
    assert mobkit("check", "first.toml") == (0, f"first.toml: ok ({sort})\n", "")
    assert mobkit(*(["lab", "--workers", 1] if sort == "scenario" else ["run", "--ticks", 50]), "first.toml")[0] == 0


def test_the_starter_mob_attacks_the_player_in_its_paddock_and_runs_when_hurt(mobkit):
    mobkit("new", "mob", "mobs/goblin.toml")
    sim = Simulation.from_scene("mobs/goblin.toml")
    goblin = sim.entity("goblin")
    sim.step(100)
    assert sim.holds(sim.entity("player"), "ticks_since_hurt <= 20")
    sim.hurt(goblin, 16)
    sim.step(40)
    assert sim.holds(goblin, "target.distance > 5 and -10 < position.x < 11 and -10 < position.z < 11")


@pytest.mark.parametrize("parent", ["zombie", "cod", "cow", "happy_ghast", "boat"])
def test_the_paddock_suits_the_mob(tmp_path, parent):
    (tmp_path / "mine.toml").write_text(f'extends = "{parent}"')
    sim = Simulation.from_scene(tmp_path / "mine.toml")
    sim.step(400)
    assert sim.holds(sim.entity("mine"), "health == 1") and sim.holds(sim.entity("player"), "alive")


@pytest.mark.parametrize(("name", "component"), [("wander-lust", "WanderLust"), ("health", "MyHealth")])
def test_the_starter_system_does_what_its_docstring_says(mobkit, name, component):
    mobkit("new", "system", name)
    [plugin] = Path().glob("*.py")
    line, condition = (plugin.read_text().split(cue)[1].splitlines()[0] for cue in ("its TOML:  ", "ask for it:  "))
    assert component in line
    Path("a.toml").write_text(f'{line}\ngoals = [{{ do = "wait", {condition} }}]')
    running = [
        command("explain", "a.toml", "--entity", "a", "--plugin", plugin, "--json", "--tick", t) for t in (40, 60)
    ]
    assert [json.loads(text)["running"] for text in running] == [[], ["wait"]]


def test_a_starter_model_and_its_skin_can_be_worn(mobkit):
    mobkit("new", "model", "mobs/models/imp")
    Path("mobs/imp.toml").write_text("body.height = 0.9")
    assert mobkit("new", "skin", "mobs/imp", "--of", "mobs/imp.toml")[0] == 0
    Path("mobs/imp.toml").write_text('skin = "imp.png"')
    assert mobkit("check", "mobs")[::2] == (0, "")


@pytest.mark.parametrize("sort", ["mob", "scene", "scenario"])
def test_new_never_overwrites(mobkit, sort):
    Path("mine.toml").write_text("precious")
    code, _, err = mobkit("new", sort, "mine")
    assert code == 2 and "exists already" in err and Path("mine.toml").read_text() == "precious"


@pytest.mark.parametrize("name", ["", "..", "9", 'a"b', "a\nb", "x" * 300])
def test_new_refuses_a_name_that_could_not_be_used(mobkit, name):
    assert mobkit("new", "mob", name)[0] == 2 and not list(Path().iterdir())


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(command("schema"))
    Draft202012Validator.check_schema(schema)
    return lambda sort="": Draft202012Validator(
        {"$ref": f"#/$defs/{sort}", "$defs": schema["$defs"]} if sort else schema
    )


@pytest.mark.parametrize(
    ("sort", "patterns"),
    [
        ("mob", ["data/mobs/**/*", "examples/mobs/*"]),
        ("", ["data/scenes/*", "examples/crypt", "data/mobs/zombie"]),
        ("scenario", ["data/scenarios/*/*"]),
        ("model", ["data/models/*", "examples/mobs/models/*"]),
        ("sensor", ["examples/mobs/sensors/*"]),
    ],
)
def test_every_shipped_file_fits_the_schema(validator, sort, patterns):
    paths = [path for pattern in patterns for path in ROOT.glob(f"{pattern}.toml") if path.stem != "suite"]
    schema = validator(sort)
    errors = [
        (p.name, e.json_path, e.message[:99]) for p in paths for e in schema.iter_errors(tomllib.loads(p.read_text()))
    ]
    assert paths and errors == []


@pytest.mark.parametrize(
    "text",
    [
        "atributes.health = 3",
        "attributes.health = -3",
        'navigation.mode = "hover"',
        'goals = [{ do = "strol" }]',
        'goals = [{ do = "stroll", sped = 1 }]',
        'goals = [{ do = "stroll", prefers = "sand" }]',
        'goals = [{ do = "summon" }]',
        "goals = [{ priority = 1 }]",
        'brain.core = [{ do = "run_one", tasks = [{ do = "melee", speed = "fast" }] }]',
        'utility.actions.a = { do = "wait", bace = 1 }',
        'sensors = [{ use = "nearby", rang = 1 }]',
        "components.Sunburnt = {}",
        'mobs.a.goals = [{ do = "melee", of = [] }]',
        "spawn = [{ at = [0, 0, 0] }]",
        'ticks = 1\nevent = [{ do = "hurt", entity = "a", amont = 1 }]',
    ],
)
def test_a_mistake_does_not_fit_the_schema(validator, text):
    assert not validator().is_valid(tomllib.loads(text))


def test_the_reference_is_that_of_the_code():
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert page == command("list", "reference"), "run: mobkit list reference > docs/reference.md"


@pytest.mark.parametrize("topic", REFERENCE)
def test_list_shows_what_the_reference_does(topic):
    entries, text = json.loads(command("list", topic, "--json")), command("list", topic)
    page = command("list", "reference")
    said = [word for entry in entries for word in (entry["name"], entry["about"], *entry.get("parameters", ()))]
    assert len(entries) > 20 and all(word in text and word.replace("|", "\\|") in page for word in said)


def test_a_part_is_listed_with_the_games_name_and_what_it_uses():
    listed = {topic: json.loads(command("list", topic, "--json")) for topic in ("behaviours", "sensors")}
    melee, revenge = (entry for entry in listed["behaviours"] if entry["name"] in ("melee", "revenge"))
    [hurt_by] = (entry for entry in listed["sensors"] if entry["name"] == "hurt_by")
    assert (melee["needs"], melee["state"]) == (["attack_target"], ["repath_in", "next_hit"])
    assert (hurt_by["known_as"], hurt_by["writes"]) == ("HurtBySensor", ["hurt_by", "hurt_by_entity"])
    assert "HurtByTargetGoal" in revenge["known_as"] and "attack_target" in revenge["writes"]
    assert all("known as: HurtByTargetGoal" in command("list", topic) for topic in ("behaviours", "reference"))


def test_a_plugins_parts_are_in_the_reference_and_the_schema(mobkit):
    command("new", "system", "thirst")
    assert "| `rate` | number | `0.001` | a tick |" in command("list", "reference", "--plugin", "thirst.py")
    schema = json.loads(command("schema", "mob", "--plugin", "thirst.py"))
    assert Draft202012Validator(schema).is_valid({"components": {"Thirst": {"rate": 1}}})


def test_explain_names_arguments_and_obstacles_and_wraps_on_a_terminal(mobkit, monkeypatch):
    Path("pen.toml").write_text(
        """
        terrain = { kind = "flat", origin = [-16, -4, -16], size = [32, 16, 32] }
        time = "midnight"
        fill = [{ from = [0, 0, -16], to = [0, 0, 15], block = "oak_fence" }]
        spawn = [{ mob = "zombie", name = "z", at = [-4, 0, 0.5] }, { mob = "player", at = [4, 0, 0.5] }]
        """
    )
    asked = "explain", "pen.toml", "--entity", "z", "--tick", "60"
    piped = mobkit(*asked)[1]
    assert "nearest(of = player" in piped and "an oak_fence at 0, 0, 0 is too high to jump" in piped
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    wrapped = mobkit(*asked)[1]
    assert wrapped.split() == piped.split() and max(map(len, wrapped.splitlines())) <= 60 < max(
        map(len, piped.splitlines())
    )
