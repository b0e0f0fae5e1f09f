"""What only mobs with a brain, a behaviour group or a claim on a site carry."""

import numpy as np

from ..ecs import Array, Column, Int8, Int16, Symbol, component, fixed, record
from .mind import Slot, Task

MAX_TASKS = 128
MORE_MEMORIES = 40
MAX_LISTS = 10
LIST_LENGTH = 32
"""The most entities or cells that a memory's list can hold."""
MAX_CLAIMS = 4
MAX_SHUNNED = 8


@component
class Agenda:
    """The state of each task of a mob's brain, and then of its behaviour group."""

    engine_only = True

    legs: Int16 = 0  # the brain task that is moving the mob, counted from 1
    verdicts: Array[np.int8] = fixed(MAX_TASKS)
    durations: Array[np.int32] = fixed(MAX_TASKS)  # as drawn at the start
    tasks: Column[Task] = fixed(MAX_TASKS)


@component
class Brain:
    """Which activity a mob is in."""

    engine_only = True

    activity: Symbol = 0
    current: Int8 = 0  # its number, counted from 1
    scheduled: Int8 = 0  # the one that the schedule last asked for


@component
class Group:
    """For each behaviour of a group, how long it has been idle in all."""

    engine_only = True

    waited: Array[np.int32] = fixed(MAX_TASKS)


@component
class MoreMemory:
    """Where `Memory` goes on when it is full."""

    slots: Column[Slot] = fixed(MORE_MEMORIES)


@record
class Listing:
    name: Symbol = 0
    count: Int16 = 0
    values: Array[np.float64] = fixed(LIST_LENGTH)


@component
class Lists:
    """The members of memories that are lists. The memory itself holds the first."""

    engine_only = True

    of: Column[Listing] = fixed(MAX_LISTS)


@record
class Ticket:
    memory: Symbol = 0  # 0 if the ticket is not in use
    block: Symbol = 0
    site: Int8 = 0  # its kind
    cell: float = 0.0


@component
class Claims:
    """The sites that a mob holds a ticket for, and the last few that it gave up."""

    engine_only = True

    tickets: Column[Ticket] = fixed(MAX_CLAIMS)
    shunned: Column[Slot] = fixed(MAX_SHUNNED)
    revision: int = 0  # of the terrain, when it gave up the last of those
