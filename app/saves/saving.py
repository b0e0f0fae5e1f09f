"""A whole world in one file."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import esper
import numpy as np

from ...ecs import InputError, Snapshot, System, layout_of, symbol
from ...ecs.declarations.symbols import known_names
from ...ecs.jit.fingerprint import is_ours
from ...ecs.snapshot import capture
from ...ecs.snapshot.archive import MAGIC, Archive, malformed_as_damage, naming, reading
from ...ecs.snapshot.compression import Pool
from ...ecs.snapshot.serialize import Frozen, read_state, write_state
from ...mobs import Library, LinkedType, check_type
from ...mobs.hot_reload import reset_minds, rows_of
from ...mobs.spawner import MAX_ENTITIES
from ...schema.toml import FileProblems
from ..engine import Engine
from ..plugins import installed_plugins
from ..scene import Scene
from ..warmup import compile_all
from . import definitions
from .behaviour_states import convert_states
from .renumbering import numbering, renumber_all
from .validate_save import check_terrain, check_world

SUFFIX = ".mobkit"


def is_save(path: Path) -> bool:
    """By its name, or else by how it begins."""
    if path.suffix.lower() == SUFFIX or not path.is_file():
        return path.suffix.lower() == SUFFIX and not path.is_dir()
    with naming(path), path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def save(engine: Engine, path: Path) -> None:
    engine.require_pause("save the world")
    engine.world.require_whole()
    with naming(path):
        engine.require_systems()
        _check_nothing_is_left_out(engine)
        state = Frozen.of(capture.take(engine.world, copied=False), Pool())
        types = {name: outline(kind) for name, kind in engine.spawner.types.items()}
        archive_of(engine, state, engine.library, engine.systems, types).write(
            path, functools.partial(_check_it_loads, engine)
        )


def _check_it_loads(engine: Engine, written: Path) -> None:
    """Read a new file back, and make each check that a load would. Those that need a world are given the saved one."""
    try:
        with malformed_as_damage():
            archive = Archive.read(written)
            document = archive.document
            _check_definitions(json.dumps([document[key] for key in ("definitions", "scene", "types")]))
            read_snapshot(document["state"], archive, document["numbering"], engine.library)
            definitions.read_systems(document["systems"], engine, list(engine.systems))
            check_world(engine.spawner)
    except InputError as error:
        cause = str(error).removeprefix("damaged: ")
        raise InputError(f"nothing was written, since this world would not load again: {cause}") from None


@functools.lru_cache(maxsize=4)  # They seldom change from one save to the next, and this is most of a small one's time.
def _check_definitions(text: str) -> None:
    stored, scene, types = json.loads(text)
    library = definitions.read_library(stored)
    definitions.read_scene(scene, library, "")
    for name in types:
        check_type(library, name)


def archive_of(
    engine: Engine, state: Frozen, library: Library, systems: Iterable[System], types: dict[str, Any]
) -> Archive:
    archive = Archive()
    archive.document = {
        "sort": "save",
        "scene": definitions.write_scene(engine),
        "definitions": definitions.write_library(library),
        "systems": definitions.write_systems(engine, systems),
        "types": types,
        "symbols": known_names(),
        "numbering": numbering(),
        "state": write_state(state, archive),
    }
    return archive


def outline(kind: LinkedType) -> dict[str, list[str]]:
    """What the engine made of a definition. A later one may make something else of it."""
    mind = kind.mind
    return {
        "components": [layout_of(cls).name for cls in kind.prefab],
        "goals": [name for note in mind.goals for name in (note.name, *(step.name for step in note.steps))],
        "tasks": [f"{note.number} {note.activity} {note.name}" for note in mind.tasks],
    }


def _check_nothing_is_left_out(engine: Engine) -> None:
    for resource in capture.saved_resources(engine.world):
        loose = vars(resource).keys() - resource.__layout__.hints.keys() - {"address", "_integers", "_floats"}
        if loose and not is_ours(type(resource)):
            advice = "annotate it in the class, and list it in `derived` if it need not be saved"
            raise InputError(f"{type(resource).__name__}.{min(loose)} would not be saved; {advice}")
    for processor in engine.world.esper.processors:
        if not is_ours(type(processor)):
            raise InputError(f"{type(processor).__name__} would not be saved; add it with add_system, and not to esper")


@dataclass(frozen=True)
class Save:
    """A file that has been read and checked, and waits for a blank engine of its scene."""

    path: Path
    scene: Scene
    seed: int
    state: Snapshot
    document: dict[str, Any]


def read_save(path: Path) -> Save:
    installed_plugins()
    with reading(path):
        archive = Archive.read(path)
        document = archive.document
        if document["sort"] != "save":
            raise InputError("this is one part of a recording; open the folder that it is in")
        for name in document["symbols"]:
            symbol(name)
        library = definitions.read_library(document["definitions"])
        scene = definitions.read_scene(document["scene"], library, str(path))
        state = read_snapshot(document["state"], archive, document["numbering"], library)
    return Save(path, scene, document["scene"]["seed"], state, document)


def resume(
    engine: Engine, save: Save, systems: Iterable[System | esper.Processor], also_compile: Iterable[Any]
) -> None:
    document = save.document
    given = [engine.schedule.add(system) for system in systems]
    installed = [system for system in engine.systems if system not in (*engine.standard_systems, *given)]
    with reading(save.path):
        wanted = definitions.read_systems(document["systems"], engine, given + installed)
        engine.expect_systems([*wanted, *(system for system in given if system not in wanted)])
        try:
            engine.restore(save.state)
        except FileProblems as error:
            raise InputError(f"{error}\nIf a plugin declares what it needs, load that with --plugin") from None
        convert_states(engine.spawner, document["numbering"].get("states", {}))
        if document["types"]:
            _catch_up(engine, document["types"], document["state"]["arrays"])
        else:
            catch_up_snapshot(engine, document["state"]["arrays"])
        check_world(engine.spawner)
    compile_all([*also_compile, *engine.kernels_in_use()])


def read_snapshot(document: dict[str, Any], archive: Archive, numbers: Any, library: Library) -> Snapshot:
    """A state that is safe to restore. `check_world` must follow that, before anything runs."""
    state = read_state(document, archive, MAX_ENTITIES)
    check_terrain(state)
    renumber_all(state, numbers)
    state.definitions = library
    return state


def catch_up_snapshot(engine: Engine, arrays: dict[str, Any]) -> None:
    """As for a save, after restoring another version's state that has no outlines, such as a later snapshot."""
    stored = [key.removeprefix("component/") for key in arrays]
    outlines = {name: outline(kind) | {"components": stored} for name, kind in engine.spawner.types.items()}
    _catch_up(engine, outlines, arrays)


def _catch_up(engine: Engine, outlines: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Give entities the components and fields that their types have gained, as a new one would have them."""
    world = engine.world
    for name, saved in outlines.items():
        kind = engine.spawner.types[name]
        rows, today = rows_of(world, kind), outline(kind)
        for cls, record in kind.prefab.items():
            layout = layout_of(cls)
            if layout.name not in saved["components"]:
                world.storage.write(layout, np.setdiff1d(rows, world.rows(cls)), record)
            elif entry := arrays.get(f"component/{layout.name}"):
                for field in layout.fields.keys() - entry["fields"].keys():
                    world.storage.column(cls)[field][np.intersect1d(rows, world.rows(cls))] = record[field]
        if (today["goals"], today["tasks"]) != (saved["goals"], saved["tasks"]):
            reset_minds(world, rows, kind)
