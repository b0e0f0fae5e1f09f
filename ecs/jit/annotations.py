"""The annotations that kernels understand, and the numba type of each."""

from collections.abc import Iterator
from enum import EnumType, IntEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, Self, TypeAlias, TypeVar, get_args, get_origin, overload

import numba
import numpy as np
from numba.core import types
from numpy.typing import NDArray

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)

# Types are pickled with cached code, so they hold a key into this and not the layout itself.
layouts: dict[str, Any] = {}


class Dimensions(int):
    """Marks an annotation as an array with this many axes."""


if TYPE_CHECKING:
    # numpy's stubs cannot tell that a whole index gives a number, which is all that kernels do with arrays.
    Array: TypeAlias = Annotated[Any, Scalar]
    """The annotation of an array with one axis, such as `Array[np.float32]`. In a component, pair it with `fixed`."""
    Array2: TypeAlias = Annotated[Any, Scalar]
    Array3: TypeAlias = Annotated[Any, Scalar]
else:
    # Not `NDArray`, which newer versions of numpy make an alias that does not expand.
    Array, Array2, Array3 = (Annotated[np.ndarray[Any, np.dtype[Scalar]], Dimensions(axes)] for axes in (1, 2, 3))


class Column(Generic[T]):
    """An array of records. As a system's parameter: one component, or one view, for every row."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> T: ...
        @overload
        def __getitem__(self, index: str | slice | NDArray[Any]) -> Any: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: Any, value: Any) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...


def array_of(annotation: Any) -> tuple[np.dtype[Any], int] | None:
    """The dtype and the number of axes, if the annotation names an array."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        for mark in arguments[1:]:
            if isinstance(mark, Dimensions):
                return np.dtype(get_args(get_args(arguments[0])[1])[0]), int(mark)
        return array_of(arguments[0])
    if isinstance(origin, type) and issubclass(origin, Column):
        dtype = getattr(getattr(arguments[0], "__layout__", None), "dtype", None)
        return None if dtype is None else (dtype, 1)
    return None


def is_like_first(annotation: Any) -> bool:
    """Whether a result is the same view as the first argument: `Self`, or a `TypeVar` that is bound to a view."""
    return annotation is Self or isinstance(annotation, TypeVar)


def is_entity(kind: Any) -> bool:
    """Whether a numba type is that of an `Entity`, or of a view."""
    return hasattr(getattr(kind, "layout", None), "components")


def numba_type(annotation: Any) -> Any:
    """The one numba type that an annotation stands for, or None if kernels have no such type."""
    if array := array_of(annotation):
        return types.Array(numba.from_dtype(array[0]), array[1], "C")
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated or origin is Column:
        return numba_type(arguments[0])
    if origin is tuple:
        return types.Tuple([numba_type(member) for member in arguments])
    if annotation is None or annotation is type(None):
        return types.none
    if origin is not None or not isinstance(annotation, type):
        return None
    if hasattr(annotation, "__layout__"):
        return annotation.__layout__.numba_type  # pyright: ignore[reportAttributeAccessIssue]
    if issubclass(annotation, tuple) and hasattr(annotation, "_fields"):
        hints = annotation.__annotations__.values()
        # A tuple's members are never cast, so here an enum keeps its own type.
        members = [numba.typeof(next(iter(h))) if isinstance(h, EnumType) else numba_type(h) for h in hints]
        return types.BaseTuple.from_types(members, annotation)
    if issubclass(annotation, IntEnum):
        return types.int64
    return {bool: types.boolean, int: types.int64, float: types.float64}.get(annotation)
