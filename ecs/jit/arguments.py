"""Makes the arguments of a call from Python safe for compiled code. It shapes no machine code."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, get_origin

import numpy as np

from ..declarations.symbols import symbol
from .annotations import array_of, is_like_first
from .fingerprint import is_ours


def converter(annotation: Any) -> Callable[[Any], Any]:
    """What checks one argument, and turns it into what an entry point takes on trust."""
    if array := array_of(annotation):
        return functools.partial(_as_array, *array)
    if annotation is int:
        return _as_integer
    if annotation in (float, bool):
        return annotation
    if isinstance(annotation, type) and hasattr(annotation, "_fields"):
        return functools.partial(_as_tuple, annotation)
    if layout := getattr(annotation, "__layout__", None):
        return functools.partial(_as_record if hasattr(layout, "dtype") else _as_pointer, annotation)
    return lambda value: value


def stays_in_python(kernel: Any, args: tuple[Any, ...]) -> bool:
    """Whether a call runs the kernel's source, and not its compiled form.

    So it is for our methods of a user's view: compiled, they would check nothing. And only the source can hand
    back a view, an iterator, or a record that is more than a copy.
    """
    result = kernel.hints.get("return")
    is_iterator = get_origin(result) is Iterator
    gives_a_view = is_iterator or is_like_first(result) or hasattr(result, "__layout__")
    for arg in args:
        if (context := getattr(arg, "context", None)) is not None:
            return (context.is_plain and is_ours(kernel)) or gives_a_view
    return is_iterator


def _as_integer(value: Any) -> int:
    return symbol(value) if isinstance(value, str) else int(value)


def _as_tuple(cls: Any, value: Any) -> Any:
    if type(value) is cls:
        return value
    if len(value) != len(cls._fields):
        raise TypeError(f"expected a {cls.__name__} of {len(cls._fields)} members, not {value!r}")
    return cls(*value)


def _as_record(cls: Any, value: Any) -> Any:
    if isinstance(value, cls):
        return cls.__layout__.pack(value)[0]
    if not (isinstance(value, np.void) and value.dtype == cls.__layout__.dtype):
        raise TypeError(f"expected a {cls.__name__}, not {value!r}")
    return value


def _as_pointer(cls: Any, value: Any) -> Any:
    if not (isinstance(value, cls) or (hasattr(value, "context") and hasattr(cls, "at"))):
        raise TypeError(f"expected a {cls.__name__}, not {value!r}")
    return value


def _as_array(dtype: np.dtype[Any], dimensions: int, value: Any) -> Any:
    array = np.ascontiguousarray(value, dtype)
    if array.ndim != dimensions:
        raise TypeError(f"expected an array of {dimensions} dimensions, not {array.ndim}")
    return array
