"""What a behaviour is. Every selection policy drives the same four hooks."""

import difflib
import numbers
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar, cast, dataclass_transform, overload

import numpy as np

from ...components import Task, Verdict
from ...components.messages import BehaviourStarted, BehaviourStopped
from ...components.mind import FLAGS
from ...ecs import Entity, kernel, symbol, unknown
from ...ecs.python_callbacks import PythonCallback, passed
from .declarations import Declarations, Need
from .hooks import Hooked, PlainCall, answer, register
from .parameters import snake_case
from .state import StateStorage

T = TypeVar("T")

Progress: TypeAlias = int
"""What a behaviour's `tick` answers: `RUNNING`, `DONE` or `FAILED`. True and False stand for the first two."""
RUNNING = 1
"""From `tick`: the behaviour goes on, and gets another tick."""
DONE = 0
"""From `tick`: the behaviour has finished. A sequence goes on to its next step."""
FAILED = -(2**30)
"""From `tick`: the behaviour has given up. This ends a sequence, unless the step is `optional`."""

# What a policy asks of a behaviour. The last three are the ways to stop it.
CAN_START, START, TICK, FINISH, INTERRUPT, FAIL = range(6)
_HOOKS = ("can_start", "start", "tick", "stop")

behaviours: dict[str, "Behaviour"] = {}


@kernel
def next_step(progress: float) -> int:
    """What follows from the answer to a TICK: another, FINISH or FAIL."""
    return FAIL if progress == FAILED else TICK if progress else FINISH


@kernel
def verdict_after(ending: int) -> int:
    return (
        Verdict.FINISHED.value
        if ending == FINISH
        else Verdict.FAILED.value
        if ending == FAIL
        else Verdict.INTERRUPTED.value
    )


@kernel
def announce(mob: Entity, name: int, hook: int) -> None:
    """Tell listeners that a behaviour has started or stopped."""
    if hook == START:
        started = mob.emit(BehaviourStarted)
        started.entity, started.behaviour = mob.id, name
    else:
        stopped = mob.emit(BehaviourStopped)
        stopped.entity, stopped.behaviour = mob.id, name
        stopped.interrupted, stopped.failed = hook == INTERRUPT, hook == FAIL


@kernel
def run_in_python(settings: PlainCall, mob: Entity, hook: int, task: Task) -> float:
    if hook != CAN_START and hook != TICK:
        announce(mob, settings.name, hook)
    return passed(mob.call(settings.callback, hook, task))


class Behaviour(Hooked):
    stand_in, gate = run_in_python, PythonCallback(answer, int, Task)

    def __init__(
        self,
        cls: type,
        flags: Sequence[str] = (),
        sensors: Sequence[str] = (),
        cooldown: int = 0,
        compiled: bool = True,
        name: str = "",
        declared: Declarations | None = None,
    ) -> None:
        hooks = {hook: getattr(cls, hook) for hook in _HOOKS if hasattr(cls, hook)}
        _refuse_misspelt_hooks(cls, hooks)
        self.state = StateStorage(cls, hooks.values()) if isinstance(getattr(cls, "State", None), type) else None
        self._stateful = {hook for hook, function in hooks.items() if self.state and self.state.is_taken_by(function)}
        self.parameters = {  # pyright: ignore[reportAttributeAccessIssue]
            hook: ("self", "mob", "task", *["interrupted"] * (hook == "stop"), *["state"] * (hook in self._stateful))
            for hook in _HOOKS
        }
        if "can_start" in hooks:
            hooks["can_start"].__annotations__.setdefault("return", bool)
        if "tick" in hooks:
            hooks["tick"].__annotations__["return"] = float  # so that FAILED is not taken for True
        super().__init__(cls, name or snake_case(cls.__name__), hooks, compiled)
        for hook in hooks.keys() & {"start", "stop"}:
            self.hooks[hook].is_cold = True
        flags, sensors = ([names] if isinstance(names, str) else names for names in (flags, sensors))
        for flag in flags:
            if flag not in FLAGS:
                raise unknown("flag", flag, FLAGS)
        self.flags, self.sensors, self.cooldown = list(flags), list(sensors), cooldown
        self.declared = declared or self.declared

    def driver(self) -> Callable[..., float]:
        # All that `run` closes over is constant, so the compiler drops the branches that a behaviour has no use for.
        can_start, start, tick, stop = (cast(Any, self.hooks.get(hook)) for hook in _HOOKS)
        has_test, has_start, has_tick, has_stop = (hook in self.hooks for hook in _HOOKS)
        test_state, start_state, tick_state, stop_state = (hook in self._stateful for hook in _HOOKS)
        name, state_of = symbol(self.name), cast(Any, self.state and self.state.find)

        def run(settings: Any, mob: Any, hook: int, task: Task) -> float:
            if hook == CAN_START:
                if test_state:
                    return can_start(settings, mob, task, state_of(mob, task))
                return can_start(settings, mob, task) if has_test else 1.0
            if hook == TICK:
                if tick_state:
                    return tick(settings, mob, task, state_of(mob, task))
                return tick(settings, mob, task) if has_tick else 0.0
            announce(mob, name, hook)
            if hook == START:
                if start_state:
                    start(settings, mob, task, state_of(mob, task))
                elif has_start:
                    start(settings, mob, task)
            elif stop_state:
                stop(settings, mob, task, hook == INTERRUPT, state_of(mob, task))
            elif has_stop:
                stop(settings, mob, task, hook == INTERRUPT)
            return 0.0

        return run

    def answer(self, settings: Any, mob: Any, *args: Any) -> float:
        hook, task = args
        name = _HOOKS[min(hook, FINISH)]
        if name not in self.hooks:
            return hook == CAN_START
        state = [self.state.find.py_func(mob, task)] if self.state and name in self._stateful else []
        result = self.hooks[name].py_func(settings, mob, task, *[hook == INTERRUPT] * (hook >= FINISH), *state)
        if hook != CAN_START and hook != TICK:
            return 0.0
        if not isinstance(result, numbers.Real | np.bool_):
            raise TypeError(f"{type(settings).__name__}.{name} must return True or False, not {result!r}")
        return FAILED if hook == TICK and result == FAILED else bool(result)


def _refuse_misspelt_hooks(cls: type, hooks: dict[str, Any]) -> None:
    """One would never be called, and nothing would say so."""
    methods = [name for name, member in vars(cls).items() if callable(member) and not isinstance(member, type)]
    missing = [hook for hook in _HOOKS if hook not in hooks]
    for name in (name for name in methods if name[0] != "_" and name not in hooks):
        if not hooks or difflib.get_close_matches(name, missing, cutoff=0.8):
            raise unknown(f"hook of {cls.__name__}:", name, missing)


@overload
def behaviour(cls: type[T], /) -> type[T]: ...
@overload
def behaviour(
    *,
    flags: Sequence[str] = (),
    sensors: Sequence[str] = (),
    cooldown: int = 0,
    needs: Sequence[Need] = (),
    reads: Sequence[int | str] = (),
    writes: Sequence[int | str] = (),
    name: str = "",
    known_as: str = "",
    compiled: bool = True,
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
    name: str = "",
    **declared: Any,
) -> Any:
    """Declare a behaviour, which TOML can then name under any policy. The class's fields are its parameters.

        @behaviour(flags=["move"], needs=[ATTACK_TARGET])
        class Pounce:
            rest: Ticks = 40

            class State:
                ready_at: Int32 = 0

            def can_start(self, mob: Mob, task: Task, state: State) -> bool:
                return (mob.target.alive or mob.refuse("it has no target")) and mob.is_due(state.ready_at)

            def start(self, mob: Mob, task: Task, state: State) -> None:
                state.ready_at = mob.clock.tick + self.rest
                mob.launch(Vec(0.0, 0.6, 0.0))

            def tick(self, mob: Mob, task: Task) -> Progress:
                return DONE if task.ticks and mob.contact.on_ground else RUNNING

    Each hook is optional. `can_start` may give its reason with `mob.refuse`. `tick` answers `RUNNING` (or True),
    `DONE` (or False) or `FAILED`. `stop(self, mob, task, interrupted)` comes after any ending.

    `State` has fields as a component does. Each use of the behaviour by each mob has its own, which lasts from one
    run to the next and is saved. A hook that wants it takes a last parameter, `state`.

    Args:
        flags: The controls that it needs to itself: any of "move", "look", "jump" and "target".
        sensors: The names of sensors, which any mob that has this behaviour is given.
        cooldown: The default number of ticks before it may start again.
        needs: Components, which such a mob is given, and memories without which it cannot start. `mobkit check`
            reports a mob in which nothing writes those.
        reads: Other memories that its code reads by name. Those in its parameters need no mention.
        writes: The memories that its code writes by name. The mob is given room for them.
        name: What TOML calls it. By default, the class's name in snake case.
        known_as: The game's name for the like of it, for the reference.
        compiled: With False, the hooks are plain Python, which is slower and can do anything.

    Raises:
        InputError: A flag is unknown, or a method's name is nearly that of a hook.
        KernelError: A hook has the wrong parameters, or sets a field of `self`.
    """

    def declare(cls: type[T]) -> type[T]:
        register(behaviours, Behaviour(cls, flags, sensors, cooldown, compiled, name, Declarations.of(**declared)))
        return cls

    return declare if cls is None else declare(cls)
