"""Straight lines against boxes and blocks."""

import math
from typing import NamedTuple

from ..ecs import kernel
from .geometry import Box, Vec, cell_of
from .voxels import Terrain

MISS = 2.0  # a fraction of the line that lies beyond its end
_LONGEST = 30_000  # cells crossed; more than from corner to corner of the largest terrain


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
        return span if low <= start < high else (MISS, 0.0)
    enter, leave = (low - start) / delta, (high - start) / delta
    if delta < 0:
        enter, leave = leave, enter
    return enter if enter > span[0] else span[0], leave if leave < span[1] else span[1]


@kernel
def hit_box(start: Vec, end: Vec, box: Box) -> float:
    """How far along a line it enters a box: from 0 to 1, or MISS."""
    span = _slab(start.x, end.x - start.x, box.x0, box.x1, (0.0, 1.0))
    span = _slab(start.y, end.y - start.y, box.y0, box.y1, span)
    enter, leave = _slab(start.z, end.z - start.z, box.z0, box.z1, span)
    return enter if enter <= leave and leave > 0 else MISS


@kernel
def _next_edge(start: float, end: float, cell: int) -> float:
    """The fraction of the line at which it leaves a cell along one axis."""
    return math.inf if end == start else (cell + (end > start) - start) / (end - start)


@kernel
def cast_ray(terrain: Terrain, start: Vec, end: Vec) -> Hit:
    """The first collision box on a line. Fluids and plants have none."""
    x, y, z = cell_of(start)
    across, up, along = _next_edge(start.x, end.x, x), _next_edge(start.y, end.y, y), _next_edge(start.z, end.z, z)
    for _ in range(_LONGEST):
        block = terrain.block_at(x, y, z)
        nearest = MISS
        for number in range(block.box_count):
            fraction = hit_box(start, end, terrain.box_of(block, number, x, y, z))
            nearest = fraction if fraction < nearest else nearest
        if nearest < MISS:
            return Hit(nearest, x, y, z)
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
    return Hit(MISS, x, y, z)


@kernel
def is_clear(terrain: Terrain, start: Vec, end: Vec) -> bool:
    """Whether no block stands between two points."""
    return cast_ray(terrain, start, end).fraction == MISS
