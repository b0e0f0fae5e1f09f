"""Between our axes, where y is up, and Panda3D's, where z is. North, our -z, is its +y. Nothing is mirrored."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def to_panda(points: ArrayLike) -> NDArray[Any]:
    """A point, or an array of them, in Panda3D's axes, where z is up: (x, y, z) becomes (x, -z, y)."""
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, -1, 1)


def from_panda(points: ArrayLike) -> NDArray[Any]:
    """A point of Panda3D's, or an array of them, in our axes, where y is up: (x, y, z) becomes (x, z, -y)."""
    return np.asarray(points, float)[..., [0, 2, 1]] * (1, 1, -1)


def heading(yaw: Any) -> Any:
    """Panda3D's heading, in degrees, for a yaw and a model that faces its +y. It also turns a heading into a yaw."""
    return 180 - yaw
