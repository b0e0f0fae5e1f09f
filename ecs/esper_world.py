"""One of esper's worlds, made safe to use beside others.

esper keeps the current world in module globals that all threads share. Entering takes the lock and
switches to this one. It stays current afterwards, so plain esper calls reach the world last used.
"""

import itertools
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import esper

from .threading.locking import world_lock

_esper: Any = esper
_numbers = itertools.count()
_abandoned: list[str] = []


class _Ids:
    """Stands in for esper's counter, which can be neither read nor set."""

    def __init__(self) -> None:
        self.last = 0

    def __next__(self) -> int:
        self.last += 1
        return self.last


class _Rising(set[int]):
    """A set's own order depends on all that it has held, which a snapshot does not keep."""

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(super().__iter__()))


class _Holders(dict[type, set[int]]):
    """Stands in for esper's index of who has each class, so that its queries go in the order of ids."""

    def __setitem__(self, cls: type, entities: set[int]) -> None:
        super().__setitem__(cls, _Rising(entities))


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
            self.holders = _esper._components = _Holders()
            while _abandoned:
                esper.delete_world(_abandoned.pop())

    def __enter__(self) -> None:
        world_lock.__enter__()
        if esper.current_world != self.name:
            esper.switch_world(self.name)

    def __exit__(self, *_error: object) -> None:
        world_lock.__exit__()

    def make_current(self) -> None:
        """Have plain esper calls reach this world."""
        with self:
            pass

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

    def objects(self) -> dict[int, dict[type, Any]]:
        """The plain objects of each entity that has any, by the class that esper files them under."""
        return {entity: self.entities[entity] for entity in sorted(set().union(*self.holders.values()))}

    def processors(self) -> list[esper.Processor]:
        with self:
            return list(_esper._processors)

    def reset(self, ids: Iterable[int], objects: dict[int, dict[type, Any]], last_id: int) -> None:
        """Replace every entity. The processors stay."""
        with self:
            esper.clear_database()
            self.ids.last = last_id
            _esper._entity_count = self.ids
            self.entities.update({entity: {} for entity in ids})
            for entity, held in objects.items():
                for cls, instance in held.items():
                    esper.add_component(entity, instance, cls)
