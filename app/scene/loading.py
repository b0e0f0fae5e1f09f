"""Finds a scene, reads it, and has it checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...ecs import InputError, unknown
from ...mobs import Library
from ...schema.toml import DATA, Problems, normal_name, read_toml
from ...terrain.importers import SUFFIXES, is_build
from ..plugins import installed_plugins
from .builds import framing, read_terrain
from .checks import check_contents
from .keys import CameraTable, SceneTable
from .mob_files import is_mob_file, library_around
from .plugin_keys import with_plugin_keys
from .preview_scene import paddock_tables


@dataclass(frozen=True)
class Scene:
    """A scene that has been checked, with every type of entity that it can see."""

    name: str
    source: str
    table: SceneTable
    library: Library


def built_in_scenes() -> dict[str, Path]:
    """The file of each scene that comes with mobkit, by its name."""
    return {path.stem: path for path in sorted((DATA / "scenes").glob("*.toml"))}


def load_scene(
    scene: str | Path, mobs: str | Path | None = None, build: dict[str, Any] | None = None, quirks: bool | None = None
) -> Scene:
    """Read and check a scene, from which any number of simulations can start.

    Args:
        scene: A built-in scene's name, or the path of a scene, a build or a mob's file, which gives a paddock. A file
            also sees the mobs in a `mobs` folder beside it.
        mobs: A further folder of mob definitions.
        build: For a build, keys of `[terrain]`, such as `pad`.
        quirks: In place of the scene's own key: whether mobs have the game's flaws.

    Raises:
        InputError: It has mistakes. The message lists each with its file, its key and the likely fix.
    """
    if quirks not in (None, True, False):
        raise InputError(f"quirks is True or False, not {quirks!r}")
    loaded = _load_scene(scene, mobs, build)
    if quirks is not None:
        loaded.library.set_quirks(bool(quirks))
    return loaded


def _load_scene(scene: str | Path, mobs: str | Path | None, build: dict[str, Any] | None) -> Scene:
    path, built_in = Path(scene), built_in_scenes()
    if isinstance(scene, str) and normal_name(scene) in built_in and not path.is_file():
        path = built_in[normal_name(scene)]
    elif not path.suffix and not path.is_file() and not is_build(path):
        raise unknown("scene", str(scene), [*built_in, *(file.name for file in path.parent.glob("*.toml"))])
    folders = mob_folders([path], mobs)
    if is_build(path):
        return make_scene({"terrain": {"file": str(path.absolute()), **(build or {})}}, path.stem, str(path), folders)
    if build:
        raise InputError(
            f"{path}: a pad, its ground or a box goes with a build ({', '.join(SUFFIXES)}); in a scene, use [terrain]"
        )
    if is_mob_file(tables := read_toml(path)):
        installed_plugins()
        library = library_around(path, mobs)
        return make_scene(paddock_tables(library, path.stem), path.stem, str(path), [], library)
    return make_scene(tables, path.stem, str(path), folders)


def mob_folders(files: Iterable[Path], mobs: str | Path | None) -> list[Path]:
    """Where some scene files find definitions: in a `mobs` folder beside each, and last in one that was given."""
    beside = dict.fromkeys(file.parent / "mobs" for file in files)
    return [*filter(Path.is_dir, beside), *([Path(mobs)] if mobs else [])]


def make_scene(
    tables: dict[str, Any], name: str, source: str, folders: list[Path], library: Library | None = None
) -> Scene:
    """Check a scene's tables all the way through, and report everything that is wrong with them."""
    installed_plugins()  # It may name what they declare.
    problems = Problems(source)
    if not (table := problems.salvage(with_plugin_keys(SceneTable), tables)) or problems.concern("terrain"):
        raise problems.error()
    if library is None:
        library = Library()
        for folder in folders:
            library.add_folder(folder)
        library.add_tables(tables, source)
    problems.extend(library.faults)
    plan = None
    with problems.at(""):
        plan = table.terrain = read_terrain(table.terrain, source, library.blocks)
    if plan is None:
        raise problems.error()
    if not table.camera and (camera := framing(plan, library.blocks)):
        table.camera = CameraTable(**camera)
    check_contents(table, library, problems)
    problems.raise_any()
    return Scene(name, source, table, library)
