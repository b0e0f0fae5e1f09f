"""A case is plain data that any process can run."""

import functools
import shlex
import tempfile
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from ..app.placing import Roster
from ..app.plugins import installed_plugins, load_plugin
from ..app.saves.recording import SUMMARY
from ..app.scene import Camera
from ..components import Position
from .results import Result
from .scenario import Scenario
from .suites import built_in_suites, load_file
from .trial import Trial
from .wilderness import Outing, Pursuit
from .workers import Locate

_VANTAGE = (7, 14, 11)  # from an entity to the camera


@dataclass(frozen=True)
class Inputs:
    """The files that a user gave."""

    path: Path  # a scenario or a scene
    plugins: tuple[Path, ...] = ()
    mobs: Path | None = None

    def located(self, locate: Locate) -> "Inputs":
        return Inputs(locate(self.path), tuple(map(locate, self.plugins)), self.mobs and locate(self.mobs))


@dataclass(frozen=True)
class Case:
    scenario: str
    variant: str
    rotation: int
    seed: int
    inputs: Inputs
    in_wilderness: bool = False

    @property
    def name(self) -> str:
        return f"{self.scenario}:{self.rotation}:{self.seed}"

    @property
    def command(self) -> str:
        """What runs it alone."""
        inputs = self.inputs
        suite = next((name for name, path in built_in_suites().items() if inputs.path.is_relative_to(path)), None)
        words = ["mobkit", "lab", suite or inputs.path, "--case", self.name, "--seed", self.seed]
        words += [f"--plugin={plugin}" for plugin in inputs.plugins] + [f"--mobs={inputs.mobs}"] * bool(inputs.mobs)
        return shlex.join(map(str, words))

    def blank_result(self, error: str = "") -> Result:
        """An error, until it is shown to be anything else."""
        outcome = "harness_error" if self.in_wilderness else "error"
        return Result(self.name, self.scenario, self.rotation, self.seed, outcome, error=error, rerun=self.command)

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
    if trial and result.failed:
        try:
            result.recording = _record(case, result)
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


def _record(case: Case, result: Result) -> dict[str, bytes]:
    """Keeping a history slows every tick, so only a case that has failed is run again with one."""
    trial = case.start()
    relive(trial)
    if result.state_hash and trial.sim.state_hash() != result.state_hash:
        raise RuntimeError("a second run ended in another state: does a plugin keep state outside the world?")
    notes = {"case": result.case, "outcome": result.outcome, "reasons": result.reasons} | result.details
    attachments = trial.attachments() if isinstance(trial, Pursuit) else {}
    end = trial.failures[0].tick if trial.failures else trial.sim.tick
    camera = {"selected": spotlight(trial, 0, end), "overlays": ["trails"]}
    camera |= trial.sim.camera.model_dump() if trial.sim.camera else {}
    with tempfile.TemporaryDirectory() as folder:
        trial.sim.record(folder, camera, notes, attachments)
        files = sorted(Path(folder).iterdir(), key=lambda file: file.name == SUMMARY)  # It vouches for the rest.
        return {file.name: file.read_bytes() for file in files}


def relive(trial: Trial | Pursuit) -> Exception | None:
    """Run a case that has just been set up to its end, and keep all of its history. Returns what it raised."""
    history = trial.sim.keep_history(None)
    try:
        trial.finish()
    except Exception as error:
        history.seek(min(trial.sim.tick, history.last))
        return error
    return None


def spotlight(trial: Trial | Pursuit, opening: int, end: int) -> int | None:
    """Rewind a case that has been relived, and aim its camera. Returns the entity to watch, if it is there by then."""
    sim, history = trial.sim, trial.sim.keep_history(None)
    cast = [
        *(entity for failure in trial.failures for entity in failure.entities),
        *sim.world.resource(Roster).ids.values(),
    ]
    for tick in (end, opening):
        history.seek(tick)
        cast = [entity for entity in cast if entity in sim.world] or cast
        if cast and cast[0] in sim.world and not sim.camera:
            feet = np.array([*sim.world.get(cast[0], Position)])  # pyright: ignore
            sim.camera = Camera(at=(feet + _VANTAGE).tolist(), look_at=feet.tolist())
    return cast[0] if cast and cast[0] in sim.world else None


@functools.cache
def plugin_systems(plugins: tuple[Path, ...]) -> list[Any]:
    """A process loads its plugins once."""
    installed_plugins()
    return [system for path in plugins for system in load_plugin(path)]


@functools.lru_cache(maxsize=4)
def _scenarios(path: Path, mobs: Path | None) -> dict[str, Scenario | Outing]:
    return {scenario.variant: scenario for scenario in load_file(path, mobs)}
