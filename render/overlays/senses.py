"""How far the chosen mob senses and reaches, and whom it can see."""

import itertools
import math

import numpy as np

from ...components import Attributes, BoundingBox, Goals, Kind
from ...systems.combat.melee import REACH
from ...terrain import MISS, Vec, cast_ray
from ..colours import BLUE, CYAN, GOLD, GREEN, LIME, ORANGE, PINK, PURPLE, RED, WHITE, faded
from ..reports.sensors import ranges_of
from .marks import STILL, Marks
from .scope import Scope

MOST_SIGHT_LINES = 32


def ranges(scope: Scope) -> Marks:
    marks, world, mob = scope.marks(), scope.sim.world, scope.chosen_has(Attributes, Goals)
    if mob is None:
        return scope.only_note("Not sampled: choose a mob.")
    feet, drift, box = scope.feet(mob), scope.drift(mob), world.get(mob, BoundingBox)
    kind = scope.sim.spawner.type_of(str(world.get(mob, Kind).name))
    radii = ranges_of(kind, world.get(mob, Attributes).follow_range)
    for (radius, users), tone in zip(radii.items(), itertools.cycle((GOLD, PURPLE, CYAN, PINK, LIME, BLUE, WHITE))):
        marks.ring(feet + (0, 0.1, 0), radius, marks.key(f"{radius:g}: {', '.join(users)}", tone), 2.5, drift)
        for angle in (math.pi / 4, math.pi * 5 / 4):
            marks.label(feet + (radius * math.cos(angle), 0.1, radius * math.sin(angle)), f"{radius:g}", tone, drift)
    half = np.array([1, 0, 1]) * (box.width / 2 + REACH)
    marks.boxes(feet - half, feet + half + (0, box.height, 0), marks.key("melee reach", ORANGE), 1.5, drift)
    return marks


def sight(scope: Scope) -> Marks:
    marks, mob = scope.marks(), scope.chosen_has(Attributes)
    if mob is None:
        return scope.only_note("Not sampled: choose a mob.")
    world, eyes, drift = scope.sim.world, scope.eyes(mob), scope.drift(mob)
    reach = world.get(mob, Attributes).follow_range
    near = scope.around(scope.feet(mob), reach, MOST_SIGHT_LINES + 2)
    others = [other for other in zip(near.ids, near.eyes, near.drifts, strict=True) if other[0] != mob]
    marks.legend |= {"in sight": GREEN, "hidden by a block": RED}
    for _, theirs, their_drift in others[:MOST_SIGHT_LINES]:
        hit = cast_ray(scope.sim.terrain, Vec(*eyes.tolist()), Vec(*theirs.tolist()))
        if hit.fraction == MISS:
            marks.lines(eyes, theirs, GREEN, 1.8, (drift, their_drift))
        else:
            stop = eyes + (theirs - eyes) * hit.fraction
            marks.lines(eyes, stop, RED, 1.8, (drift, STILL))
            marks.lines(stop, theirs, faded(RED, 0.35), 1.2, (STILL, their_drift))
            marks.boxes(stop - 0.06, stop + 0.06, RED, 2)
    limit = f"the nearest {MOST_SIGHT_LINES}" if len(others) > MOST_SIGHT_LINES else "those"
    marks.note(f"Cast now, to {limit} within {reach:g} blocks. Its sensors look only when they are due.")
    return marks
