"""Checks files of any sort, and reports all that is wrong with them at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from ...mobs import Library
from ...mobs.definitions.mob_keys import Table
from ...mobs.definitions.sources import SORTS, Sort
from ...schema.toml import DATA, Problems, normal_name, read_toml, toml_files
from ...terrain.importers import is_build
from ..saves.recording import is_recording
from ..saves.saving import is_save
from ..scene import Scene, load_scene
from ..scene.mob_files import add_neighbours, is_mob_file, is_scene_file, library_around
from ..simulation import Simulation
from .hints import pointing_at_plugins
from .review import Review

# Given a file and a folder of mobs, it checks the file and says what sort it is, or gives None if it cannot tell.
Checker: TypeAlias = Callable[[Path, Path | None], str | None]


def _is_foreign(path: Path) -> bool:
    """Whether a file that turns up in a folder is of no sort that users write here."""
    catalogues = (DATA, DATA / "blocks", DATA / "models" / "shared")
    return path.name in ("pyproject.toml", "Cargo.toml") or path.resolve().parent in catalogues


@dataclass
class Inspection:
    """One run of checks."""

    review: Review
    mobs: Path | None  # a further folder of them
    checkers: Sequence[Checker]  # for the sorts of file that lie above this folder; they go first
    scenes_of: Callable[[Path, Path | None], list[Scene]]  # a scenario's, one for each variant
    _libraries: dict[Path, Library] = field(default_factory=dict)

    @property
    def problems(self) -> Problems:
        return self.review.problems

    def run(self, paths: list[Path]) -> Iterator[tuple[Path, str, list[str]]]:
        """Yield each good file, its sort and the notes on it, then raise the problems of the rest."""
        for given in paths:
            files = toml_files(given, "**/[!.]*") if given.is_dir() else [given]
            files = [path for path in files if not any(part.startswith(".") for part in path.relative_to(given).parts)]
            if not files:
                advice = "; check a recording with `mobkit verify`" * is_recording(given)
                self.problems.add("", f"{given}: there are no TOML files in it{advice}")
            for path in (path for path in files if path == given or not _is_foreign(path)):
                before, sort, self.review.notes = len(self.problems.lines), "", []
                with self.problems.at(""):
                    sort = self._check(path)
                if len(self.problems.lines) == before:
                    yield path, sort, self.review.notes
        with pointing_at_plugins():
            self.problems.raise_any()

    def _check(self, path: Path) -> str:
        if is_build(path):
            load_scene(path, self.mobs)
            return "build"
        if is_save(path):
            Simulation.load(path, systems=self.review.systems)
            return "save"
        tables, folder = read_toml(path), path.resolve().parent.name
        if folder in SORTS[1:] and not (is_scene_file(tables) or (folder != "models" and is_mob_file(tables))):
            self._check_addition(path, folder)
            return folder.removesuffix("s")
        if path.name.startswith("_") and {"extends", "mobs"} <= tables.keys():
            return "base"  # of scenarios, with which it is checked
        sort = None
        with self.problems.at(""):
            sort = next(filter(None, (checker(path, self.mobs) for checker in self.checkers)), "")
        if sort == "" and not is_scene_file(tables):
            self.review.one_file(self._library_around(path), path)
            return "mob"
        if sort == "":
            with self.problems.at(""):
                load_scene(path, self.mobs)
        if sort == "scenario" and tables.keys() & {"variants", "extends"}:
            self._review_variants(path)
        elif sort not in ("base", "suite") and not tables.keys() & {"variants", "extends"}:
            self._review_scene(path, tables)
        return sort or "scene"

    def _check_addition(self, path: Path, sort: Sort) -> None:
        """A block, an item, a sensor or a model, in its folder under the mobs."""
        library, home = Library(), path.parent.parent if path.parent.name == sort else path.resolve().parents[1]
        add_neighbours(library, home, path, ("blocks", "items", "mobs") if sort in ("blocks", "items") else [sort])
        library.add_file(path, sort)
        self.review.one_file(library, path)

    def _review_scene(self, path: Path, tables: Table) -> None:
        """This goes on even if the scene does not load."""
        library, beside = Library(), path.parent / "mobs"
        for folder in filter(None, (beside if beside.is_dir() else None, self.mobs)):
            with self.problems.at(""):
                library.add_folder(folder)
        library.add_tables(tables, str(path))
        self.review.all_of(library)

    def _review_variants(self, path: Path) -> None:
        """Each may define its mobs differently. What is wrong with several is said of the first."""
        seen, said = set[str](), set[str]()
        for scene in self.scenes_of(path, self.mobs):
            if (written := repr([(source.name, source.table) for source in scene.library.added])) not in seen:
                seen.add(written)
                lines, before = self.problems.lines, len(self.problems.lines)
                self.review.all_of(scene.library)
                found = {line.removeprefix(scene.source): line for line in lines[before:]}
                lines[before:] = [line for problem, line in found.items() if problem not in said]
                said.update(found)

    def _library_around(self, path: Path) -> Library:
        """One serves a whole folder."""
        known = self._libraries.get(path.parent)
        if not (known and (source := known.sources.get(normal_name(path.stem))) and source.file == str(path)):
            known = self._libraries[path.parent] = library_around(path, self.mobs)
        return known
