"""Takes a user's files to a machine that shares no disk with this one, and may have another operating system.

Paths travel as text. A `Path` is pickled under its platform's class, which another platform cannot make.
"""

import json
import ntpath
import os
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from ...ecs import InputError
from ...schema.toml import DATA
from ..versions import engine_digest

MAX_BYTES = 2**30
OTHER_MOBKIT = "a worker's mobkit differs from this one, and so would its results: install the same"

_STRING = rb"|".join([rb"'''.*?'''", rb'""".*?"""', rb"'.*?'", rb'"(?:[^"\\\n]|\\.)*"'])
_LINK = re.compile(rb"""(\b(file|skin|extends)["']?[ \t]*=[ \t]*)(%b)""" % _STRING)  # a key of TOML that names a file


class PathMap:
    """Says where the sender's files are, in a folder that stands for the root of the sender's disks."""

    def __init__(self, root: Path, sender: "FileBundle") -> None:
        self.root, self.on_windows, self.working_folder = root, sender.on_windows, sender.working_folder
        self.data = self.whole(sender.data)  # the sender's built-in files, of which every machine has its own
        # Windows ignores letter case, so one folder may be spelt in several ways. The first stands for them all.
        self.spellings: dict[PurePath, str] = {}
        for path in map(self.whole, [*sender.folders, *sender.files]):
            for place in (path, *path.parents):
                self.spellings.setdefault(place, place.name or re.sub(r"\W+", "_", place.drive))

    def whole(self, path: str | PurePath) -> PurePath:
        """An absolute path, as the sender reads it."""
        rules, cls = (ntpath, PureWindowsPath) if self.on_windows else (posixpath, PurePosixPath)
        return cls(rules.normpath(rules.join(self.working_folder, str(path))))

    def __call__(self, path: str | PurePath) -> Path:
        path = self.whole(path)
        if path.is_relative_to(self.data):
            return DATA.joinpath(*path.relative_to(self.data).parts)
        return self.root.joinpath(*(self.spellings.get(place, place.name) for place in [*path.parents[::-1], path]))


class FileBundle:
    """The contents of some files and folders. They keep their places, so that each still finds those beside it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.on_windows, self.engine = os.name == "nt", engine_digest()
        self.working_folder, self.home, self.data = str(Path.cwd()), str(Path.home()), str(DATA)
        given = {Path(os.path.abspath(path)) for path in paths}
        given = sorted(path for path in given if not path.is_relative_to(DATA))
        self.folders = [self.working_folder, *(str(path) for path in given if path.is_dir())]
        files = sorted({file for path in given for file in _files(path)})
        try:
            if sum(file.stat().st_size for file in files) > MAX_BYTES:
                raise InputError(f"the files to send to the cluster come to more than {MAX_BYTES >> 30} GB")
            self.files = {str(file): file.read_bytes() for file in files}
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None

    def unpack(self, root: Path) -> PathMap:
        if self.engine != engine_digest():
            raise InputError(OTHER_MOBKIT)
        paths = PathMap(root, self)
        for folder in self.folders:
            paths(folder).mkdir(parents=True, exist_ok=True)
        for file, content in self.files.items():
            if file.lower().endswith(".toml"):
                content = self._relinked(content, paths.whole(file).parent, paths)
            paths(file).parent.mkdir(parents=True, exist_ok=True)
            paths(file).write_bytes(content)
        return paths

    def _relinked(self, toml: bytes, folder: PurePath, paths: PathMap) -> bytes:
        """With each path to something that came along, as in `file = "~/house.schem"`, as this machine writes it."""

        def relink(link: re.Match[bytes]) -> bytes:
            with suppress(UnicodeError, tomllib.TOMLDecodeError):
                written = type(folder)(tomllib.loads(f"path = {link[3].decode()}")["path"])
                if link[2] == b"extends" and len(written.parts) < 2:
                    return link[0]  # It may be the name of a mob.
                if written.parts[:1] == ("~",):
                    written = type(folder)(self.home, *written.parts[1:])
                for path in (folder / written, *[f"{folder / written}.toml"] * (link[2] == b"extends")):
                    if paths.whole(path) in paths.spellings:
                        there = paths(path) if written.anchor else Path(os.path.relpath(paths(path), paths(folder)))
                        return link[1] + json.dumps(there.as_posix(), ensure_ascii=False).encode()
            return link[0]

        return _LINK.sub(relink, toml)


def _files(path: Path) -> Iterator[Path]:
    """A file, or all in a folder but the hidden ones."""
    if not path.is_dir():
        yield path
        return
    for file in path.rglob("*"):
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts):
            yield file
