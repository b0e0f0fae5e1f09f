"""Climbing, swimming and flying, and choosing among the rules. Walking is in strides.py."""

import math

from ...components import Mode, Move
from ...ecs import kernel
from ...terrain import WATER, PathType, Terrain, Vec
from ...terrain.geometry import EPSILON, body_box, cell_of, swept
from ..physics.collision import is_free
from .beta import beta_allows
from .places import types_nearby, types_within, worst_penalty
from .spans import AFLOAT, SOLID, list_spans
from .strides import stride
from .traveller import FORBIDDEN, Step, Traveller, no_step


@kernel
def climb(traveller: Traveller, terrain: Terrain, start: Vec, direction: int) -> Step:
    """Go straight up or down by one block, on a ladder or in water."""
    y = math.floor(start.y + EPSILON) if direction > 0 else math.ceil(start.y - EPSILON) - 1
    x, _, z = cell_of(start)
    block, end = terrain.block_at(x, y, z), float(y + (direction > 0))
    dives = traveller.mode == Mode.AMPHIBIOUS
    if block.fluid == WATER and traveller.floats and (direction > 0 or dives):
        end = min(end, y + (1.0 if terrain.block_at(x, y + 1, z).fluid else AFLOAT))
        if (end - start.y) * direction <= 0:
            return no_step()
    elif not (block.climbable and traveller.ladders):
        return no_step()
    if direction < 0:
        list_spans(traveller, terrain, start, start, 0.0)
        for index in range(traveller.count):
            span = traveller.spans[index]
            if span.sort == SOLID and end < span.top <= start.y + EPSILON:
                end = span.top
    body = body_box(start, 2 * traveller.half, traveller.height)
    if abs(end - start.y) < EPSILON or not is_free(terrain, swept(body, 0.0, end - start.y, 0.0)):
        return no_step()
    body = body_box(Vec(start.x, end, start.z), 2 * traveller.half, traveller.height)
    penalty = worst_penalty(traveller, types_within(terrain, body), 0)
    return Step(end, penalty, Move.GLIDE, is_free(terrain, swept(body, 0.0, -0.01, 0.0)), True, False)


@kernel
def glide(traveller: Traveller, terrain: Terrain, start: Vec, end: Vec) -> Step:
    """Fly or swim straight to a place. All of the box that holds both ends must be clear."""
    body = body_box(start, 2 * traveller.half, traveller.height)
    space = swept(body, end.x - start.x, end.y - start.y, end.z - start.z)
    if not (terrain.y0 <= end.y <= terrain.y1 and is_free(terrain, space)):
        return no_step()
    types = types_within(terrain, space)
    if traveller.mode == Mode.FLY:
        types |= types_nearby(traveller, terrain, end)
    elif types & 1 << PathType.OPEN.value:
        # Only its back may leave the water.
        if (
            types_within(
                terrain,
                swept(body_box(start, 2 * traveller.half, 0.5), end.x - start.x, end.y - start.y, end.z - start.z),
            )
            & 1
        ):
            return no_step()
        types |= 1 << PathType.BREACH.value
    return Step(end.y, worst_penalty(traveller, types, types_within(terrain, body)), Move.GLIDE, True, False, False)


@kernel
def level_move(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, end: Vec) -> Step:
    """Go to another column, by whichever rule this traveller keeps to."""
    if not terrain.has_column(math.floor(end.x), math.floor(end.z)):
        return no_step()
    if traveller.mode >= Mode.SWIM:
        return glide(traveller, terrain, start, end)
    step = stride(traveller, terrain, start, held, end.x, end.z)
    if traveller.mode == Mode.BETA and not beta_allows(traveller, terrain, Vec(end.x, step.y, end.z)):
        return no_step()
    return step


@kernel
def leg_penalty(traveller: Traveller, terrain: Terrain, start: Vec, held: bool, end: Vec, level: bool) -> float:
    """The worst penalty along a straight leg of a route, or FORBIDDEN. With `level`, it must be a plain walk."""
    worst = 0.0
    x, y, z = end.x - start.x, end.y - start.y, end.z - start.z
    upright = traveller.mode < Mode.SWIM and abs(x) + abs(z) < EPSILON
    moves, place = max(1, math.ceil((abs(y) if upright else max(abs(x), abs(z))) - 0.51)), start
    for move in range(1, moves + 1):
        to = Vec(start.x + x * move / moves, start.y + y * move / moves, start.z + z * move / moves)
        if upright:
            step = climb(traveller, terrain, place, 1 if y > 0 else -1)
        else:
            step = level_move(traveller, terrain, place, held, to)
        if step.penalty < 0 or (level and (step.move != Move.WALK or step.y != start.y or traveller.met_narrow)):
            return FORBIDDEN
        place, held, worst = Vec(to.x, step.y, to.z), step.held, max(worst, step.penalty)
    return worst if abs(place.y - end.y) < 1e-3 else FORBIDDEN
