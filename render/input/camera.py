"""The camera: an eye, the way that it faces, and a focus some distance in front of it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

FIELD_OF_VIEW = 50.0  # degrees, from top to bottom
_UP = np.array([0.0, 1.0, 0.0])
_MIN_DISTANCE, _MAX_DISTANCE = 1.5, 300.0


class Camera:
    """In orbit it turns about its focus; in flight, about its eye. Angles are the game's."""

    def __init__(self, eye: Any, focus: Any) -> None:
        self.eye = np.array(eye, float)
        self.flying = False
        self.field_of_view = FIELD_OF_VIEW
        self.size: tuple[int, int] = (1, 1)  # of the picture, in pixels
        x, y, z = np.subtract(focus, eye)
        self.yaw = math.degrees(math.atan2(-x, z))
        self.pitch = min(max(math.degrees(math.atan2(-y, math.hypot(x, z))), -89.0), 89.0)
        self.distance = max(math.hypot(x, y, z), _MIN_DISTANCE)

    @property
    def axes(self) -> NDArray[np.float64]:
        """Right, up and forward."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        (sy, cy), (sp, cp) = (math.sin(yaw), math.cos(yaw)), (math.sin(pitch), math.cos(pitch))
        return np.array([(-cy, 0, -sy), (-sy * sp, cp, cy * sp), (-sy * cp, -sp, cy * cp)])

    @property
    def focus(self) -> NDArray[np.float64]:
        return self.eye + self.axes[2] * self.distance

    @focus.setter
    def focus(self, point: Any) -> None:
        self.eye = point - self.axes[2] * self.distance

    @property
    def focal_length(self) -> float:
        """How many pixels a block covers, one block away."""
        return self.size[1] / 2 / math.tan(math.radians(self.field_of_view / 2))

    def turn(self, across: float, down: float) -> None:
        focus = self.focus
        self.yaw, self.pitch = self.yaw + across, min(max(self.pitch + down, -89.0), 89.0)
        if not self.flying:
            self.focus = focus

    def zoom(self, notches: float) -> None:
        if self.flying:
            self.eye = self.eye + self.axes[2] * notches * 2
        else:
            focus = self.focus
            self.distance = min(max(self.distance * 0.87**notches, _MIN_DISTANCE), _MAX_DISTANCE)
            self.focus = focus

    def move(self, right: float, up: float, forward: float) -> None:
        """In orbit, forward is level with the ground."""
        rightward, _, ahead = self.axes
        self.eye = (
            self.eye + rightward * right + _UP * up + (ahead if self.flying else np.cross(_UP, rightward)) * forward
        )

    def project(self, points: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """For each point: its pixel across, its pixel down, and its depth, which is negative behind the eye."""
        right, up, depth = self.axes.astype(np.float32) @ (points - self.eye.astype(np.float32)).T
        scale = self.focal_length / np.maximum(depth, 1e-3)
        return self.size[0] / 2 + right * scale, self.size[1] / 2 - up * scale, depth

    def ray(self, x: float, y: float) -> NDArray[np.float64]:
        """The direction in which a pixel looks."""
        return np.array([x - self.size[0] / 2, self.size[1] / 2 - y, self.focal_length]) @ self.axes / self.focal_length

    def pick(self, x: float, y: float, feet: NDArray[Any], sizes: NDArray[Any]) -> tuple[int, NDArray[Any]] | None:
        """The index of the nearest bounding box under a pixel, and its point that the pixel shows.

        Boxes count as a few pixels larger than they are.
        """
        margin = 0.1 + np.linalg.norm(feet - self.eye, axis=1, keepdims=True) * 4 / self.focal_length
        half = sizes[:, [0, 1, 0]] / 2
        middle = feet + half * _UP - self.eye
        ray = self.ray(x, y)
        planes = (middle + np.multiply.outer([-1, 1], half + margin)) / np.where(ray == 0, 1e-12, ray)
        enter, leave = planes.min(0).max(1), planes.max(0).min(1)
        hits = np.flatnonzero((enter <= leave) & (enter > 0))
        if not len(hits):
            return None
        index = int(hits[enter[hits].argmin()])
        inner = half[index] * 0.9
        return index, self.eye + np.clip(ray * enter[index], middle[index] - inner, middle[index] + inner)
