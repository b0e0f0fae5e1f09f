"""The keys of a scene's TOML."""

import functools
import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from ...components import TIMES
from ...components.body import MAX_SPEED
from ...ecs import unknown
from ...mobs.definitions.mob_keys import Table
from ...mobs.spawner import MAX_ENTITIES
from ...schema.toml import Name, Normalised, Schema, normal_name
from ...terrain import MAX_COORDINATE, TerrainPlan
from ...terrain.generation.plan import Triple

MAX_REGIONS = 63  # a bit each
MAX_SPAWNERS = 1024
_ASKANCE = 0.5  # radians; seen end on, a route is a dot


def _vector(limit: float) -> Any:
    return Annotated[list[Annotated[float, Field(ge=-limit, le=limit)]], Field(min_length=3, max_length=3)]


def time_of_day(time: Any) -> Any:
    """A tick of the day, from one or from a name such as "dusk"."""
    if isinstance(time, str) and normal_name(time) not in TIMES:
        raise unknown("time", time, TIMES)
    return TIMES[normal_name(time)] if isinstance(time, str) else time


Point: TypeAlias = _vector(MAX_COORDINATE)  # pyright: ignore[reportInvalidTypeForm]
Motion: TypeAlias = _vector(MAX_SPEED)  # pyright: ignore[reportInvalidTypeForm]


class Fill(Schema):
    start: Triple = Field(alias="from")
    end: Triple | None = Field(default=None, alias="to")  # included; by default, the same cell
    block: str


class Placement(Schema):
    """One `[[spawn]]`."""

    mob: Name
    name: Annotated[str, Field(max_length=256)] = ""
    at: Point | None = None  # without it, they are scattered over the surface,
    start: Triple | None = Field(default=None, alias="from")  # or over the floor of this box
    end: Triple | None = Field(default=None, alias="to")
    count: Annotated[int, Field(ge=0, le=MAX_ENTITIES)] = 1
    velocity: Motion | None = None
    yaw: Annotated[float, Field(ge=-1e6, le=1e6)] | None = None
    on_ground: bool | None = None
    baby: bool = False
    owner: str = ""  # the name of an entity that was spawned earlier
    team: Name = ""
    effects: dict[Name, Annotated[int, Field(ge=1, le=255)]] = {}
    equipment: dict[str, Name] = {}
    item: Name = ""  # of an item or an item frame
    block: str = ""  # of a falling block
    components: dict[str, Table] = {}
    passengers: list[Annotated["Placement", BeforeValidator(lambda p: {"mob": p} if isinstance(p, str) else p)]] = []


class Region(Schema):
    """One `[[region]]`: a box that counts the mobs that enter it."""

    name: Annotated[str, Field(min_length=1, max_length=256)]
    start: Triple = Field(alias="from")
    end: Triple = Field(alias="to")  # included
    of: list[Name] = ["mob"]  # the types and tags that count


class SpawnerTable(Schema):
    """One `[[spawner]]`."""

    mob: Name
    region: str = ""  # the name of one; without it, `from` and `to`, or else the whole terrain
    start: Triple | None = Field(default=None, alias="from")
    end: Triple | None = Field(default=None, alias="to")
    rate: Annotated[float, Field(ge=0, le=10_000)] = 1.0  # mobs a second, at most
    cap: Annotated[int, Field(ge=0, le=MAX_ENTITIES)] = 20  # of its own mobs at once
    when: str = ""  # a condition, asked of the mob as if it stood in the place
    keep_away: Annotated[float, Field(ge=0)] = 0  # from every player, in blocks
    despawn: Annotated[float, Field(gt=0)] | None = None  # its mobs go when they are this far from every player
    baby: bool = False
    team: Name = ""
    equipment: dict[str, Name] = {}
    components: dict[str, Table] = {}

    @model_validator(mode="before")
    @classmethod
    def _box_in_place(cls, table: Any) -> Any:
        """`region = { from = ..., to = ... }` means the same as those two keys."""
        boxed = isinstance(table, dict) and isinstance(table.get("region"), dict)
        return table | {"region": ""} | table["region"] if boxed else table

    @functools.cached_property
    def placement(self) -> Placement:
        return Placement(**self.model_dump(include={"mob", "baby", "team", "equipment", "components"}))


class CameraTable(Schema):
    at: Point
    look_at: Point

    def on_the_side_of(self, place: Sequence[float]) -> "CameraTable":
        """Swung round what it looks at, to the side that a place is on. Its height and distance stay."""
        (x, y, z), (middle_x, _, middle_z) = self.at, self.look_at
        radius = math.hypot(x - middle_x, z - middle_z)
        angle = math.atan2(place[2] - middle_z, place[0] - middle_x) + _ASKANCE
        at = [middle_x + radius * math.cos(angle), y, middle_z + radius * math.sin(angle)]
        return self.model_copy(update={"at": at})


class SceneTable(Schema):
    about: str = ""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 0
    time: Annotated[float, BeforeValidator(time_of_day), Field(ge=-1e12, le=1e12)] = TIMES["noon"]
    time_rate: Annotated[float, Field(ge=0, le=24_000)] = 1.0  # 0 stops the sun
    weather: Annotated[Literal["clear", "rain", "thunder", "snow"], Normalised] = "clear"
    difficulty: Annotated[Literal["peaceful", "easy", "normal", "hard"], Normalised] = "normal"
    max_cramming: Annotated[int, Field(ge=0, le=1000)] = 24
    grass_regrowth: Annotated[int, Field(ge=0, le=10**9)] = 0  # the mean ticks for which dirt stays bare; 0 for ever
    snow_depth: Annotated[int, Field(ge=1, le=8)] = 1  # the most layers that snowfall leaves
    nightmares: list[Name] = []  # monsters that come for a sleeper whose bed they can reach, as in Beta 1.7.3
    camera: CameraTable | None = None
    terrain: TerrainPlan = TerrainPlan()
    fill: list[Fill] = []
    mobs: dict[str, Table] = {}
    blocks: dict[str, Table] = {}  # new kinds; and likewise the next three
    items: dict[str, Table] = {}
    sensors: dict[str, Table] = {}
    models: dict[str, Table] = {}
    spawn: list[Placement] = []
    spawner: Annotated[list[SpawnerTable], Field(max_length=MAX_SPAWNERS)] = []
    region: Annotated[list[Region], Field(max_length=MAX_REGIONS)] = []
