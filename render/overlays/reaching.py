"""Everywhere that the chosen mob can get to, and the ways into a build."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...app.reach import reach_map
from ...components import Goals, Navigator
from ..colours import BLUE, GOLD, ORANGE, PINK, PURPLE, SERIES, faded
from .marks import Marks, ramp
from .scope import Scope

MOST_PLACES = 60_000
_STALE_TICKS = 20  # a map stands for so long while the world runs, and longer if it is large
_PLACES_A_TICK = 200


def reach(scope: Scope) -> Marks:
    mob = scope.chosen_has(Goals, Navigator)
    if mob is None:
        return scope.only_note("Not sampled: choose a mob.")
    tick, key = scope.frame.tick, (*np.floor(scope.feet(mob)).tolist(), scope.sim.terrain.revision)
    if kept := scope.kept.get("reach"):
        whose, made_at, made_for, marks = kept
        fresh = 0 < tick - made_at < _STALE_TICKS + sum(map(len, marks.tiles)) / _PLACES_A_TICK
        if whose == mob and (made_for == key or (fresh and not scope.paused)):
            return marks
    scope.kept["reach"] = (mob, tick, key, marks := _map(scope, mob))
    return marks


def _map(scope: Scope, mob: int) -> Marks:
    marks, found = scope.marks(), reach_map(scope.sim, mob, max_places=MOST_PLACES)
    furthest = float(found.distances.max(initial=1))
    tones = ramp(
        np.sqrt(found.distances / furthest), *(faded(tone, 0.72) for tone in (GOLD, ORANGE, PINK, PURPLE, BLUE))
    )
    # Beside fences and the like there are several places to a cell.
    _, firsts = np.unique(np.floor(found.places * (1, 2, 1) + 1e-6), axis=0, return_index=True)
    marks.squares(found.places[firsts], 0.86, tones[firsts])
    marks.legend |= {"near": GOLD, f"{furthest / 4:.0f} blocks": PINK, f"{furthest:.0f} blocks": BLUE}
    if found.complete:
        marks.note(f"All {len(firsts):,} places that it could get to at tick {scope.frame.tick:,}.")
    else:
        marks.note(f"The nearest {len(firsts):,} places, at tick {scope.frame.tick:,}. Those beyond were not sampled.")
    return marks


def ways_in(origin: Sequence[int], ways: Sequence[tuple[str, Any]]) -> Marks:
    """Routes that were found beforehand, each with a label."""
    marks = Marks(origin)
    for number, (label, nodes) in enumerate(ways):
        tone, points = SERIES[(number + 1) % len(SERIES)], np.reshape(nodes, (-1, 3)) + (0, 0.1 + number % 4 * 0.04, 0)
        marks.key(f"{number + 1}  {label}", tone)
        if len(points):
            marks.path(points, tone, 4)
            marks.ring(points[0], 0.4, tone, 3)
            marks.label(points[0] + (0, 0.3, 0), str(number + 1), tone)
            marks.lines(points[-1], points[-1] + (0, 1.6, 0), tone, 3)
    return marks
