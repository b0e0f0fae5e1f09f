"""The one A*.

Nodes lie on the lattice where the body takes up the fewest cells. A node tries one direction at a time,
the most promising first, so open ground costs about one move a step. Beside fences, panes, doors and
the like, it also sidesteps to where the body just clears them, but only once the lattice has let it down.
"""

import itertools
import math

from ...components import Ending, Mode, Move
from ...ecs import Scratch, kernel
from ...terrain import LAVA, PathType, Terrain, Vec, body_box, distance, is_clear, length
from ..physics.collision import LAVA_CRUST
from ..sensing.touch import EYES, MIDDLE, gap_to, names_block, shows_to
from .moves import climb, level_move
from .nav_profile import MoveResult, NavProfile, no_step
from .open_set import MAX_NODES, NO_NODE, SAME_PLACE, Node, OpenSet
from .path_types import types_within, worst_penalty
from .safety.refuges import shortfall
from .safety.risks import Dangers, danger_penalty, dived_at
from .sidesteps import sidesteps_from
from .traffic.ledges import is_safe_ground
from .walk_evaluator import settle

# Level and straight, level and diagonal, onto the lattice, up and down, and then the rest.
_LEVEL = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1), (0, 0)]
_DIRECTIONS = [(x, 0, z) for x, z in _LEVEL] + [(0, 1, 0), (0, -1, 0)]
_DIRECTIONS += [(x, y, z) for (x, z), y in itertools.product(_LEVEL[:8], (1, -1))]
ACROSS, UPWARD, ALONG = (tuple(map(float, axis)) for axis in zip(*_DIRECTIONS, strict=True))
STRAIGHT, LEVEL, ONTO_LATTICE, VERTICAL, EVERY_WAY, SIDESTEPS = 15, 255, 256, 3 << 9, 2**27 - 1, 2**30

GREED = 1.4  # the weight of the estimate: routes come out a few per cent longer, and many times sooner
SIDESTEP_DELAY = 6.0  # the detour on the lattice that is worth more than squeezing by
SIDESTEP_COST, BRINK_COST = 0.3, 3.0
HAZARD_COST = 1000.0  # so that one who starts in a forbidden place takes the shortest way out
LEAP = 2.5  # how far above the floor a jump down a step goes
NODES_PER_GAIN = 8  # for each block nearer, when all goes well
_NEVER = 1e30


class Search(Scratch):
    profile: NavProfile
    open_set: OpenSet
    dangers: Dangers
    refuge: int  # if not 0, it looks for the nearest such `Refuge`, in place of the goal
    goal_x: float
    goal_y: float
    goal_z: float
    asked_y: float  # before a goal that names a block was lifted onto it
    within: float
    greed: float
    bound: float  # it stops when no node scores less
    square: float  # if not 0, it keeps within so many columns of the goal
    nearest: float  # that it has been to the goal,
    gained_at: float  # and how many of its nodes the ground that it has gained accounts for
    met_range: bool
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
    begin_search(search, terrain, start, greed)
    aim(search, terrain, goal, within)
    advance(search, terrain, reach, limit, limit)


@kernel
def begin_search(search: Search, terrain: Terrain, start: Vec, greed: float) -> None:
    profile, open_set = search.profile, search.open_set
    search.greed = 1.0 if profile.mode == Mode.BETA else greed
    search.bound, search.square, search.met_range, search.is_out = math.inf, 0.0, False, False
    open_set.count, open_set.waiting, open_set.layered = 0, 0, profile.mode >= Mode.SWIM
    y, held = (start.y, True) if profile.mode >= Mode.SWIM else settle(profile, terrain, start)
    if profile.mode == Mode.SWIM and not terrain.block_around(Vec(start.x, y + 0.5, start.z)).fluid:
        # One that has come up for air sets out from just under the surface.
        y = math.floor(y - 0.5) + 0.5 if terrain.block_around(Vec(start.x, y - 0.5, start.z)).fluid else y
    add_start(search, Vec(start.x, y, start.z), held)
    if terrain.palette.harms and is_safe_ground(terrain, start.x, y, start.z):
        # One that only overhangs a hazard is not in it, and has no cause to cross it.
        body = body_box(Vec(start.x, y, start.z), 2 * profile.half, profile.height)
        search.is_out = worst_penalty(profile, types_within(terrain, body), 0) >= 0


@kernel
def add_start(search: Search, place: Vec, held: bool) -> None:
    open_set = search.open_set
    if open_set.find(place.x, place.z, place.y - SAME_PLACE, place.y + SAME_PLACE) == NO_NODE:
        index = open_set.add(place.x, place.y, place.z)
        node = open_set.nodes[index]
        node.cost, node.parent, node.move, node.held = 0.0, NO_NODE, Move.WALK, held
        node.tight, node.door, node.in_hazard, node.dived = False, False, False, search.profile.dived
        open_set.push(index, _estimate(search, place.x, place.y, place.z) if index else 0.0)


@kernel
def aim(search: Search, terrain: Terrain, goal: Vec, within: float) -> None:
    """Set the goal. A search that is under way must then `requeue`."""
    search.goal_x, search.goal_y, search.goal_z = goal
    # A goal that names a slab, or the floor itself, means the top of it.
    block = terrain.block_around(goal)
    if block.box_count and not block.narrow and terrain.box_of(block, 0, 0, math.floor(goal.y), 0).y0 <= goal.y:
        search.goal_y = max(goal.y, math.floor(goal.y) + block.top)
    if block.fluid == LAVA and search.profile.mode == Mode.LAVA:
        search.goal_y = math.floor(goal.y) + LAVA_CRUST
    search.asked_y, search.within, search.last = goal.y, within, 0
    search.nearest, search.gained_at = math.inf, search.open_set.count


@kernel
def requeue(search: Search, bound: float) -> None:
    """Rank all that is still to be tried by the present goal."""
    open_set = search.open_set
    open_set.waiting, search.bound = 0, bound
    for index in range(open_set.count):
        node = open_set.nodes[index]
        if node.untried or not node.visited:
            open_set.push(index, node.cost + _estimate(search, node.x, node.y, node.z))


@kernel
def advance(search: Search, terrain: Terrain, reach: float, limit: int, patience: int) -> None:
    """Search on. It is also `OUT_OF_NODES` after `patience` nodes that gain no ground, and can then be resumed."""
    open_set, limit = search.open_set, min(limit, MAX_NODES - 8)
    centre = search.goal if search.profile.mode == Mode.BETA else place_of(open_set.nodes[0])
    while open_set.waiting and open_set.scores[0] <= search.bound:
        index = open_set.pop()
        node = open_set.nodes[index]
        if not node.visited:
            node.visited = True
            if node.in_hazard and search.is_out:
                node.untried = 0
                continue
            if index and not (node.in_hazard or search.is_out or search.square):
                search.is_out = True
                search.nearest = math.inf if open_set.nodes[node.parent].in_hazard else search.nearest
            is_outside = search.square and max(abs(node.x - search.goal_x), abs(node.z - search.goal_z)) > search.square
            if is_outside or (index and distance(place_of(node), centre) > reach):
                node.untried, search.met_range = 0, True
                continue
            gap = distance(place_of(node), search.goal)
            if search.refuge:
                gap = shortfall(search.refuge, search.profile, terrain, node, search.goal)
            if gap < search.nearest - SAME_PLACE:
                gain = search.nearest - gap if search.nearest < math.inf else 0.0
                search.gained_at = min(search.gained_at + NODES_PER_GAIN * gain, open_set.count)
                search.nearest, search.last = gap, index
            is_near = gap < search.within + search.profile.half + 1.5
            if gap == 0 if search.refuge else is_near and _arrives(search, terrain, index, gap):
                search.ending, node.visited = Ending.REACHED, False  # It has yet to be gone on from.
                return
            node.untried = _directions(search.profile, terrain, node)
        else:
            _rule_out_known(search, node)
        if open_set.count >= min(limit, search.gained_at + patience):
            search.ending = Ending.OUT_OF_NODES
            open_set.push(index, 0.0)
            return
        if node.untried:
            _expand(search, terrain, index)
    search.ending = Ending.OUT_OF_RANGE if search.met_range else Ending.WALLED_OFF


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
def on_lattice(profile: NavProfile, place: Vec) -> Vec:
    return _levelled(profile, Vec(profile.aligned(place.x), place.y, profile.aligned(place.z)))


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
    if step.move == Move.JUMP and x != before.x and z != before.z:
        cost += BRINK_COST * _passes_a_brink(terrain, place_of(before), end)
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
def _passes_a_brink(terrain: Terrain, start: Vec, end: Vec) -> bool:
    """Whether a slanting jump goes over the corner of a pit, into which one who is jostled in the air would fall."""
    return not (is_safe_ground(terrain, start.x, start.y, end.z) and is_safe_ground(terrain, end.x, start.y, start.z))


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
    open_set, goal = search.open_set, search.goal
    node = open_set.nodes[index]
    step = _last_move(search, terrain, place_of(node), node.held) if gap > search.within else no_step()
    if step.penalty >= 0:
        search.last = open_set.add(goal.x, step.y, goal.z)
        end = open_set.nodes[search.last]
        end.parent, end.move, end.held, end.door, end.tight = index, step.move, step.held, step.door, step.tight
        end.dived, end.in_hazard = node.dived, node.in_hazard
        end.cost = node.cost + distance(place_of(node), place_of(end))
        return True
    if _is_at_goal(search, terrain, place_of(node), node.held):
        search.last = index
        return True
    return False


@kernel
def could_end_at(search: Search, terrain: Terrain, feet: Vec, held: bool) -> bool:
    """Whether a search that got to a place would have reached its goal."""
    return _is_at_goal(search, terrain, feet, held) or _last_move(search, terrain, feet, held).penalty >= 0


@kernel
def _is_beside_goal(search: Search, feet: Vec, held: bool) -> bool:
    offset = max(abs(feet.x - search.goal_x), abs(feet.z - search.goal_z))
    return offset <= max(search.profile.half, 0.5) + SAME_PLACE and _is_level_with(search.goal, feet.y, held)


@kernel
def _last_move(search: Search, terrain: Terrain, feet: Vec, held: bool) -> MoveResult:
    """Off the lattice, and exactly onto the goal."""
    profile, goal = search.profile, search.goal
    apart = distance(feet, goal if profile.mode >= Mode.SWIM else Vec(goal.x, feet.y, goal.z)) > SAME_PLACE
    if not (apart and _is_beside_goal(search, feet, held)) or profile.mode == Mode.BETA:
        return no_step()
    step = level_move(profile, terrain, feet, held, goal)
    return step if _is_level_with(goal, step.y, step.held) else no_step()


@kernel
def _is_at_goal(search: Search, terrain: Terrain, feet: Vec, held: bool) -> bool:
    """Near enough, and with the goal in view. If that names a block, a view of any side of it will do."""
    height, goal, asked = search.profile.height, search.goal, Vec(search.goal_x, search.asked_y, search.goal_z)
    beside = _is_beside_goal(search, feet, held)
    if not beside and search.within > 0 and names_block(terrain, asked):
        return gap_to(terrain, feet, asked) <= search.within and shows_to(terrain, feet, height, asked)
    sight = Vec(goal.x, max(goal.y, feet.y if beside else goal.y) + min(MIDDLE, height / 2), goal.z)
    is_near = beside or distance(feet, goal) <= search.within
    return is_near and is_clear(terrain, Vec(feet.x, feet.y + EYES * height, feet.z), sight)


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
def reverse_route(search: Search) -> None:
    """Turn the links of the found route round, so that each node's `parent` is the one after it, from node 0."""
    after, index = NO_NODE, search.last
    while index != NO_NODE:
        node = search.open_set.nodes[index]
        node.parent, after, index = after, index, node.parent
