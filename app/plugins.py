"""Loads a user's Python file. This is the only way in for code: data files never name any."""

import hashlib
import importlib.util
import sys
from pathlib import Path

import esper

from ..ecs import InputError, System
from ..ecs.jit.fingerprint import is_ours

# Each file that has been run, with the SHA-256 of what it held then.
loaded: dict[Path, str] = {}


def load_plugin(path: Path) -> list[System | esper.Processor]:
    """Run a file, which declares its components, behaviours, sensors and facts. Returns its systems."""
    name = f"mobkit_plugin_{path.stem}".replace(".", "_")
    spec = importlib.util.spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        raise InputError(f"{path}: no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Its own helpers lie beside it. They come last, so that they can hide no library.
    sys.path.append(str(path.resolve().parent))
    spec.loader.exec_module(module)
    loaded[path.resolve()] = hashlib.sha256(path.read_bytes()).hexdigest()
    found = vars(module).values()
    return [x for x in found if isinstance(x, esper.Processor) or (isinstance(x, System) and not is_ours(x.function))]
