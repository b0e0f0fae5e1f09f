"""Ordered queues of events and requests, which kernels and Python both append to."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .jit.annotations import Column
from .records import RecordLayout

T = TypeVar("T")


class Events(Column[T]):
    """As a system's parameter: every event of one kind from the last tick, in order."""


class Requests(Column[T]):
    """As a system's parameter: the waiting requests of one kind, in order. The system takes them all."""


class Queue:
    """Records of one kind, oldest first."""

    def __init__(self, layout: RecordLayout) -> None:
        self.layout = layout
        self.records: NDArray[Any] = np.zeros(0, layout.dtype)
        self.last_tick = self.records
        # As jit/pointers.py reads them: the count, the capacity, the records, the defaults.
        table = np.array([0, 0, 0, layout.blank.ctypes.data], np.int64)
        self.address = table.ctypes.data
        self.words = table.data

    @property
    def waiting(self) -> NDArray[Any]:
        return self.records[: self.words[0]]

    def reserve(self, capacity: int) -> None:
        if capacity > len(self.records):
            waiting = self.waiting
            self.records = self.layout.zeros(capacity)
            self.records[: len(waiting)] = waiting
            self.words[1], self.words[2] = capacity, self.records.ctypes.data

    def append(self, records: NDArray[Any]) -> NDArray[Any]:
        """Add records, and return them as they stand in the queue."""
        start = self.words[0]
        end = start + len(records)
        if end > len(self.records):
            self.reserve(2 * end)
        self.records.view(self.layout.raw)[start:end] = records.view(self.layout.raw)
        self.words[0] = end
        return self.records[start:end]

    def take(self) -> NDArray[Any]:
        """Empty the queue, and return what it held."""
        taken = self.waiting.view(self.layout.raw).copy().view(self.layout.dtype)
        self.words[0] = 0
        return taken
