"""Says why a route fails. Nothing is worked out until somebody asks, and asking changes nothing.

It searches again with no limit of range, which gives the places that the mob can get to. If the goal is not among
them, it searches for abler bodies: one that doors do not stop, then one that is also small and fearless, and then one
that climbs. Where such a route leaves those places for good is what stops this mob, and not merely what is nearest.
"""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import (
    Attributes,
    BoundingBox,
    Ending,
    Kind,
    Mode,
    Position,
    Rider,
    Route,
    Status,
    Waypoints,
)
from ...ecs import Cache, World
from ...systems.navigation.open_set import MAX_NODES
from ...systems.navigation.path_queries import NavBody, living_body, search_paths, without_blocks
from ...systems.navigation.reaching.limits import LEAST_RANGE, ORDER_NODES
from ...systems.navigation.search import Search, footing_under
from ...terrain import Terrain, Vec
from .obstacles import SMALL, ObstacleFinder, figure, spelt

WORTH_TELLING = 10  # ticks of being held up
_FURTHER_NODES = 20_000  # for a behaviour's route: tens of times what it searched, and few enough to ask often
_MOST_REMEMBERED = 256  # answers


@dataclass(frozen=True)
class FailedSearch:
    body: NavBody
    start: tuple[float, ...]
    goal: tuple[float, ...]
    end: tuple[float, ...]  # the nearest that it got
    ending: Ending
    reach: float
    within: float
    most_nodes: int = MAX_NODES  # for each of the searches that explain it
    has_walked_on: bool = False  # The mob is no longer at the start.


class RouteAnswers(Cache):
    """A mob that stands at a fence is asked about in every frame, and searches far more seldom."""

    known: dict[Any, str]

    def __init__(self) -> None:
        self.known = {}

    def rows_moved(self) -> None:
        """A restore moves them too, and after one a revision of the terrain may come round again."""
        self.known.clear()


def route_trouble(world: World, entity: int) -> str | None:
    """What is in a mob's way. On a whim it only makes toward its goal, so having no route there is no trouble."""
    if not world.has(entity, Route):
        return None
    route = world.get(entity, Route)
    why = None if route.whim and route.status != Status.STUCK else why_route_fails(world, entity)
    if not why and route.next < route.count and route.held_up > WORTH_TELLING:
        return _body_in_the_way(world, entity, "pushable", "it is waiting its turn, for {} is in the way")
    return why and why()


def why_route_fails(world: World, entity: int) -> Callable[[], str] | None:
    """A function that says why a mob has no route or is stuck, or None if neither is so."""
    status, row = world.get(entity, Route).status, world.row(entity)
    if status in (Status.STUCK, Status.NO_ROUTE) and world.has(entity, Rider):
        vehicle = world.get(entity, Rider).vehicle  # It is the vehicle that plans and walks.
        why = why_route_fails(world, vehicle) if world.has(vehicle, Route) else None
        return why or functools.partial(str, f"it rides #{vehicle}, which does not take it there")
    if status == Status.STUCK:
        return functools.partial(str, _why_stuck(world, entity))
    if status != Status.NO_ROUTE:
        return None
    if world.get(entity, Route).ending == Ending.UNSAFE:
        danger = world.get(entity, Waypoints).deterrent
        name = f"{world.get(danger, Kind).name} #{danger}" if world.has(danger, Kind) else f"#{danger}"
        return functools.partial(str, f"the way there leads to {name}, which is a danger to it")
    copies = (world.storage.column(cls)[[row]] for cls in (Route, Waypoints, Position))
    return functools.partial(_why_no_route, world, living_body(world, entity), *copies)


def _why_no_route(world: World, body: NavBody, routes: Any, paths: Any, feet: Any) -> str:
    route, path = routes[0], paths[0]
    ends = path["points"][[0, max(route["count"] - 1, 0)]]
    start, end = (tuple(float(path[axis]) + float(point[axis]) for axis in "xyz") for point in ends)
    goal = Vec(*(float(path[f"goal_{axis}"]) for axis in "xyz"))
    # An order that has failed is over, so only its results tell that it had no range, and meant its goal exactly.
    was_order = route["ordered"] or route["searched"] >= ORDER_NODES - 8
    if not was_order and body.navigator["mode"][0] < Mode.SWIM:
        with world.lock:
            footing = footing_under(world.resource(Terrain), goal)
        goal = footing if math.dist(footing, end) > 1 + route["within"] else goal
    reach, nodes = (math.inf, MAX_NODES) if was_order else (max(body.search_range, LEAST_RANGE), _FURTHER_NODES)
    ending, has_walked_on = Ending(route["ending"]), math.dist(start, feet[0].tolist()) > 1
    failure = FailedSearch(body, start, goal, end, ending, reach, float(route["within"]), nodes, has_walked_on)
    return why_search_failed(world, failure)


def why_search_failed(world: World, failure: FailedSearch) -> str:
    """In words, on the blocks as they are now."""
    with world.lock:
        terrain, known = world.resource(Terrain), world.resource(RouteAnswers).known
        body, *rest = vars(failure).values()
        key = (*(part.tobytes() for part in body), *rest, terrain.revision)
        if key not in known:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            known[key] = _Inquiry(world.resource(Search), terrain, failure).cause()
        return known[key]


def _why_stuck(world: World, entity: int) -> str:
    if world.get(entity, Attributes).speed <= 0:
        return "its speed is 0"
    place = spelt(world.storage.column(Position)[world.row(entity)].tolist())
    solid = _body_in_the_way(world, entity, "solid", "{} is in the way")
    return solid or f"it gained no ground at {place}, though the blocks leave a way"


def _body_in_the_way(world: World, entity: int, sort: str, wording: str) -> str | None:
    """Name the body of a sort that is furthest ahead among those that a mob touches, or nearly does."""
    rows, row, route = world.rows(BoundingBox, Position, Kind), world.row(entity), world.get(entity, Route)
    boxes, places = world.storage.column(BoundingBox), world.storage.column(Position)
    rows = rows[boxes[sort][rows] & (rows != row)]
    x, y, z = (places[axis][rows] - places[axis][row] for axis in "xyz")
    near = (np.maximum(abs(x), abs(z)) < (boxes["width"][row] + boxes["width"][rows]) / 2 + 0.5) & (abs(y) < 2)
    if not near.any():
        return None
    other = rows[near][(x * route.heading_x + z * route.heading_z)[near].argmax()]
    blocker = int(world.storage.ids[other])
    return wording.format(f"{world.get(blocker, Kind).name} #{blocker} at {spelt(places[other].tolist())}")


class _Inquiry:
    def __init__(self, search: Search, terrain: Terrain, failure: FailedSearch) -> None:
        self.search, self.terrain, self.failure = search, terrain, failure

    def cause(self) -> str:
        failure, search = self.failure, self.search
        gap = math.dist(failure.start, failure.goal)
        if failure.ending != Ending.WALLED_OFF and gap - failure.within > failure.reach:
            subject = "when it set out, the goal was" if failure.has_walked_on else "the goal is"
            return f"{subject} {figure(gap, 1)} blocks away, and it searches {figure(failure.reach)}"
        route, ending = self._route(self.terrain, failure.body)
        goal = np.array([search.goal_x, search.goal_y, search.goal_z])  # lifted onto a floor that it names
        finder = ObstacleFinder(self.terrain, search.profile)
        if ending == Ending.REACHED:
            return self._too_far(route, finder.toward(np.array(failure.end), goal))
        if fault := finder.at_the_ends(route[0], goal, failure.within):
            return fault
        nodes = np.asarray(search.open_set.nodes)[: search.open_set.count]
        places = np.column_stack([nodes[axis] for axis in "xyz"])
        if dive := failure.body.navigator["max_dive"][0]:
            diver = failure.body.copy()
            diver.navigator["max_dive"] = 0
            if self._route(self.terrain, diver)[1] == Ending.REACHED:
                return f"the way there is under water for more than the {figure(dive)} blocks that its breath allows"
        abler = (self._barrier(finder, places, *relaxed) for relaxed in self._abler_bodies())
        cause = next(filter(None, abler), "") or finder.toward(route[-1], goal)
        cause = cause or f"no move that it can make leads on from {spelt(route[-1])}"
        is_certain = Ending.WALLED_OFF in (ending, failure.ending)
        return cause if is_certain else f"{cause}; no way round is among the nearest {len(places):,} places"

    def _route(self, terrain: Terrain, body: NavBody) -> tuple[NDArray[Any], int]:
        failure = self.failure
        ends = np.array([[*failure.start, *failure.goal]])
        points, [[_, _, ending, _]] = search_paths(
            self.search, terrain, body, ends, math.inf, failure.within, failure.most_nodes
        )
        return points, ending

    def _too_far(self, route: NDArray[Any], obstacle: str) -> str:
        """There is a way, but the search did not find it."""
        failure, length = self.failure, np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
        way = f"{obstacle}; the way round" if obstacle else "the way there"
        furthest = np.linalg.norm(route - route[0], axis=1).max()
        if failure.ending != Ending.WALLED_OFF and furthest > failure.reach:
            return f"{way} leads {figure(furthest, 1)} blocks off, and it searches {figure(failure.reach)}"
        if failure.ending == Ending.OUT_OF_NODES:
            return f"{way} is {length:.0f} blocks long, and it gives up before it finds that"
        return "there is a way now, which there was not when it searched"

    def _abler_bodies(self) -> Iterator[tuple[Terrain, NavBody]]:
        terrain, body = self.terrain, self.failure.body.copy()
        blocks: Any = terrain.palette.blocks
        box, attributes, navigator = body
        shut = (blocks["door"] | blocks["opens"]) & ~blocks["is_open"] & ~(blocks["opens"] & navigator["doors"][0])
        if shut.any():
            yield (terrain := without_blocks(terrain, shut)), body
        box["width"], box["height"] = np.minimum(box["width"], SMALL[0]), np.minimum(box["height"], SMALL[1])
        navigator["penalties"] = navigator["penalties"].clip(0)
        navigator["max_dive"] = 0
        navigator["floats"] = navigator["ladders"] = navigator["full_throttle"] = True
        navigator["max_drop"] = attributes["safe_fall_distance"] = terrain.size.y
        walks = navigator["mode"][0] < Mode.SWIM
        if walks and navigator["mode"][0] not in (Mode.CLIMB, Mode.AMPHIBIOUS):
            navigator["mode"] = Mode.LAVA
        yield terrain, body
        if walks and navigator["mode"][0] != Mode.CLIMB:
            navigator["mode"] = Mode.CLIMB
            yield terrain, body

    def _barrier(self, finder: ObstacleFinder, places: NDArray[Any], terrain: Terrain, body: NavBody) -> str:
        """What stops the mob on an abler body's route. `places` are those that it can get to."""
        route, ending = self._route(terrain, body)
        if ending != Ending.REACHED:
            return ""
        # Bodies of different widths stand half a block apart.
        shared = (n for n in range(len(route) - 1, 0, -1) if (np.abs(places - route[n]) < 0.51).all(1).any())
        last = min(next(shared, 0), len(route) - 2)
        return next(filter(None, map(finder.across, route[last:], route[last + 1 : last + 4])), "")
