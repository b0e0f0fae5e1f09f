"""What overlays and inspector sections read: the world between two ticks, and where the user is looking."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components import BoundingBox, Position
from ...ecs import World
from ..explain.explanation import Explanation
from .canvas import Canvas, Ids, Points

FURTHEST = 128  # blocks from the camera's focus


@dataclass
class WorldView:
    """The world between two ticks, as an overlay or an inspector section is given it. Read it, and change nothing.

    `sim` is the `Simulation`, and `selected` is the selected entity or None. `focus` is the point that the camera
    looks at, and `first_person` the entity through whose eyes it looks, if any. `kept` is a dict of the overlay's own,
    which lasts from call to call until the overlay is switched off.

    `feet`, `eyes`, `top` and `bounds` take one entity or a list, and give one point or an array of points, in blocks.
    """

    sim: Any
    selected: int | None = None
    focus: tuple[float, ...] = (0, 0, 0)
    first_person: int | None = None
    paused: bool = False
    kept: dict[str, Any] = field(default_factory=dict)
    _canvas: Canvas | None = None
    _explanations: dict[int, Explanation] = field(default_factory=dict)

    @property
    def world(self) -> World:
        """The simulation's `World`."""
        return self.sim.world

    def selected_with(self, *components: type) -> int | None:
        """The selected entity if it has all of these components, or else None."""
        has_all = self.selected is not None and all(self.world.has(self.selected, cls) for cls in components)
        return self.selected if has_all else None

    def nearest(self, *components: type, most: int = 64) -> list[int]:
        """The entities with these components that are worth drawing. The legend says if any were left out.

        They are the selected one, and then the nearest to the camera's focus, within 128 blocks, up to `most` in all.
        The one through whose eyes the camera looks is left out.
        """
        near = [self.selected_with(Position, *components), *self.within(self.focus, FURTHEST, *components)[: most + 1]]
        found = [entity for entity in dict.fromkeys(near) if entity is not None][:most]
        if self._canvas and (total := len(self._rows_with(components))) > len(found):
            self._canvas.note(f"The nearest {len(found):,} of {total:,} were sampled.")
        return [entity for entity in found if entity != self.first_person]

    def within(self, point: Points, radius: float, *components: type) -> list[int]:
        """The entities with these components whose feet are within `radius` blocks of a point, the nearest first."""
        rows = self._rows_with(components)
        gaps = np.linalg.norm(self._feet(rows) - point, axis=1)
        near = np.flatnonzero(gaps <= radius)
        return self.world.storage.ids[rows[near[np.argsort(gaps[near])]]].tolist()

    def feet(self, entity: Ids) -> NDArray[np.float64]:
        """The middle of its feet, which is its `Position`."""
        return self._feet(self._rows(entity))

    def eyes(self, entity: Ids) -> NDArray[np.float64]:
        """Where it looks from."""
        return self.feet(entity) + self._size(entity, "eye_height") * (0, 1, 0)

    def top(self, entity: Ids) -> NDArray[np.float64]:
        """A point a little above its head, for a label."""
        return self.feet(entity) + (self._size(entity, "height") + 0.3) * (0, 1, 0)

    def bounds(self, entity: Ids) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The low and the high corner of its collision box."""
        feet, half = self.feet(entity), self._size(entity, "width") * (0.5, 0, 0.5)
        return feet - half, feet + half + self._size(entity, "height") * (0, 1, 0)

    def explain(self, entity: int) -> Explanation:
        """`sim.explain(entity)`, worked out once for all who ask."""
        if entity not in self._explanations:
            self._explanations[entity] = self.sim.explain(entity)
        return self._explanations[entity]

    def _rows_with(self, components: tuple[type, ...]) -> NDArray[Any]:
        """Plain objects that esper holds count as components too."""
        rows = self.world.rows(Position, *(cls for cls in components if hasattr(cls, "__layout__")))
        for plain in (cls for cls in components if not hasattr(cls, "__layout__")):
            rows = rows[np.isin(self.world.storage.ids[rows], list(self.world.esper.holders.get(plain, ())))]
        return rows

    def _rows(self, entity: Ids) -> NDArray[np.intp]:
        rows = [self.world.row(each) for each in np.ravel(entity).tolist()]
        return np.array(rows, np.intp).reshape(np.shape(entity))

    def _feet(self, rows: NDArray[Any]) -> NDArray[np.float64]:
        position = self.world.storage.column(Position)
        return np.stack([position[axis][rows] for axis in "xyz"], -1)

    def _size(self, entity: Ids, name: str) -> NDArray[Any]:
        return self.world.storage.column(BoundingBox)[name][self._rows(entity)[..., None]]
