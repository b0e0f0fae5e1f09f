"""How a body would stand in a cell, even in one that is still rock, or still thin air."""

import math
from typing import NamedTuple

from mobkit import Cell, Vec, kernel
from mobkit.terrain import EPSILON, WATER, Box, body_box, cells_of, distance, overlap

from .excavator import Excavator

# What bears the body.
FLOOR, HELD, NOTHING, OUTSIDE = range(4)
LEAP = 3  # how many cells above the ground a body may be in mid-jump


class Stance(NamedTuple):
    cell: Cell
    feet: Vec
    support: int
    buried: bool  # blocks must be mined before the body fits


@kernel
def is_real(stance: Stance) -> bool:
    """Whether a body can stand there as things are."""
    return stance.support <= HELD and not stance.buried


@kernel
def body_at(mob: Excavator, feet: Vec) -> Box:
    return body_box(feet, mob.box.width, mob.box.height)


@kernel
def stance_at(mob: Excavator, cell: Cell) -> Stance:
    """The body is where A* would put it: on the lattice where it takes up the fewest cells."""
    limits, terrain, (x, y, z) = mob.limits, mob.terrain, cell
    feet = Vec(mob.on_lattice(x + 0.25), float(y), mob.on_lattice(z + 0.25))
    if not (terrain.has_column(x, z) and terrain.y0 < y <= terrain.y1):
        return Stance(cell, feet, OUTSIDE, False)
    inner = _highest_top(mob, feet, y)
    if y < inner < y + 1 - EPSILON and not is_blocked(mob, body_at(mob, Vec(feet.x, inner, feet.z))):
        return Stance(cell, Vec(feet.x, inner, feet.z), FLOOR, False)
    block, under = terrain.block_at(x, y, z), _highest_top(mob, feet, y - 1)
    height, support = (under, FLOOR) if under > y - EPSILON else (feet.y, NOTHING)
    if block.fluid == WATER and limits.floats and block.box_count == 0:
        if terrain.block_at(x, y + 1, z).fluid:
            support = min(support, HELD)
        elif block.fluid_amount == 8 and not is_blocked(mob, body_at(mob, Vec(feet.x, y + limits.afloat, feet.z))):
            height, support = max(height, y + limits.afloat), HELD
    elif limits.ladders and (block.climbable or terrain.block_at(x, y - 1, z).climbable):
        support = min(support, HELD)
    feet = Vec(feet.x, height, feet.z)
    return Stance(cell, feet, support, block.cube or is_blocked(mob, body_at(mob, feet)))


@kernel
def _highest_top(mob: Excavator, feet: Vec, y: int) -> float:
    """The highest top of the boxes in one layer of cells that the body is firmly over."""
    terrain, top, toehold = mob.terrain, -math.inf, mob.limits.toehold
    plan = body_box(Vec(feet.x, y - 1.0, feet.z), max(mob.box.width - 2 * toehold, toehold), 4.0)
    first, last = cells_of(plan)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            block = terrain.block_at(x, y, z)
            for number in range(0 if block.opens and mob.navigator.doors else block.box_count):
                box = terrain.box_of(block, number, x, y, z)
                if overlap(plan, box):
                    top = max(top, box.y1)
    return top


@kernel
def intrudes(mob: Excavator, cell: Cell, space: Box) -> bool:
    """Whether the block in a cell takes up some of a space. A door that the mob can work does not."""
    block = mob.terrain.block_at(cell.x, cell.y, cell.z)
    for number in range(0 if block.opens and mob.navigator.doors else block.box_count):
        if overlap(space, mob.terrain.box_of(block, number, cell.x, cell.y, cell.z)):
            return True
    return False


@kernel
def is_blocked(mob: Excavator, space: Box) -> bool:
    first, last = cells_of(space)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                if intrudes(mob, Cell(x, y, z), space):
                    return True
    return False


@kernel
def cell_under(mob: Excavator, feet: Vec) -> Cell:
    """The cell of the lattice that is nearest to a place."""
    x, z = mob.on_lattice(feet.x), mob.on_lattice(feet.z)
    return Cell(math.floor(x), math.floor(feet.y + 1e-4), math.floor(z))


@kernel
def footing_near(mob: Excavator, feet: Vec, grounded: bool) -> Cell:
    """The cell to plan from, or to, for a body at a place. It may be leaning over an edge, or pressed to a fence."""
    home = cell_under(mob, feet)
    for depth in range(1 if grounded else LEAP + 1):
        stance = stance_at(mob, Cell(home.x, home.y - depth, home.z))
        if is_real(stance):
            return stance.cell
        if stance.buried:
            break
    best, nearest = home, math.inf
    for x in range(home.x - 1, home.x + 2):
        for z in range(home.z - 1, home.z + 2):
            column = stance_at(mob, Cell(x, home.y, z)).feet
            step = mob.try_stride(feet, column.x, column.z, not grounded)
            end = Vec(column.x, step.y, column.z)
            gap = distance(feet, end) + abs(end.y - feet.y)
            if step.penalty >= 0 and gap < nearest and is_real(stance_at(mob, cell_under(mob, end))):
                best, nearest = cell_under(mob, end), gap
    return best
