"""A turned simulation, as the scenario's author sees it."""

import functools
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from ...app import Scene, Simulation, compile_all
from ...components import Kind, Position
from ...ecs import Array, Column, InputError, World, kernel, symbol, unknown
from ...mobs import Spawner
from ...mobs.spawning.keys import Placement
from ...schema.toml import Name, Problems, Schema
from ...systems.api.memories import Holds
from ...systems.api.mob import Mob
from ...systems.conditions.machine import run_code
from ...systems.species_registry import Instruction
from ...terrain import Terrain
from .rotation import Turn


class ScenarioWorld:
    """What events act on and checks look at."""

    def __init__(self, sim: Simulation, turn: Turn) -> None:
        self.sim, self.world, self.turn = sim, sim.world, turn
        self._kinds: dict[str, NDArray[np.int64]] = {}

    def rows(self, entities: list[int]) -> NDArray[np.int64]:
        return np.array([self.world.row(entity) for entity in entities], np.int64)

    def feet(self, entities: list[int]) -> NDArray[np.float64]:
        """A row of x, y and z for each entity, in the scenario's own frame."""
        places = self.world.storage.column(Position)[self.rows(entities)]
        return np.array(self.turn.back.point([places[axis] for axis in "xyz"])).T

    def named(self, name: str) -> list[int]:
        """The entity with a name, if it is in the world now."""
        try:
            return [self.sim.entity(name)]
        except InputError:
            return []

    def every(self, kind: str) -> list[int]:
        """The entities of a type, of those that extend it, or with a tag."""
        if kind not in self._kinds:
            library = self.sim.library
            names = [name for name in library.sources if kind in library.definition(name).answers_to]
            self._kinds[kind] = np.array([symbol(name) for name in names], np.int64)
        matches = (self.world.storage.column(Kind)["name"][:, None] == self._kinds[kind]).any(axis=1)
        return sorted(self.world.storage.ids[matches].tolist())

    def evaluate(self, expression: str, entities: list[int]) -> NDArray[np.float64]:
        """`Simulation.evaluate`, for many entities in one call."""
        asked, values = self.sim.spawner.condition(expression), np.empty(len(entities))
        self.world.sync()
        evaluate_rows(asked.view(self.world), self.rows(entities), asked.code, values)
        return values


@kernel
def evaluate_rows(
    mobs: Column[Mob], rows: Array[np.int64], code: Column[Instruction], values: Array[np.float64]
) -> None:
    for index in range(len(rows)):
        values[index] = run_code(mobs[rows[index]], code, 0)


class ScenarioScope:
    """What a scenario's events and checks can refer to: its bounds, and all that it spawns at any time."""

    def __init__(self, scene: Scene) -> None:
        self.library, plan = scene.library, scene.table.terrain
        self.bounds = Terrain(plan.corner, plan.size, scene.library.blocks)
        self.names: set[str] = set()
        self.types: set[str] = set()
        for placement in scene.table.spawn:
            self.add(placement)

    def add(self, placement: Placement) -> None:
        self.names |= {placement.name} - {""}
        self.types.add(placement.mob)
        for passenger in placement.passengers:
            self.add(passenger)

    @functools.cached_property
    def memories(self) -> dict[str, Holds]:
        """Those that conditions can name. A type's sensors may declare some of their own."""
        spawner = Spawner(World(), self.library, compile_all)
        spawner.install(sorted(self.types), publish=False)
        return spawner.linker.memories

    def require(self, name: str) -> None:
        if name not in self.names:
            raise unknown("entity", name, self.names)


class Subject(Schema):
    """Whom an event or a check is about."""

    entity: Annotated[str, Field(max_length=256)] = ""  # by name
    every: Name = ""  # by type or tag

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if bool(self.entity) == bool(self.every):
            raise InputError("give either `entity`, with a name, or `every`, with a type")
        return self

    @property
    def who(self) -> str:
        return self.entity or f"every {self.every}"

    def entities(self, stage: ScenarioWorld) -> list[int]:
        return stage.named(self.entity) if self.entity else stage.every(self.every)

    def check_subject(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        kinds = scope.library.kind_names
        if self.entity:
            with problems.at(f"{key}.entity"):
                scope.require(self.entity)
        elif self.every not in kinds:
            problems.add(f"{key}.every", unknown("mob or tag", self.every, kinds))
