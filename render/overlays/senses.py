"""How far the selected mob senses and reaches, and whom it can see."""

import itertools
import math

import numpy as np

from ...components import Attributes, BoundingBox, Goals, Kind
from ...ecs import NOBODY
from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import BLUE, CYAN, GOLD, GREEN, LIME, ORANGE, PINK, PURPLE, RED, WHITE, faded
from ...mobs.overlays.registry import overlay
from ...mobs.overlays.world_view import WorldView
from ...systems.combat.melee import REACH
from ...terrain import MISS, Vec, cast_ray
from ..reports.sensors import ranges_of

MOST_SIGHT_LINES = 32


@overlay(title="Sense and reach ranges", key=4, of_selected=True)
def ranges(view: WorldView, draw: Canvas) -> None:
    if not (mob := view.selected_with(Attributes, Goals)):
        return draw.note("Not sampled: choose a mob.")
    world, middle = view.world, view.feet(mob) + (0, 0.1, 0)
    radii = ranges_of(view.sim.spawner.type_of(str(world.get(mob, Kind).name)), world.get(mob, Attributes).follow_range)
    for (radius, users), colour in zip(radii.items(), itertools.cycle((GOLD, PURPLE, CYAN, PINK, LIME, BLUE, WHITE))):
        draw.ring(middle, radius, draw.key(f"{radius:g}: {', '.join(users)}", colour), 2.5, mob)
        for angle in (math.pi / 4, math.pi * 5 / 4):
            draw.label(middle + (radius * math.cos(angle), 0, radius * math.sin(angle)), f"{radius:g}", colour, mob)
    (low, high), beyond = view.bounds(mob), np.array([REACH, 0, REACH])
    draw.box(low - beyond, high + beyond, draw.key("melee reach", ORANGE), 1.5, mob)


@overlay(title="Sight lines", key=5, of_selected=True)
def sight(view: WorldView, draw: Canvas) -> None:
    if not (mob := view.selected_with(Attributes)):
        return draw.note("Not sampled: choose a mob.")
    eyes, reach = view.eyes(mob), view.world.get(mob, Attributes).follow_range
    others = [other for other in view.within(view.feet(mob), reach, BoundingBox) if other != mob]
    draw.legend |= {"in sight": GREEN, "hidden by a block": RED}
    for other in others[:MOST_SIGHT_LINES]:
        theirs = view.eyes(other)
        hit = cast_ray(view.sim.terrain, Vec(*eyes.tolist()), Vec(*theirs.tolist()))
        if hit.fraction == MISS:
            draw.line(eyes, theirs, GREEN, 1.8, mob, other)
        else:
            stop = eyes + (theirs - eyes) * hit.fraction
            draw.line(eyes, stop, RED, 1.8, mob, NOBODY)
            draw.line(stop, theirs, faded(RED, 0.35), 1.2, NOBODY, other)
            draw.box(stop - 0.06, stop + 0.06, RED, 2)
    limit = f"the nearest {MOST_SIGHT_LINES}" if len(others) > MOST_SIGHT_LINES else "those"
    draw.note(f"Cast now, to {limit} within {reach:g} blocks. Its sensors look only when they are due.")
