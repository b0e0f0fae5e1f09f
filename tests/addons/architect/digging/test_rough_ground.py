"""Hunts on ground that nobody designed. MOBKIT_COURSES sets how many; `make sweep` asks for the most."""

import os

import numpy as np
import pytest

pytestmark = pytest.mark.sweep

HUNTS = int(os.environ.get("MOBKIT_COURSES", 400)) // 100
FIRST = int(os.environ.get("MOBKIT_FIRST_COURSE_SEED", 0))
RUBBLE = ["stone"] * 6 + ["dirt", "glass", "oak_leaves", "stone_slab", "stone_slab[type=top]", "oak_fence", "soul_sand"]
RUBBLE += ["stone_stairs[facing=east]", "oak_stairs[facing=north,half=top]", "snow[layers=4]", "glass_pane", "ice"]


def pursue(chase, start, end, limit):
    chase.start(start, end)
    while chase.sim.tick < limit and not (chase.is_there() or chase.has_given_up()):
        chase.sim.step(5)
    assert chase.is_there(), f"from {start} to {end}, it ended at {chase.sim.at(chase.miner)}: {chase.report}"
    assert chase.sim.health(chase.miner) == 20


def room(sim, x, y, z):
    roofed = sim.terrain.block((x, y + 2, z)) != "air"  # perhaps with sand, which would fall in
    sim.fill((x, y - 1, z), (x, y + 1 + roofed, z), "stone")
    sim.fill((x, y, z), (x, y + 1, z), "air")
    return x + 0.5, y, z + 0.5


@pytest.mark.parametrize("seed", range(FIRST, FIRST + HUNTS))
def test_it_gets_through_rubble(hunt, seed):
    random = np.random.default_rng(seed)
    chase = hunt(terrain='{ kind = "flat", origin = [0, -3, 0], size = [14, 18, 14] }')
    for cell in np.argwhere(random.random((14, 10, 14)) < random.uniform(0.1, 0.7)).tolist():
        chase.sim.set_block(cell, random.choice(RUBBLE))
    start, end = (room(chase.sim, x, int(random.integers(11)), int(random.integers(14))) for x in (1, 12))
    pursue(chase, start, end, 2500)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + HUNTS))
def test_it_gets_between_any_two_places_in_the_wilds(hunt, seed):
    """Treetops, lake shores, caves and sealed rooms deep in the rock."""
    random = np.random.default_rng(seed)
    chase = hunt(terrain='{ kind = "wilds", origin = [0, -24, 0], size = [64, 64, 64] }', seed=seed)
    terrain, ends = chase.sim.terrain, []
    while len(ends) < 2:
        x, z = random.integers(3, 61, 2).tolist()
        y = terrain.sky_height(x, z) - int(random.choice([0, 0, -5, 6, 12]))
        around = terrain.read((x - 1, y - 2, z - 1), (x + 2, y + 4, z + 2))
        if y > terrain.y0 + 2 and not terrain.palette.blocks[around]["fluid"].any():
            ends.append(room(chase.sim, x, y, z))
    pursue(chase, *ends, 4000)
