"""Every feature at a small size and at ten times that, to show what is slow and what grows too fast."""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import worlds
from scaling import ticks_of

from mobkit import Simulation
from mobkit.components import Age
from mobkit.render.backend.texture_array import TextureArray
from mobkit.render.terrain.blocks import BlockLooks
from mobkit.render.terrain.mesher import mesh_chunk

ROOT = Path(__file__).parents[1]
STEEPEST = 15  # times the time, for ten times the work


def flat(count, keys="", height=24):
    side = worlds.side_for(count)
    terrain = f'terrain = {{ kind = "flat", origin = [0, -8, 0], size = [{side}, {height}, {side}] }}'
    return Simulation.from_toml(f"{terrain}\n{keys}"), side - 1


def swimmers(count):
    sim, end = flat(count)
    sim.fill((0, -6, 0), (end, -1, end), "water")
    sim.spawn_many("cod", count)
    return sim


def hunters(mob, each=50, ground=1):
    def make(count):
        sim = worlds.hills(worlds.side_for(ground * count), keys=worlds.HUNT)
        sim.spawn_many("runner", max(count // each, 1))
        sim.spawn_many(mob, count)
        return sim

    return make


def crowd_of(mob):
    def make(count):
        sim = worlds.hills(worlds.side_for(count), keys="max_cramming = 0")
        sim.spawn_many(mob, count)
        return sim

    return make


def breeding(count):
    sim = crowd_of("cow")(count)
    for cow in sim.world.ids(Age) or sim.world.storage.ids.tolist():
        sim.world.add(cow, Age(love_ticks=600))
    return sim


def blasts(count):
    sim, end = flat(10 * count)
    places = np.random.default_rng(1).uniform((0, 0, 0), (end, 0, end), (count, 3)).tolist()
    return lambda: [sim.explode(at) for at in places]


def single_edits(count):
    sim, end = flat(count)
    cells = np.random.default_rng(1).integers((0, 0, 0), (end, 4, end), (count, 3)).tolist()
    return lambda: [sim.set_block(cell, "stone") for cell in cells]


def fill_of(block, thickness):
    def make(count):
        sim, end = flat(count // thickness // 10)
        return lambda: (sim.fill((0, 4, 0), (end, 3 + thickness, end), block), sim.step())

    return make


def wilds(columns):
    side = round(math.sqrt(columns))
    return lambda: Simulation.from_toml(f'terrain = {{ kind = "wilds", size = [{side}, 64, {side}] }}')


def meshing(chunks):
    terrain, looks = wilds(256 * chunks)().terrain, BlockLooks(TextureArray())
    looks.follow(terrain.palette)
    return lambda: [mesh_chunk(terrain, looks, chunk) for chunk in np.ndindex(terrain.edited.shape)]


CROWDS = {
    "swimmers": (swimmers, 1000),
    "fliers": (crowd_of("bee"), 1000),
    "archers": (hunters("skeleton"), 500),
    "climbers": (hunters("spider"), 1000),
    "piglins": (crowd_of("piglin"), 500),
    "breeding cows": (breeding, 1000),
    "Architects": (hunters("architect", each=2, ground=40), 10),
}
JOBS = {
    "blasts": (blasts, 20),
    "single block edits": (single_edits, 1000),
    "blocks filled, and shaded under": (fill_of("stone", 8), 100_000),
    "lamps lit": (fill_of("glowstone", 1), 10_000),
    "columns of wilds generated": (wilds, 25_600),
    "chunks meshed": (meshing, 16),
}
COMMANDS = (
    "--help",
    "list mobs",
    "check data/scenes/village.toml",
    "run village --ticks 1",
)


def milliseconds(job):
    start = perf_counter()
    job()
    return 1000 * (perf_counter() - start)


def report(name, count, small, large, unit):
    print(f"{name}: {count:,} take {small:.3g} ms{unit}, and {10 * count:,} take {large:.3g} ms", flush=True)
    return large / small <= STEEPEST


def main():
    met = []
    for name, (make, count) in CROWDS.items():
        met.append(report(name, count, *ticks_of(make(count), make(10 * count), warmup=100, rounds=5), " a tick"))
    for name, (make, count) in JOBS.items():
        make(count)()
        met.append(report(name, count, milliseconds(make(count)), milliseconds(make(10 * count)), ""))
    for command in COMMANDS:
        run = partial(
            subprocess.run,
            [sys.executable, "-m", "mobkit", *command.split()],
            cwd=ROOT,
            check=True,
            capture_output=True,
        )
        print(f"mobkit {command}: {min(milliseconds(run) for _ in range(3)) / 1000:.2f} s")
    return all(met)
