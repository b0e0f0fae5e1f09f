"""What a scenario's `[[event]]` can do. Each sort is a class, which `do` names."""

from typing import Annotated

from pydantic import Field

from ... import components as c
from ...app.scene.checks import check_fill, check_placement
from ...app.scene.keys import Fill, TimeOfDay, WeatherName
from ...components.things import MAX_POWER
from ...ecs import InputError
from ...mobs.spawning.keys import Motion, Placement, Point
from ...schema.toml import Name, Problems, Schema
from ...systems.combat.effects import effect_symbol
from ...systems.conditions.parser import parse
from ...systems.rules import cause_symbol
from ...terrain.positions import check_place
from .scenario_world import ScenarioScope, ScenarioWorld, Subject

Yaw = Annotated[float, Field(ge=-1e6, le=1e6)]
Key = Annotated[float, Field(ge=-1000, le=1000)]


class Event(Schema):
    do: Name
    tick: Annotated[int, Field(ge=0)] = 0  # it happens when this many have run,
    delay: Annotated[int, Field(ge=0)] = 0  # or up to this many later, as the seed decides,
    period: Annotated[int, Field(ge=0)] = 0  # and again this often,
    last: Annotated[int, Field(ge=0)] | None = None  # up to this tick
    when: str = ""  # or it waits for this to hold, and for each earlier event that has a `when`
    watch: Annotated[str, Field(max_length=256)] = ""  # whom that is about, if not its own `entity`

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        """Add to `problems` whatever the schema cannot see."""

    def happen(self, stage: ScenarioWorld) -> None:
        raise NotImplementedError


class EntityEvent(Event, Subject):
    """As it stands, it gives the entity the order of its own name, such as `stop`."""

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        self.check_subject(scope, problems, key)

    def happen(self, stage: ScenarioWorld) -> None:
        if not (entities := self.entities(stage)):
            raise InputError(f"{self.do} at tick {self.tick} found no {self.entity or self.every}")
        for entity in entities:
            self.happen_to(stage, entity)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        getattr(stage.sim, self.do)(entity)


class WalkToEvent(EntityEvent):
    to: Point
    within: Annotated[float, Field(ge=0, le=1024)] = 0.0
    speed: Annotated[float, Field(gt=0, le=100)] = 1.0

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        stage.sim.walk_to(entity, stage.turn.point(self.to), self.within, self.speed)


class DriveEvent(EntityEvent):
    forward: Key | None = None
    strafe: Key | None = None
    up: Key | None = None
    yaw: Yaw | None = None
    jump: bool | None = None
    sprint: bool | None = None
    sneak: bool | None = None

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        keys = self.model_dump(exclude={"yaw", *EntityEvent.model_fields})
        stage.sim.drive(entity, yaw=None if self.yaw is None else stage.turn.yaw(self.yaw), **keys)


class SetEvent(EntityEvent):
    position: Point | None = None
    velocity: Motion | None = None
    yaw: Yaw | None = None

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        super().check(scope, problems, key)
        if self.position is self.velocity is self.yaw is None:
            problems.add(key, "give a `position`, a `velocity` or a `yaw` to set")
        with problems.at(f"{key}.position"):
            check_place(scope.bounds, self.position or scope.bounds.origin)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        for cls, given in ((c.Position, self.position), (c.Velocity, self.velocity)):
            if given:
                vector = stage.world.get(entity, cls)
                vector.x, vector.y, vector.z = stage.turn.point(given)
        if self.yaw is not None:
            rotation = stage.world.get(entity, c.Rotation)
            rotation.yaw = rotation.head_yaw = stage.turn.yaw(self.yaw)


class HurtEvent(EntityEvent):
    amount: Annotated[float, Field(ge=0, le=1e9)]
    by: str = ""
    cause: Name = "generic"

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        super().check(scope, problems, key)
        with problems.at(f"{key}.cause"):
            cause_symbol(self.cause)
        with problems.at(f"{key}.by"):
            if self.by:
                scope.require(self.by)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        stage.sim.hurt(entity, self.amount, stage.sim.entity(self.by) if self.by else None, self.cause)


class EffectEvent(EntityEvent):
    effect: Name
    level: Annotated[int, Field(ge=0, le=255)] = 1  # 0 takes it away
    ticks: Annotated[int, Field(ge=1, le=c.FOREVER)] = c.FOREVER

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        super().check(scope, problems, key)
        with problems.at(f"{key}.effect"):
            effect_symbol(self.effect)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        stage.sim.give_effect(entity, self.effect, self.level, self.ticks)


class TargetEvent(EntityEvent):
    """Something that the entity does to another. As it stands, that is the order of its own name."""

    target: str  # a name

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        super().check(scope, problems, key)
        with problems.at(f"{key}.target"):
            scope.require(self.target)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        getattr(stage.sim, self.do)(entity, stage.sim.entity(self.target))


class UseEvent(TargetEvent):
    item: Name | None = None  # put in its main hand before each use; "" empties it
    times: Annotated[int, Field(ge=1, le=1000)] = 1
    until: str = ""  # a condition on the target that ends them early

    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        super().check(scope, problems, key)
        with problems.at(f"{key}.item"):
            scope.library.items.symbol(self.item or "")
        with problems.at(f"{key}.until"):
            parse(self.until or "true", scope.memories)

    def happen_to(self, stage: ScenarioWorld, entity: int) -> None:
        target = stage.sim.entity(self.target)
        for _ in range(self.times):
            if self.until and stage.sim.holds(target, self.until):
                return
            if self.item is not None:
                stage.world.get(entity, c.Equipment).main_hand = stage.sim.library.items.symbol(self.item)
            stage.sim.use(entity, target)


class ExplodeEvent(Event):
    at: Point
    power: Annotated[float, Field(ge=0, le=MAX_POWER)] = 4.0
    breaks_blocks: bool = True

    def happen(self, stage: ScenarioWorld) -> None:
        stage.sim.explode(stage.turn.point(self.at), self.power, self.breaks_blocks)


class SpawnEvent(Event, Placement):
    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        check_placement(self, scope.library, scope.bounds, set(), problems, key)

    def happen(self, stage: ScenarioWorld) -> None:
        keys = self.model_dump(by_alias=True, exclude_unset=True, exclude={"mob", "count", *Event.model_fields})
        for key, turn in (("at", stage.turn.point), ("from", stage.turn.cell), ("to", stage.turn.cell)):
            if key in keys:
                keys[key] = turn(keys[key])
        first = len(stage.world)
        stage.sim.spawn_many(self.mob, self.count, **keys)
        stage.turn.headings(stage.world, slice(first, None))  # New rows come last, passengers' included.


class FillEvent(Event, Fill):
    def check(self, scope: ScenarioScope, problems: Problems, key: str) -> None:
        check_fill(self, scope.bounds, problems, key)

    def happen(self, stage: ScenarioWorld) -> None:
        turn = stage.turn
        stage.sim.fill(
            turn.cell(self.start), turn.cell(self.end or self.start), turn.block(self.block, stage.sim.library.blocks)
        )


class TimeEvent(Event):
    time: TimeOfDay

    def happen(self, stage: ScenarioWorld) -> None:
        stage.sim.set_time(self.time)


class WeatherEvent(Event):
    weather: WeatherName

    def happen(self, stage: ScenarioWorld) -> None:
        stage.sim.set_weather(self.weather)
