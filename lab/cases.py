"""A case is plain data that any process can run."""

import functools
import shlex
import traceback
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from ..app import load_plugin
from .results import Result
from .scenario import Scenario, load_scenarios
from .trial import Trial


@dataclass(frozen=True)
class Case:
    scenario: str
    path: Path
    rotation: int
    seed: int
    plugins: tuple[Path, ...] = ()
    mobs: Path | None = None

    @property
    def name(self) -> str:
        return f"{self.scenario}:{self.rotation}:{self.seed}"

    @property
    def command(self) -> str:
        """What runs it alone."""
        words = ["mobkit", "lab", self.path, "--case", self.name, "--seed", self.seed]
        words += [word for plugin in self.plugins for word in ("--plugin", plugin)]
        return shlex.join(map(str, words + ["--mobs", self.mobs] * bool(self.mobs)))

    def blank_result(self) -> Result:
        """An error, until it is shown to be anything else."""
        return Result(self.name, self.scenario, self.rotation, self.seed, rerun=self.command)


def run_case(case: Case) -> Result:
    result, trial, start = case.blank_result(), None, perf_counter()
    try:
        systems = plugin_systems(case.plugins)
        trial = Trial(_scenarios(case.path, case.mobs)[case.scenario], case.rotation, case.seed, systems)
        result.failures = trial.finish()
        result.state_hash = trial.sim.state_hash()
        result.outcome = "failed" if result.failures else "passed"
    except Exception:
        result.error = traceback.format_exc()
    if trial:
        result.ticks = trial.sim.tick
        if not result.passed:
            result.trace = trial.trace.report([entity for failure in result.failures for entity in failure.entities])
    result.seconds = perf_counter() - start
    return result


@functools.cache
def plugin_systems(plugins: tuple[Path, ...]) -> list[Any]:
    """A process loads its plugins once."""
    return [system for path in plugins for system in load_plugin(path)]


@functools.lru_cache(maxsize=4)
def _scenarios(path: Path, mobs: Path | None) -> dict[str, Scenario]:
    return {scenario.name: scenario for scenario in load_scenarios(path, mobs)}
