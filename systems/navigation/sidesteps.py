"""Places off the lattice: beside a fence, a pane or a door, a body may fit only a little to one side."""

from ...ecs import kernel
from ...terrain import Block, Terrain, Vec, body_box, cells_of, grown, swept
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
                if block.opens and profile.doors and not block.is_open:
                    block = terrain.palette.blocks[block.toggled]  # It will be passed when it is open.
                for number in range(block.box_count if _is_worth_a_sidestep(profile, block) else 0):
                    box = terrain.box_of(block, number, x, y, z)
                    for margin in (half + CLEARANCE, half - FOOTHOLD):
                        if margin > half or box.y1 <= node.y + profile.jump:
                            west, east = _nearest_lines(node.x, box.x0 - margin, box.x1 + margin, west, east)
                            north, south = _nearest_lines(node.z, box.z0 - margin, box.z1 + margin, north, south)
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
def _nearest_lines(at: float, first: float, second: float, below: float, above: float) -> tuple[float, float]:
    for line in (first, second):
        if below < line < at - SAME_PLACE:
            below = line
        if at + SAME_PLACE < line < above:
            above = line
    return below, above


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
    return block.narrow and not (block.opens and profile.doors and profile.half <= DOORWAY)
