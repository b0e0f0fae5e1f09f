"""A system is a function whose annotations say what it needs."""

import functools
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias, get_args, get_origin
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from .declarations.structs import Resource
from .declarations.symbols import symbol
from .entity import Entity
from .jit.annotations import Array, Column
from .jit.checks.access import Scope
from .jit.kernel import Kernel
from .jit.reports import KernelError, report
from .queues import Events, Requests
from .storage import Slots
from .world import World, slots_of

if TYPE_CHECKING:

    class Rows:
        """As a system's parameter: the rows that have every component that its columns name."""

        def __iter__(self) -> Iterator[int]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __len__(self) -> int: ...

else:
    Rows = Array[np.int32]


class Phase(IntEnum):
    """The parts of a tick, in order."""

    INPUT = 0
    SENSE = 1
    SELECT = 2
    NAVIGATE = 3
    PHYSICS = 4
    LIFE = 5
    RENDER = 6


Neighbours: TypeAlias = "System | str | Iterable[System | str]"
Excluded: TypeAlias = type | Iterable[type]

# The newest system of each name, for saves that ask for one.
declared: "WeakValueDictionary[str, System]" = WeakValueDictionary()


class AnnotationError(KernelError, TypeError):
    """A system asks for something that the engine cannot give."""


class System:
    """A function, when it runs, and what it is given."""

    def __init__(
        self,
        function: Callable[..., None],
        phase: Phase,
        before: Neighbours = (),
        after: Neighbours = (),
        every: int = 1,
        threads: bool = False,
        checked: bool | None = None,
        without: Excluded = (),
        replaces: "System | str | None" = None,
        precompile: bool = True,
    ) -> None:
        if every < 1:
            raise ValueError(f"every must be 1 or more, not {every}")
        self.__doc__ = function.__doc__
        self.function, self.phase, self.every, self.threads = function, phase, every, threads
        self.before, self.after = _listed(before), _listed(after)
        self.without = [without] if isinstance(without, type) else list(without)
        for cls in self.without:
            if getattr(getattr(cls, "__layout__", None), "role", None) != "component":
                raise TypeError(f"`without` takes classes declared with @component, not {cls!r}")
        self.replaces = replaces.name if isinstance(replaces, System) else replaces
        self.precompile = precompile
        self.name: str = function.__name__
        self.stream = symbol(self.name)
        self.kernel = Kernel(function, checked)
        self.kernel.scope = Scope.OWN_ENTITY if threads else Scope.WORLD
        declared[self.name] = self

    def __repr__(self) -> str:
        return f"<system {self.name} in {self.phase.name}>"

    @functools.cached_property
    def needs(self) -> list[tuple[Any, Any]]:
        """For each parameter, what sort of thing it is, and of which class."""
        return [self._need(name) for name in self.kernel.signature.parameters]

    @functools.cached_property
    def is_compiled(self) -> bool:
        return all(sort is not World for sort, _ in self.needs) and not self.kernel.is_python

    @functools.cached_property
    def components(self) -> list[type]:
        """What a row must have to be one of the system's rows."""
        views = [cls.__layout__.components for sort, cls in self.needs if sort is Entity]
        return [cls for sort, cls in self.needs if sort is Column] + [cls for view in views for cls in view]

    @functools.cached_property
    def takes(self) -> set[type]:
        """The kinds of request that it answers."""
        return {cls for sort, cls in self.needs if sort is Requests}

    @functools.cached_property
    def _query(self) -> tuple[Slots, Slots]:
        return slots_of(*self.components), slots_of(*self.without)

    def rows(self, world: World) -> NDArray[np.int32]:
        return world.storage.rows(*self._query)

    def _need(self, name: str) -> tuple[Any, Any]:
        hint = self.kernel.hints.get(name)
        origin, (cls, *_) = get_origin(hint), get_args(hint) or (hint,)
        role = getattr(getattr(cls, "__layout__", None), "role", None)
        if hint is World or hint == Rows:
            return hint, None
        if origin is Column and isinstance(cls, type) and issubclass(cls, Entity):
            return Entity, cls
        if (origin, role) in ((Column, "component"), (Events, "event"), (Requests, "request")):
            return origin, cls
        if origin is None and isinstance(cls, type) and issubclass(cls, Resource):
            return Resource, cls
        cause = (
            f"its parameter {name} must be annotated with Rows, Column[a component], Column[a view], "
            "Events[an event], Requests[a request], a resource, or World"
        )
        raise AnnotationError(report(self.function, cause))


def system(
    phase: Phase,
    *,
    before: Neighbours = (),
    after: Neighbours = (),
    every: int = 1,
    threads: bool = False,
    checked: bool | None = None,
    without: Excluded = (),
    replaces: System | str | None = None,
    precompile: bool = True,
) -> Callable[[Callable[..., None]], System]:
    """Declare a system. It is compiled, unless it asks for the `World`.

        @system(Phase.LIFE, every=20)
        def heal(rows: Rows, health: Column[Health]) -> None:
            for row in rows:
                health[row].points = min(health[row].points + 1, health[row].maximum)

    Args:
        phase: The part of the tick that it runs in.
        before: Systems, or their names, that it must run before. Otherwise the order is that of adding.
        after: Those that it must run after.
        every: It runs once in this many ticks.
        threads: Share the rows among the simulation's threads. It may then write only to the row in hand. If it reads
            what it writes, in other rows, it is kept on one thread.
        checked: False turns off bounds checks, and allocation with them.
        without: Leave out the rows that have this component, or any of these.
        replaces: A system, or its name, whose place this one takes when it is added.
        precompile: With False it is compiled when it first has work, and not as a scene starts.

    Raises:
        KernelError: Before its first tick, if it does not compile or writes what it may not.
        TypeError: `phase` is not a `Phase`, or `without` is not a component.
        ValueError: `every` is less than 1.
    """
    if not isinstance(phase, Phase):
        raise TypeError("a system needs a phase, as in @system(Phase.LIFE)")
    return lambda function: System(
        function, phase, before, after, every, threads, checked, without, replaces, precompile
    )


def _listed(neighbours: Neighbours) -> list[System | str]:
    return [neighbours] if isinstance(neighbours, System | str) else list(neighbours)
