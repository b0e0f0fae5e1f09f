"""Straight lines against boxes and blocks.

A line that only touches a solid is not stopped by it. It can start or end on a face, run along one, or graze an edge.
It cannot pass where solids meet: along the seam between two blocks, or between two that share only an edge.
"""

import math
from typing import NamedTuple

from ..ecs import kernel
from .geometry import EPSILON, Box, Vec, cell_of, grown
from .voxels import Terrain

MISS = 2.0
"""The fraction that a ray gives when it hits nothing. It is greater than that of any hit."""
_LONGEST = 30_000  # cells crossed; more than from corner to corner of the largest terrain
_TIP = 1e-5  # the share of a line, at each end, that may be inside a solid
# The ratios are irrational, so that a line between round coordinates is on no face or edge once it is nudged.
_NUDGE_X, _NUDGE_Y, _NUDGE_Z = (EPSILON * math.sqrt(square) for square in (2, 3, 5))
_DEEP = 3 * EPSILON  # more than any nudge


class Hit(NamedTuple):
    """Where a line first meets a block."""

    fraction: float  # of the way from its start to its end, or MISS
    x: int
    y: int
    z: int


@kernel
def _slab(start: float, delta: float, low: float, high: float, span: tuple[float, float]) -> tuple[float, float]:
    """Narrow a span of the line to where it lies between two planes."""
    if delta == 0:
        return span if low < start < high else (MISS, 0.0)
    enter, leave = (low - start) / delta, (high - start) / delta
    if delta < 0:
        enter, leave = leave, enter
    return enter if enter > span[0] else span[0], leave if leave < span[1] else span[1]


@kernel
def hit_box(start: Vec, end: Vec, box: Box) -> float:
    """How far along a line it enters a box: from 0 to 1, or `MISS` if it stays outside or only touches the box.

    A line that starts inside the box enters it at 0.
    """
    span = _slab(start.x, end.x - start.x, box.x0, box.x1, (0.0, 1.0))
    span = _slab(start.y, end.y - start.y, box.y0, box.y1, span)
    enter, leave = _slab(start.z, end.z - start.z, box.z0, box.z1, span)
    return enter if enter < leave and enter < 1 - _TIP and leave > _TIP else MISS


@kernel
def _next_edge(start: float, end: float, cell: int) -> float:
    """The fraction of the line at which it leaves a cell along one axis."""
    return math.inf if end == start else (cell + (end > start) - start) / (end - start)


@kernel
def _first_box(terrain: Terrain, start: Vec, end: Vec) -> tuple[Hit, int]:
    """Walk the cells of a line that is on no face or edge. Also gives the number of the block's box that was hit."""
    x, y, z = cell_of(start)
    across, up, along = _next_edge(start.x, end.x, x), _next_edge(start.y, end.y, y), _next_edge(start.z, end.z, z)
    for _ in range(_LONGEST):
        block = terrain.block_at(x, y, z)
        nearest, found = MISS, 0
        for number in range(block.box_count):
            fraction = hit_box(start, end, terrain.box_of(block, number, x, y, z))
            if fraction < nearest:
                nearest, found = fraction, number
        if nearest < MISS:
            return Hit(nearest, x, y, z), found
        if not (across <= 1 or up <= 1 or along <= 1):
            break
        if across <= up and across <= along:
            x += 1 if end.x > start.x else -1
            across = _next_edge(start.x, end.x, x)
        elif up <= along:
            y += 1 if end.y > start.y else -1
            up = _next_edge(start.y, end.y, y)
        else:
            z += 1 if end.z > start.z else -1
            along = _next_edge(start.z, end.z, z)
    return Hit(MISS, x, y, z), 0


@kernel
def cast_ray(terrain: Terrain, start: Vec, end: Vec) -> Hit:
    """The first collision box that stops a line from `start` to `end`. Fluids and plants have none.

    The hit has the fraction of the way at which that happens, or `MISS`, and the cell of the block:

        hit = cast_ray(mob.terrain, mob.eyes, mob.target.eyes)
        if hit.fraction != MISS:
            in_the_way = mob.terrain.block_at(hit.x, hit.y, hit.z)
    """
    # The line is nudged a hair aside. If it then only grazes a box, the seven other sides are tried as well.
    furthest = Hit(-1.0, 0, 0, 0)
    for side in range(8):
        x, y, z = _NUDGE_X * (1 - 2 * (side & 1)), _NUDGE_Y * (1 - (side & 2)), _NUDGE_Z * (1 - (side >> 1 & 2))
        nudged_start, nudged_end = Vec(start.x + x, start.y + y, start.z + z), Vec(end.x + x, end.y + y, end.z + z)
        hit, number = _first_box(terrain, nudged_start, nudged_end)
        if hit.fraction == MISS:
            return hit
        box = terrain.box_of(terrain.block_at(hit.x, hit.y, hit.z), number, hit.x, hit.y, hit.z)
        if hit_box(start, end, grown(box, -_DEEP, -_DEEP, -_DEEP)) != MISS:
            return Hit(hit_box(start, end, box), hit.x, hit.y, hit.z)
        if hit.fraction > furthest.fraction:
            furthest = hit
    return furthest


@kernel
def is_clear(terrain: Terrain, start: Vec, end: Vec) -> bool:
    """Whether no block stands between two points. Either may lie on a block's face, as feet do on the floor."""
    return cast_ray(terrain, start, end).fraction == MISS


@kernel
def cast_move(terrain: Terrain, start: Vec, move: Vec) -> float:
    """The share of a move that a point makes before it strikes a block, or `MISS`. To end on a face is to strike it."""
    reach = 1 + 10 * _TIP
    end = Vec(start.x + move.x * reach, start.y + move.y * reach, start.z + move.z * reach)
    fraction = cast_ray(terrain, start, end).fraction
    return MISS if fraction == MISS else min(fraction * reach, 1.0)
