"""Opens a recording, and proves that it is whole and that it replays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import esper

from ...ecs import InputError, System
from ...ecs.snapshot.archive import reading
from .. import plugins
from ..simulation import Simulation
from .recording import (
    CAMERA,
    MADE_BY,
    PLUGINS,
    START,
    SUMMARY,
    read_json,
)
from .recording_reader import Recording, check_files, read_history, require_files

Systems = Iterable[System | esper.Processor]


def open_recording(
    folder: str | Path, threads: int = 1, systems: Systems = (), also_compile: Iterable[Any] = ()
) -> Recording[Simulation]:
    """Open a recording. Its `sim` stands at the first tick, with the whole history ahead of it.

    One from another version or sort of machine is run through once, from each of its snapshots in turn.

    Args:
        folder: What `Simulation.record` wrote.
        threads: As for `Simulation.load`, and so are `systems` and `also_compile`.

    Raises:
        InputError: A file is missing, changed or damaged, or needs a plugin that is not loaded.
    """
    require_files(Path(folder))
    recording = _read(Path(folder), threads, systems, also_compile)
    if recording.made_by != MADE_BY and (history := recording.sim.history):
        with reading(Path(folder)):
            history.run_afresh()
    return recording


def _read(folder: Path, threads: int, systems: Systems, also_compile: Iterable[Any] = ()) -> Recording[Simulation]:
    sim, summary = Simulation.load(folder / START, threads, systems, also_compile), read_json(folder / SUMMARY)
    read_history(sim.keep_history(None, megabytes=1024), folder)
    with reading(folder / CAMERA):
        sim.recording = Recording(sim, read_json(folder / CAMERA), summary.get("notes"), summary)
    return sim.recording


def verify(folder: str | Path, threads: int = 1, systems: Systems = ()) -> list[str]:
    """Check a recording: its files against their hashes, and then every tick against a replay.

    Args:
        folder: What `Simulation.record` wrote.
        threads: As for `Simulation.load`, and so is `systems`.

    Returns:
        A sentence for each fault, or an empty list.

    Raises:
        InputError: There is no such folder, or the recording needs a plugin that is not loaded.
    """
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
