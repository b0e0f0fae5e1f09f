"""One of esper's worlds, made safe to use beside others.

esper keeps the current world in module globals that all threads share. Entering takes a lock and
switches to this one. It stays current afterwards, so plain esper calls reach the world last used.
"""

import itertools
import threading
import weakref
from collections.abc import Iterable
from typing import Any

import esper

_esper: Any = esper
_lock = threading.RLock()
_numbers = itertools.count()
_abandoned: list[str] = []


class _Ids:
    """Stands in for esper's counter, which can be neither read nor set."""

    def __init__(self) -> None:
        self.last = 0

    def __next__(self) -> int:
        self.last += 1
        return self.last


class EsperWorld:
    """Holds the ids, the ordered processors and any plain objects that entities have."""

    def __init__(self) -> None:
        self.name = f"mobkit-{next(_numbers)}"
        self.ids = _Ids()
        weakref.finalize(self, _abandoned.append, self.name)
        with self:
            _esper._entity_count = self.ids
            self.entities: dict[int, dict[type, Any]] = _esper._entities
            self.doomed: set[int] = _esper._dead_entities
            self.holders: dict[type, set[int]] = _esper._components
            while _abandoned:
                esper.delete_world(_abandoned.pop())

    def __enter__(self) -> None:
        _lock.acquire()
        if esper.current_world != self.name:
            esper.switch_world(self.name)

    def __exit__(self, *_error: object) -> None:
        _lock.release()

    def create(self, count: int) -> list[int]:
        with self:
            return [esper.create_entity() for _ in range(count)]

    def delete(self, ids: Iterable[int]) -> None:
        """Delete at once. Dead ids are passed over: esper would fail on them in every later tick."""
        with self:
            for entity in ids:
                self.doomed.discard(entity)
                if entity in self.entities:
                    esper.delete_entity(entity, immediate=True)

    def objects(self) -> dict[int, list[Any]]:
        """The plain objects of each entity that has any."""
        holders = sorted(set().union(*self.holders.values()))
        return {entity: list(self.entities[entity].values()) for entity in holders}

    def reset(self, ids: Iterable[int], objects: dict[int, list[Any]], last_id: int) -> None:
        """Replace every entity. The processors stay."""
        with self:
            esper.clear_database()
            self.ids.last = last_id
            _esper._entity_count = self.ids
            self.entities.update({entity: {} for entity in ids})
            for entity, held in objects.items():
                for instance in held:
                    esper.add_component(entity, instance)
