"""A case is plain data that any process can run."""

import functools
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from .inputs import UserFiles, plugin_systems
from .reports.page import shell_line
from .reports.results import Result
from .scenarios.replay import recording_of
from .scenarios.scenario import Scenario
from .scenarios.suites import built_in_suites, load_file
from .scenarios.trial import Trial
from .wilderness import Outing, Pursuit
from .workers.process_pool import Locate


@dataclass(frozen=True)
class Case:
    scenario: str
    variant: str
    rotation: int
    seed: int
    inputs: UserFiles
    in_wilderness: bool = False

    @property
    def name(self) -> str:
        return f"{self.scenario}:{self.rotation}:{self.seed}"

    @property
    def command(self) -> str:
        """What runs it alone."""
        inputs, file = self.inputs, Path(self.inputs.path)
        suite = next((name for name, folder in built_in_suites().items() if file.is_relative_to(folder)), None)
        words = ["mobkit", "lab", suite or inputs.path, "--case", self.name, "--seed", self.seed]
        words += [f"--plugin={plugin}" for plugin in inputs.plugins] + [f"--mobs={inputs.mobs}"] * bool(inputs.mobs)
        return shell_line(words)

    def blank_result(self, error: str = "") -> Result:
        """An error, until it is shown to be anything else."""
        outcome = "harness_error" if self.in_wilderness else "error"
        return self.signed(Result(self.name, self.scenario, self.rotation, self.seed, outcome, error=error))

    def signed(self, result: Result) -> Result:
        """Write this machine's paths into a result. A worker's differ, as may its shell."""
        result.rerun, result.plugins = self.command, self.inputs.plugins
        return result

    def start(self) -> Trial | Pursuit:
        """Set it up in this process."""
        systems = plugin_systems(self.inputs.plugins)
        return start(_scenarios(self.inputs.path, self.inputs.mobs)[self.variant], self.rotation, self.seed, systems)


def start(scenario: Scenario | Outing, rotation: int, seed: int, systems: list[Any]) -> Trial | Pursuit:
    if isinstance(scenario, Outing):
        return Pursuit(scenario, seed, systems)
    return Trial(scenario, rotation, seed, systems)


def run_case(case: Case, locate: Locate = Path) -> Result:
    result, trial, began = case.blank_result(), None, perf_counter()
    case = replace(case, inputs=case.inputs.located(locate))
    try:
        trial = case.start()
        trial.finish()
        result.state_hash = trial.sim.state_hash()
    except Exception:
        result.error = traceback.format_exc()
    if trial:
        _describe(trial, result)
    result.seconds = perf_counter() - began
    if trial and result.failed:  # Keeping a history slows every tick, so only a failure is run again with one.
        try:
            result.recording = recording_of(case.start(), result)
        except Exception as error:
            result.recording_error = "".join(traceback.format_exception_only(error)).strip()
    return result


def _describe(trial: Trial | Pursuit, result: Result) -> None:
    result.ticks = trial.sim.tick
    if not result.error:
        result.outcome = trial.outcome if isinstance(trial, Pursuit) else "failed" if trial.failures else "passed"
    if isinstance(trial, Pursuit):
        trial.report(result)
    elif result.failed:
        result.failures = trial.failures
        result.trace = trial.trace.report([entity for failure in trial.failures for entity in failure.entities])
        result.plot = trial.trace.plot(result.trace)


@functools.lru_cache(maxsize=4)
def _scenarios(path: str, mobs: str | None) -> dict[str, Scenario | Outing]:
    return {scenario.variant: scenario for scenario in load_file(Path(path), mobs)}
