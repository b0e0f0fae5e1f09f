"""What a mob remembers, wants and looks at."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from annotated_types import Interval

from ..ecs import NOBODY, Array, Column, Int8, Int32, Symbol, component, fixed, record

MAX_MEMORIES = 24
MAX_GOALS = 32
FLAGS = ("move", "look", "jump", "target")


@record
class Slot:
    name: Symbol = 0
    expires: Int32 = 0  # the last tick on which it is remembered
    value: float = 0.0  # an id, a number, or a packed cell


@component
class Memory:
    """Named, typed values that may expire. Sensors write them and behaviours read them."""

    engine_only = ("count",)

    count: Annotated[int, np.int32, Interval(ge=0)] = 0  # those beyond `slots` are in `MoreMemory`
    slots: Column[Slot] = fixed(MAX_MEMORIES)


class Verdict(IntEnum):
    """Why a goal or a task is in its present state."""

    NOT_EVALUATED = 0
    RUNNING = 1
    FINISHED = 2
    INTERRUPTED = 3
    LOCKED_OUT = 4
    COOLING_DOWN = 5
    CONDITION_FALSE = 6
    CANNOT_START = 7
    MEMORY_MISSING = 8
    MEMORY_PRESENT = 9
    UNLUCKY = 10
    EVALUATOR_REFUSED = 11
    OUTRANKED = 12
    SWITCHED_OFF = 13  # by the condition on its policy
    READY = 14  # it has passed its tests; this never outlasts the tick
    FAILED = 15


@component
class Goals:
    """The state of a mob's goal and target selectors. The goals themselves belong to its species."""

    engine_only = True

    running: Annotated[int, np.uint32] = 0  # a bit for each goal
    cooling: Annotated[int, np.uint32] = 0  # likewise, for those that wait for their task's `ready_at`
    started: bool = False  # the selectors have run at least once
    holders: Array[np.int8] = fixed(2 * len(FLAGS))  # for each selector and flag: its goal, counted from 1
    verdicts: Array[np.int8] = fixed(MAX_GOALS)


@record
class Task:
    """One mob's working state for one behaviour. It lasts from one run of the behaviour to the next.

    `subject` is the entity or the cell that it has chosen. A behaviour with no `State` of its own may keep any
    two whole numbers in `timer` and `count`.
    """

    ticks: Int32 = 0  # since it started
    timer: Int32 = 0
    count: Int32 = 0
    ready_at: Int32 = 0  # the tick on which its cooldown ends
    subject: int = NOBODY


@component
class Tasks:
    """A task for each goal. They stand apart from `Goals`, which is read far more often."""

    engine_only = True

    of: Column[Task] = fixed(MAX_GOALS)


@component
class Gaze:
    """Where a mob means to look."""

    yaw: Annotated[float, np.float32] = 0.0
    pitch: Annotated[float, np.float32] = 0.0
    turn: Int8 = 10  # degrees a tick
    ticks_left: Int8 = 0
