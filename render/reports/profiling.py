"""The milliseconds that each system took in the latest ticks."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TICKS = 200


class Timings(NamedTuple):
    names: list[str]  # the dearest first
    milliseconds: NDArray[np.float64]  # a row for each name, and a column for each tick


class Profile:
    def __init__(self) -> None:
        self._totals: deque[tuple[int, dict[str, float]]] = deque(maxlen=TICKS + 1)

    def note(self, tick: int, seconds: dict[str, float]) -> None:
        """Take the time that each system has had so far."""
        self._totals.append((tick, seconds))

    def timings(self) -> Timings:
        """Ticks that a seek ran again are left out."""
        noted = self._totals.copy()  # The tick thread goes on adding to it.
        if len(noted) < 2:
            return Timings([], np.zeros((0, 0)))
        names = list(noted[-1][1])
        totals = np.array([[seconds.get(name, 0.0) for name in names] for _, seconds in noted])
        spent = np.diff(totals, axis=0)[np.diff([tick for tick, _ in noted]) == 1].T.clip(0) * 1000
        order = np.argsort(-spent.sum(1), kind="stable")
        return Timings([names[index] for index in order], spent[order])
