"""Checks users' definitions, whatever files they came from, for what is wrong and for what would fail silently."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...ecs import unknown
from ...mobs import Library, check_type
from ...mobs.definitions.library import Definition
from ...mobs.definitions.models import built_in_models
from ...mobs.definitions.sources import Source
from ...mobs.lint.silent_failures import clashes, lint
from ...mobs.lint.utility_sampling import sample_wins
from ...schema.toml import Problems


@dataclass
class Review:
    systems: Sequence[Any] = ()  # the user's, which may write memories
    check_looks: Callable[[Library, list[Source]], None] | None = None  # the viewer's check of models and textures
    problems: Problems = field(default_factory=lambda: Problems(""))
    notes: list[str] = field(default_factory=list)  # what is worth knowing, and not wrong

    def all_of(self, library: Library) -> None:
        self._definitions(library, library.added)

    def one_file(self, library: Library, path: Path) -> None:
        """The rest of the library is only what it may name."""
        self._definitions(library, [source for source in library.added if source.file == str(path)])

    def _definitions(self, library: Library, sources: list[Source]) -> None:
        names = list(dict.fromkeys(source.name for source in sources if source.sort == "mobs"))
        self.problems.extend(library.faults + clashes(library, names))
        for name in names:
            with self.problems.at(""):
                check_type(library, name)
                self._sample(library, name)
            self.problems.extend(lint(library, name, self.systems))
            self._check_model(library.definition(name))
        if self.check_looks and (drawn := [source for source in sources if _is_drawn(source, library)]):
            with self.problems.at(""):
                self.check_looks(library, drawn)

    def _sample(self, library: Library, name: str) -> None:
        """Say how often each action of a utility mob wins. One that never does is a problem."""
        records, source = sample_wins(library, name), library.definition(name).source_of("utility")
        wins = f"{name} wins: {', '.join(map(str, records))}"
        self.notes += [f"  {wins}"] * bool(records)
        for record in (record for record in records if record.dead):
            advice = f"raise its base, or give its rivals a `refuse` ({wins})"
            problems = self.problems.within(source.problems())
            problems.add(f"utility.actions.{record.action}", f"this action never wins: {record.why}; {advice}")

    def _check_model(self, definition: Definition) -> None:
        if isinstance(model := definition.table.model, str) and model:
            known = built_in_models() | definition.library.named["models"].keys()
            if model not in known:
                problems = self.problems.within(definition.source_of("model").problems())
                problems.add("model", unknown("model", model, known))


def _is_drawn(source: Source, library: Library) -> bool:
    """Whether its looks may be the user's own."""
    is_dressed = library.named["models"] or source.table.keys() & {"model", "skin"}
    return source.sort in ("blocks", "models") or bool(is_dressed)
