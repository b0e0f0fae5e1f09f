"""Until 1.13, each half of a door or a tall plant stored only a part of the state."""

import numpy as np
from numpy.typing import NDArray

from ..blocks.catalogue import split_state
from .grid import Names
from .upgrading import state_string


def join_halves(blocks: NDArray[np.uint16], names: Names) -> None:
    """Give both halves the whole state. The lower says what it is, and the upper only where a door's hinge is."""
    states = list(map(split_state, names))
    is_lower, is_upper = (np.array([keys.get("half") == half for _, keys in states]) for half in ("lower", "upper"))
    if not is_lower.any():
        return
    for sheet in blocks:
        below, above = sheet[:-1], sheet[1:]
        for at in zip(*np.nonzero(is_lower[below] & is_upper[above]), strict=True):
            (name, properties), (upper_name, upper) = states[below[at]], states[above[at]]
            if ("hinge" in properties or "hinge" in upper) and name != upper_name:
                continue
            whole = properties | {key: upper[key] for key in ("hinge",) if key in upper}
            below[at], above[at] = (names.number(state_string(name, whole | {"half": h})) for h in ("lower", "upper"))
