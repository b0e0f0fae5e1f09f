"""The ground that is laid round a build."""

import numpy as np
import pytest

from mobkit.terrain import Build, TerrainPlan, generate

NAMES = [
    "air",
    "grass_block",
    "stone",
    "oak_planks",
    "oak_door[half=lower]",
    "oak_door[half=upper]",
    "oak_stairs",
    "ladder",
]
AIR, SOIL, STONE, PLANKS, LOWER, UPPER, STAIRS, LADDER = range(len(NAMES))


def house(under, margin=1, walls=PLANKS, door=True):
    """Five by five, on a layer of each block of `under`, with eaves, and a door on the north at x = margin + 2."""
    floor = len(under)
    blocks = np.zeros((5, floor + 7, 5), int)
    blocks[:, :floor] = np.array(under, int)[:, None]
    blocks[:, floor : floor + 6], blocks[1:4, floor : floor + 6, 1:4] = walls, AIR
    blocks[2, floor : floor + 2, 0] = (LOWER, UPPER) if door else AIR
    blocks = np.pad(blocks, [(margin, margin), (0, 0), (margin, margin)])
    blocks[:, -1] = PLANKS
    return blocks


def with_(blocks, *changes):
    for where, block in changes:
        blocks[where] = block
    return blocks


CASES = {
    "no floor": (house([]), 0),
    "a floor of planks, one step up": (house([PLANKS]), 0),
    "soil out to the edge": (house([SOIL, SOIL], margin=0), 2),
    "soil under the house alone": (house([SOIL, SOIL, SOIL]), 3),
    "the same, with an open doorway": (house([SOIL, SOIL], margin=3, door=False), 2),
    "soil, a floor and a step": (with_(house([SOIL, PLANKS]), ((3, 1, 0), STAIRS)), 1),
    "soil inside a ring of stone": (with_(house([STONE, STONE, PLANKS]), (np.s_[2:5, :2, 2:5], SOIL)), 2),
    "soil under a high foundation": (house([SOIL, STONE, STONE, PLANKS]), 3),
    "a cellar": (with_(house([STONE] * 4 + [PLANKS]), (np.s_[2:5, 1:4, 2:5], AIR)), 4),
    "a lawn over a cellar": (with_(house([STONE] * 3, margin=3), (np.s_[1:-1, 2, 1:-1], SOIL)), 3),
    "walls of soil": (house([], margin=0, walls=SOIL), 0),
    "empty layers at the bottom": (house([AIR, AIR, SOIL, SOIL]), 4),
    "a door high over its own lawn": (with_(house([STONE] * 4), (np.s_[:, 0], SOIL)), 1),
    "a ladder up to the door": (with_(house([STONE] * 4), (np.s_[3, :4, 0], LADDER)), 0),
    "a mine that runs out at the side": (
        with_(
            house([SOIL] * 5, margin=0, door=False), (np.s_[2, 1:3, :4], AIR), ((2, 1, 3), LOWER), ((2, 2, 3), UPPER)
        ),
        5,
    ),
    "stilts": (with_(house([AIR] * 3 + [PLANKS]), (np.s_[1::4, :3, 1::4], PLANKS)), 0),
    "a loft door over an open doorway": (
        with_(house([SOIL], door=False), ((1, 4, 3), AIR), ((2, 4, 1), LOWER), ((2, 5, 1), UPPER)),
        1,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_ground_meets_the_doorstep(name):
    blocks, level = CASES[name]
    assert TerrainPlan.of(Build(blocks, NAMES, (5, 20, -3)), pad=2).ground == 20 + level


def test_ground_fills_the_air_round_a_foundation_and_leaves_its_cellar():
    terrain = generate(TerrainPlan.of(Build(CASES["a cellar"][0], NAMES), pad=2), 0)
    cells = [(-1, 3, 3), (0, 3, 3), (0, 2, 3), (0, 4, 3), (1, 3, 3), (3, 2, 3)]
    assert list(map(terrain.block, cells)) == ["grass_block", "grass_block", "dirt", "air", "stone", "air"]
