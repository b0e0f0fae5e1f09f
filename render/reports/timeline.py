"""What the timeline shows: a lane for each of a mob's behaviours, its events, and the user's changes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...app import Simulation
from .formatting import in_words, title_of

MOST_LANES = 5
_SLOTS = 240  # across the timeline. Of what falls in one, the first stands for all
_ENTITY_FIELDS = ("by", "entity", "target", "first", "second")


class TimelineBar(NamedTuple):
    name: str
    start: int
    end: int
    ending: str  # "running", "finished" or "interrupted"


class TimelineMark(NamedTuple):
    tick: int
    name: str
    text: str


class Lanes(NamedTuple):
    behaviours: list[list[TimelineBar]]  # spans that overlap are in different lanes
    left_out: int  # spans for which there was no lane
    events: list[TimelineMark]
    changes: list[TimelineMark]


def lanes_of(sim: Simulation, entity: int | None, first: int, last: int) -> Lanes | None:
    if not (history := sim.history):
        return None
    slot = max((last - first) // _SLOTS, 1)
    changes = [TimelineMark(given.tick, given.order, "") for given in _thinned(history.inputs(first, last), slot)]
    if entity is None:
        return Lanes([], 0, [], changes)
    lane, lanes, left_out = history.lane(entity, first, last), list[list[TimelineBar]](), 0
    homes: dict[str, list[TimelineBar]] = {}
    for span in sorted(lane.spans, key=lambda span: span.start):
        ending = "running" if span.end is None else "interrupted" if span.interrupted else "finished"
        shown = TimelineBar(span.name, span.start, history.last if span.end is None else span.end, ending)
        free = [own for own in (homes.get(span.name), *lanes) if own and own[-1].end <= shown.start]
        if not free and len(lanes) < MOST_LANES:
            free = [list[TimelineBar]()]
            lanes += free
        if not free:
            left_out += 1
            continue
        own = homes[span.name] = free[0]
        if own and own[-1].name == shown.name and shown.end - own[-1].start <= slot:
            own[-1] = shown._replace(start=own[-1].start)
        else:
            own.append(shown)
    events = [TimelineMark(m.tick, m.name, _described(sim, entity, m.fields)) for m in _thinned(lane.moments, slot)]
    return Lanes(lanes, left_out, events, changes)


def _thinned(moments: Sequence[Any], slot: int) -> list[Any]:
    return list({moment.tick // slot: moment for moment in reversed(moments)}.values())[::-1]


def _described(sim: Simulation, entity: int, fields: dict[str, object]) -> str:
    return ", ".join(
        f"{name} {title_of(sim, value) if name in _ENTITY_FIELDS and isinstance(value, int) else in_words(value)}"
        for name, value in fields.items()
        if name not in _ENTITY_FIELDS or value not in (0, entity)
    )
