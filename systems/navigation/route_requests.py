"""Answers each request for a route in the cheapest way that is sound: from memory, from another mob, or by search."""

import math

from ...components import Ending, Mode, Route, Status
from ...components.navigation import MAX_WAYPOINTS
from ...ecs import Column, Phase, Rows, cold_kernel, kernel, system
from ...terrain import Terrain, Vec, distance
from .moves import leg_penalty
from .nav_agent import NavAgent
from .nav_profile import can_borrow_route
from .path_budget import WORTH_SHARING, grant_searches, guide_slot
from .safety.dangers import FRESH_TICKS, keep_back, lets_danger_in, list_dangers
from .safety.escapes import plan_escape
from .search import find_route, place_of
from .waypoints import add_waypoint, store_route

ORDER_NODES = 60_000  # the most for one order
NODES_PER_BLOCK = 16  # of its range, for a goal's search
WHIM_NODES = 16  # and three more for each block to go
RETRY_TICKS = 20  # a search stands for this long,
RETRY_TICKS_UNCHANGED = 200  # or this long if the mob is still there and no block near has changed
LEAP = 2.5  # how far above the floor a jump down a step goes
SAME_START, SAME_GOAL = 2.0, 1.5  # blocks


@system(Phase.NAVIGATE, after=grant_searches, threads=True)
def plan_routes(rows: Rows, mobs: Column[NavAgent]) -> None:
    for row in rows:
        mob = mobs[row]
        route = mob.route
        if route.granted and route.wanted and not _waits_for_guide(mob):
            route.wanted, route.searched = False, 0
            if mob.is_escaping:
                plan_escape(mob)
                continue
            mob.search.profile.measure(mob)
            if list_dangers(mob):
                _search_warily(mob)
            elif not ((route.doubted and _still_holds(mob)) or _failed_lately(mob) or _joins_guide(mob)):
                _search(mob)
            route.status = Status.MOVING if route.ending == Ending.REACHED else Status.NO_ROUTE
            route.ordered &= mob.walking


@kernel
def search_between(mob: NavAgent, start: Vec, goal: Vec, most: int) -> None:
    """Search within the mob's own limits, and `most` nodes. It writes only to scratch space."""
    route = mob.route
    unlimited = route.ordered or mob.navigator.mode == Mode.BETA
    limit = min(ORDER_NODES if unlimited else int(NODES_PER_BLOCK * mob.search_range), most)
    if route.whim:
        limit = min(limit, WHIM_NODES + 3 * int(distance(start, goal)))
    if not route.ordered and mob.navigator.mode < Mode.SWIM:
        goal = footing_under(mob.terrain, goal)
    find_route(mob.search, mob.terrain, start, goal, route.within, mob.search_range, limit)


@kernel
def _search(mob: NavAgent) -> None:
    route, path, search = mob.route, mob.waypoints, mob.search
    search_between(mob, mob.feet, mob.goal, ORDER_NODES)
    if search.dangers.deterrent and search.ending != Ending.REACHED:
        keep_back(mob)
    route.ending, route.searched = search.ending, route.searched + search.open_set.count
    path.goal_x, path.goal_y, path.goal_z = mob.goal
    path.searched_at, path.found_at, path.revision = mob.clock.tick, mob.clock.tick, mob.terrain.revision
    store_route(mob)


@cold_kernel
def _search_warily(mob: NavAgent) -> None:
    """A danger moves, so no older route or failure is worth anything."""
    _search(mob)
    if lets_danger_in(mob):
        _search(mob)
    mob.search.dangers.count = mob.search.dangers.deterrent = 0
    mob.waypoints.dares_until = mob.clock.tick + FRESH_TICKS


@kernel
def footing_under(terrain: Terrain, goal: Vec) -> Vec:
    """A goal, or the floor just under it: a target in mid-jump, or leaning over a step, is not out of reach."""
    depth = 2.0 if goal.y == math.floor(goal.y) else LEAP
    for y in range(math.floor(goal.y), math.floor(goal.y - depth) - 1, -1):
        block = terrain.block_at(math.floor(goal.x), y, math.floor(goal.z))
        if block.box_count or not block.plain:
            return Vec(goal.x, y + block.top, goal.z) if block.box_count and y + block.top < goal.y - 0.9 else goal
    return goal


@kernel
def _still_holds(mob: NavAgent) -> bool:
    """Whether the move rules still allow the rest of its route."""
    for index in range(mob.route.next, mob.route.count):
        start, held = mob.waypoint(index - 1), mob.waypoints.points[index - 1].held
        if leg_penalty(mob.search.profile, mob.terrain, start, held, mob.waypoint(index), False) < 0:
            return False
    mob.waypoints.revision = mob.terrain.revision
    return True


@kernel
def _failed_lately(mob: NavAgent) -> bool:
    """Whether its last search failed for much the same goal, and is still worth believing."""
    route, age = mob.route, mob.clock.tick - mob.waypoints.searched_at
    if route.ending == Ending.REACHED or route.ending == Ending.UNSAFE or route.ordered or route.whim:
        return False
    if distance(mob.goal, mob.searched_for) > SAME_GOAL:
        return False
    if age < RETRY_TICKS:
        return True
    if age >= RETRY_TICKS_UNCHANGED or distance(mob.feet, mob.waypoint(0)) > SAME_START:
        return False
    return _latest_reshaping(mob) <= mob.waypoints.revision


@kernel
def _latest_reshaping(mob: NavAgent) -> int:
    """The revision of the latest edit within its range that could matter to a route."""
    terrain, middle, latest, chunks = mob.terrain, mob.feet, 0, math.ceil(mob.search_range / 16)
    for x in range(-chunks, chunks + 1):
        for z in range(-chunks, chunks + 1):
            column_x = min(max(math.floor(middle.x) + 16 * x, terrain.x0), terrain.x1 - 1)
            column_z = min(max(math.floor(middle.z) + 16 * z, terrain.z0), terrain.z1 - 1)
            latest = max(latest, mob.reshaped_at(column_x, column_z))
    return latest


@kernel
def _waits_for_guide(mob: NavAgent) -> bool:
    """One whose last search failed holds back for a tick while its guide, which it could join, searches."""
    route = mob.route
    if route.ending == Ending.REACHED or route.ordered or route.whim or route.asked_at < mob.clock.tick - 1:
        return False
    guide = _guide_of(mob)
    waits = guide.exists and guide.row != mob.row and guide.has(Route) and guide.route.granted
    route.searched *= not waits
    return waits


@kernel
def _guide_of(mob: NavAgent) -> NavAgent:
    return mob.find(mob.budget.guides[guide_slot(mob, mob.goal)])


@kernel
def _joins_guide(mob: NavAgent) -> bool:
    """Chasers of one target share work: a short search onto the route that one of them has just found."""
    route, path, search = mob.route, mob.waypoints, mob.search
    guide = _guide_of(mob)
    if route.ordered or route.whim or route.retries or not _can_guide(guide, mob):
        return False
    joint = _joint(mob, guide)
    find_route(search, mob.terrain, mob.feet, guide.waypoint(joint), 0.0, mob.search_range, WORTH_SHARING)
    route.searched = min(search.open_set.count, WORTH_SHARING)
    if distance(place_of(search.open_set.nodes[search.last]), guide.waypoint(joint)) > 1e-3:
        return False
    store_route(mob)
    for index in range(joint + 1, min(guide.route.count, joint + 1 + MAX_WAYPOINTS - route.count)):
        theirs, point = guide.waypoints.points[index], add_waypoint(mob, guide.waypoint(index))
        point.move, point.held, point.door, point.tight = theirs.move, theirs.held, theirs.door, theirs.tight
    route.ending, route.unfinished = guide.route.ending, guide.route.unfinished or route.count == MAX_WAYPOINTS
    path.goal_x, path.goal_y, path.goal_z = guide.searched_for
    path.searched_at, path.revision = mob.clock.tick, guide.waypoints.revision
    path.found_at = guide.waypoints.found_at
    return True


@kernel
def _joint(mob: NavAgent, guide: NavAgent) -> int:
    """The guide's nearest waypoint, or the next if the mob is past that: those who turn back jam the rest."""
    joint = 0
    for index in range(guide.route.count):
        if distance(mob.feet, guide.waypoint(index)) <= distance(mob.feet, guide.waypoint(joint)) + 0.5:
            joint = index
    onward = guide.waypoint(min(joint + 1, guide.route.count - 1))
    return joint + (distance(mob.feet, onward) < distance(guide.waypoint(joint), onward))


@kernel
def _can_guide(guide: NavAgent, mob: NavAgent) -> bool:
    # One who searches in this tick may be rewriting its route on another thread.
    if not (guide.exists and guide.has(Route)) or guide.route.granted or guide.route.count == 0:
        return False
    alike = can_borrow_route(mob, guide)
    alike &= guide.route.ending != Ending.UNSAFE
    if not (alike and guide.route.within <= mob.route.within and distance(guide.searched_for, mob.goal) < 0.5):
        return False
    age = mob.clock.tick - guide.waypoints.found_at
    if age < 2 * RETRY_TICKS:
        return True
    still_fails = guide.route.ending != Ending.REACHED and age < RETRY_TICKS_UNCHANGED
    return still_fails and _latest_reshaping(mob) <= guide.waypoints.revision
