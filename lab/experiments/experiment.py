"""Every seed with every choice of settings."""

import functools
import itertools
import json
import math
import os
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...app import Scene, Simulation, load_scene
from ...ecs import InputError
from ..inputs import UserFiles, files_read, plugin_systems
from ..versions import code_digest, digest, engine_digest, scene_digests
from ..workers.executor import Executor
from ..workers.process_pool import JobError, Locate
from .census import Census
from .provenance import CHANGES, Provenance
from .settings import MAX_RUNS, as_text, vary
from .table import Counts, Label, Table, cell

MAX_CHOICES = 10_000  # combinations of settings
MAX_ROWS = 10_000_000


@dataclass(frozen=True)
class Run:
    inputs: UserFiles
    choices: str  # JSON: the value of each key
    seed: int
    ticks: int
    every: int | None
    blocks: tuple[str, ...]
    threads: int
    build: str  # the file of its terrain, if it has one
    version: str  # a digest of its scene, as that was when the experiment was made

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
        scene, version = _scene(inputs, self.choices, self.build and str(locate(self.build)), self.version)
        if version != self.version:
            raise InputError("the scene's files were changed after the experiment began")
        sim = Simulation(scene, self.seed, self.threads)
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
def _scene(inputs: UserFiles, choices: str, build: str, _expected: str) -> tuple[Scene, str]:
    """A scene and its digest. The last argument keeps a later experiment from being given an earlier one's."""
    values = json.loads(choices)
    if build and any(key.startswith("terrain") for key in values):  # A setting may name a file of another machine.
        values.pop("terrain.file", None)
        values["terrain.file"] = os.path.abspath(build)
    scene = vary(load_scene(Path(inputs.path), inputs.mobs), values, inputs.mobs)
    return scene, digest(scene_digests(scene))


class Experiment:
    """A scene, run with every seed and every choice of settings. Making one checks them all, and runs nothing.

    Args:
        scene: A built-in scene's name, or a file.
        ticks: The length of each run.
        seeds: By default, the scene's own.
        settings: The values to try for each key of the scene, as in `{"spawn.hare.count": [10, 100]}`.
        every: The ticks between the rows of a run. By default it has one row, at its end.
        blocks: Names of blocks to count too.
        plugins: Python files to load, as with `--plugin`.
        mobs: A further folder of mob definitions.
        threads: For each run.

    Raises:
        InputError: The scene has a mistake with some choice, or there are more than 100,000 runs.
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
        self._inputs = UserFiles.of(base.source, self._plugins, folder)
        names = tuple(dict.fromkeys(base.library.blocks.parse_state(block).name for block in blocks))
        common = {"mobkit": engine_digest(), "plugins": code_digest(self._plugins, base)}
        self.runs: dict[Label, Run] = {}
        self.keys, self._files, self._setups = list(settings), set[Path](), dict[str, dict[str, str]]()
        for choice in choices:
            varied, text = vary(base, choice, folder), json.dumps(choice)
            parts, build = scene_digests(varied), varied.table.terrain.file
            runs = [Run(self._inputs, text, seed, ticks, every, names, threads, build, digest(parts)) for seed in seeds]
            self.runs |= {run.label: run for run in runs}
            self._files.update(files_read([varied], ()))
            self._setups[text] = common | {"options": digest([runs[0].moments, sorted(names)])} | parts

    def table(self, path: str | Path | None = None, overwrite: bool = False, resume: bool = False) -> Table:
        """A table for its rows, to give to `run`.

        Args:
            path: A CSV file in which to keep it.
            overwrite: Replace that file if it exists.
            resume: Take over the runs that it holds. With neither, a file that exists is an `InputError`.
        """
        moments = next(iter(self.runs.values())).moments
        return Table(self.keys, list(self.runs), moments, Path(path) if path else None, overwrite, resume)

    def compile(self) -> None:
        """Fill the disk cache, so that workers do not each compile the same kernels."""
        next(iter(self.runs.values())).start().prepare()

    def run(
        self, table: Table | None = None, executor: Executor | None = None, on_run: Callable[[Label], object] = id
    ) -> Table:
        """Do the runs that a table lacks, and return it. Each is added as it ends, so Ctrl-C loses only those in hand.

        Args:
            table: By default, a new one in memory.
            executor: By default, a process for each core.
            on_run: Is called with the seed and the settings of each run that ends, as text.

        Raises:
            InputError: The table was begun with another scene, other options or another mobkit.
        """
        table, executor = table or self.table(), executor or Executor()
        waiting = [run for label, run in self.runs.items() if label not in table.finished]
        provenance = Provenance(table.path) if table.path else None
        try:
            self._check_continuity(table, provenance, executor)
            for number, (run, answer) in enumerate(self._answers(waiting, executor)):
                table.add(run.label, answer if isinstance(answer, Counts) else answer.text)
                if provenance:
                    new = table.finished if number == 0 else [run.label] * (run.label in table.finished)
                    provenance.write([(label, table.finished[label], self._setup(label)) for label in new], number == 0)
                on_run(run.label)
        finally:
            table.tidy()
        return table

    def _answers(self, runs: list[Run], executor: Executor) -> Generator[tuple[Run, Counts | JobError], None, None]:
        if runs:
            files = [Path(self._inputs.path), *self._files, *files_read((), self._plugins)]
            with closing(executor.run(count_run, runs, files)) as answers:
                yield from answers

    def _setup(self, label: Label) -> dict[str, str]:
        return self._setups[self.runs[label].choices]

    def _check_continuity(self, table: Table, provenance: Provenance | None, executor: Executor) -> None:
        """Refuse a table whose runs this experiment would not have given. Nothing has been written to it yet."""
        advice, unknown = "write to another file, or use --overwrite", dict[Label, None]()
        for label, counts in (table.finished | table.cut_short).items() if provenance else ():
            if not (setup := provenance and provenance.setup_of(label, counts)):
                unknown[label] = None
            elif changed := [words for part, words in CHANGES.items() if setup[part] != self._setup(label)[part]]:
                what = ", and to ".join(changed)
                raise InputError(f"{table.path}: since it was begun, there has been a change to {what}; {advice}")
        # A plugin may read files that no digest covers. The run with the most going on is likeliest to show it.
        busiest = max(table.finished, key=lambda label: len(table.finished[label].nonzero()), default=None)
        doubtful = [self.runs[label] for label in table.finished if label in unknown or label == busiest]
        with closing(self._answers(doubtful, executor)) as answers:
            for run, answer in answers:
                if isinstance(answer, JobError):
                    raise InputError(f"{table.path}: seed {run.seed} could not be run again:\n{answer.text}")
                if answer.nonzero() != table.finished[run.label].nonzero():
                    raise InputError(
                        f"{table.path}: seed {run.seed} now gives other counts, so the scene, the options or mobkit "
                        f"have changed; {advice}"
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
