import numpy as np
import pytest

from mobkit import kernel
from mobkit.ecs import Array
from mobkit.systems.sensing.neighbour_grid import Grid, box_of
from mobkit.terrain import Box
from mobkit.terrain.geometry import overlap


@kernel
def count_visits(grid: Grid, box: Box, visits: Array[np.int64]) -> None:
    for near in grid.near(box):
        visits[near.row] += overlap(box, box_of(near))


@pytest.mark.parametrize("count", [0, 1, 200])
def test_the_grid_gives_each_body_that_touches_a_box_once(meadow, count):
    random = np.random.default_rng(count)
    places = random.uniform(-20, 20, (count, 2))
    for x, z in places.tolist():
        meadow.spawn("walker", at=(x, 0, z))
    meadow.step()
    grid = meadow.world.resource(Grid)

    for middle, half in zip(random.uniform(-40, 40, (200, 2)), random.exponential(6, (200, 2)), strict=True):
        (x0, z0), (x1, z1) = middle - half, middle + half
        box, visits = Box(x0, 0.0, z0, x1, 1.0, z1), np.zeros(count, np.int64)
        count_visits(grid, box, visits)

        assert visits.tolist() == (abs(places - middle) < half + 0.3).all(axis=1).tolist()
        assert {near.row for near in grid.near(box)} >= set(np.flatnonzero(visits))


@pytest.mark.parametrize("counts", [(1, 0, 0), (3, 200, 1), (50, 50, 0), (60, 40, 30)])
def test_a_species_is_found_whether_it_is_rare_or_common(meadow, counts):
    random = np.random.default_rng(1)
    for mob, count in zip(("walker", "sheep", "cow"), counts, strict=True):
        for x, z in random.normal(0, 5, (count, 2)).tolist():
            meadow.spawn(mob, at=(x, 0, z))
    meadow.step()
    grid = meadow.world.resource(Grid)

    for (x, z), half in zip(random.uniform(-15, 15, (50, 2)), random.exponential(4, 50), strict=True):
        box = Box(x - half, 0.0, z - half, x + half, 1.0, z + half)
        touching = [(near.species, near.row) for near in grid.near(box) if overlap(box, box_of(near))]
        found = [
            (species, near.row)
            for species in range(len(meadow.spawner.types))
            for near in grid.near_of(species, box)
            if near.species == species and overlap(box, box_of(near))
        ]
        assert sorted(found) == sorted(touching)
