"""What all entities of one type share, as tables that kernels read. Editing TOML changes these, and never code."""

import numpy as np

from ..components import Order
from ..ecs import Array, Array2, Callback, Column, Int8, Int32, Resource, Symbol, kernel, record

NO_CONDITION = 0
EMPTY_LIST = 0


@record
class Species:
    """Where a type's entries lie in the other tables."""

    first_goal: Int32 = 0  # its target selector's come first
    targets: Int32 = 0  # how many of its goals those are
    goals: Int32 = 0
    first_sensor: Int32 = 0
    sensors: Int32 = 0
    first_drop: Int32 = 0
    drops: Int32 = 0
    experience: Int32 = 0
    food: Int32 = EMPTY_LIST
    picks_up: Int32 = EMPTY_LIST
    picks_up_all: bool = False
    is_player: bool = False


@record
class Goal:
    behaviour: Callback
    priority: Int32 = 0
    flags: Int32 = 0
    when: Int32 = NO_CONDITION
    until: Int32 = NO_CONDITION
    cooldown: Int32 = 0
    interruptible: bool = True


@record
class Scan:
    sensor: Callback
    scan_rate: Int32 = 20


@record
class Drop:
    item: Symbol = 0
    least: Int32 = 1
    most: Int32 = 1
    chance: float = 1.0


@record
class Spawnable:
    """A type that a behaviour can spawn, and how it flies."""

    name: Symbol = 0
    order: Order = Order.PAD
    gravity: float = 0.08
    keep: float = 0.98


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


class Bestiary(Resource):
    """Types are numbered as they are first spawned. `Linker` fills the tables."""

    names: list[str]
    species: Column[Species]
    goals: Column[Goal]
    scans: Column[Scan]
    drops: Column[Drop]
    kinds: Column[Spawnable]
    code: Column[Instruction]
    lists: Array[np.int32]  # runs of symbols, each ended by 0
    members: Array2[np.bool_]  # for each set of kinds, the species that are in it
    derived = ("species", "goals", "scans", "drops", "kinds", "code", "lists", "members")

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
