"""The worlds that the benchmarks run."""

import math

import numpy as np

from mobkit import Simulation
from mobkit.terrain import Cell, mend, paste

COLUMNS_PER_MOB = 10

HUNT = """
time = "midnight"
time_rate = 0
max_cramming = 0 # the population must stay as it is

[mobs.runner]
extends = "player"
attributes.health = 1e9
goals = [{ do = "stroll", interval = 0, radius = 14, speed = 0.7 }]
"""


def hills(side, threads=1, keys=""):
    terrain = f'terrain = {{ kind = "hills", origin = [0, 0, 0], size = [{side}, 32, {side}] }}'
    return Simulation.from_toml(f"seed = 1\n{terrain}\n{keys}", threads=threads)


def raise_pillars(terrain, share, height=3):
    """Put pillars on a share of the columns. Returns the height of the ground, and where they stand."""
    ground, end = terrain.sky.astype(int), Cell(*terrain.size)
    pillars = np.random.default_rng(1).random(ground.shape) < share
    blocks, above = terrain.read(terrain.origin, end), np.arange(end.y)[None, :, None] - ground[:, None, :]
    blocks[(above >= 0) & (above < height) & pillars[:, None, :]] = terrain.palette.number("stone")
    paste(terrain, terrain.origin, blocks)
    mend(terrain, terrain.origin, end)
    return ground, pillars


def flock(count, threads):
    sim = hills(round(math.sqrt(COLUMNS_PER_MOB * count)), threads)
    sim.spawn_many("sheep", count)
    return sim


def horde(count, threads):
    """A hundred zombies to each player, who keeps on the move."""
    sim = hills(round(math.sqrt(COLUMNS_PER_MOB * count)), threads, HUNT)
    raise_pillars(sim.terrain, 0.03)
    sim.spawn_many("runner", count // 100)
    sim.spawn_many("zombie", count)
    return sim


def chase(zombies, reachable):
    """One player on flat ground: walking about, or out of reach on a pillar."""
    sim = Simulation.from_toml(f'terrain = {{ kind = "flat", size = [128, 16, 128] }}\n{HUNT}')
    if reachable:
        sim.spawn("runner", at=(0.5, 0, 0.5))
    else:
        sim.fill((0, 0, 0), (0, 3, 0), "stone")
        sim.spawn("player", at=(0.5, 4, 0.5))
    sim.spawn_many("zombie", zombies, **{"from": [8, 0, -4], "to": [14, 0, 4]})
    return sim


def arena():
    sim = Simulation.from_toml(f'terrain = {{ kind = "flat", size = [21, 16, 21] }}\n{HUNT}')
    sim.spawn("runner", at=(5.5, 0, 5.5))
    sim.spawn("zombie", at=(-5.5, 0, -5.5))
    return sim
