"""Where a click would land."""

import numpy as np

from ..colours import GREEN, WHITE, faded
from ..input.aiming import Ray, aim_at_blocks
from .marks import Marks
from .scope import Scope


def pointed_at(scope: Scope, ray: Ray, tool: str) -> Marks:
    marks = scope.marks()
    if aim := aim_at_blocks(scope.sim.terrain, ray, firm=tool == "mobs"):
        if tool == "mobs":
            marks.ring(np.add(aim.footing(0.6), (0, 0.05, 0)), 0.45, GREEN, 3)
        else:
            marks.cells(aim.cell, faded(WHITE, 0.9 if tool == "blocks" else 0.5), 1.5)
        if tool == "blocks":
            marks.boxes(np.add(aim.beside, 0.3), np.add(aim.beside, 0.7), GREEN, 1.5)
    return marks
