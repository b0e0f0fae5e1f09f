"""The user's files behind a sweep: which they are, and loading its plugins."""

import functools
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..app import Scene
from ..app.plugins import installed_plugins, load_plugin
from .workers.process_pool import Locate


@dataclass(frozen=True)
class UserFiles:
    """The files that a user gave. They are text, which a worker on any operating system can unpickle."""

    path: str  # a scenario or a scene
    plugins: tuple[str, ...] = ()
    mobs: str | None = None

    @classmethod
    def of(cls, path: str | Path, plugins: Iterable[str | Path], mobs: str | Path | None) -> "UserFiles":
        return cls(str(path), tuple(map(str, plugins)), str(mobs) if mobs else None)

    def located(self, locate: Locate) -> "UserFiles":
        return UserFiles.of(locate(self.path), map(locate, self.plugins), self.mobs and locate(self.mobs))


def plugin_systems(plugins: Iterable[str | Path]) -> list[Any]:
    """A process loads its plugins once."""
    return _systems_of(tuple(Path(plugin).absolute() for plugin in plugins))


@functools.cache
def _systems_of(plugins: tuple[Path, ...]) -> list[Any]:
    installed_plugins()
    return [system for path in plugins for system in load_plugin(path)]


def files_read(scenes: Iterable[Scene], plugins: Sequence[Path]) -> Iterator[Path]:
    """The files and folders behind some scenes and plugins, once they have been loaded. Not the scenes' own."""
    for scene in scenes:
        yield from scene.library.watched
        if scene.table.terrain.file:
            yield Path(scene.table.terrain.file)
    yield from plugins
    yield from _helpers_of(plugins)


def _helpers_of(plugins: Sequence[Path]) -> Iterator[Path]:
    """The modules that were imported from the folders of some plugins."""
    folders = {plugin.resolve().parent for plugin in plugins}
    for name, module in list(sys.modules.items()):
        file, top = vars(module).get("__file__") if hasattr(module, "__dict__") else None, name.partition(".")[0]
        if isinstance(file, str) and top != __name__.partition(".")[0]:
            places = (place for folder in folders for place in (folder / top, folder / f"{top}.py"))
            if any(Path(file).is_relative_to(place) for place in places):
                yield Path(file)
