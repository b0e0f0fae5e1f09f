"""Objects that Python and kernels share: a few numbers and arrays behind one pointer."""

import functools
from enum import IntEnum
from typing import Any, ClassVar, get_origin, get_type_hints

import numpy as np

from ..jit import pointers
from ..jit.annotations import array_of
from . import slots
from .records import saved_name


class StructLayout:
    """Where each field of a struct class lies in its table of words."""

    def __init__(self, cls: type, placed: bool) -> None:
        self.cls, self.role = cls, "resource"
        self.name = saved_name(cls)
        hints = get_type_hints(cls, include_extras=True)
        self.hints = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}
        self.words: dict[str, int] = {}
        self.size = 0
        for name, hint in self.hints.items():
            if array := array_of(hint):
                field, size = _ArrayField(name, self.size, *array), 1 + array[1]
            elif hint in (int, float, bool) or (isinstance(hint, type) and issubclass(hint, IntEnum)):
                field, size = _NumberField(self.size, hint), 1
            elif isinstance(hint, type) and issubclass(hint, Struct):
                field, size = _StructField(name, self.size), 1
            else:
                continue  # Only Python sees it.
            setattr(cls, name, field)
            self.words[name] = self.size
            self.size += size
        kinds = [array_of(self.hints[name]) or self.hints[name].__name__ for name in self.words]
        key = f"{cls.__name__} {cls.__module__} {self.words} {kinds}"
        self.slot = slots.place(self, key) if placed else 0
        self.key = f"{key} {self.slot}"
        pointers.layouts[self.key] = self

    @functools.cached_property
    def numba_type(self) -> Any:
        return pointers.StructType(self.key)


class Struct:
    """Annotate fields as int, float, bool, an array or another struct; mark methods with `@kernel`.

    Kernels can change numbers and the contents of arrays. Snapshots hold every field that is not
    listed in `derived`; fields of other types are kept as JSON.
    """

    __layout__: ClassVar[StructLayout]
    derived: ClassVar[tuple[str, ...]] = ()
    # For arrays with room to spare: the field that says how much of each is in use.
    filled: ClassVar[dict[str, str]] = {}
    engine_only: ClassVar[bool | tuple[str, ...]] = True  # It counts only in the engine's own classes.
    is_per_thread: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        cls.__layout__ = StructLayout(cls, placed=any(base.__name__ == "Resource" for base in cls.__mro__[1:]))

    def __new__(cls, *_args: Any, **_keywords: Any) -> Any:
        self = super().__new__(cls)
        table = np.zeros(cls.__layout__.size + 1, np.int64)
        vars(self).update(address=table.ctypes.data, _integers=table.data, _floats=table.view(np.float64).data)
        return self

    def restored(self, world: Any) -> None:
        """Rebuild what is derived, after the other fields were put back from a snapshot."""


class Resource(Struct):
    """A struct of which a world has one. Systems and views ask for it by its class.

        class Wind(Resource):
            speed: float

    Fields are numbers or arrays, and are saved. `sim.world.resource(Wind)` gives the instance, and makes it with no
    arguments if there is none. Code that may run on threads can only read it.
    """

    def check(self, world: Any) -> None:
        """After a load, raise `InputError` for whatever would lead a kernel astray.

        The arrays of an engine's resource that does not have this must have the shapes of a new one's.
        """

    def reserve(self, rows: int) -> None:
        """Make room for a world of this many rows. A system can spawn in mid-tick, so keep what is still to be read."""

    def rows_moved(self) -> None:
        """Forget anything that is kept by row."""


class Cache(Resource):
    """A resource that follows from other state, and so stays out of snapshots."""


class Scratch(Cache):
    """Working space. Each thread has its own, and nothing in it outlives a call."""

    is_per_thread = True


class _NumberField:
    def __init__(self, index: int, kind: type) -> None:
        self.index, self.kind = index, kind
        self.view = "_floats" if kind is float else "_integers"

    def __get__(self, struct: Any, owner: type) -> Any:
        return self if struct is None else self.kind(struct.__dict__[self.view][self.index])

    def __set__(self, struct: Any, value: Any) -> None:
        struct.__dict__[self.view][self.index] = self.kind(value)


class _ArrayField:
    def __init__(self, name: str, index: int, dtype: np.dtype[Any], dimensions: int) -> None:
        self.name, self.index, self.dtype, self.dimensions = name, index, dtype, dimensions

    def __set__(self, struct: Any, value: Any) -> None:
        array = np.ascontiguousarray(value, self.dtype)
        if array.ndim != self.dimensions:
            raise TypeError(f"{self.name} must have {self.dimensions} dimensions, not {array.ndim}")
        struct.__dict__[self.name] = array
        for offset, word in enumerate((array.ctypes.data, *array.shape)):
            struct._integers[self.index + offset] = word


class _StructField:
    def __init__(self, name: str, index: int) -> None:
        self.name, self.index = name, index

    def __set__(self, struct: Any, value: Any) -> None:
        struct.__dict__[self.name] = value
        struct._integers[self.index] = value.address
