"""Keeps a body that is shoved, or is off its route, from going over a ledge or into harm."""

import math

from ....components import Mode, Navigator
from ....ecs import cold_kernel, kernel
from ....terrain import Terrain, Vec, body_box, cell_of, cells_of
from ....terrain.blocks.block import is_harmful, is_shunned
from ...api.base_body import BaseBody
from ...physics.surroundings import ground_of
from ...physics.travel import KEEP_ACROSS

HARMLESS_DROP = 1.3  # a step down, or the height of a jump
STEP = 0.6
HIGHEST_FLOOR = 1.0  # above its feet; a fence is higher
LONGEST_COAST = 10.0  # ticks
MOST_STEPS = 32.0  # at which it tests the way, half a block apart
BERTH = 0.02  # that it gives to what would harm it
CAUTION = 1.3  # times as far as it would coast


@kernel
def is_safe_ground(terrain: Terrain, x: float, y: float, z: float) -> bool:
    """Whether a column has a wall or a floor near a height, with nothing harmful or wet on the way down to it.

    Only a whole block counts as a wall. A small body could fall between an edge and a rail that stands on nothing.
    """
    column_x, column_z = math.floor(x), math.floor(z)
    for level in range(math.floor(y + STEP), math.floor(y - HARMLESS_DROP) - 1, -1):
        block = terrain.block_at(column_x, level, column_z)
        if block.harms or block.fluid or block.freezes:
            return False
        if block.cube or block.bears:
            return True
        for number in range(block.box_count):
            box = terrain.box_of(block, number, column_x, level, column_z)
            if box.x0 <= x <= box.x1 and box.z0 <= z <= box.z1 and y - HARMLESS_DROP <= box.y1 <= y + HIGHEST_FLOOR:
                return True
    return False


@kernel
def overshoots(
    mob: BaseBody, speed_x: float, speed_z: float, overhang: float = 0.0, slides: bool = False
) -> tuple[bool, bool]:
    """For x and for z, whether a mob at this speed would coast into harm, or its middle `overhang` beyond its floor.

    Making for a corner, one that `slides` goes on along the faster axis. One that is shoved cannot choose, and stops.
    """
    keep = KEEP_ACROSS * (ground_of(mob).slipperiness if mob.contact.on_ground else 1.0)
    ticks = 1 / max(1 - keep, 1 / LONGEST_COAST)
    x, z = speed_x * ticks * CAUTION, speed_z * ticks * CAUTION
    here = mob.feet
    if mob.footing.on_cube and not mob.terrain.palette.is_shunned:
        # Nearly always it stays over the block that it stands on, or steps onto one beside that.
        leaves_x, leaves_z = math.floor(here.x + x) != math.floor(here.x), math.floor(here.z + z) != math.floor(here.z)
        if not (leaves_x or leaves_z):
            return False, False
        if leaves_x != leaves_z and abs(x) + abs(z) < 1 and is_safe_ground(mob.terrain, here.x + x, here.y, here.z + z):
            return False, False
    return _unsafe_axes(mob, x, z, overhang, slides)


@cold_kernel
def pull_up(mob: BaseBody) -> None:
    """For one that has just stopped walking: it digs in its heels if it would coast into danger."""
    if mob.contact.on_ground and mob.velocity.y <= 0 and mob.get(Navigator).braces:
        stops_x, stops_z = overshoots(mob, mob.velocity.x, mob.velocity.z)
        mob.velocity.x, mob.velocity.z = mob.velocity.x * (not stops_x), mob.velocity.z * (not stops_z)


@kernel
def _unsafe_axes(mob: BaseBody, x: float, z: float, overhang: float, slides: bool) -> tuple[bool, bool]:
    across, along = not _may_coast(mob, x, 0.0, overhang), not _may_coast(mob, 0.0, z, overhang)
    if not (across or along or _may_coast(mob, x, z, overhang)):
        return abs(x) <= abs(z) or not slides, abs(x) > abs(z) or not slides
    return across, along


@kernel
def _may_coast(mob: BaseBody, x: float, z: float, overhang: float) -> bool:
    steps = math.ceil(min(2 * max(abs(x), abs(z)), MOST_STEPS))
    for step in range(1, steps + 1):
        if not _may_be_at(mob, x * step / steps, z * step / steps, overhang):
            return False
    return True


@kernel
def _may_be_at(mob: BaseBody, x: float, z: float, overhang: float) -> bool:
    """One that is in danger already may move, so long as that does not take it further in."""
    here, half = mob.feet, mob.box.width / 2 + BERTH
    end = Vec(here.x + x, here.y, here.z + z)
    stands = mob.get(Navigator).mode < Mode.SWIM and mob.contact.water_depth == 0
    if stands and not (mob.footing.on_cube and cell_of(end) == cell_of(here)) and not _is_borne(mob, end, overhang):
        if not overhang or _is_borne(mob, here, overhang):
            return False
    if not mob.terrain.palette.is_shunned:
        return True
    first, last = cells_of(body_box(end, 2 * half, min(mob.box.height, 1.0)))
    # With its middle past an edge, it stands on whatever else is under it.
    is_perched = stands and not mob.terrain.block_around(Vec(end.x, end.y - 0.2, end.z)).box_count
    for cell_x in range(first.x, last.x):
        for cell_z in range(first.z, last.z):
            for y in range(first.y - is_perched, last.y):
                block = mob.terrain.block_at(cell_x, y, cell_z)
                if y < first.y and not overhang and is_harmful(block):
                    return False
                is_in_reach = y >= first.y or (block.harms and not block.cube)  # It may step down beside a bush.
                if is_in_reach and (is_harmful(block) if overhang else is_shunned(block)):
                    to_x, to_z = cell_x + 0.5 - here.x, cell_z + 0.5 - here.z
                    if max(abs(to_x - x), abs(to_z - z)) < max(abs(to_x), abs(to_z)):
                        return False
    return True


@kernel
def _is_borne(mob: BaseBody, place: Vec, overhang: float) -> bool:
    if is_safe_ground(mob.terrain, place.x, place.y, place.z):
        return True
    if not overhang or is_harmful(mob.terrain.block_around(Vec(place.x, place.y - 0.2, place.z))):
        return False
    for corner in range(4):
        x, z = place.x + overhang * (1 - 2 * (corner & 1)), place.z + overhang * (1 - (corner & 2))
        if is_safe_ground(mob.terrain, x, place.y, z):
            return True
    return False
