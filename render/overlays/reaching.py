"""Everywhere that the selected mob can get to, and the ways into a build."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...app.reach import reach_map
from ...components import Goals, Navigator
from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import BLUE, GOLD, ORANGE, PINK, PURPLE, SERIES, gradient
from ...mobs.overlays.registry import overlay
from ...mobs.overlays.world_view import WorldView

MOST_PLACES = 60_000
_STALE_TICKS = 20  # a map stands for so long while the world runs, and longer if it is large
_PLACES_A_TICK = 200


@overlay(title="Reach map", key=3, of_selected=True)
def reach(view: WorldView, draw: Canvas) -> None:
    if not (mob := view.selected_with(Goals, Navigator)):
        return draw.note("Not sampled: choose a mob.")
    tick, key = view.sim.tick, (*np.floor(view.feet(mob)).tolist(), view.sim.terrain.revision)
    whose, made_at, made_for, canvas = view.kept.get("map", (None, 0, None, draw))
    fresh = 0 < tick - made_at < _STALE_TICKS + sum(map(len, canvas.tiles)) / _PLACES_A_TICK and not view.paused
    if whose != mob or not (made_for == key or fresh):
        view.kept["map"] = (mob, tick, key, canvas := _map(view, mob, draw.blank()))
    draw.paste(canvas)


def _map(view: WorldView, mob: int, draw: Canvas) -> Canvas:
    found = reach_map(view.sim, mob, max_places=MOST_PLACES)
    furthest = float(found.distances.max(initial=1))
    colours = gradient(np.sqrt(found.distances / furthest), GOLD, ORANGE, PINK, PURPLE, BLUE, opacity=0.72)
    # Beside fences and the like there are several places to a cell.
    _, firsts = np.unique(np.floor(found.places * (1, 2, 1) + 1e-6), axis=0, return_index=True)
    draw.tile(found.places[firsts], colours[firsts], 0.86)
    draw.legend |= {"near": GOLD, f"{furthest / 4:.0f} blocks": PINK, f"{furthest:.0f} blocks": BLUE}
    if found.complete:
        draw.note(f"All {len(firsts):,} places that it could get to at tick {view.sim.tick:,}.")
    else:
        draw.note(f"The nearest {len(firsts):,} places, at tick {view.sim.tick:,}. Those beyond were not sampled.")
    return draw


def ways_in(origin: Sequence[int], ways: Sequence[tuple[str, Any]]) -> Canvas:
    """Routes that were found beforehand, each with a label."""
    draw = Canvas(origin)
    for number, (label, nodes) in enumerate(ways):
        colour = draw.key(f"{number + 1}  {label}", SERIES[(number + 1) % len(SERIES)])
        if len(points := np.reshape(nodes, (-1, 3)) + (0, 0.1 + number % 4 * 0.04, 0)):
            draw.path(points, colour, 4)
            draw.ring(points[0], 0.4, colour, 3)
            draw.label(points[0] + (0, 0.3, 0), number + 1, colour)
            draw.line(points[-1], points[-1] + (0, 1.6, 0), colour, 3)
    return draw
