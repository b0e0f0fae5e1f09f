"""Routes as Python sees them: those that mobs are on, and those that are only asked about."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..components import Attributes, BoundingBox, Ending, Navigator, Route, Status, Waypoints
from ..ecs import Array, Array2, Column, InputError, World, kernel
from ..mobs import LinkedType
from ..systems.navigation.open_set import MAX_NODES, NO_NODE
from ..systems.navigation.search import Search, find_route, reverse_route
from ..terrain import MAX_COORDINATE, Terrain, Vec

Point = tuple[float, float, float]

_REASONS = [ending.name.lower() for ending in Ending]

_GREED = 1.25  # less than a mob's own: one who asks for a path wants it within a tenth of the shortest


@dataclass(frozen=True)
class RouteReport:
    status: str  # "idle", "moving", "arrived", "no_route" or "stuck"
    goal: Point | None
    nodes: list[Point]  # the waypoints still ahead
    reason: str | None  # why there is no route: see `Path`


class Path:
    """The answer to a search. If the goal was not reached, it leads to the nearest place that was."""

    __slots__ = ("_ending", "_points", "_start", "_stop", "searched")

    def __init__(self, points: NDArray[np.float64], start: int, stop: int, ending: int, searched: int) -> None:
        self._points, self._start, self._stop, self._ending = points, start, stop, ending
        self.searched = searched  # nodes

    @property
    def nodes(self) -> list[Point]:
        """Places for the feet, from the start on."""
        return list(map(tuple, self._points[self._start : self._stop].tolist()))

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self._points[self._start : self._stop], axis=0), axis=1).sum())

    @property
    def reached(self) -> bool:
        return self._ending == Ending.REACHED

    @property
    def reason(self) -> str | None:
        """None if it was reached. "walled_off" is certain; "out_of_range" and "out_of_nodes" are limits."""
        return None if self.reached else _REASONS[self._ending]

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
    return RouteReport(status.name.lower(), (route.x, route.y, route.z), nodes, reason)


def find_paths(
    world: World, kind: LinkedType, starts: Any, goals: Any, max_range: float | None, within: float
) -> list[Path]:
    if not kind.definition.is_mob:
        raise InputError(f"{kind.definition.name} is not a mob, and finds no paths")
    starts, goals = _points(starts, "starts"), _points(goals, "goals")
    if len(starts) != len(goals) and 1 not in (len(starts), len(goals)):
        raise InputError(f"there are {len(starts)} starts and {len(goals)} goals")
    ends = np.concatenate(np.broadcast_arrays(starts, goals), axis=1)
    box, attributes, navigator = (cast(Any, kind.prefab[cls]) for cls in (BoundingBox, Attributes, Navigator))
    reach = max(attributes["follow_range"][0], navigator["range"][0]) if max_range is None else max_range
    if not (reach >= 0 and 0 <= within <= 1024):
        raise InputError(f"max_range and within are distances, not {max_range!r} and {within!r}")
    terrain, search, paths = world.resource(Terrain), world.resource(Search), list[Path]()
    with world.esper:
        while len(paths) < len(ends):
            rest = ends[len(paths) :]
            points, results = np.empty((MAX_NODES + 64 * len(rest), 3)), np.empty((len(rest), 4), np.int64)
            done = search_all(search, terrain, box, attributes, navigator, rest, [reach, within], points, results)
            points = points[: results[done - 1, 1]].copy()
            paths += [Path(points, *result) for result in results[:done].tolist()]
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


@kernel
def search_all(
    search: Search,
    terrain: Terrain,
    box: Column[BoundingBox],
    attributes: Column[Attributes],
    navigator: Column[Navigator],
    ends: Array2[np.float64],
    distances: Array[np.float64],
    points: Array2[np.float64],
    results: Array2[np.int64],
) -> int:
    """Search until `points` might not hold another route. Returns how many were done."""
    search.profile.become(box[0], attributes[0], navigator[0], 0)
    used = 0
    for number in range(len(ends)):
        if used + MAX_NODES > len(points):
            return number
        start = Vec(ends[number, 0], ends[number, 1], ends[number, 2])
        goal = Vec(ends[number, 3], ends[number, 4], ends[number, 5])
        find_route(search, terrain, start, goal, distances[1], distances[0], MAX_NODES, _GREED)
        reverse_route(search)
        results[number, 0], index = used, 0
        while index != NO_NODE:
            node = search.open_set.nodes[index]
            points[used, 0], points[used, 1], points[used, 2] = node.x, node.y, node.z
            used, index = used + 1, node.parent
        results[number, 1], results[number, 2], results[number, 3] = used, search.ending, search.open_set.count
    return len(ends)
