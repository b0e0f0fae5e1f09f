"""Structs and entities in compiled code: each is a pointer, however much can be reached through it.

A struct points at a table of 8-byte words. An entity is a row and a pointer to the world's
directory, which holds two words for each component, resource and queue.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing import templates
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from numba.np.arrayobj import populate_array

from .annotations import layouts, numba_type
from .calls import call_template, require
from .kernel import Kernel
from .lean import labelled

WORD = ir.IntType(64)

NO_ENTITY = "there is no entity in that row; ask `exists` of one that may be missing"


class _Keyed(types.Type):
    def __init__(self, key: str) -> None:
        self.layout_key = key
        super().__init__(key.partition(" ")[0])

    @property
    def key(self) -> str:
        return self.layout_key

    @property
    def layout(self) -> Any:
        return layouts[self.layout_key]


class StructType(_Keyed):
    """An instance of a `Struct`."""


class EntityPointerType(_Keyed):
    """An `Entity`, or a view that derives from it."""

    def can_convert_to(self, typingctx: Any, other: Any) -> Any:
        if isinstance(other, EntityPointerType) and issubclass(self.layout.cls, other.layout.cls):
            return Conversion.safe
        return None


class ClassType(_Keyed, types.Dummy):
    """A component or event class, named in a call such as `entity.get(Health)`."""


def name_in_kernels(cls: type, key: str) -> None:
    """Let compiled code mention a record class."""
    infer_global(cls, ClassType(key))


register_model(ClassType)(models.OpaqueModel)


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, struct: Any) -> None:
        super().__init__(manager, struct, WORD)


@register_model(EntityPointerType)
class _EntityModel(models.StructModel):
    def __init__(self, manager: Any, entity: Any) -> None:
        super().__init__(manager, entity, [("directory", types.int64), ("row", types.int64)])


def _attribute(c: Any, value: Any, name: str) -> Any:
    attribute = c.pyapi.object_getattr_string(value, name)
    number = c.pyapi.long_as_longlong(attribute)
    c.pyapi.decref(attribute)
    return number


@unbox(StructType)
def _unbox_struct(_type: Any, value: Any, c: Any) -> Any:
    return NativeValue(_attribute(c, value, "address"), is_error=c.pyapi.c_api_error())


@unbox(EntityPointerType)
def _unbox_entity(_type: Any, value: Any, c: Any) -> Any:
    members = [_attribute(c, value, "address"), _attribute(c, value, "row")]
    return NativeValue(cgutils.make_anonymous_struct(c.builder, members), is_error=c.pyapi.c_api_error())


@lower_cast(EntityPointerType, EntityPointerType)
def _widen(_context: Any, _builder: Any, _given: Any, _wanted: Any, value: Any) -> Any:
    return value


def _word(builder: Any, table: Any, index: int, kind: Any = WORD) -> Any:
    return builder.gep(builder.inttoptr(table, kind.as_pointer()), [WORD(index)], inbounds=True)


def _constant_word(builder: Any, table: Any, index: int) -> Any:
    return _constant(builder.load(_word(builder, table, index)))


def _constant(load: Any) -> Any:
    """Mark what only Python changes, so that LLVM may keep it in a register."""
    load.set_metadata("invariant.load", load.module.add_metadata([]))
    return load


def _element(builder: Any, start: Any, index: Any, size: int, kind: Any) -> Any:
    first = builder.inttoptr(start, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(first, [builder.mul(index, WORD(size))], inbounds=True), kind)


def _refuse(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, (message,))


def _method(owner: Any, name: str) -> Kernel | None:
    member = getattr(owner.layout.cls, name, None)
    member = member.fget if isinstance(member, property) else member
    return member if isinstance(member, Kernel) else None


class _Members(AttributeTemplate):
    def generic_resolve(self, owner: Any, name: str) -> Any:
        if isinstance(owner, EntityPointerType) and name in ENTITY_CALLS:
            return types.BoundFunction(ENTITY_CALLS[name], owner)
        if method := _method(owner, name):
            if isinstance(getattr(owner.layout.cls, name), property):
                return method.typer((owner,), {})[0].return_type
            return types.BoundFunction(method.template, owner)
        return numba_type(owner.layout.hints[name]) if name in owner.layout.hints else None


infer_getattr(type("_StructMembers", (_Members,), {"key": StructType}))
infer_getattr(type("_EntityMembers", (_Members,), {"key": EntityPointerType}))


def _read_property(context: Any, builder: Any, owner: Any, value: Any, method: Kernel) -> Any:
    signature, emit = method.typer((owner,), {})
    return emit(context, builder, signature, [value])


@lower_getattr_generic(StructType)
def _read_field(context: Any, builder: Any, struct: Any, table: Any, name: str) -> Any:
    if method := _method(struct, name):
        return _read_property(context, builder, struct, table, method)
    kind, index = numba_type(struct.layout.hints[name]), struct.layout.words[name]
    if isinstance(kind, StructType):
        return _constant_word(builder, table, index)
    if not isinstance(kind, types.Array):
        stored = types.float64 if kind == types.float64 else types.int64
        value = labelled(builder.load(_word(builder, table, index, context.get_value_type(stored))), f".{name}")
        return context.cast(builder, value, stored, kind)
    array = context.make_array(kind)(context, builder)
    shape = [_constant_word(builder, table, index + 1 + axis) for axis in range(kind.ndim)]
    strides = [WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(_constant_word(builder, table, index), array.data.type)
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


@lower_setattr_generic(StructType)
def _write_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    struct, given = signature.args
    kind = numba_type(struct.layout.hints[name])
    if not isinstance(kind, types.Number | types.Boolean):
        raise errors.TypingError(f"a kernel cannot replace {struct}.{name}")
    stored = types.float64 if kind == types.float64 else types.int64
    place = _word(builder, values[0], struct.layout.words[name], context.get_value_type(stored))
    labelled(builder.store(context.cast(builder, values[1], given, stored), place), f".{name}")


@lower_getattr_generic(EntityPointerType)
def _read_member(context: Any, builder: Any, view: Any, entity: Any, name: str) -> Any:
    if method := _method(view, name):
        return _read_property(context, builder, view, entity, method)
    if name == "row":
        return builder.extract_value(entity, 1)
    layout = view.layout.hints[name].__layout__
    if isinstance(layout.numba_type, StructType):
        return _constant_word(builder, builder.extract_value(entity, 0), layout.slot)
    return _component(context, builder, entity, layout)


def lacking(cls: type) -> str:
    return f"the entity has no {cls.__name__}; ask `has` first, or have a behaviour declare needs=[{cls.__name__}]"


def _present(context: Any, builder: Any, entity: Any, layout: Any) -> Any:
    directory, row = builder.extract_value(entity, 0), builder.extract_value(entity, 1)
    if context.enable_boundscheck:
        outside = builder.icmp_unsigned(">=", row, _constant_word(builder, directory, 0))
        _refuse(context, builder, outside, IndexError, NO_ENTITY)
    flags = _constant_word(builder, directory, layout.slot + 1)
    flag = _constant(builder.load(_element(builder, flags, row, 1, ir.IntType(8).as_pointer())))
    return builder.icmp_unsigned("!=", flag, flag.type(0))


def _component(context: Any, builder: Any, entity: Any, layout: Any) -> Any:
    if context.enable_boundscheck:
        absent = builder.not_(_present(context, builder, entity, layout))
        _refuse(context, builder, absent, KeyError, lacking(layout.cls))
    column = _constant_word(builder, builder.extract_value(entity, 0), layout.slot)
    kind = context.get_value_type(layout.numba_type)
    return _element(builder, column, builder.extract_value(entity, 1), layout.dtype.itemsize, kind)


def _named(argument: Any, *roles: str) -> Any:
    if not isinstance(argument, ClassType) or argument.layout.role not in roles:
        raise errors.TypingError(f"expected a class declared with @{roles[0]}, not {argument}")
    return argument.layout


def _get(args: Any, _keywords: Any) -> Any:
    layout = _named(args[1], "component")
    return layout.numba_type(*args), lambda c, b, _, values: _component(c, b, values[0], layout)


def _has(args: Any, _keywords: Any) -> Any:
    layout = _named(args[1], "component")
    return types.boolean(*args), lambda c, b, _, values: _present(c, b, values[0], layout)


def _with_row(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.insert_value(values[0], values[1], 1)


def _at(args: Any, _keywords: Any) -> Any:
    require(args[1], types.int64, "a row")
    return templates.signature(args[0], args[0], types.int64), _with_row


def _is_full(builder: Any, queue: Any) -> Any:
    return builder.icmp_signed(">=", *(builder.load(_word(builder, queue, index)) for index in (0, 1)))


def _emit(args: Any, _keywords: Any) -> Any:
    layout = _named(args[1], "event", "request")

    def append(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        # A queue's words: its count, its capacity, its records, a record of defaults, and the function that grows it.
        queue = _constant_word(builder, builder.extract_value(values[0], 0), layout.slot)
        with cgutils.if_unlikely(builder, _is_full(builder, queue)):
            grow = ir.FunctionType(ir.VoidType(), [WORD]).as_pointer()
            builder.call(builder.inttoptr(_constant_word(builder, queue, 4), grow), [queue])
            refusal = f"too many {layout.cls.__name__} records: they would take over 2 GB"
            _refuse(context, builder, _is_full(builder, queue), OverflowError, refusal)
        count, records = (builder.load(_word(builder, queue, index)) for index in (0, 2))
        builder.store(builder.add(count, WORD(1)), _word(builder, queue, 0))
        kind = context.get_value_type(layout.numba_type)
        record = _element(builder, records, count, layout.dtype.itemsize, kind)
        blank = builder.inttoptr(_constant_word(builder, queue, 3), kind)
        cgutils.raw_memcpy(builder, record, blank, WORD(1), layout.dtype.itemsize)
        return record

    return templates.signature(layout.numba_type, *args), append


def _peek(args: Any, _keywords: Any) -> Any:
    def load(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        entity, slot, size, offset = values
        directory, row = builder.extract_value(entity, 0), builder.extract_value(entity, 1)
        column = builder.load(_element(builder, directory, slot, 8, WORD.as_pointer()))
        place = builder.add(builder.mul(row, size), offset)
        return builder.load(_element(builder, column, place, 1, WORD.as_pointer()), align=1)

    return templates.signature(types.int64, args[0], types.int64, types.int64, types.int64), load


def _call(args: Any, _keywords: Any) -> Any:
    rest = [types.int64 if isinstance(arg, types.Integer | types.IntEnumMember) else arg for arg in args[2:]]

    def call(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        callback = builder.bitcast(values[1], WORD.as_pointer())
        address, settings = (builder.load(builder.gep(callback, [WORD(index)]), align=1) for index in (0, 1))
        kinds = [types.voidptr, args[0], *rest]
        function = builder.inttoptr(address, context.call_conv.get_function_type(types.float64, kinds).as_pointer())
        arguments = [builder.inttoptr(settings, cgutils.voidptr_t), values[0], *values[2:]]
        status, result = context.call_conv.call_function(builder, function, types.float64, kinds, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return templates.signature(types.float64, *args[:2], *rest), call


ENTITY_CALLS = {
    name: call_template(name, typer)
    for name, typer in {"get": _get, "has": _has, "at": _at, "emit": _emit, "peek": _peek, "call": _call}.items()
}


@infer_global(operator.getitem)  # pyright: ignore[reportOptionalCall]
class _Index(AbstractTemplate):
    """A column of views is an entity with no row yet."""

    def generic(self, args: Any, _keywords: Any) -> Any:
        if isinstance(args[0], EntityPointerType) and isinstance(args[1], types.Integer):
            return _at(args, {})[0]
        return None


lower_builtin(operator.getitem, EntityPointerType, types.int64)(_with_row)
