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


class HolderTable:
    """`esper._components`: who has each class, by rising id. It follows from the entities, so edits do nothing."""

    def __init__(self, world: Any, cls: Any = None) -> None:
        """With a class, it is the entry for that one."""
        self._world, self._cls = world, cls

    def __getitem__(self, cls: type) -> "HolderTable":
        return HolderTable(self._world, cls)

    def __iter__(self) -> Iterator[int]:
        held = self._world.ids(self._cls) if hasattr(self._cls, "__layout__") else self._plain()
        return iter(sorted(self._world.esper.entities.keys() & held))

    def __len__(self) -> int:
        return len(self._world.rows(self._cls) if hasattr(self._cls, "__layout__") else self._plain())

    def _plain(self) -> set[int]:
        return self._world.esper.holders.get(self._cls, set())

    def _let_be(self, *_arguments: Any) -> bool:
        return True

    get = __getitem__
    add = discard = clear = __delitem__ = __contains__ = _let_be


class QueryCache(dict[Any, Any]):
    """Answers hold until an entity or a component comes or goes. esper's flag for that is shared between threads."""

    def __init__(self, world: Any) -> None:
        self._world, self._version = world, None

    def get(self, key: Any, /) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        if self._version != (version := (self._world.storage.version, self._world.esper.version)):
            self._version = version
            self.clear()
        return super().get(key)
