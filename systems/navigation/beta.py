"""Beta 1.7.3 sees whole cells: free, solid, water or lava. Its routes keep to that as well as to the true shapes."""

from ...ecs import kernel
from ...terrain import EPSILON, WATER, Block, Terrain, Vec, body_box, cells_of
from .nav_profile import NavProfile

FREE, SOLID, WET, MOLTEN = 1, 0, -1, -2


@kernel
def code_of(block: Block) -> int:
    if block.fluid:
        return WET if block.fluid == WATER else MOLTEN
    # Doors count only when shut. Ladders, carpets and thin snow do not block movement.
    return SOLID if block.top > 0.2 and not (block.climbable or (block.door and block.is_open)) else FREE


@kernel
def beta_allows(profile: NavProfile, terrain: Terrain, place: Vec) -> bool:
    """Whether a body's cells are all free, with no lava below. Afloat, those are the cells above the water."""
    feet = place.y + 0.8 - EPSILON
    first, last = cells_of(body_box(Vec(place.x, feet // 1, place.z), 2 * profile.half, profile.height // 1 + 1))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            if code_of(terrain.block_at(x, first.y - 1, z)) == MOLTEN:
                return False
            for y in range(first.y, last.y):
                if code_of(terrain.block_at(x, y, z)) != FREE:
                    return False
    return True
