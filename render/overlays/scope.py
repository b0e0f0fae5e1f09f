"""What an overlay is given: the world between two ticks, the chosen entity, and those near the camera."""

import functools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...app import Simulation
from ...components import BoundingBox, Position
from ..frame import Frame
from ..input.aiming import feet_of
from .marks import STILL, Marks

FURTHEST = 128  # blocks from the camera's focus


@dataclass
class Scope:
    sim: Simulation
    frame: Frame
    chosen: int | None
    focus: tuple[float, ...]
    paused: bool
    kept: dict[str, Any]  # by each overlay, from one sample to the next, while it is on
    hidden: int | None = None  # through whose eyes the camera looks

    def marks(self) -> Marks:
        return Marks(self.sim.terrain.origin)

    def only_note(self, text: str) -> Marks:
        marks = self.marks()
        marks.note(text)
        return marks

    def cached(self, name: str, key: Hashable, make: Callable[[], Marks]) -> Marks:
        """Marks that are made anew only when a key changes."""
        if name not in self.kept or self.kept[name][0] != key:
            self.kept[name] = (key, make())
        return self.kept[name][1]

    def chosen_has(self, *components: type) -> int | None:
        has_all = self.chosen is not None and all(self.sim.world.has(self.chosen, cls) for cls in components)
        return self.chosen if has_all else None

    def nearest(self, most: int, marks: Marks, among: NDArray[np.bool_] | None = None) -> "Entities":
        """The entities nearest to the focus, and the chosen one. `among` picks by row. Any left out are noted."""
        found = self._by_distance if among is None else self._by_distance[among[self._rows[self._by_distance]]]
        total = len(self._rows) if among is None else np.count_nonzero(among[self._rows])
        if total > len(found := found[:most]):
            marks.note(f"The nearest {len(found):,} of {total:,} were sampled.")
        return Entities(self, found)

    def around(self, point: Any, radius: float, most: int) -> "Entities":
        """The entities within a distance of a point, the nearest first."""
        offsets = self.frame.stances.fields["place"][:, :3] - np.subtract(point, self.sim.terrain.origin)
        return Entities(self, _within(np.linalg.norm(offsets, axis=1), radius)[:most])

    def feet(self, entity: int) -> NDArray[np.float64]:
        return feet_of(self.sim.world, entity)

    def eyes(self, entity: int) -> NDArray[np.float64]:
        return self.feet(entity) + (0, self.sim.world.get(entity, BoundingBox).eye_height, 0)

    def drift(self, entity: int) -> Any:
        index = self.frame.stances.index_of(entity)
        return STILL if index is None else self.frame.stances.places(1, index) - self.frame.stances.places(0, index)

    @functools.cached_property
    def _by_distance(self) -> NDArray[np.intp]:
        stances = self.frame.stances
        gaps = np.linalg.norm(stances.fields["place"][:, :3] - np.array(self.focus, np.float32), axis=1)
        gaps[stances.ids == self.chosen] = -1
        return _within(gaps, FURTHEST)

    @functools.cached_property
    def _rows(self) -> NDArray[np.intp]:
        """The row of each entity of the frame."""
        storage = self.sim.world.storage
        order = np.argsort(ids := storage.ids[: storage.count], kind="stable")
        return order[np.searchsorted(ids, self.frame.stances.ids, sorter=order)]


class Entities:
    """Some of the entities of a frame."""

    def __init__(self, scope: Scope, indices: NDArray[np.intp]) -> None:
        world, stances = scope.sim.world, scope.frame.stances
        self._scope, self._indices = scope, indices
        self.ids: list[int] = stances.ids[indices].tolist()
        self.rows = np.array([world.row(entity) for entity in self.ids], np.intp)
        position, self.boxes = world.storage.column(Position)[self.rows], world.storage.column(BoundingBox)[self.rows]
        self.feet = np.column_stack([position[axis] for axis in "xyz"])
        self.drifts = stances.places(1, indices) - stances.places(0, indices)

    def without(self, entity: int | None) -> "Entities":
        return Entities(self._scope, np.delete(self._indices, self.ids.index(entity))) if entity in self.ids else self

    @property
    def eyes(self) -> NDArray[Any]:
        return self.feet + np.outer(self.boxes["eye_height"], (0, 1, 0))

    @property
    def bounds(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        half = np.outer(self.boxes["width"], (0.5, 0, 0.5))
        return self.feet - half, self.feet + half + np.outer(self.boxes["height"], (0, 1, 0))


def _within(gaps: NDArray[Any], radius: float) -> NDArray[np.intp]:
    near = np.flatnonzero(gaps <= radius)
    return near[np.argsort(gaps[near])]
