"""The kinds of block, as TOML defines them, and the game's state strings."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from ...ecs import InputError, unknown
from ...schema.toml import DATA, Name, Schema, merged, normal_name, parse_toml, read_toml, validated
from ..geometry import SIDES, Box
from .reactions import ReactionKeys
from .shapes import Family, Properties, boxes_of

Colour: TypeAlias = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Level: TypeAlias = Annotated[int, Field(ge=0, le=15)]
DropCount: TypeAlias = Annotated[int, Field(ge=0, le=64)]
# A property and its values: "powered" for true or false, "age=0..15" or "mode=compare|subtract".
PropertyValues: TypeAlias = Annotated[str, Field(pattern=r"^[a-z0-9_]+(=([0-9]{1,3}\.\.[0-9]{1,3}|[a-z0-9_|]+))?$")]

JOINTS = frozenset({*SIDES, "up", "shape"})  # the properties that say how a block is joined
_FILES = ("natural", "plants", "built", "masonry", "furniture", "redstone")


class Texture(Schema):
    """A generated picture: one of the viewer's patterns, in a colour and an accent."""

    pattern: Name = "speckle"
    colour: Colour = "#b050b0"
    accent: Colour | None = None


class Harm(Schema):
    """What a block does to a body that touches it. It is short for the reaction `hurt`."""

    cause: Name = "generic"
    damage: float
    burn_ticks: int = 0
    underfoot: bool = False  # by being stood on, and not by being inside its cell
    moving: bool = False  # only to a body that moves
    living: bool = False  # only to mobs
    when: str = ""


class BlockType(ReactionKeys):
    """One kind of block. `like = "stone"` starts from another kind's values."""

    shape: Name = "cube"
    properties: dict[str, list[str]] = Field(default_factory=dict)  # beside those of its shape
    ignored: list[PropertyValues] = Field(default_factory=list)  # properties that are checked, and then dropped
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
    light_per: str = ""  # a property that its light is multiplied by, such as the number of candles
    light_when: dict[str, Level] = Field(default_factory=dict)  # the light of the states that meet each condition
    opacity: Level | None = None  # by default, 15 for a full cube and 0 for the rest
    opacity_when: dict[str, Level] = Field(default_factory=dict)
    suffocates: bool | None = None  # a head inside it; by default, if it is solid and opaque
    tags: list[Name] = Field(default_factory=list)
    drops: Name | None = None  # by default, itself
    drop_count: Annotated[list[DropCount], Field(min_length=2, max_length=2)] = [1, 1]  # the least and the most
    drops_when: str = ""  # only in these states, such as "half=lower"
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
        """The same block with some properties changed, as in `with_properties(open="true")`. They are not checked."""
        return State(self.name, self.properties | changes, self.type, self.family, self.joins_up)

    @functools.cached_property
    def boxes(self) -> list[Box]:
        """What bodies collide with. Scaffolding's boxes stop only a body that comes down on them."""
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


class Catalogue:
    """The built-in kinds of block, and `extra` ones: a user's own, or those of a build that we do not know.

    An extra kind may be `like` any other, and hides a built-in one of its name.
    """

    def __init__(self, extra: Mapping[str, dict[str, Any]] | None = None) -> None:
        self.extra = dict(extra or {})
        self._types: dict[str, BlockType] = {}
        self._states: dict[str, State] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.extra or name in _templates()

    def block_names(self) -> list[str]:
        """The name of every kind of block, in alphabetical order."""
        return sorted({*_templates(), *self.extra})

    def block_type(self, name: str) -> BlockType:
        """The keys of one kind of block, with all that it inherits. An unknown name is an `InputError`."""
        if name not in self._types:
            self._types[name] = validated(BlockType, self._table(name), "blocks", name)
        return self._types[name]

    def check_conditions(self, name: str) -> None:
        """Refuse a kind whose `light_when`, `opacity_when` or `drops_when` names a property or value that it lacks."""
        kind, allowed = self.block_type(name), self.allowed(name)
        for test in ",".join([*kind.light_when, *kind.opacity_when, kind.drops_when]).split(","):
            key, _, values = test.partition("=")
            for value in values.split("|") if test else ():
                _check_property(name, key, value, allowed)

    def allowed(self, name: str) -> dict[str, list[str]]:
        """The properties of a kind of block, each with its values. The first value is the default."""
        kind = self.block_type(name)
        return _family(kind.shape).properties | kind.properties

    def accepted(self, name: str) -> dict[str, list[str]]:
        """The properties that a state string may give: those of `allowed`, and those that change nothing here."""
        return dict(map(_values_of, self.block_type(name).ignored)) | self.allowed(name)

    def parse_state(self, text: str) -> State:
        """The state that a string such as `oak_stairs[facing=east]` names. Other properties take their defaults.

        Raises:
            InputError: The block, a property or a value is unknown.
        """
        if text not in self._states:
            self._states[text] = self._parse(text)
        return self._states[text]

    def _parse(self, text: str) -> State:
        name, given = split_state(text)
        kind, allowed = self.block_type(name), self.allowed(name)
        family = _family(kind.shape)
        accepted = allowed if given.keys() <= allowed.keys() else self.accepted(name)
        for key, value in given.items():
            _check_property(name, key, value, accepted)
        properties = {key: given.get(key, values[0]) for key, values in allowed.items()}
        return State(name, properties, kind, family, bool(family.joins) and not given.keys() & JOINTS)

    def _table(self, name: str) -> dict[str, Any]:
        """A kind's keys, with all that it inherits."""
        table: dict[str, Any] = {}
        passed = set[str]()
        while name in self.extra and name not in passed:
            passed.add(name)
            table = merged(self.extra[name], table)
            if "like" not in table:
                return table
            name = normal_name(table.pop("like"))
        if name not in _templates():
            raise InputError(f"{name} is like itself") if name in passed else unknown("block", name, self.block_names())
        return merged(_built_in(name), table)


BUILT_IN = Catalogue()
block_names = BUILT_IN.block_names
"""`Catalogue.block_names`, for the built-in blocks alone."""
block_type = BUILT_IN.block_type
"""`Catalogue.block_type`, for the built-in blocks alone."""
parse_state = BUILT_IN.parse_state
"""`Catalogue.parse_state`, for the built-in blocks alone."""


def _check_property(name: str, key: str, value: str, known: dict[str, list[str]]) -> None:
    if key not in known:
        raise unknown(f"property of {name}", key, known)
    if value not in known[key]:
        raise unknown(f"{key} of {name}", value, known[key])


def _values_of(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    first, is_range, last = values.partition("..")
    return name, list(map(str, range(int(first), int(last) + 1))) if is_range else (values or "false|true").split("|")


def _built_in(name: str) -> dict[str, Any]:
    table = _filled(*_templates()[name])
    return merged(_built_in(table.pop("like")), table) if "like" in table else table


@functools.cache
def _family(name: str) -> Family:
    if name not in _shape_texts():
        raise unknown("shape", name, _shape_texts())
    return validated(Family, parse_toml(_shape_texts()[name], "shapes"), "shapes", name)


@functools.cache
def _shape_texts() -> dict[str, str]:
    """The TOML of each family. A scene uses few, and parsing them all would lengthen every start."""
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", (DATA / "blocks" / "shapes.toml").read_text("utf-8"))
    return dict(zip(parts[::2], parts[1::2], strict=True))


@functools.cache
def block_file(name: str) -> dict[str, Any]:
    return read_toml(DATA / "blocks" / f"{name}.toml")


@functools.cache
def _templates() -> dict[str, tuple[dict[str, Any], dict[str, Any]]]:
    """Every kind's table, and the words for its blanks. A name such as `{wood}_stairs` stands for one for each wood."""
    single, varied = {}, {}
    for name, table in (entry for file in _FILES for entry in block_file(file).items()):
        if group := re.search(r"\{(\w+)\}", name):
            for variant, values in block_file("variants")[group[1]].items():
                words = {group[1]: variant, **values}
                varied.setdefault(name.format(**words), (table, words))
        else:
            single[name] = (table, {})
    return varied | single


def _filled(value: Any, words: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(member, words) for key, member in value.items()}
    if isinstance(value, list):
        return [_filled(member, words) for member in value]
    if not isinstance(value, str) or "{" not in value:
        return value
    return words[value[1:-1]] if value[1:-1] in words else value.format(**words)  # A lone blank can be a number.
