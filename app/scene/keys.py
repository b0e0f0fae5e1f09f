"""The keys of a scene's TOML."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from ...components import TIMES
from ...ecs import unknown
from ...mobs.definitions.mob_keys import Table
from ...mobs.spawning.keys import Placement, Point, SpawnerTable
from ...schema.toml import Normalised, Schema, normal_name
from ...systems.regions import MAX_REGIONS, Region
from ...terrain import TerrainPlan
from ...terrain.generation.plan import Triple

MAX_SPAWNERS = 1024
_ASKANCE = 0.5  # radians; seen end on, a route is a dot


def time_of_day(time: Any) -> Any:
    """A tick of the day, from one or from a name such as "dusk"."""
    if isinstance(time, str) and normal_name(time) not in TIMES:
        raise unknown("time", time, TIMES)
    return TIMES[normal_name(time)] if isinstance(time, str) else time


TimeOfDay = Annotated[float, BeforeValidator(time_of_day), Field(ge=-1e12, le=1e12)]
WeatherName = Annotated[Literal["clear", "rain", "thunder", "snow"], Normalised]


class Fill(Schema):
    start: Triple = Field(alias="from")
    end: Triple | None = Field(default=None, alias="to")  # included; by default, the same cell
    block: str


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
    takes_plugin_keys: ClassVar[bool] = True

    about: str = ""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 0
    time: TimeOfDay = TIMES["noon"]
    time_rate: Annotated[float, Field(ge=0, le=24_000)] = 1.0  # 0 stops the sun
    weather: WeatherName = "clear"
    difficulty: Annotated[Literal["peaceful", "easy", "normal", "hard"], Normalised] = "normal"
    quirks: bool | None = None  # mobs have the game's flaws; by default, only where the terrain is a Minecraft build
    max_cramming: Annotated[int, Field(ge=0, le=1000)] = 24
    grass_regrowth: Annotated[int, Field(ge=0, le=10**9)] = 0  # the mean ticks for which dirt stays bare; 0 for ever
    snow_depth: Annotated[int, Field(ge=1, le=8)] = 1  # the most layers that snowfall leaves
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
