"""One run of one scenario, in this process."""

from collections.abc import Iterable
from typing import Any

from ...app import Simulation
from ..reports.results import Failure
from .checks import CheckRunner
from .jitter import jitter_starts
from .last_tick import enrol, note_before, note_changes
from .rotation import Turn
from .scenario import Scenario
from .scenario_world import ScenarioWorld, evaluate_rows
from .script import Script
from .trace import Trace


class Trial:
    """One case, to step in this process. It ends at the first tick on which a check fails.

    Args:
        scenario: From `load_scenarios`.
        rotation: 0, 90, 180 or 270 degrees, clockwise from above. Any other is an `InputError`.
        seed: By default, the scenario's.
        systems: Your own, to add to the simulation.

    Attributes:
        sim: Its `Simulation`, in which all is turned.
        failures: The checks that have failed.
    """

    def __init__(
        self, scenario: Scenario, rotation: int = 0, seed: int | None = None, systems: Iterable[Any] = ()
    ) -> None:
        self.scenario, turn = scenario, Turn(rotation)
        self.sim = Simulation(
            scenario.scene, seed, also_compile=[evaluate_rows, note_before.kernel, note_changes.kernel]
        )
        turn.simulation(self.sim)
        for system in (note_before, note_changes, *systems):
            self.sim.add_system(system)
        self.stage = ScenarioWorld(self.sim, turn)
        self.trace = Trace(self.stage)
        self.failures: list[Failure] = []
        self._judges = [CheckRunner(check, scenario.scope, self.stage) for check in scenario.checks]
        self._script = Script(scenario.events, scenario.scope, self.stage)
        self._satisfied = False
        self._admit()
        self._record()

    @property
    def is_over(self) -> bool:
        """Whether a check has failed, its ticks have run, or it has ended early."""
        return bool(self.failures) or self._satisfied or self.sim.tick >= self.scenario.ticks

    def step(self) -> None:
        """Let this tick's events happen, run it, and judge what comes of it."""
        for event in self._script.due():
            event.happen(self.stage)
            self._admit()
        if self.sim.tick == 0 and self.scenario.jitter:  # after the events that lay out blocks
            jitter_starts(self.stage, self.scenario.jitter)
        self.sim.step()
        self._admit()
        self._record()
        verdicts = [judge.look() for judge in self._judges]
        if self.sim.tick == self.scenario.ticks:
            verdicts = [verdict or judge.conclude() for verdict, judge in zip(verdicts, self._judges, strict=True)]
            verdicts.append(self._script.conclude())
        elif self.scenario.ends_early and self._script.is_done:
            self._satisfied = all(judge.is_satisfied for judge in self._judges)
        self.failures += filter(None, verdicts)

    def finish(self) -> list[Failure]:
        """Run to the end. No failures is a pass."""
        while not self.is_over:
            self.step()
        return self.failures

    def rehearse(self) -> None:
        """Compile what a run would need, with no tick run. The trial is of no use afterwards."""
        for event in self.scenario.events:
            event.happen(self.stage)
            self._admit()
        self.sim.prepare()
        for judge in self._judges:
            for expression in filter(None, (judge.condition, judge.after)):
                expression.values(self.stage, judge.check.entities(self.stage))

    def _admit(self) -> None:
        enrol(self.sim.world)
        for judge in self._judges:
            judge.admit()

    def _record(self) -> None:
        self.trace.record(set().union(*(judge.seen for judge in self._judges)))
