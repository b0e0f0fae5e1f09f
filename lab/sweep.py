"""Every scenario, in every rotation and with every seed."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from time import perf_counter
from typing import Any

from ..ecs import InputError, KernelError, unknown
from .cases import Case, run_case, start
from .inputs import UserFiles, files_read, plugin_systems
from .reports.results import Report, Result
from .scenarios.rotation import ROTATIONS
from .scenarios.scenario import Scenario
from .scenarios.suites import collect
from .wilderness import Outing
from .workers.executor import Executor

MAX_CASES = 100_000


class Sweep:
    """The cases of some scenarios: each in four rotations, and with each of its seeds. Making one runs nothing.

    Args:
        *targets: Names of built-in suites, and paths of folders and files.
        seed: Takes the place of each scenario's own seeds.
        case: Picks cases by name, and may have wildcards, as in "*/wall:90:*".
        plugins: Python files to load, as with `--plugin`.
        mobs: A further folder of mob definitions.

    Raises:
        InputError: A scenario has mistakes, no case has that name, or there are more than 100,000.
    """

    def __init__(
        self,
        *targets: str | Path,
        seed: int | None = None,
        case: str | None = None,
        plugins: Iterable[str | Path] = (),
        mobs: str | Path | None = None,
    ) -> None:
        self._plugins, folder = tuple(map(_whole, plugins)), _whole(mobs) if mobs else None
        self._systems = plugin_systems(self._plugins)
        found = collect(targets, folder)
        self.missing, self._scenarios = found.missing, {scenario.name: scenario for scenario in found.scenarios}
        seeds = {scenario.name: scenario.seeds if seed is None else [seed] for scenario in found.scenarios}
        if (count := sum(len(_rotations(each)) * len(seeds[each.name]) for each in found.scenarios)) > MAX_CASES:
            raise InputError(f"there are {count:,} cases, and one run can have {MAX_CASES:,}")
        cases = [
            Case(each.name, each.variant, rotation, number, inputs, isinstance(each, Outing))
            for each in found.scenarios
            for inputs in [UserFiles.of(_whole(each.path), self._plugins, folder)]
            for number in seeds[each.name]
            for rotation in _rotations(each)
        ]
        self.cases = cases if case is None else _chosen(cases, case)
        self._uncompiled = {case.scenario: case for case in self.cases}
        self._results: dict[Case, Result] = {}
        self._began = perf_counter()

    def compile(self) -> None:
        """Fill the disk cache, so that workers do not each compile the same kernels."""
        while self._uncompiled:
            _, case = self._uncompiled.popitem()
            try:
                start(self._scenarios[case.scenario], 0, case.seed, self._systems).rehearse()
            except KernelError:
                raise
            except Exception:
                continue  # If a real run raises too, that is its case's error.

    def run(
        self,
        workers: int | None = None,
        on_result: Callable[[Result], object] | None = None,
        scheduler: str | None = None,
        send: Sequence[str | Path] = (),
    ) -> Report:
        """Run every case, and return the report. One that raises, or whose process dies, is an error in the report.

        Args:
            workers: As for `Executor`, and so are `scheduler` and `send`.
            on_result: Is called with each result as it comes in.
        """
        executor = Executor(workers, scheduler, send)
        self._began, self._results = perf_counter(), {}
        self.compile()
        # The longest go first, so that no core is left with one of them at the end.
        cases = sorted(self.cases, key=lambda case: -self._scenarios[case.scenario].ticks)
        with closing(executor.run(run_case, cases, self._files())) as answers:
            for case, answer in answers:
                result = case.signed(answer) if isinstance(answer, Result) else case.blank_result(answer.text)
                self._results[case] = result
                if on_result:
                    on_result(result)
        return self.report()

    def report(self) -> Report:
        """The latest run. If it was interrupted, the cases that had not ended are "aborted"."""
        results = [self._results.get(case) or _aborted(case) for case in self.cases]
        missing = [Result(name, name, error="its suite requires it, and it is missing") for name in self.missing]
        return Report(results + missing, perf_counter() - self._began)

    def _files(self) -> Iterator[Path]:
        scenarios = [self._scenarios[name] for name in {case.scenario for case in self.cases}]
        yield from (path for each in scenarios for path in each.files)
        yield from files_read([each.scene for each in scenarios], self._plugins)


def run(
    *targets: str | Path,
    workers: int | None = None,
    scheduler: str | None = None,
    send: Sequence[str | Path] = (),
    **choices: Any,
) -> Report:
    """Run built-in suites, folders and files, and return the report.

    `workers`, `scheduler` and `send` are as for `Executor`. The other arguments, and the errors, are those of `Sweep`.

    Example:
        if __name__ == "__main__":  # Workers import this file.
            assert lab.run("wall.toml", seed=7).ok
    """
    return Sweep(*targets, **choices).run(workers, scheduler=scheduler, send=send)


def _whole(path: str | Path) -> Path:
    """So that a case, and the command that reruns it, mean the same in any working folder."""
    return Path(os.path.abspath(path))


def _rotations(scenario: Scenario | Outing) -> Sequence[int]:
    return (0,) if isinstance(scenario, Outing) else ROTATIONS


def _chosen(cases: list[Case], pattern: str) -> list[Case]:
    exact = [case for case in cases if pattern in (case.name, case.scenario)]
    if chosen := exact or [case for case in cases if fnmatchcase(case.name, pattern)]:
        return chosen
    raise unknown("case", pattern, [case.name for case in cases[:2000]])


def _aborted(case: Case) -> Result:
    result = case.blank_result("the run was stopped before this case ended")
    result.outcome = "aborted"
    return result
