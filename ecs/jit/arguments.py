"""Makes the arguments of a call from Python safe for compiled code. It shapes no machine code."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .annotations import array_of


def converter(annotation: Any) -> Callable[[Any], Any]:
    """What checks one argument, and turns it into what an entry point takes on trust."""
    if array := array_of(annotation):
        return functools.partial(_as_array, *array)
    return annotation if annotation in (int, float, bool) else lambda value: value


def stays_in_python(kernel: Any, args: tuple[Any, ...]) -> bool:
    """Whether a call runs the kernel's source, and not its compiled form."""
    return False


def _as_array(dtype: np.dtype[Any], dimensions: int, value: Any) -> Any:
    array = np.ascontiguousarray(value, dtype)
    if array.ndim != dimensions:
        raise TypeError(f"expected an array of {dimensions} dimensions, not {array.ndim}")
    return array
