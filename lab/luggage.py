"""Takes a user's files to a machine that shares no disk with this one."""

import functools
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..ecs import InputError
from ..ecs.documents import DATA

MAX_BYTES = 2**30


@dataclass(frozen=True)
class Mirror:
    """Says where the sender's files are, in a folder that stands for the root of the sender's disk."""

    root: Path
    working_folder: Path  # the sender's
    data: Path  # the sender's built-in files, of which every machine has its own

    def __call__(self, path: Path) -> Path:
        path = Path(os.path.normpath(self.working_folder / path))
        if path.is_relative_to(self.data):
            return DATA / path.relative_to(self.data)
        return self.root / path.relative_to(path.anchor)


class Luggage:
    """The contents of some files and folders. They keep their places, so that each still finds those beside it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.working_folder, self.home, self.data, self.engine = Path.cwd(), Path.home(), DATA, engine_digest()
        given = {Path(os.path.abspath(path)) for path in paths}
        given = {path for path in given if not path.is_relative_to(DATA)}
        self.folders = [self.working_folder, *(path for path in given if path.is_dir())]
        files = {file for path in given for file in _files(path)}
        try:
            if sum(file.stat().st_size for file in files) > MAX_BYTES:
                raise InputError(f"the files to send to the cluster come to more than {MAX_BYTES >> 30} GB")
            self.files = {file: file.read_bytes() for file in files}
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None

    def unpack(self, root: Path) -> Mirror:
        if self.engine != engine_digest():
            raise InputError("a worker's mobkit differs from this one, and so would its results: install the same")
        mirror = Mirror(root, self.working_folder, self.data)
        for folder in [*self.folders, *(file.parent for file in self.files)]:
            mirror(folder).mkdir(parents=True, exist_ok=True)
        for file, content in self.files.items():
            mirror(file).write_bytes(self._relinked(content, mirror) if file.suffix.lower() == ".toml" else content)
        return mirror

    def _relinked(self, toml: bytes, mirror: Mirror) -> bytes:
        """With each whole path of a file that came along, as in `file = "~/house.schem"`, changed to its new place."""

        def relink(quoted: re.Match[bytes]) -> bytes:
            text = os.fsdecode(quoted[2])
            path = Path(os.path.normpath(self.home / text[2:] if text.startswith("~/") else text))
            return json.dumps(str(mirror(path)), ensure_ascii=False).encode() if path in self.files else quoted[0]

        return re.sub(rb"""(["'])(~?/[^\n]{1,4096}?)\1""", relink, toml)


def _files(path: Path) -> Iterator[Path]:
    """A file, or all in a folder but the hidden ones."""
    if not path.is_dir():
        yield path
        return
    for file in path.rglob("*"):
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts):
            yield file


@functools.cache
def engine_digest() -> str:
    """Of all the code and the built-in data that a result can depend on."""
    package, digest = DATA.parent, hashlib.sha256()
    for folder in ("ecs", "terrain", "components", "systems", "mobs", "app", "lab", "data"):
        for file in sorted(file for file in (package / folder).rglob("*") if file.suffix in (".py", ".toml")):
            digest.update(file.read_bytes())
    return digest.hexdigest()
