"""Finds the way to the nearest refuge, with the usual search and the usual moves."""

import math

from ....components import Breath, Ending, Mode, Move, Refuge, Status
from ....components.navigation import MAX_WAYPOINTS
from ....ecs import cold_kernel, kernel
from ....terrain import PathType, Vec
from ...physics.travel import facing_of
from ..nav_agent import NavAgent
from ..search import find_route
from ..waypoints import add_waypoint, store_route
from .reflexes import FULL_ENOUGH
from .refuges import MARGIN, rise_from

AIR_NODES, OTHER_NODES = 16_384, 2048
SINKING = 6.0  # blocks of detour that a block of depth is worth, so that a search keeps to the underside of the ice
FAR, HIGH = 100.0, 1e6  # blocks
RETRY_TICKS = (0, 60, 400, 40, 400)  # after finding no way, for each `Refuge`


@cold_kernel
def plan_escape(mob: NavAgent) -> None:
    """Give a mob its way out, or its legs back. It asks again at the end of each route, until it is safe."""
    route, search = mob.route, mob.search
    if route.refuge == Refuge.AIR and mob.get(Breath).air >= FULL_ENOUGH * mob.get(Breath).capacity:
        _search(mob)
        if search.ending == Ending.REACHED and search.last == 0:
            if mob.navigator.floats or mob.navigator.mode >= Mode.AMPHIBIOUS:
                _end_escape(mob)
                return
            route.refuge = Refuge.BANK  # It would only sink again.
    if route.refuge == Refuge.CALM and mob.navigator.mode == Mode.AMPHIBIOUS:
        route.refuge = Refuge.WATER  # From the bank, it would only go back into the stream.
        _search(mob)
        route.refuge = Refuge.WATER if search.ending == Ending.REACHED else Refuge.CALM
    _search(mob)
    if route.refuge == Refuge.AIR and search.ending == Ending.WALLED_OFF and mob.navigator.mode != Mode.SWIM:
        route.refuge = Refuge.BANK  # The way out may be on foot, or through a door.
        _search(mob)
    is_found = search.ending == Ending.REACHED
    is_hopeless = search.ending == Ending.WALLED_OFF and route.refuge != Refuge.CALM
    if is_hopeless or (search.last == 0 and not (is_found and route.refuge == Refuge.AIR)):
        mob.waypoints.escapes_at = mob.clock.tick + RETRY_TICKS[route.refuge] * (not is_found)
        _end_escape(mob)
    else:
        _store(mob)


@kernel
def _search(mob: NavAgent) -> None:
    """In its plight it swims as hard as a player, and does not mind the wet."""
    search, profile, refuge, (x, y, z) = mob.search, mob.search.profile, mob.route.refuge, mob.feet
    profile.measure(mob)
    profile.swims_upstream, profile.max_dive = True, 0.0
    profile.floats |= refuge == Refuge.BANK or mob.navigator.max_dive > 0
    profile.penalties[PathType.WATER.value] = profile.penalties[PathType.WATER_BORDER.value] = 0.0
    profile.penalties[PathType.BREACH.value] = 0.0
    if refuge == Refuge.AIR:
        profile.mode = Mode.SWIM.value
    elif profile.mode == Mode.BETA:
        profile.mode = Mode.WALK.value
    # With no refuge within reach of the search, it picks a heading and keeps to it.
    angle = math.tau * mob.random()
    east, south = facing_of(mob) if mob.route.count else (math.cos(angle), math.sin(angle))
    beyond = Vec(x + FAR * east, y + HIGH, z + FAR * south)
    nodes, greed = (AIR_NODES, SINKING) if refuge == Refuge.AIR else (OTHER_NODES, 0.0)
    search.refuge = refuge
    find_route(search, mob.terrain, mob.feet, beyond, 0.0, math.inf, nodes, greed)
    search.refuge = Refuge.NONE.value
    mob.route.searched += search.open_set.count


@kernel
def _store(mob: NavAgent) -> None:
    route, path, search = mob.route, mob.waypoints, mob.search
    end = search.open_set.nodes[search.last]
    store_route(mob)
    for index in range(route.count):
        path.points[index].tight &= not path.points[index].held  # A current would never let it be so exact.
    if route.refuge == Refuge.AIR and search.ending == Ending.REACHED and route.count < MAX_WAYPOINTS:
        point = add_waypoint(mob, Vec(end.x, end.y + rise_from(search.profile, mob.terrain, end) + MARGIN, end.z))
        point.move, point.held, point.tight, point.door = Move.GLIDE, True, False, False
    route.unfinished = True
    path.goal_x, path.goal_y, path.goal_z = mob.feet  # so that nobody takes it for a guide
    path.searched_at, path.revision = mob.clock.tick, mob.terrain.revision


@kernel
def _end_escape(mob: NavAgent) -> None:
    route = mob.route
    route.refuge, route.count, route.next, route.unfinished = Refuge.NONE, 0, 0, False
    route.wanted, route.doubted, route.asked_at = route.ordered, False, mob.clock.tick
    route.status = Status.MOVING if route.ordered else Status.IDLE
