"""What blocks do by themselves: falling and flowing when they are updated, and gathering snow."""

from ...components import BlockUpdate, Weather
from ...ecs import Column, Phase, Requests, kernel, mix, symbol, system
from ...terrain import AIR, Cell, Terrain
from ...terrain.geometry import UP, foot_of
from ...terrain.palette import SNOW
from ..body import Body
from .editing import Builder, edit_blocks, finish_edits, luck_at, put_block
from .fluids import update_fluid

FALLING_BLOCK = symbol("falling_block")
UPDATES_PER_TICK = 4096  # the rest wait
MELTING_LIGHT = 10


@system(Phase.LIFE, after=edit_blocks)
def update_blocks(updates: Requests[BlockUpdate], builders: Column[Builder]) -> None:
    world, done = builders[0], 0
    for update in updates:
        cell = Cell(update.x, update.y, update.z)
        if update.due > world.clock.tick or done == UPDATES_PER_TICK:
            again = world.emit(BlockUpdate)
            again.x, again.y, again.z, again.due = cell.x, cell.y, cell.z, update.due
            continue
        block, below = world.terrain.block_at(*cell), world.terrain.block_at(cell.x, cell.y - 1, cell.z)
        done += 1
        if block.first_level:
            update_fluid(world, cell)
        elif block.falls and below.replaceable and not below.box_count:
            world.spawn(FALLING_BLOCK, foot_of(cell)).state = world.terrain.state_at(*cell)
            put_block(world, cell, AIR)
    finish_edits(world)


@system(Phase.LIFE, before=edit_blocks, every=16)
def fall_snow(bodies: Column[Body]) -> None:
    """While it snows, one column of each chunk gets a layer, if it is bare, flat and not warmed by a lamp."""
    world, terrain = bodies[0], bodies[0].terrain
    if world.environment.weather != Weather.SNOW:
        return
    for chunk_x in range(terrain.x0, terrain.x1, 16):
        for chunk_z in range(terrain.z0, terrain.z1, 16):
            x, y, z = under_snowfall(terrain, chunk_x, chunk_z, mix(luck_at(world, Cell(chunk_x, 0, chunk_z)), 0))
            flat = terrain.block_at(x, y, z).sturdy_faces >> UP & 1
            if flat and terrain.has_cell(x, y + 1, z) and terrain.light_at(x, y + 1, z)[1] < MELTING_LIGHT:
                world.set_block(foot_of(Cell(x, y + 1, z)), SNOW)


@kernel
def under_snowfall(terrain: Terrain, chunk_x: int, chunk_z: int, luck: int) -> Cell:
    """The highest block in a random column of a chunk."""
    x, y, z = chunk_x + luck % 16, terrain.y1 - 1, chunk_z + luck // 16 % 16
    while y > terrain.y0 and terrain.block_at(x, y, z).air:
        y -= 1
    return Cell(x, y, z)
