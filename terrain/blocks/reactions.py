"""The keys by which a block names its reactions. `systems/blocks/` checks their parameters and runs them."""

from enum import IntEnum
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field

from ...schema.toml import Name, Normalised, Schema, listed
from ..geometry import DOWN, OPPOSITE, SIDES, UP
from .shapes import Properties

MAX_REACTIONS = 16  # under one key
SELF = 6  # beside the six faces of a cell, the cell itself
ALL_SIDES = 0b1111111


class Trigger(IntEnum):
    """What can happen to a block. Its key in TOML is `on_` and the name."""

    TOUCH = 0
    STEP = 1
    LAND = 2
    USE = 3
    FALL = 4
    IMPACT = 5
    WASH = 6
    UPDATE = 7

    @property
    def key(self) -> str:
        return f"on_{self.name.lower()}"


def _as_tables(given: Any) -> Any:
    """One reaction may stand without its brackets, and one with no parameters may be a bare name."""
    entries = [given] if isinstance(given, str | dict) else given
    if not isinstance(entries, list):
        return given
    return [{"do": entry} if isinstance(entry, str) else entry for entry in entries]


SideName: TypeAlias = Annotated[
    Literal["below", "above", "beside", "ahead", "behind", "north", "east", "south", "west", "self"], Normalised
]
SideNames: TypeAlias = Annotated[list[SideName], BeforeValidator(listed, list[SideName] | SideName)]


class ReactionEntry(Schema):
    """One reaction of a block. Its other keys are that reaction's parameters."""

    model_config = ConfigDict(extra="allow")

    do: Name
    when: Name = ""  # only in these states of the block, such as "lit=true" or "age=2|3"
    side: SideNames = Field(default_factory=list)  # on_update: only when the neighbour there has changed
    delay: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0  # on_update: the ticks from the change to the reaction

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_extra or {}

    def sides(self, properties: Properties) -> int:
        """A bit for each face whose neighbour it watches, and for `SELF`. Ahead and behind go by `facing`."""
        ahead = _FACES.get(properties.get("facing", ""), 0)
        masks = {name: 1 << face for name, face in _FACES.items()}
        masks |= {"ahead": 1 << ahead, "behind": 1 << OPPOSITE[ahead], "beside": 0b1111, "self": 1 << SELF}
        mask = 0
        for name in self.side:
            mask |= masks[name]
        return mask or ALL_SIDES


_FACES = {name: face for face, name in enumerate(SIDES)} | {"down": DOWN, "below": DOWN, "up": UP, "above": UP}

ReactionList: TypeAlias = Annotated[list[ReactionEntry], Field(max_length=MAX_REACTIONS), BeforeValidator(_as_tables)]


class ReactionKeys(Schema):
    """What a block does when something happens to it. Each key is a list such as `[{ do = "hurt", damage = 2 }]`."""

    on_touch: ReactionList = Field(default_factory=list)  # each tick that a body is in its cell
    on_step: ReactionList = Field(default_factory=list)  # each tick that a body stands on it
    on_land: ReactionList = Field(default_factory=list)  # a body has fallen on to it
    on_use: ReactionList = Field(default_factory=list)  # an entity has used it
    on_fall: ReactionList = Field(default_factory=list)  # each tick that it is a falling block
    on_impact: ReactionList = Field(default_factory=list)  # as a falling block, it has hit the ground
    on_wash: ReactionList = Field(default_factory=list)  # water or lava runs into its cell; with none, it holds them
    on_update: ReactionList = Field(default_factory=list)  # it has been placed, or a block next to it has changed
