"""Turns the nodes that a search found into a mob's waypoints."""

import math

from ...components import Mode, Move, Waypoint
from ...components.navigation import MAX_WAYPOINTS
from ...ecs import kernel
from ...terrain import Terrain, Vec, distance
from .moves import leg_penalty
from .nav_agent import NavAgent
from .open_set import NO_NODE, Node
from .search import place_of, reverse_route
from .traffic.ledges import is_safe_ground

LONGEST_LEG = 8.0
LONGEST_SHORTCUT = 4.0


@kernel
def store_route(mob: NavAgent) -> None:
    """Keep the turns. If there are too many, the mob searches again when it has used these."""
    route, path, nodes = mob.route, mob.waypoints, mob.search.open_set.nodes
    last = nodes[mob.search.last]
    route.detour = int(min(last.cost - distance(place_of(nodes[0]), place_of(last)), 127.0))
    reverse_route(mob.search)
    path.x, path.y, path.z = math.floor(nodes[0].x), math.floor(nodes[0].y), math.floor(nodes[0].z)
    route.count, route.next, route.gap, route.stalled = 0, 1, math.inf, 0
    if _must_land_first(mob):
        point = add_waypoint(mob, mob.feet)
        point.move, point.held, point.door, point.tight = Move.WALK, False, False, True
        nodes[0].move, nodes[0].tight = Move.DROP, True
    kept = index = 0
    while index != NO_NODE and route.count < MAX_WAYPOINTS:
        node = nodes[index]
        if index == 0 or node.parent == NO_NODE or not _can_pass_over(mob, nodes[kept], node, nodes[node.parent]):
            point = add_waypoint(mob, place_of(node))
            point.move, point.held, point.door = node.move, node.held, node.door
            point.tight, kept = node.tight or (node.parent != NO_NODE and nodes[node.parent].tight), index
        index = node.parent
    route.unfinished = index != NO_NODE
    # Its old lane could lead it to jump wide of the step, or to drop wide of it.
    route.lane *= route.count > 1 and path.points[1].move != Move.JUMP and path.points[1].move != Move.DROP


@kernel
def _must_land_first(mob: NavAgent) -> bool:
    """Whether it is falling to the start of its route, and would be hurt if it steered on to the next step down."""
    nodes, contact = mob.search.open_set.nodes, mob.contact
    if nodes[0].parent == NO_NODE or nodes[0].held or contact.climbing or mob.position.y - nodes[0].y < 1:
        return False
    fall = contact.fall_distance + mob.position.y - nodes[nodes[0].parent].y
    return nodes[nodes[0].parent].y < nodes[0].y and fall > mob.search.profile.drop


@kernel
def add_waypoint(mob: NavAgent, place: Vec) -> Waypoint:
    path = mob.waypoints
    point = path.points[mob.route.count]
    point.x, point.y, point.z = place.x - path.x, place.y - path.y, place.z - path.z
    mob.route.count += 1
    return point


@kernel
def _can_pass_over(mob: NavAgent, before: Node, node: Node, after: Node) -> bool:
    """Whether a node lies on a plain, straight run, or is a corner that the move rules allow to be cut."""
    plain = node.move == after.move and node.move != Move.JUMP and node.move != Move.DROP
    if not plain or node.door or after.door or node.held != after.held:
        return False
    start, end = place_of(before), place_of(after)
    direct = distance(start, end)
    if distance(start, place_of(node)) + distance(place_of(node), end) <= direct + 1e-9:
        return direct <= LONGEST_LEG
    # In Beta, a mob passes over whatever waypoints are within twice its width.
    longest = 2 * mob.box.width + 1 if mob.navigator.mode == Mode.BETA else LONGEST_SHORTCUT
    level = start.y == node.y == end.y and node.move == Move.WALK and not (node.tight or after.tight or node.held)
    if not (level and direct <= longest and _keeps_from_ledges(mob.terrain, start, end)):
        return False
    return leg_penalty(mob.search.profile, mob.terrain, start, False, end, True) == 0


@kernel
def _keeps_from_ledges(terrain: Terrain, start: Vec, end: Vec) -> bool:
    """A body could hang over the corner of a pit, but then the lightest shove would send it in."""
    steps = math.ceil(2 * distance(start, end))
    for step in range(1, steps):
        x, z = start.x + (end.x - start.x) * step / steps, start.z + (end.z - start.z) * step / steps
        if not is_safe_ground(terrain, x, start.y, z):
            return False
    return True
