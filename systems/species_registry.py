"""What all entities of one type share, as tables that kernels read. Editing TOML changes these, and never code."""

from enum import IntEnum

import numpy as np

from ..components import Order
from ..ecs import Array, Array2, Callback, Column, Int8, Int32, Resource, Symbol, kernel, record

NO_CONDITION = 0
EMPTY_LIST = 0
ANY_MOB = 0
"""In place of a `Kinds` parameter: any mob, and no item or other thing. An empty list means the same."""


@record
class Species:
    """Where a type's entries lie in the other tables."""

    first_goal: Int32 = 0  # its target selector's come first
    targets: Int32 = 0  # how many of its goals those are
    goals: Int32 = 0
    first_sensor: Int32 = 0
    sensors: Int32 = 0
    food: Int32 = EMPTY_LIST
    picks_up: Int32 = EMPTY_LIST
    picks_up_all: bool = False
    auto_pickup: bool = True
    auto_equip: bool = False
    is_player: bool = False
    goals_when: Int32 = NO_CONDITION
    first_entry: Int32 = 0  # its brain's come first
    brain_entries: Int32 = 0
    entries: Int32 = 0
    brain_when: Int32 = NO_CONDITION
    group_when: Int32 = NO_CONDITION
    first_activity: Int32 = 0
    activities: Int32 = 0  # the last is the one that it falls back on
    first_shift: Int32 = 0
    shifts: Int32 = 0


@record
class Goal:
    behaviour: Callback
    priority: Int32 = 0
    flags: Int32 = 0
    when: Int32 = NO_CONDITION
    until: Int32 = NO_CONDITION
    cooldown: int = 0  # a span
    interruptible: bool = True


class Gate(IntEnum):
    """How an entry runs the entries under it."""

    NONE = 0
    RUN_ONE = 1
    TRY_ALL = 2
    SEQUENCE = 3


@record
class Entry(Goal):
    """A task of a brain, or a behaviour of a group. Its evaluator, if it has one, follows it; then its children."""

    parent: Int32 = -1
    size: Int32 = 1  # itself, and all that follow as part of it
    gate: Gate = Gate.NONE
    shuffled: bool = False
    has_evaluator: bool = False
    takes_legs: bool = False
    core: bool = False
    present: Int32 = EMPTY_LIST  # these four are lists of memories
    absent: Int32 = EMPTY_LIST
    sets: Int32 = EMPTY_LIST
    erases: Int32 = EMPTY_LIST
    period: Int32 = 1
    duration: int = 0  # a span; 0 for no limit
    chance: float = 1.0
    weight: float = 1.0


@record
class Activity:
    name: Symbol = 0
    tasks: Int32 = EMPTY_LIST  # its own and the core's, in the order of starting, each counted from 1
    present: Int32 = EMPTY_LIST
    absent: Int32 = EMPTY_LIST
    erases: Int32 = EMPTY_LIST
    when: Int32 = NO_CONDITION
    scheduled: bool = False  # it is open only while a schedule asks for it


@record
class Shift:
    """One stretch of the day in a schedule."""

    when: Int32 = NO_CONDITION
    start: Int32 = 0
    length: Int32 = 0
    activity: Int32 = 0  # counted from 1


@record
class Scan:
    sensor: Callback
    scan_rate: Int32 = 20
    phase: Int32 = 0  # the parts of one named sensor share this, and so run together
    when: Int32 = NO_CONDITION


@record
class Spawnable:
    """A type that a behaviour can spawn, and how it flies."""

    name: Symbol = 0
    order: Order = Order.PAD
    gravity: float = 0.08
    keep: float = 0.98
    thrust: float = 0.0
    burst: float = 0.0  # the radius of its blast or its splash,
    gust: float = 0.0  # or that within which a harmless blast throws a body far


@record
class Instruction:
    """One step of a condition. conditions/machine.py says what each does."""

    fact: Callback
    operation: Int8 = 0
    subject: Symbol = 0  # the memory that names whom it is about; 0 for the mob itself
    slot: Int32 = 0  # of a component that the subject must have
    size: Int32 = 0
    offset: Int32 = 0
    number: float = 0.0


class SpeciesRegistry(Resource):
    """Types are numbered as they are first spawned. `Linker` fills the tables."""

    saved_as = "Bestiary"
    names: list[str]
    species: Column[Species]
    goals: Column[Goal]
    entries: Column[Entry]
    activities: Column[Activity]
    shifts: Column[Shift]
    scans: Column[Scan]
    kinds: Column[Spawnable]
    code: Column[Instruction]
    lists: Array[np.int32]  # runs of symbols, each ended by 0
    members: Array2[np.bool_]  # for each set of kinds, the species that are in it
    derived = ("species", "goals", "entries", "activities", "shifts", "scans", "kinds", "code", "lists", "members")

    def __init__(self) -> None:
        self.names = []

    @kernel
    def lists_name(self, start: int, name: int) -> bool:
        """Whether a list of names, such as a species' food, has this one."""
        while self.lists[start] != 0:
            if self.lists[start] == name:
                return True
            start += 1
        return False
