"""The keys of a mob's TOML."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, PlainValidator, create_model

from ...components import Attributes, BoundingBox, Navigator, Part
from ...components.body import MAX_PARTS
from ...components.brain import MAX_TASKS, MORE_MEMORIES
from ...components.counters import MAX_COUNTERS
from ...components.living import MAX_IMMUNITIES
from ...components.mind import MAX_GOALS, MAX_MEMORIES
from ...ecs import InputError
from ...schema.toml import Name, Names, Normalised, Schema, normal_name
from ...systems.api.parameters import Ends, schema_of
from ...systems.rules import SLOTS
from .counters import CounterTable
from .loot import LootKeys
from .random_attributes import RandomAttributes
from .utility_keys import UtilityTable

MAX_SENSOR_PARTS = 16

Table: TypeAlias = dict[str, Any]
Tables: TypeAlias = Annotated[list[Table], Field(max_length=MAX_TASKS)]
Flag: TypeAlias = Annotated[Literal["move", "look", "jump", "target"], Normalised]
MemoryType: TypeAlias = Annotated[Literal["flag", "number", "name", "entity", "cell", "entities", "cells"], Normalised]


def _name_or_table(given: Any) -> str | Table:
    if not isinstance(given, str | dict):
        raise InputError("should be the name of a model, or a model's table")
    return normal_name(given)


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
    cooldown: Ends | None = None
    flags: list[Flag] | None = None  # in place of the behaviour's own
    interruptible: bool = True


class Requirements(Schema):
    """Conditions on memories. They are tested, like `when`, only at the start."""

    present: Names = []
    absent: Names = []
    registered: Names = []  # either will do, so long as the memory is declared
    erases: Names = []  # at the end


class TaskKeys(GoalKeys, Requirements):
    """What every task of a brain takes, and every behaviour of a group."""

    duration: Ends = [0, 0]  # the longest that it runs; 0 for no limit
    chance_to_start: Annotated[float, Field(ge=0, le=1)] = 1.0
    evaluator: Table | None = None  # another behaviour, whose start test must pass too
    sets: Names = []  # flags that are remembered while it runs
    weight: Annotated[float, Field(gt=0, le=1e6)] = 1.0  # in a shuffled gate
    period: Annotated[int, Field(ge=1, le=1_000_000)] = 1  # ticks between evaluations, in a group


class GateKeys(TaskKeys):
    """A task that runs others."""

    tasks: Annotated[Tables, Field(min_length=1)]
    shuffled: bool | None = None  # by default, only `run_one` is


class EvaluatorKeys(Schema):
    do: Name


class ActivityTable(Requirements):
    when: str = ""
    tasks: Tables = []


class ScheduleTable(Schema):
    when: str = ""
    at: Annotated[dict[str, Name], Field(min_length=1, max_length=64)]  # ticks of the day, and what begins at each


class BrainTable(Schema):
    when: str = ""
    core: Tables = []
    activities: Annotated[dict[Name, ActivityTable], Field(max_length=32)] = {}  # in order of precedence
    default: Name = "idle"
    schedules: Annotated[list[ScheduleTable], Field(max_length=16)] = []  # the first whose condition holds is kept to


class GroupTable(Schema):
    when: str = ""
    core: Tables = []
    behaviours: Tables = []


class SensorKeys(Schema):
    """What every sensor takes, beside its own parameters."""

    use: Name
    scan_rate: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    when: str = ""  # it scans only if this holds
    about: str = ""


class MobTable(LootKeys):
    """One type of entity. With `components.Motion`, or with `fixed`, it is a thing and not a mob."""

    extends: Name = ""
    about: str = ""
    model: Annotated[Any, PlainValidator(_name_or_table, str | Table)] = ""  # by default, its nearest ancestor's
    skin: str = ""  # a PNG file, in or under the folder of this one
    tags: Names = []
    fixed: bool = False  # it sits on the block grid, and never moves
    body: BodyTable = None  # pyright: ignore[reportInvalidTypeForm]
    attributes: AttributesTable = None  # pyright: ignore[reportInvalidTypeForm]
    random_attributes: RandomAttributes = {}  # drawn for each mob, in place of those in `attributes`
    navigation: NavigationTable = None  # pyright: ignore[reportInvalidTypeForm]
    equipment: EquipmentTable = None  # pyright: ignore[reportInvalidTypeForm]
    immune: Annotated[Names, Field(max_length=MAX_IMMUNITIES)] = []
    picks_up: Names = []  # items, or "*" for all
    auto_pickup: bool = True  # it takes those as it touches them; if not, only a behaviour such as `pick_up` does
    auto_equip: bool = False  # though it has an inventory, it puts on armour where it wears none
    sensors: Annotated[
        list[Annotated[Table, BeforeValidator(lambda s: {"use": s} if isinstance(s, str) else s, str | Table)]],
        Field(max_length=32),
    ] = []
    targets: Annotated[list[Table], Field(max_length=MAX_GOALS)] = []
    goals: Annotated[list[Table], Field(max_length=MAX_GOALS)] = []
    goals_when: str = ""  # goals and targets run only while this holds
    brain: BrainTable = None  # pyright: ignore[reportAssignmentType]
    group: GroupTable = None  # pyright: ignore[reportAssignmentType]
    utility: UtilityTable = None  # pyright: ignore[reportAssignmentType]
    memories: Annotated[dict[Name, MemoryType], Field(max_length=MAX_MEMORIES + MORE_MEMORIES)] = {}
    told: Names = []  # memories that are written from outside, so that `mobkit check` need find no writer
    blocks: dict[str, Table] = {}  # new kinds, which every mob of the scene can use
    items: dict[str, Table] = {}  # likewise
    counters: Annotated[dict[Name, CounterTable], Field(max_length=MAX_COUNTERS)] = {}
    components: dict[str, Any] = {}  # a table of fields for each, or false to go without one that is inherited
