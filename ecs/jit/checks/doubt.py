"""A flag that users' kernels raise when they store a number that may be out of its field's range.

So a column need be checked only after that. Reading all of it after each run would triple a light system's time.
"""

import ctypes
import threading
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils, types

from ..annotations import layouts
from ..fingerprint import is_ours

_NAME = "mobkit_doubt"
_LARGEST = 1e300  # of any number in a save

_flag, _doubts, _counting = ctypes.c_int8(), 0, threading.Lock()
llvm.add_symbol(_NAME, ctypes.addressof(_flag))


def count_doubts() -> int:
    """How often the flag has been found raised. All worlds share it, so each runner compares this with its last."""
    global _doubts
    with _counting:
        if _flag.value:
            _flag.value, _doubts = 0, _doubts + 1
        return _doubts


def raise_doubt(builder: Any) -> None:
    """It is read first, so that threads do not fight over it."""
    flag = builder.module.globals.get(_NAME) or ir.GlobalVariable(builder.module, cgutils.int8_t, _NAME)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(flag))):
        builder.store(cgutils.int8_t(1), flag)


def doubt_store(context: Any, builder: Any, record: Any, name: str, value: Any) -> None:
    """Raise the flag unless a value, of the field's own type, is within the field's range."""
    # The compiler cannot tell apart two classes that have the same fields.
    alike = [one for one in layouts.values() if hasattr(one, "dtype") and one.dtype.names == tuple(record.fields)]
    if not (fields := [layout.fields[name] for layout in alike if is_ours(layout.cls)]):
        return
    kind = record.typeof(name)
    if not isinstance(kind, types.Integer | types.Float | types.Boolean):
        return raise_doubt(builder)
    low = max(-_LARGEST, *(min(field.base) if field.is_enum else field.low for field in fields))
    high = min(_LARGEST, *(max(field.base) if field.is_enum else field.high for field in fields))
    number, double = context.cast(builder, value, kind, types.float64), ir.DoubleType()
    is_under = builder.fcmp_unordered("<", number, double(float(low)))  # or NaN
    with cgutils.if_unlikely(builder, builder.or_(is_under, builder.fcmp_ordered(">", number, double(float(high))))):
        raise_doubt(builder)
