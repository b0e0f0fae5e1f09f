"""What a mob can tell of the ground without a search: how far it could walk in a straight line."""

import math

from ...ecs import kernel
from ...terrain import Box, Vec, distance, length
from ...terrain.blocks.block import is_harmful
from ..api.base_mob import BaseMob
from ..physics.collision import is_free
from .safety.hazards import meets_hazard

STRIDE = 0.4
MOST_DROP = 1.0
WAYS_OUT, BOUND = 16, 8.0  # the directions that a mob which backs away considers, and how far it goes


@kernel
def _floor_under(mob: BaseMob, at: Vec) -> float:
    """The height at which it would stand at a point, a step up or down from it; or NaN."""
    terrain, x, z, highest = mob.terrain, math.floor(at.x), math.floor(at.z), at.y + mob.attributes.step_height
    for y in range(math.floor(highest), math.floor(at.y - MOST_DROP) - 2, -1):
        block, top = terrain.block_at(x, y, z), -math.inf
        if is_harmful(block):
            break
        for number in range(block.box_count):
            box = terrain.box_of(block, number, x, y, z)
            if box.x0 <= at.x <= box.x1 and box.z0 <= at.z <= box.z1:
                top = max(top, box.y1)
        if top > -math.inf:
            return top if at.y - MOST_DROP - 0.01 <= top <= highest + 0.01 else math.nan
    return math.nan


@kernel
def walk_straight(mob: BaseMob, x: float, z: float) -> Vec:
    """Where it would get to if it walked `x` and `z` blocks in a line, before a wall, a drop or harm stopped it."""
    here = place = mob.feet
    half, strides = mob.box.width / 2, math.ceil(length(x, 0.0, z) / STRIDE)
    for stride in range(1, strides + 1):
        ahead = Vec(here.x + x * stride / strides, place.y, here.z + z * stride / strides)
        y = _floor_under(mob, ahead)
        if math.isnan(y) or meets_hazard(mob, Vec(ahead.x, y, ahead.z)):
            break
        knee, crown = min(y, place.y) + mob.attributes.step_height + 0.01, max(y, place.y) + mob.box.height
        if not is_free(mob.terrain, Box(ahead.x - half, knee, ahead.z - half, ahead.x + half, crown, ahead.z + half)):
            break
        place = Vec(ahead.x, y, ahead.z)
    return place


@kernel
def clear_walk(mob: BaseMob, goal: Vec) -> bool:
    """Whether it can walk straight to a point, or to the ground under one who jumps there."""
    end = walk_straight(mob, goal.x - mob.position.x, goal.z - mob.position.z)
    return length(goal.x - end.x, 0.0, goal.z - end.z) < 0.01 and -0.6 < goal.y - end.y < 1.3


@kernel
def back_away(mob: BaseMob, threat: Vec, pace: float) -> bool:
    """Set out in a straight line, of up to 8 blocks, for somewhere farther from a point. False if it is cornered."""
    best = here = mob.feet
    away = math.atan2(here.z - threat.z, here.x - threat.x)
    for turn in range(-(WAYS_OUT // 3), WAYS_OUT // 3 + 1):
        angle = away + turn * math.tau / WAYS_OUT
        place = walk_straight(mob, BOUND * math.cos(angle), BOUND * math.sin(angle))
        if distance(place, threat) > distance(best, threat):
            best = place
    gains = distance(best, threat) > distance(here, threat) + 1
    if gains:
        mob.walk_to(best, pace, 0.5)
    return gains
