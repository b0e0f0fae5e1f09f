"""Tells listeners that a behaviour has started or stopped.

It stands apart because a kernel's fingerprint takes the field `behaviour` for any global of that name.
"""

from ..components.messages import BehaviourStarted, BehaviourStopped
from ..ecs import Entity, kernel

CAN_START, START, TICK, FINISH, INTERRUPT = range(5)


@kernel
def announce(mob: Entity, name: int, hook: int) -> None:
    if hook == START:
        started = mob.emit(BehaviourStarted)
        started.entity, started.behaviour = mob.id, name
    else:
        stopped = mob.emit(BehaviourStopped)
        stopped.entity, stopped.behaviour, stopped.interrupted = mob.id, name, hook == INTERRUPT
