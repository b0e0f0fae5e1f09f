"""An entity as kernels see it: a row, through which every component and resource can be reached."""

import ctypes
import functools
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, get_origin, get_type_hints

import numpy as np

from .declarations.fields import Int32
from .declarations.records import component, event, layout_of, record, request
from .declarations.structs import Cache, Resource
from .jit import pointers
from .jit.annotations import Array
from .jit.kernel import Kernel, addressed, kernel
from .random import mix

T = TypeVar("T")

NOBODY = 0
"""The id that no entity has, for a field that names nobody. Real ids start at 1."""
NO_ROW = 2**31 - 1  # Not -1, which would quietly index the last row.


@component
class Identity:
    """Which entity a row holds, and how far it is into its random numbers."""

    engine_only = True

    id: int = NOBODY
    stream: int = 0  # the key of its latest draws
    draws: Int32 = 0
    key: int = 0  # a hash of the seed, the stream and the id, which is kept for the next draw; or 0


@request
class Removal:
    """Take an entity out of the world as the tick ends."""

    entity: int = NOBODY


@event
class Spawned:
    """An entity entered the world."""

    entity: int = NOBODY


@event
class Removed:
    """An entity left the world."""

    entity: int = NOBODY


@record
class Callback:
    """A kernel that is chosen at run time, and the record that it gets as its first argument."""

    address: int = 0
    settings: int = 0


class Clock(Resource):
    """The tick, and the keys that make its random numbers."""

    tick: int
    seed: int
    stream: int  # set by the schedule: the symbol of the running system
    derived = ("stream",)


class RowIndex(Cache):
    """Finds the row of an id: a hash table whose chains run through the rows."""

    first: Array[np.int32]
    following: Array[np.int32]

    def reserve(self, rows: int) -> None:
        self.first = np.full(rows * 2, NO_ROW)
        self.following = np.zeros(rows, np.int32)


class ViewLayout:
    """The components and resources that an entity class names."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        hints = get_type_hints(cls)
        self.hints = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}
        members = [hint for name, hint in self.hints.items() if name != "row"]
        self.resources = [member for member in members if issubclass(member, Resource)]
        self.components = [member for member in members if member not in self.resources]
        self.key = f"{cls.__name__} {cls.__module__} {[(name, hint.__name__) for name, hint in self.hints.items()]}"
        pointers.layouts[self.key] = self
        for name, member in vars(cls).items():
            if isinstance(member, property) and isinstance(member.fget, Kernel):
                member.fget.__set_name__(cls, name)

    @functools.cached_property
    def numba_type(self) -> Any:
        return pointers.EntityPointerType(self.key)


class Entity:
    """One row of a world. It is valid until the tick ends, since rows move; store `id` instead.

    A subclass is a view: each attribute annotated with a component is that entity's record, and each
    one annotated with a resource is the world's.
    """

    __layout__: ClassVar[ViewLayout]

    row: int
    identity: Identity
    clock: Clock
    row_index: RowIndex

    def __init_subclass__(cls) -> None:
        cls.__layout__ = ViewLayout(cls)

    def __init__(self, context: Any, row: int = NO_ROW) -> None:
        self.context, self.address, self.row = context, context.address, row

    # Compiled code has its own form of the methods down to `call`: see jit/pointers.py.

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            member = self.__layout__.hints.get(name)
            if member is None:
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
            return self.context.resources[member] if issubclass(member, Resource) else self.get(member)

    def at(self, row: int) -> Self:
        """The same view of another row."""
        return type(self)(self.context, int(row))

    __getitem__ = at

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id if self.exists else 'that does not exist'}>"

    def has(self, component: type) -> bool:
        """Whether the entity has a component."""
        if not 0 <= self.row < self.context.storage.count:
            raise IndexError(pointers.NO_ENTITY)
        return bool(self.context.storage.tables[layout_of(component).slot].present[self.row])

    def get(self, component: type[T]) -> T:
        """The entity's record of a component that it has."""
        if not self.has(component):
            raise KeyError(pointers.lacking(component))
        storage, layout = self.context.storage, layout_of(component)
        is_lent = storage.watch.is_user_running and component is not Identity  # Only the methods here use that.
        return (storage.lend(layout, self.row) if is_lent else storage.tables[layout.slot]).records[self.row]

    def emit(self, kind: type[T]) -> T:
        """Queue an event or a request, and return it to be filled in."""
        return self.context.queue(layout_of(kind)).append(layout_of(kind).blank)[0]

    def peek(self, slot: int, size: int, offset: int) -> int:
        """Eight raw bytes of a record whose class is known only at run time. Slot + 1 gives its presence."""
        return ctypes.c_int64.from_address(self.context.words[slot] + self.row * int(size) + int(offset)).value

    def call(self, callback: Callback, *args: Any) -> float:
        """Run `callback(settings, self, *args)`, which returns a float."""
        function: Any = addressed[callback.address]
        if not isinstance(function, Kernel):
            return function(callback.settings, self, *args)
        view = function.hints[list(function.signature.parameters)[1]]
        return function(bound_settings[callback.settings][0], view(self.context, self.row), *args)

    @property
    @kernel
    def id(self) -> int:
        """The number that stands for it for as long as it is in the world. `find` turns that back into a view."""
        return self.identity.id

    @property
    @kernel
    def exists(self) -> bool:
        """False for what `find` returns when it finds nothing."""
        return self.row != NO_ROW

    @kernel
    def find(self, entity: int) -> Self:
        """The entity with an id. Ask whether it `exists` before using it."""
        index = self.row_index
        row = index.first[entity & (len(index.first) - 1)]
        while row != NO_ROW and self.at(row).identity.id != entity:
            row = index.following[row]
        return self.at(row)

    @kernel
    def random(self) -> float:
        """The entity's next random number, from 0 up to 1."""
        return self.luck() / 2**32

    @kernel
    def luck(self) -> int:
        """The entity's next 32 random bits: a hash of seed, tick, system, id and draw."""
        clock, identity = self.clock, self.identity
        stream = clock.tick << 31 | clock.stream
        if identity.stream != stream:
            identity.stream, identity.draws, identity.key = stream, 0, 0
        if not identity.key:
            identity.key = mix(mix(mix(clock.seed, clock.tick), clock.stream), identity.id)
        identity.draws += 1
        return mix(identity.key, identity.draws)

    @kernel
    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random() < probability

    @kernel
    def between(self, low: int, high: int) -> int:
        """A random whole number, ends included."""
        return low + int(self.random() * (high - low + 1))

    @kernel
    def remove(self) -> None:
        """Leave the world as the tick ends."""
        self.emit(Removal).entity = self.id


Entity.__layout__ = ViewLayout(Entity)

# The settings of every callback, by address. Equal settings are stored once, for the life of the process.
bound_settings: dict[int, Any] = {}
_addresses: dict[tuple[str, bytes], int] = {}


def bind(function: Kernel, settings: Any) -> Callback:
    """A callback that runs a kernel with a record as its first argument."""
    return Callback(function.address, store_settings(settings))


def store_settings(settings: Any) -> int:
    """The address of a lasting copy of a record, for a callback."""
    layout = layout_of(settings)
    packed = layout.pack(settings)
    address = _addresses.setdefault((layout.key, packed.tobytes()), packed.ctypes.data)
    bound_settings.setdefault(address, packed)
    return address


@kernel
def index_rows(entities: Entity, rows: Array[np.int32]) -> None:
    index = entities.row_index
    for row in rows:
        bucket = entities.at(row).identity.id & (len(index.first) - 1)
        index.following[row] = index.first[bucket]
        index.first[bucket] = row


@kernel
def unindex_rows(entities: Entity, rows: Array[np.int32]) -> None:
    index = entities.row_index
    for row in rows:
        links, link = index.first, entities.at(row).identity.id & (len(index.first) - 1)
        while links[link] != row:
            links, link = index.following, links[link]
        links[link] = index.following[row]
