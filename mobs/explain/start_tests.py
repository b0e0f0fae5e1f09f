"""Finds out why a start test says no, by running it again and then undoing all that it did."""

import functools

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
        self.wording, self.world = wording, wording.world

    def why_not(self, behaviour: Behaviour, call: Callback, task: Task) -> str:
        """The refusal if there is one, and else what puts the start off."""
        (mob, checkpoint), reason, clock = self._prepared, self.world.resource(Reason), self.world.clock
        reason.clear()
        stream, clock.stream, reason.asked = clock.stream, symbol("explain"), True
        try:
            passes = mob.call(call, CAN_START, task)
        finally:
            clock.stream, reason.asked = stream, False
            checkpoint.restore()
        if not passes and (refusal := reason.refusal(mob)):
            return self.wording.vformat(refusal[0], refusal[1], {})
        if passes and reason.delay:
            return _DELAYS[Delay(reason.delay)](reason.delay_value)
        if passes:
            return "it can start now, and could not when it was last tried"
        return f"{behaviour.settings.__name__}.can_start returned False; it can say why with mob.refuse"

    @functools.cached_property
    def _prepared(self) -> tuple[Mob, "_Checkpoint"]:
        mob = self.world.view(Mob, self.wording.entity)
        if not self.world.ticking:  # Every tick and order that reads the grid rebuilds it first, so no run changes.
            Runner(sort_neighbours, self.world).run()
        return mob, _Checkpoint(self.world, mob.row)


class _Checkpoint:
    """All that a start test may change: its own mob, and the queues."""

    def __init__(self, world: World, row: int) -> None:
        records = [table.raw[row : row + 1] for table in world.storage.tables.values() if table.present[row]]
        self.records = [(stored, stored.tobytes()) for stored in (record.view("u1").data for record in records)]
        self.queues = world.contexts[0].queues.values()
        self.lengths = {queue: len(queue.waiting) for queue in self.queues if queue.words[0]}

    def restore(self) -> None:
        for stored, copy in self.records:
            stored[:] = copy
        for queue in self.queues:
            if queue.words[0] and len(queue.waiting) > (length := self.lengths.get(queue, 0)):
                queue.append(queue.take()[:length].copy())
