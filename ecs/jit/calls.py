"""Makes a Python object callable from compiled code."""

from collections.abc import Callable
from typing import Any

from numba.core import errors, types
from numba.core.typing.templates import AbstractTemplate
from numba.extending import overload

from ..declarations.symbols import symbol
from .compiler import cpu_target

# Given the argument types and keywords of a call: its signature, and a function that emits it.
Typer = Callable[[tuple[Any, ...], dict[str, Any]], tuple[Any, Callable[..., Any]]]


def call_template(name: str, typer: Typer, source: Any = None) -> type:
    """A numba template that serves as a function's type and as a method's. `source` is its kernel, if it has one."""
    known: set[tuple[Any, ...]] = set()

    def stand_in() -> None: ...

    stand_in.__name__ = stand_in.__qualname__ = name

    class Template(AbstractTemplate):
        key, kernel = staticmethod(stand_in), staticmethod(source)

        def generic(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
            this = getattr(self, "this", None)
            signature, emit = typer(args if this is None else (this, *args), kws)
            if this is not None:
                # Left as declared, numba would widen the caller's view to the class that owns the method.
                signature = signature.replace(args=(this, *signature.args[1:]))
            if signature.args not in known:
                known.add(signature.args)
                cpu_target.target_context.insert_func_defn([(emit, stand_in, signature.args)])
            if this is None:
                return signature
            if signature.pysig:
                return signature.as_method()
            return signature.replace(args=signature.args[1:], recvr=signature.args[0])

        def get_impl_key(self, sig: Any) -> Any:
            return stand_in

    return Template


def require(given: Any, wanted: Any, what: str) -> None:
    """Refuse an argument that cannot become the wanted type."""
    if cpu_target.typing_context.can_convert(given, wanted) is None:
        raise errors.TypingError(f"{what} must be {wanted}, not {given}")


@overload(symbol, prefer_literal=True)
def _symbol(name):  # pyright: ignore[reportUnusedFunction]  (numba compares the two signatures)
    """In a kernel, `symbol("stone")` is a constant."""
    if not isinstance(name, types.StringLiteral):
        raise errors.TypingError("symbol() in a kernel takes a name in quotes")
    number = symbol(name.literal_value)
    return lambda name: number
