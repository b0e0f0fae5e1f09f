"""The ordered systems of a world, and the tick that runs them."""

import graphlib
from collections import Counter
from collections.abc import Iterable
from time import perf_counter
from typing import Any

import esper

from .errors import InputError, unknown
from .jit.fingerprint import is_ours
from .jit.reports import locate
from .runner import Runner
from .system import Phase, System
from .threading.locking import locked, refuse_in_hook
from .user_writes import blaming
from .world import World

_HOOKED = {Phase.SENSE: "sensors", Phase.SELECT: "behaviours", Phase.LIFE: "block reactions"}


class _PhaseProcessor(esper.Processor):
    """One phase, as esper holds it. A plain processor of priority 0 runs between LIFE and RENDER."""

    def __init__(self, schedule: "Schedule", phase: Phase) -> None:
        self.schedule, self.phase = schedule, phase
        self.priority = -1000 if phase is Phase.RENDER else 1000 - phase

    def process(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.schedule.run_phase(self.phase)


class Schedule:
    """Systems run phase by phase. Within a phase, `before` and `after` come first, then the order of adding."""

    def __init__(self, world: World) -> None:
        self.world, self.lock = world, world.lock
        self._added: dict[System, Runner] = {}
        self._order: dict[Phase, list[Runner]] | None = None
        self._heirs: dict[str, System] = {}  # by the name of the system that each has replaced
        self._gone: set[str] = set()  # the names of those that were here, and are not
        self._taken: set[type] = set()  # the requests that any system has ever taken here,
        self._untaken: list[type] = []  # and those of them that none does now
        world.esper.processors += [_PhaseProcessor(self, phase) for phase in Phase]
        world.esper.processors.sort(key=lambda processor: -processor.priority)

    @locked
    def add(self, system: System | esper.Processor) -> System:
        """Add a system. A plain esper processor runs as one in the LIFE phase."""
        system = self._as_system(system)
        if system not in self._added:
            if system.replaces and system.replaces not in self._gone:
                return self.replace(system.replaces, system)
            self.arrange([*self._added, system])
        return system

    @locked
    def remove(self, system: System | esper.Processor | str) -> None:
        """Requests that no system is left to take are dropped from then on."""
        gone = self._find(system)
        self.arrange(other for other in self._added if other is not gone)

    @locked
    def replace(self, old: System | esper.Processor | str, new: System | esper.Processor) -> System:
        """Put a system in the place of another. What had to run before or after that one does so for this."""
        old, new = self._find(old), self._as_system(new)
        self.arrange(new if system is old else system for system in self._added)
        self._heirs = {name: new if heir is old else heir for name, heir in self._heirs.items()} | {old.name: new}
        return new

    @property
    def systems(self) -> list[System]:
        """In the order of adding."""
        return list(self._added)

    @locked
    def arrange(self, systems: Iterable[System]) -> None:
        """Have exactly these systems, as if they had been added in this order."""
        refuse_in_hook()
        names = self._gone | {system.name for system in self._added}
        self._added = {s: self._added.get(s) or Runner(s, self.world) for s in systems}
        self._gone = names - {system.name for system in self._added}
        self._heirs |= {system.replaces: system for system in self._added if system.replaces}
        taken = {kind for system in self._added for kind in system.takes}
        self._taken |= taken
        self._order, self._untaken = None, list(self._taken - taken)

    @property
    def runners(self) -> list[Runner]:
        """Every system's runner, in the order of a tick."""
        return [runner for runners in self._ordered().values() for runner in runners]

    def tick(self) -> None:
        """Run every system once. After an error in one, the world is `broken`."""
        world = self.world
        refuse_in_hook()
        with world.esper:
            if world.ticking:
                raise InputError("a system cannot step the simulation: a tick is already running")
            world.require_whole()
            self._ordered()
            if world.storage.watch:
                world.storage.watch.look(forget=True)
            world.flush_removals()
            world.sync()
            self.lock.is_mid_tick, tick = True, world.clock.tick
            try:
                for processor in world.esper.processors:
                    processor.process()
                world.publish_events()
            except BaseException as error:
                self._note_failure(f"tick {tick + 1}", error)
                raise
            finally:
                self.lock.is_mid_tick = False
            if not world.muted:
                world.tell_listeners()

    def run_phase(self, phase: Phase) -> None:
        world = self.world
        tick = world.clock.tick
        if phase is Phase.RENDER:
            # The tick is complete here, so what watches it sees what the next tick will.
            world.flush_removals()
            for kind in self._untaken:
                world.queue(kind).take()
            world.clock.tick += 1
        start = perf_counter()
        for runner in self._ordered()[phase]:
            if tick % runner.system.every == 0 and runner.run():
                end = perf_counter()
                runner.seconds += end - start
                start = end
        watch = world.storage.watch
        if watch.has_hooks and phase in _HOOKED:
            with blaming(f"the {_HOOKED[phase]} of a plugin", watch.accesses):
                watch.check(watch.by_hooks)
                watch.check_requests()

    def run(self, system: System) -> None:
        """Run one system now, outside its turn, or the one that does its job. If none does, nothing happens."""
        refuse_in_hook()
        takers = (other for other in self._added if other.takes & system.takes)
        if found := self._successor(system) or next(takers, None):
            with self.world.esper:
                self.world.sync()
                try:
                    self._added[found].run()
                except BaseException as error:
                    self._note_failure(f"the system {found.name}", error)
                    raise

    def _note_failure(self, during: str, error: BaseException) -> None:
        locate(error)
        self.world.broken = self.world.broken or f"{during} by {error!r:.200}"

    def seconds(self) -> dict[str, float]:
        """The time that each system has taken so far."""
        totals: Counter[str] = Counter()
        for runner in self.runners:
            totals[runner.system.name] += runner.seconds  # pyright: ignore[reportArgumentType]
        return dict(totals)

    def _successor(self, wanted: System | esper.Processor | str) -> System | None:
        """The system that is meant, or the one that has taken its place."""
        if isinstance(wanted, System) and wanted in self._added:
            return wanted
        for system in self._added:
            if wanted == system.name or wanted is getattr(system.function, "processor", None):
                return system
        heir = self._heirs.get(_name_of(wanted))
        return heir if heir in self._added else None

    def _is_absent(self, neighbour: System | str) -> bool:
        """A name that no system has ever had is a mistake, and not an absence."""
        return (isinstance(neighbour, System) or neighbour in self._gone) and not self._successor(neighbour)

    def _find(self, wanted: System | esper.Processor | str) -> System:
        if system := self._successor(wanted):
            return system
        raise unknown("system", _name_of(wanted), [system.name for system in self._added])

    def _as_system(self, given: Any) -> System:
        if isinstance(given, esper.Processor):
            held = (system for system in self._added if getattr(system.function, "processor", None) is given)
            return next(held, None) or _wrapped(given)
        if isinstance(given, type) and issubclass(given, esper.Processor):
            raise TypeError(f"add an instance, such as {given.__name__}(), and not the class")
        if not isinstance(given, System):
            raise TypeError(f"{given!r} is not a system: decorate it with @system(Phase...)")
        return given

    def _ordered(self) -> dict[Phase, list[Runner]]:
        if self._order is None:
            order = self._sort()
            for system in order:
                if system.is_compiled and not is_ours(system.function):
                    self._added[system].prepare()  # so that code which does not compile stops no tick half way
            self._order = {phase: [self._added[s] for s in order if s.phase is phase] for phase in Phase}
        return self._order

    def _sort(self) -> list[System]:
        earlier: dict[System, list[System]] = {system: [] for system in self._added}
        for system in self._added:
            pairs = [(other, system) for other in system.after] + [(system, other) for other in system.before]
            for pair in pairs:
                if any(self._is_absent(member) for member in pair):
                    continue
                first, second = map(self._find, pair)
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


def _name_of(system: Any) -> str:
    return system if isinstance(system, str) else system.name if isinstance(system, System) else type(system).__name__


def _wrapped(processor: esper.Processor) -> System:
    def process(world: World) -> None:
        processor.process()

    process.__name__, process.__doc__ = type(processor).__name__, type(processor).__doc__
    vars(process)["processor"] = processor
    return System(process, Phase.LIFE)
