"""Checks the positions that users give."""

from collections.abc import Sequence
from typing import Any

from ..ecs import InputError
from .geometry import Vec
from .voxels import MAX_COORDINATE, Terrain


def point(value: Any, what: str = "a position", limit: float = MAX_COORDINATE) -> Vec:
    """Three finite numbers."""
    try:
        x, y, z = (float(number) for number in value if not isinstance(number, str))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{what} is three numbers, not {value!r}") from None
    if not (abs(x) <= limit and abs(y) <= limit and abs(z) <= limit):
        raise InputError(f"{what} must be finite and within {limit:,.0f} of 0, not {value!r}")
    return Vec(x, y, z)


def check_place(terrain: Terrain, at: Sequence[float]) -> Vec:
    """A position that is over the terrain. It may be any height above it, or below."""
    place = point(at)
    if not (terrain.x0 <= place.x < terrain.x1 and terrain.z0 <= place.z < terrain.z1):
        sides = f"x from {terrain.x0} to {terrain.x1} and z from {terrain.z0} to {terrain.z1}"
        raise InputError(f"{list(place)} is outside the terrain, which has {sides}")
    return place
