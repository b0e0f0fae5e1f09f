"""Every place that a body can get to, by the planner's own moves, and every move between them.

Unlike a search it has no goal and no budget: its arrays grow until there is nowhere left to go.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import Attributes, BoundingBox, Mode, Navigator
from ...ecs import Array, Array2, Column, InputError, Int32, Struct, kernel, layout_of, record
from ...systems.navigation.moves import climb, level_move
from ...systems.navigation.nav_profile import MoveResult, NavProfile
from ...systems.navigation.open_set import NO_NODE, SAME_PLACE, Node, OpenSet
from ...systems.navigation.search import SIDESTEP_COST
from ...systems.navigation.sidesteps import sidesteps_from
from ...systems.navigation.walk_evaluator import outcome, settle
from ...terrain import Terrain, Vec
from ...terrain.geometry import FACE_X, FACE_Y, FACE_Z, distance, length

MAX_PLACES = 2**23
_MOST_MOVES = 16  # from one place


@record
class Link:
    """A move from one place to another, by their numbers."""

    start: Int32 = 0
    end: Int32 = 0
    cost: float = 0.0


class Flood(Struct):
    """Places are taken up nearest first, so each one's `cost` is that of the cheapest way there."""

    profile: NavProfile
    open_set: OpenSet
    links: Column[Link]
    linked: int

    def __init__(self, box: Any, attributes: Any, navigator: Any) -> None:
        """For a body with these components, each an array of one."""
        self.profile, self.open_set, self.links = NavProfile(), OpenSet(), layout_of(Link).zeros(2**16)
        _become(self.profile, box, attributes, navigator)

    @property
    def nodes(self) -> NDArray[Any]:
        return np.asarray(self.open_set.nodes)[: self.open_set.count]

    @property
    def places(self) -> NDArray[np.float64]:
        """A row of x, y, z for each node."""
        return np.stack([self.nodes[axis] for axis in "xyz"], axis=1)

    @property
    def moves(self) -> NDArray[Any]:
        return np.asarray(self.links)[: self.linked]

    def run(self, terrain: Terrain, starts: NDArray[Any], max_cost: float, max_places: int) -> bool:
        """Spread from some points. Says whether it went on until no place within `max_cost` was left."""
        self._make_room(len(starts))
        _begin(self, terrain, starts)
        while not _spread(self, terrain, max_cost, max_places):
            if self.open_set.count >= max_places:
                return False
            self._make_room(_MOST_MOVES)
        return True

    def _make_room(self, more: int) -> None:
        open_set = self.open_set
        open_set.nodes = _grown(open_set.nodes, open_set.count + more)
        open_set.scores, open_set.queued = (
            _grown(a, open_set.waiting + more) for a in (open_set.scores, open_set.queued)
        )
        self.links = _grown(self.links, self.linked + more)

    def cheapest(self, moves: Any, sources: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Over only some of the moves: the cost of each place from the nearest source, and the place before it."""
        count, open_set = self.open_set.count, self.open_set
        moves = moves[np.argsort(moves["start"], kind="stable")]
        firsts = np.searchsorted(moves["start"], np.arange(count + 1))
        open_set.waiting = 0
        open_set.scores, open_set.queued = (_grown(a, len(moves) + count) for a in (open_set.scores, open_set.queued))
        costs, parents = np.full(count, math.inf), np.full(count, NO_NODE, np.int64)
        costs[sources] = 0
        _relax(open_set, moves, firsts, costs, parents, np.zeros(count, np.uint8))
        return costs, parents


def too_many_places() -> InputError:
    return InputError(
        f"it can get to more than the limit of {MAX_PLACES:,} places; cut a smaller box out of the terrain"
    )


def _grown(array: Any, least: int) -> Any:
    if len(array) > least:
        return array
    larger = np.zeros(2 * least, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _become(
    profile: NavProfile, box: Column[BoundingBox], attributes: Column[Attributes], navigator: Column[Navigator]
) -> None:
    profile.become(box[0], attributes[0], navigator[0], 0)


@kernel
def _begin(flood: Flood, terrain: Terrain, starts: Array2[np.float64]) -> None:
    for number in range(len(starts)):
        start = Vec(starts[number, 0], starts[number, 1], starts[number, 2])
        y, held = (start.y, True) if flood.profile.mode >= Mode.SWIM else settle(flood.profile, terrain, start)
        index = _place(flood, start.x, y, start.z, held)
        flood.open_set.nodes[index].cost = 0.0
        flood.open_set.push(index, 0.0)


@kernel
def _spread(flood: Flood, terrain: Terrain, max_cost: float, max_places: int) -> bool:
    """False if it stopped for want of room."""
    open_set = flood.open_set
    while open_set.waiting:
        room = min(len(open_set.nodes) - open_set.count, len(open_set.scores) - open_set.waiting)
        if min(room, len(flood.links) - flood.linked) <= _MOST_MOVES or open_set.count >= max_places:
            return False
        index = open_set.pop()
        node = open_set.nodes[index]
        if node.visited or node.cost > max_cost:
            continue
        node.visited = True
        if flood.profile.mode >= Mode.SWIM:
            _glide_from(flood, terrain, index, node)
        else:
            _walk_from(flood, terrain, index, node)
    return True


@kernel
def _walk_from(flood: Flood, terrain: Terrain, index: int, node: Node) -> None:
    profile, here, beside_narrow = flood.profile, Vec(node.x, node.y, node.z), False
    for across in range(-1, 2):
        for along in range(-1, 2):
            end = Vec(profile.aligned(node.x) + across, node.y, profile.aligned(node.z) + along)
            if not (profile.mode == Mode.BETA and across and along):
                _try(flood, terrain, index, end, 0.0)
                beside_narrow |= profile.met_narrow
    if node.held or not terrain.block_around(here).plain:
        for direction in (-1, 1):
            _link(flood, index, node.x, node.z, climb(profile, terrain, here, direction), 0.0)
    if beside_narrow and profile.mode != Mode.BETA:
        west, east, north, south = sidesteps_from(profile, terrain, node)
        for x, z in ((west, node.z), (east, node.z), (node.x, north), (node.x, south)):
            _try(flood, terrain, index, Vec(x, node.y, z), SIDESTEP_COST)


@kernel
def _glide_from(flood: Flood, terrain: Terrain, index: int, node: Node) -> None:
    """A slanting glide needs all of the box round it clear, so straight ones get to the same places."""
    profile = flood.profile
    x, y, z = (
        profile.aligned(node.x),
        math.floor(node.y) + (1 - profile.height % 1) / 2 % 0.5,
        profile.aligned(node.z),
    )
    _try(flood, terrain, index, Vec(x, y, z), 0.0)
    for face in range(6):
        _try(flood, terrain, index, Vec(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face]), 0.0)


@kernel
def _try(flood: Flood, terrain: Terrain, index: int, end: Vec, extra: float) -> None:
    node = flood.open_set.nodes[index]
    here = Vec(node.x, node.y, node.z)
    flood.profile.met_narrow = False
    if distance(here, end) > SAME_PLACE:
        step = level_move(flood.profile, terrain, here, node.held, end)
        _link(flood, index, end.x, end.z, outcome(flood.profile, terrain, end.x, end.z, step), extra)


@kernel
def _link(flood: Flood, start: int, x: float, z: float, step: MoveResult, extra: float) -> None:
    if step.penalty < 0:
        return
    end, link = _place(flood, x, step.y, z, step.held), flood.links[flood.linked]
    before, after = flood.open_set.nodes[start], flood.open_set.nodes[end]
    link.start, link.end, link.cost = start, end, length(x - before.x, step.y - before.y, z - before.z) + extra
    flood.linked += 1
    if before.cost + link.cost < after.cost:
        after.cost = before.cost + link.cost
        flood.open_set.push(end, after.cost)


@kernel
def _place(flood: Flood, x: float, y: float, z: float, held: bool) -> int:
    """The number of a place. It gets one if it is new."""
    index = flood.open_set.find(x, z, y - SAME_PLACE, y + SAME_PLACE)
    if index == NO_NODE:
        index = flood.open_set.add(x, y, z)
        flood.open_set.nodes[index].held = held
    return index


@kernel
def _relax(
    heap: OpenSet,
    links: Column[Link],
    firsts: Array[np.int64],
    costs: Array[np.float64],
    parents: Array[np.int64],
    done: Array[np.uint8],
) -> None:
    for place in range(len(costs)):
        if costs[place] == 0:
            heap.push(place, 0.0)
    while heap.waiting:
        place = heap.pop()
        for number in range(firsts[place], firsts[place] if done[place] else firsts[place + 1]):
            link = links[number]
            if costs[place] + link.cost < costs[link.end]:
                costs[link.end], parents[link.end] = costs[place] + link.cost, place
                heap.push(link.end, costs[link.end])
        done[place] = 1
