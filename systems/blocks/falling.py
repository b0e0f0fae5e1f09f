"""Blocks that fall: how they start, and how they end as a block again or as an item."""

import math

import numpy as np

from ...components import Attributes, Equipment, FallingBlock, Position, Spawn
from ...ecs import Array, Column, Phase, Rows, World, kernel, symbol, system
from ...terrain import AIR, Block, Cell, cell_of, foot_of, overlap
from ..api.body import Body
from ..api.parameters import BlockState, Chance, DamageCause, Points, written
from ..combat.damage import deal_damage
from ..combat.death import drop_item
from .calling import begin_reactions, call_reaction
from .editing import Builder, finish_edits, put_block
from .reaction import reaction
from .tables import FALL, IMPACT, UNCHANGED, ReactingBlock

FALLING_BLOCK = symbol("falling_block")
LONGEST_FALL, LONGEST_FALL_OUTSIDE = 600, 100  # ticks; the second is above or below the terrain


@kernel
def is_open_below(world: Body, cell: Cell) -> bool:
    return _gives_way(world.terrain.block_at(cell.x, cell.y - 1, cell.z))


@kernel
def _gives_way(block: Block) -> bool:
    return block.replaceable and not block.box_count  # Snow of more than one layer has a box.


@kernel
def start_falling(world: Body, cell: Cell, state: int) -> Spawn:
    spawn = world.spawn(FALLING_BLOCK, foot_of(cell))
    spawn.state = state
    return spawn


@reaction(on="on_update")
class Fall:
    """Becomes a falling block if there is only air, fire, fluid or grass below. The tag `falls` stands for this."""

    falls_as: BlockState = written("[waterlogged=false]")
    leaves: BlockState = written("air")

    def react(self, body: Body, block: ReactingBlock) -> None:
        if is_open_below(body, block.cell):
            start_falling(body, block.cell, self.falls_as)
            block.become(self.leaves)


@reaction(on="on_impact", name="crush")
class CrushReaction:
    """Hurts the living that it lands on, for each block of its fall after the first. A helmet takes off a quarter."""

    per_block: Points = 2.0
    most: Points = 40.0
    cause: DamageCause = written("falling_block")
    wear: Chance = 0.0  # the chance that it turns `into` another block is this for each block of the fall
    into: BlockState = written("air")

    def react(self, body: Body, block: ReactingBlock) -> None:
        box, blocks = body.bounds, math.ceil(block.fall_distance - 1)
        scale = body.get(FallingBlock).weight
        damage = min(math.floor(self.per_block * scale * blocks), self.most)
        if damage <= 0:
            return
        for near in body.grid.near(box):
            other = body.at(near.row)
            if other.has(Attributes) and overlap(box, other.bounds):
                other.hurt(damage * (0.75 if other.get(Equipment).head else 1.0), self.cause)
        if self.wear and block.chance(self.wear * (blocks + 1)):
            block.become(self.into)


@system(Phase.LIFE, before=deal_damage)
def land_blocks(rows: Rows, bodies: Column[Body], falling: Column[FallingBlock], world: World) -> None:
    """Run the reactions of falling blocks, and settle those that have landed, the lowest first."""
    found = np.asarray(rows)
    order = np.lexsort((world.storage.ids[found], world.storage.column(Position)["y"][found]))
    _land_all(found[order], world.view(Builder))


@kernel
def _land_all(rows: Array[np.int32], builders: Builder) -> None:
    for row in rows:
        body = builders.at(row)
        falling = body.get(FallingBlock)
        falling.ticks += 1
        if not 0 <= falling.state < len(body.terrain.palette.blocks):
            falling.state = AIR
        if _has_ended(body, falling):
            body.remove()
    finish_edits(builders)


@kernel
def _has_ended(body: Builder, falling: FallingBlock) -> bool:
    terrain, contact = body.terrain, body.contact
    distance, cell = max(contact.landed_from, contact.fall_distance), cell_of(body.feet)
    if not _react(body, FALL, cell, distance):
        return True
    # Of a column or a heap, each has already entered the cell in which the one below it lands.
    came_from = body.position.y + max(distance, 2.0)  # Water has cleared the distance of one that sinks.
    while terrain.has_cell(*cell) and _has_landed_first(terrain.block_at(*cell), cell.y < came_from):
        cell = Cell(cell.x, cell.y + 1, cell.z)
    if cell.y > body.position.y:
        body.position.y = cell.y
    elif not contact.on_ground:
        if falling.ticks <= (LONGEST_FALL if terrain.has_cell(*cell) else LONGEST_FALL_OUTSIDE):
            return False
        return _break(body, falling.state)
    elif _slip_off_the_edge(body, cell):
        return False
    if not _react(body, IMPACT, cell, distance):
        return True
    if terrain.has_cell(*cell) and _gives_way(terrain.block_at(*cell)) and not is_open_below(body, cell):
        put_block(body, cell, falling.state)
        return True
    return _break(body, falling.state)


@kernel
def _has_landed_first(block: Block, fell_through: bool) -> bool:
    return (block.falls and (block.top >= 1 or block.bears)) or (block.cube and fell_through)


@kernel
def _slip_off_the_edge(body: Body, cell: Cell) -> bool:
    """One that is caught on the next column, with nothing under its own, moves over and goes on falling."""
    position, (x, _, z) = body.position, foot_of(cell)
    is_caught = not body.terrain.block_at(*cell).box_count and (position.x != x or position.z != z)
    if not is_caught or body.terrain.block_at(cell.x, cell.y - 1, cell.z).top >= 1 + position.y - cell.y:
        return False
    position.x, position.z, body.contact.fall_distance = x, z, body.contact.landed_from
    body.velocity.x = body.velocity.z = 0.0
    return True


@kernel
def _react(body: Builder, trigger: int, cell: Cell, distance: float) -> bool:
    """Says if anything is left of it."""
    falling = body.get(FallingBlock)
    first, end = body.reactions.span(falling.state, trigger)
    for index in range(first, end):
        begin_reactions(body, trigger, cell, falling.state).fall_distance = distance
        state = call_reaction(body, index)
        if state != UNCHANGED:
            falling.state = state
            break
    return not body.terrain.palette.blocks[falling.state].air


@kernel
def _break(body: Body, state: int) -> bool:
    drop_item(body, body.feet, body.terrain.palette.blocks[state].name, 1, body.luck())
    return True
