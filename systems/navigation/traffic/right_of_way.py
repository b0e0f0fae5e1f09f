"""Of two bodies that touch, which gives way, and how each is shoved.

The one with right of way is not shoved, so the push of a queue never adds up and nobody is pressed into a heap. The
other keeps its distance, and goes backward if it must. Those behind it then do the same, so a whole file backs out of a
tunnel that is too narrow to pass in.
"""

import math
from enum import IntEnum

from ....components import Route, Status, Velocity
from ....ecs import Entity, kernel
from ....terrain import clamp

PUSH = 0.1  # the game gives 0.05, once from each side
COINCIDENT = 0.01  # blocks
SQUEEZE = 0.55  # of the distance at which they touch. Two that are this far to the side of each other can pass
CORE = 0.58  # likewise. No nearer than this will one with right of way come
SOFT, HARD, HARDEST = 4.5, 13.0, 2.6  # times a walker's own thrust: its shoves at a whole overlap, and their limit
OPPOSED, ALIKE = -0.3, 0.5  # cosines between two headings
MEEK_TICKS = 40
SAME_GOAL = 0.5  # blocks


class Meeting(IntEnum):
    """What one body does about another that it touches."""

    BUMPS = 0  # it is shoved, as in the game
    MAKES_ROOM = 1  # it is shoved only to the side of the other's way
    GOES_ON = 2  # it has right of way, or room to squeeze past
    WAITS = 3  # it keeps its distance, and it is no fault of its route if it gains no ground
    JOINS = 4  # it presses in among those who have come to rest at its own goal
    PRESSES = 5  # it insists, and passes however little room there is


@kernel
def is_under_way(body: Entity) -> bool:
    """Whether it is a mob that is following a route."""
    return body.has(Route) and body.get(Route).next < body.get(Route).count and body.get(Route).cruise > 0


@kernel
def rests_at_goal_of(other: Entity, route: Route) -> bool:
    """Whether another has come as near as it could to the goal of a route."""
    if not other.has(Route):
        return False
    theirs = other.get(Route)
    has_ended = theirs.next >= theirs.count and (theirs.status == Status.ARRIVED or theirs.status == Status.NO_ROUTE)
    apart = abs(theirs.x - route.x) + abs(theirs.y - route.y) + abs(theirs.z - route.z)
    return has_ended and apart < SAME_GOAL and theirs.within <= route.within and theirs.ending == route.ending


@kernel
def meet(body: Entity, other: Entity, x: float, z: float, reach: float) -> Meeting:
    """The other is `x` and `z` blocks from the body, and they first touch at `reach`."""
    walks, other_walks = is_under_way(body), is_under_way(other)
    if walks and other_walks:
        return _meet_walker(body, other, x, z, reach)
    if walks:
        route = body.get(Route)
        if rests_at_goal_of(other, route):
            return Meeting.JOINS
        if route.insists:
            return Meeting.PRESSES
        if _passes(x, z, route.heading_x, route.heading_z, reach):
            return Meeting.GOES_ON
    elif other_walks:
        route = other.get(Route)
        if route.insists or _passes(-x, -z, route.heading_x, route.heading_z, reach):
            return Meeting.BUMPS if rests_at_goal_of(body, route) else Meeting.MAKES_ROOM
    return Meeting.BUMPS


@kernel
def _meet_walker(body: Entity, other: Entity, x: float, z: float, reach: float) -> Meeting:
    """Unless they can pass, exactly one of two walkers waits."""
    own, theirs = body.get(Route), other.get(Route)
    alike = own.heading_x * theirs.heading_x + own.heading_z * theirs.heading_z
    if alike < ALIKE and (own.insists or theirs.insists):
        return Meeting.PRESSES if own.insists else Meeting.WAITS
    if alike >= OPPOSED:
        lead = -x * (own.heading_x + theirs.heading_x) - z * (own.heading_z + theirs.heading_z)
    elif _passes(x, z, own.heading_x - theirs.heading_x, own.heading_z - theirs.heading_z, reach):
        return Meeting.GOES_ON
    else:
        lead = _momentum(body) - _momentum(other)
    if lead < 0 or (lead == 0 and body.id > other.id):
        return Meeting.WAITS
    return Meeting.PRESSES if own.insists else Meeting.GOES_ON


@kernel
def _passes(x: float, z: float, way_x: float, way_z: float, reach: float) -> bool:
    """Whether one who goes this way has an offset behind it, or far enough to the side."""
    return x * way_x + z * way_z < 0 or (x * way_z - z * way_x) ** 2 >= (SQUEEZE * reach) ** 2 * (way_x**2 + way_z**2)


@kernel
def _momentum(body: Entity) -> float:
    """Once one is going backward, that settles it. One who has been waiting lets the whole of a file come out."""
    route = body.get(Route)
    return advance_of(body) - route.cruise * min(route.held_up / MEEK_TICKS, 1.0)


@kernel
def advance_of(body: Entity) -> float:
    """The part of a walker's velocity that is along its route."""
    route, velocity = body.get(Route), body.get(Velocity)
    return velocity.x * route.heading_x + velocity.z * route.heading_z


@kernel
def shove_of(meeting: Meeting, body: Entity, other: Entity, x: float, z: float, reach: float) -> tuple[float, float]:
    """What a meeting adds to the body's velocity, along x and z. The rest is as for `meet`."""
    if meeting == Meeting.PRESSES:
        return 0.0, 0.0
    if meeting >= Meeting.GOES_ON:
        return _keep_distance(body.get(Route), meeting, x, z, reach)
    offset = max(abs(x), abs(z))
    strength = PUSH / (offset if offset > 1 else math.sqrt(offset)) if offset >= COINCIDENT else 0.0
    if is_under_way(body):  # The game's shove would fling one that has little grip, such as a flier, far off its route.
        strength = min(strength, HARDEST * body.get(Route).thrust / max(offset, COINCIDENT))
    elif meeting == Meeting.MAKES_ROOM:
        way = other.get(Route)
        along = x * way.heading_x + z * way.heading_z
        x, z = x - along * way.heading_x, z - along * way.heading_z
    return -x * strength, -z * strength


@kernel
def _keep_distance(route: Route, meeting: Meeting, x: float, z: float, reach: float) -> tuple[float, float]:
    """Unlike the game's shove, this grows with the overlap and with the mob's own strength, so it cannot be overrun."""
    gap, waits = math.sqrt(x * x + z * z), meeting == Meeting.WAITS
    strength = route.thrust * clamp(max(SOFT * (1 - gap / reach) * waits, HARD * (CORE - gap / reach)), 0.0, HARDEST)
    if gap < COINCIDENT:
        return -route.heading_x * strength * waits, -route.heading_z * strength * waits
    return -x / gap * strength, -z / gap * strength
