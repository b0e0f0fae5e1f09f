"""Checks files of any sort, and reports all that is wrong with them at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from ...ecs import unknown
from ...ecs.documents import DATA, Problems, normal_name, read_toml, toml_files
from ...mobs import Library, check_type
from ...mobs.additions import built_in_models
from ...mobs.lint import clashes, lint
from ...mobs.sampling import sample_wins
from ...mobs.schema import Table
from ...mobs.sources import SORTS, Sort, Source
from ...terrain.importers import is_build
from ..paddock import add_neighbours, is_mob_file, is_scene_file, library_around
from ..saves.recording import is_recording
from ..saves.saving import is_save
from ..scene import Scene, load_scene
from ..simulation import Simulation
from .hints import pointing_at_plugins

# Given a file and a folder of mobs, it checks the file and says what sort it is, or gives None if it cannot tell.
Checker: TypeAlias = Callable[[Path, Path | None], str | None]


def _is_foreign(path: Path) -> bool:
    """Whether a file that turns up in a folder is of no sort that users write here."""
    catalogues = (DATA, DATA / "blocks", DATA / "models" / "shared")
    return path.name in ("pyproject.toml", "Cargo.toml") or path.resolve().parent in catalogues


def _own_mobs(library: Library) -> list[str]:
    return [source.name for source in library.added if source.sort == "mobs"]


@dataclass
class Inspection:
    """One run of checks."""

    mobs: Path | None = None  # a further folder of them
    checkers: Sequence[Checker] = ()  # for the sorts of file that lie above this folder; they go first
    check_looks: Callable[[Library, list[Source]], None] | None = None  # the viewer's check of models and textures
    systems: Sequence[Any] = ()  # the user's, which may write memories
    scenes_of: Callable[[Path, Path | None], list[Scene]] = lambda *_: []  # a scenario's, one for each variant
    problems: Problems = field(default_factory=lambda: Problems(""))
    notes: list[str] = field(default_factory=list)  # on the latest file: what is worth knowing, and not wrong
    _libraries: dict[Path, Library] = field(default_factory=dict)

    def run(self, paths: list[Path]) -> Iterator[tuple[Path, str]]:
        """Yield each good file and what sort it is, then raise the problems of the rest."""
        for given in paths:
            files = toml_files(given, "**/[!.]*") if given.is_dir() else [given]
            files = [path for path in files if not any(part.startswith(".") for part in path.relative_to(given).parts)]
            if not files:
                advice = "; check a recording with `mobkit verify`" * is_recording(given)
                self.problems.add("", f"{given}: there are no TOML files in it{advice}")
            for path in (path for path in files if path == given or not _is_foreign(path)):
                before, sort, self.notes = len(self.problems.lines), "", []
                with self.problems.at(""):
                    sort = self._check(path)
                if len(self.problems.lines) == before:
                    yield path, sort
        with pointing_at_plugins():
            self.problems.raise_any()

    def _check(self, path: Path) -> str:
        if is_build(path):
            load_scene(path, self.mobs)
            return "build"
        if is_save(path):
            Simulation.load(path, systems=self.systems)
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
            self._review(self._library_around(path), [path.stem], path)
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
        self._review(library, [], path)

    def _review_scene(self, path: Path, tables: Table) -> None:
        """This goes on even if the scene does not load."""
        library, beside = Library(), path.parent / "mobs"
        for folder in filter(None, (beside if beside.is_dir() else None, self.mobs)):
            with self.problems.at(""):
                library.add_folder(folder)
        library.add_tables(tables, str(path))
        self._review(library, _own_mobs(library))

    def _review_variants(self, path: Path) -> None:
        """Each may define its mobs differently. What is wrong with several is said of the first."""
        seen, said = set[str](), set[str]()
        for scene in self.scenes_of(path, self.mobs):
            if (written := repr([(source.name, source.table) for source in scene.library.added])) not in seen:
                seen.add(written)
                lines, before = self.problems.lines, len(self.problems.lines)
                self._review(scene.library, _own_mobs(scene.library))
                found = {line.removeprefix(scene.source): line for line in lines[before:]}
                lines[before:] = [line for problem, line in found.items() if problem not in said]
                said.update(found)

    def _library_around(self, path: Path) -> Library:
        """One serves a whole folder."""
        known = self._libraries.get(path.parent)
        if not (known and (source := known.sources.get(normal_name(path.stem))) and source.file == str(path)):
            known = self._libraries[path.parent] = library_around(path, self.mobs)
        return known

    def _sample(self, library: Library, name: str) -> None:
        """Say how often each action of a utility mob wins. One that never does is a problem."""
        records, source = sample_wins(library, name), library.definition(name).source_of("utility")
        wins = f"{name} wins: {', '.join(map(str, records))}"
        self.notes += [f"  {wins}"] * bool(records)
        for record in (record for record in records if record.dead):
            advice = f"raise its base, or give its rivals a `refuse` ({wins})"
            problems = self.problems.within(source.problems())
            problems.add(f"utility.actions.{record.action}", f"this action never wins: {record.why}; {advice}")

    def _review(self, library: Library, names: list[str], only: Path | None = None) -> None:
        """Check some types for what is wrong, and for what would fail silently. Of a folder, `only` is in question."""
        self.problems.including(library.faults + clashes(library, names))
        for name in dict.fromkeys(names):
            with self.problems.at(""):
                check_type(library, name)
                self._sample(library, name)
            self.problems.lines += lint(library, name, self.systems)
            definition = library.definition(name)
            model = definition.table.model
            if (
                model
                and isinstance(model, str)
                and model not in (known := built_in_models() | {*library.named["models"]})
            ):
                self.problems.within(definition.source_of("model").problems()).add(
                    "model", unknown("model", model, known)
                )
        sources = [source for source in library.added if not only or source.file == str(only)]
        drawn = [
            s
            for s in sources
            if s.sort in ("blocks", "models") or library.named["models"] or s.table.keys() & {"model", "skin"}
        ]
        if self.check_looks and drawn:
            with self.problems.at(""):
                self.check_looks(library, drawn)
