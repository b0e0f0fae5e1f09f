"""Where a walk in from outside starts, and where it counts as having arrived."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import components as c
from ...ecs import Array2, kernel
from ...systems.navigation.nav_profile import NavProfile
from ...systems.navigation.open_set import SAME_PLACE
from ...systems.navigation.walk_evaluator import settle
from ...systems.physics.collision import is_free
from ...terrain import LAVA, WATER, Terrain, Vec, is_clear
from ...terrain.geometry import body_box, cell_of
from .flood import Flood


def edge_places(profile: NavProfile, terrain: Terrain) -> NDArray[np.float64]:
    """A place on top of each column round the edge of the terrain, where there is one."""
    inset = math.ceil(2 * profile.half) / 2
    x, z = (
        np.arange(low + inset, high - inset + 0.5) for low, high in ((terrain.x0, terrain.x1), (terrain.z0, terrain.z1))
    )
    columns = {*((a, b) for a in x for b in (*z[:1], *z[-1:])), *((a, b) for a in (*x[:1], *x[-1:]) for b in z)}
    places = np.array([(a, terrain.y1, b) for a, b in sorted(columns)], np.float64).reshape(-1, 3)
    _let_down(profile, terrain, places)
    return places[~np.isnan(places[:, 1])]


def on_top(terrain: Terrain, goal: Vec) -> Vec:
    """As for a search, a goal that names a slab, or the floor itself, means the top of it."""
    cell = cell_of(goal)
    boxes = terrain.palette.states[terrain.state_at(*cell)].boxes
    wide = boxes and all((box.x1 - box.x0) * (box.z1 - box.z0) >= 1 for box in boxes)
    return goal._replace(y=max(goal.y, cell.y + boxes[0].y1)) if wide and cell.y + boxes[0].y0 <= goal.y else goal


def arrivals_at(flood: Flood, terrain: Terrain, goal: Vec) -> NDArray[Any]:
    """The numbers of the places at which a route to the goal can end: beside it, level with it and in sight of it."""
    places, height = flood.places, flood.profile.height
    offsets = places - goal
    beside = np.abs(offsets[:, ::2]).max(axis=1) <= max(flood.profile.half, 0.5) + SAME_PLACE
    near = np.flatnonzero(beside & (offsets[:, 1] > -0.99) & (offsets[:, 1] <= 0.6))
    seen = [
        is_clear(terrain, Vec(x, y + 0.85 * height, z), goal._replace(y=max(goal.y, y) + min(0.5, height / 2)))
        for x, y, z in places[near].tolist()
    ]
    return near[np.array(seen, bool)]


def why_it_misfits(profile: NavProfile, terrain: Terrain, goal: Vec) -> str:
    """Why nothing of this size could stand at the goal, so that a slip in its numbers is not taken for safety."""
    if not is_free(terrain, body_box(goal, 2 * profile.half, profile.height)):
        held = terrain.palette.states[terrain.state_at(*cell_of(goal))]
        why = f"which is in {held.name}" if held.boxes else "for the blocks round it"
        return f"it would not fit at the goal, {why}"
    floor, _ = settle(profile, terrain, goal)
    if profile.mode < c.Mode.SWIM and goal.y - floor >= 0.99:
        return f"the goal is in mid-air; the floor under it is at y = {floor:g}"
    return ""


@kernel
def _let_down(profile: NavProfile, terrain: Terrain, places: Array2[np.float64]) -> None:
    """Lower each place to where the body would be, or set its y to NaN. A flier stays over the ground."""
    for index in range(len(places)):
        x, top, z = places[index, 0], places[index, 1] + 1, places[index, 2]
        y, _ = settle(profile, terrain, Vec(x, top, z))
        if profile.mode == c.Mode.FLY:
            y = min(math.ceil(y), terrain.y1 - 1 if y == top else terrain.y1)
        elif profile.mode == c.Mode.SWIM:
            y = math.floor(y) if terrain.block_around(Vec(x, y, z)).fluid == WATER else top
        places[index, 1] = math.nan if y == top or terrain.block_around(Vec(x, y, z)).fluid == LAVA else y
