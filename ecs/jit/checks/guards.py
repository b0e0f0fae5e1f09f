"""What users' kernels get beyond numba's bounds checks: the cases that it leaves out, and the line of a fault."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, compiler, cpu, errors, lowering, typed_passes, types, untyped_passes
from numba.core import ir as steps
from numba.core.compiler_machinery import register_pass

from ..reports import FAULT, line_in
from .doubt import doubt_store, raise_doubt
from .printing import ReplacePrinting


class _Telling(callconv.CPUCallConv):
    """Reports the line on the way out of a function that fails. It costs nothing until then."""

    def _return_errcode_raw(self, builder: Any, code: Any) -> None:
        lowerer = self.context.lowerer
        if builder is lowerer.builder and code is not callconv.RETCODE_OK and code is not callconv.RETCODE_NONE:
            label, line = line_in(lowerer.func_ir.func_id.func, lowerer.loc.line)
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, cgutils.int32_t])
            place = self.context.insert_const_string(builder.module, label), cgutils.int32_t(line)
            builder.call(cgutils.get_or_insert_function(builder.module, kind, FAULT), place)
        super()._return_errcode_raw(builder, code)


class _Context(cpu.CPUContext):
    @property
    def call_conv(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _Telling(self)


class _Guarded(lowering.Lower):
    context: Any
    builder: Any
    typeof: Any

    def init(self) -> None:
        super().init()
        self.context.__class__, self.context.lowerer = _Context, self  # The context is this function's own copy.
        self.context.error_model = type(self.context.error_model)(self.context.call_conv)  # for a division by zero

    def lower_inst(self, inst: Any) -> None:
        step: Any = inst.value if isinstance(inst, steps.Assign) else inst
        operation = step.op if isinstance(step, steps.Expr) else None
        if isinstance(step, steps.SetItem):
            self._check_index(step.target, step.index)
            raise_doubt(self.builder)  # Any array may be a view of a column.
        elif isinstance(step, steps.StaticSetItem):
            self._check_index(step.target, step.index_var)
            raise_doubt(self.builder)
        elif isinstance(step, steps.SetAttr):
            if isinstance(record := self.typeof(step.target.name), types.Record):
                value = self._cast_var(step.value, record.typeof(step.attr))
                doubt_store(self.context, self.builder, record, step.attr, value)
        elif operation == "getitem":
            self._check_index(step.value, step.index)
        elif operation == "static_getitem":
            self._check_index(step.value, step.index_var)
        elif operation == "binop" and step.fn in (operator.eq, operator.ne, operator.contains):
            self._check_comparison(step)
        super().lower_inst(inst)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getitem" and isinstance(resty, types.Record):
            kind, given = self.typeof(expr.value.name), self.typeof(expr.index.name)
            if isinstance(kind, types.Array) and given in types.signed_domain:
                return self._record_at(kind, self.loadvar(expr.value.name), self._cast_var(expr.index, types.intp))
        return super().lower_expr(resty, expr)

    def _record_at(self, kind: Any, value: Any, index: Any) -> Any:
        """`column[row]` with one comparison. numba's way adds a half to the time of a light system."""
        context, builder = self.context, self.builder
        array, place = context.make_array(kind)(context, builder, value), cgutils.alloca_once_value(builder, index)
        [length] = cgutils.unpack_tuple(builder, array.shape)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            builder.store(builder.add(index, length), place)
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", builder.load(place), length)):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        return cgutils.get_item_pointer(context, builder, kind, array, [builder.load(place)])

    def _check_index(self, target: Any, index: Any) -> None:
        """numba checks neither `values[indices]`, nor `values[mask]`, nor `values.flat[index]`."""
        if index is None:
            return
        kind, given = self.typeof(target.name), self.typeof(index.name)
        members = list(getattr(given, "types", [given]))
        if isinstance(kind, types.NumpyFlatType):
            self._run(_check_flat, [kind, given], [self.loadvar(target.name), self.loadvar(index.name)])
        elif isinstance(kind, types.Array) and any(isinstance(member, types.Array) for member in members):
            array, value = self.loadvar(target.name), self.loadvar(index.name)
            values = cgutils.unpack_tuple(self.builder, value) if isinstance(given, types.BaseTuple) else [value]
            axis = 0
            for place, (member, value) in enumerate(zip(members, values, strict=True)):
                if isinstance(member, types.EllipsisType):
                    axis = kind.ndim - sum(map(_axes, members[place + 1 :]))
                elif isinstance(member, types.Array | types.Integer):
                    check = _check_one if isinstance(member, types.Integer) else _check_many
                    check = _check_mask if getattr(member, "dtype", None) == types.boolean else check
                    self._run(check, [kind, types.int64, member], [array, ir.IntType(64)(axis), value])
                axis += _axes(member)

    def _run(self, check: Any, kinds: list[Any], values: list[Any]) -> None:
        self.context.compile_internal(self.builder, check, types.none(*map(types.unliteral, kinds)), values)

    def _check_comparison(self, step: Any) -> None:
        sides = [types.unliteral(self.typeof(side.name)) for side in (step.lhs, step.rhs)]
        sides = [types.unliteral(next(iter(getattr(side, "types", ())), side)) for side in sides]
        if types.unicode_type in sides and any(isinstance(side, types.Integer) for side in sides):
            raise errors.TypingError('a number is never equal to a string; write a name as symbol("name")', step.loc)


def _axes(member: Any) -> int:
    if isinstance(member, types.Array) and member.dtype == types.boolean:
        return member.ndim
    return int(not isinstance(member, types.NoneType | types.EllipsisType))


def _check_flat(flat: Any, index: Any) -> None:
    if not 0 <= index < len(flat):
        raise IndexError("index is out of bounds")


def _check_one(array: Any, axis: int, index: Any) -> None:
    if not -array.shape[axis] <= index < array.shape[axis]:
        raise IndexError("index is out of bounds")


def _check_many(array: Any, axis: int, indices: Any) -> None:
    for index in indices.flat:
        if not -array.shape[axis] <= index < array.shape[axis]:
            raise IndexError("index is out of bounds")


def _check_mask(array: Any, axis: int, mask: Any) -> None:
    for offset in range(mask.ndim):
        if mask.shape[offset] != array.shape[axis + offset]:
            raise IndexError("the mask is not as long as the array")


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.NativeLowering):
    _name = "mobkit_guarded_lowering"

    @property
    def lowering_class(self) -> Any:
        return _Guarded


class GuardedCompiler(compiler.CompilerBase):
    """numba's own pipeline, with these guards."""

    def define_pipelines(self) -> Any:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_GuardedLowering if step is typed_passes.NativeLowering else step, about) for step, about in passes.passes
        ]
        passes.add_pass_after(ReplacePrinting, untyped_passes.InlineClosureLikes)
        passes.finalize()
        return [passes]
