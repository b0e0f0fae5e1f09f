"""Answers mobs' requests for routes, within a budget of nodes for each tick."""

import math

import numpy as np

from ...components import Ending, Mode, Move, Route, Status, Waypoint, Waypoints
from ...components.navigation import MAX_WAYPOINTS
from ...ecs import Array, Column, Phase, Resource, Rows, kernel, system
from ...terrain import Terrain, Vec
from ...terrain.geometry import distance
from ..mob import Mob
from ..physics.moving import JUMP_BOOST
from .frontier import NO_NODE, Node
from .search import Search, find_route, place_of

ORDER_NODES = 60_000  # the most for one order. A goal's search gets 16 for each block of its range
LEAST_RANGE = 16.0
LONGEST_LEG = 8.0  # between two waypoints
RETRY_TICKS = 20  # a failed search stands for this long,
RETRY_TICKS_UNCHANGED = 200  # or this long if neither the mob nor a block near it has moved
PROMPT = 5  # ticks within which a request should be answered
_AGES = 64


class SearchBudget(Resource):
    """Work is counted in nodes and never in time, so that every machine gives the same run."""

    nodes: int  # for each tick,
    nodes_per_mob: float  # and this many more for each mob
    debt: int  # what earlier searches took beyond their tick's budget
    searches: int  # so far
    late: int  # of those, how many waited more than PROMPT ticks
    demand: Array[np.int64]  # by the age of the request
    derived = ("demand",)

    def __init__(self) -> None:
        self.nodes, self.nodes_per_mob = 4000, 3.0
        self.demand = np.zeros(_AGES, np.int64)


class Wayfarer(Mob):
    waypoints: Waypoints
    search: Search
    budget: SearchBudget


@system(Phase.NAVIGATE)
def grant_searches(rows: Rows, mobs: Column[Wayfarer], budget: SearchBudget) -> None:
    """Choose who searches in this tick: those who have waited longest. Each is expected to cost what it did last."""
    tick, allowance, waiting = mobs[0].clock.tick, budget.nodes + int(budget.nodes_per_mob * len(rows)), False
    for age in range(_AGES):
        budget.demand[age] = 0
    for row in rows:
        route = mobs[row].route
        if route.granted:
            route.granted = False
            budget.debt += route.searched
        if route.wanted:
            budget.demand[min(tick - route.asked_at, _AGES - 1)] += _expected(route)
            waiting = True
    budget.debt = min(max(budget.debt - allowance, 0), 3 * allowance)
    spare, youngest = max(allowance - budget.debt, 1), _AGES - 1
    while youngest > 0 and budget.demand[youngest] < spare:
        spare -= budget.demand[youngest]
        youngest -= 1
    for row in rows if waiting else rows[:0]:
        route = mobs[row].route
        age = min(tick - route.asked_at, _AGES - 1)
        if route.wanted and (age > youngest or (age == youngest and spare > 0)):
            spare -= _expected(route) * (age == youngest)
            route.granted = True
            budget.searches += 1
            budget.late += age > PROMPT


@kernel
def _expected(route: Route) -> int:
    return max(route.searched, 16)


@system(Phase.NAVIGATE, after=grant_searches, threads=True)
def plan_routes(rows: Rows, mobs: Column[Wayfarer]) -> None:
    for row in rows:
        mob = mobs[row]
        if mob.route.granted and mob.route.wanted:
            mob.route.wanted = False
            if _failed_lately(mob):
                mob.route.searched = 0
            else:
                _plan(mob)


@kernel
def _reach(mob: Wayfarer) -> float:
    return (
        math.inf
        if mob.route.ordered and mob.navigator.mode != Mode.BETA
        else max(mob.attributes.follow_range, LEAST_RANGE)
    )


@kernel
def _failed_lately(mob: Wayfarer) -> bool:
    """Whether the last search failed for much the same goal, and is still worth believing."""
    route, last = mob.route, mob.waypoints
    moved = distance(Vec(route.x, route.y, route.z), Vec(last.goal_x, last.goal_y, last.goal_z))
    age = mob.clock.tick - last.searched_at
    if route.ending == Ending.REACHED or route.ordered or route.retries or moved > 1.5 or age >= RETRY_TICKS_UNCHANGED:
        return False
    at_end = route.next >= route.count and route.ending == Ending.WALLED_OFF
    return age < RETRY_TICKS or (at_end and latest_reshaping(mob.terrain, mob.feet, _reach(mob)) <= last.revision)


@kernel
def latest_reshaping(terrain: Terrain, middle: Vec, radius: float) -> int:
    """The revision of the latest edit within a distance that could matter to a route."""
    latest, chunks = 0, math.ceil(radius / 16)
    for x in range(-chunks, chunks + 1):
        for z in range(-chunks, chunks + 1):
            column_x = min(max(math.floor(middle.x) + 16 * x, terrain.x0), terrain.x1 - 1)
            column_z = min(max(math.floor(middle.z) + 16 * z, terrain.z0), terrain.z1 - 1)
            latest = max(latest, terrain.reshaped_at(column_x, column_z))
    return latest


@kernel
def _plan(mob: Wayfarer) -> None:
    route, path, search = mob.route, mob.waypoints, mob.search
    search.traveller.become(mob.box, mob.attributes, mob.navigator, mob.effect(JUMP_BOOST))
    unlimited = route.ordered or mob.navigator.mode == Mode.BETA
    limit = ORDER_NODES if unlimited else int(16 * _reach(mob))
    find_route(search, mob.terrain, mob.feet, Vec(route.x, route.y, route.z), route.within, _reach(mob), limit)
    route.ending, route.searched, route.status = search.ending, search.frontier.count, Status.MOVING
    path.goal_x, path.goal_y, path.goal_z = route.x, route.y, route.z
    path.searched_at, path.revision = mob.clock.tick, mob.terrain.revision
    _store(mob)


@kernel
def reverse_route(search: Search) -> None:
    """Turn the links of the found route round, so that each node's `parent` is the one after it, from node 0."""
    after, index = NO_NODE, search.last
    while index != NO_NODE:
        node = search.frontier.nodes[index]
        node.parent, after, index = after, index, node.parent


@kernel
def _store(mob: Wayfarer) -> None:
    """Keep the turns of the found route."""
    route, path, nodes = mob.route, mob.waypoints, mob.search.frontier.nodes
    reverse_route(mob.search)
    path.x, path.y, path.z = math.floor(nodes[0].x), math.floor(nodes[0].y), math.floor(nodes[0].z)
    kept, index, count = 0, 0, 0
    while index != NO_NODE and count < MAX_WAYPOINTS:
        node = nodes[index]
        if index == 0 or node.parent == NO_NODE or not _is_on_the_way(nodes[kept], node, nodes[node.parent]):
            _write(path.points[count], path, node, node.parent != NO_NODE and nodes[node.parent].tight)
            kept, count = index, count + 1
        index = node.parent
    route.count, route.next, route.unfinished = count, 1, index != NO_NODE
    route.gap, route.stalled = math.inf, 0


@kernel
def _is_on_the_way(before: Node, node: Node, after: Node) -> bool:
    """Whether a node lies on a plain, straight run."""
    plain = node.move == after.move and node.move != Move.JUMP and node.move != Move.DROP
    if not plain or node.door or after.door or node.held != after.held:
        return False
    first, second = distance(place_of(before), place_of(node)), distance(place_of(node), place_of(after))
    return first + second <= min(distance(place_of(before), place_of(after)) + 1e-9, LONGEST_LEG)


@kernel
def _write(point: Waypoint, path: Waypoints, node: Node, tight_after: bool) -> None:
    point.x, point.y, point.z = node.x - path.x, node.y - path.y, node.z - path.z
    point.move, point.held, point.door, point.tight = node.move, node.held, node.door, node.tight or tight_after
