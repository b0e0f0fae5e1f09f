"""What files can name, read off the declarations."""

import json
from pathlib import Path
from typing import Any

from ..ecs.documents import read_toml
from ..mobs import Library
from ..mobs.parts import named_sensors
from ..systems.behaviour import behaviours
from ..systems.conditions.fact import facts
from ..systems.parameters import Part, schema_of
from ..systems.rules import item_names
from ..systems.sensor import sensors
from ..terrain import block_names
from .scene import built_in_scenes

_GATES = {
    "run_one": "In a brain or a group: runs one of its `tasks`, drawn by weight from those that can start.",
    "try_all": "In a brain or a group: runs all of its `tasks` that can start.",
    "sequence": "In a brain or a group: runs its `tasks` one after another.",
}


def describe(topic: str, mobs: Path | None = None) -> list[dict[str, Any]]:
    """The entries of a topic, in order. Each has a `name`."""
    entries: list[dict[str, Any]]
    if topic == "mobs":
        library = Library()
        if mobs:
            library.add_folder(mobs)
        entries = [{"name": name, "about": library.definition(name).table.about} for name in library.sources]
    elif topic == "scenes":
        entries = [
            {"name": name, "about": read_toml(path).get("about", "")} for name, path in built_in_scenes().items()
        ]
    elif topic in ("blocks", "items"):
        entries = [{"name": name} for name in (block_names() if topic == "blocks" else item_names())]
    else:
        entries = list(map(_part, {"behaviours": behaviours, "sensors": sensors, "facts": facts}[topic].values()))
    if topic == "behaviours":
        entries += [{"name": name, "about": about} for name, about in _GATES.items()]
    if topic == "sensors":
        entries += [{"name": name, "about": table["about"]} for name, table in named_sensors().items()]
    return sorted(entries, key=lambda entry: entry["name"])


def _part(part: Part) -> dict[str, Any]:
    fields = schema_of(part.settings).model_fields
    parameters = {
        name: "(required)" if field.is_required() else json.dumps(field.default) for name, field in fields.items()
    }
    return {"name": part.name, "about": part.doc.strip().partition("\n")[0], "parameters": parameters}
