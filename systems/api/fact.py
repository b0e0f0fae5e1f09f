"""What a fact is: a function of a mob that conditions can name."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from ...ecs import Phase, symbol
from ...ecs.declarations.records import running_fact
from ...ecs.jit.checks.access import Scope
from .hooks import Hooked, register

Function = TypeVar("Function", bound=Callable[..., Any])

facts: dict[str, "Fact"] = {}


class NoSettings:
    """A fact has no parameters."""


class Fact(Hooked):
    parameters = {"value": ("mob",)}
    scope, phases = Scope.NOTHING, tuple(Phase)

    def __init__(self, function: Callable[..., Any], compiled: bool = True) -> None:
        super().__init__(NoSettings, function.__name__, {"value": function}, compiled, takes_self=False)
        self.doc = function.__doc__ or ""

    @property
    def result(self) -> Any:
        return self.hooks["value"].hints.get("return", float)

    def driver(self) -> Callable[..., float]:
        value = self.hooks["value"]

        def run(settings: Any, mob: Any) -> float:
            return value(mob)

        return run

    def answer(self, settings: Any, mob: Any, *args: Any) -> float:
        before = running_fact.set(self.name)
        try:
            value = self.hooks["value"].py_func(mob)
        finally:
            running_fact.reset(before)
        if value is None:
            raise TypeError(f"the fact {self.name} returned nothing")
        return symbol(value) if isinstance(value, str) else value


@overload
def fact(function: Function, /) -> Function: ...
@overload
def fact(*, compiled: bool = True) -> Callable[[Function], Function]: ...
def fact(function: Any = None, /, *, compiled: bool = True) -> Any:
    """Declare a fact. It takes a `Mob` or a `Body`, and returns a bool, a number, a `Symbol` or an `IntEnum`.

        @fact
        def far_out(mob: Mob) -> bool:
            return mob.distance_to(Vec(0, 0, 0)) > 10

    Conditions can then name it, as in `when = "far_out"`. It must change nothing. If it is compiled, other kernels
    can call it too.

    Args:
        compiled: With False, it is plain Python, which is slower and can do anything.
    """

    def declare(function: Callable[..., Any]) -> Any:
        declared = register(facts, Fact(function, compiled))
        return declared.hooks["value"] if compiled else function

    return declare if function is None else declare(function)
