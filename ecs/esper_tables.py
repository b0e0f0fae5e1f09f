"""A world as esper's own functions see it.

They work on module globals, such as `_entities`, which all threads share. In the one esper world called "mobkit",
each global passes every use on to the world of the calling thread. So no simulation waits for another, declared
components are found beside plain objects, and it makes no difference how or when a function was imported.
"""

import itertools
import threading
import weakref
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any

import esper

from .proxy import Proxy
from .threading.locking import this_thread

NAME = "mobkit"

_esper: Any = esper
_switching = threading.Lock()


def blank_tables() -> dict[str, Any]:
    """What esper keeps for a world, in the order in which it stores that."""
    return {
        "entity_count": itertools.count(1),
        "components": {},
        "entities": {},
        "dead_entities": set(),
        "component_cache": {},
        "components_cache": {},
        "processors": [],
        "processors_dict": {},
        "cache_dirty": False,
        "process_times": {},
        "event_registry": {},
    }


class _Global:
    """Stands in for one of esper's globals."""

    latest: "weakref.ref[Any] | None" = None  # for a thread that has used no world itself
    spare = blank_tables()  # for when that is gone too

    def __init__(self, name: str) -> None:
        self._name = name

    def _table(self) -> Any:
        world = (this_thread.esper and this_thread.esper()) or (self.latest and self.latest())
        return (world.tables if world else self.spare)[self._name]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._table(), name)

    def clear(self) -> None:
        if self._name == "entities":  # `clear_database` has just put a counter of its own in the place of ours.
            _esper._entity_count = _GLOBALS[0]
        self._table().clear()


def _passed_on(method: str) -> Callable[..., Any]:
    return lambda self, *arguments: getattr(self._table(), method)(*arguments)


for _method in ("__contains__", "__delitem__", "__getitem__", "__iter__", "__len__", "__next__", "__setitem__"):
    setattr(_Global, _method, _passed_on(_method))

_GLOBALS = tuple(name != "cache_dirty" and _Global(name) for name in _Global.spare)


def make_current(world: "weakref.ref[Any]") -> None:
    """Have this thread's calls of esper reach the `tables` of a world."""
    this_thread.esper = _Global.latest = world
    if esper.current_world != NAME:
        with _switching:
            _esper._context_map[NAME] = _GLOBALS
            esper.switch_world(NAME)


class EntityTable(MutableMapping[int, Any]):
    """`esper._entities`: the components of each entity."""

    def __init__(self, world: Any) -> None:
        self._world = world

    def __getitem__(self, entity: int) -> "_ComponentsOf":
        if entity not in self._world:
            raise KeyError(entity)
        return _ComponentsOf(self._world, entity)

    def __setitem__(self, entity: int, components: dict[type, Any]) -> None:
        with self._world.lock:
            self._world.esper.enter([entity])
            self[entity].update(components)

    def __delitem__(self, entity: int) -> None:
        with self._world.lock:
            self._world.esper.drop(entity)

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._world.esper.entities))

    def __len__(self) -> int:
        return len(self._world.esper.entities)

    def clear(self) -> None:
        for entity in self:
            del self[entity]


class _ComponentsOf(MutableMapping[type, Any]):
    def __init__(self, world: Any, entity: int) -> None:
        self._world, self._entity = world, entity

    def __contains__(self, cls: object) -> bool:
        return self._world.has(self._entity, cls)

    def __getitem__(self, cls: type) -> Any:
        return self._world.get(self._entity, cls)

    def __setitem__(self, cls: type, component: Any) -> None:
        if isinstance(component, Proxy):
            self._world.add(self._entity, component._copy())
        elif not hasattr(cls, "__layout__"):
            self._world.esper.attach(self._entity, cls, component)
        elif isinstance(component, cls):
            self._world.add(self._entity, component)
        else:
            raise TypeError(f"a {type(component).__name__} cannot stand for the declared component {cls.__name__}")

    def __delitem__(self, cls: type) -> None:
        self._world.discard(self._entity, cls)

    def __iter__(self) -> Iterator[type]:
        return iter(self._world.components(self._entity))

    def __len__(self) -> int:
        return len(self._world.components(self._entity))

    def __bool__(self) -> bool:
        return True

    def pop(self, cls: type, /, *default: Any) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """A proxy would have nothing left to read, so a declared component comes out as a copy."""
        if default and cls not in self:
            return default[0]
        component = self[cls]._copy() if hasattr(cls, "__layout__") else self[cls]
        del self[cls]
        return component


class NoIndex:
    """`esper._components`, and each entry of it. The world keeps an index of its own, so esper's edits do nothing."""

    def _ignore(self, *_arguments: Any) -> "NoIndex":
        return self

    get = add = discard = clear = __getitem__ = __contains__ = _ignore


class QueryTable:
    """One of esper's caches of queries. It has every answer, in the order of ids, so esper never searches itself."""

    def __init__(self, world: Any) -> None:
        self._world, self._version, self._answers = world, None, dict[Any, list[Any]]()

    def get(self, query: type | tuple[type, ...]) -> list[Any]:
        if self._version == self._now() and (answer := self._answers.get(query)) is not None:
            return answer
        with self._world.lock:
            if self._version != self._now():
                self._answers, self._version = {}, self._now()
            ids, columns = self._match(query if isinstance(query, tuple) else (query,))
            found = zip(*columns, strict=True) if isinstance(query, tuple) else columns[0]
            answer = self._answers[query] = list(zip(ids, found, strict=True))
            return answer

    def _now(self) -> tuple[int, int]:
        return self._world.storage.version, self._world.esper.version

    def _match(self, classes: tuple[type, ...]) -> tuple[list[int], list[list[Any]]]:
        """The entities that have them all, and a list of those entities' components for each class."""
        world, plain = self._world, self._world.esper
        declared = [cls for cls in classes if hasattr(cls, "__layout__")]
        holders = [plain.holders.get(cls, set()) for cls in classes if cls not in declared]
        holders += [plain.entities.keys() & world.ids(*declared)] if declared else []
        ids = sorted(set.intersection(*holders)) if holders else []
        return ids, [[world.get(e, cls) if cls in declared else plain.entities[e][cls] for e in ids] for cls in classes]

    def clear(self) -> None:
        self._answers = {}
