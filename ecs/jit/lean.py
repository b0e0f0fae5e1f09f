"""The pipeline for our own kernels: fewer passes, and plainer reads and writes than numba's."""

import operator
from types import BuiltinFunctionType
from typing import Any, ClassVar

from llvmlite import ir
from numba.core import cgutils, compiler, lowering, typed_passes, types
from numba.core import ir as steps
from numba.core.compiler_machinery import register_pass

# These serve closures, `with` and array expressions.
_UNNEEDED = {
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "InlineInlinables"),
    *("FindLiterallyCalls", "LiteralUnroll", "LiteralPropagationSubPipelinePass", "NopythonRewrites"),
    *("InlineOverloads", "DumpParforDiagnostics"),
}
_SCALAR = types.Number | types.Boolean


def labelled(access: Any, label: str) -> Any:
    """Promise LLVM that a load or a store shares no memory with one of another label.

    Without that, every store makes it read again all that it held in registers.
    """
    add, zero = access.module.add_metadata, ir.IntType(64)(0)
    kind = add([label, add(["mobkit"]), zero])
    access.set_metadata("tbaa", add([kind, kind, zero]))
    return access


class _RememberedTyping:
    """numba's typing context, with short ways for fields and arithmetic. numba tries all its rules for arrays first."""

    _signatures: ClassVar[dict[Any, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        if isinstance(owner, types.Record) and name in owner.fields:
            return owner.typeof(name)
        if isinstance(owner, types.NamedTuple | types.NamedUniTuple) and name in owner.fields:
            return owner[owner.fields.index(name)]
        return self._context.resolve_getattr(owner, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        is_arithmetic = isinstance(function, types.Function) and isinstance(function.typing_key, BuiltinFunctionType)
        if keywords or not (is_arithmetic and all(isinstance(kind, _SCALAR) for kind in args)):
            return self._context.resolve_function_type(function, args, keywords)
        if (key := (function, *args)) not in self._signatures:
            self._signatures[key] = self._context.resolve_function_type(function, args, keywords)
        return self._signatures[key]


class _Lean(lowering.Lower):
    """A field is labelled with its name, and an element with its type. An index never counts from the end."""

    context: Any
    builder: Any
    typeof: Any

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """numba first tries three ways to use a constant operand. Only a power has one, and each failure is slow."""
        given = self.fndesc.calltypes[expr]
        if op in (operator.pow, operator.ipow) or not all(isinstance(kind, _SCALAR) for kind in given.args):
            return super().lower_binop(resty, expr, op)
        typing = _RememberedTyping(self.context.typing_context)
        function = typing.resolve_value_type(op)
        apply = self.context.get_function(function, typing.resolve_function_type(function, given.args, {}))
        result = apply(self.builder, list(map(self._cast_var, (expr.lhs, expr.rhs), given.args)))
        return self.context.cast(self.builder, result, given.return_type, resty)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and (field := self._field(expr.value, expr.attr)):
            return self._load(*field, resty)
        return super().lower_expr(resty, expr)

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, steps.SetAttr) and (field := self._field(inst.target, inst.attr)):
            self._store(*field, inst.value)
        else:
            super().lower_inst(inst)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if element := self._element(value, index):
            return element[0] if isinstance(resty, types.Record) else self._load(*element, resty)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        if isinstance(self.typeof(value_var.name), _SCALAR) and (element := self._element(target_var, index_var)):
            return self._store(*element, value_var)
        return super().lower_setitem(target_var, index_var, value_var, signature)

    def _field(self, record: Any, name: str) -> tuple[Any, Any, str] | None:
        """The address, type and label of a number in a record."""
        owner = self.typeof(record.name)
        if not (isinstance(owner, types.Record) and isinstance(kind := owner.typeof(name), _SCALAR)):
            return None
        stored = self.context.get_data_type(kind)
        return (
            cgutils.get_record_member(self.builder, self.loadvar(record.name), owner.offset(name), stored),
            kind,
            name,
        )

    def _element(self, array: Any, index: Any) -> tuple[Any, Any, str] | None:
        """The same for one element of an array."""
        context, builder = self.context, self.builder
        owner, given = self.typeof(array.name), self.typeof(index.name)
        axes = list(getattr(given, "types", [given]))
        if not (isinstance(owner, types.Array) and [isinstance(a, types.Integer) for a in axes] == [True] * owner.ndim):
            return None
        value = self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, value) if isinstance(given, types.BaseTuple) else [value]
        place = [context.cast(builder, value, axis, types.intp) for value, axis in zip(values, axes, strict=True)]
        whole = context.make_array(owner)(context, builder, self.loadvar(array.name))
        address = cgutils.get_item_pointer(
            context, builder, owner, whole, place, boundscheck=context.enable_boundscheck
        )
        return address, owner.dtype, f"[{owner.dtype}]"

    def _load(self, address: Any, kind: Any, label: str, wanted: Any) -> Any:
        stored = labelled(self.builder.load(address, align=1), label)
        value = self.context.data_model_manager[kind].from_data(self.builder, stored)
        return self.context.cast(self.builder, value, kind, wanted)

    def _store(self, address: Any, kind: Any, label: str, source: Any) -> None:
        stored = self.context.data_model_manager[kind].as_data(self.builder, self._cast_var(source, kind))
        labelled(self.builder.store(stored, address, align=1), label)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LeanLowering(typed_passes.NativeLowering):
    _name = "mobkit_lean_lowering"

    @property
    def lowering_class(self) -> Any:
        return _Lean


class LeanCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> Any:
        self.state.typingctx = _RememberedTyping(self.state.typingctx)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.passes = [
            (_LeanLowering if step is typed_passes.NativeLowering else step, about)
            for step, about in passes.passes
            if step.__name__ not in _UNNEEDED and (step is not typed_passes.IRLegalization or self.state.flags.nrt)
        ]
        passes._ENFORCING = False  # numba checks its own work after every pass.
        passes.finalize()
        return [passes]
