import csv
import io
import itertools
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mobkit import lab
from mobkit.app import load_scene
from mobkit.lab.experiments import parse_seeds, parse_settings, vary
from mobkit.lab.experiments.experiment import count_run
from mobkit.lab.experiments.table import cell

EXAMPLE = Path(__file__).parents[2] / "examples" / "predators"
FIELD = """
terrain = { kind = "flat", size = [16, 8, 16] }
mobs.idler = {}
spawn = [{ mob = "idler", count = 3 }]
"""


@pytest.fixture
def field(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("field.toml").write_text(FIELD)
    return ["run", "field.toml", "--ticks", "10", "--every", "5", "--workers", "1"]


def read(text):
    return list(csv.DictReader(io.StringIO(text)))


def counted(experiment):
    """Run it in this process."""
    table = experiment.table()
    for label, run in experiment.runs.items():
        table.add(label, count_run(run))
    return [dict(zip(table.header, row, strict=True)) for row in table.rows()]


def test_there_is_a_row_for_each_setting_seed_and_moment(field, mobkit):
    settings = ["--set", "spawn[0].count=1,4", "--set", "about==1+1,plain"]
    code, out, _ = mobkit(*field, "--seeds", "1..2", *settings, "--count", "Minecraft:Grass_Block")
    rows = read(out)
    assert code == 0
    assert [(r["spawn[0].count"], r["about"], r["seed"], r["tick"]) for r in rows] == list(
        itertools.product("14", ["'=1+1", "plain"], "12", ["0", "5", "10"])
    )
    assert all((row["population.idler"], row["blocks.grass_block"]) == (row["spawn[0].count"], "256") for row in rows)


def test_births_and_deaths_by_cause_account_for_every_change_of_population():
    settings = {"mobs.hare.counters.energy.per_second": [-1], "spawn.hare.count": [100], "terrain.size": [[32, 8, 32]]}
    rows = counted(lab.Experiment(EXAMPLE / "meadow.toml", 600, [1], settings, every=50))
    for kind, (before, row) in itertools.product(("hare", "lynx"), itertools.pairwise(rows)):
        assert row[f"population.{kind}"] == before[f"population.{kind}"] + row[f"births.{kind}"] - row[f"deaths.{kind}"]
        assert row["deaths.hare"] == row["deaths.hare.attack"] + row["deaths.hare.starve"]
        assert row[f"region.middle.inside.{kind}"] == pytest.approx(row[f"population.{kind}"], abs=20)
    assert all(sum(row[name] for row in rows) for name in ("births.lynx", "deaths.hare.attack", "deaths.hare.starve"))
    assert (rows[0]["population.hare"], rows[0]["births.hare"]) == (100, 0)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_keeps_its_finished_rows_and_can_be_resumed(field, unlucky, mobkit, stop):
    plugin = unlucky({3: "time.sleep(600 * os.path.exists('slow'))"})
    command = [*field, "--seeds", "1..4", "--plugin", plugin, "--csv", "out.csv"]
    Path("slow").touch()
    with subprocess.Popen([sys.executable, "-m", "mobkit", *command]) as sweep:
        while sweep.poll() is None and not (Path("out.csv").exists() and len(read(Path("out.csv").read_text())) == 6):
            time.sleep(0.05)
        sweep.send_signal(stop)
    assert sweep.returncode == (130 if stop == signal.SIGINT else -stop)
    assert [row["seed"] for row in read(Path("out.csv").read_text())] == list("111222")
    if stop == signal.SIGKILL:
        Path("slow").unlink()
        assert mobkit(*command, "--resume")[0] == 0
        assert [row["seed"] for row in read(Path("out.csv").read_text())] == list("111222333444")


def test_a_run_that_raises_is_a_row_with_its_error(field, unlucky, mobkit):
    plugin = unlucky({2: "raise RuntimeError('out of luck')"})
    code, out, err = mobkit(*field, "--seeds", "1..3", "--plugin", plugin)
    assert (code, "2 of 3 runs finished, and 1 failed" in err) == (1, True)
    assert [(r["seed"], r["population.idler"], r["error"]) for r in read(out)[2:5]] == [
        ("1", "3", ""),
        ("2", "", "RuntimeError: out of luck"),
        ("3", "3", ""),
    ]


def test_a_file_is_replaced_only_when_asked_and_resumed_only_by_the_same_experiment(field, mobkit):
    Path("out.csv").write_text("my,own\n1,2\n")
    for more, complaint in ([], "out.csv exists"), (["--resume"], "its columns are not this experiment's"):
        code, _, err = mobkit(*field, "--csv", "out.csv", *more)
        assert (code, complaint in err, Path("out.csv").read_text()) == (2, True, "my,own\n1,2\n")
    assert mobkit(*field, "--csv", "out.csv", "--overwrite")[0] == 0
    table = Path("out.csv").read_text()
    Path("field.toml").write_text(FIELD.replace("3", "4"))
    for more, complaint in (
        (["--seeds", "5"], "is not this experiment's"),
        (["--every", "2"], "at other ticks"),
        (["--seeds", "0..1"], "a change to the scene"),
    ):
        code, _, err = mobkit(*field, "--csv", "out.csv", "--resume", *more)
        assert (code, complaint in err, Path("out.csv").read_text()) == (2, True, table)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--seeds", "9..1"], "must count upward"),
        (["--seeds", "1..x"], "write 1..200"),
        (["--seeds", "1..9999999999"], "can have 100,000 runs"),
        (["--set", "time"], "write KEY=VALUE"),
        (["--set", "tme=noon,dusk"], "did you mean 'time'?"),
        (["--set", "time=noon,dsk"], "with --set time=dsk"),
        (["--set", "spawn[3].count=1"], "spawn has 1 entries"),
        (["--set", "spawn.idlr.count=1"], "did you mean 'idler'?"),
        (["--set", "mobs.zombi.attributes.speed=1"], "did you mean 'zombie'?"),
        (["--set", "terrain.kind.x=1"], "kind holds a single value"),
        (["--set", "seed=1,2"], "give them with --seeds"),
        (["--count", "gras_block"], "did you mean 'grass_block'?"),
        (["--ticks", "1000000000"], "rows, and an experiment can have"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(field, mobkit, options, complaint):
    code, out, err = mobkit(*field, "--csv", "out.csv", *options)
    assert (code, out, Path("out.csv").exists()) == (2, "", False)
    assert complaint in err


def test_seeds_and_settings_are_read_as_people_type_them():
    assert parse_seeds("-1..1, 7,9-10") == [-1, 0, 1, 7, 9, 10]
    assert parse_settings(["a = 1.0, .5,True", "b=[1,2],{ x = 1, y = 2 }", "c='x,y',snow[layers=2,a=b]"]) == {
        "a": [1, 0.5, True],
        "b": [[1, 2], {"x": 1, "y": 2}],
        "c": ["x,y", "snow[layers=2,a=b]"],
    }


def test_a_setting_reaches_into_a_mob_that_the_scene_does_not_define():
    scene = load_scene("village")
    before = scene.library.definition("wolf").table
    after = vary(scene, {"mobs.wolf.goals.melee.speed": 2, "mobs.Wolf.attributes.health": 9}).library.definition("wolf")
    assert (after.table.attributes.health, after.table.attributes.speed) == (9, before.attributes.speed)
    assert after.table.goals == [goal | {"speed": 2} if goal["do"] == "melee" else goal for goal in before.goals]


def test_no_text_becomes_a_formula_and_numbers_stay_numbers():
    texts = ["=A1", " +1", "-x", "@sum", "a;=b", "\t=1", "-0.5", "1e-07"]
    assert list(map(cell, texts)) == ["'=A1", "' +1", "'-x", "'@sum", "a;'=b", r"\t=1", "-0.5", "1e-07"]


def test_a_single_run_takes_a_setting_and_writes_a_recording_that_verifies(field, mobkit):
    code, out, _ = mobkit("run", "field.toml", "--ticks", 20, "--set", "spawn.idler.count=7", "--record", "kept")
    assert (code, "7 idler" in out, mobkit("verify", "kept")[0]) == (0, True, 0)
    code, _, err = mobkit("run", "field.toml", "--record", ".")
    assert (code, "name a new folder" in err) == (2, True)
