"""`print`, `str` and f-strings in users' kernels. Python makes the text, since numba cannot show a float or a name."""

import functools
from typing import Any

from numba.core import cgutils, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from ...declarations.symbols import text_of
from ..annotations import is_entity


def print_all(*values: Any) -> None:
    print(*map(text_of, values))


@register_pass(mutates_CFG=False, analysis_only=False)
class ReplacePrinting(FunctionPass):
    """Has `print_all` and `text_of` called in place of Python's."""

    _name = "mobkit_replace_printing"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:  # pyright: ignore[reportIncompatibleMethodOverride]
        for call in (call for block in state.func_ir.blocks.values() for call in block.find_exprs("call")):
            callee: Any = ir_utils.guard(ir_utils.get_definition, state.func_ir, call.func)
            if isinstance(callee, ir.Global) and not call.kws and state.flags.nrt:  # Text must be allocated.
                if callee.value is print or (call.args and (callee.value is str or callee.value is repr)):
                    callee.value = print_all if callee.value is print else text_of
        return True


def _call_python(function: Any, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """An entity is passed as its id."""
    python = context.get_python_api(builder)
    given = [
        (types.int64, context.get_getattr(kind, "id")(context, builder, kind, value, "id"))
        if is_entity(kind)
        else (kind, value)
        for kind, value in zip(signature.args, values, strict=True)
    ]
    lock = python.gil_ensure()
    objects = [python.unserialize(python.serialize_object(function))]
    for kind, value in given:
        context.nrt.incref(builder, kind, value)  # Boxing takes a reference.
        objects.append(python.from_native_value(kind, value, context.get_env_manager(builder)))
    answer = python.call_function_objargs(objects[0], objects[1:])
    for one in objects:
        python.decref(one)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
        python.err_clear()  # It belongs to a thread's state that is about to be dropped.
        python.gil_release(lock)
        context.call_conv.return_user_exc(builder, OSError, ("the text could not be printed",))
    value = python.to_native_value(signature.return_type, answer).value
    python.decref(answer)
    python.gil_release(lock)
    return value


def _offer(function: Any, result: Any) -> None:
    class PrintTemplate(AbstractTemplate):
        def generic(self, args: Any, _keywords: Any) -> Any:
            return result(*map(types.unliteral, args))

    infer_global(function)(PrintTemplate)  # pyright: ignore[reportOptionalCall]
    lower_builtin(function, types.VarArg(types.Any))(functools.partial(_call_python, function))


_offer(text_of, types.unicode_type)
_offer(print_all, types.none)
