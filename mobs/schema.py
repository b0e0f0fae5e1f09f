"""The keys of a mob's TOML."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, create_model

from ..components import Attributes, BoundingBox, Navigator, Part
from ..components.body import MAX_PARTS
from ..components.living import MAX_IMMUNITIES
from ..components.mind import MAX_GOALS
from ..ecs.documents import Name, Normalised, Schema
from ..systems.parameters import schema_of
from ..systems.rules import SLOTS
from .kin import KinKeys

Table: TypeAlias = dict[str, Any]
Count: TypeAlias = Annotated[int, Field(ge=0, le=1_000_000)]
Ticks: TypeAlias = Annotated[int, Field(ge=0, le=1_000_000_000)]
Flag: TypeAlias = Annotated[Literal["move", "look", "jump", "target"], Normalised]


def _extended(cls: type, **keys: Any) -> Any:
    return create_model(cls.__name__, __base__=schema_of(cls), **keys)


BodyTable = _extended(BoundingBox, parts=(Annotated[list[schema_of(Part)], Field(max_length=MAX_PARTS)], []))  # pyright: ignore
AttributesTable = _extended(Attributes, health=(Annotated[float, Field(gt=0, le=1e9)], 20.0))
NavigationTable = _extended(Navigator, penalties=(dict[Name, Annotated[float, Field(ge=-1, le=1e6)]], {}))
EquipmentTable: Any = create_model("Equipment", __base__=Schema, **dict.fromkeys(SLOTS, (Name, "")))  # pyright: ignore


class GoalKeys(Schema):
    """What every goal takes, beside the parameters of its behaviour."""

    do: Name
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0  # the lowest number wins
    when: str = ""  # it starts only if this holds
    until: str = ""  # and ends when this does
    cooldown: Ticks | None = None
    flags: list[Flag] | None = None  # in place of the behaviour's own
    interruptible: bool = True


class SensorKeys(Schema):
    """What every sensor takes, beside its own parameters."""

    use: Name
    scan_rate: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    about: str = ""


class DropTable(Schema):
    item: Name
    count: Annotated[
        list[Count], BeforeValidator(lambda n: n if isinstance(n, list) else [n, n]), Field(min_length=2, max_length=2)
    ] = [1, 1]
    chance: Annotated[float, Field(ge=0, le=1)] = 1.0


class MobTable(KinKeys):
    """One type of entity. With `components.Motion`, or with `fixed`, it is a thing and not a mob."""

    extends: Name = ""
    about: str = ""
    model: Name = ""  # by default its own name, or that of its nearest ancestor that is built in
    tags: list[Name] = []
    fixed: bool = False  # it sits on the block grid, and never moves
    body: BodyTable = None  # pyright: ignore[reportInvalidTypeForm]
    attributes: AttributesTable = None  # pyright: ignore[reportInvalidTypeForm]
    navigation: NavigationTable = None  # pyright: ignore[reportInvalidTypeForm]
    equipment: EquipmentTable = None  # pyright: ignore[reportInvalidTypeForm]
    immune: Annotated[list[Name], Field(max_length=MAX_IMMUNITIES)] = []
    picks_up: list[Name] = []  # items, or "*" for all
    drops: list[DropTable] = []
    experience: Count = 0  # dropped when a player kills it
    sensors: Annotated[
        list[Annotated[Table, BeforeValidator(lambda s: {"use": s} if isinstance(s, str) else s)]], Field(max_length=32)
    ] = []
    targets: Annotated[list[Table], Field(max_length=MAX_GOALS)] = []
    goals: Annotated[list[Table], Field(max_length=MAX_GOALS)] = []
    components: dict[str, Any] = {}  # a table of fields for each, or false to go without one that is inherited
