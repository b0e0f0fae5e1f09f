"""A town of any size, in which every villager has a house, a bed, a job site and a bell to meet at."""

import math

import numpy as np
from numpy.typing import NDArray

from mobkit import Simulation
from mobkit.components import Position
from mobkit.terrain import Cell, editing

# A district is 40 by 30: two lanes, with terraces on each side, and a square where two houses are left out.
WIDTH, HEIGHT, DEPTH = 40, 4, 30
ROWS = {0: "north", 10: "south", 15: "north", 25: "south"}  # where each begins, and which way its backs face
PLOTS = [(x, z) for z in ROWS for x in (0, 4, 8, 12, 20, 24, 28, 32) if (x, z) not in ((20, 10), (20, 15))]
BELL = (18, 0, 15)
JOBS = ("composter", "loom", "lectern", "barrel", "smoker")


def town(count: int, threads: int = 1) -> Simulation:
    """`count` villagers, one to 40 columns of ground, at home as the day begins."""
    districts = math.ceil(count / len(PLOTS))
    across = math.ceil(math.sqrt(districts * DEPTH / WIDTH))
    size = [across * WIDTH, 16, math.ceil(districts / across) * DEPTH]
    scene = f'time = 10\nterrain = {{ kind = "flat", origin = [0, -4, 0], size = {size} }}'
    sim = Simulation.from_toml(scene, threads=threads)
    blocks, bedsides = _district(sim)
    corners = np.array([(number % across * WIDTH, 0, number // across * DEPTH) for number in range(districts)])
    for corner in corners.tolist():
        editing.paste(sim.terrain, corner, blocks)
    editing.mend(sim.terrain, Cell(0, 0, 0), Cell(size[0], HEIGHT, size[2]))
    rows = [sim.world.row(villager) for villager in sim.spawn_many("villager", count, at=bedsides[0].tolist())]
    places = (corners[:, None] + bedsides).reshape(-1, 3)[:count]
    for axis, values in zip("xyz", places.T, strict=True):
        sim.world.column(Position)[axis][rows] = values
    return sim


def _district(sim: Simulation) -> tuple[NDArray[np.uint16], NDArray[np.float64]]:
    """Its blocks, and a place to stand in each house."""
    number = sim.terrain.palette.number
    blocks = np.full((WIDTH, HEIGHT, DEPTH), number("air"), np.uint16)
    blocks[BELL] = number("bell")
    for index, (x, z) in enumerate(PLOTS):
        facing = ROWS[z]
        # Seen from its back wall, with the strip of lane before its door.
        plot = blocks[x : x + 4, :, z : z + 6] if facing == "north" else blocks[x : x + 4, :, z + 4 : z - 2 : -1]
        plot[:, :, :5] = number("oak_planks")
        plot[1:3, :3, 1:4] = number("air")
        plot[1, 0, 1:3] = [number(f"red_bed[facing={facing},part={part}]") for part in ("head", "foot")]
        plot[2, :2, 4] = [number(f"oak_door[facing={facing},half={half}]") for half in ("lower", "upper")]
        plot[1, 0, 5] = number(JOBS[index % len(JOBS)])
    return blocks, np.array([(x + 2.5, 0, z + 2.5) for x, z in PLOTS])
