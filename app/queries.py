"""What can be asked of a world. Asking changes nothing."""

from collections.abc import Sequence
from typing import Any

from .. import components as c
from ..addons.architect.belief_report import Belief, beliefs
from ..ecs.threading.locking import locked
from ..mobs import check_type
from ..mobs.definitions.models import Sketch
from ..mobs.explain.explanation import Explanation, explain
from ..systems import Body, Mob
from ..systems.conditions.machine import evaluate
from ..systems.rules import ItemType
from ..terrain import editing
from .core import Core, require
from .mounts import passengers
from .paths import Path, RouteReport, find_paths, report_route
from .reach import OUTSIDE, Reach, reach
from .regions import RegionCount, count_by_kind, region_counts
from .spawning import point


class Questions(Core):
    @locked
    def entity(self, name: str) -> int:
        """The entity that was spawned with a name. It is an `InputError` if there is none, or if it was removed."""
        return self._roster.entity(name, self.world)

    @locked
    def population(self) -> dict[str, int]:
        """How many there are of each type."""
        return count_by_kind(self.world.storage.column(c.Kind)["name"][self.world.rows(c.Kind)])

    @locked
    def passengers(self, vehicle: int) -> list[int]:
        return passengers(self.world, vehicle)

    @locked
    def light(self, cell: Sequence[int]) -> int:
        """The light in a cell, from 0 to 15, allowing for the time of day and the weather."""
        sky, lamp = self.terrain.light_at(*editing.checked_cell(self.terrain, cell))
        return max(lamp, sky - self.environment.darkening)

    @locked
    def route(self, entity: int) -> RouteReport:
        return report_route(self.world, entity)

    @locked
    def reach(
        self,
        mob: str,
        goal: Sequence[float],
        start: Sequence[float] | str = OUTSIDE,
        baby: bool = False,
        max_drop: float | None = None,
    ) -> Reach:
        """Whether a type of mob can get to a place at all, and by which ways. Every place is tried."""
        return reach(self, mob, goal, start, baby, max_drop)

    @locked
    def regions(self) -> dict[str, RegionCount]:
        """How many mobs are in each of the scene's regions, and how many have entered it."""
        return region_counts(self.world)

    def find_path(
        self,
        mob: str,
        start: Sequence[float],
        goal: Sequence[float],
        max_range: float | None = None,
        within: float = 0.0,
    ) -> Path:
        """The way that a type of mob would go, no further than `max_range` (its follow range) from the start."""
        return self.find_paths(mob, [point(start)], [point(goal)], max_range, within)[0]

    @locked
    def find_paths(
        self, mob: str, starts: Any, goals: Any, max_range: float | None = None, within: float = 0.0
    ) -> list[Path]:
        """One path for each pair of points. A single start, or a single goal, serves for all."""
        return find_paths(self.world, check_type(self.library, mob), starts, goals, max_range, within)

    @locked
    def explain(self, entity: int) -> Explanation:
        kind = self.spawner.type_of(str(self.world.get(entity, c.Kind).name))
        return explain(self.world, entity, kind.mind, self.spawner.linker.memories)

    @locked
    def beliefs(self) -> list[Belief]:
        """What mobs have come to think of each player, present or not."""
        return beliefs(self.world)

    @locked
    def evaluate(self, entity: int, expression: str) -> float:
        """The value of an expression in the condition language, for an entity. A missing value is NaN."""
        require(self.world, Body, entity)
        start = self.spawner.expression(expression)
        return evaluate(self.world.view(Mob, entity), start)

    def holds(self, entity: int, condition: str) -> bool:
        return abs(self.evaluate(entity, condition)) > 0

    def model_of(self, mob: str) -> str | Sketch:
        """What draws a type: the name of a built-in model, or the user's own model or skin."""
        return self.library.definition(mob).model

    def item(self, name: str) -> ItemType:
        return self.library.items.type(name)
