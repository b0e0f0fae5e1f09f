"""What checks can ask beyond the engine's facts. All coordinates here are in the scenario's own frame."""

import itertools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...components import BoundingBox, Gaze, Position, Rotation, Route, Velocity, Waypoints
from ...ecs import layout_of
from ...terrain.editing import checked_cell
from ...terrain.geometry import EPSILON
from ...terrain.positions import point
from .rotation import Turn
from .scenario_world import ScenarioScope, ScenarioWorld

# Gives a number for each of some entities. NaN is a missing value.
Reading: TypeAlias = Callable[[ScenarioWorld, list[int]], ArrayLike]


def distance(scope: ScenarioScope, to: Any, /) -> Reading:
    """From its feet to a point, or to the feet of a named entity."""
    if not isinstance(to, str):
        place = point(to)
        return lambda stage, entities: np.linalg.norm(stage.feet(entities) - place, axis=1)
    scope.require(to)

    def read(stage: ScenarioWorld, entities: list[int]) -> ArrayLike:
        other = stage.named(to)
        return np.linalg.norm(stage.feet(entities) - (stage.feet(other) if other else math.nan), axis=1)

    return read


def inside(scope: ScenarioScope, start: Any, end: Any = None, /) -> Reading:
    """Its feet are in a box of cells."""
    low, high = _box(scope, start, end)

    def read(stage: ScenarioWorld, entities: list[int]) -> ArrayLike:
        feet = stage.feet(entities)
        return ((low <= feet) & (feet < high)).all(axis=1)

    return read


def touches(scope: ScenarioScope, start: Any, end: Any = None, /) -> Reading:
    """Its body overlaps a box of cells."""
    low, high = _box(scope, start, end)

    def read(stage: ScenarioWorld, entities: list[int]) -> ArrayLike:
        feet, boxes = stage.feet(entities), stage.world.storage.column(BoundingBox)[stage.rows(entities)]
        half = np.outer(boxes["width"], [0.5, 0, 0.5])
        top = feet + half + np.outer(boxes["height"], [0, 1, 0])
        return ((feet - half < high - EPSILON) & (top > low + EPSILON)).all(axis=1)

    return read


def plans_through(scope: ScenarioScope, start: Any, end: Any = None, /) -> Reading:
    """The route ahead of it would take its feet into a box of cells."""
    low, high = _box(scope, start, end)

    def crosses(stage: ScenarioWorld, entity: int) -> bool:
        ahead = stage.sim.route(entity).nodes if stage.world.has(entity, Route) else []
        line = np.array([*stage.feet([entity]), *map(stage.turn.back.point, ahead)])
        return any(_leg_enters(a, b, low, high) for a, b in itertools.pairwise(line))

    return lambda stage, entities: np.array([crosses(stage, entity) for entity in entities])


def changed(scope: ScenarioScope, start: Any, end: Any = None, /) -> Reading:
    """How many cells of a box hold another block than when the check first looked."""
    low, high = _box(scope, start, end)
    first: list[NDArray[Any]] = []
    counts: dict[int, int] = {}  # by the terrain's revision

    def read(stage: ScenarioWorld, entities: list[int]) -> ArrayLike:
        terrain = stage.sim.terrain
        if terrain.revision not in counts:
            corners = [stage.turn.cell(low.tolist()), stage.turn.cell((high - 1).tolist())]
            states = terrain.read(np.min(corners, axis=0).tolist(), (np.max(corners, axis=0) + 1).tolist())
            first[:] = first or [states]
            counts.clear()
            counts[terrain.revision] = int(np.count_nonzero(states != first[0]))
        return np.full(len(entities), counts[terrain.revision])

    return read


def _leg_enters(a: NDArray[Any], b: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> bool:
    # Feet on the box's floor are in it, and feet on its top or its sides are not.
    faces = np.array([low + [EPSILON, -EPSILON, EPSILON], high - EPSILON])
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (faces - a) / (b - a)
    return max(shares.min(axis=0).max(), 0) <= min(shares.max(axis=0).min(), 1)


def _box(scope: ScenarioScope, start: Any, end: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    corners = np.array([checked_cell(scope.bounds, corner) for corner in (start, start if end is None else end)])
    return corners.min(axis=0), corners.max(axis=0) + 1


FUNCTIONS: dict[str, Callable[..., Reading]] = {
    f.__name__: f for f in (distance, inside, touches, plans_through, changed)
}


def _field(cls: type, name: str, turn_back: Callable[[ScenarioWorld, Any], Any]) -> tuple[str, Reading]:
    def read(stage: ScenarioWorld, entities: list[int]) -> ArrayLike:
        rows = stage.rows(entities)
        present = stage.world.storage.table(layout_of(cls)).present[rows]
        return np.where(present, turn_back(stage, stage.world.storage.column(cls)[rows]), math.nan)

    return f"{cls.__name__.lower()}.{name}", read


def _coordinate(cls: type, prefix: str, axis: int) -> tuple[str, Reading]:
    fields = [prefix + name for name in "xyz"]
    turn = Turn.point if layout_of(cls).dtype[fields[0]].kind == "f" else Turn.cell
    return _field(cls, fields[axis], lambda stage, records: turn(stage.turn.back, [records[f] for f in fields])[axis])


def _yaw(cls: type, name: str) -> tuple[str, Reading]:
    return _field(cls, name, lambda stage, records: stage.turn.back.yaw(records[name]))


_VECTORS = [(Position, ""), (Velocity, ""), (Route, ""), (Waypoints, ""), (Waypoints, "goal_")]

# The fields that a rotation changes, by their names in conditions.
TURNED_FIELDS = dict(
    [_coordinate(cls, prefix, axis) for cls, prefix in _VECTORS for axis in (0, 2)]
    + [_yaw(Rotation, "yaw"), _yaw(Rotation, "head_yaw"), _yaw(Gaze, "yaw")]
)
