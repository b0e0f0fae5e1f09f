"""Finds every behaviour and sensor in a mob's table, however deep, and the memories that they declare."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..ecs import InputError, layout_of
from ..ecs.documents import normal_name
from ..systems.behaviour import behaviours
from ..systems.conditions.fact import facts
from ..systems.memories import declared_memories
from ..systems.parameters import Linked, Part, link_of, schema_of
from ..systems.sensor import sensors
from .additions import sensor_parts
from .schema import MobTable, Table

_NOT_MINDS = {"components", "model", "blocks", "items", "sensors"}


@dataclass(frozen=True)
class Use:
    """One table that names a behaviour or a sensor."""

    key: str
    part: Part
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


def uses_in(table: MobTable, listed_sensors: list[Table]) -> Iterator[Use]:
    """Sensors first. Tables that name nothing known are passed over."""
    for index, entry in enumerate(listed_sensors):
        try:
            parts = sensor_parts(entry)
        except InputError:
            continue
        for key, part in parts:
            if (name := normal_name(str(part.get("use")))) in sensors:
                yield Use(f"sensors[{index}]{key}", sensors[name], part)
    for key, entry in mind_tables(table):
        if (name := normal_name(str(entry.get("do")))) in behaviours:
            yield Use(key, behaviours[name], entry)


def implied_memories(table: MobTable) -> dict[str, Any]:
    """The types of the memories that a mob declares by writing them, so that an earlier line can read them too."""
    uses = list(uses_in(table, table.sensors))
    found = [(name, link.arguments[0].value) for use in uses for _, link, name in use.linked("new_memory")]
    for use in uses:
        if use.part.name == "remember":
            found.append((use.value("memory"), "number" if use.value("value") else "flag"))
    for _, entry in mind_tables(table):
        found += [(name, "flag") for name in entry["sets"]] if isinstance(entry.get("sets"), list) else []
    taken = declared_memories().keys() | facts.keys()
    named = [(normal_name(name), holds) for name, holds in reversed(found) if isinstance(name, str)]
    return {name: holds for name, holds in named if name.isidentifier() and name not in taken}
