"""How a falling block ends: as a block again, or as an item."""

import math

from ...components import Attributes, Equipment, FallingBlock
from ...ecs import Column, Phase, Rows, kernel, symbol, system
from ...terrain.geometry import cell_of, overlap
from ..body import Body
from ..life.damage import deal_damage
from ..life.death import drop_item
from .editing import Builder, finish_edits, put_block

LONGEST_FALL, LONGEST_FALL_OUTSIDE = 600, 100  # ticks; the second is above or below the terrain
CRUSHING = symbol("falling_block")


@system(Phase.LIFE, before=deal_damage)
def land_blocks(rows: Rows, builders: Column[Builder], falling: Column[FallingBlock]) -> None:
    for row in rows:
        body, state = builders[row], falling[row].state
        terrain, cell = body.terrain, cell_of(body.feet)
        block = terrain.palette.blocks[state if 0 <= state < len(terrain.palette.blocks) else 0]
        falling[row].ticks += 1
        if body.contact.on_ground:
            if block.crushes:
                _crush(body)
            below = terrain.block_at(cell.x, cell.y - 1, cell.z)
            if terrain.has_cell(*cell) and terrain.block_at(*cell).replaceable and below.box_count and not block.air:
                put_block(body, cell, state)
            else:
                drop_item(body, body.feet, block.name, 1, body.luck())
        elif falling[row].ticks > (LONGEST_FALL if terrain.has_cell(*cell) else LONGEST_FALL_OUTSIDE):
            drop_item(body, body.feet, block.name, 1, body.luck())
        else:
            continue
        body.remove()
    finish_edits(builders[0])


@kernel
def _crush(anvil: Body) -> None:
    box, damage = anvil.bounds, min(2 * math.ceil(anvil.contact.landed_from - 1), 40)
    for near in anvil.grid.near(box):
        other = anvil.at(near.row)
        if damage > 0 and other.has(Attributes) and overlap(box, other.bounds):
            other.hurt(damage * (0.75 if other.get(Equipment).head else 1.0), CRUSHING)
