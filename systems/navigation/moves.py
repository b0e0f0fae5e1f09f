"""Climbing, swimming and flying, and choosing among the rules. Walking is in walk_evaluator.py."""

import math

from ...components import Mode, Move
from ...ecs import kernel
from ...terrain import EPSILON, WATER, Box, PathType, Terrain, Vec, body_box, cell_of, swept
from ..physics.collision import is_free
from ..physics.currents import flow_at
from .beta import beta_allows
from .nav_profile import FORBIDDEN, MoveResult, NavProfile, no_step
from .obstacles import AFLOAT, SOLID, list_spans
from .path_types import types_nearby, types_within, worst_penalty
from .safety.refuges import water_in
from .walk_evaluator import stride


@kernel
def climb(profile: NavProfile, terrain: Terrain, start: Vec, direction: int) -> MoveResult:
    """Go straight up or down by one block, on a ladder or in water."""
    y = math.floor(start.y + EPSILON) if direction > 0 else math.ceil(start.y - EPSILON) - 1
    x, _, z = cell_of(start)
    block, end = terrain.block_at(x, y, z), float(y + (direction > 0))
    dives = profile.mode == Mode.AMPHIBIOUS
    if block.fluid == WATER and profile.floats and (direction > 0 or dives):
        end = min(end, y + (1.0 if terrain.block_at(x, y + 1, z).fluid else AFLOAT))
        if (end - start.y) * direction <= 0:
            return no_step()
    elif not (block.climbable and profile.ladders):
        return no_step()
    if direction < 0:
        list_spans(profile, terrain, start, start, 0.0)
        for index in range(profile.count):
            span = profile.spans[index]
            if span.sort == SOLID and end < span.top <= start.y + EPSILON:
                end = span.top
    body = body_box(start, 2 * profile.half, profile.height)
    if abs(end - start.y) < EPSILON or not is_free(terrain, swept(body, 0.0, end - start.y, 0.0)):
        return no_step()
    body = body_box(Vec(start.x, end, start.z), 2 * profile.half, profile.height)
    penalty = worst_penalty(profile, types_within(terrain, body), 0)
    return MoveResult(end, penalty, Move.GLIDE, is_free(terrain, swept(body, 0.0, -0.01, 0.0)), True, False)


@kernel
def glide(profile: NavProfile, terrain: Terrain, start: Vec, end: Vec) -> MoveResult:
    """Fly or swim straight to a place. All of the box that holds both ends must be clear."""
    body = body_box(start, 2 * profile.half, profile.height)
    space = swept(body, end.x - start.x, end.y - start.y, end.z - start.z)
    if not (terrain.y0 <= end.y <= terrain.y1 and is_free(terrain, space)):
        return no_step()
    if profile.mode == Mode.SWIM and not profile.swims_upstream and _meets_a_current(terrain, body, space, start, end):
        return no_step()
    types = types_within(terrain, space)
    if profile.mode == Mode.FLY:
        types |= types_nearby(profile, terrain, end)
    elif types & 1 << PathType.OPEN.value:
        # Only its back may leave the water.
        belly = swept(body_box(start, 2 * profile.half, 0.5), end.x - start.x, end.y - start.y, end.z - start.z)
        if types_within(terrain, belly) & 1 << PathType.OPEN.value:
            return no_step()
        types |= 1 << PathType.BREACH.value
    return MoveResult(end.y, worst_penalty(profile, types, types_within(terrain, body)), Move.GLIDE, True, False, False)


@kernel
def _meets_a_current(terrain: Terrain, body: Box, space: Box, start: Vec, end: Vec) -> bool:
    """Whether a stroke leads into running water or, from within that, upstream."""
    if not water_in(terrain, space)[1]:
        return False
    x, y, z = cell_of(end)
    flow = flow_at(terrain, x, y, z)
    return not water_in(terrain, body)[1] or flow.x * (end.x - start.x) + flow.z * (end.z - start.z) < 0


@kernel
def level_move(profile: NavProfile, terrain: Terrain, start: Vec, held: bool, end: Vec) -> MoveResult:
    """Go to another column, by whichever rule this profile keeps to."""
    if not terrain.has_column(math.floor(end.x), math.floor(end.z)):
        return no_step()
    if profile.mode >= Mode.SWIM:
        return glide(profile, terrain, start, end)
    step = stride(profile, terrain, start, held, end.x, end.z)
    if profile.mode == Mode.BETA and not beta_allows(profile, terrain, Vec(end.x, step.y, end.z)):
        return no_step()
    return step


@kernel
def leg_penalty(profile: NavProfile, terrain: Terrain, start: Vec, held: bool, end: Vec, level: bool) -> float:
    """The worst penalty along a straight leg of a route, or FORBIDDEN. With `level`, it must be a plain walk."""
    worst = 0.0
    x, y, z = end.x - start.x, end.y - start.y, end.z - start.z
    upright = profile.mode < Mode.SWIM and abs(x) + abs(z) < EPSILON
    moves, place = max(1, math.ceil((abs(y) if upright else max(abs(x), abs(z))) - 0.51)), start
    for move in range(1, moves + 1):
        to = Vec(start.x + x * move / moves, start.y + y * move / moves, start.z + z * move / moves)
        if upright:
            step = climb(profile, terrain, place, 1 if y > 0 else -1)
        else:
            step = level_move(profile, terrain, place, held, to)
        if step.penalty < 0 or (level and (step.move != Move.WALK or step.y != start.y or profile.met_narrow)):
            return FORBIDDEN
        place, held, worst = Vec(to.x, step.y, to.z), step.held, max(worst, step.penalty)
    return worst if abs(place.y - end.y) < 1e-3 else FORBIDDEN
