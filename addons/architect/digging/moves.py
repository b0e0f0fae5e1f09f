"""The moves from one cell to the next, and what they cost.

Where a body can stand at both ends, A*'s own rules say whether it can walk. Otherwise the move is made of work: the
blocks in the body's way are mined, and a floor that is lacking is laid. The walk that follows is again for A* to allow.

The work that a cell itself needs is charged on leaving it. Whole routes cost the same, and a search that runs
backward does not spread into the rock and the air beside its route, which would otherwise be free to leave.
"""

import math
from typing import NamedTuple

from mobkit import Cell, Vec, kernel
from mobkit.components import TICKS_PER_SECOND
from mobkit.terrain import EPSILON, Box, cells_of, swept

from .building import gives_way, has_scaffold
from .components import Outcome, Passage
from .excavator import Excavator
from .mining import MOST_TICKS, breakability, is_blacklisted, is_fiery, mining_seconds
from .node_pool import FAR
from .standing import FLOOR, HELD, NOTHING, OUTSIDE, Stance, body_at, intrudes, is_real

# Costs are whole hundredths of a block, so that equal routes tie exactly.
STEP = 100
STEP_UP, SCAFFOLD, BRIDGE, DIG_DOWN = 50, 500, 550, 600  # the first and third are on top of a step
FREE_STANDING = 300  # more, for a pillar with no wall beside it
PER_SECOND, LAST_RESORT, PER_DEPTH = 500, 3500, 200
CAVE_IN = 15_000  # for bringing sand down on its own head
LAYING = 300  # the part of a pillar's or a bridge's cost that is charged on leaving
MOST_PENALTY = 1000.0  # blocks
HIGHEST = 2  # cells that one move can rise
FIRE_DEPTH = 3  # it builds over no fire or lava that is this near


class Edge(NamedTuple):
    cost: int  # FAR if there is no such move
    passage: int


@kernel
def _no_edge() -> Edge:
    return Edge(FAR, Passage.UNREACHABLE.value)


@kernel
def estimate(start: Cell, end: Cell) -> int:
    """No move, and so no route, costs less than this. It obeys the triangle inequality, so it is consistent."""
    across, up = abs(end.x - start.x) + abs(end.z - start.z), end.y - start.y
    return max(STEP * across, STEP * up, -(STEP // 2) * up)


@kernel
def deepest(mob: Excavator) -> int:
    """How many cells one move can fall: into water, it is a little more than a safe drop."""
    return math.ceil(mob.limits.drop) + 1


@kernel
def edge_between(mob: Excavator, start: Stance, end: Stance) -> Edge:
    """The move to a cell in the same column, or in one of the four beside it."""
    upright, rise = start.cell.x == end.cell.x and start.cell.z == end.cell.z, end.cell.y - start.cell.y
    if start.support == OUTSIDE or end.support == OUTSIDE or is_blacklisted(mob, end.cell):
        return _no_edge()
    both_real = is_real(start) and is_real(end)
    edge = _walk(mob, start, end, upright) if both_real else _no_edge()
    if edge.cost == FAR and upright:
        edge = _pillar(mob, start, end) if rise == 1 else _shaft(mob, start, end) if rise < 0 else edge
    elif edge.cost == FAR and abs(rise) <= 1:
        edge = _tunnel(mob, start, end, both_real)
    return Edge(max(edge.cost, estimate(start.cell, end.cell)), edge.passage)


@kernel
def _walk(mob: Excavator, start: Stance, end: Stance, upright: bool) -> Edge:
    rise = end.feet.y - start.feet.y
    if upright:
        step = mob.try_climb(start.feet, rise > 0)
        if rise < 0 and step.penalty >= 0 and step.y >= start.cell.y:
            step = mob.try_climb(Vec(start.feet.x, step.y, start.feet.z), False)
    else:
        step = mob.try_stride(start.feet, end.feet.x, end.feet.z, start.support == HELD)
    if step.penalty < 0 or math.floor(step.y + EPSILON) != end.cell.y:
        return _no_edge()
    return Edge(_effort(rise) + int(STEP * min(step.penalty, MOST_PENALTY)), Passage.WALK.value)


@kernel
def _effort(rise: float) -> int:
    return STEP + (STEP_UP if rise > 0.6 else int(-rise * STEP / 2) if rise < -1.5 else 0)


@kernel
def _tunnel(mob: Excavator, start: Stance, end: Stance, both_real: bool) -> Edge:
    """Across, through whatever is in the way, and over a new floor if there is none."""
    limits, rise = mob.limits, end.feet.y - start.feet.y
    highest = start.cell.y + 1 - start.feet.y if start.support == HELD else max(limits.jump, limits.step)
    bridges = end.support == NOTHING
    if rise > highest + EPSILON or -rise > limits.drop + EPSILON:
        return _no_edge()
    # Only a swimmer lays a block and then climbs onto it.
    if bridges and not (mob.digger.bridge and (rise <= 0 or start.support == HELD) and _can_floor(mob, end)):
        return _no_edge()
    work, blocks = _clearing(mob, start, end)
    if work == FAR or (blocks > 0 and not mob.digger.breach) or (both_real and blocks == 0):
        return _no_edge()
    passage = Passage.SCAFFOLD_BRIDGE if bridges else Passage.BREACH if blocks else Passage.WALK
    return Edge(_effort(rise) + BRIDGE * bridges + work, passage.value)


@kernel
def _pillar(mob: Excavator, start: Stance, end: Stance) -> Edge:
    """Jump, and put a block where the feet were."""
    terrain, (x, y, z) = mob.terrain, start.cell
    jumps = start.support != HELD and mob.limits.jump >= 1 and terrain.block_at(x, y - 1, z).jump_factor >= 1
    if not (mob.digger.scaffold and has_scaffold(mob) and jumps and terrain.has_cell(x, y, z)):
        return _no_edge()
    work, blocks = _clearing(mob, start, end)
    if work == FAR or terrain.block_at(x, y, z).fluid:
        return _no_edge()
    if blocks_pillar(mob, start):
        price = _price(mob, start.cell)
        if price == FAR or terrain.block_at(x, y - 1, z).top < 1:
            return _no_edge()
        work, blocks = work + price, blocks + 1
    if blocks > 0 and not mob.digger.breach:
        return _no_edge()
    walls = terrain.block_at(x - 1, y, z).box_count + terrain.block_at(x + 1, y, z).box_count
    walls += terrain.block_at(x, y, z - 1).box_count + terrain.block_at(x, y, z + 1).box_count
    return Edge(SCAFFOLD + FREE_STANDING * (walls == 0) + work, Passage.SCAFFOLD_UP.value)


@kernel
def blocks_pillar(mob: Excavator, start: Stance) -> bool:
    """Whether the body stands in or on a block, such as a slab, that takes up the cell of a pillar's foot."""
    block = mob.terrain.block_at(start.cell.x, start.cell.y, start.cell.z)
    return not (gives_way(block) or intrudes(mob, start.cell, body_at(mob, start.feet)))


@kernel
def _shaft(mob: Excavator, start: Stance, end: Stance) -> Edge:
    """Mine the floor, and fall to the next one. Over a hollow, it lays that first."""
    depth, fall = mob.replanning.level - end.cell.y, start.feet.y - end.feet.y
    if not mob.digger.dig_down or start.support != FLOOR or depth > mob.digger.max_depth:
        return _no_edge()
    lays = end.support == NOTHING
    if fall > mob.limits.drop + EPSILON or (lays and not (mob.digger.bridge and _can_floor(mob, end))):
        return _no_edge()
    work, blocks = _clearing(mob, start, end)
    if work == FAR or blocks == 0 or (end.cell.y < start.cell.y - 1 and (lays or blocks > 1)):
        return _no_edge()
    return Edge(DIG_DOWN + PER_DEPTH * max(depth - 1, 0) + BRIDGE * lays + work, Passage.DIG_DOWN.value)


@kernel
def _can_floor(mob: Excavator, stance: Stance) -> bool:
    terrain, (x, y, z) = mob.terrain, stance.cell
    if not (has_scaffold(mob) and gives_way(terrain.block_at(x, y - 1, z))):
        return False
    for below in range(y - 1 - FIRE_DEPTH, y):
        if is_fiery(terrain.block_at(x, below, z)):
            return False
    return True


@kernel
def way_between(mob: Excavator, start: Stance, end: Vec) -> tuple[Box, Box, Box]:
    """The space that a body needs: up at the start, across at the higher level, and down at the end."""
    feet, crest = start.feet, max(start.feet.y, end.y)
    spare = mob.limits.bobbing * (start.support == HELD and end.y <= feet.y)
    up = swept(body_at(mob, feet), 0.0, crest - feet.y + spare, 0.0)
    across = swept(body_at(mob, Vec(feet.x, crest, feet.z)), end.x - feet.x, spare, end.z - feet.z)
    return up, across, swept(body_at(mob, end), 0.0, crest - end.y, 0.0)


@kernel
def cells_along(way: tuple[Box, Box, Box]) -> tuple[Cell, Cell]:
    first, last = cells_of(way[1])
    return Cell(first.x, math.floor(min(way[0].y0, way[2].y0) + EPSILON), first.z), last


@kernel
def is_in_the_way(mob: Excavator, cell: Cell, way: tuple[Box, Box, Box]) -> bool:
    return intrudes(mob, cell, way[1]) or intrudes(mob, cell, way[0]) or intrudes(mob, cell, way[2])


@kernel
def _clearing(mob: Excavator, start: Stance, end: Stance) -> tuple[int, int]:
    """The cost of a move's blocks and hazards, or FAR; and how many blocks it mines that the start did not need."""
    terrain, way = mob.terrain, way_between(mob, start, end.feet)
    before, after = body_at(mob, start.feet), body_at(mob, end.feet)
    work, blocks = LAYING * (start.support == NOTHING) - LAYING * (end.support == NOTHING), 0
    first, last = cells_along(way)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                cell, block = Cell(x, y, z), terrain.block_at(x, y, z)
                if block.fluid and (block.fluid_amount < 8 or block.fluid_falls) and not mob.limits.swims_upstream:
                    return FAR, 0
                if block.box_count and is_in_the_way(mob, cell, way):
                    price = _price(mob, cell)
                    if price == FAR:
                        return FAR, 0
                    work += 0 if intrudes(mob, cell, after) else price
                    blocks += not intrudes(mob, cell, before)
                    work += CAVE_IN * (terrain.block_at(x, y + 1, z).falls and _is_overhead(cell, before))
    penalty = mob.penalty_at(end.feet, max(start.feet.y - end.feet.y, 0.0), end.support == FLOOR)
    return (FAR, 0) if penalty < 0 else (work + int(STEP * min(penalty, MOST_PENALTY)), blocks)


@kernel
def _is_overhead(cell: Cell, body: Box) -> bool:
    first, last = cells_of(body)
    return cell.y >= last.y and first.x <= cell.x < last.x and first.z <= cell.z < last.z


@kernel
def _price(mob: Excavator, cell: Cell) -> int:
    outcome = breakability(mob, cell)
    if outcome < Outcome.LAST_RESORT_DEFERRED:
        return FAR
    seconds = min(mining_seconds(mob, mob.terrain.block_at(cell.x, cell.y, cell.z)), MOST_TICKS / TICKS_PER_SECOND)
    return round(PER_SECOND * seconds) + LAST_RESORT * (outcome == Outcome.LAST_RESORT_DEFERRED)
