"""The colours that panels and overlays share, as red, green, blue and alpha."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...ecs import InputError, unknown

RGBA: TypeAlias = tuple[float, float, float, float]
Colour: TypeAlias = str | Sequence[float] | NDArray[Any]

WHITE: RGBA = (0.94, 0.95, 0.97, 1.0)
GREY: RGBA = (0.7, 0.74, 0.8, 1.0)
DIM: RGBA = (0.52, 0.56, 0.63, 1.0)
GREEN: RGBA = (0.42, 0.9, 0.5, 1.0)
GOLD: RGBA = (1.0, 0.8, 0.25, 1.0)
ORANGE: RGBA = (1.0, 0.56, 0.2, 1.0)
RED: RGBA = (1.0, 0.36, 0.34, 1.0)
PINK: RGBA = (1.0, 0.5, 0.78, 1.0)
PURPLE: RGBA = (0.72, 0.52, 1.0, 1.0)
BLUE: RGBA = (0.36, 0.62, 1.0, 1.0)
CYAN: RGBA = (0.2, 0.88, 0.95, 1.0)
LIME: RGBA = (0.76, 0.88, 0.3, 1.0)
SERIES = (BLUE, ORANGE, GREEN, PINK, GOLD, PURPLE, CYAN, RED, LIME)  # for things that only need telling apart

_NAMED = {name.lower(): colour for name, colour in globals().items() if name.isupper() and np.shape(colour) == (4,)}
_NAMED |= {"gray": GREY, "yellow": GOLD}


def rgba(colour: Colour) -> RGBA:
    """A colour's four numbers, from its name, from "#rrggbb" or "#rrggbbaa", or from three or four numbers."""
    if isinstance(colour, str):
        if (name := colour.strip().lower()) in _NAMED:
            return _NAMED[name]
        if not re.fullmatch("#([0-9a-f]{2}){3,4}", name):
            raise unknown("colour", name, _NAMED)
        colour = [byte / 255 for byte in bytes.fromhex(name[1:])]
    if len(colour) not in (3, 4) or not all(0 <= part <= 1 for part in colour):
        raise InputError(f'a colour is a name, "#rrggbb", or three or four numbers from 0 to 1, and not {colour!r}')
    red, green, blue, alpha, *_ = *map(float, colour), 1.0
    return red, green, blue, alpha


def rgba_of_each(colours: Any) -> ArrayLike:
    """Of one colour, or of a list of them."""
    if isinstance(colours, np.ndarray) and colours.shape[1:] == (4,):
        return colours
    if isinstance(colours, str) or (len(colours) and isinstance(colours[0], int | float | np.number)):
        return rgba(colours)
    return np.reshape([rgba(colour) for colour in colours], (-1, 4))


def faded(colour: Colour, opacity: float) -> RGBA:
    """The colour with another opacity, from 0 (unseen) to 1 (solid)."""
    return (*rgba(colour)[:3], opacity)


def gradient(shares: ArrayLike, *colours: Colour, opacity: float = 1) -> NDArray[Any]:
    """A colour for each share: the first of `colours` at 0, the last at 1, and a blend of them in between.

    Their opacities are blended too, and multiplied by `opacity`.
    """
    stops = np.linspace(0, 1, len(colours))
    channels = np.transpose([np.multiply(rgba(colour), (1, 1, 1, opacity)) for colour in colours])
    return np.stack([np.interp(np.asarray(shares, float), stops, channel) for channel in channels], -1)
