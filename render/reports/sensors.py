"""A type's sensors and ranges, read from its definition."""

from typing import Any, NamedTuple

from ...ecs import layout_of
from ...mobs import LinkedType
from ...mobs.definitions.sensor_tables import sensor_parts
from ...mobs.linking.minds import sensors_of
from ...schema.toml import normal_name
from ...systems.api.parameters import link_of, schema_of
from ...systems.api.sensor import sensors


class Sense(NamedTuple):
    name: str
    scan_rate: int
    when: str
    ranges: list[float]  # 0 is the follow range
    writes: list[str]


def senses_of(kind: LinkedType) -> list[Sense]:
    return [_sense(entry) for entry in sensors_of(kind.definition.table)]


def ranges_of(kind: LinkedType, follow_range: float) -> dict[float, list[str]]:
    """Each distance at which it notices something, the least first, with the sensors and behaviours that use it."""
    found = [(follow_range, "follow range")]
    found += [(radius, sense.name) for sense in senses_of(kind) for radius in sense.ranges]
    found += [(note.keys.range, note.name) for note in (*kind.mind.goals, *kind.mind.tasks) if _has_range(note.keys)]  # pyright: ignore
    users: dict[float, list[str]] = {}
    for radius, name in dict.fromkeys((float(radius or follow_range), name) for radius, name in found):
        users.setdefault(radius, []).append(name)
    return dict(sorted(users.items()))


def _has_range(keys: Any) -> bool:
    return isinstance(getattr(keys, "range", None), int | float)


def _sense(entry: dict[str, Any]) -> Sense:
    rate, when, ranges, writes = 0, "", [], []
    for _, part in sensor_parts(entry):
        sensor = sensors[normal_name(part["use"])]
        defaults = {key: field.default for key, field in schema_of(sensor.settings).model_fields.items()}
        keys = defaults | part
        rate, when = keys.get("scan_rate") or sensor.scan_rate, keys.get("when", "")
        ranges += [keys["range"]] if isinstance(keys.get("range"), int | float) else []
        links = {key: link_of(field) for key, field in layout_of(sensor.settings).fields.items()}
        writes += [keys[key] for key, link in links.items() if link and link.method == "new_memory" and keys[key]]
    return Sense(normal_name(entry["use"]), int(rate), when, ranges, [normal_name(memory) for memory in writes])
