"""Points, cells and boxes, passed by value. Units are blocks; +x is east, +y up and +z south."""

import math
from typing import NamedTuple

from ..ecs import kernel
from ..ecs.declarations.tuples import widening

EPSILON = 1e-7
"""Boxes that are this close, in blocks, touch without overlapping."""

# The four sides of a cell, clockwise from above.
SIDES = ("north", "east", "south", "west")
SIDE_X = (0, 1, 0, -1)
"""The step along x to each side of a cell: north, east, south and west."""
SIDE_Z = (-1, 0, 1, 0)
"""The step along z to each side of a cell, in the order of `SIDE_X`."""
FACE_X = (0, 1, 0, -1, 0, 0)
"""The step along x through each face of a cell: north, east, south, west, down and up."""
FACE_Y = (0, 0, 0, 0, -1, 1)
"""The step along y through each face, in the order of `FACE_X`."""
FACE_Z = (-1, 0, 1, 0, 0, 0)
"""The step along z through each face, in the order of `FACE_X`."""
OPPOSITE = (2, 3, 0, 1, 5, 4)
DOWN = 4
"""The number of the bottom face, as an index into `FACE_X`."""
UP = 5


@widening
class Vec(NamedTuple):
    """A point or a direction, in blocks. It is a tuple, so write `Vec(a.x + 1, a.y, a.z)`, and not `a + b`."""

    x: float
    y: float
    z: float


@widening
class Cell(NamedTuple):
    """The whole coordinates of a block. It covers the points from (x, y, z) up to (x + 1, y + 1, z + 1)."""

    x: int
    y: int
    z: int


@widening
class Box(NamedTuple):
    """An upright box, from its lowest corner to its highest, in blocks."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float


@kernel
def cell_of(point: Vec) -> Cell:
    """The cell that holds a point."""
    return Cell(math.floor(point.x), math.floor(point.y), math.floor(point.z))


@kernel
def foot_of(cell: Cell) -> Vec:
    """The middle of a cell's floor."""
    return Vec(cell.x + 0.5, float(cell.y), cell.z + 0.5)


@kernel
def length(x: float, y: float, z: float) -> float:
    """The length of a vector."""
    return math.sqrt(x * x + y * y + z * z)


@kernel
def distance(a: Vec, b: Vec) -> float:
    """The straight distance between two points, in blocks."""
    return length(a.x - b.x, a.y - b.y, a.z - b.z)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """A value, or the nearer of `low` and `high` if it lies outside them."""
    return low if value < low else high if value > high else value


@kernel
def box_of_cell(cell: Cell) -> Box:
    """The cube that a cell takes up."""
    return Box(float(cell.x), float(cell.y), float(cell.z), cell.x + 1.0, cell.y + 1.0, cell.z + 1.0)


@kernel
def body_box(feet: Vec, width: float, height: float) -> Box:
    """The box of a body of some width and height, in blocks, with the middle of its feet at a point."""
    half = width / 2
    return Box(feet.x - half, feet.y, feet.z - half, feet.x + half, feet.y + height, feet.z + half)


@kernel
def point_box(at: Vec) -> Box:
    return Box(at.x, at.y, at.z, at.x, at.y, at.z)


@kernel
def shifted(box: Box, x: float, y: float, z: float) -> Box:
    return Box(box.x0 + x, box.y0 + y, box.z0 + z, box.x1 + x, box.y1 + y, box.z1 + z)


@kernel
def grown(box: Box, x: float, y: float, z: float) -> Box:
    """A box with each side moved out by so many blocks along x, y and z. A negative number moves them in."""
    return Box(box.x0 - x, box.y0 - y, box.z0 - z, box.x1 + x, box.y1 + y, box.z1 + z)


@kernel
def swept(box: Box, x: float, y: float, z: float) -> Box:
    """The space that a box passes through in a move."""
    low = shifted(box, x * (x < 0), y * (y < 0), z * (z < 0))
    high = shifted(box, x * (x > 0), y * (y > 0), z * (z > 0))
    return Box(low.x0, low.y0, low.z0, high.x1, high.y1, high.z1)


@kernel
def meet(low: float, high: float, other_low: float, other_high: float) -> bool:
    """Whether two spans overlap by more than a touch."""
    return (low < other_high - EPSILON) & (high > other_low + EPSILON)


@kernel
def overlap(a: Box, b: Box) -> bool:
    """Whether two boxes share any space. Those that only touch do not."""
    return meet(a.x0, a.x1, b.x0, b.x1) & meet(a.y0, a.y1, b.y0, b.y1) & meet(a.z0, a.z1, b.z0, b.z1)


@kernel
def cells_of(box: Box) -> tuple[Cell, Cell]:
    """The first cell that a box overlaps, and the one past the last."""
    first = cell_of(Vec(box.x0 + EPSILON, box.y0 + EPSILON, box.z0 + EPSILON))
    return first, cell_of(Vec(box.x1 + 1 - EPSILON, box.y1 + 1 - EPSILON, box.z1 + 1 - EPSILON))


@kernel
def yaw_of(x: float, z: float) -> float:
    """The yaw of a direction, in degrees: 0 faces +z and 90 faces -x."""
    return math.degrees(math.atan2(-x, z))


@kernel
def turned(angle: float, toward: float, limit: float) -> float:
    """An angle moved toward another by the shorter way round, and by no more than a limit."""
    gap = toward - angle
    angle += clamp(gap - 360 * math.floor(gap / 360 + 0.5), -limit, limit)
    return angle - 360 * math.floor(angle / 360 + 0.5)
