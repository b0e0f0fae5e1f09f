"""Whether a body can use a thing from where it stands. Searches and behaviours both ask here, and so agree."""

import math

from ...ecs import kernel
from ...terrain import MISS, Terrain, Vec, cast_ray, cell_of, distance, foot_of, is_clear

EYES = 0.85  # of a body's height
MIDDLE = 0.5  # how far above its feet a thing is looked at


@kernel
def names_block(terrain: Terrain, place: Vec) -> bool:
    """Whether a place stands for a solid block: it is the middle of the floor of that block's cell."""
    return place == foot_of(cell_of(place)) and terrain.block_around(place).box_count > 0


@kernel
def is_in_view(terrain: Terrain, eyes: Vec, place: Vec, lift: float = MIDDLE) -> bool:
    """Whether nothing hides a place. Of a block, the middle of one face must show."""
    if not names_block(terrain, place):
        return is_clear(terrain, eyes, Vec(place.x, place.y + lift, place.z))
    half = min(terrain.block_around(place).top, 1.0) / 2
    for axis in range(3):
        x = place.x + math.copysign(0.5, eyes.x - place.x) * (axis == 0)
        y = place.y + half + math.copysign(half, eyes.y - place.y - half) * (axis == 1)
        z = place.z + math.copysign(0.5, eyes.z - place.z) * (axis == 2)
        hit, cell = cast_ray(terrain, eyes, Vec(x, y, z)), cell_of(place)
        if hit.fraction == MISS or (hit.x == cell.x and hit.y == cell.y and hit.z == cell.z):
            return True
    return False


@kernel
def gap_to(terrain: Terrain, feet: Vec, place: Vec) -> float:
    """The distance to a place. That to a block is to its top or its bottom, whichever is nearer."""
    block = terrain.block_around(place)
    top = block.top if names_block(terrain, place) and not block.climbable else 0.0  # A ladder is a place to be in.
    return min(distance(feet, place), distance(feet, Vec(place.x, place.y + top, place.z)))


@kernel
def shows_to(terrain: Terrain, feet: Vec, height: float, place: Vec) -> bool:
    """Whether a place is in view of a body of some height."""
    return is_in_view(terrain, Vec(feet.x, feet.y + EYES * height, feet.z), place, min(MIDDLE, height / 2))
