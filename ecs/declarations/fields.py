"""The types that a record's fields can have, and how each looks from Python."""

import dataclasses
import math
import operator
import sys
from enum import IntEnum
from typing import Annotated, Any, TypeAlias, get_args, get_origin

import numpy as np
from annotated_types import Interval

from ..errors import InputError, unknown
from ..jit.annotations import array_of
from ..jit.fingerprint import is_ours
from .symbols import symbol, symbol_name


class Named:
    """Marks an integer field that holds a symbol. Python reads and writes it as a string."""


Int8: TypeAlias = Annotated[int, np.int8]
"""A field that is a whole number in one byte, from -127 to 127. A plain `int` takes eight bytes."""
Int16: TypeAlias = Annotated[int, np.int16]
"""A field that is a whole number in two bytes, from -32,767 to 32,767."""
Int32: TypeAlias = Annotated[int, np.int32]
"""A field that is a whole number in four bytes, up to about two billion either way."""
Float32: TypeAlias = Annotated[float, np.float32]
"""A field that is a number in four bytes, with about seven digits. A plain `float` takes eight bytes."""
Symbol: TypeAlias = Annotated[int, np.int32, Named]
"""A field that holds a name. Python and TOML see a string, and kernels see the number that `symbol` gives."""

_PLAIN: dict[Any, Any] = {bool: np.bool_, int: np.int64, float: np.float64}


def fixed(length: int) -> Any:
    """The default of a component's field that is an array of `length` numbers or records, all zeros at first.

    @component
    class Trail:
        heights: Array[np.float32] = fixed(8)
    """
    return dataclasses.field(default=(), metadata={"length": length})


def is_engine_only(cls: type, name: str) -> bool:
    """Whether our kernels trust a field, so that users' may not write it. A class lists these, or says True for all."""
    marked: Any = getattr(cls, "engine_only", ())
    return is_ours(cls) and (marked is True or name in marked)


class Field:
    """One field of a record: its storage, and the checks on what Python writes to it."""

    def __init__(self, owner: str, declared: dataclasses.Field[Any], hint: Any) -> None:
        self.name = declared.name
        self.label = f"{owner}.{declared.name}"
        self.hint = hint
        self.base, *self.marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
        self.length: int = declared.metadata.get("length", 0)
        self.is_enum = isinstance(self.base, type) and issubclass(self.base, IntEnum)
        self._members: Any = getattr(self.base, "__members__", {})
        self.dtype = self._storage()
        self.is_scalar = self.dtype.kind != "V"
        limit = np.iinfo(self.dtype).max if self.dtype.kind == "i" else math.inf
        self.low: Any = -limit
        self.high: Any = limit
        self._most = float(np.finfo(self.dtype).max) if self.dtype.kind == "f" else limit  # that it can store
        for mark in self.marks:
            if isinstance(mark, Interval):
                self.low = self.low if mark.ge is None else mark.ge
                self.high = self.high if mark.le is None else mark.le

    def _storage(self) -> np.dtype[Any]:
        if (array := array_of(self.hint)) and self.length:
            return np.dtype((array[0], (self.length,)))
        if hasattr(self.base, "__layout__"):
            return self.base.__layout__.dtype
        for mark in self.marks:
            if isinstance(mark, type) and issubclass(mark, np.generic):
                return np.dtype(mark)
        if self.is_enum or self.base in _PLAIN:
            return np.dtype(np.int8 if self.is_enum else _PLAIN[self.base])
        raise TypeError(
            f"{self.label} must be an int, float, bool, IntEnum, Symbol, record or fixed() array. "
            "For other Python values, attach a plain object with world.add()"
        )

    def encode(self, value: Any) -> Any:
        """Check a Python value and return what is stored for it."""
        if not self.is_scalar:
            return value
        if isinstance(value, str) and Named in self.marks:
            return symbol(value)
        if isinstance(value, str) and self.is_enum:
            if value.upper() not in self.base.__members__:
                raise unknown(self.base.__name__.lower(), value, map(str.lower, self.base.__members__))
            return self.base[value.upper()]
        try:
            number = float(value) if self.base is float and not isinstance(value, str) else whole(value)
        except (TypeError, OverflowError):
            raise InputError(f"{self.label} must be {self.base.__name__}, not {value!r}") from None
        low, high = max(self.low, -self._most), min(self.high, self._most)
        if not low <= number <= high:
            within = f" from {low} to {high}" if high < sys.float_info.max else ""
            raise InputError(f"{self.label} must be a finite number{within}, not {value!r:.100}")
        if self.is_enum and number not in self._members.values():
            raise InputError(f"{self.label} must be one of {', '.join(self._members).lower()}, not {value!r}")
        return number

    def decode(self, stored: Any) -> Any:
        """What Python sees for a stored value."""
        if not self.is_scalar:
            return stored
        if Named in self.marks:
            return symbol_name(stored)
        return self.base(stored)


def whole(value: Any) -> int:
    """An int from anything that is a whole number, 2.0 included."""
    exact = isinstance(value, np.bool_) or (isinstance(value, float) and value.is_integer())
    return operator.index(int(value) if exact else value)  # pyright: ignore[reportArgumentType]
