"""Textured quads, of which blocks and models are both made."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...terrain.geometry import FACE_X, FACE_Y, FACE_Z
from ..terrain.patterns import SIDE

Quads: TypeAlias = NDArray[Any]

# Corners run anticlockwise from the top left, as seen from outside. v runs down the picture.
QUAD = np.dtype([("corners", "f4", (4, 3)), ("uv", "f4", (4, 2)), ("normal", "f4", 3), ("layer", "f4"), ("glows", "?")])
UNIT_UV = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])

# For each face, in the terrain's order: north, east, south, west, down, up.
NORMALS = np.array([FACE_X, FACE_Y, FACE_Z]).T
_DOWNWARD = np.array([(0, -1, 0)] * 4 + [(0, 0, -1), (0, 0, 1)])
_RIGHTWARD = np.cross(NORMALS, _DOWNWARD)
_AXES = np.stack([_RIGHTWARD, _DOWNWARD], 1)
_CUBE = 0.5 + NORMALS[:, None] / 2 + (UNIT_UV - 0.5) @ _AXES


def box_quads(box: Sequence[float], layers: Sequence[int] | int) -> Quads:
    """The six faces of a box. Each shows the part of its picture that it would cover on a whole block."""
    low, high = np.array(box[:3]), np.array(box[3:])
    quads = np.zeros(6, QUAD)
    quads["corners"] = np.where(_CUBE > 0.5, high, low)
    quads["uv"] = (quads["corners"] - 0.5) @ _AXES.transpose(0, 2, 1) + 0.5
    quads["normal"], quads["layer"] = NORMALS, layers
    return quads


def sheet(corners: Any, layer: int) -> Quads:
    """One quad that shows a whole picture and is lit as the ground is."""
    quads = np.zeros(1, QUAD)
    quads["corners"], quads["normal"], quads["layer"] = corners, (0, 1, 0), layer
    quads["uv"] = 0.02 + UNIT_UV * 0.96  # or the far edge of the picture would wrap round into view
    return quads


def corner_uv(width: int, height: int) -> NDArray[np.float64]:
    """For a quad that shows so many pixels from the top left of its picture, and no hair of those beyond."""
    return (0.002 + UNIT_UV * 0.996) * (width, height) / SIDE


def upright(start: Sequence[float], end: Sequence[float], height: float, layer: int) -> Quads:
    """A sheet that stands on the ground between two points, each x and z."""
    (x0, z0), (x1, z1) = start, end
    return sheet([(x0, height, z0), (x0, 0, z0), (x1, 0, z1), (x1, height, z1)], layer)


def rotation(degrees: Sequence[float]) -> NDArray[np.float64]:
    """The matrix that turns about z, then x, then y. `turn` in the shaders is the same."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    about_x = np.array([(1, 0, 0), (0, cx, -sx), (0, sx, cx)])
    about_y = np.array([(cy, 0, sy), (0, 1, 0), (-sy, 0, cy)])
    about_z = np.array([(cz, -sz, 0), (sz, cz, 0), (0, 0, 1)])
    return about_y @ about_x @ about_z


def placed(quads: Quads, at: Any, turn: Sequence[float] = (0, 0, 0), scale: float = 1.0) -> Quads:
    """A copy of quads made for the unit cube, turned and scaled about its middle, with that middle at a point."""
    matrix, moved = rotation(turn).T, quads.copy()
    moved["corners"] = ((quads["corners"] - 0.5) @ matrix * scale + at).round(6)
    moved["normal"] = (quads["normal"] @ matrix).round(6)
    return moved


def joined(parts: Sequence[Quads]) -> Quads:
    return np.concatenate([np.zeros(0, QUAD), *parts])
