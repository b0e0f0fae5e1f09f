import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobkit import Simulation
from mobkit.components import Position, Rotation
from mobkit.lab.scenarios.rotation import Turn
from mobkit.terrain import Terrain, block_names, fill, parse_state

ORIGIN, SIZE = (-2, 0, -1), (5, 3, 4)
# As in the game, these lie off centre or askew, and have no facing by which to be turned.
LOPSIDED = {"cake", "candle", "dripstone", "eggs", "stalk"}
# One kind of block for each other shape, and one with an axis.
SHAPES = {parse_state(name).type.shape: name for name in block_names()}
KINDS = sorted(name for shape, name in SHAPES.items() if shape not in LOPSIDED) + ["oak_log"]


@st.composite
def blocks(draw):
    state = parse_state(draw(st.sampled_from(KINDS)))
    allowed = state.family.properties | state.type.properties
    chosen = draw(st.fixed_dictionaries({}, optional={key: st.sampled_from(values) for key, values in allowed.items()}))
    return f"{state.name}[{','.join(map('='.join, chosen.items()))}]"


cells = st.tuples(*(st.integers(start, start + length - 1) for start, length in zip(ORIGIN, SIZE, strict=True)))
layouts = st.lists(st.tuples(cells, cells, blocks()), min_size=1, max_size=6)
rotations = st.sampled_from([90, 180, 270])


def built(layout):
    terrain = Terrain(ORIGIN, SIZE)
    for start, end, block in layout:
        fill(terrain, start, end, block)
    return terrain


def every_cell(terrain):
    return itertools.product(*(range(a, a + n) for a, n in zip(terrain.origin, terrain.size, strict=True)))


def boxes(terrain, degrees=0):
    """Every collision box, turned by a matrix that owes nothing to the code under test."""
    sine, cosine = np.rint([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    matrix = np.array([[cosine, 0, -sine], [0, 1, 0], [sine, 0, cosine]])
    found = []
    for cell in every_cell(terrain):
        for box in parse_state(terrain.block(cell)).boxes:
            corners = (np.reshape(box, (2, 3)) + cell) @ matrix.T
            found.append((*corners.min(axis=0), *corners.max(axis=0)))
    return sorted(found)


@settings(deadline=None, derandomize=True, max_examples=150)
@given(layouts, rotations)
def test_the_boxes_of_a_turned_terrain_are_the_turned_boxes(layout, degrees):
    terrain = built(layout)
    assert boxes(Turn(degrees).terrain(terrain)) == boxes(terrain, degrees)


@settings(deadline=None, derandomize=True, max_examples=100)
@given(layouts, rotations)
def test_turned_fills_build_the_turned_terrain(layout, degrees):
    turn = Turn(degrees)
    expected, terrain = turn.terrain(built(layout)), turn.terrain(built([]))
    for start, end, block in layout:
        fill(terrain, turn.cell(start), turn.cell(end), turn.block(block))
    assert [terrain.block(cell) for cell in every_cell(terrain)] == [expected.block(c) for c in every_cell(expected)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("rail[shape=north_south]", "rail[shape=east_west]"),
        ("rail[shape=north_east]", "rail[shape=south_east]"),
        ("rail[shape=ascending_west]", "rail[shape=ascending_north]"),
        ("oak_log[axis=x]", "oak_log[axis=z]"),
        ("oak_log", "oak_log"),
        ("vine[north=true]", "vine[east=true]"),
    ],
)
def test_blocks_with_no_collision_to_show_it_turn_too(before, after):
    assert str(Turn(90).state(parse_state(before))) == str(parse_state(after))


def test_generated_land_and_a_scattered_crowd_are_the_same_when_turned():
    scene = """
        terrain = { kind = "hills", origin = [-7, -8, -20], size = [40, 24, 33] }
        spawn = [{ mob = "player", count = 20 }]
    """
    plain, turned = Simulation.from_toml(scene), Simulation.from_toml(scene)
    Turn(90).simulation(turned)
    assert (turned.terrain.origin, turned.terrain.size) == ((-13, -8, -7), (33, 24, 40))
    assert np.ptp(plain.terrain.sky) > 2
    assert (turned.terrain.sky == plain.terrain.sky.T[::-1]).all()
    for sim in (plain, turned):
        sim.step(5)
    before, after = (sim.world.column(Position) for sim in (plain, turned))
    assert np.allclose([after["x"], after["y"], after["z"]], [-before["z"], before["y"], before["x"]])
    assert np.allclose((turned.world.column(Rotation)["yaw"] - plain.world.column(Rotation)["yaw"]) % 360, 90)
