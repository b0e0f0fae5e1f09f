"""Keeps a body that is shoved, or is off its route, from going over a ledge or into harm."""

import math

from ...ecs import kernel
from ...terrain import Terrain
from ..api.base_body import BaseBody
from .surroundings import ground_of

HARMLESS_DROP = 1.3  # a step down, or the height of a jump
STEP = 0.6
AIR_KEEP, LONGEST_COAST = 0.91, 10.0  # the share of its speed that a body keeps; ticks
MARGIN = 0.05


@kernel
def is_safe_ground(terrain: Terrain, x: float, y: float, z: float) -> bool:
    """Whether a column has a wall or a floor near a height, with nothing harmful or wet on the way down to it."""
    column_x, column_z = math.floor(x), math.floor(z)
    for level in range(math.floor(y + STEP), math.floor(y - HARMLESS_DROP) - 1, -1):
        block = terrain.block_at(column_x, level, column_z)
        if block.harms or block.fluid or block.freezes:
            return False
        if block.cube or block.bears:
            return True
        for number in range(block.box_count):
            box = terrain.box_of(block, number, column_x, level, column_z)
            if box.x0 <= x <= box.x1 and box.z0 <= z <= box.z1 and box.y1 >= y - HARMLESS_DROP:
                return True
    return False


@kernel
def overshoots(body: BaseBody, speed_x: float, speed_z: float) -> tuple[bool, bool]:
    """For x and for z, whether a body at this speed would coast to somewhere unsafe."""
    keep = AIR_KEEP * ground_of(body).slipperiness if body.contact.on_ground else AIR_KEEP
    ticks = 1 / max(1 - keep, 1 / LONGEST_COAST)
    x = speed_x * ticks + math.copysign(MARGIN, speed_x)
    z = speed_z * ticks + math.copysign(MARGIN, speed_z)
    across = not _may_coast(body, x, 0.0)
    return across, not _may_coast(body, 0.0 if across else x, z)


@kernel
def _may_coast(body: BaseBody, x: float, z: float) -> bool:
    """Its middle must stay over a floor, and its leading corner and sides out of harm."""
    here, half = body.feet, body.box.width / 2
    end_x, end_z = here.x + x, here.z + z
    in_one_cell = math.floor(end_x) == math.floor(here.x) and math.floor(end_z) == math.floor(here.z)
    if not ((in_one_cell and body.footing.on_cube) or is_safe_ground(body.terrain, end_x, here.y, end_z)):
        return False
    for column_x in range(math.floor(end_x - half), math.floor(end_x + half) + 1):
        for column_z in range(math.floor(end_z - half), math.floor(end_z + half) + 1):
            block = body.terrain.block_at(column_x, math.floor(here.y + MARGIN), column_z)
            if block.harms or block.fluid or block.freezes:
                # One that touches it already may still be moved away.
                is_near = abs(column_x + 0.5 - here.x) < half + 0.5 and abs(column_z + 0.5 - here.z) < half + 0.5
                if not is_near or x * (column_x + 0.5 - here.x) + z * (column_z + 0.5 - here.z) > 0:
                    return False
    return True
