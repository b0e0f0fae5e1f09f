"""A history as a folder that others can open, check and replay."""

import dataclasses
import hashlib
import json
import os
import platform
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...ecs import InputError, layout_of
from ...ecs.snapshot.archive import Archive, naming
from ...ecs.snapshot.atomic_write import staging
from ...ecs.snapshot.migration import describe
from ...ecs.snapshot.objects import home_of
from ...ecs.snapshot.serialize import write_state
from .. import plugins, release
from ..queries import population
from . import definitions
from .history import History
from .renumbering import numbering
from .saving import archive_of

VERSION = 1
THIS_VERSION = f"mobkit {release.VERSION} on "
MADE_BY = f"{THIS_VERSION}{platform.system()} {platform.machine()}"  # all that a replay depends on
SUMMARY, START, HISTORY = "summary.json", "start.mobkit", "history.bin"
DEFINITIONS, PLUGINS, CAMERA = "definitions.json", "plugins.json", "camera.json"
INPUTS, EVENTS = "inputs.jsonl", "events.jsonl"
FILES = (START, DEFINITIONS, PLUGINS, INPUTS, EVENTS, HISTORY, CAMERA)
MAX_JSON_BYTES = 256 * 2**20
_SPARE_KEYFRAMES = 16  # that only make seeking faster


def is_recording(path: Path) -> bool:
    """Whether it is one, or what is left of one."""
    return path.is_dir() and any((path / name).exists() for name in (SUMMARY, START, HISTORY))


def record(
    history: History,
    folder: Path,
    camera: Any,
    notes: Any,
    attachments: Mapping[str, str | bytes],
    check: Callable[[Path], object],
) -> None:
    """It is written under a hidden name, and gets its own only when it is whole and `check` has passed it."""
    with naming(folder):
        history.engine.require_pause("write a recording")
        check_destination(folder)
        for name in attachments:
            if name in (SUMMARY, *FILES) or not is_plain_name(name):
                raise InputError(f"an attachment cannot be called {name!r}")
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with staging(folder, Path.mkdir) as scratch:
            new, old = scratch / "new", scratch / "old"
            new.mkdir()
            for name, content in attachments.items():
                (new / name).write_bytes(content.encode() if isinstance(content, str) else content)
            _write(history, new, camera, notes)
            check(new)
            if folder.exists():
                folder.rename(old)
            try:
                new.rename(folder)
            except OSError:
                if old.exists():
                    old.rename(folder)
                raise


def check_destination(folder: Path) -> None:
    """A recording takes the place of an empty folder, or of another recording, and of nothing else."""
    if not folder.exists():
        return
    try:
        own = {SUMMARY, *read_json(folder / SUMMARY)["files"]}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        own = set()
    if not folder.is_dir() or {path.name for path in folder.iterdir()} - own or folder.samefile("."):
        raise InputError("this exists, and holds more than a recording; name a new folder")


def _write(history: History, folder: Path, camera: Any, notes: Any) -> None:
    engine, first = history.engine, history.first
    history.notice()
    here = min(engine.tick, history.last)
    start = history.keyframes[first]
    archive_of(engine, start.state, start.library, start.systems, {}).write(folder / START)
    libraries = _write_history(history, folder / HISTORY)
    _write_json(folder / DEFINITIONS, [definitions.write_library(library) for library in libraries])
    _write_json(folder / PLUGINS, [{"name": path.name, "sha256": digest} for path, digest in plugins.loaded.items()])
    _write_json(folder / CAMERA, camera)
    _write_lines(folder / INPUTS, map(dataclasses.asdict, history.inputs()))
    stretches = (history.journal.moments(tick, tick + 99) for tick in range(first, history.last + 1, 100))
    _write_lines(folder / EVENTS, ({"tick": m.tick, "event": m.name, "fields": m.fields} for s in stretches for m in s))
    if rewound := history.rewound or history.is_torn:
        history.seek(history.last)
    summary = {
        "version": VERSION,
        "scene": engine.scene.name,
        "seed": engine.seed,
        "first_tick": first,
        "last_tick": history.last,
    }
    summary |= {"began_at_tick": history.began, "made_by": MADE_BY}
    summary |= {"state_hash": engine.state_hash(), "population": population(engine.world), "notes": notes}
    if rewound:
        history.seek(here)
    summary["files"] = {path.name: sha256_of(path) for path in sorted(folder.iterdir())}
    (folder / SUMMARY).write_bytes(sealed(json.loads(_json(summary))))
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _write_history(history: History, path: Path) -> list[Any]:
    """Returns the libraries that its keyframes refer to by number."""
    archive, first, last = Archive(), history.first, history.last
    spare = [tick for tick, keyframe in sorted(history.keyframes.items()) if not keyframe.forced]
    chosen = {first, *spare[:: len(spare) // _SPARE_KEYFRAMES + 1]}
    keyframes = {tick: frame for tick, frame in sorted(history.keyframes.items()) if frame.forced or tick in chosen}
    libraries = list(dict.fromkeys(keyframe.library for keyframe in keyframes.values()))

    def refer_to(array: Any) -> dict[str, Any]:
        return archive.refer_to(history.pool.pack(array))

    events = {}
    for kind, log in history.journal.logs.items():
        ticks, records = log.between(first, last)
        about = {"home": home_of(kind), "fields": describe(layout_of(kind))}
        events[f"queue/{layout_of(kind).name}"] = about | {"ticks": refer_to(ticks), "records": refer_to(records)}
    archive.document = {
        "sort": "history",
        "numbering": numbering(),
        "checksums": refer_to(np.array([history.checksums[t] for t in range(first + 1, last + 1)], np.uint64)),
        "events": events,
        "keyframes": [
            {"definitions": libraries.index(frame.library), "inputs": frame.inputs, "forced": frame.forced}
            | {"systems": definitions.write_systems(history.engine, frame.systems)}
            | {"state": write_state(frame.state, archive) if tick != first else None}
            for tick, frame in keyframes.items()
        ],
    }
    archive.write(path)
    return libraries


def sealed(summary: dict[str, Any]) -> bytes:
    """The summary's text. It holds a hash of the rest of itself."""
    content = {key: value for key, value in summary.items() if key != "sha256"}
    return _json(content | {"sha256": hashlib.sha256(_json(content)).hexdigest()})


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_plain_name(name: str) -> bool:
    return name.isprintable() and name.strip(". ") != "" and not set(name) & set("/\\:")


def read_limited(path: Path) -> bytes:
    if not path.is_file():
        raise InputError("the file is missing")
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InputError(f"larger than the limit of {MAX_JSON_BYTES >> 20} MB")
    return path.read_bytes()


def read_json(path: Path) -> Any:
    return json.loads(read_limited(path))


def _json(value: Any) -> bytes:
    try:
        return json.dumps(value, indent=1).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise InputError(f"a camera and notes must be plain data for JSON: {error}") from None


def _write_json(path: Path, value: Any) -> None:
    path.write_bytes(_json(value))


def _write_lines(path: Path, values: Iterable[Any]) -> None:
    with path.open("wb") as file:
        file.writelines(json.dumps(value, default=np.ndarray.tolist).encode() + b"\n" for value in values)
