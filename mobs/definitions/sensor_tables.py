"""Sensors that are made in TOML from the general ones: the game's, and users' own."""

import functools
from collections.abc import Mapping

from ...ecs import InputError, unknown
from ...schema.toml import DATA, Problems, normal_name, read_toml
from ...systems.api.parameters import schema_of
from ...systems.api.sensor import sensors
from .inheritance import flattened
from .mob_keys import MAX_SENSOR_PARTS, SensorKeys, Table
from .sources import Source


@functools.cache
def named_sensors() -> dict[str, Table]:
    """The game's own, which are made from the general ones."""
    return read_toml(DATA / "sensors.toml")


def built_in_sensors() -> set[str]:
    return sensors.keys() | named_sensors().keys()


def sensor_tables(own: Mapping[str, Source]) -> dict[str, Table]:
    """Each as the table that would stand in a mob's `sensors`, where its names and conditions are linked."""
    problems, tables, known = Problems(""), {}, built_in_sensors()
    for name, source in own.items():
        here = problems.within(source.problems())
        with here.at(""):
            tables[name] = flattened(source, "use", own, known)
            for key, part in sensor_parts(tables[name]):
                if (use := normal_name(str(part.get("use")))) not in sensors:
                    here.add(f"{key}.use", unknown("sensor", use, known) if "use" in part else "this key is required")
                else:
                    here.validate(schema_of(sensors[use].settings, SensorKeys, True), part, key)
    problems.raise_any()
    return tables


def sensor_parts(entry: Table) -> list[tuple[str, Table]]:
    """The key and the whole table of each part. A named sensor's keys go to its parts, and the entry's over both."""
    name = normal_name(str(entry.get("use")))
    given = dict(entry)
    if name in sensors or name not in named_sensors():
        parts = given.pop("parts", [{}])
        if not (isinstance(parts, list) and 0 < len(parts) <= MAX_SENSOR_PARTS and all(type(p) is dict for p in parts)):
            raise InputError(f"`parts` is a list of 1 to {MAX_SENSOR_PARTS} tables")
        return [(f".parts[{index}]" * ("parts" in entry), given | part) for index, part in enumerate(parts)]
    shared = dict(named_sensors()[name])
    del given["use"]
    return [("", shared | part | given) for part in shared.pop("parts", [{}])]
