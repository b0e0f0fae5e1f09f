"""Every built-in scene, left to itself for MOBKIT_DAYS game days."""

import os
import pickle
from dataclasses import replace

import numpy as np
import pytest

from mobkit import Simulation
from mobkit.app.scene import built_in_scenes
from mobkit.components import DAY, Goals, Position
from mobkit.schema.toml import DATA

pytestmark = pytest.mark.sweep

TICKS = round(float(os.environ.get("MOBKIT_DAYS", "0.05")) * DAY)
WATCH = 400  # ticks at the end, in which mobs must move


def places(sim):
    return {mob: np.array(tuple(sim.world.get(mob, Position))) for mob in sim.world.ids(Goals)}


def snapshot_size(sim):
    return len(pickle.dumps(replace(sim.snapshot(), definitions=None)))


@pytest.mark.parametrize("name", built_in_scenes())
def test_a_scene_left_alone_stays_alive_and_does_not_grow(name):
    sim = Simulation.from_scene(name)
    first = places(sim)
    sim.step(TICKS // 3)
    early = snapshot_size(sim)

    sim.step(max(TICKS - TICKS // 3 - WATCH, 0))
    before = places(sim)
    sim.step(WATCH)
    after = places(sim)

    moved = [mob for mob in before.keys() & after.keys() if np.linalg.norm(after[mob] - before[mob]) > 1]
    assert len(after) >= len(first) / 2
    assert len(moved) >= len(after) / 4
    assert snapshot_size(sim) <= early * 1.1


def test_the_zoo_has_every_mob_and_loses_none():
    sim = Simulation.from_scene("zoo")
    sim.step(TICKS)

    assert {path.stem for path in (DATA / "mobs").glob("*.toml")} <= sim.population().keys()
