"""Takes each mob along its route, and says honestly how that ends."""

import math

from ....components import Arrived, Ending, External, Mode, Move, Status
from ....ecs import Column, Phase, Rows, kernel, system
from ....ecs.jit.prefetching import prefetch, upcoming
from ....terrain import Vec, distance, length
from ...physics.travel import LEAST_SPEED
from ..nav_agent import NavAgent
from ..route_requests import plan_routes
from .doors import open_doors, shut_doors
from .steering import SLACK, release_keys, steer

PATIENCE = 25  # ticks without gaining ground before it searches again
RETRIES = 3  # searches that may come to nothing before it is stuck
FAST = 0.3  # blocks a tick. On firm ground, a slower mob reaches a waypoint before it would brake
BRAKING = 3.0  # blocks; more than the fastest swimmers need
LEAST_GAIN = 0.02
LOOK_AHEAD_TICKS = 10  # how often it asks whether blocks have changed


@system(Phase.NAVIGATE, after=plan_routes, threads=True, without=External)
def follow_routes(rows: Rows, mobs: Column[NavAgent]) -> None:
    for index, row in enumerate(rows):
        mob, later = mobs[row], mobs[upcoming(rows, index)]
        prefetch(later.waypoints.points, -2)
        prefetch(later.waypoints.points, later.route.next)
        if mob.controls.driven:
            continue
        release_keys(mob)
        if mob.walking and mob.health.points > 0 and not mob.contact.carried:
            _follow(mob)
        if mob.navigator.doors:
            shut_doors(mob)


@kernel
def _follow(mob: NavAgent) -> None:
    route = mob.route
    while route.next < route.count and (_has_reached(mob, route.next) or _runs_through(mob, route.next)):
        route.next += 1
        route.gap, route.stalled = math.inf, 0
        route.retries *= route.next < 6
    if route.next >= route.count:
        if not route.wanted:
            _finish(mob)
        return
    start, end, point = mob.waypoint(route.next - 1), mob.waypoint(route.next), mob.waypoints.points[route.next]
    if point.door:
        open_doors(mob, start, end)
    steer(mob, start, end, point, 0.0 if point.tight or route.next == route.count - 1 else SLACK)
    _watch_progress(mob, end)


@kernel
def _has_reached(mob: NavAgent, index: int) -> bool:
    route, point, place, feet = mob.route, mob.waypoints.points[index], mob.waypoint(index), mob.feet
    is_last, rise = index == route.count - 1, feet.y - place.y
    gap = length(feet.x - place.x, rise * (mob.navigator.mode >= Mode.SWIM), feet.z - place.z)
    tolerance = 0.02 if point.tight else SLACK
    if is_last and not point.tight:
        tolerance = 0.05 if route.ordered else 0.3
    if route.stalled > PATIENCE // 2 and not mob.contact.blocked and (is_last or not point.tight):
        tolerance = mob.box.width if is_last else 0.5  # Someone else is standing there.
    if gap > tolerance:
        return False
    if is_last and route.ordered and route.stalled < PATIENCE // 2 and not _has_stopped(mob):
        return False
    if point.held:
        return -0.3 < rise < 0.5 if mob.contact.water_depth > 0 else -0.1 < rise < 0.3
    stands = mob.contact.on_ground or mob.contact.water_depth > 0 or mob.navigator.mode >= Mode.SWIM
    return (abs(rise) < 0.01 and stands) or (mob.contact.water_depth > 0 and mob.navigator.floats and 0 < rise < 0.5)


@kernel
def _runs_through(mob: NavAgent, index: int) -> bool:
    """Whether it is about to brake for a waypoint that only divides a straight, level stretch."""
    velocity, points = mob.velocity, mob.waypoints.points
    if (mob.contact.on_ground and abs(velocity.x) + abs(velocity.z) < FAST) or index + 1 >= mob.route.count:
        return False
    point, later, feet = points[index], points[index + 1], mob.feet
    if point.move != later.move or not (point.move == Move.WALK or point.move == Move.GLIDE):
        return False
    start, place, end = mob.waypoint(index - 1), mob.waypoint(index), mob.waypoint(index + 1)
    if point.door or later.door or distance(feet, place) > BRAKING:
        return False
    x, z, next_x, next_z = place.x - start.x, place.z - start.z, end.x - place.x, end.z - place.z
    level = abs(start.y - place.y) + abs(end.y - place.y) < 1e-3
    room, astray = 0.02 if point.tight else SLACK, abs(x * (place.z - feet.z) - z * (place.x - feet.x))
    on_line = abs(feet.y - place.y) <= room and astray <= room * length(x, 0.0, z)
    return level and on_line and abs(x * next_z - z * next_x) < 1e-3 and x * next_x + z * next_z > 0


@kernel
def _has_stopped(mob: NavAgent) -> bool:
    velocity = mob.velocity
    return abs(velocity.x) < LEAST_SPEED and abs(velocity.z) < LEAST_SPEED and velocity.y > -0.16  # and not plunging


@kernel
def _finish(mob: NavAgent) -> None:
    route = mob.route
    if route.unfinished:
        _search_again(mob)
    else:
        route.status = Status.ARRIVED if route.ending == Ending.REACHED else Status.NO_ROUTE
        route.ordered = False
        if route.ending == Ending.REACHED:
            news = mob.emit(Arrived)
            news.entity, news.x, news.y, news.z = mob.id, route.x, route.y, route.z


@kernel
def _search_again(mob: NavAgent, if_broken: bool = False) -> None:
    mob.route.doubted = if_broken and (mob.route.doubted or not mob.route.wanted)
    if not mob.route.wanted:
        mob.route.wanted, mob.route.asked_at = True, mob.clock.tick


@kernel
def _watch_progress(mob: NavAgent, end: Vec) -> None:
    """Progress is ground gained on the next waypoint. Hopping or circling on the spot is none."""
    route, gap = mob.route, distance(mob.feet, end)
    if gap < route.gap - LEAST_GAIN:
        route.gap, route.stalled = gap, 0
    elif route.doubted or not route.wanted:
        route.stalled += 1
    if route.stalled > PATIENCE:
        route.retries, route.stalled = route.retries + 1, 0
        if route.retries > RETRIES:
            route.status, route.ordered, route.count = Status.STUCK, False, 0
        else:
            _search_again(mob)
    elif (mob.clock.tick + mob.id) % LOOK_AHEAD_TICKS == 0 and _blocks_have_changed(mob):
        _search_again(mob, mob.route.ending == Ending.REACHED)


@kernel
def _blocks_have_changed(mob: NavAgent) -> bool:
    """Whether anything was reshaped near the rest of its route since it was planned."""
    terrain, revision = mob.terrain, mob.waypoints.revision
    for index in range(mob.route.next - 1, mob.route.count if terrain.revision > revision else 0):
        place = mob.waypoint(index)
        if mob.reshaped_at(math.floor(place.x), math.floor(place.z)) > revision:
            return True
    return False
