"""Where a click would land."""

import numpy as np

from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import GREEN, WHITE, faded
from ...terrain import Terrain
from ..input.aiming import Ray, aim_at_blocks


def outline_pointed(draw: Canvas, terrain: Terrain, ray: Ray, tool: str) -> None:
    if aim := aim_at_blocks(terrain, ray, firm=tool == "mobs"):
        if tool == "mobs":
            draw.ring(np.add(aim.footing(0.6), (0, 0.05, 0)), 0.45, GREEN, 3)
        else:
            draw.cell(aim.cell, faded(WHITE, 0.9 if tool == "blocks" else 0.5), 1.5)
        if tool == "blocks":
            draw.box(np.add(aim.beside, 0.3), np.add(aim.beside, 0.7), GREEN, 1.5)
