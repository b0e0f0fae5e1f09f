"""Writes files and folders under a hidden name, so that a kill never leaves half of one under its own."""

import glob
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError

_STEM = 40  # characters of a name that are kept in the hidden one


def write_atomically(path: Path, parts: Iterable[bytes], check: Callable[[Path], object] | None = None) -> None:
    """Whenever the process dies, the path holds either all of the old content or all of the new.

    `check` is given the new file before it takes the place of the old, and can prevent that by raising an error.
    """
    path = path.resolve()  # Through a link, and not over it.
    if path.exists() and not path.is_file():
        raise InputError("this exists, and is not a file")
    with staging(path, Path.touch) as partial:
        with partial.open("wb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        if check:
            check(partial)
        partial.replace(path)


@contextmanager
def staging(path: Path, make: Callable[[Path], object]) -> Iterator[Path]:
    """A hidden file or folder beside a path, which is deleted afterwards unless it has been renamed.

    When all has gone well, so are those that killed processes left beside the same path.
    """
    partial = path.with_name(f".{path.name[:_STEM]}.{secrets.token_hex(4)}.partial")
    make(partial)
    try:
        with _claim(partial):
            yield partial
    finally:
        _delete(partial)
    for other in path.parent.glob(f".{glob.escape(path.name[:_STEM])}.{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError), _claim(other) as is_abandoned:
            if is_abandoned:
                _delete(other)


@contextmanager
def _claim(path: Path) -> Iterator[bool]:
    """Says whether no other process has claimed it. The system ends a claim when its process dies."""
    if sys.platform == "win32":  # There, a file that is being written cannot be deleted.
        yield True
        return
    import fcntl

    descriptor, is_ours = os.open(path, os.O_RDONLY), False
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        yield is_ours
    finally:
        os.close(descriptor)


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
