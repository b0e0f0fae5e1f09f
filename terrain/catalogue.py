"""The kinds of block, as TOML defines them, and the game's state strings."""

import functools
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from ..ecs import InputError, unknown
from ..ecs.documents import DATA, Name, Schema, merged, normal_name, read_toml, validated
from .geometry import Box
from .shapes import Family, Properties, boxes_of

Colour: TypeAlias = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Level: TypeAlias = Annotated[int, Field(ge=0, le=15)]

# Real states carry these, and nothing here depends on them.
_IGNORED = {"attached", "distance", "in_wall", "moisture", "occupied", "persistent", "powered", "snowy", "unstable"}


class Texture(Schema):
    """A generated picture: one of the viewer's patterns, in a colour and an accent."""

    pattern: Name = "speckle"
    colour: Colour = "#b050b0"
    accent: Colour | None = None


class Harm(Schema):
    """What a block does to a body that touches it."""

    cause: Name
    damage: float
    burn_ticks: int = 0
    underfoot: bool = False  # by being stood on, and not by being inside its cell
    moving: bool = False  # only to a body that moves
    when: str = ""


class BlockType(Schema):
    """One kind of block. `like = "stone"` starts from another kind's values."""

    shape: Name = "cube"
    properties: dict[str, list[str]] = Field(default_factory=dict)  # beside those of its shape
    hardness: float = 1.0  # -1 cannot be mined
    blast_resistance: float | None = None  # by default, its hardness
    slipperiness: float = 0.6
    speed_factor: float = 1.0
    jump_factor: float = 1.0
    fall_factor: float = 1.0  # scales the damage of landing on it
    fall_cushion: float = 1.0  # scales the distance fallen
    bounce: float = 0.0
    sticky: Annotated[list[float], Field(min_length=3, max_length=3)] | None = None  # scales a move inside it
    harm: Harm | None = None
    fluid: Literal["", "water", "lava"] = ""
    path: Name = ""  # its type of pathfinding penalty
    light: Level = 0
    opacity: Level | None = None  # by default, 15 for a full cube and 0 for the rest
    tags: list[Name] = Field(default_factory=list)
    drops: Name | None = None  # by default, itself
    blasted_into: Name = ""  # the entity that a blast turns it into
    texture: Texture = Texture()
    top: Texture | None = None
    bottom: Texture | None = None


@dataclass(frozen=True)
class State:
    """A kind of block with a value for each of its properties."""

    name: str
    properties: Properties
    type: BlockType
    family: Family
    joins_up: bool  # it follows its neighbours, since nobody said how it is joined

    def __str__(self) -> str:
        values = ",".join(f"{name}={value}" for name, value in sorted(self.properties.items()))
        return f"{self.name}[{values}]" if values else self.name

    def with_properties(self, **changes: str) -> "State":
        return State(self.name, self.properties | changes, self.type, self.family, self.joins_up)

    @property
    def boxes(self) -> list[Box]:
        """What bodies collide with."""
        return boxes_of(self.family, self.family.boxes, self.properties)

    @property
    def looks(self) -> list[Box]:
        """What is drawn."""
        return self.boxes if self.family.looks is None else boxes_of(self.family, self.family.looks, self.properties)


def split_state(text: str) -> tuple[str, Properties]:
    """The name and the given properties of a string such as `oak_stairs[facing=east]`."""
    match = re.fullmatch(r"([^\[\]]+)(?:\[([^\[\]]*)\])?", text.strip()[:500])
    if not match:
        raise InputError(f"{text[:100]!r} is not a block; write a name, or name[property=value,...]")
    pairs = (pair.partition("=") for pair in (match[2] or "").split(",") if pair.strip())
    return normal_name(match[1]), {normal_name(name): normal_name(value) for name, _, value in pairs}


@functools.lru_cache(maxsize=4096)
def parse_state(text: str) -> State:
    """The state that a string names. Properties that it leaves out take their defaults."""
    name, given = split_state(text)
    kind = block_type(name)
    family = _family(kind.shape)
    allowed = family.properties | kind.properties
    given = {key: value for key, value in given.items() if key in allowed or key not in _IGNORED}
    for key, value in given.items():
        if key not in allowed:
            raise unknown(f"property of {name}", key, allowed)
        if value not in allowed[key]:
            raise unknown(f"{key} of {name}", value, allowed[key])
    properties = {key: given.get(key, values[0]) for key, values in allowed.items()}
    return State(name, properties, kind, family, bool(family.joins) and given.keys() <= {"waterlogged"})


def block_names() -> list[str]:
    return sorted(_tables())


@functools.cache
def block_type(name: str) -> BlockType:
    if name not in _tables():
        raise unknown("block", name, _tables())
    return validated(BlockType, _inherited(name), "blocks", name)


def _inherited(name: str) -> dict[str, Any]:
    table = dict(_tables()[name])
    return merged(_inherited(table.pop("like")), table) if "like" in table else table


@functools.cache
def _family(name: str) -> Family:
    return validated(Family, _file("shapes")[name], "shapes", name)


@functools.cache
def _file(name: str) -> dict[str, Any]:
    return read_toml(DATA / "blocks" / f"{name}.toml")


@functools.cache
def _tables() -> dict[str, dict[str, Any]]:
    """Every kind's table. A name such as `{wood}_stairs` stands for one kind for each wood."""
    tables = {}
    for name, table in (_file("natural") | _file("built")).items():
        group = re.search(r"\{(\w+)\}", name)
        for variant, values in _file("variants")[group[1]].items() if group else [("", {})]:
            words = {group[1]: variant, **values} if group else {}
            tables.setdefault(name.format(**words), _filled(table, words))
    return tables


def _filled(value: Any, words: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(member, words) for key, member in value.items()}
    return value.format(**words) if isinstance(value, str) else value
