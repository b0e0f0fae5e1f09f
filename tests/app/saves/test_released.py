"""Saves and recordings that earlier releases wrote. Every later release must open them whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from mobkit import Simulation
from mobkit.app.plugins import load_plugin
from mobkit.app.saves import renumbering
from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import Health, Kind, Position, Tasks
from mobkit.ecs.declarations.records import components
from mobkit.ecs.snapshot.archive import Archive
from mobkit.ecs.snapshot.migration import dtype_of
from mobkit.terrain.blocks.catalogue import split_state

RELEASED = Path(__file__).with_name("released")
SAVES = sorted(RELEASED.glob("*/*.mobkit"))
# Numbers that stand for blocks and the like, which a load brings to today's numbering.
TABLES = (
    renumbering._BLOCKS,
    *renumbering._NUMBERED.values(),
    {"component/Navigator": ["penalties"], "component/Digging": ["block"]},
)
RENUMBERED = {f"{place}.{field}" for table in TABLES for place, fields in table.items() for field in fields}

# A behaviour's State has the numbers of its task, or only its `count`. Hop's has a component of its own.
TASKS = {"component/Tasks": "of", "component/Agenda": "tasks"}
MOVED_TO_STATES = {f"{key}.{tasks}.{field}" for key, tasks in TASKS.items() for field in ("timer", "count")}


@pytest.fixture(scope="module")
def keeper():
    load_plugin(RELEASED / "keeper.py")
    import keeper

    return keeper


def entities(sim):
    world = sim.world
    return [
        [entity, world.get(entity, Kind).name, *world.get(entity, Position)]
        + ([world.get(entity, Health).points] if world.has(entity, Health) else [])
        for entity in world.ids(Kind)
    ]


def differences(saved, now, described, label):
    """The fields of stored records that do not have their stored values today."""
    for name, entry in described.items():
        before, after = saved[name], now[name]
        if "length" in entry:
            after = after[..., : entry["length"]]
        if "fields" in entry:
            yield from differences(before, after, entry["fields"], f"{label}.{name}")
        elif "members" not in entry and not np.array_equal(before, after, equal_nan=True):
            yield f"{label}.{name}"


@pytest.mark.parametrize("path", SAVES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_save_opens_whole_and_goes_on(path, keeper, tmp_path):
    seen = json.loads(path.with_name("seen.json").read_text())[path.stem]
    sim = Simulation.load(path)

    assert (sim.tick, sim.terrain.count_blocks(), entities(sim)) == (seen["tick"], seen["blocks"], seen["entities"])
    for *cell, block in seen["cells"]:
        (name, properties), (name_now, properties_now) = split_state(block), split_state(sim.terrain.block(cell))
        assert name_now == name and properties.items() <= properties_now.items()

    archive, now = Archive.read(path), sim.snapshot().arrays
    for key, entry in archive.document["state"]["arrays"].items():
        if "fields" in entry and not key.startswith("resource/"):
            saved = archive.array(entry, dtype_of(entry["fields"])).unpack()
            changed = differences(saved, now[key], entry["fields"], "/".join(key.split("/")[:2]))
            assert set(changed) <= RENUMBERED | MOVED_TO_STATES
            if key in TASKS:
                before, after = saved[TASKS[key]], now[key][TASKS[key]]
                hopping = before["subject"] != 0 if "component/HopState" in now else False
                kept = (after["timer"] == before["timer"]) & (after["count"] == before["count"])
                only_count = (after["timer"] == before["count"]) & (after["count"] == 0)
                assert (kept | only_count | hopping).all()

    sim.step(40)
    sim.save(tmp_path / "again.mobkit")
    assert Simulation.load(tmp_path / "again.mobkit").state_hash() == sim.state_hash()


def test_a_hen_lays_when_she_was_due_and_a_slime_keeps_its_heading():
    path = RELEASED / "0.3" / "zoo.mobkit"
    archive, sim = Archive.read(path), Simulation.load(path)
    entry = archive.document["state"]["arrays"]["component/Tasks"]
    saved = dict(zip(sim.world.ids(Tasks), archive.array(entry, dtype_of(entry["fields"])).unpack()["of"], strict=True))

    def goal(kind, name):
        mob = next(entity for entity in saved if sim.world.get(entity, Kind).name == kind)
        found = next(candidate for candidate in sim.explain(mob).candidates if candidate.name == name)
        return mob, found, saved[mob][found.number]

    _, shed, task = goal("chicken", "shed")
    assert shed.reason == f"it next tries in {task['count'] - sim.tick} ticks"
    slime, _, task = goal("slime", "hop")
    assert sim.world.get(slime, components["HopState"]).of[0].tolist() == task[["timer", "count", "subject"]].tolist()


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/own.mobkit")), ids=lambda path: path.parent.name)
def test_a_users_components_blocks_and_system_are_kept(path, keeper):
    sim = Simulation.load(path)
    porter, world = sim.entity("porter"), sim.world
    assert list(world.get(porter, keeper.Appetite)) == [5.5, 3, keeper.Mood.PECKISH, "bread"]
    assert world.get(porter, keeper.Diary) == keeper.Diary(["rain", 2], {3, 11, 19}, {"alex": 1.5})
    assert world.resource(keeper.Larder).loaves == 9
    assert (sim.population()["falling_block"], sim.population()["tnt"]) == (1, 1)
    cow = sim.spawn("cow", (-8.5, 0, -8.5), on_ground=True)

    sim.step(2)
    assert world.get(cow, Health).points == 8  # on the spikes
    sim.step(78)
    assert (world.get(porter, keeper.Appetite).meals, world.resource(keeper.Larder).loaves) == (5, 7)
    assert sim.terrain.block((8, 0, 12)) == "grit"
    assert sim.terrain.block((-5, 0, 12)).startswith("water") and sim.terrain.block((-13, -1, -13)) == "air"


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/recording.zip")), ids=lambda path: path.parent.name)
def test_a_recording_plays_to_its_end_and_can_be_recorded_again(path, keeper, tmp_path):
    shutil.unpack_archive(path, tmp_path / "kept")
    recording = open_recording(tmp_path / "kept")
    sim, history = recording.sim, recording.sim.history
    assert (sim.tick, history.last, recording.notes) == (0, 142, {"why": "kept"})
    orders = [(entry.tick, entry.order) for entry in history.inputs()]
    assert orders == [(90, "hurt"), (130, "set_block"), (130, "set_block"), (130, "spawn")]

    sim.step(142)
    assert sim.world.get(sim.entity("porter"), keeper.Appetite).meals == 3
    assert [moment.tick for moment in history.lane(sim.entity("porter")).moments if moment.name == "Hurt"] == [91]
    sim.record(tmp_path / "again")
    assert verify(tmp_path / "again") == []
