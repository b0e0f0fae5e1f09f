"""What a behaviour is. Every selection policy drives the same four hooks."""

import difflib
import numbers
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast, dataclass_transform, overload

import numpy as np

from ...components import Task
from ...components.messages import BehaviourStarted, BehaviourStopped
from ...components.mind import FLAGS
from ...ecs import Entity, kernel, symbol, unknown
from ...ecs.python_callbacks import PythonCallback, passed
from .hooks import Hooked, PlainCall, answer, register
from .parameters import snake_case

T = TypeVar("T")

CAN_START, START, TICK, FINISH, INTERRUPT = range(5)
_HOOKS = ("can_start", "start", "tick", "stop")

behaviours: dict[str, "Behaviour"] = {}


@kernel
def announce(mob: Entity, name: int, hook: int) -> None:
    """Tell listeners that a behaviour has started or stopped."""
    if hook == START:
        started = mob.emit(BehaviourStarted)
        started.entity, started.behaviour = mob.id, name
    else:
        stopped = mob.emit(BehaviourStopped)
        stopped.entity, stopped.behaviour, stopped.interrupted = mob.id, name, hook == INTERRUPT


@kernel
def run_in_python(settings: PlainCall, mob: Entity, hook: int, task: Task) -> float:
    if hook != CAN_START and hook != TICK:
        announce(mob, settings.name, hook)
    return passed(mob.call(settings.callback, hook, task))


class Behaviour(Hooked):
    parameters = dict.fromkeys(_HOOKS, ("self", "mob", "task")) | {"stop": ("self", "mob", "task", "interrupted")}
    stand_in, gate = run_in_python, PythonCallback(answer, int, Task)

    def __init__(
        self, cls: type, flags: Sequence[str], sensors: Sequence[str], cooldown: int, compiled: bool = True
    ) -> None:
        hooks = {hook: getattr(cls, hook) for hook in _HOOKS if hasattr(cls, hook)}
        _refuse_misspelt_hooks(cls, hooks)
        for hook in hooks.keys() & {"can_start", "tick"}:
            hooks[hook].__annotations__.setdefault("return", bool)
        super().__init__(cls, snake_case(cls.__name__), hooks, compiled)
        for hook in hooks.keys() & {"start", "stop"}:
            self.hooks[hook].is_cold = True
        flags, sensors = ([names] if isinstance(names, str) else names for names in (flags, sensors))
        for flag in flags:
            if flag not in FLAGS:
                raise unknown("flag", flag, FLAGS)
        self.flags, self.sensors, self.cooldown = list(flags), list(sensors), cooldown

    def driver(self) -> Callable[..., float]:
        can_start, start, tick, stop = (cast(Any, self.hooks.get(hook)) for hook in _HOOKS)
        has_test, has_start, has_tick, has_stop = (hook in self.hooks for hook in _HOOKS)
        name = symbol(self.name)

        def run(settings: Any, mob: Any, hook: int, task: Task) -> float:
            if hook == CAN_START:
                return can_start(settings, mob, task) if has_test else 1.0
            if hook == TICK:
                return tick(settings, mob, task) if has_tick else 0.0
            announce(mob, name, hook)
            if hook == START:
                if has_start:
                    start(settings, mob, task)
            elif has_stop:
                stop(settings, mob, task, hook == INTERRUPT)
            return 0.0

        return run

    def answer(self, settings: Any, mob: Any, *args: Any) -> float:
        hook, task = args
        name = _HOOKS[min(hook, FINISH)]
        if name not in self.hooks:
            return hook == CAN_START
        result = self.hooks[name].py_func(settings, mob, task, *[hook == INTERRUPT] * (hook >= FINISH))
        if hook != CAN_START and hook != TICK:
            return 0.0
        if not isinstance(result, numbers.Real | np.bool_):
            raise TypeError(f"{type(settings).__name__}.{name} must return True or False, not {result!r}")
        return bool(result)


def _refuse_misspelt_hooks(cls: type, hooks: dict[str, Any]) -> None:
    """One would never be called, and nothing would say so."""
    methods = [name for name, member in vars(cls).items() if callable(member) and name[0] != "_" and name not in hooks]
    missing = [hook for hook in _HOOKS if hook not in hooks]
    for name in methods:
        if not hooks or difflib.get_close_matches(name, missing, cutoff=0.8):
            raise unknown(f"hook of {cls.__name__}:", name, missing)


@overload
def behaviour(cls: type[T], /) -> type[T]: ...
@overload
def behaviour(
    *, flags: Sequence[str] = (), sensors: Sequence[str] = (), cooldown: int = 0, compiled: bool = True
) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def behaviour(
    cls: Any = None,
    /,
    *,
    flags: Sequence[str] = (),
    sensors: Sequence[str] = (),
    cooldown: int = 0,
    compiled: bool = True,
) -> Any:
    """Declare a behaviour, which TOML can then name in snake case. The class's fields are its parameters.

    Each hook is optional. With `compiled=False` they are plain Python, which is slower and can do anything:

        def can_start(self, mob: Mob, task: Task) -> bool
        def start(self, mob: Mob, task: Task) -> None
        def tick(self, mob: Mob, task: Task) -> bool      # False when it has finished
        def stop(self, mob: Mob, task: Task, interrupted: bool) -> None

    `flags` are the controls that it needs to itself: "move", "look", "jump", "target". `sensors` are
    given to any mob that has it. `cooldown` is the default number of ticks before it may start again.
    """

    def declare(cls: type[T]) -> type[T]:
        register(behaviours, Behaviour(cls, flags, sensors, cooldown, compiled))
        return cls

    return declare if cls is None else declare(cls)
