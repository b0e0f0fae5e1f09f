"""Finds where in a column of blocks a new body can stand or swim."""

import math

import numpy as np

from ...ecs import Array2, kernel
from ...terrain import WATER, PathType, Terrain, Vec, body_box
from ..physics.collision import is_free


@kernel
def settle(
    terrain: Terrain, places: Array2[np.float64], width: float, height: float, low: int, high: int, swims: bool
) -> None:
    """Lower each place to the highest in its column that will do, or set its y to NaN."""
    for index in range(len(places)):
        x, z = places[index, 0], places[index, 2]
        places[index, 1] = math.nan
        for y in range(min(high - 1, terrain.sky_height(math.floor(x), math.floor(z)) + 2), low - 1, -1):
            box, block = body_box(Vec(x, float(y), z), width, height), terrain.block_around(Vec(x, float(y), z))
            if swims:
                fits = block.fluid == WATER and is_free(terrain, box)
            else:
                floor = terrain.block_around(Vec(x, y - 1.0, z))
                firm = floor.cube and floor.plain and floor.path == PathType.OPEN
                fits = firm and block.plain and is_free(terrain, box, True)
            if fits:
                places[index, 1] = y
            if fits or block.fluid or (block.cube and block.path != PathType.LEAVES):
                break


@kernel
def pick_floors(
    terrain: Terrain,
    places: Array2[np.float64],
    trial: Array2[np.float64],
    width: float,
    height: float,
    low: int,
    high: int,
    swims: bool,
) -> None:
    """Put each place on one of the floors of its column, or set its y to NaN. It comes with a random y from 0 to 1."""
    for index in range(len(places)):
        trial[0, 0], luck, trial[0, 2] = places[index, 0], places[index, 1], places[index, 2]
        places[index, 1], floors = math.nan, 0
        for y in range(low, high):
            settle(terrain, trial, width, height, y, y + 1, swims)
            if trial[0, 1] == y:
                # The nth floor takes over one time in n, and what is left of the luck serves for the next.
                floors += 1
                if luck * floors < 1:
                    places[index, 1], luck = y, luck * floors
                else:
                    luck = (luck * floors - 1) / (floors - 1)
