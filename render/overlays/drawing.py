"""Draws canvases. An overlay that is off has no nodes, and one that has not changed is not uploaded again."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...mobs.overlays.canvas import STROKE, TILE, Canvas
from ..backend import gpu

_VERTEX = np.dtype([("vertex", "f4", 3)])
_STRIP = np.array([((0, -1, 0),), ((1, -1, 0),), ((1, 1, 0),), ((0, 1, 0),)], _VERTEX)
_SQUARE = np.array([((-0.5, -0.5, 0),), ((0.5, -0.5, 0),), ((0.5, 0.5, 0),), ((-0.5, 0.5, 0),)], _VERTEX)
_HIDDEN_VEIL = 0.28  # how strongly a line shows through what is in front of it


class CanvasRenderer:
    def __init__(self, root: Any) -> None:
        self._tiles = _pass(root, ("tile", "flat"), 30)
        self._hidden, self._seen = (_pass(root, ("stroke", "stroke"), order) for order in (31, 32))
        self._hidden.set_depth_test(False)
        self._hidden.set_shader_input("veil", _HIDDEN_VEIL)
        self._seen.set_shader_input("veil", 1.0)
        self._batches: dict[str, tuple[gpu.Batch, gpu.Batch]] = {}
        self._drawn: Mapping[str, Canvas] = {}

    def draw(self, layers: Mapping[str, Canvas]) -> None:
        if layers is self._drawn:
            return
        for name in self._drawn.keys() - layers.keys():
            for batch in self._batches[name]:
                batch.path.hide()
        for name, canvas in layers.items():
            if name not in self._drawn or _arrays(canvas) != _arrays(self._drawn[name]):
                strokes, tiles = self._batches_of(name)
                strokes.draw(np.concatenate(canvas.strokes or [np.empty(0, STROKE)]))
                tiles.draw(np.concatenate(canvas.tiles or [np.empty(0, TILE)]))
        self._drawn = layers

    def _batches_of(self, name: str) -> tuple[gpu.Batch, gpu.Batch]:
        if name not in self._batches:
            strokes = gpu.Batch(self._seen, _STRIP, STROKE)
            strokes.path.instance_to(self._hidden)
            self._batches[name] = strokes, gpu.Batch(self._tiles, _SQUARE, TILE)
        return self._batches[name]


def _arrays(canvas: Canvas) -> list[int]:
    """A canvas that was pasted again brings the very same arrays."""
    return [id(array) for array in canvas.strokes + canvas.tiles]


def _pass(root: Any, shaders: tuple[str, str], order: int) -> Any:
    path = root.attach_new_node(shaders[0])
    path.set_shader(gpu.shader(*shaders))
    path.set_two_sided(True)
    gpu.blend(path, order)
    return path
