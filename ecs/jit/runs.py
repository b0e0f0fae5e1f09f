"""One `for` over several runs of an array. A generator would do, but numba's cost more than the loops written out."""

from collections.abc import Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, call_iternext, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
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


def one_run(values: Any, start: int, stop: int) -> Iterator[Any]:
    """`values[start:stop]`, in a form that a kernel which does not count references may return."""
    return iter(values[start:stop].tolist())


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


@type_callable(one_run)
def _type_one_run(_context: Any) -> Any:
    return lambda values, start, stop: _Runs(values.dtype, values.dtype)


@lower_builtin(one_run, types.Array, types.int64, types.int64)
def _make_one_run(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return cgutils.make_anonymous_struct(builder, [data, data, *[_WORD(0)] * 4, *values[1:]])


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
        place = builder.gep(left.records, [left.index], inbounds=True)
        result.yield_(place if isinstance(kind.record, types.Record) else builder.load(place))
        left.index = builder.add(left.index, _WORD(1))
        builder.branch(done)
    builder.position_at_end(done)


def passing(candidates: Iterator[Any], entity: T, test: str, wanted: Any) -> Iterator[T]:
    """`entity.at(each.row)` for each record of some runs that passes `entity.<test>(each, wanted)`."""
    view: Any = entity
    return (view.at(each.row) for each in candidates if getattr(view, test)(each, wanted))


class Passing(types.SimpleIterableType):
    """What `passing` gives in compiled code. Its `members` are the runs, the entity and what is wanted."""

    def __init__(self, members: Any, test: str) -> None:
        self.members, self.test = members, test
        super().__init__(f"passing({members[0]}, {members[1].key}, {members[2]}, {test})", _PassingCursor(self))

    def yielding(self, view: Any) -> "Passing":
        """The same for a more particular view of the entities."""
        return Passing(types.Tuple([self.members[0], view, self.members[2]]), self.test)


class _PassingCursor(types.SimpleIteratorType):
    def __init__(self, left: Passing) -> None:
        self.left = left
        super().__init__(f"cursor({left.members[1].key}, {left.members}, {left.test})", left.members[1])


register_model(_PassingCursor)(_CursorModel)
lower_builtin("getiter", Passing)(_begin)


@register_model(Passing)
class _PassingModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, list(zip(("runs", "entity", "wanted"), kind.members, strict=True)))


@infer_global(passing)  # pyright: ignore[reportOptionalCall]
class _TypePassing(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, _keywords: Any) -> Any:
        return Passing(types.Tuple([args[0], args[1], args[3]]), args[2].literal_value)(*args)


@lower_builtin(passing, _Runs, types.Any, types.StringLiteral, types.Any)
def _make_passing(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [values[0], values[1], values[3]])


@lower_builtin("iternext", _PassingCursor)
@iternext_impl(RefType.UNTRACKED)
def _next_passing(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind = signature.args[0].left
    (source, view, wanted), left = kind.members, context.make_helper(builder, kind, ref=values[0])
    test_signature, test = getattr(view.layout.cls, kind.test).typer((view, source.record, wanted), {})
    again, candidate, done = (builder.append_basic_block() for _ in range(3))
    result.set_exhausted()
    builder.branch(again)
    builder.position_at_end(again)
    each = call_iternext(context, builder, source.iterator_type, left._get_ptr_by_name("runs"))
    builder.cbranch(each.is_valid(), candidate, done)
    builder.position_at_end(candidate)
    record = each.yielded_value()
    row = context.get_getattr(source.record, "row")(context, builder, source.record, record, "row")
    result.yield_(builder.insert_value(left.entity, builder.sext(row, _WORD), 1))
    passed = test(context, builder, test_signature, [left.entity, record, left.wanted])
    result.set_valid(passed)
    builder.cbranch(passed, done, again)
    builder.position_at_end(done)
