"""Where a mob lies in a bed, and the places from which it gets in."""

import math

from mobkit import Mob, Vec, kernel
from mobkit.terrain import SIDE_X, SIDE_Z, Cell, cell_of, distance, length

LYING = 0.125  # of its height
BESIDES = 10  # cells: the two of the bed, and the four round each
ARM = 0.6  # how far from a bed's edge it may duck or climb; until there, it must fit upright
CLIMB, BUNK_CLIMB = 1.6, 2.6  # how far above its feet a bed's top may be; and one that has another under it
_STRIDE, _SLIM = 0.1, 0.25  # a body is tested this often along its way in, and is this wide as it slips in


@kernel
def is_bed(mob: Mob, head: Vec) -> bool:
    """Whether there is still something to lie on in a cell."""
    return mob.terrain.block_around(head).box_count > 0


@kernel
def lying_place(mob: Mob, head: Vec) -> Vec:
    """The top of a bed, where its halves meet. A bed faces from its foot to its head."""
    bed = mob.terrain.block_around(head)
    return Vec(head.x - SIDE_X[bed.facing] / 2, head.y + bed.top, head.z - SIDE_Z[bed.facing] / 2)


@kernel
def has_room_to_lie(mob: Mob, head: Vec) -> bool:
    return is_bed(mob, head) and mob.fits_at(lying_place(mob, head), 0.0, LYING * mob.full_height)


@kernel
def can_get_in(mob: Mob, feet: Vec, head: Vec) -> bool:
    """Whether it could get between a place where it stands and either half of a bed, through no block."""
    middle = lying_place(mob, head)
    if not -1.0 <= middle.y - feet.y <= _highest_climb(mob, head):
        return False
    for along in (0, 2):
        half = Vec(head.x + along * (middle.x - head.x), middle.y, head.z + along * (middle.z - head.z))
        if _can_slip(mob, feet, half):
            return True
    return False


@kernel
def _highest_climb(mob: Mob, head: Vec) -> float:
    (x, y, z), terrain = cell_of(head), mob.terrain
    bed = terrain.block_at(x, y, z)
    for below in (terrain.block_at(x, y - 1, z), terrain.block_at(x, y - 2, z)):
        if below.top == bed.top and not below.cube:
            return BUNK_CLIMB
    return CLIMB


@kernel
def _can_slip(mob: Mob, feet: Vec, half: Vec) -> bool:
    """It walks up to the bed, rises to its top, goes across, and comes down onto it."""
    low, level = LYING * mob.full_height, max(feet.y, half.y)
    x, z = half.x - feet.x, half.z - feet.z
    strides, is_upright = math.ceil(length(x, 0.0, z) / _STRIDE) + 1, True
    for stride in range(strides + 1):
        at = Vec(feet.x + x * stride / strides, feet.y, feet.z + z * stride / strides)
        bottom, top = feet.y if is_upright else level, level + low
        if max(abs(half.x - at.x), abs(half.z - at.z)) > 0.5 + ARM:
            top = feet.y + mob.full_height
        else:
            is_upright = False
        if stride == strides:
            bottom = half.y
        if not mob.fits_at(Vec(at.x, bottom, at.z), _SLIM, top - bottom, True):
            return False
    return True


@kernel
def nearest_bedside(mob: Mob, head: Vec, near: Vec, tried: int) -> tuple[int, Vec]:
    """Of the places from which it could get in, that nearest a point, and its number; or -1.

    Args:
        tried: A bit for each number to pass over.
    """
    best, place, least = -1, near, math.inf
    for number in range(BESIDES):
        found, spot = _bedside(mob, head, number) if not tried >> number & 1 else (False, near)
        if found and distance(spot, near) < least:
            best, place, least = number, spot, distance(spot, near)
    return best, place


@kernel
def _bedside(mob: Mob, head: Vec, number: int) -> tuple[bool, Vec]:
    (x, y, z), facing, side = cell_of(head), mob.terrain.block_around(head).facing, number % 5
    x, z = x - SIDE_X[facing] * (number // 5), z - SIDE_Z[facing] * (number // 5)
    if side < 4:
        x, z = x + SIDE_X[side], z + SIDE_Z[side]
    for level in range(y - 3, y + 1):
        found, spot = _standing_on(mob, Cell(x, level, z))
        if found and can_get_in(mob, spot, head):
            return True, spot
    return False, head


@kernel
def _standing_on(mob: Mob, cell: Cell) -> tuple[bool, Vec]:
    floor = mob.terrain.block_at(*cell)
    spot = Vec(cell.x + 0.5, cell.y + floor.top, cell.z + 0.5)
    return floor.box_count > 0 and floor.top <= 1 and can_stand_at(mob, spot), spot


@kernel
def can_stand_at(mob: Mob, spot: Vec) -> bool:
    """Whether it fits upright at a place, with a floor right under it and nothing there that hurts."""
    under = Vec(spot.x, spot.y - 0.05, spot.z)
    if mob.terrain.block_around(spot).harms or mob.terrain.block_around(under).harms:
        return False
    return mob.fits_at(spot, 0.0, mob.full_height) and not mob.fits_at(under, 0.0, 0.1, True)
