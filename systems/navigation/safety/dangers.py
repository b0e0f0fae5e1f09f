"""Routes for a mob that knows of a danger. They keep away from it, and open no door that shuts it out."""

import math

from ....components import Ending
from ....ecs import cold_kernel, kernel, mix
from ....terrain import Vec, distance, grown
from ...api.memories import DANGER_RANGE, KNOWN_DANGER
from ..nav_agent import NavAgent
from ..search import find_route, place_of
from .risks import MAX_DANGERS, TOO_NEAR

EARSHOT, WIDEST_BERTH = 20.0, 16.0
LAG = 2.0  # the blocks that a mob may cover between two scans of its sensors
LINK_NODES = 1024  # to learn whether two places are on one side of the doors
FRESH_TICKS = 10  # how long a look beyond a door is good for


@kernel
def list_dangers(mob: NavAgent) -> bool:
    """Fill `search.dangers`, and say whether there are any. An order takes no account of them."""
    mob.search.dangers.count = mob.search.dangers.deterrent = 0
    if (mob.navigator.doors or mob.remembers(KNOWN_DANGER)) and mob.navigator.cautious and not mob.route.ordered:
        _look_for_dangers(mob)
    return mob.search.dangers.count > 0


@cold_kernel
def _look_for_dangers(mob: NavAgent) -> None:
    """They are the one that it remembers and, unless it is in a fight, all that hunt its kind, seen or not."""
    known, target = mob.recall_entity(KNOWN_DANGER), mob.target
    if known.alive and known.row != target.row:
        reach = mob.recall(DANGER_RANGE)
        is_clear = not target.alive and (mob.distance_to(known.feet) > reach - LAG or not mob.can_see(known))
        _add(mob, known, max(min(reach + 1, WIDEST_BERTH), TOO_NEAR) if is_clear else TOO_NEAR, True)
    if not target.alive:
        for near in mob.grid.near(grown(mob.bounds, EARSHOT, 0.0, EARSHOT)):
            other = mob.at(near.row)
            if near.species != mob.kind.species and near.row != known.row and other.is_mob and other.alive:
                is_after_its_kind = other.target.alive and other.target.kind.species == mob.kind.species
                if is_after_its_kind or mob.is_one_of(other.kin.prey):
                    _add(mob, other, TOO_NEAR, is_after_its_kind)


@kernel
def _add(mob: NavAgent, other: NavAgent, berth: float, is_roused: bool) -> None:
    """With no room for more, it keeps the nearest."""
    dangers, slot, furthest = mob.search.dangers, -1, mob.distance_to(other.feet)
    if furthest > max(EARSHOT, 2 * berth):
        return
    if dangers.count < MAX_DANGERS:
        slot = dangers.count
        dangers.count += 1
    else:
        for index in range(MAX_DANGERS):
            if mob.distance_to(dangers.place(index)) > furthest:
                slot, furthest = index, mob.distance_to(dangers.place(index))
    if slot >= 0:
        dangers.ids[slot], dangers.berths[slot], dangers.roused[slot] = other.id, berth, is_roused
        dangers.places[slot, 0], dangers.places[slot, 1], dangers.places[slot, 2] = other.feet


@cold_kernel
def lets_danger_in(mob: NavAgent) -> bool:
    """Whether a door on its route leads to a danger that cannot get to it now. It leaves the profile without doors."""
    search, route, points = mob.search, mob.route, mob.waypoints.points
    search.profile.doors = False
    for index in range(1, route.count):
        if points[index].door and not (index + 1 < route.count and points[index + 1].door):
            for danger in range(search.dangers.count):
                is_shut_out = _link(mob, mob.feet, search.dangers.place(danger)) != Ending.REACHED
                if is_shut_out and _may_get_to(mob, danger, mob.waypoint(index)):
                    search.dangers.deterrent = search.dangers.ids[danger]
                    return True
    return False


@kernel
def _may_get_to(mob: NavAgent, danger: int, place: Vec) -> bool:
    """If neither is shut in, a danger that is on the hunt is taken to know a way, however long."""
    dangers = mob.search.dangers
    ending = _link(mob, place, dangers.place(danger))
    if ending == Ending.OUT_OF_NODES and dangers.roused[danger]:
        return _link(mob, dangers.place(danger), place) != Ending.WALLED_OFF
    return ending == Ending.REACHED


@kernel
def _link(mob: NavAgent, start: Vec, goal: Vec) -> int:
    """The `Ending` of a search for a way that can be walked in both directions."""
    search, profile, dangers = mob.search, mob.search.profile, mob.search.dangers
    count, drop = dangers.count, profile.drop
    dangers.count, profile.drop = 0, min(drop, profile.jump + 0.01)
    find_route(search, mob.terrain, start, goal, 0.0, math.inf, LINK_NODES)
    dangers.count, profile.drop = count, drop
    mob.route.searched += search.open_set.count
    end = place_of(search.open_set.nodes[search.last])
    is_in_mid_jump = abs(end.x - goal.x) <= 0.5 and abs(end.z - goal.z) <= 0.5 and 0 < goal.y - end.y < 1.5
    return Ending.REACHED.value if is_in_mid_jump else int(search.ending)


@cold_kernel
def keep_back(mob: NavAgent) -> None:
    """After a search that a danger has barred: going as near to the goal as it can must not take it toward one."""
    search, dangers = mob.search, mob.search.dangers
    search.ending, mob.waypoints.deterrent = Ending.UNSAFE, dangers.deterrent
    end = place_of(search.open_set.nodes[search.last])
    if _gap_at(mob, end) < _gap_at(mob, mob.feet):
        search.last = 0


@kernel
def _gap_at(mob: NavAgent, place: Vec) -> float:
    gap = math.inf
    for index in range(mob.search.dangers.count):
        gap = min(gap, distance(place, mob.search.dangers.place(index)))
    return gap


@kernel
def note_dangers(mob: NavAgent) -> None:
    """Its route takes account of `search.dangers`, and of the doors as they now hang."""
    mob.waypoints.dares_until, mob.waypoints.dared_with = mob.clock.tick + FRESH_TICKS, _situation(mob)


@kernel
def _situation(mob: NavAgent) -> int:
    """A hash that changes when a danger comes, goes or is roused, or when a door near swings."""
    dangers, total = mob.search.dangers, mob.terrain.reshaped_at(math.floor(mob.position.x), math.floor(mob.position.z))
    for index in range(dangers.count):
        total += mix(dangers.ids[index], int(dangers.roused[index]))
    return total


@cold_kernel
def dares_to_open(mob: NavAgent) -> bool:
    """With its hand on a door, it listens. If it hears anything new, it has its route searched again, and waits."""
    route, path = mob.route, mob.waypoints
    is_wary = not mob.is_escaping and list_dangers(mob)
    is_wary &= mob.clock.tick >= path.dares_until or _situation(mob) != path.dared_with
    mob.search.dangers.count = 0
    if is_wary and not route.wanted:
        route.wanted, route.asked_at = True, mob.clock.tick
    return not is_wary
