"""Reads a recording's files into a history."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from ...ecs import InputError, System, layout_of
from ...ecs.snapshot.archive import Archive, reading
from ...ecs.snapshot.migration import convert, dtype_of
from ...ecs.snapshot.serialize import check_size, find_class
from . import definitions
from .behaviour_states import convert_states
from .history import History
from .inputs import Input
from .journal import Log
from .recording import (
    DEFINITIONS,
    FILES,
    HISTORY,
    INPUTS,
    START,
    SUMMARY,
    THIS_VERSION,
    VERSION,
    is_plain_name,
    read_json,
    read_limited,
    sealed,
    sha256_of,
)
from .saving import catch_up_snapshot, read_snapshot
from .validate_save import check_world

Sim = TypeVar("Sim")


@dataclass(frozen=True)
class Recording(Generic[Sim]):
    """What `open_recording` gives.

    Attributes:
        sim: A `Simulation` at the first tick. Steps play the recording, and its `history` can seek.
        camera: As it was given to `record`.
        notes: Likewise.
        summary: The content of `summary.json`.
    """

    sim: Sim
    camera: Any
    notes: Any
    summary: dict[str, Any]

    @property
    def made_by(self) -> str:
        """The version of mobkit that wrote it, and the sort of machine."""
        return str(self.summary.get("made_by", "mobkit 0.2"))[:100]


def try_opening(history: History, start: Callable[[Path, Iterable[System]], History], folder: Path) -> None:
    """Refuse a recording that has just been written, if it would not open. `start` loads a save, with a history."""
    standard, kept = history.engine.standard_systems, history.keyframes.values()
    own = {system: None for keyframe in kept for system in keyframe.systems if system not in standard}
    try:
        require_files(folder)
        read_history(start(folder / START, own), folder)
    except InputError as error:
        cause = str(error).replace(f"{folder}{os.sep}", "").replace("damaged: ", "")
        raise InputError(f"nothing was written, since this recording would not open: {cause}") from None


def read_history(history: History, folder: Path) -> None:
    """Fill the new history of a world that was loaded from the recording's start."""
    engine = history.engine
    given = [system for system in engine.systems if system not in engine.standard_systems]
    with reading(folder / DEFINITIONS):
        libraries = [engine.library, *map(definitions.read_library, read_json(folder / DEFINITIONS)[1:])]
    with reading(folder / SUMMARY):
        is_foreign = not str(read_json(folder / SUMMARY).get("made_by")).startswith(THIS_VERSION)
    with reading(folder / HISTORY):
        _read_archive(history, Archive.read(folder / HISTORY), libraries, given, is_foreign)
    with reading(folder / INPUTS):
        for line in read_limited(folder / INPUTS).splitlines():
            entry = Input(**json.loads(line))
            if entry.tick not in range(history.first, history.last + 1) or not isinstance(entry.arguments, dict):
                raise InputError(f"damaged: an input at tick {entry.tick!r:.40} does not fit the recording")
            history.logged.setdefault(entry.tick, []).append(entry)
        history.go_to_keyframe(history.first)


def _read_archive(
    history: History, archive: Archive, libraries: list[Any], given: list[System], is_foreign: bool
) -> None:
    engine, document, first = history.engine, archive.document, history.engine.tick
    checksums = _unpack(archive, document["checksums"], "<u8").tolist()
    history.checksums, history.last = dict(enumerate(checksums, first + 1)), first + len(checksums)
    for entry in document["keyframes"]:
        engine.expect_systems(definitions.read_systems(entry["systems"], engine, given))
        engine.require_systems()
        if entry["state"]:
            engine.put_back(
                read_snapshot(entry["state"], archive, document["numbering"], libraries[entry["definitions"]])
            )
            convert_states(engine.spawner, document["numbering"].get("states", {}))
            if is_foreign:
                catch_up_snapshot(engine, entry["state"]["arrays"])
            check_world(engine.spawner)
        if not first <= engine.tick <= history.last:
            raise InputError(f"damaged: a snapshot of tick {engine.tick} does not fit the recording")
        history.keyframes[engine.tick] = history.keyframe(int(entry["inputs"]), bool(entry["forced"]))
    for key, entry in document["events"].items():
        kind = find_class(key, entry["home"])
        records = convert(
            _unpack(archive, entry["records"], dtype_of(entry["fields"])), entry["fields"], layout_of(kind)
        )
        history.journal.logs[kind] = Log(_unpack(archive, entry["ticks"], "<i4").reshape(records.shape), records)


def _unpack(archive: Archive, reference: dict[str, Any], dtype: Any) -> Any:
    packed = archive.array(reference, dtype)
    check_size([packed])
    return np.ravel(packed.unpack())


def check_files(folder: Path) -> list[str]:
    """A line for each file that is missing or changed."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; a recording is one")
    try:
        with reading(folder / SUMMARY):
            summary = json.loads(text := read_limited(folder / SUMMARY))
            if summary["version"] != VERSION:
                raise InputError(f"it has version {summary['version']!r:.20}, and this mobkit reads {VERSION}")
            hashes = dict.fromkeys(FILES) | {name: str(digest) for name, digest in summary["files"].items()}
            faults = [f"{folder / SUMMARY}: changed since it was recorded"] * (sealed(summary) != text)
    except InputError as error:
        return [str(error)]
    for name, digest in hashes.items():
        if not (is_plain_name(name) and (folder / name).is_file()):
            faults.append(f"{folder}/{name}: the file is missing")
        elif sha256_of(folder / name) != digest:
            faults.append(f"{folder / name}: changed since it was recorded")
    return faults


def require_files(folder: Path) -> None:
    if faults := check_files(folder):
        raise InputError("\n".join(faults))
