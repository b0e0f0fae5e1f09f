"""The one collision routine: how far a box can go among blocks and solid entities."""

import math

from ...components import Equipment, Mode, Navigator
from ...ecs import kernel, symbol
from ...terrain import LAVA, Block, Box, Terrain, Vec
from ...terrain.geometry import EPSILON, cells_of, grown, overlap, shifted, swept
from ..api.base_body import BaseBody
from ..sensing.neighbour_grid import box_of
from .surroundings import is_in_the_open, is_on_known_ground, is_sneaking

POWDER_SNOW = symbol("powder_snow")
LAVA_CRUST = 0.9  # where in its cell lava bears those who walk on it: just clear of the surface


@kernel
def collide(body: BaseBody, box: Box, move: Vec, step_height: float) -> Vec:
    """The part of a move that a body can make, stepping up where that gets it further. It has been surveyed."""
    if _has_a_clear_walk(body, box, move):
        return Vec(move.x * (abs(move.x) >= EPSILON), 0.0, move.z * (abs(move.z) >= EPSILON))
    made = _slide(body, box, move)
    landing = move.y < 0 and made.y != move.y
    if step_height <= 0 or (made.x == move.x and made.z == move.z) or not (landing or body.contact.on_ground):
        return made
    drop = made.y if landing else 0.0
    landed = shifted(box, 0.0, drop, 0.0)
    region, rise = swept(landed, move.x, step_height, move.z), 0.0
    while True:
        rise = _next_ledge(body, region, landed.y0 + rise) - landed.y0
        if rise > step_height + EPSILON:
            return made
        stepped = _slide(body, landed, Vec(move.x, rise, move.z))
        if stepped.x**2 + stepped.z**2 > made.x**2 + made.z**2:
            return Vec(stepped.x, stepped.y + drop, stepped.z)


@kernel
def _has_a_clear_walk(body: BaseBody, box: Box, move: Vec) -> bool:
    """Most steps are on a floor, and through cells, that the last survey has seen."""
    way = grown(swept(box, move.x, 0.0, move.z), EPSILON, 0.0, EPSILON)
    return (move.y < 0) & (body.grid.solids == 0) & is_on_known_ground(body, box) & is_in_the_open(body, way)


@kernel
def _slide(body: BaseBody, box: Box, move: Vec) -> Vec:
    """One axis at a time: y, then the longer of x and z."""
    x = y = z = 0.0
    z_first = abs(move.x) < abs(move.z)
    for turn in range(3):
        across, along = turn == 1 + z_first, turn == 2 - z_first
        step = Vec(move.x * across, move.y * (turn == 0), move.z * along)
        wanted = abs(step.x + step.y + step.z)
        if wanted >= EPSILON:
            share = _clearance(body, shifted(box, x, y, z), step, wanted)
            made = math.copysign(share, step.x + step.y + step.z)
            x, y, z = x + made * across, y + made * (turn == 0), z + made * along
    return Vec(x, y, z)


@kernel
def _clearance(body: BaseBody, box: Box, step: Vec, wanted: float) -> float:
    """How far a box can go along the one axis of `step`."""
    if step.y < 0 and is_on_known_ground(body, box):
        return 0.0
    x0, x1 = _ahead(box.x0, box.x1, step.x)
    y0, y1 = _ahead(box.y0, box.y1, step.y)
    z0, z1 = _ahead(box.z0, box.z1, step.z)
    ahead = Box(x0, y0, z0, x1, y1, z1)
    if not is_in_the_open(body, ahead):
        wanted = _among_blocks(body, box, ahead, wanted, step.y < 0)
    if body.grid.solids:
        for other in body.grid.near(ahead):
            if other.solid and other.row != body.row:
                wanted = _limit(box, ahead, box_of(other), wanted)
    return wanted


@kernel
def _among_blocks(body: BaseBody, box: Box, ahead: Box, wanted: float, falling: bool) -> float:
    terrain = body.terrain
    first, last = cells_of(ahead)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):  # a fence reaches up from the cell below
                block = terrain.block_at(x, y, z)
                for number in range(block.box_count if y + block.top > ahead.y0 else 0):
                    wanted = _limit(box, ahead, terrain.box_of(block, number, x, y, z), wanted)
                crust = _crust(body, block) if falling and not block.plain else 0.0
                if crust:
                    wanted = _limit(box, ahead, shifted(Box(0.0, 0.0, 0.0, 1.0, crust, 1.0), x, y, z), wanted)
                if wanted == 0:
                    return 0.0
    return wanted


@kernel
def _ahead(low: float, high: float, step: float) -> tuple[float, float]:
    if step > 0:
        return high - 2 * EPSILON, high + step + EPSILON
    return (low + step - EPSILON, low + 2 * EPSILON) if step < 0 else (low, high)


@kernel
def _limit(box: Box, ahead: Box, other: Box, wanted: float) -> float:
    """Shorten a move to the gap before an obstacle. One that the box is already inside lets it out."""
    if not overlap(ahead, other):
        return wanted
    gap = max(other.x0 - box.x1, box.x0 - other.x1, other.y0 - box.y1, box.y0 - other.y1)
    gap = max(gap, other.z0 - box.z1, box.z0 - other.z1)
    return wanted if gap < -EPSILON or gap > wanted else gap if gap > EPSILON / 10 else 0.0


@kernel
def _crust(body: BaseBody, block: Block) -> float:
    """How high in its cell a soft block bears a body that comes down on it, or 0."""
    if block.fluid == LAVA:
        return LAVA_CRUST if body.has(Navigator) and body.get(Navigator).mode == Mode.LAVA else 0.0
    if block.bears:
        return 0.0 if is_sneaking(body) else 1.0
    if not block.freezes:
        return 0.0
    if body.is_immune(POWDER_SNOW) or (body.has(Equipment) and body.rules.item(body.get(Equipment).feet).snowshoes):
        return 1.0
    return 0.9 if body.contact.fall_distance > 2.5 else 0.0


@kernel
def _next_ledge(body: BaseBody, region: Box, above: float) -> float:
    """The lowest top of an obstacle in a region that is higher than `above`."""
    terrain, lowest = body.terrain, math.inf
    first, last = cells_of(region)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                block = terrain.block_at(x, y, z)
                for number in range(block.box_count):
                    other = terrain.box_of(block, number, x, y, z)
                    if above + EPSILON < other.y1 < lowest and overlap(region, other):
                        lowest = other.y1
    if body.grid.solids:
        for near in body.grid.near(region):
            other = box_of(near)
            if near.solid and above + EPSILON < other.y1 < lowest and overlap(region, other):
                lowest = other.y1
    return lowest


@kernel
def is_free(terrain: Terrain, box: Box, dry: bool = False) -> bool:
    """Whether a box overlaps no block, and with `dry`, no cell of fluid."""
    first, last = cells_of(box)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                block = terrain.block_at(x, y, z)
                if dry and block.fluid and y >= first.y:
                    return False
                for number in range(block.box_count):
                    if overlap(box, terrain.box_of(block, number, x, y, z)):
                        return False
    return True
