"""Machine code on disk, one file for each fingerprint."""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
import xxhash
from numba.core import compiler, serialize
from numba.core.runtime.nrt import rtsys

from ..snapshot.atomic_write import staging
from .checks.njit import compiling
from .compiler import cpu_target

_VERSIONS_KEPT = 16
_CHECKSUM_BYTES = 16
_RUN_TIME_ONLY = ("arguments.py", "compile_errors.py", "reports.py")


def path_for(name: str, fingerprint: str, ours: bool) -> Path:
    """Where the code of a kernel with this fingerprint belongs."""
    folder = Path(os.environ.get("MOBKIT_CACHE") or platformdirs.user_cache_dir("mobkit", appauthor=False))
    digest = hashlib.sha256((_toolchain(ours) + fingerprint).encode()).hexdigest()[:32]
    return folder / f"{name}.{digest}"


def load(path: Path) -> tuple[Any, Any] | None:
    """What was saved at a path, or None if it is missing or damaged. Damaged machine code would crash."""
    try:
        content = path.read_bytes()
        if content[:_CHECKSUM_BYTES] != _checksum(path, content[_CHECKSUM_BYTES:]):
            return None
        access, *payload = pickle.loads(content[_CHECKSUM_BYTES:])
    except (OSError, ImportError, AttributeError):  # It may name a user's class that has moved.
        return None
    with compiling(checked=False, ours=True):
        rtsys.initialize(cpu_target.target_context)
        return compiler.CompileResult._rebuild(cpu_target.target_context, *payload), access


def save(path: Path, compiled: Any, access: Any) -> None:
    """Store a kernel and drop its oldest versions. A folder that cannot be written only costs time."""
    if compiled.library.has_dynamic_globals:
        return  # It holds addresses from this process.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        content = serialize.dumps((access, *compiled._reduce()))
        with staging(path, Path.touch) as partial:
            partial.write_bytes(_checksum(path, content) + content)
            partial.replace(path)
        versions = sorted(path.parent.glob(f"{path.stem}.{'?' * 32}"), key=os.path.getmtime)
        for old in versions[:-_VERSIONS_KEPT]:
            old.unlink()


def _checksum(path: Path, content: bytes) -> bytes:
    """The name counts too, so that one kernel's file cannot pass for another's."""
    return xxhash.xxh3_128_digest(path.name.encode() + content)


@cache
def _toolchain(ours: bool) -> str:
    """All that shapes machine code apart from the kernel: versions, the processor and this folder."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    files = sorted(Path(__file__).parent.glob("*.py" if ours else "**/*.py"))
    sources = b"".join(path.read_bytes() for path in files if path.name not in _RUN_TIME_ONLY)
    return f"{sys.version}{numba.__version__}{np.__version__}{processor}{hashlib.sha256(sources).hexdigest()}"
