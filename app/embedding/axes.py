"""Between our axes, where y is up, and Panda3D's, where z is. North, our -z, is its +y. Nothing is mirrored."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def to_panda(points: ArrayLike) -> NDArray[Any]:
    """A point, or an array of them, in Panda3D's axes."""
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, -1, 1)


def from_panda(points: ArrayLike) -> NDArray[Any]:
    """A point, or an array of them, in our axes."""
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, 1, -1)


def heading(yaw: Any) -> Any:
    """Panda3D's heading for a model that faces its +y. The same sum turns a heading back into a yaw."""
    return 180 - yaw
