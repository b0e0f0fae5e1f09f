"""Steering round others. A mob keeps to its route, but in a lane to one side of it."""

import math

from ....components import Move, Route
from ....ecs import kernel
from ....terrain import AIR, Box, Terrain, Vec, clamp
from ....terrain.blocks.block import is_shunned
from ...sensing.neighbour_grid import Neighbour
from ..nav_agent import NavAgent
from .ledges import STEP, is_safe_ground
from .queueing import LONGEST_WAIT
from .right_of_way import OPPOSED, is_under_way, rests_at_goal_of

LOOK_AHEAD, FURTHEST = 16.0, 6.0  # ticks of its own walking, beyond those that it takes to swerve; blocks
STANDER_AHEAD = 14.0  # ticks; one who stands comes nearer only half as fast
BERTH = 0.05  # that it leaves between itself and another
GRAZE = 0.85  # of the distance at which they touch; it does not leave its route for one who is further to the side
SLOWER = 0.8  # it overtakes one who walks at less than this share of its own speed
LANES, LANE = 31, 0.25  # to each side of the mob, each a bit of a mask; their width
NEAR_LANES = 6  # nearly always, one of these is free
KEEP_RIGHT = 0.75  # of the room that passing takes: how much further it will go to pass on the right
SKIN = 0.005  # between it and a wall


@kernel
def choose_lane(mob: NavAgent) -> None:
    route = mob.route
    if route.retries or (route.heading_x == 0 and route.heading_z == 0):
        route.lane = 0.0  # One that has failed to get on keeps to the very route, which it is sure to be able to walk.
    elif route.held_up > LONGEST_WAIT and abs(mob.position.y - mob.waypoint(route.next).y) > SKIN:
        route.lane = 0.0  # A lane can keep it on another level than its route's for ever.
    elif route.lane != 0 or _taken_lanes(mob, 0, 0.0):
        route.lane = _best_lane(mob)


@kernel
def _taken_lanes(mob: NavAgent, lanes: int, own: float) -> int:
    """A bit for each lane that others are in, of so many to each side. Bit `LANES` is straight ahead."""
    route, (x, y, z), half = mob.route, mob.feet, mob.box.width / 2
    ahead_x, ahead_z = route.heading_x, route.heading_z
    width, far = lanes * LANE, min(half + 0.5 + (LOOK_AHEAD + 2 * route.cruise / route.thrust) * route.cruise, FURTHEST)
    end_x, end_z, side = x + far * ahead_x, z + far * ahead_z, width + half + BERTH
    wide_x, wide_z = side * abs(ahead_z), side * abs(ahead_x)
    way = Box(min(x, end_x) - wide_x, y, min(z, end_z) - wide_z, max(x, end_x) + wide_x, y, max(z, end_z) + wide_z)
    taken, slant = 0, (1 + abs(ahead_x) + abs(ahead_z)) / 2 if lanes else GRAZE
    for near in mob.grid.near(way):
        along = (near.x - x) * ahead_x + (near.z - z) * ahead_z
        right = (near.z - z) * ahead_x - (near.x - x) * ahead_z
        room = (half + near.half_width) * slant + BERTH
        is_near = (-room < 2 * along) & (along < far) & (abs(right) < width + room) & (near.row != mob.row)
        if is_near & (near.y < y + mob.box.height) & (y < near.y + near.height) & (near.pushable | near.solid):
            taken |= _lanes_of(mob, near, along, right, room, own)
    return taken


@kernel
def _lanes_of(mob: NavAgent, near: Neighbour, along: float, right: float, room: float, own: float) -> int:
    """The lanes that another will take up as the two meet. None, if the mob follows it or is bound for it."""
    route, other, left = mob.route, mob.at(near.row), room
    if other.contact.carried:
        return 0  # It goes with its vehicle, which may be this mob.
    if is_under_way(other):
        theirs = other.get(Route)
        alike = theirs.heading_x * route.heading_x + theirs.heading_z * route.heading_z
        is_oncoming = alike < OPPOSED and not _merge(mob, route, theirs)
        if not is_oncoming and theirs.cruise > SLOWER * route.cruise:
            return 0
        if abs(own + right) > room + LANE:  # Two crowds that each went round the other would only drift off together.
            return 0
        drift = theirs.cruise * (theirs.heading_z * route.heading_x - theirs.heading_x * route.heading_z)
        right += drift * max(along, 0.0) / (route.cruise - alike * theirs.cruise)
        left += KEEP_RIGHT * room * (is_oncoming and along > room)
    elif along > room + STANDER_AHEAD * route.cruise or rests_at_goal_of(other, route):
        return 0
    to_goal = (route.x - mob.position.x) * route.heading_x + (route.z - mob.position.z) * route.heading_z
    if abs(near.x - route.x) + abs(near.z - route.z) < 2 * room and along > to_goal - room:
        return 0
    first, last = max(math.ceil((right - left) / LANE), -LANES), min(math.floor((right + room) / LANE), LANES)
    return (1 << last + LANES + 1) - (1 << first + LANES) if first <= last else 0


@kernel
def _merge(mob: NavAgent, own: Route, theirs: Route) -> bool:
    """Whether two are bound the same way, as are those who come at a door from either side of it."""
    x, _, z = mob.feet
    return (own.x - x) * (theirs.x - x) + (own.z - z) * (theirs.z - z) > 0


@kernel
def _best_lane(mob: NavAgent) -> float:
    """The free lane that is nearest to both the mob and its route. With none, it keeps right and squeezes past."""
    route, end = mob.route, mob.waypoint(mob.route.next)
    own = (end.x - mob.position.x) * route.heading_z - (end.z - mob.position.z) * route.heading_x
    widest = min(mob.distance_to(mob.goal) / 2 + mob.box.width, LANES * LANE)
    home, most = round(-own / LANE), int(widest / LANE)
    if abs(home) > most:
        return 0.0
    left = right = home
    for lanes in (min(abs(home) + NEAR_LANES, most), most):
        taken = _taken_lanes(mob, lanes, own)
        if not taken >> home + LANES & 1:
            return 0.0
        while left >= -lanes and taken >> left + LANES & 1:
            left -= 1
        while right <= lanes and taken >> right + LANES & 1:
            right += 1
        if lanes == most or left >= -lanes or right <= lanes:
            break
    right_first = abs(right) + abs(right - home) <= abs(left) + abs(left - home)
    for free in (right if right_first else left, left if right_first else right):
        lane = own + free * LANE
        if abs(free) <= lanes and abs(lane) <= widest and _room_beside(mob, own, lane) == lane:
            return lane
    return _room_beside(mob, own, min(own + right * LANE, mob.box.width))


@kernel
def _room_beside(mob: NavAgent, own: float, wanted: float) -> float:
    """How much of a lane the terrain allows over the next block. The mob is `own` blocks right of its route."""
    route, terrain, half, height = mob.route, mob.terrain, mob.stack_size[0] / 2, mob.stack_size[1]
    start, end, point = mob.waypoint(route.next - 1), mob.waypoint(route.next), mob.waypoints.points[route.next]
    ahead_x, ahead_z, sign = route.heading_x, route.heading_z, math.copysign(1.0, wanted)
    side_x, side_z, room = -ahead_z * sign, ahead_x * sign, abs(wanted)
    x, z = mob.position.x + own * ahead_z, mob.position.z - own * ahead_x
    far = clamp((end.x - x) * ahead_x + (end.z - z) * ahead_z, 0.0, 1.0)
    stands = not (point.held or point.move == Move.GLIDE)
    low = max(start.y, end.y) if stands else mob.position.y
    x0, x1 = _span(x, far * ahead_x, room * side_x, half)
    z0, z1 = _span(z, far * ahead_z, room * side_z, half)
    for cell_x in range(x0, x1):
        for cell_z in range(z0, z1):
            to_x, to_z = cell_x + 0.5 - x, cell_z + 0.5 - z
            if to_x * side_x + to_z * side_z < -0.5 or _is_open(terrain, cell_x, low, cell_z, height):
                continue
            if stands and not is_safe_ground(terrain, cell_x + 0.5, low, cell_z + 0.5):
                room = _clear_of(Vec(to_x, 0.0, to_z), 0.5 + half / 3, 0.5 + half / 3, side_x, side_z, sign, far, room)
            for y in range(math.floor(low) - 1, math.ceil(low + height)):
                block = terrain.block_at(cell_x, y, cell_z)
                if is_shunned(block) and (y >= math.floor(low) or (block.harms and not block.cube)):
                    room = _clear_of(Vec(to_x, 0.0, to_z), 0.6 + half, 0.6 + half, side_x, side_z, sign, far, room)
                for number in range(block.box_count if y + block.top > low + STEP * stands else 0):
                    box = terrain.box_of(block, number, cell_x, y, cell_z)
                    if box.y0 < low + height and box.y1 > low + STEP * stands:
                        middle = Vec((box.x0 + box.x1) / 2 - x, 0.0, (box.z0 + box.z1) / 2 - z)
                        wide, deep = (box.x1 - box.x0) / 2 + half, (box.z1 - box.z0) / 2 + half
                        room = _clear_of(middle, wide, deep, side_x, side_z, sign, far, room)
    return room * sign


@kernel
def _is_open(terrain: Terrain, x: int, y: float, z: int, height: float) -> bool:
    """Whether a column is only air over a plain floor, as most are."""
    for level in range(math.floor(y), math.ceil(y + height)):
        if terrain.state_at(x, level, z) != AIR:
            return False
    floor = terrain.block_at(x, math.floor(y) - 1, z)
    return floor.cube and not floor.harms


@kernel
def _span(start: float, first: float, second: float, half: float) -> tuple[int, int]:
    """Along one axis, the cells under a body that makes either or both of two moves."""
    low, high = start + min(first, 0.0) + min(second, 0.0), start + max(first, 0.0) + max(second, 0.0)
    return math.floor(low - half), math.floor(high + half) + 1


@kernel
def _clear_of(
    middle: Vec, wide: float, deep: float, side_x: float, side_z: float, sign: float, far: float, room: float
) -> float:
    along, aside = (middle.x * side_z - middle.z * side_x) * sign, middle.x * side_x + middle.z * side_z
    long, broad = wide * abs(side_z) + deep * abs(side_x), wide * abs(side_x) + deep * abs(side_z)
    if aside <= 0 or along + long <= 0 or along - long >= far:
        return room
    return clamp(aside - broad - SKIN, 0.0, room)
