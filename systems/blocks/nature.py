"""What the land does by itself: snow settles and, if a scene asks, lies deeper, and grass grows back."""

import numpy as np

from ...components import BlockEdit, Weather
from ...ecs import Array, Column, Phase, Resource, System, kernel, mix, system, unit
from ...terrain import Cell, Terrain
from ...terrain.blocks.palette import SNOW
from ...terrain.geometry import UP
from ..api.body import Body
from .editing import edit_blocks, luck_at

PERIOD = 16  # ticks
MELTING_LIGHT = 10


class Nature(Resource):
    """The scene's rules for the land, with the palette numbers of the blocks that they concern."""

    grass_regrowth: float  # the mean ticks for which dirt stays bare
    dirt: int
    grass: int
    snow: Array[np.int64]  # one layer, two layers, and so on as deep as it gets

    def __init__(self) -> None:
        self.snow = np.zeros(0, np.int64)

    def set_rules(self, terrain: Terrain, grass_regrowth: float, snow_depth: int) -> list[System]:
        """Returns the systems that carry them out."""
        systems = []
        if grass_regrowth:
            self.grass_regrowth = max(grass_regrowth, PERIOD)
            self.dirt, self.grass = terrain.palette.numbers(["dirt", "grass_block"])
            systems.append(regrow_grass)
        if snow_depth > 1:
            self.snow = np.array(terrain.palette.numbers(f"snow[layers={n + 1}]" for n in range(snow_depth)), np.int64)
            systems.append(deepen_snow)
        return systems


@kernel
def ask_for_block(world: Body, cell: Cell, state: int) -> None:
    """Change a block in nobody's name: `set_block` would credit the first row's entity, and there may be none."""
    edit = world.emit(BlockEdit)
    edit.x, edit.y, edit.z, edit.state = cell.x, cell.y, cell.z, state


@system(Phase.LIFE, before=edit_blocks, every=PERIOD)
def regrow_grass(bodies: Column[Body], nature: Nature) -> None:
    """Turn dirt that lies under open sky to grass, in columns drawn at random."""
    world, terrain = bodies[0], bodies[0].terrain
    luck, width, depth = luck_at(world, Cell(0, 1, 0)), terrain.x1 - terrain.x0, terrain.z1 - terrain.z0
    for draw in range(int(width * depth * PERIOD / nature.grass_regrowth + unit(luck, -1))):
        x, z = terrain.x0 + mix(luck, 2 * draw) % width, terrain.z0 + mix(luck, 2 * draw + 1) % depth
        y = terrain.sky_height(x, z) - 1
        if terrain.state_at(x, y, z) == nature.dirt:
            ask_for_block(world, Cell(x, y, z), nature.grass)


@system(Phase.LIFE, before=edit_blocks, every=PERIOD)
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
                ask_for_block(world, Cell(x, y + 1, z), SNOW)


@kernel
def under_snowfall(terrain: Terrain, chunk_x: int, chunk_z: int, luck: int) -> Cell:
    """The highest block in a random column of a chunk."""
    x, y, z = chunk_x + luck % 16, terrain.y1 - 1, chunk_z + luck // 16 % 16
    while y > terrain.y0 and terrain.block_at(x, y, z).air:
        y -= 1
    return Cell(x, y, z)


@system(Phase.LIFE, before=edit_blocks, every=PERIOD)
def deepen_snow(bodies: Column[Body], nature: Nature) -> None:
    """While it snows, one column of each chunk gets another layer, if it has snow and is not warmed by a lamp."""
    world, terrain = bodies[0], bodies[0].terrain
    if world.environment.weather != Weather.SNOW:
        return
    for chunk_x in range(terrain.x0, terrain.x1, 16):
        for chunk_z in range(terrain.z0, terrain.z1, 16):
            x, y, z = under_snowfall(terrain, chunk_x, chunk_z, luck_at(world, Cell(chunk_x, 2, chunk_z)))
            for depth in range(len(nature.snow) - 1):
                if terrain.state_at(x, y, z) == nature.snow[depth] and terrain.light_at(x, y, z)[1] < MELTING_LIGHT:
                    ask_for_block(world, Cell(x, y, z), nature.snow[depth + 1])
