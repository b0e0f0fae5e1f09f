"""The keys of a `[[spawn]]` and of a `[[spawner]]`."""

import functools
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from ...components.body import MAX_SPEED
from ...schema.toml import Name, Schema
from ...terrain import MAX_COORDINATE
from ...terrain.generation.plan import Triple
from ..definitions.mob_keys import Table
from ..spawner import MAX_ENTITIES


def _vector(limit: float) -> Any:
    return Annotated[list[Annotated[float, Field(ge=-limit, le=limit)]], Field(min_length=3, max_length=3)]


Point: TypeAlias = _vector(MAX_COORDINATE)  # pyright: ignore[reportInvalidTypeForm]
Motion: TypeAlias = _vector(MAX_SPEED)  # pyright: ignore[reportInvalidTypeForm]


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
