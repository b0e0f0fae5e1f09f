"""Opens a recording, and proves that it is whole and that it replays."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import esper
import numpy as np

from ...ecs import InputError, System, layout_of
from ...ecs.snapshot.archive import Archive, reading
from ...ecs.snapshot.migration import convert, dtype_of
from ...ecs.snapshot.serialize import check_size, find_class
from .. import plugins
from ..simulation import Simulation
from . import definitions
from .history import History
from .inputs import Input
from .journal import Log
from .recording import (
    CAMERA,
    DEFINITIONS,
    FILES,
    HISTORY,
    INPUTS,
    MADE_BY,
    PLUGINS,
    START,
    SUMMARY,
    VERSION,
    is_plain_name,
    read_json,
    read_limited,
    sealed,
    sha256_of,
)
from .saving import read_snapshot
from .validate_save import check_world

Systems = Iterable[System | esper.Processor]


@dataclass(frozen=True)
class Recording:
    sim: Simulation  # at the first tick. Steps play the recording, and its `history` can seek
    camera: Any
    notes: Any
    summary: dict[str, Any]

    @property
    def made_by(self) -> str:
        return str(self.summary.get("made_by", "mobkit 0.2"))[:100]


def open_recording(
    folder: str | Path, threads: int = 1, systems: Systems = (), also_compile: Iterable[Any] = ()
) -> Recording:
    """One from another version or sort of machine is run through once, from each of its snapshots in turn."""
    recording = _read(Path(folder), threads, systems, also_compile)
    if recording.made_by != MADE_BY and (history := recording.sim.history):
        with reading(Path(folder)):
            history.run_afresh()
    return recording


def try_opening(sim: Simulation, folder: Path) -> None:
    """Refuse a recording that has just been written of a simulation, if it would not open."""
    try:
        kept = sim.history.keyframes.values() if sim.history else ()
        own = {system: None for keyframe in kept for system in keyframe.systems if system not in sim.standard_systems}
        _read(folder, 1, own)
    except InputError as error:
        cause = str(error).replace(f"{folder}{os.sep}", "").replace("damaged: ", "")
        raise InputError(f"nothing was written, since this recording would not open: {cause}") from None
    finally:
        sim.world.esper.make_current()


def _read(folder: Path, threads: int, systems: Systems, also_compile: Iterable[Any] = ()) -> Recording:
    if faults := check_files(folder):
        raise InputError("\n".join(faults))
    summary, systems = read_json(folder / SUMMARY), list(systems)
    sim = Simulation.load(folder / START, threads, systems, also_compile)
    given = [system for system in sim.systems if system not in sim.standard_systems]
    with reading(folder / DEFINITIONS):
        libraries = [sim.library, *map(definitions.read_library, read_json(folder / DEFINITIONS)[1:])]
    with reading(folder / HISTORY):
        history = _read_history(sim, Archive.read(folder / HISTORY), libraries, given)
    with reading(folder / INPUTS):
        for line in read_limited(folder / INPUTS).splitlines():
            entry = Input(**json.loads(line))
            if entry.tick not in range(history.first, history.last + 1) or not isinstance(entry.arguments, dict):
                raise InputError(f"damaged: an input at tick {entry.tick!r:.40} does not fit the recording")
            history.logged.setdefault(entry.tick, []).append(entry)
        history.go_to_keyframe(history.first)
    with reading(folder / CAMERA):
        sim.recording = Recording(sim, read_json(folder / CAMERA), summary.get("notes"), summary)
    return sim.recording


def _read_history(sim: Simulation, archive: Archive, libraries: list[Any], given: list[System]) -> History:
    document, first = archive.document, sim.tick
    history = sim.history = History(sim, ticks=None, megabytes=1024)
    checksums = _unpack(archive, document["checksums"], "<u8").tolist()
    history.checksums, history.last = dict(enumerate(checksums, first + 1)), first + len(checksums)
    for entry in document["keyframes"]:
        sim.expect_systems(definitions.read_systems(entry["systems"], sim, given))
        sim.require_systems()
        if entry["state"]:
            sim.put_back(read_snapshot(entry["state"], archive, document["numbering"], libraries[entry["definitions"]]))
            check_world(sim.spawner)
        if not first <= sim.tick <= history.last:
            raise InputError(f"damaged: a snapshot of tick {sim.tick} does not fit the recording")
        history.keyframes[sim.tick] = history.keyframe(int(entry["inputs"]), bool(entry["forced"]))
    for key, entry in document["events"].items():
        kind = find_class(key, entry["home"])
        records = convert(
            _unpack(archive, entry["records"], dtype_of(entry["fields"])), entry["fields"], layout_of(kind)
        )
        history.journal.logs[kind] = Log(_unpack(archive, entry["ticks"], "<i4").reshape(records.shape), records)
    return history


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


def verify(folder: str | Path, threads: int = 1, systems: Systems = ()) -> list[str]:
    """What is wrong with a recording. If its files are as they were, every tick is run again and compared."""
    folder = Path(folder)
    if faults := check_files(folder) or _check_plugins(folder):
        return faults
    recording = _read(folder, threads, systems)
    sim, history = recording.sim, recording.sim.history
    assert history
    try:
        with reading(folder):
            sim.step(history.last - sim.tick)
    except InputError as error:
        if recording.made_by != MADE_BY:
            return [f"{folder}: its files are whole, but it replays exactly only with {recording.made_by}"]
        return [str(error)]
    if (found := sim.state_hash()) != recording.summary.get("state_hash"):
        return [f"{folder / SUMMARY}: the replay ends with the state hash {found}, and not with the one recorded"]
    return []


def _check_plugins(folder: Path) -> list[str]:
    """One that is not loaded is a fault only if the run needed it, which the replay shows."""
    with reading(folder / PLUGINS):
        recorded = {(entry["name"], entry["sha256"]) for entry in read_json(folder / PLUGINS)}
    loaded = {(path.name, digest): path for path, digest in plugins.loaded.items()}
    unmatched = {name for name, _ in recorded - loaded.keys()}
    changed = [path for key, path in loaded.items() if key[0] in unmatched and key not in recorded]
    return [f"{path}: this plugin has changed since the recording was made" for path in changed]
