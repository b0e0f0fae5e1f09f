import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobkit.ecs import InputError
from mobkit.terrain import MISS, Cell, Terrain, TerrainPlan, Vec, cast_ray, fill, generate, mend, paste

ORIGIN, SIZE = (-20, -5, 3), (40, 21, 33)
END = np.add(ORIGIN, SIZE).tolist()
cells = st.tuples(*(st.integers(start, start + length - 1) for start, length in zip(ORIGIN, SIZE, strict=True)))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(cells, cells, st.sampled_from(["air", "stone", "dirt"])), max_size=8))
def test_fills_agree_with_a_dense_array(fills):
    terrain, dense = Terrain(ORIGIN, SIZE), np.zeros(SIZE, int)
    for start, end, block in fills:
        fill(terrain, start, end, block)
        low, high = np.minimum(start, end) - ORIGIN, np.maximum(start, end) - ORIGIN + 1
        dense[tuple(map(slice, low, high))] = terrain.palette.number(block)
    assert (terrain.read(ORIGIN, END) == dense).all()
    assert sum(terrain.count_blocks().values()) == np.count_nonzero(dense)


def test_uniform_sections_are_stored_once():
    terrain = Terrain((0, 0, 0), (256, 64, 256))
    fill(terrain, (0, 0, 0), (255, 31, 255), "stone")
    assert terrain.states.used == 2
    assert terrain.count_blocks() == {"stone": 256 * 32 * 256}


def test_the_sides_are_barrier_and_edits_outside_are_refused():
    terrain = Terrain((0, 0, 0), (4, 4, 4))
    assert [terrain.block(cell) for cell in ((-1, 90, 0), (0, 4, 0), (0, -1, 0))] == ["barrier", "air", "air"]
    with pytest.raises(InputError, match="outside the terrain"):
        fill(terrain, (0, 0, 0), (4, 0, 0), "stone")
    with pytest.raises(InputError, match="limits"):
        Terrain((0, 0, 0), (10**6, 10, 10))


def test_a_ray_stops_at_the_true_shape():
    terrain = Terrain((0, 0, 0), (8, 4, 8))
    fill(terrain, (4, 0, 0), (4, 0, 7), "stone_slab")
    assert cast_ray(terrain, Vec(0.5, 0.6, 0.5), Vec(7.5, 0.6, 6.5)).fraction == MISS
    assert cast_ray(terrain, Vec(0.0, 0.4, 0.5), Vec(8.0, 0.4, 0.5)) == (0.5, 4, 0, 0)
    assert cast_ray(terrain, Vec(4.5, 3.5, 2.5), Vec(4.5, -0.5, 2.5)) == (0.75, 4, 0, 2)


def test_rays_agree_with_small_steps():
    random = np.random.default_rng(1)
    terrain = Terrain((0, 0, 0), (12, 12, 12))
    solid = random.random((12, 12, 12)) < 0.08
    paste(terrain, (0, 0, 0), solid * terrain.palette.number("stone"))
    steps = np.linspace(0, 1, 20_001)
    for start, end in random.random((200, 2, 3)) * 12:
        inside = solid[tuple((start + steps[:, None] * (end - start)).astype(int).T)]
        expected = steps[inside.argmax()] if inside.any() else MISS
        assert cast_ray(terrain, Vec(*start), Vec(*end)).fraction == pytest.approx(expected, abs=1e-4)


def generated(kind, seed=1, size=(96, 40, 96)):
    terrain = generate(TerrainPlan(kind=kind, size=list(size)), seed)
    mend(terrain, terrain.origin, Cell(terrain.x1, terrain.y1, terrain.z1))
    return terrain


def test_void_is_empty_and_flat_is_grass_underfoot():
    assert generated("void").count_blocks() == {}
    flat = generated("flat")
    assert (flat.block((3, -1, 3)), flat.block((3, 0, 3))) == ("grass_block", "air")


@pytest.mark.parametrize("seed", range(3))
def test_hills_are_dry_open_and_walkable(seed):
    hills = generated("hills", seed, (200, 32, 200))
    assert set(hills.count_blocks()) == {"grass_block", "dirt", "stone"}
    assert np.ptp(hills.sky) > 5
    assert max(np.abs(np.diff(hills.sky, axis=axis)).max() for axis in (0, 1)) == 1


def test_wilds_have_trees_water_and_caves_and_follow_their_seed():
    wilds = generated("wilds")
    assert {"oak_log", "oak_leaves", "water", "sand"} <= set(wilds.count_blocks())
    blocks = wilds.read(wilds.origin, (wilds.x1, wilds.y1, wilds.z1))
    assert ((blocks[:, :-1] == 0) & (blocks[:, 1:] == wilds.palette.number("stone"))).any()
    assert wilds.count_blocks() == generated("wilds").count_blocks() != generated("wilds", 2).count_blocks()
