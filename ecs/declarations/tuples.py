"""Named tuples that behave in kernels as they do in Python: `Vec(1, 2.0, 3)`, and `if answer:`."""

import inspect
import operator
from typing import Any, TypeVar, get_type_hints

from numba.core import types
from numba.core.typing import templates
from numba.extending import lower_builtin, overload

T = TypeVar("T", bound=type)
_ACCEPTS = {int: (types.Integer,), float: (types.Integer, types.Float)}
_STORED = {int: types.int64, float: types.float64}
_TRUE_IF_FIRST: set[type] = set()


def widening(cls: T) -> T:
    """Have a named tuple of numbers widen its members to their annotations. numba would keep them as given."""
    hints, signature = get_type_hints(cls), inspect.signature(cls)
    made = types.BaseTuple.from_types([_STORED[hint] for hint in hints.values()], cls)

    class Constructor(templates.CallableTemplate):
        key = types.NamedTupleClass(cls)

        def generic(self) -> Any:
            def typer(*given: Any, **named: Any) -> Any:
                members = signature.bind(*given, **named).args
                fits = all(isinstance(m, _ACCEPTS[hint]) for m, hint in zip(members, hints.values(), strict=True))
                return made if fits else types.BaseTuple.from_types(members, cls)

            typer.pysig = signature  # pyright: ignore[reportFunctionMemberAccess]
            return typer

    @templates.infer_getattr
    class ConstructorCall(templates.AttributeTemplate):  # pyright: ignore[reportUnusedClass]
        key = Constructor.key

        def resolve___call__(self, _: Any) -> Any:
            return types.Function(Constructor)

    return cls


def true_if_first(cls: T) -> T:
    """Have a named tuple, whose first member is a bool, be true only if that is. Any tuple is true otherwise."""
    cls.__bool__ = lambda self: bool(self[0])  # pyright: ignore[reportAttributeAccessIssue]
    _TRUE_IF_FIRST.add(cls)
    return cls


@lower_builtin(bool, types.NamedTuple)
def _truth(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    [kind] = signature.args
    if kind.instance_class in _TRUE_IF_FIRST:
        return builder.extract_value(values[0], 0)
    return context.get_constant(types.boolean, len(kind) > 0)


@overload(operator.not_)
def _untruth(value: Any) -> Any:
    return (lambda value: not value[0]) if getattr(value, "instance_class", None) in _TRUE_IF_FIRST else None
