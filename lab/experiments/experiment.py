"""Every seed with every choice of settings."""

import functools
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...app import Scene, Simulation, load_scene
from ...ecs import InputError
from ..executor import Executor
from ..inputs import Inputs, files_read, plugin_systems
from ..workers import Locate, Mishap
from .census import Census
from .settings import MAX_RUNS, as_text, vary
from .table import Counts, Label, Table, cell

MAX_CHOICES = 10_000  # combinations of settings
MAX_ROWS = 10_000_000


@dataclass(frozen=True)
class Run:
    inputs: Inputs
    choices: str  # JSON: the value of each key
    seed: int
    ticks: int
    every: int | None
    blocks: tuple[str, ...]
    threads: int

    @property
    def label(self) -> Label:
        """The first cells of its rows."""
        return (str(self.seed), *(cell(as_text(value)) for value in json.loads(self.choices).values()))

    @property
    def moments(self) -> list[int]:
        """The ticks that have a row."""
        return [*range(0, self.ticks if self.every else 0, self.every or 1), self.ticks]

    def start(self, locate: Locate = Path) -> Simulation:
        inputs = self.inputs.located(locate)
        systems = plugin_systems(inputs.plugins)
        sim = Simulation(_scene(inputs, self.choices, locate), self.seed, self.threads)
        for system in systems:
            sim.add_system(system)
        return sim


def count_run(run: Run, locate: Locate = Path) -> Counts:
    sim = run.start(locate)
    census, rows = Census(sim, run.blocks), []
    for moment in run.moments:
        sim.step(moment - sim.tick)
        rows.append(census.take())
    columns = sorted(set().union(*rows))
    return Counts(run.moments, columns, np.array([[row.get(name, 0) for name in columns] for row in rows], np.int64))


@functools.lru_cache(maxsize=4)
def _scene(inputs: Inputs, choices: str, locate: Locate) -> Scene:
    values = json.loads(choices)
    if isinstance(file := values.get("terrain.file"), str) and Path(file).is_absolute():
        values["terrain.file"] = str(locate(Path(file)))
    return vary(load_scene(inputs.path, inputs.mobs), values, inputs.mobs)


class Experiment:
    """Making one checks the scene with every choice of settings, and runs nothing.

    `settings` gives the values to try for each key of the scene. There is a row `every` so many ticks, or else one
    at the end. `blocks` are counted too.
    """

    def __init__(
        self,
        scene: str | Path,
        ticks: int,
        seeds: Iterable[int] | None = None,
        settings: Mapping[str, Sequence[Any]] | None = None,
        every: int | None = None,
        blocks: Iterable[str] = (),
        plugins: Iterable[str | Path] = (),
        mobs: str | Path | None = None,
        threads: int = 1,
    ) -> None:
        settings, folder, self._plugins = settings or {}, Path(mobs) if mobs else None, tuple(map(Path, plugins))
        if "seed" in settings:
            raise InputError("seeds are not a setting: give them with --seeds")
        if ticks < 0 or (every is not None and every < 1):
            raise InputError(f"ticks must be 0 or more and every 1 or more, not {ticks} and {every}")
        plugin_systems(self._plugins)
        base = load_scene(scene, folder)
        seeds = [base.table.seed] if seeds is None else list(dict.fromkeys(seeds))
        _check_size(math.prod(map(len, settings.values())), len(seeds), ticks // every + 2 if every else 1)
        choices = [dict(zip(settings, values, strict=True)) for values in itertools.product(*settings.values())]
        self._files = {path for each in choices for path in files_read([vary(base, each, folder)], ())}
        self._inputs = Inputs(Path(base.source), self._plugins, folder)
        names = tuple(dict.fromkeys(base.library.blocks.parse_state(block).name for block in blocks))
        runs = [Run(self._inputs, json.dumps(c), seed, ticks, every, names, threads) for c in choices for seed in seeds]
        self.runs, self.keys = {run.label: run for run in runs}, list(settings)

    def table(self, path: str | Path | None = None, overwrite: bool = False, resume: bool = False) -> Table:
        """A table for its rows, which is kept in a file if there is a `path`."""
        moments = next(iter(self.runs.values())).moments
        return Table(self.keys, list(self.runs), moments, Path(path) if path else None, overwrite, resume)

    def compile(self) -> None:
        """Fill the disk cache, so that workers do not each compile the same kernels."""
        next(iter(self.runs.values())).start().prepare()

    def run(
        self, table: Table | None = None, executor: Executor | None = None, on_run: Callable[[Label], object] = id
    ) -> Table:
        """Do the runs that a table lacks. Each is added as it ends, so an interruption loses only those in hand."""
        table, executor = table or self.table(), executor or Executor()
        waiting = [run for label, run in self.runs.items() if label not in table.finished]
        try:
            self._check_continuity(table, executor)
            for run, answer in self._answers(waiting, executor):
                table.add(run.label, answer if isinstance(answer, Counts) else answer.text)
                on_run(run.label)
        finally:
            table.tidy()
        return table

    def _answers(self, runs: list[Run], executor: Executor) -> Iterator[tuple[Run, Counts | Mishap]]:
        if runs:
            files = [self._inputs.path, *self._files, *files_read((), self._plugins)]
            with closing(executor.run(count_run, runs, files)) as answers:
                yield from answers

    def _check_continuity(self, table: Table, executor: Executor) -> None:
        """A table says nothing of its scene. One of its runs is done again, to see that it was the same."""
        for run, answer in self._answers([self.runs[label] for label in table.finished][:1], executor):
            if isinstance(answer, Mishap):
                raise InputError(f"{table.path}: seed {run.seed} could not be run again to check it:\n{answer.text}")
            if answer.nonzero() != table.finished[run.label].nonzero():
                raise InputError(
                    f"{table.path}: seed {run.seed} now gives other counts, so the scene, the options or mobkit have "
                    "changed; write to another file, or use --overwrite"
                )


def _check_size(choices: int, seeds: int, rows: int) -> None:
    sizes = {
        "choices of settings": (choices, MAX_CHOICES),
        "runs": (choices * seeds, MAX_RUNS),
        "rows": (choices * seeds * rows, MAX_ROWS),
    }
    for what, (count, limit) in sizes.items():
        if not 1 <= count <= limit:
            raise InputError(f"there are {count:,} {what}, and an experiment can have from 1 to {limit:,}")
