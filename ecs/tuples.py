"""Lets a kernel write `Vec(1, 2.0, 3)`, as Python does."""

import inspect
from typing import Any, TypeVar, get_type_hints

from numba.core import types
from numba.core.typing import templates

T = TypeVar("T", bound=type)
_ACCEPTS = {int: (types.Integer,), float: (types.Integer, types.Float)}
_STORED = {int: types.int64, float: types.float64}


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
    class Attributes(templates.AttributeTemplate):  # pyright: ignore[reportUnusedClass]
        key = Constructor.key

        def resolve___call__(self, _: Any) -> Any:
            return types.Function(Constructor)

    return cls
