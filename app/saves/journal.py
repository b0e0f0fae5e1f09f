"""Every event of a stretch of ticks, and what one entity did and underwent in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...components.messages import BehaviourStarted, BehaviourStopped
from ...ecs import World, layout_of, symbol_name
from ...ecs.declarations.fields import Named

# The fields by which an event names the entities that it is about.
_SUBJECTS = ("entity", "by", "first", "second", "mob", "target")


@dataclass(frozen=True)
class Span:
    """One run of a behaviour. Ticks are those at which it was first seen to run, and first seen not to."""

    name: str
    start: int
    end: int | None = None  # it has not ended
    interrupted: bool = False


@dataclass(frozen=True)
class Moment:
    """One event: its `tick`, the `name` of its class, and its `fields` by name."""

    tick: int
    name: str  # of the event's class
    fields: dict[str, Any]


@dataclass(frozen=True)
class Lane:
    """One entity's part of a history: the `spans` of its behaviours and the `moments` of its events, oldest first."""

    spans: list[Span]
    moments: list[Moment]


class Log:
    """The events of one kind, oldest first, and the tick of each."""

    def __init__(self, ticks: NDArray[Any], records: NDArray[Any]) -> None:
        self._ticks, self._dtype = bytearray(ticks.astype(np.int32).tobytes()), records.dtype
        self._records = bytearray(records.tobytes())

    @property
    def size(self) -> int:
        return len(self._ticks) + len(self._records)

    def append(self, tick: int, records: NDArray[Any]) -> None:
        self._ticks += np.int32(tick).tobytes() * len(records)
        self._records += records.tobytes()

    def keep(self, first: int, last: int) -> None:
        start, stop = self._span(first, last)
        for content, size in ((self._ticks, 4), (self._records, self._dtype.itemsize)):
            del content[stop * size :], content[: start * size]

    def between(self, first: int, last: int, entity: int | None = None) -> tuple[NDArray[Any], NDArray[Any]]:
        """Copies of the ticks and the records, of one entity's if it is given."""
        part = slice(*self._span(first, last))
        ticks, records = np.frombuffer(self._ticks, np.int32)[part], np.frombuffer(self._records, self._dtype)[part]
        wanted = np.full(len(ticks), entity is None)
        for name in _SUBJECTS if entity is not None else ():
            if name in (self._dtype.names or ()) and self._dtype[name] == np.int64:
                wanted |= records[name] == entity
        return ticks[wanted], records[wanted]

    def _span(self, first: int, last: int) -> list[int]:
        return np.searchsorted(np.frombuffer(self._ticks, np.int32), np.array([first, last + 1], np.int32)).tolist()


class Journal:
    def __init__(self) -> None:
        self.logs: dict[type, Log] = {}

    @property
    def size(self) -> int:
        return sum(log.size for log in self.logs.values())

    def note(self, world: World) -> None:
        """Add the events of the tick that has just ended."""
        for queue in world.contexts[0].queues.values():
            if len(queue.last_tick):
                if queue.layout.cls not in self.logs:
                    self.logs[queue.layout.cls] = Log(np.zeros(0), queue.last_tick[:0])
                self.logs[queue.layout.cls].append(world.clock.tick, queue.last_tick)

    def keep(self, first: int, last: int) -> None:
        for log in self.logs.values():
            log.keep(first, last)

    def moments(self, first: int, last: int, entity: int | None = None) -> list[Moment]:
        """By tick, and within one, by kind."""
        kinds = sorted(self.logs, key=lambda kind: kind.__name__)
        found = [moment for kind in kinds for moment in _moments(kind, *self.logs[kind].between(first, last, entity))]
        return sorted(found, key=lambda moment: moment.tick)

    def lane(self, entity: int, first: int, last: int, running: list[str]) -> Lane:
        """`running` is what was running at `first`, as far as is known."""
        changes: dict[tuple[int, str], list[Moment]] = {}
        moments = []
        for moment in self.moments(first + 1, last, entity):
            if moment.name in (BehaviourStarted.__name__, BehaviourStopped.__name__):
                changes.setdefault((moment.tick, moment.fields["behaviour"]), []).append(moment)
            else:
                moments.append(moment)
        spans = list(_spans(changes, first))
        unchanged = set(running) - {span.name for span in spans}
        spans += [Span(name, first) for name in running if name in unchanged]
        return Lane(sorted(spans, key=lambda span: span.start), moments)


def _spans(changes: dict[tuple[int, str], list[Moment]], first: int) -> Iterator[Span]:
    """A stop ends the oldest open span of its name. Of the starts and stops of one tick, the starts go first."""
    starts: dict[str, list[int]] = {}
    for (tick, name), moments in changes.items():
        for moment in moments:
            if moment.name == BehaviourStarted.__name__:
                starts.setdefault(name, []).append(tick)
            else:
                yield Span(name, starts[name].pop(0) if starts.get(name) else first, tick, moment.fields["interrupted"])
    yield from (Span(name, start) for name, ticks in starts.items() for start in ticks)


def _moments(kind: type, ticks: NDArray[Any], records: NDArray[Any]) -> Iterator[Moment]:
    columns = {}
    for name, field in layout_of(kind).fields.items():
        values = records[name].tolist()
        if Named in field.marks:
            values = [symbol_name(value) for value in values]
        elif field.is_enum:
            values = [field.base(value).name.lower() for value in values]
        columns[name] = values
    for tick, *values in zip(ticks.tolist(), *columns.values(), strict=True):
        yield Moment(tick, kind.__name__, dict(zip(columns, values, strict=True)))
