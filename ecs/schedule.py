"""The ordered systems of a world, and the tick that runs them."""

import graphlib
import weakref
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import esper

from .errors import InputError, unknown
from .jit.reports import locate
from .runner import Runner
from .system import Phase, System
from .world import World


class _PhaseProcessor(esper.Processor):
    """One phase, as esper holds it. A plain processor of priority 0 runs between LIFE and RENDER."""

    def __init__(self, schedule: "Schedule", phase: Phase) -> None:
        # esper's worlds are global, and would otherwise keep every simulation alive.
        self.schedule, self.phase = weakref.proxy(schedule), phase

    def process(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.schedule.run_phase(self.phase)


class Schedule:
    """Systems run phase by phase. Within a phase, `before` and `after` come first, then the order of adding."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._added: dict[System, Runner] = {}
        self._order: dict[Phase, list[Runner]] | None = None
        helpers = len(world.lanes) - 1
        self._pool = ThreadPoolExecutor(helpers, "mobkit") if helpers else None
        with world.esper:
            for phase in Phase:
                priority = -1000 if phase is Phase.RENDER else 1000 - phase
                esper.add_processor(_PhaseProcessor(self, phase), priority)

    def add(self, system: System | esper.Processor) -> System:
        """Add a system. A plain esper processor runs as one in the LIFE phase."""
        if isinstance(system, esper.Processor):
            system = _as_system(system)
        if not isinstance(system, System):
            raise TypeError(f"{system!r} is not a system: decorate it with @system(Phase...)")
        if system not in self._added:
            self._added[system] = Runner(system, self.world, self._pool)
            self._order = None
        return system

    def remove(self, system: System | str) -> None:
        del self._added[self._runner(system).system]
        self._order = None

    @property
    def systems(self) -> list[System]:
        """In the order of adding."""
        return list(self._added)

    def arrange(self, systems: Iterable[System]) -> None:
        """Have exactly these systems, as if they had been added in this order."""
        self._added = {s: self._added.get(s) or Runner(s, self.world, self._pool) for s in systems}
        self._order = None

    @property
    def runners(self) -> list[Runner]:
        """Every system's runner, in the order of a tick."""
        return [runner for runners in self._ordered().values() for runner in runners]

    def tick(self) -> None:
        world = self.world
        with world.esper:
            world.flush_removals()
            world.sync()
            world.ticking = True
            try:
                esper.process()
            except Exception as error:
                locate(error)
                raise
            finally:
                world.ticking = False
            world.publish_events()

    def run_phase(self, phase: Phase) -> None:
        world = self.world
        tick = world.clock.tick
        if phase is Phase.RENDER:
            # The tick is complete here, so what watches it sees what the next tick will.
            world.flush_removals()
            world.clock.tick += 1
        start = perf_counter()
        for runner in self._ordered()[phase]:
            if tick % runner.system.every == 0:
                runner.run()
                end = perf_counter()
                runner.seconds += end - start
                start = end

    def run(self, system: System) -> None:
        """Run one system now, outside its turn. Nothing happens if it has been removed."""
        if system in self._added:
            with self.world.esper:
                self.world.sync()
                self._added[system].run()

    def seconds(self) -> dict[str, float]:
        """The time that each system has taken so far."""
        totals: Counter[str] = Counter()
        for runner in self.runners:
            totals[runner.system.name] += runner.seconds  # pyright: ignore[reportArgumentType]
        return dict(totals)

    def _runner(self, wanted: System | str) -> Runner:
        for system, runner in self._added.items():
            if wanted is system or wanted == system.name:
                return runner
        raise unknown("system", getattr(wanted, "name", str(wanted)), [system.name for system in self._added])

    def _ordered(self) -> dict[Phase, list[Runner]]:
        if self._order is None:
            order = self._sort()
            self._order = {phase: [self._added[s] for s in order if s.phase is phase] for phase in Phase}
        return self._order

    def _sort(self) -> list[System]:
        earlier: dict[System, list[System]] = {system: [] for system in self._added}
        for system in self._added:
            pairs = [(other, system) for other in system.after] + [(system, other) for other in system.before]
            for pair in pairs:
                if any(isinstance(member, System) and member not in earlier for member in pair):
                    continue
                first, second = (self._runner(member).system for member in pair)
                if first.phase > second.phase:
                    raise InputError(f"{first!r} cannot run before {second!r}")
                earlier[second].append(first)
        try:
            graphlib.TopologicalSorter(earlier).prepare()
        except graphlib.CycleError as error:
            raise InputError(f"systems wait for each other: {' -> '.join(s.name for s in error.args[1])}") from None
        order: dict[System, None] = {}

        def visit(system: System) -> None:
            if system not in order:
                for other in earlier[system]:
                    visit(other)
                order[system] = None

        for system in self._added:
            visit(system)
        return list(order)


def _as_system(processor: esper.Processor) -> System:
    def process(world: World) -> None:
        processor.process()

    process.__name__ = type(processor).__name__
    return System(process, Phase.LIFE)
