import json
import os
import shutil

import pytest

from mobkit import InputError, Simulation
from mobkit.app import load_plugin
from mobkit.app.saves import recording
from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import Health

CAMERA = {"at": [1, 2, 3]}


@pytest.fixture(scope="module")
def run(farm, tmp_path_factory):
    """A recording with orders and a forced snapshot, and the state hash of some of its ticks."""
    sim, folder, hashes = farm(), tmp_path_factory.mktemp("recordings") / "run", {}
    sim.step(5)
    sim.keep_history()
    changes = [
        lambda: sim.spawn("pig", at=(2, 0, 2)),
        lambda: sim.set_block((3, 0, 3), "gold_block"),
        lambda: setattr(sim.world.get(sim.entity("scout"), Health), "points", 3),
        lambda: sim.hurt(sim.entity("elder"), 1),
    ]
    for change in changes:
        change()
        hashes[sim.tick] = sim.state_hash()
        sim.step(45)
    hashes[sim.tick] = sim.state_hash()
    sim.history.seek(60)
    sim.record(folder, camera=CAMERA, notes={"outcome": "fine"}, attachments={"why.txt": "because"})
    assert sim.tick == 60
    return folder, hashes


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run[0], tmp_path / "copy")


def reseal(folder):
    summary = json.loads((folder / "summary.json").read_text())
    summary["files"] = {name: recording.sha256_of(folder / name) for name in summary["files"]}
    (folder / "summary.json").write_bytes(recording.sealed(summary))


def test_a_recording_opens_at_its_start_and_seeks_and_plays(run):
    folder, hashes = run
    opened = open_recording(folder)
    sim = opened.sim
    assert (sim.tick, sim.history.last, opened.camera, opened.notes) == (5, 185, CAMERA, {"outcome": "fine"})
    for tick in (140, 50, 185, 95, 5):
        sim.history.seek(tick)
        assert sim.state_hash() == hashes[tick]
    assert "Hurt" in [moment.name for moment in sim.history.lane(sim.entity("elder")).moments]
    sim.step(180)
    assert sim.state_hash() == hashes[185] == opened.summary["state_hash"]


def test_its_inputs_and_events_can_be_read_as_lines_of_json(run):
    inputs, events = (
        [*map(json.loads, (run[0] / f"{n}.jsonl").read_text().splitlines())] for n in ("inputs", "events")
    )
    assert [(entry["tick"], entry["order"]) for entry in inputs] == [(5, "spawn"), (50, "set_block"), (140, "hurt")]
    assert (141, "Hurt", "generic") in [(e["tick"], e["event"], e["fields"].get("cause")) for e in events]


def test_verify_replays_it_in_a_new_process(run, elsewhere):
    code, said = elsewhere("verify", run[0])
    assert code == 0 and run[1][185] in said


@pytest.mark.parametrize("name", [*recording.FILES, "summary.json", "why.txt"])
def test_a_changed_or_missing_file_fails_and_is_named(copy, mobkit, name):
    with (copy / name).open("ab") as file:
        file.write(b" ")
    code, said = mobkit("verify", copy)
    assert code == 1 and f"{name}: changed" in said
    (copy / name).unlink()
    code, said = mobkit("verify", copy)
    assert code == 1 and f"{name}: the file is missing" in said
    code, said = mobkit("run", copy)
    assert code == 2 and name in said


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("gold_block", "glass", "tick 51 did not come out"),
        ('"set_block"', '"save"', "unknown order 'save'"),
        ('"cell"', '"cellar"', "malformed"),
    ],
)
def test_an_edited_input_with_good_hashes_fails_the_replay(copy, old, new, fault):
    (copy / "inputs.jsonl").write_text((copy / "inputs.jsonl").read_text().replace(old, new))
    reseal(copy)
    [found] = verify(copy)
    assert fault in found


def test_a_half_written_recording_is_not_there_and_the_old_one_stays(farm, copy, monkeypatch):
    sim = farm()
    sim.keep_history()
    seen = []

    def fail(_):
        seen.extend(path.name for path in copy.parent.iterdir() if not path.name.startswith("."))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(recording, "sealed", fail)
    for folder in (copy, copy.with_name("new")):
        with pytest.raises(InputError, match="No space left"):
            sim.record(folder)
    monkeypatch.undo()
    assert set(seen) == set(os.listdir(copy.parent)) == {"copy"}
    assert verify(copy) == []


def test_a_recording_replaces_only_another(farm, copy):
    sim = farm()
    with pytest.raises(InputError, match="keep_history"):
        sim.record(copy)
    sim.keep_history()
    sim.record(copy)
    assert (verify(copy), open_recording(copy).sim.history.last) == ([], 0)
    (copy / "thesis.txt").write_text("years of work")
    with pytest.raises(InputError, match="holds more than a recording"):
        sim.record(copy)
    assert (copy / "thesis.txt").exists()


DRAUGHT = """
from mobkit import Phase, World, system
from mobkit.components import Velocity

@system(Phase.LIFE)
def draught(world: World) -> None:
    world.column(Velocity)["x"] += 0.01
"""


def test_a_plugin_is_needed_again_and_must_be_as_it_was(tmp_path, mobkit):
    plugin, sim = tmp_path / "draught.py", Simulation.from_toml('spawn = [{ mob = "pig" }]')
    plugin.write_text(DRAUGHT)
    sim.keep_history()
    sim.step(5)
    sim.add_system(*load_plugin(plugin))
    sim.step(5)
    sim.record(tmp_path / "run")
    assert mobkit("verify", tmp_path / "run", "--plugin", plugin)[0] == 0
    plugin.write_text(DRAUGHT + "# a note\n")
    code, said = mobkit("verify", tmp_path / "run", "--plugin", plugin)
    assert code == 1 and "draught.py: this plugin has changed" in said


def test_another_version_s_recording_passes_over_an_order_that_no_longer_applies(copy):
    inputs, summary = copy / "inputs.jsonl", copy / "summary.json"
    *kept, hurt = map(json.loads, inputs.read_text().splitlines())
    hurt["arguments"]["entity"] = 9999
    inputs.write_text("\n".join(map(json.dumps, [*kept, hurt])))
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"made_by": "mobkit 9"}))
    reseal(copy)

    history = open_recording(copy).sim.history
    history.seek(history.last)

    assert [entry.order for entry in history.inputs()] == ["spawn", "set_block"]
