"""Checks files of any sort, and reports all that is wrong with them at once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from ..ecs import InputError
from ..ecs.documents import Problems, read_toml
from ..mobs import Library, check_type
from ..mobs.schema import MobTable
from .scene import SceneTable, load_scene

# Given a file and a folder of mobs, it checks the file and says what sort it is, or gives None if it cannot tell.
Checker: TypeAlias = Callable[[Path, Path | None], str | None]


def check_paths(
    paths: list[Path], mobs: Path | None = None, checkers: Sequence[Checker] = ()
) -> Iterator[tuple[Path, str]]:
    """Yield each good file and what sort it is, then raise the problems of the rest. `checkers` go first."""
    problems = Problems("")
    for given in paths:
        files = (
            sorted(path for path in given.rglob("[!.]*") if path.suffix.lower() == ".toml")
            if given.is_dir()
            else [given]
        )
        if not files:
            problems.add("", f"{given}: there are no TOML files in it")
        for path in files:
            with problems.at(""):
                sorts = (checker(path, mobs) for checker in (*checkers, _check))
                yield path, next(filter(None, sorts))
    problems.raise_any()


def _check(path: Path, mobs: Path | None) -> str:
    keys = read_toml(path).keys()
    as_scene, as_mob = (len(keys & schema.model_fields.keys()) for schema in (SceneTable, MobTable))
    if as_scene > as_mob:
        load_scene(path, mobs)
        return "scene"
    library = Library()
    if mobs:
        library.add_folder(mobs)
    _add_with_neighbours(library, path)
    check_type(library, path.stem)
    return "mob"


def _add_with_neighbours(library: Library, path: Path) -> None:
    """A mob may extend, or hunt, those beside it. One that cannot be read has its own turn."""
    for other in sorted(path.parent.glob("[!.]*.toml")):
        try:
            if other != path and not read_toml(other).keys() & {"terrain", "spawn", "fill", "mobs"}:
                library.add_file(other)
        except InputError:
            continue
    library.add_file(path)
