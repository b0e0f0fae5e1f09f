"""Reading a scenario's events, and having each happen when it is due."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from ...ecs import unknown
from ...schema.toml import Problems, normal_name
from ..reports.results import Failure
from . import events, obstacles
from .events import Event
from .expressions import Expression
from .scenario_world import ScenarioScope, ScenarioWorld

EVENTS: dict[str, type[Event]] = {
    "walk_to": events.WalkToEvent,
    **dict.fromkeys(("stop", "sleep", "remove"), events.EntityEvent),
    **dict.fromkeys(("attack", "mount"), events.TargetEvent),
    "drive": events.DriveEvent,
    "set": events.SetEvent,
    "hurt": events.HurtEvent,
    "effect": events.EffectEvent,
    "use": events.UseEvent,
    "explode": events.ExplodeEvent,
    "spawn": events.SpawnEvent,
    "fill": events.FillEvent,
    "scatter": obstacles.Scatter,
    "maze": obstacles.Maze,
    "set_time": events.TimeEvent,
    "set_weather": events.WeatherEvent,
}


def read_event(table: dict[str, Any], problems: Problems, key: str) -> Event | None:
    """The event that a table describes, or None if it does not fit."""
    name = normal_name(str(table.get("do", "")))
    if name not in EVENTS:
        problems.add(f"{key}.do", unknown("event", name, EVENTS))
        return None
    return problems.validate(EVENTS[name], table, key)


def check_timing(event: Event, scope: ScenarioScope, problems: Problems, key: str) -> None:
    """Add to `problems` whatever is wrong with the keys that say when an event happens."""
    if event.last is not None and not event.period:
        problems.add(f"{key}.last", "it ends a repetition, so give a `period` too")
    if event.when and event.period:
        problems.add(key, "give `when` or `period`, and not both")
    if bool(event.when) != bool(_watched(event)) and (event.when or event.watch):
        problems.add(key, "`when` is a condition on the entity that `watch` names; give both")
    elif event.when:
        with problems.at(f"{key}.watch"):
            scope.require(_watched(event))
        with problems.at(f"{key}.when"):
            Expression(event.when, scope)


def _watched(event: Event) -> str:
    return event.watch or getattr(event, "entity", "")


class Script:
    """The events of one run that are still to happen."""

    def __init__(self, listed: list[Event], scope: ScenarioScope, stage: ScenarioWorld) -> None:
        self.stage = stage
        self._timed: dict[int, list[tuple[int, Event]]] = defaultdict(list)  # each with its place in the file
        self._waiting: deque[tuple[Event, Expression, int]] = deque()  # each with its delay
        self._last, self._held_at = -1, None  # the tick on which the first waiting event's condition held
        for place, event in enumerate(listed):
            delay = random.Random(f"{stage.sim.seed} delay {place}").randint(0, event.delay) if event.delay else 0
            if event.when:
                self._waiting.append((event, Expression(event.when, scope), delay))
            else:
                self._timed[event.tick + delay].append((place, event))
                self._last = max(self._last, event.last or 0, event.tick + delay)

    @property
    def is_done(self) -> bool:
        """An event that repeats without end does not count."""
        return not self._waiting and self.stage.sim.tick > self._last

    def due(self) -> Iterator[Event]:
        """The events of this tick. Each must happen before the next is asked for."""
        tick = self.stage.sim.tick
        for place, event in sorted(self._timed.pop(tick, ()), key=lambda entry: entry[0]):
            if event.period and (event.last is None or tick + event.period <= event.last):
                self._timed[tick + event.period].append((place, event))
            yield event
        while self._waiting and tick >= self._waiting[0][0].tick:
            event, condition, delay = self._waiting[0]
            if self._held_at is None and any(condition.holds(self.stage, self.stage.named(_watched(event)))):
                self._held_at = tick
            if self._held_at is None or tick < self._held_at + delay:
                break
            self._waiting.popleft()
            self._held_at = None
            yield event

    def conclude(self) -> Failure | None:
        """An event whose condition never held fails the case."""
        if not self._waiting:
            return None
        event = self._waiting[0][0]
        label, watched = f"{_watched(event)}: {event.do} when {event.when}", self.stage.named(_watched(event))
        return Failure(label, "", self.stage.sim.tick, "the event never happened", watched)
