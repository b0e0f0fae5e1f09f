"""Asks the processor for memory before it is needed. In a crowd, waiting for it is a fifth of a tick."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from .annotations import Array
from .kernel import kernel

_LEAD = 6  # rows


def prefetch(source: Any, index: int = 0) -> None:
    """Start to fetch the beginning of a record, or an element of a flat array. The index need not be in range."""


@kernel
def upcoming(rows: Array[np.int32], index: int) -> int:
    """The row whose turn comes about when what is asked for now has arrived."""
    return rows[min(index + _LEAD, len(rows) - 1)]


@type_callable(prefetch)
def _type_prefetch(_context: Any) -> Any:
    return lambda source, index=None: types.none


@lower_builtin(prefetch, types.Record)
@lower_builtin(prefetch, types.Array, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address, kind = values[0], signature.args[0]
    if isinstance(kind, types.Array):
        index = context.cast(builder, values[1], signature.args[1], types.intp)
        address = builder.gep(context.make_array(kind)(context, builder, address).data, [index])
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    to_read, to_keep, as_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), to_read, to_keep, as_data])
    return context.get_dummy_value()
