"""Carrying out one move of an itinerary: keeping its place, clearing the way, and laying blocks."""

import math

from mobkit import Body, Cell, kernel
from mobkit.terrain import MISS, cast_ray, length

from .building import can_place, is_vacant, owns, place_scaffold
from .candidates import begin_choice, choose, propose
from .components import BreakResult, Digging, Intent, Job, Passage
from .excavator import Excavator
from .mining import blacklist, end_attempt, look_at_cell, mine, mined_cell
from .moves import blocks_pillar, cells_along, is_in_the_way, way_between
from .standing import HELD, NOTHING, Stance, body_at, intrudes

SCAFFOLD_TICKS, BRIDGE_TICKS = 12, 6  # from one block to the next
CONTACT_ACROSS, CONTACT_UP = 4.25, 3.0  # a wall that hides a target this near is a contact breach


@kernel
def hold_place(mob: Excavator, stance: Stance) -> None:
    """Steer to the middle of a stance, and stay there."""
    mob.hold_position(stance.feet, mob.digging.pace, stance.support == HELD)


@kernel
def work(mob: Excavator, target: Body, start: Stance, end: Stance, passage: int) -> None:
    """One tick's work on a move, by a mob that is at its start."""
    floor = Cell(end.cell.x, end.cell.y - 1, end.cell.z)
    upright = start.feet.x == end.feet.x and start.feet.z == end.feet.z
    hold_place(mob, start)
    if passage == Passage.DIG_DOWN and end.support == NOTHING:
        _lay_floor(mob, floor)
    elif upright and mob.digging.job == Job.NONE and _must_yield(mob, start):
        blacklist(mob, end.cell)
    elif upright and mob.digging.job == Job.NONE and not _is_centred(mob, start):
        return
    elif _clear_way(mob, target, start, end, passage):
        if passage == Passage.SCAFFOLD_UP:
            _pillar(mob, start, floor)
        elif end.support == NOTHING:
            _lay_floor(mob, floor)


@kernel
def _must_yield(mob: Excavator, stance: Stance) -> bool:
    """Two cannot work in one column. The older digger keeps it."""
    for other in mob.touching(body_at(mob, stance.feet)):
        if other.id < mob.id and other.has(Digging) and other.alive:
            return True
    return False


@kernel
def _is_centred(mob: Excavator, stance: Stance) -> bool:
    """Whether the body is within its own column, and is not about to slide out of it."""
    room = max((math.ceil(mob.box.width) - mob.box.width) / 2 - 0.03, 0.005)
    x, z = mob.position.x - stance.feet.x, mob.position.z - stance.feet.z
    return max(abs(x), abs(z), abs(x + 4 * mob.velocity.x), abs(z + 4 * mob.velocity.z)) <= room


@kernel
def _clear_way(mob: Excavator, target: Body, start: Stance, end: Stance, passage: int) -> bool:
    """Mine at what is in the way of a move, from the top down. Says whether nothing is."""
    way, underfoot = way_between(mob, start, end.feet), passage == Passage.SCAFFOLD_UP and blocks_pillar(mob, start)
    if mob.digging.job == Job.MINING:
        cell = mined_cell(mob)
        if is_in_the_way(mob, cell, way) or (underfoot and cell == start.cell):
            mine(mob, cell, mob.mining.intent)
            return False
        end_attempt(
            mob, BreakResult.SCAFFOLD_LANDING_CHANGED if mob.mining.intent == Intent.SCAFFOLD else BreakResult.RELEASED
        )
    first, last = cells_along(way)
    clear = not underfoot
    if underfoot:
        begin_choice(mob)
    for y in range(last.y - 1, first.y - 1, -1):
        for x in range(first.x, last.x):
            for z in range(first.z, last.z):
                if is_in_the_way(mob, Cell(x, y, z), way):
                    if clear:
                        begin_choice(mob)
                    propose(mob, Cell(x, y, z), _intent_for(mob, target, Cell(x, y, z), start, end, passage), True)
                    clear = False
    if underfoot:
        propose(mob, start.cell, Intent.SCAFFOLD, True)
    if not clear:
        choose(mob)
    return clear


@kernel
def _intent_for(mob: Excavator, target: Body, cell: Cell, start: Stance, end: Stance, passage: int) -> int:
    if passage == Passage.SCAFFOLD_UP or owns(mob, cell, mob.terrain.block_at(cell.x, cell.y, cell.z).name):
        return Intent.SCAFFOLD.value
    if passage == Passage.DIG_DOWN:
        return Intent.DIG_DOWN.value
    if end.feet.y != start.feet.y and not intrudes(mob, cell, body_at(mob, end.feet)) and cell.y > end.cell.y:
        return Intent.STEP_UP_CEILING.value if end.feet.y > start.feet.y else Intent.STEP_DOWN_CLEARANCE.value
    hidden, wall = hiding_wall(mob, target)
    if hidden and wall == cell:
        return Intent.CONTACT_BREACH.value
    return Intent.HEAD_CLEARANCE.value if cell.y > end.cell.y else Intent.CORRIDOR_NODE.value


@kernel
def hiding_wall(mob: Excavator, target: Body) -> tuple[bool, Cell]:
    """Whether the target is close by and hidden, and the first block that hides it."""
    here, there = mob.feet, target.feet
    if length(there.x - here.x, 0.0, there.z - here.z) > CONTACT_ACROSS or abs(there.y - here.y) > CONTACT_UP:
        return False, Cell(0, 0, 0)
    hit = cast_ray(mob.terrain, mob.eyes, target.eyes)
    return hit.fraction != MISS, Cell(hit.x, hit.y, hit.z)


@kernel
def _pillar(mob: Excavator, start: Stance, cell: Cell) -> None:
    """Jump, and place the block on the tick that takes the feet above it."""
    digging = mob.digging
    look_at_cell(mob, cell)
    if mob.contact.on_ground:
        jumps = mob.clock.tick >= digging.ready_at and _is_centred(mob, start) and is_vacant(mob, cell)
        mob.controls.jump, digging.job = jumps, Job.BUILDING if jumps else Job.NONE
    elif mob.position.y + mob.velocity.y >= cell.y + 1 and is_vacant(mob, cell):
        _place(mob, cell, SCAFFOLD_TICKS - 2)  # The next jump takes the other two.


@kernel
def _lay_floor(mob: Excavator, cell: Cell) -> None:
    look_at_cell(mob, cell)
    if mob.clock.tick < mob.digging.ready_at:
        mob.digging.job = Job.BUILDING
    elif can_place(mob, cell):
        _place(mob, cell, BRIDGE_TICKS)
    else:
        mob.digging.job = Job.NONE


@kernel
def _place(mob: Excavator, cell: Cell, ticks: int) -> None:
    if place_scaffold(mob, cell, mob.digging.block):
        mob.digging.stalled = 0
    mob.digging.job, mob.digging.ready_at = Job.NONE, mob.clock.tick + ticks
