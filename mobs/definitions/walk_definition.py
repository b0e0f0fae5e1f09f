"""Finds every behaviour and sensor in a mob's table, however deep, and the memories that they declare."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...ecs import InputError, layout_of
from ...schema.toml import normal_name
from ...systems.api.behaviour import Behaviour, behaviours
from ...systems.api.fact import facts
from ...systems.api.memories import declared_memories
from ...systems.api.parameters import Linked, Pluggable, link_of, schema_of
from ...systems.api.sensor import sensors
from ...systems.species_registry import Gate
from .mob_keys import MobTable, Table
from .sensor_tables import named_sensors, sensor_parts

GATES = {gate.name.lower(): gate for gate in Gate if gate is not Gate.NONE}
_CONDITIONS = {
    *("when", "until", "goals_when", "blind_when", "player_kill_when", "rescore_when"),
    *("locks", "refuse", "base", "times", "plus"),
}
_NOT_MINDS = {"components", "model", "blocks", "items", "sensors"}


@dataclass(frozen=True)
class PartUse:
    """One table that names a behaviour or a sensor."""

    key: str
    part: Pluggable
    table: Table

    def value(self, parameter: str) -> Any:
        """As it was written, or else its default."""
        declared = schema_of(self.part.settings).model_fields.get(parameter)
        return self.table.get(parameter, None if declared is None or declared.is_required() else declared.default)

    def linked(self, *methods: str) -> Iterator[tuple[str, Linked, Any]]:
        """Each parameter that one of these methods of the linker reads, with its value."""
        for name, field in layout_of(self.part.settings).fields.items():
            if (link := link_of(field)) and link.method in methods and self.value(name):
                yield name, link, self.value(name)


def names_in(value: Any) -> list[str]:
    return [normal_name(name) for name in (value if isinstance(value, list) else [value]) if isinstance(name, str)]


def behaviour_of(entry: Table) -> Behaviour | None:
    """The one that a table's `do` names, if there is such a one."""
    return behaviours.get(normal_name(str(entry.get("do"))))


def priority_of(entry: Table) -> int:
    return entry["priority"] if isinstance(entry.get("priority"), int) else 0


def tables_in(value: Any, key: str = "") -> Iterator[tuple[str, Table]]:
    """Every table under a value, with its key."""
    if isinstance(value, dict):
        yield key, value
        for name, member in value.items():
            yield from tables_in(member, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from tables_in(member, f"{key}[{index}]")


def mind_tables(table: MobTable) -> list[tuple[str, Table]]:
    return list(tables_in(table.model_dump(exclude=_NOT_MINDS, exclude_unset=True)))


def uses_in(table: MobTable, listed_sensors: list[Table], guess: bool = False) -> Iterator[PartUse]:
    """Sensors first. A table that names nothing known is passed over or, with `guess`, taken for a slip of the pen."""

    def known(name: Any, parts: Mapping[str, Any]) -> str:
        name = normal_name(str(name))[:100]
        return next(iter(difflib.get_close_matches(name, parts, 1)), "") if guess and name not in parts else name

    for index, entry in enumerate(listed_sensors):
        try:
            parts = sensor_parts(entry | {"use": known(entry.get("use"), sensors | named_sensors())})
        except InputError:
            continue
        for key, part in parts:
            if (name := normal_name(str(part.get("use")))) in sensors:
                yield PartUse(f"sensors[{index}]{key}", sensors[name], part)
    for key, entry in mind_tables(table):
        if "do" in entry and (name := known(entry["do"], behaviours | dict.fromkeys(GATES))) in behaviours:
            yield PartUse(key, behaviours[name], entry)


def conditions_in(table: MobTable, uses: list[PartUse]) -> Iterator[tuple[str, str, bool]]:
    """Every condition and expression: its key, its text, and whether it is about another entity."""
    tables = dict(mind_tables(table)) | {use.key: use.table for use in uses}
    for key, entry in tables.items():
        for name in (name for name in entry if name in _CONDITIONS):
            for text in entry[name] if isinstance(entry[name], list) else [entry[name]]:
                if isinstance(text, str):
                    yield f"{key}.{name}", text, False
    for use in uses:
        for name, link, text in use.linked("condition", "condition_on_other"):
            if isinstance(text, str) and name in use.table:
                yield f"{use.key}.{name}", text, link.method == "condition_on_other"


def implied_memories(table: MobTable) -> dict[str, Any]:
    """The types of a mob's memories. Writing one declares it, so that an earlier line can read it too."""
    uses = list(uses_in(table, table.sensors))
    found = [(name, link.arguments[0].value) for use in uses for _, link, name in use.linked("new_memory")]
    for use in uses:
        if use.part.name == "remember":
            found.append((use.value("memory"), "number" if use.value("value") else "flag"))
    for _, entry in mind_tables(table):
        found += [(name, "flag") for name in names_in(entry.get("sets"))]
    taken = declared_memories().keys() | facts.keys()
    named = [(normal_name(name), holds) for name, holds in reversed(found) if isinstance(name, str)]
    written = {name: holds for name, holds in named if name.isidentifier() and name not in taken}
    return written | table.memories | dict.fromkeys(table.counters, "number")
