"""Answers each request for a route in the cheapest way that is sound: from memory, from another mob, or by search."""

from ...components import Ending, Mode, Move, Route, Status
from ...components.navigation import MAX_WAYPOINTS
from ...ecs import Column, Phase, Rows, cold_kernel, kernel, system
from ...terrain import Vec, distance
from .moves import leg_penalty
from .nav_agent import NavAgent
from .nav_profile import can_borrow_route
from .path_budget import NEW_GOAL, WORTH_SHARING, grant_searches, guide_slot
from .reaching.effort import is_worth_a_long_search, judge_effort
from .reaching.limits import DEEP_NODES, ORDER_NODES, last_reshaping_within, rest_after, thorough_nodes, usual_nodes
from .reaching.pockets import search_or_refute
from .safety.dangers import keep_back, lets_danger_in, list_dangers, note_dangers
from .safety.escapes import plan_escape
from .search import GREED, advance, aim, begin_search, find_route, footing_under, place_of
from .waypoints import add_waypoint, store_route

PATIENCE = 256  # nodes that bring it no nearer, before it asks whether the goal is cut off; twice that for an order
WHIM_NODES = 16  # and three more for each block to go
RETRY_TICKS = 20  # a search stands for this long,
RETRY_TICKS_UNCHANGED = 200  # or this long if the mob is still there and no block near has changed
MOVE_TICKS = 12  # without gaining ground, after which a move is not worth finishing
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
            mob.search.profile.leaves_gates = route.whim and mob.navigator.cautious  # A stroll would empty a pen.
            if _is_in_mid_move(mob):
                route.count, route.unfinished = route.next + 1, True
                route.status = Status.MOVING  # The `ending` is that of the old goal.
                continue
            if list_dangers(mob):
                _search_warily(mob)
            elif _is_on_a_long_way(mob):
                route.unfinished |= mob.goal != mob.searched_for
            elif not ((route.doubted and _still_holds(mob)) or _failed_lately(mob) or _joins_guide(mob)):
                _search(mob)
            route.status = Status.MOVING if route.ending == Ending.REACHED else Status.NO_ROUTE
            route.ordered &= mob.walking


@kernel
def _may_keep_its_route(mob: NavAgent) -> bool:
    route = mob.route
    return route.next < route.count and not (route.ordered or route.doubted or route.retries)


@kernel
def _is_in_mid_move(mob: NavAgent) -> bool:
    """Whether it is half way up a wall or a bank, or through a web. To begin again there would undo that."""
    route, contact, points = mob.route, mob.contact, mob.waypoints.points
    if not _may_keep_its_route(mob) or route.stalled > MOVE_TICKS or points[route.next].door:
        return False  # What lies beyond a door has to be looked into.
    if contact.on_ground:
        return contact.sticky_across > 0 and mob.distance_to(mob.waypoint(route.next)) < SAME_START
    if mob.navigator.mode == Mode.CLIMB and contact.climbing:
        return points[route.next].move == Move.JUMP
    return points[route.next - 1].held and not points[route.next].held and mob.navigator.mode < Mode.SWIM


@kernel
def _is_on_a_long_way(mob: NavAgent) -> bool:
    """Whether its route was dear to find, and still leads near enough to a goal that is far off."""
    path, moved = mob.waypoints, distance(mob.goal, mob.searched_for)
    if not _may_keep_its_route(mob) or mob.route.ending != Ending.REACHED or mob.route.whim:
        return False
    is_fresh = path.rest > RETRY_TICKS and mob.clock.tick - path.searched_at < path.rest
    return is_fresh and moved < min(NEW_GOAL, mob.distance_to(mob.goal) / 2) and mob.route.within >= path.within


@kernel
def search_between(mob: NavAgent, start: Vec, goal: Vec, most: int) -> None:
    """Search within the mob's own limits, and `most` nodes. It writes only to scratch space."""
    route, search, reach = mob.route, mob.search, mob.search_range
    is_beta = mob.navigator.mode == Mode.BETA
    limit = usual_nodes(reach)
    if is_worth_a_long_search(mob, goal):
        limit = DEEP_NODES if mob.waypoints.goes_deep else thorough_nodes(reach)
    limit = min(ORDER_NODES if route.ordered or is_beta else limit, most)
    if route.whim:
        limit = min(limit, WHIM_NODES + 3 * int(distance(start, goal)))
    if not route.ordered and mob.navigator.mode < Mode.SWIM:
        goal = footing_under(mob.terrain, goal)
    begin_search(search, mob.terrain, start, GREED)
    aim(search, mob.terrain, goal, route.within)
    mob.ways.pocket.work = 0
    if route.whim or is_beta:
        advance(search, mob.terrain, reach, limit, limit)
    else:
        mob.ways.pocket.search.profile.measure(mob)
        search_or_refute(search, mob.ways.pocket, mob.terrain, reach, limit, PATIENCE * (1 + route.ordered))


@kernel
def _search(mob: NavAgent) -> None:
    route, path, search = mob.route, mob.waypoints, mob.search
    was_long = is_worth_a_long_search(mob, mob.goal)
    search_between(mob, mob.feet, mob.goal, ORDER_NODES)
    if search.dangers.deterrent and search.ending != Ending.REACHED:
        keep_back(mob)
    nodes = search.open_set.count + mob.ways.pocket.work
    route.ending, route.searched = search.ending, route.searched + nodes
    path.goal_x, path.goal_y, path.goal_z = mob.goal
    path.searched_at, path.found_at, path.revision = mob.clock.tick, mob.clock.tick, mob.terrain.revision
    path.within, path.rest, path.gave_up_early = route.within, rest_after(nodes), False
    if not (route.whim or route.ordered) and search.open_set.count >= usual_nodes(mob.search_range):
        if distance(mob.feet, mob.goal) <= mob.search_range:
            judge_effort(mob, was_long)
    store_route(mob)


@cold_kernel
def _search_warily(mob: NavAgent) -> None:
    """A danger moves, so no older route is worth anything, nor another mob's."""
    if mob.route.next < mob.route.count or not _failed_lately(mob):
        _search(mob)
        if lets_danger_in(mob):
            _search(mob)
    note_dangers(mob)
    mob.search.dangers.count = mob.search.dangers.deterrent = 0


@kernel
def _still_holds(mob: NavAgent) -> bool:
    """Whether the move rules still allow the rest of its route."""
    for index in range(mob.route.next, mob.route.count):
        start, held = mob.waypoint(index - 1), mob.waypoints.points[index - 1].held
        if leg_penalty(mob.search.profile, mob.terrain, start, held, mob.waypoint(index), False) < 0:
            return False
    if mob.route.ending == Ending.REACHED:  # A failure is still to be looked into.
        mob.waypoints.revision = mob.terrain.revision
    return True


@kernel
def _failed_lately(mob: NavAgent) -> bool:
    """Whether its last search failed for much the same goal, and is still worth believing."""
    route, path, age = mob.route, mob.waypoints, mob.clock.tick - mob.waypoints.searched_at
    if route.ending == Ending.REACHED or route.ending == Ending.UNSAFE or route.whim:
        return False
    if distance(mob.goal, mob.searched_for) > SAME_GOAL or (route.retries and route.next < route.count):
        return False  # One that has stalled on its route needs another, from where it now is.
    if route.ordered:
        # A new order is always searched for. One that is under way takes little notice of blocks that change.
        is_under_way = route.status == Status.NO_ROUTE and route.next < route.count
        return is_under_way and age < path.rest and _still_holds(mob)
    if route.within > path.within or path.gave_up_early:
        return False
    if age < RETRY_TICKS:
        return True
    if age >= RETRY_TICKS_UNCHANGED or (route.count == 0 and age >= path.rest):
        return False  # One that was stopped on its way has yet to get as near as it can.
    if distance(mob.feet, mob.waypoint(0)) > SAME_START:
        return age < path.rest and route.next < route.count and _still_holds(mob)
    return age < path.rest or last_reshaping_within(mob, mob.search_range) <= path.revision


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
    path.found_at, path.within, path.rest = guide.waypoints.found_at, guide.waypoints.within, guide.waypoints.rest
    path.far_goal, path.gave_up_early = guide.waypoints.far_goal, guide.waypoints.gave_up_early
    path.goes_deep, path.lost_goal = guide.waypoints.goes_deep, guide.waypoints.lost_goal
    path.lost_revision, path.deep_from = guide.waypoints.lost_revision, guide.waypoints.deep_from
    route.detour = guide.route.detour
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
    still_fails &= not guide.waypoints.gave_up_early
    return still_fails and last_reshaping_within(mob, mob.search_range) <= guide.waypoints.revision
