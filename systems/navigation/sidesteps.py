"""Places off the lattice: beside a fence, a pane or a door, a body may fit only a little to one side."""

from ...ecs import kernel
from ...terrain import Block, Box, Terrain, Vec, body_box, cells_of, grown, swept
from ..physics.collision import is_free
from .nav_profile import NavProfile
from .open_set import SAME_PLACE, Node
from .path_types import types_within, worst_penalty
from .penalties import HARMFUL_TYPES

OVERSHOOT = 0.15
CLEARANCE = 1 / 256  # between a body and what it squeezes past
DOORWAY = 5 / 16  # from the middle of a cell to the leaf of a door
FOOTHOLD = 1 / 8  # how far it overlaps a narrow thing to stand on it


@kernel
def sidesteps_from(profile: NavProfile, terrain: Terrain, node: Node) -> tuple[float, float, float, float]:
    """The next lines, west, east, north and south, on which the body just clears or just stands on something."""
    half = profile.half
    west, east = _lattice_round(profile, node.x)
    north, south = _lattice_round(profile, node.z)
    first, last = cells_of(grown(body_box(Vec(node.x, node.y, node.z), 2 * half, profile.height), 1.0, 1.5, 1.0))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                block = terrain.block_at(x, y, z)
                if profile.opens(block) and not block.is_open:
                    block = terrain.palette.blocks[block.toggled]  # It will be passed when it is open.
                for number in range(block.box_count if _is_worth_a_sidestep(profile, block) else 0):
                    box = terrain.box_of(block, number, x, y, z)
                    for margin in (half + CLEARANCE, half - FOOTHOLD):
                        if margin > half or box.y1 <= node.y + profile.jump:
                            west, east = _nearest_lines(terrain, box, True, margin, node.x, west, east)
                            north, south = _nearest_lines(terrain, box, False, margin, node.z, north, south)
    if _grazes_harm(profile, terrain, node.x, node.y, node.z):
        return west, east, north, south
    x, y, z = node.x, node.y, node.z
    return (
        x if _grazes_harm(profile, terrain, west, y, z) else west,
        x if _grazes_harm(profile, terrain, east, y, z) else east,
        z if _grazes_harm(profile, terrain, x, y, north) else north,
        z if _grazes_harm(profile, terrain, x, y, south) else south,
    )


@kernel
def _grazes_harm(profile: NavProfile, terrain: Terrain, x: float, y: float, z: float) -> bool:
    """A body may overshoot a waypoint a little, so a sidestep keeps that far from what would hurt it."""
    if not terrain.palette.path_types & HARMFUL_TYPES:
        return False
    types = types_within(terrain, body_box(Vec(x, y, z), 2 * (profile.half + OVERSHOOT), profile.height))
    return worst_penalty(profile, types & HARMFUL_TYPES, 0) != 0


@kernel
def _lattice_round(profile: NavProfile, at: float) -> tuple[float, float]:
    nearest = profile.aligned(at)
    return nearest - (nearest > at - SAME_PLACE), nearest + (nearest < at + SAME_PLACE)


@kernel
def _nearest_lines(
    terrain: Terrain, box: Box, is_across: bool, margin: float, at: float, below: float, above: float
) -> tuple[float, float]:
    """Narrow two lines on either side of `at` by those that lie off a box's two faces, along x or else along z."""
    for sign in (-1.0, 1.0):
        low, high = (box.x0, box.x1) if is_across else (box.z0, box.z1)
        face = low if sign < 0 else high
        line = face + sign * margin
        if below < line < above and abs(line - at) > SAME_PLACE:
            if not _is_a_joint(terrain, box, is_across, face + sign * CLEARANCE):
                below, above = (line, above) if line < at else (below, line)
    return below, above


@kernel
def _is_a_joint(terrain: Terrain, box: Box, is_across: bool, beyond: float) -> bool:
    """Whether another box goes on just beyond a face. A run of fence has nothing to get round but its ends."""
    for corner in range(2):
        y = box.y1 - CLEARANCE if corner else box.y0 + CLEARANCE
        x, z = (box.x1 - CLEARANCE, box.z1 - CLEARANCE) if corner else (box.x0 + CLEARANCE, box.z0 + CLEARANCE)
        point = Vec(beyond, y, z) if is_across else Vec(x, y, beyond)
        if is_free(terrain, body_box(point, CLEARANCE / 2, CLEARANCE / 2)):
            return False
    return True


@kernel
def passes_narrow(profile: NavProfile, terrain: Terrain, start: Vec, end: Vec, rise: float) -> bool:
    """Whether a sidestep might find a way where the stride does not."""
    body = body_box(start, 2 * profile.half, profile.height)
    first, last = cells_of(swept(body, end.x - start.x, rise, end.z - start.z))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                if _is_worth_a_sidestep(profile, terrain.block_at(x, y, z)):
                    return True
    return False


@kernel
def _is_worth_a_sidestep(profile: NavProfile, block: Block) -> bool:
    return block.narrow and not (profile.opens(block) and profile.half <= DOORWAY)
