"""Behaviours that only write memory, their own mob's or another's. Brains are wired together with these."""

import math
from typing import Annotated, TypeAlias

from annotated_types import Interval

from mobkit import (
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Kinds,
    Memories,
    Mob,
    NewCellMemory,
    NewEntitiesMemory,
    NewEntityMemory,
    NumberMemory,
    PlaceMemory,
    SingleMemory,
    Span,
    Task,
    ValueMemory,
    behaviour,
    kernel,
    wanted,
    written,
)

from .common import knows, knows_place, lifetime

Change: TypeAlias = Annotated[float, Interval(ge=-1e12, le=1e12)]


@behaviour()
class Remember:
    """Sets a flag, or stores the value of an expression. A value that is missing erases the memory."""

    memory: ValueMemory
    value: Condition = written("")
    ticks: Span = written(0)  # before it expires; 0 never does

    def start(self, mob: Mob, task: Task) -> None:
        value = mob.evaluate(self.value) if self.value else 1.0
        if math.isnan(value):
            mob.forget(self.memory)
        else:
            mob.remember(self.memory, value, lifetime(mob, self.ticks))


@behaviour(known_as="EraseMemoryIf")
class Forget:
    """Erases memories."""

    memories: Memories

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget_all(self.memories)


@behaviour(known_as="CountDownCooldownTicks")
class ChangeCounter:
    """Adds to a counter, within its limits, or to a memory of a number. `remember` sets one."""

    counter: NumberMemory
    by: Change = 1.0

    def start(self, mob: Mob, task: Task) -> None:
        mob.add_to_number(self.counter, self.by)


@behaviour(known_as="CopyMemoryWithExpiry, InteractWith")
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
        if not self.source:
            return mob.choose(task, mob.find_nearest(wanted(self.of, self.range, where=self.where)))
        other = mob.find(int(_pick(mob, self.source, self.at_random)))
        return mob.choose(task, other) or mob.refuse("it remembers no {:name}", self.source)

    def start(self, mob: Mob, task: Task) -> None:
        if self.memory:
            mob.remember(self.memory, task.subject, lifetime(mob, self.ticks))
        if self.list:
            mob.add_to_list(self.list, task.subject, lifetime(mob, self.ticks))


@behaviour()
class Mark:
    """Remembers a cell: that of the entity or cell in another memory, or else the mob's own."""

    memory: NewCellMemory
    source: PlaceMemory = written("")
    at_random: bool = False  # if the source is a list
    ticks: Span = written(0)  # before it expires; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not self.source or knows_place(mob, self.source, math.inf)

    def start(self, mob: Mob, task: Task) -> None:
        found, place = mob.place_from(_pick(mob, self.source, self.at_random))
        mob.remember_place(self.memory, place if found else mob.recall_place(self.source)[1], lifetime(mob, self.ticks))


@kernel
def _pick(mob: Mob, source: int, at_random: bool) -> float:
    """The value of a memory. Of a list, the first member or any."""
    count = mob.list_length(source) if at_random else 0
    return mob.list_member(source, mob.between(0, count - 1)) if count else mob.recall(source)


@behaviour()
class Tell:
    """Passes one of its memories to the mob, or the list of mobs, in another. They have it from the next tick."""

    memory: SingleMemory
    to: EntityMemory
    ticks: Span = written(0)  # for which they remember it; 0 is for good
    replaces: bool = False  # what they have in that memory already

    def can_start(self, mob: Mob, task: Task) -> bool:
        return knows(mob, self.memory) and knows(mob, self.to)

    def start(self, mob: Mob, task: Task) -> None:
        count = mob.list_length(self.to)
        for index in range(max(count, 1)):
            hearer = mob.find(int(mob.list_member(self.to, index) if count else mob.recall(self.to)))
            mob.tell(hearer, self.memory, mob.recall(self.memory), lifetime(mob, self.ticks), self.replaces)
