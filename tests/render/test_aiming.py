import numpy as np
import pytest

from mobkit.render.input.aiming import Ray, aim_at_blocks
from mobkit.terrain import Terrain, fill


@pytest.mark.parametrize(
    ("start", "way", "cell", "distance"),
    [
        ((3, 1.5, 3.5), (1, 0, 0), (3, 1, 3), 0),
        ((4, 1.5, 3.5), (-1, 0, 0), (3, 1, 3), 0),
        ((1.5, 0, 1.5), (0, -1, 0), (1, -1, 1), 0),
        ((1.5, 0, 1.5), (0, 1, 0), (1, 3, 1), 3),
        ((1, 0, 3.5), (1, 0, 0), (3, 0, 3), 2),
    ],
)
def test_the_pointer_picks_rightly_from_a_face(start, way, cell, distance):
    room = Terrain((0, -1, 0), (8, 5, 8))
    for corners in [((0, -1, 0), (7, -1, 7)), ((0, 3, 0), (7, 3, 7)), ((3, 0, 3), (3, 2, 3))]:
        fill(room, *corners, "stone")
    aim = aim_at_blocks(room, Ray(tuple(np.subtract(start, room.origin)), way))
    assert (aim.cell, aim.distance) == (cell, distance)
