"""What a world is built from, as data: its scene's settings, its definitions and the names of its systems."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import esper

from ...ecs import InputError, System
from ...ecs.jit.fingerprint import is_ours
from ...ecs.snapshot.objects import not_loaded, subclasses
from ...ecs.system import declared
from ...mobs import Library
from ...mobs.definitions.sources import SORTS, Source
from ...schema.toml import tidied, validated
from ..engine import Engine
from ..scene import Scene, SceneTable
from ..scene.plugin_keys import with_plugin_keys

_CARRIED_OUT = {"terrain", "fill", "spawn", "quirks", *SORTS}  # What came of these is in the state or the library.


def write_scene(engine: Engine) -> dict[str, Any]:
    keys = engine.scene.table.model_fields_set - _CARRIED_OUT
    table = engine.scene.table.model_dump(mode="json", by_alias=True, exclude_unset=True, include=keys)
    terrain = {"kind": "void", "origin": list(engine.terrain.origin), "size": list(engine.terrain.size)}
    return {"name": engine.scene.name, "table": table | {"terrain": terrain}, "seed": engine.seed}


def read_scene(data: dict[str, Any], library: Library, source: str) -> Scene:
    table = validated(with_plugin_keys(SceneTable), tidied(data["table"], "scene"), "scene")
    if table.terrain.file or type(data["seed"]) is not int or type(data["name"]) is not str:
        raise InputError("damaged: its scene is not one that mobkit wrote")
    return Scene(data["name"], source, table, library)


def write_library(library: Library) -> dict[str, Any]:
    """The shipped mobs go in too, so that a world goes on as it would have, whatever becomes of them."""
    shipped = {}
    for source in library.sources.values():
        while source.hides:
            source = source.hides
        if source.built_in:
            shipped[source.name] = source.table
    # Files are shared, and a folder's path tells of the machine. It may be a path of Windows, from an older save.
    own = [definition | {"file": PureWindowsPath(definition["file"]).name} for definition in library.to_data()]
    return {"shipped": shipped, "own": own, "quirks": library.quirks or {}}


def read_library(data: dict[str, Any]) -> Library:
    library = Library.from_data(data["own"])
    for name, table in tidied(data["shipped"], "definitions").items():
        shipped = Source(name, dict(table), f"the saved {name}.toml", built_in=True)
        library.sources[name] = _resting_on(library.sources.get(name), shipped)
    library.set_quirks({name: dict(table) for name, table in tidied(data.get("quirks", {}), "definitions").items()})
    library.check_additions()
    return library


def _resting_on(source: Source | None, shipped: Source) -> Source:
    if source is None or source.built_in:
        return shipped
    return replace(source, hides=_resting_on(source.hides, shipped))


def write_systems(engine: Engine, systems: Iterable[System]) -> dict[str, Any]:
    """Each system's name and whose it is: "standard" if the scene comes with it, and else "engine" or "user"."""
    running = [[system.name, _origin(system, engine)] for system in systems]
    for (name, _), count in Counter(map(tuple, running)).items():
        if count > 1:
            raise InputError(f"two systems are called {name}, and a save could not tell them apart; rename one")
    return {"standard": [system.name for system in engine.standard_systems], "running": running}


def read_systems(data: dict[str, Any], engine: Engine, given: list[System]) -> list[System | str]:
    """The systems to run, in order. A name stands for one that the user must still add."""
    standard = {system.name: system for system in engine.standard_systems}
    running = [(name, origin) for name, origin in data["running"]]
    if list(standard) != data["standard"]:  # Another version of the engine wrote it.
        removed = set(data["standard"]) - {name for name, origin in running if origin == "standard"}
        added = [(name, origin) for name, origin in running if origin != "standard"]
        running = [(name, "standard") for name in standard if name not in removed] + added
    return [standard[name] if origin == "standard" else _find(name, origin, engine, given) for name, origin in running]


def _find(name: str, origin: str, engine: Engine, given: list[System]) -> System | str:
    if system := next((system for system in given if system.name == name), None):
        return system
    if (system := declared.get(name)) and _origin(system, engine) == origin:
        # One that closes over variables may be tied to another simulation.
        return name if system.function.__closure__ else system
    if any(cls.__name__ == name for cls in subclasses(esper.Processor)):
        return name
    raise not_loaded("system", name)


def _origin(system: System, engine: Engine) -> str:
    return "standard" if system in engine.standard_systems else "engine" if is_ours(system.function) else "user"
