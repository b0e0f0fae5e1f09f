"""A record that lies in some bytes of another."""

from typing import Any, TypeVar

from llvmlite import ir
from numba.core import types
from numba.extending import lower_builtin, type_callable

from .pointers import ClassType

T = TypeVar("T")


def record_inside(outer: Any, offset: int, cls: type[T]) -> T:
    """The bytes of a stored record from an offset on, as a record of another class. Writes go to the outer one."""
    return outer.getfield(cls.__layout__.dtype, offset)  # pyright: ignore[reportAttributeAccessIssue]


@type_callable(record_inside)
def _type_record_inside(_context: Any) -> Any:
    return lambda outer, offset, cls: cls.layout.numba_type


@lower_builtin(record_inside, types.Record, types.Integer, ClassType)
def _record_inside(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    start = builder.gep(builder.bitcast(values[0], ir.IntType(8).as_pointer()), [values[1]])
    return builder.bitcast(start, context.get_value_type(signature.return_type))
