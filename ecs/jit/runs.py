"""One `for` over several runs of an array. A generator would do, but numba's cost more than the loops written out."""

from collections.abc import Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from .annotations import Column

T = TypeVar("T")

_WORD = ir.IntType(64)
_MEMBERS = ("records", "starts", "bin", "end", "stride", "width", "index", "stop")


def runs(records: Column[T], starts: Any, first: int, end: int, stride: int, width: int) -> Iterator[T]:
    """The records of `width` bins in a row from each of `range(first, end, stride)`. `starts` says where bins begin."""
    while first < end:
        yield from records[starts[first] : starts[first + width]]
        first += stride


class _Runs(types.SimpleIterableType):
    """What is left to visit. It is passed by value, and keeps neither array alive."""

    def __init__(self, record: Any, start: Any) -> None:
        self.record, self.start = record, start
        super().__init__(f"runs({record}, {start})", _Cursor(self))


class _Cursor(types.SimpleIteratorType):
    """A pointer to the copy that one loop uses up."""

    def __init__(self, left: _Runs) -> None:
        self.left = left
        super().__init__(f"cursor({left.record}, {left.start})", left.record)


@register_model(_Runs)
class _RunsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        kinds = [types.CPointer(kind.record), types.CPointer(kind.start), *[types.int64] * 6]
        super().__init__(manager, kind, list(zip(_MEMBERS, kinds, strict=True)))


@register_model(_Cursor)
class _CursorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, manager.lookup(kind.left).get_value_type().as_pointer())


@type_callable(runs)
def _type_runs(_context: Any) -> Any:
    return lambda records, starts, first, end, stride, width: _Runs(records.dtype, starts.dtype)


@lower_builtin(runs, types.Array, types.Array, *[types.int64] * 4)
def _make_runs(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    arrays = [context.make_array(signature.args[at])(context, builder, values[at]).data for at in (0, 1)]
    return cgutils.make_anonymous_struct(builder, [*arrays, *values[2:], _WORD(0), _WORD(0)])


@lower_builtin("getiter", _Runs)
def _begin(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return cgutils.alloca_once_value(builder, values[0])


@lower_builtin("iternext", _Cursor)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].left
    left = context.make_helper(builder, kind, ref=values[0])
    test, spent, advance, found, done = (builder.append_basic_block() for _ in range(5))
    result.set_exhausted()
    builder.branch(test)
    with builder.goto_block(test):
        builder.cbranch(builder.icmp_signed("<", left.index, left.stop), found, spent)
    with builder.goto_block(spent):
        builder.cbranch(builder.icmp_signed("<", left.bin, left.end), advance, done)
    with builder.goto_block(advance):
        bins = (left.bin, builder.add(left.bin, left.width))
        ends = (builder.load(builder.gep(left.starts, [at], inbounds=True)) for at in bins)
        left.index, left.stop = (context.cast(builder, end, kind.start, types.int64) for end in ends)
        left.bin = builder.add(left.bin, left.stride)
        builder.branch(test)
    with builder.goto_block(found):
        result.set_valid()
        result.yield_(builder.gep(left.records, [left.index], inbounds=True))
        left.index = builder.add(left.index, _WORD(1))
        builder.branch(done)
    builder.position_at_end(done)
