"""Whether a mob can get somewhere at all, and by which ways; and everywhere that it can get to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import components as c
from ...ecs import InputError
from ...mobs import LinkedType, check_type
from ...mobs.definitions.walk_definition import uses_in
from ...mobs.lint.memory_use import memory_use_of
from ...mobs.spawning.probing import holds_at
from ...schema.toml import normal_name
from ...systems.api.memories import ATTACK_TARGET
from ...systems.api.mob import Mob
from ...systems.navigation.path_queries import NavBody, living_body
from ...terrain import Terrain, Vec
from ...terrain.positions import check_place, point
from ..engine import Engine, HasWorld, require
from ..paths import Point
from .doors import breaks_doors_when, has_doors, without_doors
from .ends import arrivals_at, edge_places, on_top, why_it_misfits
from .entrances import EntranceFinder, Way
from .flood import MAX_PLACES, Flood, too_many_places

OUTSIDE = "outside"


@dataclass(frozen=True)
class ReachMap:
    """Every place that one mob can get to."""

    places: NDArray[np.float64]  # for the feet, a row of x, y, z each
    distances: NDArray[np.float64]  # how far each is, on foot
    complete: bool  # false if it was cut short at `max_places`


@dataclass(frozen=True)
class Reach:
    """Whether a type of mob can get to a goal, and by which ways. `str` gives it in words."""

    mob: str
    goal: Point
    ways: list[Way]  # the shortest first
    nearest: Point  # of the places that it can get to
    notes: list[str]  # what could make the answer misleading
    places: NDArray[np.float64] = field(repr=False)  # all that it can get to

    @property
    def reached(self) -> bool:
        """Whether there is any way."""
        return bool(self.ways)

    def __str__(self) -> str:
        goal, nearest = (",".join(f"{round(n, 2):.10g}" for n in place) for place in (self.goal, self.nearest))
        if self.ways:
            lines = [f"{self.mob} can get to {goal}, by {len(self.ways)} way{'s' * (len(self.ways) > 1)}:"]
            lines += [f"  {number}. {way}; {way.length:.0f} blocks" for number, way in enumerate(self.ways, 1)]
        else:
            lines = [f"{self.mob} cannot get to {goal}"]
            lines += [f"  All {len(self.places):,} places that it can get to were tried. The nearest is {nearest}"]
        return "\n".join(lines + [f"  Note: {note}" for note in self.notes])


def reach(
    sim: Engine,
    mob: str,
    goal: Sequence[float],
    start: Sequence[float] | str = OUTSIDE,
    baby: bool = False,
    max_drop: float | None = None,
) -> Reach:
    """Try every place that a type of mob can get to from a point, or from all round the edge of the terrain."""
    kind, terrain = _type_of(sim, mob), sim.terrain
    name, end, body = kind.definition.name, on_top(terrain, check_place(terrain, goal)), _body_of(sim, kind, baby)
    flood, notes = Flood(*body), list[str]()
    if max_drop is not None:
        if not max_drop >= 0:
            raise InputError(f"max_drop is a distance, not {max_drop!r}")
        flood.profile.drop = min(max_drop, terrain.size.y)
    from_outside = isinstance(start, str) and normal_name(start) == OUTSIDE
    starts = edge_places(flood.profile, terrain) if from_outside else np.array([check_place(terrain, start)])  # pyright: ignore
    if not len(starts):
        advice = "give it a pad, or a point to start at"
        raise InputError(f"{name} has nowhere to start at the edge of the terrain; {advice}")

    conditions = list(breaks_doors_when(kind.definition.table.model_dump()))
    breaks = any(holds_at(sim.spawner, kind, when, starts[:1].tolist())[0] for when in conditions)
    passable = without_doors(terrain) if breaks else terrain
    if not flood.run(passable, starts, math.inf, MAX_PLACES):
        raise too_many_places()
    places, arrivals = flood.places, arrivals_at(flood, terrain, end)
    door_action = "open" if flood.profile.doors else "break" * breaks
    ways = EntranceFinder(flood, terrain, places, door_action).ways_to(arrivals) if len(arrivals) else []

    if conditions and not breaks and has_doors(terrain) and not flood.profile.doors:
        notes.append(f"doors were left shut: it breaks them only when {' or '.join(conditions)}")
    if not ways and body.navigator["jumps_barriers"][0]:
        notes.append("its long jumps were not counted, and they can take it over a fence or a low wall")
    if not ways and (misfit := why_it_misfits(flood.profile, terrain, end)):
        notes.append(misfit)
    elif not ways and max_drop is None and _falls_in(Flood(*body), passable, starts, end):
        notes.append(
            f"it could get there by a fall of more than the {flood.profile.drop:g} blocks that it will risk, "
            "as it might if pushed; a larger max drop shows where"
        )
    nearest = tuple(places[np.linalg.norm(places - end, axis=1).argmin()].tolist())
    return Reach(f"baby {name}" if baby else name, tuple(end), ways, nearest, notes, places)  # pyright: ignore


def reach_map(sim: HasWorld, entity: int, max_range: float = math.inf, max_places: int = MAX_PLACES) -> ReachMap:
    """Every place that a living mob can get to as things stand, by a walk of no more than `max_range`."""
    require(sim.world, Mob, entity)
    world, rows = sim.world, [sim.world.row(entity)]
    flood = Flood(*living_body(world, entity))
    start = np.array([point(world.storage.column(c.Position)[rows[0]].tolist())])
    complete = flood.run(sim.terrain, start, max_range, min(max_places, MAX_PLACES))
    within = flood.nodes["cost"] <= max_range
    return ReachMap(flood.places[within], flood.nodes["cost"][within], complete)


def _type_of(sim: Engine, mob: str) -> LinkedType:
    kind = check_type(sim.library, mob)
    if not kind.definition.is_mob:
        raise InputError(f"{kind.definition.name} is not a mob, and goes nowhere by itself")
    return kind


def _body_of(sim: Engine, kind: LinkedType, baby: bool) -> NavBody:
    """At its boldest: in full health, and after a target if it ever takes one."""
    body = NavBody.of(kind.prefab).copy()
    for measure in ("width", "height") if baby else ():
        body.box[measure] *= kind.kin.baby_scale
    return body.chasing(kind.prefab[c.Health], sim.environment.difficulty) if _takes_targets(kind) else body


def _takes_targets(kind: LinkedType) -> bool:
    table = kind.definition.table
    return any(ATTACK_TARGET in memory_use_of(use.part).writes for use in uses_in(table, table.sensors))


def _falls_in(flood: Flood, terrain: Terrain, starts: NDArray[Any], goal: Vec) -> bool:
    """Whether a walker would get there, if it had no fear of any fall."""
    if flood.profile.mode >= c.Mode.SWIM:
        return False
    flood.profile.drop = terrain.size.y
    flood.run(terrain, starts, math.inf, MAX_PLACES)
    return len(arrivals_at(flood, terrain, goal)) > 0
