"""The land from above, with trails over it. A worker draws it, since only the worker has the terrain."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from ...terrain import State, Terrain
from ..scenarios.rotation import Turn

MAX_SIDE = 256  # blocks; a plot of longer trails shows where they end
LEAST_SIDE = 28
MARGIN = 5
MAX_POINTS = 600  # of a trail
_REACH = 24  # how far above and below the trails a surface is looked for
_VOID = (24, 26, 32)


@dataclass(frozen=True)
class Trail:
    label: str
    points: NDArray[np.float64]  # rows of tick, x, y and z, in the scenario's own frame

    def thinned(self) -> "Trail":
        kept = np.linspace(0, len(self.points) - 1, min(len(self.points), MAX_POINTS)).round().astype(int)
        return Trail(self.label, self.points[kept])


@dataclass(frozen=True)
class Plot:
    x: int  # of the north-west corner
    z: int
    width: int
    depth: int
    picture: str  # a PNG with a pixel for each column, in base 64
    trails: list[Trail]
    broken: list[tuple[int, int]]  # columns
    placed: list[tuple[int, int]]


def draw(
    terrain: Terrain,
    turn: Turn,
    trails: Sequence[Trail],
    broken: Iterable[Sequence[int]] = (),
    placed: Iterable[Sequence[int]] = (),
) -> Plot | None:
    """Plot trails in the scenario's own frame. The terrain, and the cells `broken` and `placed`, are turned."""
    if not (trails := [trail.thinned() for trail in trails if len(trail.points)]):
        return None
    points = np.concatenate([trail.points[:, 1:] for trail in trails])
    low, high = _extent(terrain, turn, points, trails[0].points[-1, 1:])
    corners = np.array([turn.point(low.tolist()), turn.point(high.tolist())])
    blocks = np.rot90(terrain.read(corners.min(0).tolist(), corners.max(0).tolist()), -turn.quarters, axes=(0, 2))
    picture = io.BytesIO()
    Image.fromarray(_paint(blocks, terrain.palette.states, points - low).swapaxes(0, 1)).save(picture, "PNG")
    marks = [sorted({(x, z) for x, _, z in map(turn.back.cell, cells)}) for cells in (broken, placed)]
    (x, _, z), (width, _, depth) = low.tolist(), (high - low).tolist()
    return Plot(x, z, width, depth, base64.b64encode(picture.getvalue()).decode(), trails, *marks)


def _extent(terrain: Terrain, turn: Turn, points: NDArray[Any], end: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The box to draw: a square round the trails, as far as the terrain goes."""
    bounds = np.array([turn.back.point(terrain.origin), turn.back.point((terrain.x1, terrain.y1, terrain.z1))])
    first, last, span = bounds.min(0), bounds.max(0), np.ptp(points, axis=0)
    side = max(span[[0, 2]].max() + 2 * MARGIN, LEAST_SIDE)
    middle = points.min(0) + span / 2 if side <= MAX_SIDE else end
    size = np.minimum(np.minimum([side, span[1] + 2 * _REACH, side], MAX_SIDE), last - first).astype(int)
    low = np.clip(np.rint(middle - size / 2), first, last - size).astype(int)
    return low, low + size


def _paint(blocks: NDArray[Any], states: list[State], points: NDArray[Any]) -> NDArray[np.uint8]:
    """Each column shows the surface that is nearest the level of the trails, so a roof or a hill hides no floor."""
    shown = np.array([bool(state.boxes or state.type.fluid or state.name == "snow") for state in states])[blocks]
    x, y, z = map(np.arange, blocks.shape)
    level = np.empty((len(x), 1, len(z)))
    for row in x:
        gaps = (row + 0.5 - points[:, 0]) ** 2 + (z[:, None] + 0.5 - points[:, 2]) ** 2
        level[row, 0] = points[gaps.argmin(axis=1), 1]
    y, head = y[None, :, None], np.clip(np.floor(level + 1.01), 0, blocks.shape[1] - 1)
    # From head height, go up to the top of whatever is there, and then down to the first block.
    opening = np.where(~shown & (y >= head), y, blocks.shape[1]).min(axis=1, keepdims=True)
    top = np.where(shown & (y < opening), y, -1).max(axis=1)
    palette = np.array([ImageColor.getrgb((state.type.top or state.type.texture).colour) for state in states], float)
    colours = palette[np.take_along_axis(blocks, np.maximum(top, 0)[:, None], axis=1)[:, 0]]
    # Light comes from the north-west. What lies deep below the trails, or stands in their way, is darker.
    padded, rise = np.pad(top, ((1, 0), (1, 0)), "edge"), top + 1 - level[:, 0]
    slope = np.clip(top - padded[:-1, 1:], -2, 2) + np.clip(top - padded[1:, :-1], -2, 2)
    light = (0.92 + 0.045 * slope) * np.interp(rise, [-8, -1.5, 1.2, 2, 8], [0.45, 1, 1, 0.8, 0.75])
    return np.where(top[..., None] < 0, _VOID, np.clip(colours * light[..., None], 0, 255)).astype(np.uint8)
