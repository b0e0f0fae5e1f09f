"""What a behaviour is. Every selection policy drives the same four hooks."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast, dataclass_transform

from ..components import Task
from ..components.messages import BehaviourStarted, BehaviourStopped
from ..components.mind import FLAGS
from ..ecs import Entity, kernel, symbol, unknown
from .parameters import Part, snake_case

T = TypeVar("T")

CAN_START, START, TICK, FINISH, INTERRUPT = range(5)
_HOOKS = ("can_start", "start", "tick", "stop")

behaviours: dict[str, "Behaviour"] = {}


class Behaviour(Part):
    def __init__(self, cls: type, flags: Sequence[str], sensors: Sequence[str], cooldown: int) -> None:
        hooks = {hook: getattr(cls, hook) for hook in _HOOKS if hasattr(cls, hook)}
        super().__init__(cls, snake_case(cls.__name__), hooks)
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


@kernel
def announce(mob: Entity, name: int, hook: int) -> None:
    if hook == START:
        started = mob.emit(BehaviourStarted)
        started.entity, started.behaviour = mob.id, name
    else:
        stopped = mob.emit(BehaviourStopped)
        stopped.entity, stopped.behaviour, stopped.interrupted = mob.id, name, hook == INTERRUPT


@dataclass_transform()
def behaviour(
    *, flags: Sequence[str] = (), sensors: Sequence[str] = (), cooldown: int = 0
) -> Callable[[type[T]], type[T]]:
    """Declare a behaviour, which TOML can then name in snake case. The class's fields are its parameters.

    Each hook is optional, and is compiled:

        def can_start(self, mob: Mob, task: Task) -> bool
        def start(self, mob: Mob, task: Task) -> None
        def tick(self, mob: Mob, task: Task) -> bool      # False when it has finished
        def stop(self, mob: Mob, task: Task, interrupted: bool) -> None

    `flags` are the controls that it needs to itself: "move", "look", "jump", "target". `sensors` are
    given to any mob that has it. `cooldown` is the default number of ticks before it may start again.
    """

    def declare(cls: type[T]) -> type[T]:
        declared = Behaviour(cls, flags, sensors, cooldown)
        behaviours[declared.name] = declared
        return cls

    return declare
