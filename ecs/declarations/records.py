"""Plain data declared once. Storage, checks, snapshots and kernel types all follow from the class."""

import dataclasses
import functools
import mmap
import sys
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any, TypeVar, dataclass_transform, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, unknown
from ..jit import pointers
from ..jit.fingerprint import is_ours, is_users
from ..threading.locking import this_thread
from . import slots
from .fields import Field, is_engine_only
from .symbols import shown, text_of

T = TypeVar("T")

# The newest component of each name, for files that ask for one.
components: dict[str, type] = {}

_LARGE = 2**18  # bytes
_AS_PYTHON: dict[type, Any] = {np.float64: float, np.float32: float, np.bool_: bool, np.int32: lambda n: shown(int(n))}
_AS_PYTHON |= dict.fromkeys((np.int8, np.int16, np.int64, np.uint8, np.uint16, np.uint32), int)

running_fact = ContextVar("running_fact", default="")  # one in plain Python
_engine_only: dict[np.dtype[Any], dict[str, str]] = {}  # the labels of such fields


def untouched(count: int, dtype: Any) -> Any:
    """Zeros that take no memory until they are written. `np.zeros` may be handed used memory, and clears it."""
    size = count * np.dtype(dtype).itemsize
    if size < _LARGE:
        return np.zeros(count, dtype)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype)


def prefer_huge_pages(array: Any) -> None:
    """For an `untouched` array that will be filled from its start. That saves a crowd 3% of its tick."""
    memory = getattr(array.base, "obj", None)
    if isinstance(memory, mmap.mmap) and sys.platform == "linux":
        with suppress(OSError):  # A kernel can be built without them.
            memory.madvise(mmap.MADV_HUGEPAGE)


def enlarged(array: Any, count: int) -> Any:
    """A longer array that begins with this one's content."""
    longer = untouched(max(count, len(array)), array.dtype)
    prefer_huge_pages(longer)
    longer[: len(array)] = array
    return longer


def saved_name(cls: type) -> str:
    """A class's name in snapshots. One that was renamed says `saved_as = "OldName"`, so that saves still find it."""
    name = vars(cls).get("saved_as", cls.__name__)
    return name if is_ours(cls) else f"user.{name}"  # A user's class cannot take the place of one of ours.


def components_by_any_name() -> dict[str, type]:
    """With the old names of those that were renamed, since a save holds its mobs' TOML as it was."""
    return {vars(cls).get("saved_as", name): cls for name, cls in components.items()} | components


class StoredRecord(np.record):  # pyright: ignore[reportIncompatibleVariableOverride]
    """One record as plain Python sees it. Its fields come before numpy's own names, such as `item` and `size`.

    Numbers come out as Python's, since numpy's would overflow and round where those of compiled code do not.
    """

    def __getattribute__(self, name: str) -> Any:
        dtype = np.void.__getattribute__(self, "dtype")
        if name not in dtype.fields:
            return np.void.__getattribute__(self, name)
        value: Any = np.void.__getitem__(self, name)
        if convert := _AS_PYTHON.get(type(value)):
            return convert(value)
        if isinstance(value, np.ndarray) and name in _engine_only.get(dtype, ()) and _is_users_hook():
            value.flags.writeable = False
        return value

    def __setattr__(self, name: Any, value: Any) -> None:
        dtype = np.void.__getattribute__(self, "dtype")
        if running_fact.get():
            raise InputError(f"the fact {running_fact.get()} sets {name}, but a fact must change nothing")
        if name in _engine_only.get(dtype, ()) and _is_users_hook():
            raise InputError(f"only the engine may write {_engine_only[dtype][name]}")
        if isinstance(name, str) and name not in dtype.fields:
            raise AttributeError(str(unknown("field", name, dtype.names)))
        if isinstance(value, float | np.floating) and value % 1 and dtype[name].base.kind in "iu":
            raise InputError(f"{name} is an int, and would cut {value} short; use int(), round() or a float")
        np.void.__setitem__(self, name, value)

    __setitem__ = __setattr__  # pyright: ignore[reportAssignmentType]
    __repr__ = __str__ = text_of  # pyright: ignore[reportAssignmentType]


def _is_users_hook() -> bool:
    """Whether a record is being used by a user's own line, while a kernel of ours waits to go on with it."""
    return this_thread.hooks > 0 and is_users(SimpleNamespace(__globals__=sys._getframe(2).f_globals))


class RecordLayout:
    """How a record class is stored."""

    def __init__(self, cls: type, role: str) -> None:
        self.cls, self.role = cls, role
        self.name = saved_name(cls)
        self.hints = get_type_hints(cls, include_extras=True)
        self.fields = {f.name: Field(cls.__name__, f, self.hints[f.name]) for f in dataclasses.fields(cls)}
        # Packed, since padding would carry stray bytes into the state hash. A tag has one byte.
        members = [(name, field.dtype) for name, field in self.fields.items()] or [("_tag", np.int8)]
        self.dtype = np.dtype((StoredRecord, members))
        if locked := {name: field.label for name, field in self.fields.items() if is_engine_only(cls, name)}:
            _engine_only[self.dtype] = locked
        # numpy copies records field by field, and raw bytes many times faster.
        self.raw = np.dtype((np.void, self.dtype.itemsize))
        key = f"{cls.__name__} {cls.__module__} {self.dtype}"
        self.slot = 0 if role == "record" else slots.place(self, key)
        self.key = f"{key} {self.slot}"
        pointers.layouts[self.key] = self
        pointers.name_in_kernels(cls, self.key)

    @functools.cached_property
    def numba_type(self) -> Any:
        return numba.from_dtype(self.dtype)

    @functools.cached_property
    def blank(self) -> NDArray[Any]:
        """One record of defaults, and of zeros where the class gives none."""
        declared = dataclasses.fields(self.cls)
        return self.pack({f.name: f.default for f in declared if f.default is not dataclasses.MISSING})

    def pack(self, values: Any, defaults: bool = False) -> NDArray[Any]:
        """An array of one record, from an instance of the class or a dict of its fields."""
        packed = self.blank.copy() if defaults else np.zeros(1, self.dtype)
        for name, value in (values if isinstance(values, dict) else vars(values)).items():
            field = self.fields[name]
            if field.length:
                if len(value):
                    packed[name][0, : len(value)] = value
            elif hasattr(value, "__layout__"):
                packed[name] = value.__layout__.pack(value)
            elif value is not None:
                packed[name] = field.encode(value)
        return packed

    def zeros(self, count: int) -> Any:
        """An array of records with every byte 0."""
        return untouched(count, self.dtype)

    def pack_all(self, instances: Iterable[Any]) -> Any:
        """An array of records, from instances of the class."""
        return np.frombuffer(bytearray().join(self.pack(instance).tobytes() for instance in instances), self.dtype)

    def unpack(self, stored: Any) -> Any:
        """An instance of the class, from one stored record."""
        return self.cls(**{name: field.decode(stored[name]) for name, field in self.fields.items()})


def layout_of(cls: Any) -> RecordLayout:
    """The layout of a record class or of its instance."""
    return cls.__layout__


def record_array(cls: type, count: int) -> Any:
    """An array of records with every byte 0, for a `Column` field of a resource. It takes memory as it is written.

        class Trails(Resource):
            marks: Column[Mark]

            def __init__(self) -> None:
                self.marks = record_array(Mark, 4096)

    Args:
        cls: A class that is declared with `@record`.
        count: The length of the array.
    """
    return layout_of(cls).zeros(count)


def _declare(cls: type[T], role: str) -> type[T]:
    declared: Any = dataclasses.dataclass(cls)
    declared.__layout__ = RecordLayout(declared, role)
    return declared


@dataclass_transform()
def record(cls: type[T]) -> type[T]:
    """Declare plain data for use inside components and resources. Its fields are as for `@component`."""
    return _declare(cls, "record")


@dataclass_transform()
def component(cls: type[T]) -> type[T]:
    """Declare data that entities can have. It is stored as one record array, indexed by row, and is saved.

        @component
        class Hunger:
            level: float = 1.0

    Raises:
        TypeError: A field is not an int, a float, a bool, an `IntEnum`, a `Symbol`, a `@record` or a `fixed` array.
    """
    if is_ours(components.get(cls.__name__, cls)) or not is_ours(cls):
        components[cls.__name__] = cls
    return _declare(cls, "component")


@dataclass_transform()
def event(cls: type[T]) -> type[T]:
    """Declare news. Listeners hear it as the tick ends, and systems read it during the next.

    Its fields are as for `@component`. Send one with `mob.emit(Rang).loudness = 3` in a kernel, or with
    `world.emit(Rang(3))`. A system reads them through a parameter annotated `Events[Rang]`.
    """
    return _declare(cls, "event")


@dataclass_transform()
def request(cls: type[T]) -> type[T]:
    """Declare work for another system. It waits, in order, until that system takes it.

    Its fields are as for `@component`. This is how code on threads changes another entity:

        @request
        class Feed:
            entity: int = NOBODY

        mob.emit(Feed).entity = other.id  # in a behaviour

        @system(Phase.LIFE)
        def feed(requests: Requests[Feed], mobs: Column[Mob]) -> None:
            for wish in requests:
                if mobs.find(wish.entity).exists:
                    mobs.find(wish.entity).get(Hunger).level = 1.0
    """
    return _declare(cls, "request")
