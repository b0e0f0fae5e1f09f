"""Lists what lies in the way of a stride: the same boxes that physics collides with, and what else is there."""

import math

from ...components import Mode
from ...ecs import kernel
from ...terrain import LAVA, WATER, Block, Box, PathType, Terrain, Vec
from ...terrain.geometry import EPSILON, body_box, cells_of, meet, overlap, swept
from ..physics.collision import LAVA_CRUST
from ..physics.currents import fluid_runs
from .nav_profile import MAX_SPANS, NavProfile
from .penalties import SOLID_TYPES

# A span's sort.
SOLID = 0
CRUST = 1  # bears the body from above, and does not block it
POOL = 2  # bears it at any height up to its top
RUNGS = 3  # likewise, while the body's middle is in the cell
HAZARD = 4  # only carries a penalty
WEB = 5  # only slows it

AFLOAT = 0.4  # where in the top cell of water a swimmer's feet are
HAIR = 0.03
HEADROOM = 0.4  # what bobbing in water or on a ladder needs


@kernel
def list_spans(profile: NavProfile, terrain: Terrain, start: Vec, end: Vec, rise: float) -> None:
    """List all from `rise` above the head down to the deepest safe drop."""
    profile.count = 0
    body = body_box(start, 2 * profile.half, profile.height)
    first, last = cells_of(swept(body, end.x - start.x, rise + HEADROOM, end.z - start.z))
    deepest = max(math.floor(start.y - profile.drop - 1.5), terrain.y0)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            y, lowest = last.y, deepest
            while y > lowest:
                y -= 1
                block = terrain.block_at(x, y, z)
                if block.air:
                    continue
                if profile.opens(block):
                    _add_door(profile, terrain, start, end, block, x, y, z)
                    continue
                for number in range(block.box_count):
                    box = terrain.box_of(block, number, x, y, z)
                    # Physics lets a body out of a box that it is already inside.
                    if not overlap(body, box):
                        _add(profile, start, end, box, profile.half, SOLID, block.path)
                profile.met_narrow |= block.narrow
                if block.is_open and profile.trusts_trapdoors and _is_over_a_hole(terrain, block, x, y, z):
                    # It may lie in the floor, or on the rim of the hole.
                    _add(profile, start, end, _cell(x, y, z, 1.0), profile.half, CRUST, block.path)
                    _add(profile, start, end, _cell(x, y, z, 0.0), profile.half, CRUST, block.path)
                if block.path != PathType.OPEN or not block.plain:
                    _add_influence(profile, terrain, start, end, block, x, y, z)
                if block.cube and y + 1 <= start.y + EPSILON:
                    break
                if block.fluid and not profile.floats:
                    lowest = max(min(lowest, y - 2), terrain.y0)  # It sinks unhurt, however deep.


@kernel
def is_walled(profile: NavProfile, terrain: Terrain, start: Vec, end: Vec, rise: float) -> bool:
    """Whether a cube is too high to get over and too low to pass under. Most strides that fail, fail so."""
    body, y = body_box(start, 2 * profile.half, profile.height), math.floor(start.y + rise + 2 * EPSILON)
    if y + 2 * EPSILON > body.y1:
        return False
    first, last = cells_of(swept(body, end.x - start.x, 0.0, end.z - start.z))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            block = terrain.block_at(x, y, z)
            if block.cube and not overlap(body, terrain.box_of(block, 0, x, y, z)):
                return True
    return False


@kernel
def _is_over_a_hole(terrain: Terrain, block: Block, x: int, y: int, z: int) -> bool:
    """Whether a block is a dry trapdoor with no floor under it."""
    return block.path == PathType.TRAPDOOR and not block.fluid and not terrain.block_at(x, y - 1, z).box_count


@kernel
def _add_door(profile: NavProfile, terrain: Terrain, start: Vec, end: Vec, door: Block, x: int, y: int, z: int) -> None:
    """To a mob that works doors, one is nothing if either way of hanging clears the stride, and a bar if neither does.

    So a route does not depend on how the mob, or anyone else, has left a door.
    """
    way = ground_plan(start, end, profile.half)
    profile.met_door = profile.met_narrow = True
    if is_across(terrain, door, x, z, way) and is_across(terrain, terrain.palette.blocks[door.toggled], x, z, way):
        _add(profile, start, end, _cell(x, y, z, 1.5), profile.half, HAZARD, PathType.BLOCKED)


@kernel
def ground_plan(start: Vec, end: Vec, half: float) -> Box:
    """The rectangle that holds a body at both ends of a stride, at height 0."""
    return swept(body_box(Vec(start.x, 0.0, start.z), 2 * half, 0.1), end.x - start.x, 0.0, end.z - start.z)


@kernel
def is_across(terrain: Terrain, door: Block, x: int, z: int, way: Box) -> bool:
    """Whether a door's leaf lies over a ground plan."""
    return door.box_count > 0 and overlap(way, terrain.box_of(door, 0, x, 0, z))


@kernel
def _add_influence(
    profile: NavProfile, terrain: Terrain, start: Vec, end: Vec, block: Block, x: int, y: int, z: int
) -> None:
    half, path = profile.half, block.path
    top = 1.0
    if block.sticky_across:
        _add(profile, start, end, _cell(x, y, z, top), half, WEB, path)
    if block.bears:
        _add(profile, start, end, _cell(x, y, z, top), half, CRUST, path)
    if block.fluid == LAVA and profile.mode == Mode.LAVA:
        top = LAVA_CRUST
        _add(profile, start, end, _cell(x, y, z, top), half, CRUST, path)
    elif block.fluid:
        level = 1.0 if terrain.block_at(x, y + 1, z).fluid else AFLOAT
        if profile.floats and block.fluid == WATER and (level == 1 or block.fluid_amount == 8):
            _add(profile, start, end, _cell(x, y, z, level), half, POOL, path)
        if not profile.swims_upstream and fluid_runs(terrain, x, y, z):
            _add(profile, start, end, _cell(x, y, z, top), half, HAZARD, PathType.BLOCKED)
        path = PathType.WATER.value if block.fluid == WATER else PathType.LAVA.value
    elif block.climbable and profile.ladders:
        _add(profile, start, end, _cell(x, y, z, top), 0.0, RUNGS, path)
    elif block.rail:
        path = PathType.UNPASSABLE_RAIL.value
    if path != PathType.OPEN and not SOLID_TYPES >> path & 1:
        _add(profile, start, end, _cell(x, y, z, top), half, HAZARD, path)


@kernel
def _cell(x: int, y: int, z: int, top: float) -> Box:
    return Box(float(x), float(y), float(z), x + 1.0, y + top, z + 1.0)


@kernel
def _add(profile: NavProfile, start: Vec, end: Vec, box: Box, half: float, sort: int, path: int) -> None:
    """Add a box if it is within the rectangle that holds both ends of the stride."""
    x0, x1, z0, z1 = box.x0 - half, box.x1 + half, box.z0 - half, box.z1 + half
    enter_x, leave_x = _crossing(start.x, end.x, x0, x1)
    enter_z, leave_z = _crossing(start.z, end.z, z0, z1)
    if enter_x < leave_x and enter_z < leave_z and profile.count < MAX_SPANS:
        span = profile.spans[profile.count]
        profile.count += 1
        span.enter, span.leave = enter_x if enter_x > enter_z else enter_z, leave_x if leave_x < leave_z else leave_z
        span.bottom, span.top, span.sort, span.path = box.y0, box.y1, sort, path
        span.at_start = meet(start.x, start.x, x0, x1) & meet(start.z, start.z, z0, z1)
        span.at_end = meet(end.x, end.x, x0, x1) & meet(end.z, end.z, z0, z1)
        span.firm = meet(end.x, end.x, x0 + HAIR, x1 - HAIR) & meet(end.z, end.z, z0 + HAIR, z1 - HAIR)


@kernel
def _crossing(start: float, end: float, low: float, high: float) -> tuple[float, float]:
    """The part of a stride, from 0 to 1, for which one coordinate is between two bounds."""
    if not (meet(start, end, low, high) if start < end else meet(end, start, low, high)):
        return 1.0, 0.0
    if start == end:
        return 0.0, 1.0
    enter, leave = (low - start) / (end - start), (high - start) / (end - start)
    return (enter, leave) if start < end else (leave, enter)
