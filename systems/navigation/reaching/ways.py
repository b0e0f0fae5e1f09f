"""Finds which of many places a mob has the shortest way to. One search serves them all, and is aimed at each in turn.

Behaviours call it through a pointer, so that it is compiled once and not into each of them.
"""

import math
from enum import IntEnum

from ....components import Ending, Mode
from ....ecs import Callback, Column, Entity, Scratch, kernel, layout_of, record, record_array
from ....ecs.entity import store_settings
from ....ecs.python_callbacks import PythonCallback, passed
from ....terrain import PathType, Terrain, Vec, distance
from ...api.base_mob import BaseMob
from ..nav_profile import NavProfile
from ..obstacles import ground_plan, is_across
from ..open_set import NO_NODE, WIDEST_LOOK, OpenSet
from ..search import GREED, Search, advance, aim, begin_search, could_end_at, footing_under, place_of, requeue
from .limits import SHORT_NODES, search_range, thorough_nodes, usual_nodes
from .pockets import FIRST_AREA, Pocket, search_or_refute

MAX_OFFERS = 4096
NO_OFFER = -1
DETOUR = 8.0  # how far beyond the furthest offer a way may lead, if that is past the mob's range
AS_GOOD = 1.1  # a way over open ground can be this many times the straight line
DOOR_COST = 4.0  # of each stride through a door that must be broken, in blocks
AIMS_PER_NODE = 16  # aiming at another goal costs a node's work for this many nodes


class Effort(IntEnum):
    USUAL = 0  # as for a chase, for each offer
    THOROUGH = 1
    THROUGH_DOORS = 2  # thorough, and as if shut doors were open. The answer is the first of them


@record
class Offer:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    subject: int = 0  # an id, or a packed cell
    name: int = 0  # of its block or its type
    moves: bool = False


class Ways(Scratch):
    offers: Column[Offer]
    count: int
    queue: OpenSet  # their numbers, the nearest first
    furthest: float
    signature: int  # the same for the same offers, in any order

    reach: float
    effort: int  # an `Effort`
    hurries: bool  # it keeps to a short search
    chosen: int
    length: float
    work: int  # nodes

    search: Search
    pocket: Pocket
    calls: Column[Callback]  # `_answer`, and what gives its address

    def __init__(self) -> None:
        self.offers, self.queue = layout_of(Offer).zeros(MAX_OFFERS), OpenSet()
        self.search, self.pocket = Search(), Pocket()
        self.calls = record_array(Callback, 2)
        self.calls[0].settings, self.calls[1].address = _NO_SETTINGS, _COMPILER.address


class WayView(BaseMob):
    ways: Ways


@kernel
def offered_at(offer: Offer) -> Vec:
    return Vec(offer.x, offer.y, offer.z)


@kernel
def find_best_way(mob: WayView) -> None:
    """Set `chosen`, `length` and `work`, from the offers, `reach` and `effort`."""
    calls = mob.ways.calls
    if not calls[0].address:
        calls[0].address = int(passed(mob.call(calls[1])))
    mob.call(calls[0])


@kernel
def _answer(_settings: Callback, mob: WayView) -> float:
    ways, reach = mob.ways, max(search_range(mob), mob.ways.furthest + DETOUR)
    _measure(ways.search.profile, mob)
    _measure(ways.pocket.search.profile, mob)
    _compare(ways, mob.terrain, mob.feet, reach)
    return 0.0


def _compile(_number: int, _entity: Entity) -> float:
    return _answer.address  # pyright: ignore[reportFunctionMemberAccess]


_COMPILER, _NO_SETTINGS = PythonCallback(_compile), store_settings(Callback())


@kernel
def _measure(profile: NavProfile, mob: WayView) -> None:
    profile.measure(mob)
    profile.breaks_doors = mob.ways.effort == Effort.THROUGH_DOORS and not profile.doors
    if profile.breaks_doors:
        profile.leaves_gates = True
        profile.doors, profile.penalties[PathType.WALKABLE_DOOR.value] = True, DOOR_COST


@kernel
def _compare(ways: Ways, terrain: Terrain, start: Vec, reach: float) -> None:
    """Try the nearest first, until none that is left could be better.

    If too many fail, as in a field of flowers under glass, it spreads evenly once, and only looks up the rest.
    """
    search, pocket, nodes = ways.search, ways.pocket, ways.search.open_set
    limit = min(thorough_nodes(reach), SHORT_NODES) if ways.hurries else thorough_nodes(reach)
    for_each = usual_nodes(reach) if ways.effort == Effort.USUAL else limit
    begin_search(search, terrain, start, GREED)
    ways.chosen, pocket.work, least, last, has_spread = NO_OFFER, 0, math.inf, 0, False
    while ways.queue.waiting and ways.queue.scores[0] * AS_GOOD < least:
        if not has_spread and pocket.work > limit // 2:
            has_spread, search.greed = True, 0.0
            aim(search, terrain, start, -math.inf)
            requeue(search, least)
            advance(search, terrain, reach, limit, limit)
        number = ways.queue.pop()
        offer = ways.offers[number]
        goal = offered_at(offer)
        goal = footing_under(terrain, goal) if offer.moves and search.profile.mode < Mode.SWIM else goal
        aim(search, terrain, goal, ways.reach)
        end = _best_known_end(search, terrain)
        if end == NO_NODE and not has_spread and nodes.count < limit:
            requeue(search, least * GREED)
            pocket.work += nodes.count // AIMS_PER_NODE
            search.gained_at -= FIRST_AREA * (ways.effort == Effort.USUAL)  # It has cause to doubt, so it proves first.
            search_or_refute(search, pocket, terrain, reach, min(nodes.count + for_each, limit), 0)
            end = search.last if search.ending == Ending.REACHED else NO_NODE
        if end != NO_NODE and _cost_through(search, end) < least:
            ways.chosen, least, last = number, _cost_through(search, end), end
    ways.work = nodes.count + pocket.work
    if ways.chosen != NO_OFFER:
        _retrace(ways, terrain, last)


@kernel
def _cost_through(search: Search, end: int) -> float:
    return search.open_set.nodes[end].cost + distance(place_of(search.open_set.nodes[end]), search.goal)


@kernel
def _best_known_end(search: Search, terrain: Terrain) -> int:
    """Of the places that it has come upon already, the one that gives the shortest way to the goal, or NO_NODE."""
    nodes, goal, best, least = search.open_set, search.goal, NO_NODE, math.inf
    radius = int(min(max(search.within, search.profile.half), WIDEST_LOOK)) + 1
    for x in range(-2 * radius, 2 * radius + 1):
        for z in range(-2 * radius, 2 * radius + 1):
            for y in range(-radius * nodes.layered, radius * nodes.layered + 1):
                index = nodes.head(nodes.bucket_of(goal.x + x / 2, goal.y + y, goal.z + z / 2))
                while index != NO_NODE:
                    node, cost = nodes.nodes[index], _cost_through(search, index)
                    if cost < least and could_end_at(search, terrain, place_of(node), node.held):
                        best, least = index, cost
                    index = node.chained
    return best


@kernel
def _retrace(ways: Ways, terrain: Terrain, index: int) -> None:
    """Measure the way. For one who breaks doors, the chosen offer becomes the first door on it."""
    nodes, offer, has_door = ways.search.open_set.nodes, ways.offers[ways.chosen], False
    ways.length = distance(place_of(nodes[index]), offered_at(offer))
    while index:
        start, end = place_of(nodes[nodes[index].parent]), place_of(nodes[index])
        ways.length += distance(start, end)
        if nodes[index].door and ways.search.profile.breaks_doors:
            has_door |= _note_door(offer, terrain, start, end, ways.search.profile.half)
        index = nodes[index].parent
    if ways.effort == Effort.THROUGH_DOORS and not has_door:
        ways.chosen = NO_OFFER


@kernel
def _note_door(offer: Offer, terrain: Terrain, start: Vec, end: Vec, half: float) -> bool:
    """Whether a shut door lies across a stride. If so, its cell is put in the offer."""
    way = ground_plan(start, end, half)
    for x in range(math.floor(way.x0), math.ceil(way.x1)):
        for z in range(math.floor(way.z0), math.ceil(way.z1)):
            for y in range(math.floor(min(start.y, end.y)), math.floor(max(start.y, end.y)) + 2):
                block = terrain.block_at(x, y, z)
                if block.door and block.opens and not block.is_open and is_across(terrain, block, x, z, way):
                    offer.x, offer.y, offer.z = x + 0.5, y, z + 0.5
                    return True
    return False
