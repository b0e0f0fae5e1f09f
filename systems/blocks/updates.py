"""Block updates: after a change, the block and its neighbours run their `on_update` reactions."""

import numpy as np

from ...components import BlockUpdate
from ...ecs import NO_ROW, Array2, Column, Phase, Requests, Scratch, kernel, mix, system
from ...ecs.declarations.records import untouched
from ...terrain import Cell
from ...terrain.blocks.reactions import ALL_SIDES
from .calling import begin_reactions, call_reaction
from .contacts import change_block
from .editing import Builder, edit_blocks, finish_edits
from .tables import UPDATE

UPDATES_PER_TICK = 4096  # the rest wait
_MOST_SLOTS = 2**17


class PendingUpdates(Scratch):
    """A hash set of the updates that wait. A block that is waiting already is not given a second, as in the game."""

    slots: Array2[np.int64]  # the round in which each was filled, and then its key
    size: int  # of the part that is in use
    count: int
    round: int

    def __init__(self) -> None:
        self.slots = untouched(_MOST_SLOTS * 6, np.int64).reshape(-1, 6)

    @kernel
    def clear(self, expected: int) -> None:
        self.round, self.count, self.size = self.round + 1, 0, 256
        while self.size < min(4 * expected, _MOST_SLOTS):
            self.size *= 2

    @kernel
    def add(self, cell: Cell, block: int, delay: int, sides: int) -> bool:
        """Says if it is new. When the set is full, all that it lacks are."""
        key, slots = (self.round, cell.x, cell.y, cell.z, block, delay << 8 | sides), self.slots
        slot = mix(mix(cell.x, cell.y), cell.z) & (self.size - 1)
        while slots[slot, 0] == self.round:
            if (slots[slot, 0], slots[slot, 1], slots[slot, 2], slots[slot, 3], slots[slot, 4], slots[slot, 5]) == key:
                return False
            slot = (slot + 1) & (self.size - 1)
        if 2 * self.count < self.size:
            self.count += 1
            for part in range(6):
                slots[slot, part] = key[part]
        return True


class Updater(Builder):
    pending: PendingUpdates


@system(Phase.LIFE, after=edit_blocks, precompile=False)
def update_blocks(updates: Requests[BlockUpdate], updaters: Column[Updater]) -> None:
    """Run the `on_update` reactions that are due."""
    world, done = updaters[NO_ROW], 0
    world.pending.clear(len(updates))
    for update in updates:
        if update.delay > 0:
            world.pending.add(Cell(update.x, update.y, update.z), update.block, update.delay, update.sides)
    for update in updates:
        cell = Cell(update.x, update.y, update.z)
        if update.due > world.clock.tick or done >= UPDATES_PER_TICK:
            _put_off(world, cell, update.block, update.delay, update.sides, update.due)
        elif not update.block or update.block == world.terrain.block_at(*cell).name:
            done += _update(world, update)
    finish_edits(world)


@kernel
def _update(world: Updater, update: BlockUpdate) -> bool:
    """Says if any reaction ran. News of a change becomes one update for each delay that the block has."""
    cell = Cell(update.x, update.y, update.z)
    state, name, ran = world.terrain.state_at(*cell), world.terrain.block_at(*cell).name, False
    first, end = world.reactions.span(state, UPDATE)
    for index in range(first, end):
        entry = world.reactions.entries[index]
        if not entry.sides & update.sides or (update.delay > 0 and update.delay != entry.delay):
            continue
        if world.terrain.state_at(*cell) != state:
            break
        if update.delay or update.due + entry.delay <= world.clock.tick:
            begin_reactions(world, UPDATE, cell, state)
            change_block(world, cell, call_reaction(world, index))
            ran = True
            continue
        sides = update.sides if _minds_the_side(world, first, end, entry.delay) else ALL_SIDES
        if world.pending.add(cell, name, entry.delay, sides):
            _put_off(world, cell, name, entry.delay, sides, update.due + entry.delay)
    return ran


@kernel
def _minds_the_side(world: Builder, first: int, end: int, delay: int) -> bool:
    for index in range(first, end):
        if world.reactions.entries[index].delay == delay and world.reactions.entries[index].sides != ALL_SIDES:
            return True
    return False


@kernel
def _put_off(world: Builder, cell: Cell, block: int, delay: int, sides: int, due: int) -> None:
    update = world.emit(BlockUpdate)
    update.x, update.y, update.z = cell
    update.block, update.delay, update.sides, update.due = block, delay, sides, due
