"""Routes as Python sees them: those that mobs are on, and those that are only asked about."""

import functools
from collections.abc import Callable
from dataclasses import InitVar, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components import Ending, Route, Status, Waypoints
from ..ecs import InputError, World
from ..mobs import LinkedType
from ..mobs.explain.route import FailedSearch, why_route_fails, why_search_failed
from ..systems.navigation.open_set import MAX_NODES
from ..systems.navigation.path_queries import NavBody, search_paths
from ..systems.navigation.search import Search
from ..terrain import MAX_COORDINATE, Terrain

Point = tuple[float, float, float]

_REASONS = [ending.name.lower() for ending in Ending]


class _Why:
    """Words that are worked out when they are first read. A copy or a pickle holds the words, and not the world."""

    def __init__(self, words: Callable[..., str], *arguments: Any) -> None:
        self._words, self._arguments = words, arguments

    @functools.cached_property
    def text(self) -> str:
        return self._words(*self._arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Why, (str, self.text)


@dataclass(frozen=True)
class RouteReport:
    """How a mob is getting on with its route.

    `status` is "idle", "moving", "arrived", "no_route" or "stuck". `goal` is None while it is idle, and `nodes` are the
    waypoints still ahead. With no route, `reason` says how the search ended, as that of a `Path` does.
    """

    status: str
    goal: Point | None
    nodes: list[Point]
    reason: str | None
    cause: InitVar[_Why | None] = None

    def __post_init__(self, cause: _Why | None) -> None:
        vars(self)["_why"] = cause

    @property
    def why(self) -> str | None:
        """What is in the way, in words, if it has no route or is stuck. It is worked out as `Path.why` is."""
        why = vars(self)["_why"]
        return why and why.text


class Path:
    """The answer to a search. If the goal was not reached, it leads to the nearest place that was.

    `searched` is the number of nodes that the search made.
    """

    __slots__ = ("_ending", "_points", "_start", "_stop", "_why", "searched")

    def __init__(self, points: NDArray[np.float64], start: int, stop: int, ending: int, searched: int) -> None:
        self._points, self._start, self._stop, self._ending, self.searched = points, start, stop, ending, searched
        self._why: _Why | None = None

    @property
    def nodes(self) -> list[Point]:
        """Places for the feet, from the start on."""
        return list(map(tuple, self._points[self._start : self._stop].tolist()))

    @property
    def length(self) -> float:
        """Along its nodes, in blocks."""
        return float(np.linalg.norm(np.diff(self._points[self._start : self._stop], axis=0), axis=1).sum())

    @property
    def reached(self) -> bool:
        """Whether it ends at the goal."""
        return self._ending == Ending.REACHED

    @property
    def reason(self) -> str | None:
        """None if it was reached. "walled_off" is certain; "out_of_range" and "out_of_nodes" are limits."""
        return None if self.reached else _REASONS[self._ending]

    @property
    def why(self) -> str | None:
        """None if it was reached, or else the cause, such as "a shut iron_door at 4, 0, 7 is in the way, ...".

        That takes a few more searches. They are made when it is first read, on the blocks as they are then.
        """
        return self._why and self._why.text

    def __repr__(self) -> str:
        return f"<Path of {self._stop - self._start} nodes, {_REASONS[self._ending]}>"


def report_route(world: World, entity: int) -> RouteReport:
    route, path = world.get(entity, Route), world.get(entity, Waypoints)
    status = route.status
    if status == Status.IDLE:
        return RouteReport("idle", None, [], None)
    ahead = path.points[route.next : route.count]
    nodes = [(path.x + float(point.x), path.y + float(point.y), path.z + float(point.z)) for point in ahead]
    reason = _REASONS[route.ending] if status == Status.NO_ROUTE else None
    why = why_route_fails(world, entity)
    return RouteReport(status.name.lower(), (route.x, route.y, route.z), nodes, reason, why and _Why(why))


def find_paths(
    world: World, kind: LinkedType, starts: Any, goals: Any, max_range: float | None, within: float
) -> list[Path]:
    if not kind.definition.is_mob:
        raise InputError(f"{kind.definition.name} is not a mob, and finds no paths")
    starts, goals = _points(starts, "starts"), _points(goals, "goals")
    if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
        raise InputError(f"there are {len(starts)} starts and {len(goals)} goals")
    ends = np.concatenate(np.broadcast_arrays(starts, goals), axis=1)
    body = NavBody.of(kind.prefab)
    reach = body.search_range if max_range is None else max_range
    if not (reach >= 0 and 0 <= within <= 1024):
        raise InputError(f"max_range and within are distances, not {max_range!r} and {within!r}")
    terrain, search, paths = world.resource(Terrain), world.resource(Search), list[Path]()
    with world.lock:
        while len(paths) < len(ends):
            points, results = search_paths(search, terrain, body, ends[len(paths) :], reach, within, MAX_NODES)
            paths += [Path(points, *result) for result in results]

    def why(number: int) -> str:
        path, (start, goal) = paths[number], map(tuple, ends[number].reshape(2, 3).tolist())
        failure = FailedSearch(body, start, goal, path.nodes[-1], Ending(path._ending), reach, within)
        return why_search_failed(world, failure)

    for number, path in enumerate(paths):
        if path._ending:
            path._why = _Why(why, number)
    return paths


def _points(given: Any, what: str) -> NDArray[np.float64]:
    try:
        points = np.array(given, np.float64, ndmin=2)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be points of three numbers") from None
    points = points.reshape(0, 3) if points.size == 0 else points
    if points.shape[1:] != (3,) or not (np.abs(points) <= MAX_COORDINATE).all():
        raise InputError(f"{what} must be points of three finite numbers")
    return points
