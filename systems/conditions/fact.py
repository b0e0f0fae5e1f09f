"""What a fact is: a function of a mob that conditions can name."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..parameters import Part

Function = TypeVar("Function", bound=Callable[..., Any])

facts: dict[str, "Fact"] = {}


class Fact(Part):
    def __init__(self, function: Callable[..., Any]) -> None:
        settings = type("NoSettings", (), {"__doc__": function.__doc__ or " ", "__module__": __name__})
        super().__init__(settings, function.__name__, {"value": function}, takes_self=False)

    @property
    def result(self) -> Any:
        return self.hooks["value"].hints.get("return", float)

    def driver(self) -> Callable[..., float]:
        value = self.hooks["value"]

        def run(settings: Any, mob: Any) -> float:
            return value(mob)

        return run


def fact(function: Function) -> Function:
    """Declare a fact. It takes a `Mob` or a `Body`, and returns a bool, a number, a `Symbol` or an `IntEnum`.

    It is compiled, and other kernels can call it too. It must change nothing.
    """
    declared = facts[function.__name__] = Fact(function)
    return declared.hooks["value"]  # pyright: ignore[reportReturnType]
