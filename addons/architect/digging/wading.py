"""Getting out of a current. No route leads through one, so a mob that finds itself there strikes out for the bank."""

import math

from mobkit import Cell, Vec, kernel
from mobkit.components import Status
from mobkit.terrain import Box, cells_of, distance, grown, is_clear, turned, yaw_of

from .excavator import Excavator
from .standing import Stance, body_at, cell_under, is_real, stance_at

BANK_RANGE = 7  # as far as water runs
TURN = 45.0  # degrees a tick


@kernel
def is_adrift(mob: Excavator) -> bool:
    """Whether it is in a current, or in still water that currents cut off, such as a spring."""
    if mob.contact.water_depth == 0 or mob.limits.swims_upstream:
        return False
    margin = 1.0 * (mob.route.count <= 1 and mob.route.status == Status.NO_ROUTE)
    return _has_current(mob, grown(mob.bounds, margin, 0.0, margin))


@kernel
def _is_calm(mob: Excavator, stance: Stance) -> bool:
    margin = 1.0 * (mob.terrain.block_around(stance.feet).fluid != 0)
    return is_real(stance) and not _has_current(mob, grown(body_at(mob, stance.feet), margin, 0.0, margin))


@kernel
def _has_current(mob: Excavator, space: Box) -> bool:
    first, last = cells_of(space)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                if mob.current_at(Vec(x, y, z)) != Vec(0.0, 0.0, 0.0):
                    return True
    return False


@kernel
def wade(mob: Excavator, target: Vec) -> None:
    """Make for the nearest calm place in sight, favouring those toward the target, with all its strength."""
    home, best, least = cell_under(mob, mob.feet), target, math.inf
    for x in range(home.x - BANK_RANGE, home.x + BANK_RANGE + 1):
        for z in range(home.z - BANK_RANGE, home.z + BANK_RANGE + 1):
            for y in range(home.y - 1, home.y + 2):
                stance = stance_at(mob, Cell(x, y, z))
                score = distance(mob.feet, stance.feet) + distance(stance.feet, target) / 2
                if score < least and _is_calm(mob, stance):
                    if is_clear(mob.terrain, mob.eyes, Vec(stance.feet.x, stance.feet.y + 0.5, stance.feet.z)):
                        best, least = stance.feet, score
    controls, heading = mob.controls, yaw_of(best.x - mob.position.x, best.z - mob.position.z)
    mob.rotation.yaw = turned(mob.rotation.yaw, heading, TURN)
    controls.forward, controls.strafe, controls.pace = 1.0, 0.0, mob.digging.pace
    controls.jump = mob.contact.blocked or mob.contact.water_depth > 1
