"""One thread's way into a world."""

import copy
import functools
from weakref import WeakValueDictionary

import numpy as np

from ..declarations import slots
from ..declarations.records import RecordLayout
from ..declarations.structs import Resource
from ..queues import Queue
from ..storage import Storage

# For calls that come back from compiled code, which knows a context only by its address.
contexts: "WeakValueDictionary[int, ThreadContext]" = WeakValueDictionary()


class ThreadContext:
    """A directory of the world's columns and resources, with queues and scratch space of its own."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self.queues: dict[int, Queue] = {}  # by slot
        self.resources: dict[type, Resource] = {}
        directory = np.zeros(slots.WORDS, np.int64)
        self.address = directory.ctypes.data
        self.words = directory.data
        self.is_plain = False
        storage.directories.append(self.words)
        contexts[self.address] = self

    @functools.cached_property
    def plain(self) -> "ThreadContext":
        """The same for users' Python. The methods of its views run as Python too, so every fault is an error."""
        twin = copy.copy(self)
        twin.is_plain = True
        return twin

    def queue(self, layout: RecordLayout) -> Queue:
        if layout.slot not in self.queues:
            self.queues[layout.slot] = Queue(layout)
        return self.queues[layout.slot]

    def provide(self, resource: Resource) -> None:
        self.resources[type(resource)] = resource
        self.words[resource.__layout__.slot] = vars(resource)["address"]

    def refresh(self) -> None:
        """Point at every declared column and queue, after new ones were declared."""
        for layout in slots.placed:
            if layout.role == "component":
                self.storage.table(layout)
            elif layout.role != "resource":
                self.words[layout.slot] = self.queue(layout).address
