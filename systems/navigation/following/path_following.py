"""Takes each mob along its route, and says honestly how that ends."""

import math

from ....components import Arrived, Ending, External, Mode, Move, Status
from ....ecs import Column, Phase, Rows, kernel, system
from ....ecs.jit.prefetching import upcoming
from ....terrain import Vec, distance, length
from ...physics.travel import LEAST_SPEED
from ..route_requests import plan_routes
from ..traffic.commuter import Commuter
from ..traffic.ledges import pull_up
from ..traffic.queueing import bear_with_others
from .doors import leave_doors, open_doors
from .steering import SLACK, release_keys, steer

PATIENCE = 25  # ticks without gaining ground before it searches again
RETRIES = 3  # searches that may come to nothing before it is stuck
FAST = 0.3  # blocks a tick. On firm ground, a slower mob reaches a waypoint before it would brake
BRAKING = 3.0  # blocks; more than the fastest swimmers need
HEMMED_IN = 6  # bodies that it touches
CREEP = 0.02  # blocks a tick
LEAST_GAIN = 0.02
LOOK_AHEAD_TICKS = 10  # how often it asks whether blocks have changed


@system(Phase.NAVIGATE, after=plan_routes, threads=True, without=External)
def follow_routes(rows: Rows, mobs: Column[Commuter]) -> None:
    for index, row in enumerate(rows):
        mob = mobs[row]
        mobs[upcoming(rows, index)].expect_walk()
        if mob.controls.driven:
            mob.route.cruise = 0.0
            continue
        release_keys(mob)
        if mob.walking and mob.health.points > 0 and not mob.contact.carried:
            _follow(mob)
        if mob.route.next >= mob.route.count and mob.route.cruise:
            mob.route.cruise = 0.0
            pull_up(mob)
        if mob.navigator.doors:
            leave_doors(mob)


@kernel
def _follow(mob: Commuter) -> None:
    route = mob.route
    if mob.is_escaping:
        route.insists = 2  # It waits for nobody.
    elif mob.is_jostled and mob.jostling.shoves[mob.row].settles:
        route.next, route.unfinished = route.count, False
    while route.next < route.count and (_has_reached(mob, route.next) or _runs_through(mob, route.next)):
        route.next += 1
        route.gap, route.stalled = math.inf, 0
        route.retries *= route.next < (3 if route.held_up else 6)
    if route.next >= route.count:
        route.lane, route.held_up, route.insists = 0.0, 0, 0
        if not route.wanted:
            _finish(mob)
        return
    start, end, point = mob.waypoint(route.next - 1), mob.waypoint(route.next), mob.waypoints.points[route.next]
    if point.door:
        open_doors(mob, start, end)
    slack = 0.0 if point.tight or route.next == route.count - 1 else SLACK
    steer(mob, start, end, point, slack, _lane(mob, end), mob.shove)
    _watch_progress(mob, start, end)


@kernel
def _lane(mob: Commuter, end: Vec) -> float:
    """It comes back to its route for the last step, and if its lane gets it nowhere."""
    route = mob.route
    if route.lane == 0 or (route.stalled > PATIENCE // 2 and abs(route.lane) <= 2 * mob.box.width):
        return 0.0
    return 0.0 if route.next == route.count - 1 and distance(mob.feet, end) < abs(route.lane) + 0.5 else route.lane


@kernel
def _has_reached(mob: Commuter, index: int) -> bool:
    route, point, place, feet = mob.route, mob.waypoints.points[index], mob.waypoint(index), mob.feet
    is_last, rise = index == route.count - 1, feet.y - place.y
    gap = length(feet.x - place.x, rise * (mob.navigator.mode >= Mode.SWIM), feet.z - place.z)
    tolerance = 0.02 if point.tight else SLACK
    if is_last and not point.tight:
        tolerance = 0.05 if route.ordered else 0.3
    if route.stalled > PATIENCE // 2 and not mob.contact.blocked and (is_last or not point.tight):
        tolerance = mob.box.width if is_last else 0.5  # Someone else is standing there.
    if mob.is_in_traffic and not is_last and not mob.contact.climbing:
        to_go = (place.x - feet.x) * route.heading_x + (place.z - feet.z) * route.heading_z
        tolerance = max(tolerance, (abs(route.lane) + 0.5) * (to_go < (0.2 if point.tight else 0.5)))
    if gap > tolerance:
        return False
    if is_last and route.ordered and route.stalled < PATIENCE // 2 and not _has_stopped(mob):
        return False
    if is_last and point.tight and mob.contact.on_ground and length(mob.velocity.x, 0.0, mob.velocity.z) > CREEP:
        return False  # It would slide on into whatever makes the place tight.
    if point.held:
        return -0.3 < rise < 0.5 if mob.contact.water_depth > 0 else -0.1 < rise < 0.3
    is_wet = mob.contact.water_depth > 0 or mob.contact.lava_depth > 0
    stands = mob.contact.on_ground or is_wet or mob.navigator.mode >= Mode.SWIM
    return (abs(rise) < 0.01 and stands) or (is_wet and mob.navigator.floats and 0 < rise < 0.5)


@kernel
def _runs_through(mob: Commuter, index: int) -> bool:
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
def _has_stopped(mob: Commuter) -> bool:
    velocity = mob.velocity
    return abs(velocity.x) < LEAST_SPEED and abs(velocity.z) < LEAST_SPEED and velocity.y > -0.16  # and not plunging


@kernel
def _finish(mob: Commuter) -> None:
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
def _search_again(mob: Commuter, if_broken: bool = False) -> None:
    mob.route.doubted = if_broken and (mob.route.doubted or not mob.route.wanted)
    if not mob.route.wanted:
        mob.route.wanted, mob.route.asked_at = True, mob.clock.tick


@kernel
def _watch_progress(mob: Commuter, start: Vec, end: Vec) -> None:
    """Progress is ground gained on the next waypoint. Hopping or circling on the spot is none."""
    route, (x, y, z) = mob.route, mob.feet
    gap = distance(Vec(x, min(y, max(start.y, end.y)) if mob.contact.on_ground else y, z), end)  # A bump is no setback.
    gains = gap < route.gap - LEAST_GAIN
    is_excused = mob.is_in_traffic and bear_with_others(mob, gains)
    if gains:
        route.gap, route.stalled = gap, 0
    elif (route.doubted or not route.wanted) and not is_excused:
        route.stalled += 1
    if route.whim and (route.held_up > PATIENCE or mob.jostling.crowds[mob.row] >= HEMMED_IN):
        mob.stop_walking()  # A stroll is not worth a struggle.
        route.held_up = 0
    elif route.stalled > PATIENCE:
        route.retries, route.stalled = route.retries + 1, 0
        if route.retries > RETRIES:
            route.status, route.ordered, route.count = Status.STUCK, False, 0
        else:
            _search_again(mob)
    elif _blocks_have_changed(mob):
        _search_again(mob, mob.route.ending == Ending.REACHED)


@kernel
def _blocks_have_changed(mob: Commuter) -> bool:
    """Whether anything was reshaped near the rest of its route since it was planned. It looks now and then."""
    if (mob.clock.tick + mob.id) % LOOK_AHEAD_TICKS:
        return False
    terrain, revision = mob.terrain, mob.waypoints.revision
    for index in range(mob.route.next - 1, mob.route.count if terrain.revision > revision else 0):
        place = mob.waypoint(index)
        if mob.reshaped_at(math.floor(place.x), math.floor(place.z)) > revision:
            return True
    return False
