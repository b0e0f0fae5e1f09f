"""Every scenario, in every rotation and with every seed."""

import traceback
from collections.abc import Callable, Iterable
from concurrent.futures.process import BrokenProcessPool
from fnmatch import fnmatchcase
from pathlib import Path
from time import perf_counter
from typing import Any

from ..ecs import InputError, KernelError, unknown
from .cases import Case, plugin_systems, run_case
from .results import Report, Result
from .suites import collect
from .trial import Trial
from .turning import ROTATIONS
from .workers import cores, run_jobs

MAX_CASES = 100_000
MAX_WORKERS = 256


class Sweep:
    """The cases of some built-in suites, folders and files. Making one checks them all, and runs nothing.

    `seed` takes the place of each scenario's own seeds. `case` picks cases by name, and may have wildcards.
    """

    def __init__(
        self,
        *targets: str | Path,
        seed: int | None = None,
        case: str | None = None,
        plugins: Iterable[str | Path] = (),
        mobs: str | Path | None = None,
    ) -> None:
        files, folder = tuple(map(Path, plugins)), Path(mobs) if mobs else None
        self._systems = plugin_systems(files)
        found = collect(targets, folder)
        self.missing, self._scenarios = found.missing, {scenario.name: scenario for scenario in found.scenarios}
        seeds = {scenario.name: scenario.seeds if seed is None else [seed] for scenario in found.scenarios}
        if (count := len(ROTATIONS) * sum(map(len, seeds.values()))) > MAX_CASES:
            raise InputError(f"there are {count:,} cases, and one run can have {MAX_CASES:,}")
        cases = [
            Case(scenario.name, scenario.path, rotation, number, files, folder)
            for scenario in found.scenarios
            for number in seeds[scenario.name]
            for rotation in ROTATIONS
        ]
        self.cases = cases if case is None else _chosen(cases, case)
        self._uncompiled = {case.scenario: case for case in self.cases}

    def compile(self) -> None:
        """Fill the disk cache, so that workers do not each compile the same kernels."""
        while self._uncompiled:
            _, case = self._uncompiled.popitem()
            try:
                Trial(self._scenarios[case.scenario], 0, case.seed, self._systems).rehearse()
            except KernelError:
                raise
            except Exception:
                continue  # If a real run raises too, that is its case's error.

    def run(self, workers: int | None = None, on_result: Callable[[Result], object] | None = None) -> Report:
        """Run every case, by default on all cores."""
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
        start, results = perf_counter(), dict[Case, Result]()
        self.compile()
        for case, answer in run_jobs(run_case, self.cases, workers or cores()):
            results[case] = answer if isinstance(answer, Result) else _lost(case, answer)
            if on_result:
                on_result(results[case])
        missing = [Result(name, name, error="its suite requires it, and it is missing") for name in self.missing]
        return Report([results[case] for case in self.cases] + missing, perf_counter() - start)


def run(*targets: str | Path, workers: int | None = None, **choices: Any) -> Report:
    """Run built-in suites, folders and files. The other keywords are those of `Sweep`."""
    return Sweep(*targets, **choices).run(workers)


def _chosen(cases: list[Case], pattern: str) -> list[Case]:
    exact = [case for case in cases if pattern in (case.name, case.scenario)]
    if chosen := exact or [case for case in cases if fnmatchcase(case.name, pattern)]:
        return chosen
    raise unknown("case", pattern, [case.name for case in cases[:2000]])


def _lost(case: Case, error: BaseException) -> Result:
    result = case.blank_result()
    died = isinstance(error, BrokenProcessPool)
    result.error = "the process that ran it died" if died else "".join(traceback.format_exception(error))
    return result
