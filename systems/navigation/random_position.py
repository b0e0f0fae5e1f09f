"""Picks somewhere to go at random: the best of ten cells, with no search."""

import math
from enum import IntEnum

from ...components import Mode
from ...ecs import kernel, symbol
from ...terrain import WATER, Cell, Vec, cell_of, foot_of
from ..api.base_mob import BaseMob
from ..physics.surroundings import floor_of
from ..sky import brightness_around

TRIES = 10
GRASS_BLOCK = symbol("grass_block")

_NO_DIRECTION = Vec(0.0, 0.0, 0.0)


class Taste(IntEnum):
    """What makes one random place better than another: nothing; grass and light; or darkness."""

    ANYWHERE = 0
    PASTURE = 1
    SHADOW = 2


@kernel
def random_place(
    mob: BaseMob, radius: int, height: int, taste: int = Taste.ANYWHERE.value, direction: Vec = _NO_DIRECTION
) -> tuple[bool, Vec]:
    """Pick the best of ten random places that suit the way it moves. There may be no route, or no room for its head.

        found, place = mob.random_place(10, 3)

    Args:
        radius: How many blocks it looks to each side.
        height: How many it looks up and down.
        taste: A `Taste`.
        direction: If this is given, only the places on that side of the mob count.

    Returns:
        Whether it found one, and the place for its feet.
    """
    here, best, best_score = cell_of(mob.feet), mob.feet, -math.inf
    for _ in range(TRIES):
        x, y, z = mob.between(-radius, radius), mob.between(-height, height), mob.between(-radius, radius)
        turn = -1 if x * direction.x + z * direction.z < 0 else 1
        cell = Cell(here.x + x * turn, here.y + y, here.z + z * turn)
        found, place = _settle(mob, cell) if mob.terrain.has_cell(*cell) else (False, best)
        score = _score(mob, place, taste) if found else -math.inf
        if score > best_score:
            best, best_score = place, score
    return best_score > -math.inf, best


@kernel
def _settle(mob: BaseMob, cell: Cell) -> tuple[bool, Vec]:
    """A walker needs ground under the cell, and is lifted out of it."""
    terrain, (x, y, z), mode = mob.terrain, cell, mob.navigator.mode
    block = terrain.block_at(x, y, z)
    if mode >= Mode.SWIM or (mode == Mode.AMPHIBIOUS and block.fluid == WATER):
        is_still_water = block.fluid == WATER and block.fluid_amount == 8 and not block.fluid_falls
        return not block.box_count and (block.plain if mode == Mode.FLY else is_still_water), foot_of(cell)
    if not terrain.block_at(x, y - 1, z).box_count:
        return False, foot_of(cell)
    while block.top >= 0.5 or (mode == Mode.LAVA and block.fluid):
        y += 1
        block = terrain.block_at(x, y, z)
    floor = terrain.block_at(x, y - 1, z)
    safe = mob.navigator.penalties[block.path] == 0 and not block.fluid and (floor.plain or mode == Mode.LAVA)
    if mode == Mode.LAVA and floor_of(mob).fluid:
        safe &= floor.fluid != 0  # It has no wish to leave the lava.
    return safe and floor.top <= 1, foot_of(Cell(x, y, z))


@kernel
def _score(mob: BaseMob, place: Vec, taste: int) -> float:
    if taste == Taste.ANYWHERE:
        return 0.0
    if taste == Taste.PASTURE and mob.terrain.block_around(Vec(place.x, place.y - 1, place.z)).name == GRASS_BLOCK:
        return 10.0
    return (brightness_around(mob, place) - 0.5) * (1 if taste == Taste.PASTURE else -1)
