"""The keys by which a block names its reactions. `systems/blocks/` checks their parameters and runs them."""

from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field

from ..ecs.documents import Schema

MAX_REACTIONS = 16  # under one key


def _as_tables(given: Any) -> Any:
    """One reaction may stand without its brackets, and one with no parameters may be a bare name."""
    entries = [given] if isinstance(given, str | dict) else given
    if not isinstance(entries, list):
        return given
    return [{"do": entry} if isinstance(entry, str) else entry for entry in entries]


ReactionList: TypeAlias = Annotated[list[dict[str, Any]], Field(max_length=MAX_REACTIONS), BeforeValidator(_as_tables)]


class ReactionKeys(Schema):
    """What a block does when something happens to it. Each key is a list such as `[{ do = "hurt", damage = 2 }]`."""

    on_touch: ReactionList = Field(default_factory=list)  # each tick that a body is in its cell
    on_step: ReactionList = Field(default_factory=list)  # each tick that a body stands on it
    on_land: ReactionList = Field(default_factory=list)  # a body has fallen on to it
    on_use: ReactionList = Field(default_factory=list)  # an entity has used it
    on_wash: ReactionList = Field(default_factory=list)  # water or lava runs into its cell
    on_update: ReactionList = Field(default_factory=list)  # it, or a block beside it, has changed
    on_fall: ReactionList = Field(default_factory=list)  # each tick that it is a falling block
