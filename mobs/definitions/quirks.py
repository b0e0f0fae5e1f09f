"""The game's flaws, as values that lie under mobs' own definitions."""

import functools
from collections.abc import Collection, Iterator
from typing import Any

from ...schema.toml import DATA, merged, read_toml
from .mob_keys import Table


@functools.cache
def shipped_quirks() -> dict[str, Table]:
    """Keys of a mob's TOML, by the name or the tag of the types that get them."""
    return read_toml(DATA / "quirks.toml")


def quirks_for(quirks: dict[str, Table], names: Collection[str]) -> Table:
    """The keys for a type that answers to some names."""
    return functools.reduce(merged, (table for name, table in quirks.items() if name in names), {})


def left_standing(quirks: Table, own: Table, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each dotted key of a type's quirks that its own table does not set, with its value."""
    for key, value in quirks.items():
        if isinstance(value, dict) and isinstance(inner := own.get(key, {}), dict):
            yield from left_standing(value, inner, f"{prefix}{key}.")
        elif key not in own:
            yield prefix + key, value
