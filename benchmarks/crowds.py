"""Tick times of crowds, under the rules of docs/performance.md."""

import math

import numpy as np

from mobkit import Phase, Simulation, World, system
from mobkit.app import measure
from mobkit.terrain import Cell, mend, paste

COLUMNS_PER_MOB = 10
TICK_MS = 50


def hills(count, threads, keys=""):
    side = round(math.sqrt(COLUMNS_PER_MOB * count))
    return Simulation.from_toml(f'seed = 1\nterrain = {{ kind = "hills", size = [{side}, 32, {side}] }}\n{keys}', threads=threads)


def flock(count, threads):
    return hills(count, threads, f'spawn = [{{ mob = "sheep", count = {count} }}]')


def horde(count, threads, players=100):
    """Zombies chase players who keep walking, over hills where a twentieth of the columns are pillars."""
    sim = hills(
        count,
        threads,
        """
        time = "midnight"
        time_rate = 0
        max_cramming = 0
        [mobs.runner]
        extends = "player"
        attributes = { health = 1e9, knockback_resistance = 1 }
        body.pushable = false
        goals = [{ do = "stroll", interval = 0, radius = 20, speed = 0.7 }]
        [mobs.chaser]
        extends = "zombie"
        attributes.follow_range = 48
        """,
    )
    terrain = sim.terrain
    end = Cell(terrain.x1, terrain.y1, terrain.z1)
    blocks, above = terrain.read(terrain.origin, end), np.arange(terrain.size.y)[None, :, None] - terrain.sky[:, None, :]
    pillars = np.random.default_rng(1).random(terrain.sky.shape) < 0.05
    ground = terrain.sky + terrain.y0
    sim.spawn_many("runner", players)
    sim.spawn_many("chaser", count)
    place = sim.world.column(Position)
    for x, z in np.ndindex(3, 3):  # Nobody starts inside one.
        pillars[(place["x"] - terrain.x0 + x - 1).astype(int).clip(0, len(ground) - 1), (place["z"] - terrain.z0 + z - 1).astype(int).clip(0, len(ground) - 1)] = False
    blocks[(above >= 0) & (above < 3) & pillars[:, None, :]] = terrain.palette.number("stone")
    paste(terrain, terrain.origin, blocks)
    mend(terrain, terrain.origin, end)
    return sim
