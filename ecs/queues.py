"""Ordered queues of events and requests, which kernels and Python both append to."""

import ctypes
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from .declarations.records import RecordLayout
from .jit.annotations import Column

T = TypeVar("T")

MAX_QUEUE_BYTES = 2**31  # so that a loop that never ends is an error, and does not fill the memory
_FIRST_ROOM = 256  # records


class Events(Column[T]):
    """As a system's parameter: every event of one kind from the last tick, in order."""


class Requests(Column[T]):
    """As a system's parameter: the waiting requests of one kind, in order. The system takes them all."""


class Queue:
    """Records of one kind, oldest first.

    Whoever appends a record fills it in afterwards, so records must not move. A full buffer is therefore set aside,
    and a larger one begun. They are joined when the queue is read.
    """

    def __init__(self, layout: RecordLayout) -> None:
        self.layout = layout
        self.last_tick: NDArray[Any] = np.zeros(0, layout.dtype)
        self._buffer = self.last_tick
        self._full: list[NDArray[Any]] = []
        # As jit/pointers.py reads them: the count in the buffer, its capacity, its address, the defaults, `_grow`.
        # The count is 0 only if the whole queue is empty.
        table = np.array([0, 0, 0, layout.blank.ctypes.data, _GROW], np.int64)
        self.address = table.ctypes.data
        self.words = table.data
        _queues[self.address] = self

    @property
    def waiting(self) -> NDArray[Any]:
        """All that it holds. This may be a copy."""
        newest = self._buffer[: self.words[0]]
        return self._joined([*self._full, newest]) if self._full else newest

    def append(self, records: NDArray[Any]) -> NDArray[Any]:
        """Add records, and return them as they stand in the queue."""
        if self.words[0] + len(records) > self.words[1]:
            self.grow(len(records))
        start = self.words[0]
        end = self.words[0] = start + len(records)
        self._buffer.view(self.layout.raw)[start:end] = records.view(self.layout.raw)
        return self._buffer[start:end]

    def take(self) -> NDArray[Any]:
        """Empty the queue, and return what it held."""
        taken = self._joined([*self._full, self._buffer[: self.words[0]]])
        self.words[0], self._full = 0, []
        return taken

    def grow(self, more: int) -> None:
        """Begin a buffer with room for at least this many records."""
        held, most = sum(map(len, self._full)) + self.words[0], MAX_QUEUE_BYTES // self.layout.dtype.itemsize
        if held + more > most:
            raise OverflowError(f"too many {self.layout.cls.__name__} records: they would take over 2 GB")
        buffer = self.layout.zeros(min(max(2 * (held + more), _FIRST_ROOM), most - held))
        self._full.append(self._buffer[: self.words[0]])
        self._buffer = buffer
        self.words[0], self.words[1], self.words[2] = 0, len(buffer), buffer.ctypes.data

    def _joined(self, parts: list[NDArray[Any]]) -> NDArray[Any]:
        raw = [part.view(self.layout.raw) for part in parts]
        return (np.concatenate(raw) if len(raw) > 1 else raw[0].copy()).view(self.layout.dtype)


_queues: "WeakValueDictionary[int, Queue]" = WeakValueDictionary()


@ctypes.CFUNCTYPE(None, ctypes.c_int64)
def _grow(address: int) -> None:
    """A kernel calls this when it finds a buffer full, and raises the error itself if it still is."""
    with suppress(OverflowError, MemoryError):
        _queues[address].grow(1)


_GROW = ctypes.cast(_grow, ctypes.c_void_p).value
