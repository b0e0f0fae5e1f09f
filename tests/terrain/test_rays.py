"""Rays against an oracle that uses whole numbers only, tries every box, and walks no cells."""

import itertools

import numpy as np
import pytest

from mobkit.terrain import MISS, Box, Terrain, Vec, cast_ray, fill, hit_box, is_clear

SIDE = 6
GRAIN = 2**22  # the oracle's units in a block
SHAPES = {"stone": (0, 1), "stone_slab": (0, 0.5), "stone_slab[type=top]": (0.5, 1)}  # from and to what height


def rubble(random, origin):
    """A terrain with blocks strewn in it, and their boxes, counted from its origin."""
    terrain, boxes = Terrain(np.subtract(origin, 2).tolist(), (SIDE + 4,) * 3), []
    for x, y, z in itertools.product(range(SIDE), repeat=3):
        if y == 0 or random.random() < 0.15:
            name = "stone" if y == 0 else random.choice(["stone", *SHAPES])
            cell = np.add(origin, (x, y, z)).tolist()
            fill(terrain, cell, cell, str(name))
            boxes.append([(x, y + SHAPES[name][0], z), (x + 1, y + SHAPES[name][1], z + 1)])
    return terrain, (np.array(boxes) * GRAIN).astype(np.int64)


def crosses(boxes, start, end, touching):
    """Whether a line meets each box, by separating axes: the box's own three, and those across the line."""
    half, middle, size = end - start, end + start - boxes.sum(axis=1), boxes[:, 1] - boxes[:, 0]
    within = np.less_equal if touching else np.less
    meets = within(abs(middle), size + abs(half)).all(axis=1)
    for a, b in ((0, 1), (1, 2), (2, 0)):
        if half[a] or half[b]:
            room = size[:, a] * abs(half[b]) + size[:, b] * abs(half[a])
            meets &= within(abs(middle[:, a] * half[b] - middle[:, b] * half[a]), room)
    return meets


def verdict(boxes, start, end, random):
    """True for clear, False for blocked, and None for a line that only a few small shifts would free."""
    if crosses(boxes, start, end, touching=False).any():
        return False
    tip = (end - start) // 1024
    start, end = start + tip, end - tip
    touched = boxes[crosses(boxes, start, end, touching=True)]
    if len(touched) <= 1:
        return True
    signs = np.array([*itertools.product((-1, 1), repeat=3)])
    shifts = signs[:, None] * random.integers(1, 20, (8, 12, 3))
    free = np.array([[not crosses(touched, start + s, end + s, touching=False).any() for s in way] for way in shifts])
    return True if free.all(axis=1).any() else None if free.any() else False


@pytest.mark.parametrize("origin", [(0, 0, 0), (-3, -4, -2), (29_000_000, 60, -29_000_000)])
@pytest.mark.parametrize("places", ["whole", "halves", "faces", "random"])
def test_rays_agree_with_the_oracle(places, origin):
    random = np.random.default_rng([len(places), abs(origin[0])])
    terrain, boxes = rubble(random, origin)
    ends = random.integers(0, SIDE * 1024, (400, 2, 3)) / 1024
    snapped = {"whole": ends.round(), "halves": (ends * 2).round() / 2, "random": ends}
    ends = snapped.get(places, np.where(random.random(ends.shape) < 0.5, ends.round(), ends))
    ends[::3, 1] = np.where(random.random((134, 3)) < 0.5, ends[::3, 0], ends[::3, 1])  # along a face or an edge
    verdicts = []
    for start, end in ends:
        whole_start, whole_end = (start * GRAIN).astype(np.int64), (end * GRAIN).astype(np.int64)
        verdicts.append(clear := verdict(boxes, whole_start, whole_end, random))
        here, there = Vec(*(start + origin)), Vec(*(end + origin))
        hit = cast_ray(terrain, here, there)
        assert clear in (None, hit.fraction == MISS), (start, end)
        assert is_clear(terrain, there, here) == (hit.fraction == MISS), (start, end)
        if hit.fraction != MISS and (start != end).any():
            place = start + hit.fraction * (end - start)
            assert (abs(place + origin - hit[1:] - 0.5) < 0.5 + 1e-4).all(), (start, end)
            if hit.fraction > 1e-3:
                short = whole_start + (whole_end - whole_start) // 4096 * int((hit.fraction - 1e-4) * 4096)
                assert not crosses(boxes, whole_start, short, touching=False).any(), (start, end)
    assert min(verdicts.count(True), verdicts.count(False)) > 50 and verdicts.count(None) < 10


@pytest.fixture(scope="module")
def room():
    """A floor at y = 0, a ceiling at y = 3, and two pillars that share only the edge at x = z = 4."""
    terrain = Terrain((0, -1, 0), (8, 5, 8))
    for start, end in [
        ((0, -1, 0), (7, -1, 7)),
        ((0, 3, 0), (7, 3, 7)),
        ((3, 0, 3), (3, 2, 3)),
        ((4, 0, 4), (4, 2, 4)),
    ]:
        fill(terrain, start, end, "stone")
    return terrain


@pytest.mark.parametrize(
    ("start", "end", "clear"),
    [
        pytest.param((1, 1.5, 1), (2.5, 0, 1), True, id="ends on the floor"),
        pytest.param((1, 0, 1), (1, 3, 1), True, id="from floor to ceiling"),
        pytest.param((1, 0, 1), (7, 0, 2), True, id="along the floor"),
        pytest.param((1, 3, 1), (7, 3, 2), True, id="along the ceiling"),
        pytest.param((1, 1, 3), (7, 1, 3), True, id="along a wall"),
        pytest.param((2, 1, 4), (4, 1, 2), True, id="past an edge"),
        pytest.param((1, 0, 1), (1, 0, 1), True, id="a point on the floor"),
        pytest.param((1, 0, 3.5), (7, 0, 3.5), False, id="under a pillar"),
        pytest.param((1, 1, 3.5), (7, 1, 3.5), False, id="between two of its blocks"),
        pytest.param((3, 1.5, 5), (5, 1.5, 3), False, id="between the pillars"),
        pytest.param((1, 0, 1), (1, -0.01, 1), False, id="into the floor"),
    ],
)
def test_a_ray_may_touch_blocks_but_not_pass_where_they_meet(room, start, end, clear):
    start, end = Vec(*map(float, start)), Vec(*map(float, end))
    assert is_clear(room, start, end) == is_clear(room, end, start) == clear


@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)])
def test_every_face_of_a_box_is_treated_alike(way):
    box, aside = Box(-1.0, -1.0, -1.0, 1.0, 1.0, 1.0), np.roll(way, 1)
    lines = [(3 * way, way), (way, 3 * way), (way - 2 * aside, way + 2 * aside), (way, 0 * way), (3 * way, -way)]
    assert [hit_box(Vec(*start), Vec(*end), box) for start, end in lines] == [MISS, MISS, MISS, 0, 0.5]
