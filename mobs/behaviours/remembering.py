"""Behaviours that only write memory, or let time pass. Brains are wired together with these."""

import math

from ...components import FOREVER, Task
from ...ecs import NOBODY, Symbol, kernel
from ...systems import (
    Condition,
    ConditionOnOther,
    Distance,
    EntityMemory,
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
from ...systems.conditions.machine import evaluate
from ...systems.lists import add_to_list, count_of, listing
from ...systems.memories import LEAST_CELL, pack_cell
from ...systems.parameters import NewEntitiesMemory
from ...terrain.geometry import cell_of


@kernel
def _lifetime(mob: Mob, ticks: int) -> int:
    return mob.draw(ticks) if ticks else FOREVER


@kernel
def _pick(mob: Mob, source: int, at_random: bool) -> float:
    """The value of a memory. Of a list, the first member or any."""
    count = count_of(mob, source) if at_random else 0
    return listing(mob, source).values[mob.between(0, count - 1)] if count else mob.recall(source)


@behaviour()
class Wait:
    """Lets time pass, in a pose if one is given. With `flags = ["move"]` it keeps the mob standing."""

    ticks: Span = written(0)  # 0 waits until something else ends it
    pose: Symbol = 0

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = _lifetime(mob, self.ticks)
        if self.pose:
            mob.show(self.pose, task.timer)

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks < task.timer

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        if self.pose and mob.pose.action == self.pose:
            mob.show(0, 0)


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
            mob.remember(self.memory, value, _lifetime(mob, self.ticks))


@behaviour()
class Forget:
    """Erases memories."""

    memories: Memories

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget_all(self.memories)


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
        task.subject = other.id if other.exists else NOBODY
        return other.exists

    def start(self, mob: Mob, task: Task) -> None:
        if self.memory:
            mob.remember(self.memory, task.subject, _lifetime(mob, self.ticks))
        if self.list:
            add_to_list(mob, self.list, task.subject, _lifetime(mob, self.ticks))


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
        mob.remember(self.memory, value, _lifetime(mob, self.ticks))
