"""Breaking a block that no plan has named, because it holds the mob up."""

import math

from mobkit import Cell, Vec, kernel

from .candidates import begin_choice, choose_unplanned, propose
from .components import Intent
from .excavator import Excavator
from .mining import LEAST_TICKS
from .moves import is_in_the_way, way_between
from .standing import FLOOR, Stance, cell_under


@kernel
def unstick(mob: Excavator, toward: Vec) -> None:
    """Look for a block that holds up a walk. None is ever proposed from beneath the mob or its next step."""
    start = Stance(cell_under(mob, mob.feet), mob.feet, FLOOR, False)
    (x, y, z), feet = start.cell, start.feet
    across_x, across_z, rise = toward.x - feet.x, toward.z - feet.z, toward.y - feet.y
    gap = max(abs(across_x), abs(across_z), 1.0)
    ahead = Vec(feet.x + across_x / gap, toward.y if gap == 1 else feet.y, feet.z + across_z / gap)
    front = Cell(math.floor(ahead.x), y, math.floor(ahead.z))
    step, head = Cell(front.x, math.floor(ahead.y), front.z), math.ceil(feet.y + mob.box.height) - 1
    climbs, descends, way = gap == 1 and rise > 0.6, gap == 1 and rise < -0.6, way_between(mob, start, ahead)
    begin_choice(mob)
    for cell, intent, applies in (
        (Cell(x, head, z), Intent.HEAD_CLEARANCE.value, head > y),
        (Cell(x, head + 1, z), Intent.STEP_UP_CEILING.value, climbs),
        (front, Intent.IMMEDIATE_CANDIDATE.value, step.y <= y),
        (Cell(front.x, head, front.z), Intent.HEAD_CLEARANCE.value, head >= step.y),
        (Cell(front.x, head + 1, front.z), Intent.STEP_DOWN_CLEARANCE.value, descends),
        (step, Intent.IMMEDIATE_CANDIDATE.value, step.y >= y or descends),
        (Cell(step.x, step.y + 1, step.z), Intent.HEAD_CLEARANCE.value, step.y >= y or descends),
    ):
        if applies:
            propose(mob, cell, intent, is_in_the_way(mob, cell, way))
    choose_unplanned(mob)


@kernel
def digs_out(mob: Excavator) -> bool:
    """Start on a block that the body is inside, such as fallen sand. Says whether there is one that it may break."""
    knees = Vec(mob.position.x, mob.position.y + min(0.5, mob.box.height / 2), mob.position.z)
    buried = mob.terrain.block_around(mob.eyes).cube or mob.terrain.block_around(knees).cube
    if buried and mob.digger.breach and mob.clock.tick >= mob.mining.chosen_at + LEAST_TICKS:
        unstick(mob, mob.feet)
    return mob.mining.unplanned
