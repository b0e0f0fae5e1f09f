"""The reactions to bodies that wait until all have moved. They run one at a time, so each sees what the last did."""

from ...ecs import NOBODY, Column, Phase, Requests, kernel, system
from ...terrain import Box, Cell, grown, overlap
from ..combat.damage import deal_damage
from .calling import begin_reactions, call_reaction
from .editing import Builder, finish_edits, put_block
from .tables import ANY_STATE, TOUCH, UNCHANGED, USE, BlockContact

_GRID_LAG = 4.0  # how far a body may have come since the grid was built, in blocks


@system(Phase.LIFE, before=deal_damage, precompile=False)
def react_to_bodies(contacts: Requests[BlockContact], builders: Column[Builder]) -> None:
    """Run the reactions of blocks that have been touched, stepped on, landed on or used."""
    for contact in contacts:
        body, cell = builders[0].find(contact.entity), Cell(contact.x, contact.y, contact.z)
        state = body.terrain.state_at(*cell)
        is_stale = contact.state != ANY_STATE and contact.state != state
        if is_stale or not body.exists or not TOUCH <= contact.trigger <= USE:
            continue
        first, end = body.reactions.span(state, contact.trigger)
        for index in range(first, end):
            entry = body.reactions.entries[index]
            if body.terrain.state_at(*cell) == state and (contact.trigger == USE or not entry.inline):
                block = begin_reactions(body, contact.trigger, cell, state)
                block.moved, block.fall_distance = contact.moved, contact.fall_distance
                change_block(body, cell, call_reaction(body, index))
    finish_edits(builders[0])


@kernel
def change_block(world: Builder, cell: Cell, state: int) -> None:
    """Carry out what a reaction asked for. A floor that rises, as trampled farmland does, lifts what is on it."""
    if state == UNCHANGED:
        return
    before, after = world.terrain.block_at(*cell), world.terrain.palette.blocks[state]
    put_block(world, cell, state, world.id if world.exists else NOBODY)
    if before.box_count and after.top > before.top:
        rise = Box(cell.x, cell.y + before.top, cell.z, cell.x + 1, cell.y + after.top, cell.z + 1)
        for near in world.grid.near(grown(rise, _GRID_LAG, 0.0, _GRID_LAG)):
            other = world.at(near.row)
            if overlap(rise, other.bounds) and other.position.y >= rise.y0 and not other.box.ghost:
                other.position.y = rise.y1
