"""Writes the files that are kept from a release, and what that release saw in them.

Run it once with each release that changes what is stored: `python write.py`. Never write a release's folder again.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

import keeper
import numpy as np

import mobkit
from mobkit import Simulation
from mobkit.app.release import VERSION
from mobkit.components import Health, Kind, Position

FOLDER = Path(__file__).resolve().with_name(VERSION.removesuffix(".0"))
SCENES = {"village": 700, "architect": 500, "zoo": 300, "physics": 60, "deep_dark": 300, "nether": 300, "ocean": 200}
OWN = """
seed = 4
time = "midnight"
terrain = { kind = "flat", origin = [-16, -8, -16], size = [32, 24, 32] }
blocks.spikes = { like = "stone", harm = { cause = "cactus", damage = 2, underfoot = true } }
blocks.grit = { like = "sand", tags = ["falls"] }
mobs.porter = { attributes = { health = 30, speed = 0.25 }, goals = [{ do = "stroll", interval = 10 }] }
fill = [
  { from = [-9, -1, -9], block = "spikes" },
  { from = [-4, 0, 8], block = "barrel" },
  { from = [-3, 0, 8], block = "pointed_dripstone" },
  { from = [-2, 0, 8], block = "sweet_berry_bush" },
  { from = [-1, 0, 8], block = "lantern[hanging=true]" },
  { from = [0, 0, 8], block = "composter" },
  { from = [1, 0, 8], block = "oak_trapdoor[open=true]" },
  { from = [2, 0, 8], to = [5, 0, 8], block = "cobblestone_wall" },
]
spawn = [
  { mob = "porter", name = "porter", at = [-6.5, 0, 0.5], effects = { speed = 1, resistance = 2 } },
  { mob = "skeleton", name = "archer", at = [12.5, 0, -4.5] },
  { mob = "player", name = "alex", at = [12.5, 0, -12.5], effects = { resistance = 5 } },
  { mob = "sheep", count = 3 },
]
"""


def seen(sim):
    """What a user could ask of a world."""
    world, terrain = sim.world, sim.terrain
    cells = np.random.default_rng(0).integers(terrain.origin, np.add(terrain.origin, terrain.size), (200, 3)).tolist()
    return {
        "tick": sim.tick,
        "blocks": terrain.count_blocks(),
        "cells": [[*cell, terrain.block(cell)] for cell in cells if terrain.block(cell) != "air"],
        "entities": [
            [entity, world.get(entity, Kind).name, *world.get(entity, Position)]
            + ([world.get(entity, Health).points] if world.has(entity, Health) else [])
            for entity in world.ids(Kind)
        ],
    }


def own_world():
    sim = Simulation.from_toml(OWN)
    sim.add_system(keeper.get_peckish)
    sim.world.resource(keeper.Larder).loaves = 12
    diary = keeper.Diary(["rain", 2], {3, 11, 19}, {"alex": 1.5})
    sim.world.add(sim.entity("porter"), keeper.Appetite(likes="bread"), diary)
    return sim


def play(sim):
    """It ends with water running, a block falling and a fuse burning."""
    sim.step(90)
    sim.hurt(sim.entity("porter"), 5)
    sim.step(40)
    sim.set_block((-12, 0, 12), "water")
    sim.set_block((8, 12, 12), "grit")
    sim.spawn("tnt", (-12.5, 0, -12.5))
    sim.step(12)


def main():
    expected = {}
    os.chdir(tempfile.mkdtemp())
    for name, ticks in SCENES.items():
        shutil.copy(Path(mobkit.__file__).parent / "data" / "scenes" / f"{name}.toml", ".")
        sim = Simulation.from_scene(f"{name}.toml")
        sim.step(ticks)
        sim.save(FOLDER / f"{name}.mobkit")
        expected[name] = seen(sim)
    sim = own_world()
    sim.keep_history()
    play(sim)
    sim.save(FOLDER / "own.mobkit")
    expected["own"] = seen(sim)
    sim.record("recording", notes={"why": "kept"})
    shutil.make_archive(str(FOLDER / "recording"), "zip", "recording")
    lines = [f"{json.dumps(name)}: {json.dumps(world, separators=(',', ':'))}" for name, world in expected.items()]
    (FOLDER / "seen.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    FOLDER.mkdir()
    main()
