"""Checks users' definitions, whatever files they came from, for what is wrong and for what would fail silently."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...ecs import InputError, KernelError, unknown
from ...ecs.errors import printable
from ...mobs import Library, check_type
from ...mobs.definitions.library import Definition
from ...mobs.definitions.models import built_in_models
from ...mobs.definitions.sources import Source
from ...mobs.linking.user_code import check_names
from ...mobs.lint.silent_failures import clashes, lint
from ...mobs.lint.utility_sampling import sample_wins
from ...mobs.spawner import link_type
from ...schema.toml import Problems
from ...systems.blocks.reaction import reactions
from ...systems.linker import Linker
from ...systems.relations import KinRows
from ...terrain.blocks.block import all_reactions
from ...terrain.blocks.palette import Palette


@dataclass
class Review:
    systems: Sequence[Any] = ()  # the user's, which may write memories
    check_looks: Callable[[Library, list[Source]], None] | None = None  # the viewer's check of models and textures
    problems: Problems = field(default_factory=lambda: Problems(""))
    notes: list[str] = field(default_factory=list)  # what is worth knowing, and not wrong
    _faulty: list[Any] = field(default_factory=list)  # kernels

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
        self._compile_plugins(library, sources)
        if self.check_looks and (drawn := [source for source in sources if _is_drawn(source, library)]):
            with self.problems.at(""):
                self.check_looks(library, drawn)

    def _compile_plugins(self, library: Library, sources: list[Source]) -> None:
        """Compile the user's systems, and those of their parts that some definitions use. Each mistake is said once."""
        linker, used = Linker(Palette(library.blocks), library), []
        for source in sources:
            with suppress(InputError):  # which has been reported
                if source.sort == "mobs":
                    link_type(library, source.name, linker, KinRows())
                elif source.sort == "blocks":
                    state = library.blocks.parse_state(source.name)
                    used += [reactions.get(entry.do) for _, entry in all_reactions(state)]
        parts: list[Any] = [*linker.parts, *filter(None, used)]
        kernels = [part.kernel for part in parts if not part.ours and part.compiled]
        kernels += [system.kernel for system in self.systems if getattr(system, "is_compiled", False)]
        for kernel in (kernel for kernel in kernels if kernel not in self._faulty):
            try:
                # Names that are only doubtful may be those of another file.
                with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                    check_names(kernel.access, linker, set())
            except KernelError as error:
                self._faulty.append(kernel)
                self.problems.extend([printable(str(error), keep="\n")])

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
