"""The part of a world that is as in esper: the ids, the plain objects that entities have, and the processors."""

import weakref
from collections.abc import Iterable
from typing import Any

import esper

from .esper_tables import EntityTable, NoIndex, QueryTable, blank_tables, make_current
from .threading.locking import WorldLock, this_thread


class _Ids:
    """Stands in for esper's counter, which can be neither read nor set."""

    def __init__(self, lock: WorldLock) -> None:
        self.last, self._lock = 0, lock

    def __next__(self) -> int:
        with self._lock.briefly():
            self.last += 1
            return self.last


class EsperWorld:
    """`with world.esper:` locks the world, and has this thread's calls of esper reach it.

    They still do afterwards, unless this was inside such a block of another world.
    """

    def __init__(self, world: Any) -> None:
        self.lock: WorldLock = world.lock
        self.ids = _Ids(self.lock)
        self.entities: dict[int, dict[type, Any]] = {}  # with the plain objects of each
        self.holders: dict[type, set[int]] = {}  # of each class of plain object
        self.version = 0  # rises whenever either of those changes
        self.tables = blank_tables()
        self.tables |= {"entity_count": self.ids, "entities": EntityTable(world), "components": NoIndex()}
        self.tables |= {"component_cache": QueryTable(world), "components_cache": QueryTable(world)}
        self.doomed: set[int] = self.tables["dead_entities"]
        self.processors: list[esper.Processor] = self.tables["processors"]
        self._reference, self._outer = weakref.ref(self), list[Any]()
        with self:
            pass

    def __enter__(self) -> None:
        is_nested = bool(this_thread.held)
        self.lock.__enter__()
        self._outer.append(is_nested and this_thread.esper)
        make_current(self._reference)

    def __exit__(self, *_error: object) -> None:
        outer = self._outer.pop()
        if outer and outer is not self._reference and (world := outer()) and world.lock in this_thread.held:
            make_current(outer)
        self.lock.__exit__()

    def create(self, count: int) -> list[int]:
        with self:
            ids = list(range(self.ids.last + 1, self.ids.last + 1 + count))
            self.ids.last += count
            self.enter(ids)
            return ids

    def enter(self, ids: Iterable[int]) -> None:
        self.entities.update({entity: {} for entity in ids})
        self.version += 1

    def delete(self, ids: Iterable[int]) -> None:
        """Delete at once. Dead ids are passed over."""
        for entity in ids:
            self.doomed.discard(entity)
            if entity in self.entities:
                self.drop(entity)

    def drop(self, entity: int) -> None:
        for cls in self.entities.pop(entity):
            self.holders[cls].remove(entity)
        self.version += 1

    def attach(self, entity: int, cls: type, plain: Any) -> None:
        with self.lock.briefly():
            self.entities[entity][cls] = plain
            self.holders.setdefault(cls, set()).add(entity)
            self.version += 1

    def detach(self, entity: int, cls: type) -> None:
        del self.entities[entity][cls]
        self.holders[cls].remove(entity)
        self.version += 1

    def objects(self) -> dict[int, dict[type, Any]]:
        """The plain objects of each entity that has any, by the class that they are filed under."""
        return {entity: self.entities[entity] for entity in sorted(set().union(*self.holders.values()))}

    def reset(self, ids: Iterable[int], objects: dict[int, dict[type, Any]], last_id: int) -> None:
        """Replace every entity. The processors stay."""
        with self:
            for table in (self.entities, self.holders, self.doomed):
                table.clear()
            self.ids.last = last_id
            self.enter(ids)
            for entity, held in objects.items():
                for cls, instance in held.items():
                    self.attach(entity, cls, instance)
