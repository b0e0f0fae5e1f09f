"""Calling a block's reactions from kernels."""

from ...ecs import NOBODY, cold_kernel, kernel, mix
from ...ecs.python_callbacks import passed
from ...terrain import Cell, foot_of
from ..api.base_body import BaseBody
from .tables import UNCHANGED, BlockContact, ReactingBlock


@kernel
def begin_reactions(body: BaseBody, trigger: int, cell: Cell, state: int) -> ReactingBlock:
    """Say which block is about to react. The caller adds what the trigger has to tell."""
    block = body.reacting
    block.x, block.y, block.z, block.state, block.trigger = cell.x, cell.y, cell.z, state, trigger
    block.moved = block.fall_distance = 0.0
    block.fall_factor, block.fluid, block.sides, block.states = 1.0, 0, 0, len(body.terrain.palette.blocks)
    return block


@kernel
def call_reaction(body: BaseBody, index: int) -> int:
    """Run one entry of the table. Returns the state that the block is to become, or `UNCHANGED`."""
    entry, block = body.reactions.entries[index], body.reacting
    if not entry.callback.address:
        entry.callback.address = int(passed(body.call(entry.compiler)))
    block.becomes, block.sides, block.draws = UNCHANGED, entry.sides, 0
    block.key = mix(mix(mix(body.clock.seed, body.clock.tick), index), body.id if body.exists else NOBODY)
    body.call(entry.callback)
    state, block.becomes = block.becomes, UNCHANGED  # The reaction that called this one must not find it.
    return state


@cold_kernel
def meet_block(body: BaseBody, block: ReactingBlock, carried: bool) -> None:
    """Run the inline reactions to a moving body, and ask for the rest. A `carried` body only shares the former."""
    first, end = body.reactions.span(block.state, block.trigger)
    waiting = False
    for index in range(first, end):
        entry = body.reactions.entries[index]
        waiting |= not entry.inline
        state = call_reaction(body, index) if entry.inline else UNCHANGED
        if state != UNCHANGED:
            body.set_block(foot_of(block.cell), state)
            return
    if waiting and not carried:
        contact = body.emit(BlockContact)
        contact.entity, contact.trigger, contact.state = body.id, block.trigger, block.state
        contact.x, contact.y, contact.z = block.cell
        contact.moved, contact.fall_distance = block.moved, block.fall_distance
