"""Which places are a refuge: from drowning, from a current, from open water or from drying out."""

import math

from ....components import Refuge
from ....ecs import cold_kernel, kernel
from ....terrain import WATER, Box, Terrain, Vec, body_box, cell_of, cells_of, grown, length, swept
from ...physics.collision import is_free
from ...physics.currents import fluid_runs
from ...physics.surroundings import fluid_height
from ..nav_profile import NavProfile
from ..open_set import Node

CLEARANCE = 0.1  # of its eyes over the water
MARGIN = 0.3  # how far short of its last waypoint a mob may stop
NEAR_SURFACE = 1.5


@kernel
def rise_to_air(terrain: Terrain, body: Box, eyes: Vec, most: float) -> float:
    """How far a body must go straight up to breathe. It is infinite beyond `most`, or if a block is in the way."""
    x, y, z = cell_of(eyes)
    rise = 0.0
    while terrain.block_at(x, y, z).fluid == WATER and rise <= most:
        rise = max(y + fluid_height(terrain, x, y, z) + CLEARANCE - eyes.y, 0.0)
        y += 1
    return rise if rise <= most and is_free(terrain, swept(body, 0.0, rise, 0.0)) else math.inf


@kernel
def rise_from(profile: NavProfile, terrain: Terrain, node: Node) -> float:
    """As `rise_to_air`, for a place near the surface that a search has come to."""
    body = body_box(Vec(node.x, node.y, node.z), 2 * profile.half, profile.height)
    return rise_to_air(terrain, body, Vec(node.x, node.y + profile.eye_height, node.z), NEAR_SURFACE)


@cold_kernel
def water_in(terrain: Terrain, box: Box) -> tuple[bool, bool]:
    """Whether there is water in a box, and whether any of it runs."""
    wet = False
    first, last = cells_of(box)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                block = terrain.block_at(x, y, z)
                if block.fluid == WATER:
                    wet = True
                    if fluid_runs(terrain, x, y, z):
                        return True, True
    return wet, False


@cold_kernel
def shortfall(refuge: int, profile: NavProfile, terrain: Terrain, node: Node, beyond: Vec) -> float:
    """0 at a refuge. Elsewhere it is lower for a better place to go if none is found: upstream, or toward `beyond`."""
    place = Vec(node.x, node.y, node.z)
    onward = 1 + length(beyond.x - node.x, 0.0, beyond.z - node.z)
    if refuge == Refuge.AIR.value:
        return 0.0 if rise_from(profile, terrain, node) < math.inf else onward
    block = terrain.block_around(place)
    wet, runs = water_in(terrain, grown(body_box(place, 2 * profile.half, profile.height), MARGIN, 0.0, MARGIN))
    if refuge == Refuge.CALM.value:
        return 0.0 if not runs else 20.0 if block.fluid_falls else 9.0 - block.fluid_amount if block.fluid else 0.5
    if refuge == Refuge.WATER.value:
        return 0.0 if block.fluid == WATER and not runs else 1.0
    return 0.0 if not wet else onward if block.fluid or node.held else 0.5
