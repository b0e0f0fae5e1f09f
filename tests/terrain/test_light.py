import numpy as np
import pytest

from mobkit.terrain import Cell, Terrain, fill, mend, paste

SIZE = (44, 24, 40)


def test_a_torch_lights_a_diamond():
    terrain = Terrain((0, 0, 0), SIZE)
    fill(terrain, (20, 5, 20), (20, 5, 20), "torch")
    assert [terrain.light_at(*cell)[1] for cell in ((20, 5, 20), (23, 7, 19), (34, 5, 20))] == [14, 8, 0]
    fill(terrain, (20, 5, 20), (20, 5, 20), "air")
    assert terrain.light_at(21, 5, 20) == (15, 0)


@pytest.mark.parametrize("roof", ["stone", "oak_slab", "oak_slab[type=top]", "oak_stairs"])
def test_sky_light_fades_under_a_roof(roof):
    terrain = Terrain((0, 0, 0), SIZE)
    fill(terrain, (10, 6, 0), (43, 6, 39), roof)
    assert [terrain.light_at(x, 3, 20)[0] for x in (9, 10, 15, 30)] == [15, 14, 9, 0]


def test_water_dims_the_sky_and_glass_does_not():
    terrain = Terrain((0, 0, 0), SIZE)
    fill(terrain, (0, 0, 0), (43, 9, 39), "water")
    fill(terrain, (0, 12, 0), (43, 12, 39), "glass")
    assert [terrain.light_at(20, y, 20)[0] for y in (10, 9, 5)] == [15, 14, 10]


@pytest.mark.parametrize("seed", range(6))
def test_light_after_edits_equals_light_from_scratch(seed):
    random = np.random.default_rng(seed)
    blocks = ["air", "air", "stone", "stone", "torch", "glowstone", "water", "oak_leaves", "glass", "oak_slab", "lava"]
    edited = Terrain((0, 0, 0), SIZE)
    fill(edited, (2, 20, 2), (41, 20, 37), "stone")
    for _ in range(60):
        start = random.integers(0, SIZE)
        end = np.minimum(start + random.integers(0, random.choice([1, 3, 14]), 3), np.subtract(SIZE, 1))
        fill(edited, start, end, random.choice(blocks))
    fresh = Terrain((0, 0, 0), SIZE)
    fresh.palette = edited.palette
    paste(fresh, (0, 0, 0), edited.read((0, 0, 0), SIZE))
    mend(fresh, Cell(0, 0, 0), Cell(*SIZE))
    assert np.array_equal(edited.read_light((0, 0, 0), SIZE), fresh.read_light((0, 0, 0), SIZE))
