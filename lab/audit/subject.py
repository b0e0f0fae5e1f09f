"""A mob as Python sees it, when there is something to decide about it."""

import functools
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...app import Simulation
from ...app.reach.doors import breaks_doors_when, without_doors
from ...components import Ending, Goals, Kind, Position, Rider
from ...mobs import Library
from ...mobs.explain.explanation import running_behaviours
from ...systems.navigation.reaching.limits import LEAST_RANGE
from ...systems.navigation.search import Search
from ...terrain import Terrain, Vec
from .progress import way_length
from .trails import Alarm, AuditedMob

NOTICE_TICKS = 60  # that a mob is given to notice a way, or a choice, that has opened
Finding: TypeAlias = tuple[str, str]  # the kind of an incident, and its explanation


class AuditSubject:
    """It is valid for one tick."""

    def __init__(self, sim: Simulation, trails: Any, entity: int) -> None:
        self.sim, self.world, self.terrain, self.trails, self.entity = sim, sim.world, sim.terrain, trails, entity
        self.row = sim.world.row(entity)
        self.mob, self.trail = sim.world.view(AuditedMob, entity), trails[self.row]
        self.feet = Vec(*self.read(Position).tolist())
        self.name = str(sim.world.get(entity, Kind).name)
        self.type = sim.spawner.type_of(self.name)
        self.definition = self.type.definition
        self.is_under_orders = bool(self.trail["ordered"] or self.trail["was_ordered"])
        self._places: NDArray[Any] | None = None  # all that it can get to, once a search has failed

    def __str__(self) -> str:
        return f"{self.name} #{self.entity}"

    def read(self, component: type) -> Any:
        return self.world.storage.column(component)[self.row]

    def other(self, entity: int) -> "AuditSubject":
        return AuditSubject(self.sim, self.trails, entity)

    def is_a_mob(self, entity: int) -> bool:
        return self.world.has(entity, Goals)

    def around(self, place: Vec, radius: float, *components: type) -> list[int]:
        """The others with some components that are within a distance of a place, nearest first."""
        rows, places = self.world.rows(Position, *components), self.world.storage.column(Position)
        gaps = np.sqrt(sum((places[axis][rows] - at) ** 2 for axis, at in zip("xyz", place, strict=True)))
        is_near = (gaps <= radius) & (rows != self.row)
        return self.world.storage.ids[rows[is_near][np.argsort(gaps[is_near], kind="stable")]].tolist()

    @property
    def is_puppet(self) -> bool:
        """Whether it is a player with no mind and no order, which does nothing for itself."""
        mind = self.type.mind
        return self.mob.is_player and not (mind.goals or mind.tasks or self.is_under_orders)

    @property
    def leader(self) -> "AuditSubject":
        """Whose route it walks: its rider's, or its own."""
        rider = int(self.mob.contact.rider)
        return self.other(rider) if self.is_a_mob(rider) and self.world.get(rider, Rider).leads else self

    def has_had_time(self, alarm: Alarm) -> bool:
        """Whether a way that it does not know of was open a little earlier too. A gate may only just have swung."""
        last, self.trail["doubted_at"][alarm] = int(self.trail["doubted_at"][alarm]), self.sim.tick
        return last > 0 and self.sim.tick - last <= 2 * NOTICE_TICKS

    @property
    def doing(self) -> str:
        """The end of a sentence that says what it is running, if anything."""
        names = dict.fromkeys(["an order"] * self.is_under_orders)
        names |= dict.fromkeys(running_behaviours(self.sim.spawner, self.entity))
        return f" (running {', '.join(names)})" if names else ""

    @property
    def range(self) -> float:
        """Of its searches, in blocks."""
        return float(max(self.mob.navigator.range, self.mob.attributes.follow_range, LEAST_RANGE))

    @functools.cached_property
    def _passable(self) -> Terrain:
        conditions = _door_breaking(self.sim.library, self.name)
        breaks = any(not when or self.sim.holds(self.entity, when) for when in conditions)
        return without_doors(self.terrain) if breaks else self.terrain

    def way_through(self, terrain: Terrain, goal: Vec, within: float, reach: float) -> float | None:
        """The length of a way that keeps within `reach` of the mob, or None if there is none."""
        length = way_length(self.mob, terrain, goal, within, reach)
        return None if length < 0 else length

    def way_to(self, goal: Vec, within: float) -> float | None:
        """As `way_through`, within its own range, and through any doors that it can break."""
        if not self.may_get_to(goal, within):
            return None
        length = self.way_through(self._passable, goal, within, math.inf if self.is_under_orders else self.range)
        if length is None and (search := self.world.resource(Search)).ending != Ending.OUT_OF_NODES:
            nodes = np.asarray(search.open_set.nodes)[: search.open_set.count]
            self._places = np.stack([nodes[axis] for axis in "xyz"], axis=1)
        return length

    def may_get_to(self, goal: Vec, within: float) -> bool:
        """False if a search has already tried every place, and none is near enough."""
        return self._places is None or np.linalg.norm(self._places - goal, axis=1).min() <= max(within, 1.5)


@functools.lru_cache(64)
def _door_breaking(library: Library, mob: str) -> list[str]:
    return list(breaks_doors_when(library.definition(mob).table.model_dump()))
