"""A recording that is kept from mobkit 0.2, whose ticks come out differently. Every later version must play it."""

import shutil
from pathlib import Path

import pytest

from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import Health, Position, Stature


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("first_recording.zip"), tmp_path / "first")
    return tmp_path / "first"


def test_it_plays_through_its_snapshots_with_its_orders_and_events(folder):
    recording = open_recording(folder)
    sim, history, porter = recording.sim, recording.sim.history, recording.sim.entity("porter")
    assert (sim.tick, history.last, recording.notes) == (0, 150, {"why": "kept"})
    assert [(entry.tick, entry.order) for entry in history.inputs()] == [(25, "walk_to"), (120, "hurt")]
    assert [(moment.tick, moment.name) for moment in history.lane(porter).moments] == [(1, "Spawned"), (121, "Hurt")]

    sim.step(100)
    assert tuple(sim.world.get(sim.entity("zombie"), Position)) == (-2.1319010381565824, 0, -12.5)
    sim.step(50)
    assert sim.world.get(porter, Health).points == 26
    assert sim.world.has(porter, Stature)  # Mobs have gained that since, and no snapshot holds it.

    end = sim.state_hash()
    history.seek(60)
    history.seek(150)
    assert sim.state_hash() == end


def test_verify_names_its_version_and_passes_a_new_recording_of_it(folder, tmp_path):
    assert verify(folder) == [f"{folder}: its files are whole, but it replays exactly only with mobkit 0.2"]
    open_recording(folder).sim.record(tmp_path / "again")
    assert verify(tmp_path / "again") == []
