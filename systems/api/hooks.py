"""What behaviours, sensors and facts share as users write them: compiled, or in plain Python."""

import copy
import dataclasses
import functools
import itertools
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, NoReturn, TypeVar, get_args, get_type_hints

from ...ecs import Callback, Entity, Kernel, Phase, Symbol, bind, kernel, record, symbol
from ...ecs.jit.checks.access import SHARED_SELF, Scope
from ...ecs.jit.fingerprint import is_ours
from ...ecs.jit.kernel import is_debugging
from ...ecs.jit.reports import report, warn_of_randomness
from ...ecs.python_callbacks import PythonCallback, passed
from ...ecs.system import AnnotationError
from .parameters import Linked, Pluggable, written

P = TypeVar("P", bound="Hooked")

# Each plain part with each of its sets of parameters. A gate is told its number.
_bound: dict[int, tuple["Hooked", Any]] = {}
_numbers = itertools.count()  # Two simulations may be linking at once.
_places: dict[tuple["Hooked", str], int] = {}


@record
class PlainCall:
    """The settings of a kernel that stands in for a part in plain Python."""

    callback: Callback
    name: Symbol


def answer(place: int, entity: Entity, *args: Any) -> float:
    part, settings = _bound[place]
    return part.answer(settings, part.view(entity.context, entity.row), *args)


@kernel
def ask_python(settings: PlainCall, mob: Entity) -> float:
    return passed(mob.call(settings.callback))


class Hooked(Pluggable):
    """A part that is not `compiled` shares one kernel with all of its sort, which calls back into Python."""

    parameters: ClassVar[Mapping[str, tuple[str, ...]]]  # of each hook
    stand_in: ClassVar[Any] = ask_python
    gate: ClassVar[PythonCallback] = PythonCallback(answer)
    scope = Scope.OWN_ENTITY  # what it may write
    phases: Collection[Phase] = (Phase.SELECT,)  # in which it may run on threads

    def __init__(
        self, cls: type, name: str, hooks: dict[str, Callable[..., Any]], compiled: bool, takes_self: bool = True
    ) -> None:
        if not is_ours(cls):
            _read_defaults_as_written(cls)
        super().__init__(cls, name, hooks, takes_self)
        self.compiled = compiled and (self.ours or not is_debugging())
        for hook, function in hooks.items():
            if function.__code__.co_argcount != len(self.parameters[hook]):
                raise AnnotationError(report(function, f"it must take ({', '.join(self.parameters[hook])})"))
            if not self.compiled:
                warn_of_randomness(function)

    @functools.cached_property
    def kernel(self) -> Kernel:
        if not self.compiled:
            return type(self).stand_in
        driver = super().kernel
        driver.scope = self.scope
        return driver

    def bind(self, settings: Any) -> Callback:
        if self.compiled:
            return super().bind(settings)
        place = _places.setdefault((self, repr(settings)), next(_numbers))
        _bound.setdefault(place, (self, _frozen(settings)))
        return bind(self.kernel, PlainCall(self.gate.callback(place), symbol(self.name)))

    def answer(self, settings: Any, mob: Any, *args: Any) -> float:
        """What the compiled driver would have returned."""
        raise NotImplementedError


def register(known: dict[str, P], part: P) -> P:
    """A user's part takes the place of ours of the same name, whichever is declared first."""
    if not part.ours or known.get(part.name, part).ours:
        known[part.name] = part
    return part


def _read_defaults_as_written(cls: type) -> None:
    """Lets `food: Blocks = ["wheat"]` stand for `written(["wheat"])`."""
    for name, hint in get_type_hints(cls, include_extras=True).items():
        default = vars(cls).get(name, dataclasses.field())
        if any(isinstance(mark, Linked) for mark in get_args(hint)) and not isinstance(default, dataclasses.Field):
            setattr(cls, name, written(list(default) if isinstance(default, tuple) else default))


def _frozen(settings: Any) -> Any:
    def refuse(self: Any, name: str, _value: Any) -> NoReturn:
        raise AttributeError(f"cannot set self.{name}: {SHARED_SELF}")

    frozen = copy.copy(settings)
    frozen.__class__ = type(type(settings).__name__, (type(settings),), {"__setattr__": refuse})
    return frozen
