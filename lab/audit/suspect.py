"""A mob as Python sees it, when there is something to decide about it."""

import functools
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...app import Simulation
from ...app.reach.doors import breaks_doors_when, without_doors
from ...components import Goals, Kind, Position
from ...ecs import World
from ...mobs.explain.explanation import running_behaviours
from ...systems.navigation.nav_agent import LEAST_RANGE
from ...terrain import Terrain, Vec
from .progress import way_length
from .trails import AuditedMob

Finding: TypeAlias = tuple[str, str]  # the kind of an incident, and its explanation


def entities_around(world: World, place: Vec, radius: float, *components: type) -> list[int]:
    """Those with some components that are within a distance of a place, nearest first."""
    rows, places = world.rows(Position, *components), world.storage.column(Position)
    gaps = np.sqrt(sum((places[axis][rows] - at) ** 2 for axis, at in zip("xyz", place, strict=True)))
    return world.storage.ids[rows[gaps <= radius][np.argsort(gaps[gaps <= radius], kind="stable")]].tolist()


class Suspect:
    """It is valid for one tick."""

    def __init__(self, sim: Simulation, trails: NDArray[Any], entity: int) -> None:
        self.sim, self.world, self.terrain, self.trails, self.entity = sim, sim.world, sim.terrain, trails, entity
        self.row = sim.world.row(entity)
        self.mob, self.trail = sim.world.view(AuditedMob, entity), trails[self.row]
        self.feet = Vec(*self.read(Position).tolist())
        self.name = str(sim.world.get(entity, Kind).name)
        self.type = sim.spawner.type_of(self.name)
        self.definition = self.type.definition

    def __str__(self) -> str:
        return f"{self.name} #{self.entity}"

    def read(self, component: type) -> Any:
        return self.world.storage.column(component)[self.row]

    def other(self, entity: int) -> "Suspect":
        return Suspect(self.sim, self.trails, entity)

    def is_a_mob(self, entity: int) -> bool:
        return self.world.has(entity, Goals)

    def around(self, place: Vec, radius: float, *components: type) -> list[int]:
        """As `entities_around`, without itself."""
        return [one for one in entities_around(self.world, place, radius, *components) if one != self.entity]

    @property
    def is_puppet(self) -> bool:
        """Whether it is a player with no mind and no order, which does nothing for itself."""
        mind = self.type.mind
        return self.mob.is_player and not (mind.goals or mind.tasks or self.trail["ordered"])

    @property
    def doing(self) -> str:
        """The end of a sentence that says what it is running, if anything."""
        names = dict.fromkeys(["an order"] * bool(self.trail["ordered"]))
        names |= dict.fromkeys(running_behaviours(self.sim.spawner, self.entity))
        return f" (running {', '.join(names)})" if names else ""

    @property
    def range(self) -> float:
        """Of its searches, in blocks."""
        return float(max(self.mob.navigator.range, self.mob.attributes.follow_range, LEAST_RANGE))

    @functools.cached_property
    def _passable(self) -> Terrain:
        conditions = breaks_doors_when(self.definition.table.model_dump())
        breaks = any(not when or self.sim.holds(self.entity, when) for when in conditions)
        return without_doors(self.terrain) if breaks else self.terrain

    def way_to(self, goal: Vec, within: float, reach: float = 0.0, terrain: Terrain | None = None) -> float | None:
        """The length of a way there, through any doors that it can break. `reach` is by default its own range."""
        length = way_length(self.mob, terrain or self._passable, goal, within, reach or self.range)
        return None if length < 0 else max(length, math.dist(self.feet, goal) - within)
