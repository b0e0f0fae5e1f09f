"""Where a start test leaves its reason, when it is run again for somebody who asks."""

import ctypes
from enum import IntEnum
from typing import Any

import numpy as np

from ...ecs import Array, Entity, Scratch, kernel
from ...ecs.jit.reasons import MAX_VALUES
from ...terrain import Vec

MOST_WAIVED = 4  # After this many, chances fail, so that `while mob.chance(p)` ends.


class Delay(IntEnum):
    """A sort of test that only puts a start off."""

    NONE = 0
    CHANCE = 1
    MEAN_WAIT = 2
    TIMER = 3


class Reason(Scratch):
    """The latest refusal, and the first delay. Both are written only while `asked` is set."""

    asked: bool
    text: int  # the address of a compiled refusal's text
    values: Array[np.float64]
    from_python: Any
    delay: int
    delay_value: float
    waived: int
    nearest: float  # the distance of the entity that the refusal is about

    def __init__(self) -> None:
        self.values = np.zeros(MAX_VALUES)
        self.clear()

    def clear(self) -> None:
        self.text, self.from_python, self.delay, self.waived = 0, None, Delay.NONE, 0

    @kernel
    def waive(self, delay: int, value: float) -> bool:
        """Let a delay pass, so that whatever else would refuse the start comes to light."""
        if not self.waived:
            self.delay, self.delay_value = delay, value
        self.waived += 1
        return self.waived <= MOST_WAIVED

    def refusal(self, view: Entity) -> tuple[str, list[Any]] | None:
        """Its text and its values. Entities are given as rows of this view."""
        if not self.text:
            return self.from_python
        sorts, text = bytes.fromhex(ctypes.string_at(self.text).decode()).decode().split(" ", 1)
        numbers = iter(self.values.tolist())
        readers = {"n": float, "e": view.at, "p": lambda x: Vec(x, next(numbers), next(numbers))}
        return text, [readers[sort](next(numbers)) for sort in sorts]
