"""Where a behaviour's `State` is kept.

A small one takes the place of its task's `timer` and `count`, and so costs nothing. A larger one is kept in a
component that is made for it, with a record for each use, and the task's `timer` then says which.
"""

import dataclasses
import dis
import itertools
from collections.abc import Callable, Iterable
from typing import Any

from ...components import Task
from ...ecs import Column, Entity, Kernel, KernelError, component, fixed, layout_of, record
from ...ecs.jit.inner_records import record_inside
from ...ecs.jit.reports import report

OFFSET, ROOM = 4, 8  # of `timer` and `count` in a task, in bytes
MAX_USES = 16  # of a behaviour with a larger State, by one mob


class StateStorage:
    """`holder` is the component, for a larger State. `find(mob, task)` is a kernel that gives the record."""

    def __init__(self, owner: Any, hooks: Iterable[Callable[..., Any]]) -> None:
        cls = self.cls = owner.State if "__layout__" in vars(owner.State) else record(owner.State)
        for field in dataclasses.fields(cls):
            if field.default is dataclasses.MISSING:
                raise TypeError(f"{owner.__name__}.State.{field.name} needs a default, for a mob to start with")
        for hook in hooks:
            _refuse_timer_and_count(hook)
            if self.is_taken_by(hook):
                hook.__annotations__["state"] = cls
        holder = self.holder = None if layout_of(cls).dtype.itemsize <= ROOM else _holder_for(owner)

        def in_task(mob: Entity, task: Task) -> Any:
            return record_inside(task, OFFSET, cls)

        def in_holder(mob: Entity, task: Task) -> Any:
            return mob.get(holder).of[task.timer % MAX_USES]  # pyright: ignore

        self.find = Kernel(in_holder if holder else in_task, name=f"State.{owner.__name__}")

    @staticmethod
    def is_taken_by(hook: Callable[..., Any]) -> bool:
        return hook.__code__.co_varnames[hook.__code__.co_argcount - 1] == "state"


def _holder_for(owner: Any) -> type:
    members = {"of": fixed(MAX_USES), "__annotations__": {"of": Column[owner.State]}, "internal": True}
    about = {"__module__": owner.__module__, "__doc__": f"The `State` of each use of {owner.__name__}."}
    about["__qualname__"] = f"{owner.__qualname__}._States"  # which is where pickle looks for it
    owner._States = component(type(f"{owner.__name__}State", (), members | about))
    return owner._States


def _refuse_timer_and_count(hook: Callable[..., Any]) -> None:
    task, may_use = hook.__code__.co_varnames[2:3], {"timer", "count"} & {*hook.__code__.co_names}
    for load, use in itertools.pairwise(dis.get_instructions(hook) if may_use else ()):
        loaded = load.argval[-1:] if isinstance(load.argval, tuple) else (load.argval,)
        if "FAST" in load.opname and loaded == task and "ATTR" in use.opname and use.argval in ("timer", "count"):
            cause = f"a behaviour with a State has no task.{use.argval}; make it a field of the State"
            raise KernelError(report(hook, cause, use.positions and use.positions.lineno))
