import numpy as np
import pytest

from mobkit import Simulation
from mobkit.components import BlockEdit
from mobkit.terrain import Cell, Terrain, fill, mend, paste, place_array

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


@pytest.mark.parametrize("roof", ["oak_slab", "oak_stairs[facing=north,shape=straight]"])
def test_a_roof_that_steps_up_by_half_blocks_lets_no_light_in(roof):
    terrain = Terrain((0, 0, 0), (2, 3, 1))
    fill(terrain, (0, 1, 0), (0, 1, 0), roof)
    fill(terrain, (1, 1, 0), (1, 1, 0), "oak_slab[type=top]")
    assert [terrain.light_at(1, y, 0)[0] for y in (2, 1, 0)] == [15, 0, 0]
    fill(terrain, (0, 1, 0), (0, 1, 0), "daylight_detector")  # lower than a slab
    assert terrain.light_at(1, 0, 0)[0] == 13


def test_water_dims_the_sky_and_glass_does_not():
    terrain = Terrain((0, 0, 0), SIZE)
    fill(terrain, (0, 0, 0), (43, 9, 39), "water")
    fill(terrain, (0, 12, 0), (43, 12, 39), "glass")
    assert [terrain.light_at(20, y, 20)[0] for y in (10, 9, 5)] == [15, 14, 10]


@pytest.mark.parametrize("seed", range(6))
def test_light_after_edits_equals_light_from_scratch(seed):
    random = np.random.default_rng(seed)
    blocks = ["air", "air", "stone", "stone", "torch", "glowstone", "water", "oak_leaves", "glass", "oak_slab", "lava"]
    blocks += ["oak_slab[type=top]", "mud", "snow"]
    edited = Terrain((0, 0, 0), SIZE)
    fill(edited, (2, 20, 2), (41, 20, 37), "stone")
    for _ in range(60):
        start = random.integers(0, SIZE)
        end = np.minimum(start + random.integers(0, random.choice([1, 3, 14]), 3), np.subtract(SIZE, 1))
        fill(edited, start, end, random.choice(blocks))
    assert_lit_as_from_scratch(edited)


@pytest.mark.parametrize("seed", range(4))
def test_light_after_many_edits_in_one_tick_equals_light_from_scratch(seed):
    random = np.random.default_rng(seed)
    sim = Simulation.from_toml(f'terrain = {{ kind = "void", origin = [0, 0, 0], size = {list(SIZE)} }}')
    sim.fill((2, 8, 2), (41, 8, 37), "stone")
    blocks = [sim.terrain.palette.number(name) for name in ("air", "air", "stone", "glowstone", "oak_slab")]
    cells = random.integers((0, 4, 0), (SIZE[0], 10, SIZE[2]), (40, 3)).tolist()
    for _ in range(12):
        for cell in cells:
            sim.world.emit(BlockEdit(*cell, random.choice(blocks)))
        sim.step()
        assert_lit_as_from_scratch(sim.terrain)


@pytest.mark.parametrize("seed", range(3))
def test_each_cell_is_one_darker_than_its_brightest_neighbour(seed):
    names, terrain = ["air", "stone", "torch"], Terrain((0, 0, 0), SIZE)
    blocks = np.random.default_rng(seed).choice(3, SIZE, p=[0.75, 0.2495, 0.0005])
    mend(terrain, *place_array(terrain, (0, 0, 0), blocks, names))
    solid = blocks == 1
    open_sky = np.cumsum(solid[:, ::-1], axis=1)[:, ::-1] == 0
    for light, own in zip(terrain.read_light((0, 0, 0), SIZE), (15 * open_sky, 14 * (blocks == 2)), strict=True):
        padded = np.pad(light.astype(int), 1)
        beside = np.max([np.roll(padded, step, axis) for step in (-1, 1) for axis in range(3)], axis=0)
        assert np.array_equal(light, np.maximum(own, beside[1:-1, 1:-1, 1:-1] - 1) * ~solid)


def assert_lit_as_from_scratch(edited):
    fresh = Terrain((0, 0, 0), SIZE)
    fresh.palette = edited.palette
    paste(fresh, (0, 0, 0), edited.read((0, 0, 0), SIZE))
    mend(fresh, Cell(0, 0, 0), Cell(*SIZE))
    assert np.array_equal(edited.read_light((0, 0, 0), SIZE), fresh.read_light((0, 0, 0), SIZE))
