"""Behaviours that only write memory, their own mob's or another's. Brains are wired together with these."""

import math
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ...components import Task
from ...ecs import kernel
from ...schema.toml import Name
from ...systems import (
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Holds,
    Kinds,
    Memories,
    Mob,
    NewCellMemory,
    NewEntityMemory,
    PlaceMemory,
    Span,
    ValueMemory,
    behaviour,
    find_nearest,
    wanted,
    written,
)
from ...systems.api.memories import LEAST_CELL, pack_cell
from ...systems.api.memory_lists import add_to_list, count_of, listing
from ...systems.api.parameters import Linked, NewEntitiesMemory
from ...systems.conditions.machine import evaluate
from ...systems.selection.counters import add_to_number
from ...systems.selection.mob_requests import Word
from ...terrain.geometry import cell_of
from .helpers import choose, lifetime

SingleMemory: TypeAlias = Annotated[
    int, np.int32, Linked(Name, "memory", (Holds.FLAG, Holds.NUMBER, Holds.NAME, Holds.ENTITY, Holds.CELL))
]
NumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.NUMBER,))]
Change: TypeAlias = Annotated[float, Interval(ge=-1e12, le=1e12)]


@behaviour()
class Remember:
    """Sets a flag, or stores the value of an expression. A value that is missing erases the memory."""

    memory: ValueMemory
    value: Condition = written("")
    ticks: Span = written(0)  # before it expires; 0 never does

    def start(self, mob: Mob, task: Task) -> None:
        value = evaluate(mob, self.value) if self.value else 1.0
        if math.isnan(value):
            mob.forget(self.memory)
        else:
            mob.remember(self.memory, value, lifetime(mob, self.ticks))


@behaviour()
class Forget:
    """Erases memories."""

    memories: Memories

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget_all(self.memories)


@behaviour()
class ChangeCounter:
    """Adds to a counter, within its limits, or to a memory of a number. `remember` sets one."""

    counter: NumberMemory
    by: Change = 1.0

    def start(self, mob: Mob, task: Task) -> None:
        add_to_number(mob, self.counter, self.by)


@behaviour()
class Notice:
    """Remembers an entity: the one in another memory, or else the nearest of some kinds in sight."""

    memory: NewEntityMemory = written("")
    list: NewEntitiesMemory = written("")  # one to add it to
    source: EntityMemory = written("")
    at_random: bool = False  # if the source is a list
    of: Kinds = written([])
    range: Distance = 8.0
    where: ConditionOnOther = written("")
    ticks: Span = written(0)  # before it expires; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        if self.source:
            other = mob.find(int(_pick(mob, self.source, self.at_random)))
        else:
            other = find_nearest(mob, wanted(self.of, self.range, where=self.where))
        return choose(task, other)

    def start(self, mob: Mob, task: Task) -> None:
        if self.memory:
            mob.remember(self.memory, task.subject, lifetime(mob, self.ticks))
        if self.list:
            add_to_list(mob, self.list, task.subject, lifetime(mob, self.ticks))


@behaviour()
class Mark:
    """Remembers a cell: that of the entity or cell in another memory, or else the mob's own."""

    memory: NewCellMemory
    source: PlaceMemory = written("")
    at_random: bool = False  # if the source is a list
    ticks: Span = written(0)  # before it expires; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not self.source or mob.recall_place(self.source)[0]

    def start(self, mob: Mob, task: Task) -> None:
        value = _pick(mob, self.source, self.at_random)
        if value < LEAST_CELL:
            other = mob.find(int(value))
            value = pack_cell(mob.terrain, cell_of(other.feet if other.exists else mob.recall_place(self.source)[1]))
        mob.remember(self.memory, value, lifetime(mob, self.ticks))


@kernel
def _pick(mob: Mob, source: int, at_random: bool) -> float:
    """The value of a memory. Of a list, the first member or any."""
    count = count_of(mob, source) if at_random else 0
    return listing(mob, source).values[mob.between(0, count - 1)] if count else mob.recall(source)


@behaviour()
class Tell:
    """Passes one of its memories to the mob, or the list of mobs, in another. They have it from the next tick."""

    memory: SingleMemory
    to: EntityMemory
    ticks: Span = written(0)  # for which they remember it; 0 is for good
    replaces: bool = False  # what they have in that memory already

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.remembers(self.memory) and mob.remembers(self.to)

    def start(self, mob: Mob, task: Task) -> None:
        count = count_of(mob, self.to)
        for index in range(max(count, 1)):
            word = mob.emit(Word)
            word.hearer = int(listing(mob, self.to).values[index] if count else mob.recall(self.to))
            word.memory, word.value, word.replaces = self.memory, mob.recall(self.memory), self.replaces
            word.ticks = lifetime(mob, self.ticks)
