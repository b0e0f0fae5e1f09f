"""Saving never costs the file that was there, gives back what was saved, and tells nothing of the machine."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field, make_dataclass
from pathlib import Path
from typing import NamedTuple

import pytest

from mobkit import InputError, Phase, Simulation, World, system
from mobkit import __file__ as package
from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import Position
from mobkit.ecs.snapshot.archive import Archive
from mobkit.ecs.snapshot.atomic_write import staging
from mobkit.lab.scenarios.replay import _without_folders


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sim: sim.world.column(Position)["x"].fill(1e300), "Position.x cannot be 1e"),
        (lambda sim: setattr(sim.environment, "time_rate", float("nan")), "the time of day cannot be nan"),
        (lambda sim: sim.library.add("zombie", {"extends": "zombi"}, "typo.toml"), "zombi"),
    ],
)
def test_a_world_that_would_not_load_replaces_no_save(farm, path, spoil, cause):
    sim = farm()
    sim.save(path)
    good = path.read_bytes()
    spoil(sim)
    with pytest.raises(InputError, match=f"(?s)nothing was written.*{cause}"):
        sim.save(path)
    assert path.read_bytes() == good and os.listdir(path.parent) == [path.name]


def test_a_history_that_would_not_open_replaces_no_recording(farm, tmp_path):
    sim = farm()
    sim.keep_history()
    sim.record(tmp_path / "run")
    sim.step(2)
    sim.environment.time_rate = float("nan")
    with pytest.raises(InputError, match=r"nothing was written.*the time of day"):
        sim.record(tmp_path / "run")
    assert verify(tmp_path / "run") == [] and os.listdir(tmp_path) == ["run"]


def tuple_of(name, fields):
    return NamedTuple(name, [(one, int) for one in fields])


def class_of(name, fields, **options):
    return make_dataclass(name, [(one, int, field(default=0)) for one in fields], **options)


@pytest.mark.parametrize("declare", [class_of, tuple_of, lambda *given: class_of(*given, slots=True)])
@pytest.mark.parametrize("fields", [["gold", "keys"], ["keys"]])
def test_a_field_that_was_renamed_or_removed_is_an_error(farm, path, declare, fields, request):
    name = f"Purse{abs(hash(request.node.name))}"
    sim, old = farm(), declare(name, ["coins", "keys"])
    sim.world.add(1, [old(50, 2)])
    sim.save(path)
    new = declare(name, fields)
    with pytest.raises(InputError, match=f"the saved {new.__name__} has a field 'coins', which is no longer declared"):
        Simulation.load(path)


@dataclass
class Chores:
    todo: set
    done: list = field(default_factory=list)


def test_an_attribute_that_is_no_field_is_kept(farm, path):
    sim, chores = farm(), Chores(set())
    chores.note = "mine"
    sim.world.add(1, chores)
    sim.save(path)
    assert Simulation.load(path).world.get(1, Chores).note == "mine"


@system(Phase.LIFE)
def do_chores(world: World) -> None:
    chores = world.get(1, Chores)
    chores.done.append(chores.todo.pop())
    chores.todo.add(world.clock.tick * 37 % 101)


def test_a_world_with_a_set_takes_the_same_course_after_a_save_or_a_seek(farm, path):
    sim = farm()
    sim.add_system(do_chores)
    sim.world.add(1, Chores({3, 11, 19, 27, 100, 8}))
    sim.step(7)
    history = sim.keep_history()
    sim.save(path)
    sim.step(30)
    done, loaded = list(sim.world.get(1, Chores).done), Simulation.load(path)
    loaded.step(30)
    history.seek(7)
    sim.step(30)
    assert loaded.world.get(1, Chores).done == sim.world.get(1, Chores).done == done


def test_a_set_of_names_keeps_its_order_in_a_process_with_other_hashes():
    program = """
import json, sys
from mobkit.ecs.snapshot.objects import Decoder, Encoder
given = sys.stdin.read()
names = Decoder({}).decode(json.loads(given)) if given else {f"name {number}" for number in range(20)}
given or names.pop()
print(json.dumps([Encoder().encode(names), list(names), [names.pop() for _ in range(19)]]))
"""

    def run(seed, given):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return json.loads(subprocess.check_output([sys.executable, "-c", program], input=given, env=environment))

    saved, *course = run("1", b"")
    assert run("2", json.dumps(saved).encode())[1:] == course


def test_what_killed_saves_left_is_cleared_and_one_in_progress_is_not(farm, path):
    stale, other = path.with_name(".world.mobkit.0badf00d.partial"), path.with_name(".thesis.0badf00d.partial")
    stale.write_bytes(b"half")
    other.write_bytes(b"not ours")
    (path.parent / ".run.0badf00d.partial" / "new").mkdir(parents=True)
    sim = farm()
    sim.keep_history()
    with staging(path, Path.touch) as in_progress:
        sim.save(path)
        sim.record(path.with_name("run"))
        assert set(os.listdir(path.parent)) == {path.name, "run", other.name, in_progress.name}


def test_saves_and_recordings_hold_no_paths(tmp_path):
    home = tmp_path / "somebodys_home"
    (home / "mobs").mkdir(parents=True)
    (home / "mobs" / "ewe.toml").write_text('extends = "sheep"')
    (home / "farm.toml").write_text('spawn = [{ mob = "ewe" }]\nblocks.marl = { like = "stone" }')
    for sim in (Simulation.from_scene(home / "farm.toml"), Simulation.from_scene("physics", mobs=home / "mobs")):
        sim.keep_history()
        sim.step(2)
        sim.save(tmp_path / "world.mobkit")
        sim.record(tmp_path / "run")
        for file in (tmp_path / "world.mobkit", *(tmp_path / "run").iterdir()):
            is_packed = file.suffix in (".mobkit", ".bin")
            text = json.dumps(Archive.read(file).document) if is_packed else file.read_text()
            assert home.name not in text and str(Path(package).parent) not in text, file
    assert Simulation.load(tmp_path / "world.mobkit").library.source("ewe").file == "ewe.toml"


def test_the_reason_for_a_failure_names_a_file_without_its_folder():
    for folder in ("/home/a user/mods/", "C:\\Users\\someone\\", "C:\\\\Users\\\\someone\\\\"):
        assert _without_folders(f"OSError: no such file: '{folder}a.toml'") == "OSError: no such file: 'a.toml'"
    assert _without_folders("health / 2 > 3/4 in arena/wall") == "health / 2 > 3/4 in arena/wall"


def test_a_recording_says_when_it_lacks_the_start_of_the_run(farm, tmp_path):
    sim = farm()
    sim.keep_history(100)
    sim.step(300)
    with pytest.warns(UserWarning, match="start of the run is no longer in the history, which now begins at tick 200"):
        sim.record(tmp_path / "run")
    summary = open_recording(tmp_path / "run").summary
    assert (summary["began_at_tick"], summary["first_tick"]) == (0, 200)


def test_the_command_replaces_a_recording_only_when_told_to(mobkit, tmp_path):
    (scene := tmp_path / "pen.toml").write_text('spawn = [{ mob = "sheep" }]')
    run = ("run", scene, "--record", folder := tmp_path / "run", "--ticks")
    assert mobkit(*run, 5)[0] == 0
    code, printed = mobkit(*run, 9)
    assert (code, "give --overwrite" in printed, open_recording(folder).sim.history.last) == (2, True, 5)
    code, printed = mobkit(*run, 9, "--overwrite")
    assert (code, "ticks 0 to 9" in printed, open_recording(folder).sim.history.last) == (0, True, 9)


@pytest.mark.parametrize(("deed", "last"), [("signal.raise_signal(signal.SIGINT)", 8), ("1 / 0", 7)])
def test_a_run_that_is_cut_short_is_recorded_as_far_as_it_got(mobkit, tmp_path, deed, last):
    (scene := tmp_path / "pen.toml").write_text('spawn = [{ mob = "sheep" }]')
    (plugin := tmp_path / f"stop_{last}.py").write_text(f"""import signal
from mobkit import Phase, World, system
@system(Phase.LIFE)
def cut_short(world: World) -> None:
    if world.clock.tick == 7:
        {deed}
""")
    assert mobkit("run", scene, "--plugin", plugin, "--record", tmp_path / "run")[0] != 0
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["last_tick"] == last
