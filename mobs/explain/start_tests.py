"""Finds out why a start test says no, by running it again and then undoing all that it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...components import Task
from ...ecs import Callback, World, symbol
from ...ecs.runner import Runner
from ...systems.api.behaviour import CAN_START, Behaviour
from ...systems.api.mob import Mob
from ...systems.api.reasons import Delay, Reason
from ...systems.sensing.neighbour_grid import sort_neighbours
from .wording import Wording, number

_DELAYS = {
    Delay.CHANCE: lambda chance: f"it starts by chance, {number(100 * chance)}% at each try",
    Delay.MEAN_WAIT: lambda ticks: f"it starts at random, about once in {ticks:.0f} ticks",
    Delay.TIMER: lambda ticks: f"it next tries in {ticks:.0f} ticks",
}


class StartTests:
    """For one mob, as the world stands."""

    def __init__(self, wording: Wording) -> None:
        self.wording, self.world, self.entity = wording, wording.world, wording.entity
        self._is_grid_stale = not self.world.ticking

    def why_not(self, behaviour: Behaviour, call: Callback, task: Task) -> str:
        """The refusal if there is one, and else what puts the start off."""
        if self._is_grid_stale:  # Every tick and order that reads the grid rebuilds it first, so this changes no run.
            self.world.sync()
            Runner(sort_neighbours, self.world).run()
            self._is_grid_stale = False
        mob, reason = self.world.view(Mob, self.entity), self.world.resource(Reason)
        reason.clear()
        with _undone(self.world, mob.row), _asked(self.world, reason):
            passes = mob.call(call, CAN_START, task)
        if not passes and (refusal := reason.refusal(mob)):
            return self.wording.vformat(refusal[0], refusal[1], {})
        if passes and reason.delay:
            return _DELAYS[Delay(reason.delay)](reason.delay_value)
        if passes:
            return "it can start now, and could not when it was last tried"
        return f"{behaviour.settings.__name__}.can_start returned False; it can say why with mob.refuse"


@contextmanager
def _asked(world: World, reason: Reason) -> Iterator[None]:
    stream, world.clock.stream, reason.asked = world.clock.stream, symbol("explain"), True
    try:
        yield
    finally:
        world.clock.stream, reason.asked = stream, False


@contextmanager
def _undone(world: World, row: int) -> Iterator[None]:
    """A start test can write to its own mob, and queue requests."""
    records: list[Any] = [table.raw[row : row + 1] for table in world.storage.tables.values() if table.present[row]]
    copies = [record.copy() for record in records]
    counts = {queue: len(queue.waiting) if queue.words[0] else 0 for queue in world.contexts[0].queues.values()}
    try:
        yield
    finally:
        for record, copy in zip(records, copies, strict=True):
            record[:] = copy
        for queue in (queue for queue in world.contexts[0].queues.values() if queue.words[0]):
            if len(queue.waiting) > counts.get(queue, 0):
                queue.append(queue.take()[: counts.get(queue, 0)].copy())
