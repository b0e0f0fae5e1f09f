"""Tells a mob's file from a scene's, and gathers the definitions that lie round one."""

from collections.abc import Collection
from pathlib import Path

from ...ecs import InputError
from ...mobs import Library
from ...mobs.definitions.mob_keys import MobTable, Table
from ...mobs.definitions.sources import SORTS
from ...schema.toml import read_toml
from .keys import SceneTable
from .plugin_keys import scene_keys

_SCENARIO_KEYS = {"ticks", "check", "event", "wilderness"}
_SCENE_KEYS = SceneTable.model_fields.keys() - MobTable.model_fields.keys() | _SCENARIO_KEYS
_MOB_KEYS = MobTable.model_fields.keys() - SceneTable.model_fields.keys()


def _leaning(tables: Table) -> int:
    """How many more of a mob's keys a file has than of a scene's."""
    scenes = tables.keys() & (_SCENE_KEYS | scene_keys.keys())
    return len(tables.keys() & _MOB_KEYS) + isinstance(tables.get("sensors"), list) - len(scenes)


def is_mob_file(tables: Table) -> bool:
    return _leaning(tables) > 0


def is_scene_file(tables: Table) -> bool:
    return _leaning(tables) < 0


def library_around(path: Path, mobs: str | Path | None = None) -> Library:
    """A mob may extend, hunt or summon those beside it."""
    library = Library()
    if mobs:
        library.add_folder(Path(mobs))
    for folder in filter(Path.is_dir, (path.parent / "mobs", path.parent)):
        add_neighbours(library, folder, path)
    library.add_file(path)
    return library


def add_neighbours(library: Library, folder: Path, path: Path, sorts: Collection[str] = SORTS) -> None:
    """Add what else is in a folder, which may hold anything. A file that cannot be read has its own turn."""
    for other, sort in library.files_in(folder):
        try:
            if sort in sorts and other.resolve() != path.resolve() and not is_scene_file(read_toml(other)):
                library.add_file(other, sort)
        except InputError:
            continue
