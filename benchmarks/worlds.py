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
BARE_SHEEP = 'mobs.sheep = { extends = "sheep", drops = [], experience = 0 }'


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


def side_for(count):
    return round(math.sqrt(COLUMNS_PER_MOB * count))


def pasture(count, threads=1, keys="", pillars=0.0):
    """Hills with room for a flock."""
    sim = hills(side_for(count), threads, keys)
    if pillars:
        raise_pillars(sim.terrain, pillars)
    return sim


def flock(count, threads, keys="", pillars=0.0):
    sim = pasture(count, threads, keys, pillars)
    sim.spawn_many("sheep", count)
    return sim


def horde(count, threads, reachable=True):
    """150 zombies to each player, who keeps on the move or stands on a block high over a pillar."""
    sim = hills(side_for(count), threads, HUNT)
    ground, pillars = raise_pillars(sim.terrain, 0.03)
    if reachable:
        sim.spawn_many("runner", count // 150)
    sim.spawn_many("zombie", count)
    for x, z in () if reachable else np.random.default_rng(1).choice(np.argwhere(pillars), count // 150, False):
        sim.set_block((x, ground[x, z] + 6, z), "stone")
        sim.spawn("player", at=(x + 0.5, ground[x, z] + 7, z + 0.5))
    return sim


def pen(count):
    """Sheep packed into five blocks by five."""
    sim = Simulation.from_toml('max_cramming = 0\nterrain = { kind = "flat", size = [16, 16, 16] }')
    sim.fill((-3, 0, -3), (3, 2, 3), "glass")
    sim.fill((-2, 0, -2), (2, 2, 2), "air")
    sim.spawn_many("sheep", count, **{"from": [-2, 0, -2], "to": [2, 0, 2]})
    return sim


def arena():
    sim = Simulation.from_toml(f'terrain = {{ kind = "flat", size = [21, 16, 21] }}\n{HUNT}')
    sim.spawn("runner", at=(5.5, 0, 5.5))
    sim.spawn("zombie", at=(-5.5, 0, -5.5))
    return sim
