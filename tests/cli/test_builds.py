"""The options that go with a build."""

import json
from pathlib import Path

import numpy as np
import pytest

from ..terrain.importers.formats import sponge_2


@pytest.fixture
def house(mobkit):
    """Three layers of soil under a hut with an open doorway, in a box with a margin of air."""
    blocks = np.zeros((5, 6, 5), int)
    blocks[:, :3], blocks[:, 3:], blocks[1:4, 3:5, 1:4], blocks[2, 3:5, 0] = 1, 2, 0, 0
    Path("house.schem").write_bytes(sponge_2(np.pad(blocks, [(2, 2), (0, 0), (2, 2)]), ["air", "dirt", "oak_planks"]))
    return "house.schem"


@pytest.mark.parametrize("command", ["reach", "path"])
def test_reach_and_path_lay_the_same_ground(mobkit, house, command):
    trip = command, house, "--mob", "zombie", "--to", "4,3,4", "--json"
    code, out, err = mobkit(*trip, "--from", "4,3,-3")
    assert (code, json.loads(out)["reached"]) == (0, True) and "feet at y = 3" in err
    code, out, err = mobkit(*trip, "--from", "4,0,-3", "--ground", 0)
    assert (code, json.loads(out)["reached"], err) == (1, False, "")
