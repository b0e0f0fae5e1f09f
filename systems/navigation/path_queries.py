"""Searches that Python asks for, for a body that need not exist. They write only to scratch space."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...components import Attributes, BoundingBox, Fins, Health, Navigator
from ...ecs import Array, Array2, Column, Struct, World, kernel
from ...terrain import AIR, Terrain, Vec
from ..api.base_mob import BaseMob
from ..physics.currents import has_strong_fins
from .nav_profile import NavProfile, chase_drop
from .open_set import MAX_NODES, NO_NODE
from .search import Search, find_route, reverse_route

S = TypeVar("S", bound=Struct)

_PARTS = (BoundingBox, Attributes, Navigator)
_GREED = 1.25  # less than a mob's own: one who asks for a path wants it within a tenth of the shortest


class NavBody(NamedTuple):
    """A `BoundingBox`, `Attributes` and a `Navigator`, each as an array of one record."""

    box: Any
    attributes: Any
    navigator: Any

    @classmethod
    def of(cls, records: Mapping[type, Any]) -> "NavBody":
        """From the components of a type or of a mob. What its `Fins` can do is folded into the others."""
        body, fins = cls(*(records[part] for part in _PARTS)), records.get(Fins)
        if fins is not None and fins["stroke"][0]:
            body = body.copy()
            body.attributes["speed"], body.navigator["full_throttle"] = 0.0, _outswims_currents(fins)
        return body

    @property
    def search_range(self) -> float:
        return float(max(self.attributes["follow_range"][0], self.navigator["range"][0]))

    def copy(self) -> "NavBody":
        return NavBody(*(part.copy() for part in self))

    def chasing(self, health: Any, difficulty: int) -> "NavBody":
        """A copy that takes the drops that it would after a target. `health` is an array of one `Health`."""
        body = self.copy()
        if body.navigator["chase_risk"][0]:
            further = _chase_drop(body.navigator, health, difficulty)
            body.navigator["max_drop"] += further
            body.attributes["safe_fall_distance"] += further
        return body


@kernel
def _chase_drop(navigator: Column[Navigator], health: Column[Health], difficulty: int) -> float:
    return chase_drop(navigator[0], health[0], difficulty)


@kernel
def _outswims_currents(fins: Column[Fins]) -> bool:
    return has_strong_fins(fins[0])


def living_body(world: World, entity: int) -> NavBody:
    """The body that a mob plans for as it is now: with its riders, its effects and its chase."""
    parts = [part for part in (*_PARTS, Fins) if world.has(entity, part)]
    body = NavBody.of({part: world.storage.column(part)[[world.row(entity)]] for part in parts})
    profile = world.resource(Search).profile
    with world.lock:
        _measure(profile, world.view(BaseMob, entity))
        body.box["width"], body.box["height"] = 2 * profile.half, profile.height
        body.attributes["jump_strength"] = body.navigator["own_jump"] = profile.jump_strength
        body.attributes["safe_fall_distance"] = body.navigator["max_drop"] = profile.drop
    return body


@kernel
def _measure(profile: NavProfile, mob: BaseMob) -> None:
    profile.measure(mob)


def search_paths(
    search: Search, terrain: Terrain, body: NavBody, ends: NDArray[Any], reach: float, within: float, limit: int
) -> tuple[NDArray[np.float64], list[list[int]]]:
    """Search for as many of `ends` as there is room for, and at least one. Each is a start and a goal: six numbers.

    It gives the points of all their routes, and for each its first point, its stop, its `Ending` and its nodes.
    """
    points, results = np.empty((limit + 64 * len(ends), 3)), np.empty((len(ends), 4), np.int64)
    done = _search_all(search, terrain, *body, ends, [reach, within], min(limit, MAX_NODES), points, results)
    return points[: results[done - 1, 1]].copy(), results[:done].tolist()


@kernel
def _search_all(
    search: Search,
    terrain: Terrain,
    box: Column[BoundingBox],
    attributes: Column[Attributes],
    navigator: Column[Navigator],
    ends: Array2[np.float64],
    distances: Array[np.float64],
    limit: int,
    points: Array2[np.float64],
    results: Array2[np.int64],
) -> int:
    search.profile.become(box[0], attributes[0], navigator[0], 0)
    used = 0
    for number in range(len(ends)):
        if used + limit > len(points):
            return number
        start = Vec(ends[number, 0], ends[number, 1], ends[number, 2])
        goal = Vec(ends[number, 3], ends[number, 4], ends[number, 5])
        find_route(search, terrain, start, goal, distances[1], distances[0], limit, _GREED)
        reverse_route(search)
        results[number, 0], index = used, 0
        while index != NO_NODE:
            node = search.open_set.nodes[index]
            points[used, 0], points[used, 1], points[used, 2] = node.x, node.y, node.z
            used, index = used + 1, node.parent
        results[number, 1], results[number, 2], results[number, 3] = used, search.ending, search.open_set.count
    return len(ends)


def without_blocks(terrain: Terrain, states: NDArray[np.bool_]) -> Terrain:
    """The same cells, read through a palette in which some states are air."""
    twin, blocks = _twin(terrain), np.array(terrain.palette.blocks)
    blocks[states] = blocks[AIR]
    twin.palette = _twin(terrain.palette)
    twin.palette.blocks = blocks  # pyright: ignore
    return twin


def _twin(struct: S) -> S:
    """A struct with the same numbers, and the same arrays behind it."""
    twin = type(struct).__new__(type(struct))
    for name in struct.__layout__.words:
        setattr(twin, name, getattr(struct, name))
    return twin
