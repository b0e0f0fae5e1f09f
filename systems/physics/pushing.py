"""Bodies that overlap shove each other apart, and too many in one place are crushed."""

import math

from ...components import Attributes, BoundingBox, Kind, Position
from ...ecs import Column, Phase, Rows, kernel, symbol, system
from ...terrain.geometry import overlap
from ..body import Body
from ..sensing.grid import Grid, box_of, sort_neighbours
from .riding import first_rider
from .travel import travel

PUSH = 0.1  # the game gives 0.05, once from each side
CRAMMING = symbol("cramming")
# Far beyond what cramming lets live. It keeps the cost of a packed pen in proportion to its size.
MOST_FELT = 64


@system(Phase.INPUT, after=sort_neighbours, threads=True)
def find_jostled(rows: Rows, _at: Column[Position], _box: Column[BoundingBox], _kind: Column[Kind], grid: Grid) -> None:
    """Mark the few that touch another. It goes in the grid's order, which is fast however the rows are mixed.

    A thread takes as many of the grid's bodies as it has rows, and marks only those.
    """
    first = grid.ranks[rows[0]]
    for index in range(first, min(first + len(rows), grid.count)):
        if grid.bodies[index].pushable and _touches_another(grid, index):
            grid.jostled[grid.bodies[index].row] = True


@kernel
def _touches_another(grid: Grid, own: int) -> bool:
    box = box_of(grid.bodies[own])
    for near in grid.near(box):
        if overlap(box, box_of(near)) & (near.row != grid.bodies[own].row) & near.pushable:
            return True
    return False


@system(Phase.PHYSICS, before=travel, threads=True)
def push(rows: Rows, bodies: Column[Body]) -> None:
    for row in rows:
        body = bodies[row]
        if body.grid.jostled[row] and body.box.pushable:
            crowd, limit = _feel_neighbours(body), body.environment.max_cramming
            if 0 < limit <= crowd and body.has(Attributes) and body.chance(0.25):
                body.hurt(6.0, CRAMMING)


@kernel
def _can_push(body: Body) -> bool:
    return body.alive and not (body.contact.carried or body.contact.climbing or body.box.ghost)


@kernel
def _feel_neighbours(body: Body) -> int:
    """Take a push from each body that overlaps this one, and count them."""
    grid, box, crowd = body.grid, body.bounds, 0
    for other in grid.near(box):
        if overlap(box, box_of(other)) & (other.row != body.row) and other.pushable:
            if crowd >= max(MOST_FELT, body.environment.max_cramming) or not _can_push(body):
                return crowd
            if _can_push(body.at(other.row)):
                crowd += 1
                _shove(body, body.position.x - other.x, body.position.z - other.z)
    return crowd


@kernel
def _shove(body: Body, x: float, z: float) -> None:
    offset = max(abs(x), abs(z))
    if offset >= 0.01 and not (body.contact.rider and first_rider(body).exists):
        strength = PUSH / (offset if offset > 1 else math.sqrt(offset))
        body.velocity.x += x * strength
        body.velocity.z += z * strength
