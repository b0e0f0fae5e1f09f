"""What files can name, read off the declarations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from ...ecs import layout_of, symbol
from ...ecs.declarations.records import components
from ...mobs import Library
from ...mobs.definitions.mob_keys import MobTable
from ...mobs.definitions.models import built_in_models
from ...mobs.definitions.sensor_tables import named_sensors
from ...mobs.definitions.walk_definition import uses_in
from ...mobs.linking.prefab import is_settable
from ...mobs.lint.memory_use import memory_use_of
from ...schema.toml import read_toml
from ...systems.api.behaviour import behaviours
from ...systems.api.fact import facts
from ...systems.api.memories import declared_memories
from ...systems.api.parameters import Pluggable
from ...systems.api.sensor import sensors
from ...systems.blocks.reaction import reactions
from ..scene import built_in_scenes
from .declarations import Key, choices_of, keys_of, plain_type, summary

Entry: TypeAlias = dict[str, Any]

REFERENCE = ("behaviours", "sensors", "facts", "memories", "reactions", "components")
_PREFACE = """\
# TOML reference

`mobkit list reference` prints this page from the code, and `mobkit list TOPIC` shows one part of it. With `--plugin`,
both include your own. [Minds](minds.md) has the keys that every behaviour and sensor takes, and [Blocks](blocks.md)
those of every reaction.

*Known as* gives the game's names for the like of a behaviour or a sensor. *Needs*, *reads* and *writes* are
[the components and memories that it uses](behaviours.md#declaring-what-it-uses), beside those that its keys name.
*State* is [what it keeps for each mob](behaviours.md#state), and *brings* lists the sensors that come with it.
"""
_GATES = {
    "run_one": "Not for goals: runs one of its `tasks`, drawn by weight from those that can start.",
    "try_all": "Not for goals: runs all of its `tasks` that can start.",
    "sequence": "Runs its `tasks` one after another. It ends early if one cannot start, or fails.",
}


def describe(topic: str, mobs: Path | None = None) -> list[Entry]:
    """The entries of a topic, in order. Each has a `name`."""
    library = Library()
    if mobs:
        library.add_folder(mobs)
    return sorted(_TOPICS[topic](library), key=lambda entry: entry["name"])


def _keys(keys: list[Key]) -> Entry:
    return {"parameters": {key.name: key.default for key in keys}, "keys": [key._asdict() for key in keys]}


def _own_writes(part: Pluggable) -> list[str]:
    written = memory_use_of(part).writes
    return [name for name in declared_memories() if symbol(name) in written]


def _part(part: Pluggable, **traits: Any) -> Entry:
    return {"name": part.name, "about": summary(part.doc), **traits, **_keys(keys_of(part.settings))}


def _declared(part: Pluggable) -> Entry:
    declared = part.declared
    needs = [*(cls.__name__ for cls in declared.components), *declared.needs]
    reads = [name for name in declared.reads if name not in needs]
    return {"known_as": declared.known_as, "needs": needs, "reads": reads, "writes": _own_writes(part)}


def _behaviours(library: Library) -> Iterator[Entry]:
    for part in behaviours.values():
        state = [*layout_of(part.state.cls).fields] if part.state else []
        yield _part(part, **_declared(part), state=state, flags=part.flags, cooldown=part.cooldown, brings=part.sensors)
    yield from ({"name": name, "about": about} for name, about in _GATES.items())


def _reactions(library: Library) -> Iterator[Entry]:
    return (_part(part, under=part.on) for part in reactions.values())


def _sensor_writes(entry: dict[str, Any]) -> dict[str, str]:
    """The memories that a sensor's table names, and their types."""
    found = (linked for use in uses_in(MobTable(), [entry]) for linked in use.linked("new_memory"))
    return {name: link.arguments[0].value for _, link, name in found}


def _named_sensors(library: Library) -> dict[str, dict[str, Any]]:
    shipped = {name: {"use": name, "about": table["about"]} for name, table in named_sensors().items()}
    return shipped | library.sensors


def _sensors(library: Library) -> Iterator[Entry]:
    for part in sensors.values():
        yield _part(part, **_declared(part), scan_rate=part.scan_rate)
    for name, entry in _named_sensors(library).items():
        use = named_sensors().get(entry["use"], entry)["use"] if "use" in named_sensors().get(name, entry) else ""
        yield {"name": name, "about": entry.get("about", ""), "made_from": use, "writes": [*_sensor_writes(entry)]}


def _facts(library: Library) -> Iterator[Entry]:
    for fact in facts.values():
        kind = {"type": plain_type(fact.result), "choices": choices_of(fact.result)}
        yield {"name": fact.name, "about": summary(fact.doc), **kind, "parameters": {}}


def _memories(library: Library) -> Iterator[Entry]:
    holds = {name: held.value for name, held in declared_memories().items()}
    writers: dict[str, list[str]] = {}
    for part in (*sensors.values(), *behaviours.values()):
        for name in _own_writes(part):
            writers.setdefault(name, []).append(part.name)
    for sensor, entry in _named_sensors(library).items():
        for name, held in _sensor_writes(entry).items():
            holds.setdefault(name, held)
            writers.setdefault(name, []).append(sensor)
    for name, held in holds.items():
        names = sorted(set(writers.get(name, ())))
        about = f"Written by {', '.join(names)}." if names else "Written by the engine, or by whatever names it."
        yield {"name": name, "about": about, "type": held, "written_by": names}


def _components(library: Library) -> Iterator[Entry]:
    for name, cls in components.items():
        doc = "" if (cls.__doc__ or "").startswith(f"{name}(") else summary(cls.__doc__)
        about = doc if is_settable(cls) else f"{doc} The engine keeps it, and a file cannot set it."
        yield {"name": name, "about": about, **_keys(keys_of(layout_of(cls).cls))}


def _mobs(library: Library) -> Iterator[Entry]:
    return ({"name": name, "about": library.definition(name).table.about} for name in library.sources)


_TOPICS: dict[str, Any] = {
    "behaviours": _behaviours,
    "sensors": _sensors,
    "facts": _facts,
    "memories": _memories,
    "reactions": _reactions,
    "components": _components,
    "mobs": _mobs,
    "scenes": lambda _: [{"name": n, "about": read_toml(p).get("about", "")} for n, p in built_in_scenes().items()],
    "blocks": lambda library: [{"name": name} for name in library.blocks.block_names()],
    "items": lambda library: [{"name": name} for name in library.items.names()],
    "models": lambda library: [{"name": name} for name in {*built_in_models(), *library.named["models"]}],
}


def traits_of(entry: Entry) -> list[str]:
    """What an entry says beside its name, its summary and its keys."""
    return [
        f"{name.replace('_', ' ')}: {', '.join(value) if isinstance(value, list) else value}"
        for name, value in entry.items()
        if value and name not in ("name", "about", "parameters", "keys", "written_by")
    ]


def remark_on(key: dict[str, Any]) -> str:
    return "; ".join(filter(None, (key["about"], key["choices"] and f"one of {', '.join(key['choices'])}")))


def reference_page(mobs: Path | None = None) -> str:
    """docs/reference.md."""
    lines = [_PREFACE, " | ".join(f"[{topic.capitalize()}](#{topic})" for topic in REFERENCE)]
    for topic in REFERENCE:
        lines += ["", f"## {topic.capitalize()}"]
        entries = describe(topic, mobs)
        if topic in ("facts", "memories"):
            lines += _table(["Name", "Type", "About"], [[f"`{e['name']}`", e["type"], e["about"]] for e in entries])
            continue
        for entry in entries:
            lines += ["", f"### {entry['name']}", "", entry["about"].strip()]
            lines += ["", *(f"- {trait}" for trait in traits)] if (traits := traits_of(entry)) else []
            rows = [[f"`{k['name']}`", k["type"], f"`{k['default']}`", remark_on(k)] for k in entry.get("keys", ())]
            lines += _table(["Key", "Type", "Default", "Note"], rows) if rows else []
    return "\n".join(lines)


def _table(heads: list[str], rows: list[list[str]]) -> list[str]:
    cells = ([cell.replace("|", "\\|") for cell in row] for row in (heads, ["---"] * len(heads), *rows))
    return ["", *(f"| {' | '.join(row)} |" for row in cells)]
