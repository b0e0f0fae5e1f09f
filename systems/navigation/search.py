"""The one A*.

Nodes lie on the lattice where the body takes up the fewest cells. A node tries one direction at a time,
the most promising first, so open ground costs about one move a step. Beside fences, panes, doors and
the like, it also sidesteps to where the body just clears them, but only once the lattice has let it down.
"""

import itertools
import math

from ...components import Ending, Mode, Move
from ...ecs import Scratch, kernel
from ...terrain import PathType, Terrain, Vec, distance, is_clear, length
from .moves import climb, level_move
from .nav_profile import MoveResult, NavProfile
from .open_set import MAX_NODES, NO_NODE, SAME_PLACE, Node, OpenSet
from .safety.refuges import shortfall
from .safety.risks import Dangers, danger_penalty, dived_at
from .sidesteps import sidesteps_from
from .walk_evaluator import settle

# Level and straight, level and diagonal, onto the lattice, up and down, and then the rest.
_LEVEL = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 0)]
_DIRECTIONS = [(x, 0, z) for x, z in _LEVEL] + [(0, 1, 0), (0, -1, 0)]
_DIRECTIONS += [(x, y, z) for (x, z), y in itertools.product(_LEVEL[:8], (1, -1))]
ACROSS, UPWARD, ALONG = (tuple(map(float, axis)) for axis in zip(*_DIRECTIONS, strict=True))
STRAIGHT, LEVEL, ONTO_LATTICE, VERTICAL, EVERY_WAY, SIDESTEPS = 15, 255, 256, 3 << 9, 2**27 - 1, 2**30

GREED = 1.4  # the weight of the estimate: routes come out a few per cent longer, and many times sooner
SIDESTEP_DELAY = 6.0  # the detour on the lattice that is worth more than squeezing by
SIDESTEP_COST = 0.3
HAZARD_COST = 1000.0  # so that one who starts in a forbidden place takes the shortest way out
_NEVER = 1e30


class Search(Scratch):
    profile: NavProfile
    open_set: OpenSet
    dangers: Dangers
    refuge: int  # if not 0, it looks for the nearest such `Refuge`, in place of the goal
    goal_x: float
    goal_y: float
    goal_z: float
    within: float
    greed: float
    last: int  # the node at the end of the route
    ending: Ending
    is_out: bool  # of any forbidden place that it started in, and so will cross no more of it

    def __init__(self) -> None:
        self.profile, self.open_set, self.dangers = NavProfile(), OpenSet(), Dangers()

    @property
    @kernel
    def goal(self) -> Vec:
        return Vec(self.goal_x, self.goal_y, self.goal_z)


@kernel
def place_of(node: Node) -> Vec:
    return Vec(node.x, node.y, node.z)


@kernel
def find_route(
    search: Search,
    terrain: Terrain,
    start: Vec,
    goal: Vec,
    within: float,
    reach: float,
    limit: int,
    greed: float = GREED,
) -> None:
    """Search until the goal, no further than `reach` from the start and with no more than `limit` nodes.

    It leaves `ending`, and `last`: the node at the goal, or else the nearest to it.
    """
    open_set = search.open_set
    search.greed = 1.0 if search.profile.mode == Mode.BETA else greed
    _begin(search, terrain, start, goal, within)
    centre = search.goal if search.profile.mode == Mode.BETA else place_of(open_set.nodes[0])
    nearest, limit = math.inf, min(limit, MAX_NODES - 8)
    while open_set.waiting:
        index = open_set.pop()
        node = open_set.nodes[index]
        if not node.visited:
            node.visited = True
            if node.in_hazard and search.is_out:
                node.untried = 0
                continue
            if index and not (node.in_hazard or search.is_out):
                search.is_out = True
                nearest = math.inf if open_set.nodes[node.parent].in_hazard else nearest
            if index and distance(place_of(node), centre) > reach:
                node.untried, search.ending = 0, Ending.OUT_OF_RANGE
                continue
            gap = distance(place_of(node), search.goal)
            if search.refuge:
                gap = shortfall(search.refuge, search.profile, terrain, node, search.goal)
            if gap < nearest - SAME_PLACE:
                nearest, search.last = gap, index
            is_near = gap < within + search.profile.half + 1.5
            if gap == 0 if search.refuge else is_near and _arrives(search, terrain, index, gap):
                search.ending = Ending.REACHED
                return
            node.untried = _directions(search.profile, terrain, node)
        else:
            _rule_out_known(search, node)
        if open_set.count >= limit:
            search.ending = Ending.OUT_OF_NODES
            return
        if node.untried:
            _expand(search, terrain, index)


@kernel
def _begin(search: Search, terrain: Terrain, start: Vec, goal: Vec, within: float) -> None:
    profile, open_set = search.profile, search.open_set
    search.goal_x, search.goal_y, search.goal_z = goal
    # A goal that names a slab, or the floor itself, means the top of it.
    block = terrain.block_around(goal)
    if block.box_count and not block.narrow and terrain.box_of(block, 0, 0, math.floor(goal.y), 0).y0 <= goal.y:
        search.goal_y = max(goal.y, math.floor(goal.y) + block.top)
    search.within, search.last, search.ending = within, 0, Ending.WALLED_OFF
    y, held = (start.y, True) if profile.mode >= Mode.SWIM else settle(profile, terrain, start)
    if profile.mode == Mode.SWIM and not terrain.block_around(Vec(start.x, y + 0.5, start.z)).fluid:
        # One that has come up for air sets out from just under the surface.
        y = math.floor(y - 0.5) + 0.5 if terrain.block_around(Vec(start.x, y - 0.5, start.z)).fluid else y
    open_set.count = open_set.waiting = 0
    node = open_set.nodes[open_set.add(start.x, y, start.z)]
    node.cost, node.parent, node.move, node.held, node.tight, node.door = 0.0, NO_NODE, Move.WALK, held, False, False
    node.dived, node.in_hazard, search.is_out = profile.dived, False, False
    open_set.push(0, 0.0)


@kernel
def _directions(profile: NavProfile, terrain: Terrain, node: Node) -> int:
    aligned = node.x == profile.aligned(node.x) and node.z == profile.aligned(node.z)
    if profile.mode >= Mode.SWIM:
        return EVERY_WAY
    directions = (STRAIGHT if profile.mode == Mode.BETA else LEVEL) | (0 if aligned else ONTO_LATTICE)
    x, y, z = place_of(node)
    on_scaffolding = profile.ladders and terrain.block_around(Vec(x, y - 0.5, z)).bears
    return directions | (VERTICAL if node.held or on_scaffolding or not terrain.block_around(Vec(x, y, z)).plain else 0)


@kernel
def _estimate(search: Search, x: float, y: float, z: float) -> float:
    return search.greed * length(x - search.goal_x, y - search.goal_y, z - search.goal_z)


@kernel
def _expand(search: Search, terrain: Terrain, index: int) -> None:
    """Try a node's most promising direction, and queue it again for the next."""
    profile, node = search.profile, search.open_set.nodes[index]
    if node.untried == SIDESTEPS:
        node.untried = 0
        _sidestep(search, terrain, index)
        return
    x, z = profile.aligned(node.x), profile.aligned(node.z)
    best, best_score, next_score, direction = 0, _NEVER, _NEVER, 0
    while (node.untried & EVERY_WAY) >> direction:
        if node.untried >> direction & 1:
            to_x, to_z, up = x + ACROSS[direction], z + ALONG[direction], UPWARD[direction]
            score = length(to_x - node.x, up, to_z - node.z) + _estimate(search, to_x, node.y + up, to_z)
            if score < best_score:
                best, best_score, next_score = direction, score, best_score
            elif score < next_score:
                next_score = score
        direction += 1
    node.untried ^= 1 << best
    profile.met_narrow = profile.met_hazard = False
    if profile.mode < Mode.SWIM and UPWARD[best]:
        _offer(search, terrain, index, node.x, node.z, climb(profile, terrain, place_of(node), int(UPWARD[best])), 0.0)
    else:
        _try(search, terrain, index, Vec(x + ACROSS[best], node.y + UPWARD[best], z + ALONG[best]), 0.0)
    if profile.met_narrow and profile.mode != Mode.BETA:
        node.untried |= SIDESTEPS
    if node.untried == SIDESTEPS:
        next_score = _estimate(search, node.x, node.y, node.z) + SIDESTEP_DELAY
    if node.untried:
        search.open_set.push(index, node.cost + next_score)


@kernel
def _rule_out_known(search: Search, node: Node) -> None:
    """A search that comes back to a node is among known places. Queueing for each would be most of its work."""
    x, z = search.profile.aligned(node.x), search.profile.aligned(node.z)
    for direction in range(27 if search.profile.mode >= Mode.SWIM else 8):
        end = _levelled(search.profile, Vec(x + ACROSS[direction], node.y + UPWARD[direction], z + ALONG[direction]))
        if node.untried >> direction & 1 and _is_known(search, node, end):
            node.untried ^= 1 << direction


@kernel
def _levelled(profile: NavProfile, end: Vec) -> Vec:
    """One who swims or flies keeps to the middle of its cells."""
    if profile.mode >= Mode.SWIM:
        return Vec(end.x, math.floor(end.y) + (1 - profile.height % 1) / 2 % 0.5, end.z)
    return end


@kernel
def _is_known(search: Search, node: Node, end: Vec) -> bool:
    """Whether a move would end where the search has been by as good a way."""
    profile = search.profile
    # Two floors of one column are a body's height apart, so a node near this height is where the move would end.
    low, high = end.y - SAME_PLACE, end.y + SAME_PLACE
    if not node.held and profile.mode != Mode.CLIMB:
        low, high = min(low, end.y + max(profile.jump, profile.step) - profile.height), end.y + profile.height
    known = search.open_set.find(end.x, end.z, low, high)
    if known == NO_NODE or (search.open_set.nodes[known].held and profile.mode < Mode.SWIM):
        return False
    other = search.open_set.nodes[known]
    return other.visited or other.cost <= node.cost + distance(place_of(node), end)


@kernel
def _try(search: Search, terrain: Terrain, index: int, end: Vec, extra: float) -> None:
    profile, node = search.profile, search.open_set.nodes[index]
    end = _levelled(profile, end)
    if not _is_known(search, node, end):
        profile.met_hazard = False
        step = level_move(profile, terrain, place_of(node), node.held, end)
        _offer(search, terrain, index, end.x, end.z, step, extra)


@kernel
def _offer(search: Search, terrain: Terrain, parent: int, x: float, z: float, step: MoveResult, extra: float) -> int:
    """Record a way to a place, if it is the best so far. Returns the place's node, or NO_NODE."""
    open_set = search.open_set
    if step.penalty < 0:
        return NO_NODE
    before, end, dived, risk = open_set.nodes[parent], Vec(x, step.y, z), 0.0, 0.0
    stride = distance(place_of(before), end)
    if search.profile.max_dive and terrain.palette.path_types >> PathType.WATER.value & 1:
        dived = dived_at(search.profile, terrain, before, end, stride)
    if search.dangers.count:
        risk = danger_penalty(search.dangers, terrain, place_of(before), end)
    if risk < 0 or dived > search.profile.max_dive:
        return NO_NODE
    cost = before.cost + stride + step.penalty + extra + risk + HAZARD_COST * search.profile.met_hazard
    cost += 2.0 * (step.move == Move.JUMP and step.y <= before.y)  # Going round beats hopping over.
    index = open_set.find(x, z, step.y - SAME_PLACE, step.y + SAME_PLACE)
    if index == NO_NODE:
        index = open_set.add(x, step.y, z)
    node = open_set.nodes[index]
    if cost < node.cost and not node.visited:
        node.cost, node.parent, node.move, node.held, node.door = cost, parent, step.move, step.held, step.door
        node.tight, node.dived = step.tight or extra > 0 or search.profile.met_narrow, dived
        node.in_hazard = search.profile.met_hazard
        open_set.push(index, cost + _estimate(search, x, step.y, z))
    return index


@kernel
def _sidestep(search: Search, terrain: Terrain, index: int) -> None:
    node = search.open_set.nodes[index]
    west, east, north, south = sidesteps_from(search.profile, terrain, node)
    for x, z in ((west, node.z), (east, node.z), (node.x, north), (node.x, south)):
        _try(search, terrain, index, Vec(x, node.y, z), SIDESTEP_COST)


@kernel
def _is_level_with(goal: Vec, y: float, held: bool) -> bool:
    """A goal may be anywhere in the cell of the feet, or a step below them. A body that bobs needs more margin."""
    return (-0.65 if held else -0.99) < y - goal.y <= 0.6


@kernel
def _arrives(search: Search, terrain: Terrain, index: int, gap: float) -> bool:
    """Whether a route can end at this node, or one last move from it. If so, that end becomes `last`."""
    profile, open_set, goal = search.profile, search.open_set, search.goal
    node = open_set.nodes[index]
    offset = max(abs(node.x - goal.x), abs(node.z - goal.z))
    beside = offset <= max(profile.half, 0.5) + SAME_PLACE and _is_level_with(goal, node.y, node.held)
    apart = offset > SAME_PLACE or (profile.mode >= Mode.SWIM and gap > SAME_PLACE)
    if beside and apart and gap > search.within and profile.mode != Mode.BETA:
        step = level_move(profile, terrain, place_of(node), node.held, goal)
        if step.penalty >= 0 and _is_level_with(goal, step.y, step.held):
            search.last = open_set.add(goal.x, step.y, goal.z)
            end = open_set.nodes[search.last]
            end.parent, end.move, end.held, end.door, end.tight = index, step.move, step.held, step.door, step.tight
            end.cost = node.cost + distance(place_of(node), place_of(end))
            return True
    eyes = Vec(node.x, node.y + 0.85 * profile.height, node.z)
    sight = Vec(goal.x, max(goal.y, node.y if beside else goal.y) + min(0.5, profile.height / 2), goal.z)
    if (beside or gap <= search.within) and is_clear(terrain, eyes, sight):
        search.last = index
        return True
    return False


@kernel
def reverse_route(search: Search) -> None:
    """Turn the links of the found route round, so that each node's `parent` is the one after it, from node 0."""
    after, index = NO_NODE, search.last
    while index != NO_NODE:
        node = search.open_set.nodes[index]
        node.parent, after, index = after, index, node.parent
