"""What the pointer is on. It reads the terrain, so it runs between ticks."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...components import Position
from ...ecs import World
from ...terrain import AIR, Box, Cell, Terrain

_FURTHEST = 400  # blocks
_LEVEL = 1e-12  # stands for 0 in a direction, which is divided by


class Ray(NamedTuple):
    """A line of sight. It starts from the terrain's origin, as the camera does."""

    start: tuple[float, ...]
    way: tuple[float, ...]  # of length 1


class Aim(NamedTuple):
    """Where a ray meets a block, in the world's own coordinates."""

    cell: Cell
    beside: Cell  # across the face that was met
    point: NDArray[np.float64]
    distance: float

    def footing(self, width: float) -> tuple[float, float, float]:
        """Where a body can be put down: at the point, but clear of the blocks round it."""
        on_top = self.beside.y > self.cell.y
        x, _, z = self.beside
        slack = max(0.5 - width / 2, 0) * on_top
        across, along = np.clip(self.point[::2] - (x + 0.5, z + 0.5), -slack, slack).tolist()
        return x + 0.5 + across, float(self.point[1]) if on_top else self.beside.y, z + 0.5 + along


def feet_of(world: World, entity: int) -> NDArray[np.float64]:
    position = world.get(entity, Position)
    return np.array([position.x, position.y, position.z])


def aim_at_blocks(terrain: Terrain, ray: Ray, firm: bool = True, furthest: float = _FURTHEST) -> Aim | None:
    """The first block on a ray that bodies collide with or, without `firm`, that is drawn. It passes fluids."""
    start, way = np.add(ray.start, terrain.origin), np.where(np.array(ray.way) == 0, _LEVEL, ray.way)
    for cell in _cells(terrain, start, way, furthest):
        if (number := terrain.state_at(*cell)) == AIR:
            continue
        state = terrain.palette.states[number]
        if state.type.fluid or "air" in state.type.tags:
            continue
        boxes = state.boxes if firm else state.looks or [Box(0.2, 0.0, 0.2, 0.8, 0.8, 0.8)]
        if meetings := [met for box in boxes if (met := _meet(np.add(box, cell * 2), start, way))]:
            distance, axis = min(meetings)
            beside = list(cell)
            beside[axis] -= int(np.sign(way[axis]))
            point = start + way * distance
            point[axis] = round(point[axis] * 256) / 256  # exactly on the face, so that no foot is a hair inside it
            return Aim(cell, Cell(*beside), point, distance)
    return None


def _cells(terrain: Terrain, start: NDArray[Any], way: NDArray[Any], furthest: float) -> Iterator[Cell]:
    """The cells of the terrain that a ray crosses, in order. It may start outside."""
    low = np.array(terrain.origin)
    planes = (np.array([low, low + terrain.size]) - start) / way
    enter = max(planes.min(0).max(), 0)
    leave = min(planes.max(0).min(), enter + furthest)
    if enter >= leave:
        return
    ends = np.sort([start + way * enter, start + way * leave], axis=0)
    crossings = [(np.arange(math.ceil(a), b) - s) / w for a, b, s, w in zip(*ends, start, way, strict=True)]
    edges = np.unique(np.concatenate([[enter, leave], *crossings]))
    cells = np.floor(start + way * ((edges[:-1] + edges[1:]) / 2)[:, None]).astype(int)
    yield from map(Cell._make, cells.clip(low, low + terrain.size - 1).tolist())


def _meet(box: NDArray[Any], start: NDArray[Any], way: NDArray[Any]) -> tuple[float, int] | None:
    """How far along a ray it enters a box, and across which axis. A box that holds its start is seen through."""
    planes = (box.reshape(2, 3) - start) / way
    enters = planes.min(0)
    distance, axis = float(enters.max()), int(enters.argmax())
    # One that starts on a face meets it at once, unless it only runs along that face.
    ahead = distance > 0 or (distance == 0 and way[axis] != _LEVEL)
    return (distance, axis) if ahead and distance < planes.max(0).min() else None
