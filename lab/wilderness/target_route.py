"""Where the target goes next, and what the land does behind it."""

import itertools
from collections.abc import Iterator

from ...app import Simulation
from ...terrain import Cell
from .actors import Actor
from .grading import Grader
from .land import Land
from .scenario import Course
from .sites import CIRCUIT, SITES, Fills, SiteChange, Station, TrailPoint, Zone

LAP = "a lap was walked"
STATION_TICKS = 1200  # for the hunter to get in
_CLEAR = 0.1  # blocks between an actor and anything that changes


class TargetRoute:
    def __init__(self, sim: Simulation, land: Land, course: Course) -> None:
        self.sim, self.land, self.course = sim, land, course
        self.events: dict[str, int] = {}  # the tick on which each first happened
        self.site = ""  # that the target is walking through
        self._shut: _Siege | None = None
        self._may_shut = self._may_change = False
        self._caught_up = True  # the hunter has landed a hit since the land last changed
        self._reopening: list[Zone] = []
        self._entered: dict[str, bool] = {}  # landmarks that the hunter is in, and whether it has hit there
        self._landmarks = {
            name: zone.moved(*land.origins[name]) for name in course.visits if (zone := SITES[name].landmark)
        }

    @property
    def required(self) -> list[str]:
        changes = [change.event for name in self.course.changes if (change := SITES[name].change)]
        stations = [station.event for name in self.course.shuts if (station := SITES[name].station)]
        return [LAP, *changes, *stations, *map(_visit, self._landmarks)]

    @property
    def chasms(self) -> list[Zone]:
        return [zone.moved(*self.land.origins[name]) for name, site in SITES.items() for zone in site.chasm]

    # Walking

    def stops(self) -> Iterator[TrailPoint]:
        """Waypoints for ever. The first is where the hunter starts, and the second where the target does."""
        numbers = list(range(len(CIRCUIT)))
        if not self.course.circuit:
            visited = [n for n in numbers if not isinstance(CIRCUIT[n], str) and CIRCUIT[n][2] in self.course.visits]
            numbers = [*range(visited[0] - 1, visited[-1] + 1), *range(visited[-1] - 1, visited[0] - 1, -1)]
        last = self.land.stop(*self.land.bends[numbers[0]])
        yield last
        while True:
            for index, number in enumerate([*numbers[1:], numbers[0]], 1):
                for stop, by_trail in self._stops_at(number, first=number not in numbers[1:index]):
                    for between in self.land.trail((last.x, last.z), (stop.x, stop.z)) if by_trail else ():
                        yield between._replace(runs=stop.runs)
                    yield (last := stop)
            self._note(LAP)

    def _stops_at(self, number: int, first: bool) -> Iterator[tuple[TrailPoint, bool]]:
        """Those of one entry of the circuit, each with whether the trail leads to it."""
        entry = CIRCUIT[number]
        if isinstance(entry, str):
            yield from self._stops_in(entry)
            return
        bend = self.land.stop(*self.land.bends[number])
        yield bend, True
        if first and entry[2] in self.course.visits:
            yield from self._stops_in(entry[2])
            yield bend, True

    def _stops_in(self, name: str) -> Iterator[tuple[TrailPoint, bool]]:
        site, (x, y, z) = SITES[name], self.land.origins[name]
        changed = bool(site.change and site.change.event in self.events)
        self.site, self._may_shut = name, name in self.course.shuts
        self._may_change = name in self.course.changes and not changed and self._caught_up
        hurries = self._may_shut or self._may_change
        for index, stop in enumerate(site.change.walk or site.walk if site.change and changed else site.walk):
            yield TrailPoint(x + stop.x, y + stop.y, z + stop.z, stop.runs and hurries), index == 0
            pacing = itertools.cycle(site.station.pacing if site.station else ())
            while self._shut or (self._reopening and site.station):
                turn = next(pacing)
                yield TrailPoint(x + turn.x, y + turn.y, z + turn.z), False
        self.site, self._may_shut, self._may_change = "", False, False

    # Changing the land

    def stage(self, hunter: Actor, target: Actor, grader: Grader) -> None:
        """Whatever the actors' places call for, after a tick."""
        actors = (hunter, target)
        self._caught_up |= grader.hit_at == self.sim.tick
        if self._reopening and not any(actor.touches(self._reopening) for actor in actors):
            self._put_back(self._reopening.pop())
        if self._shut:
            self._besiege(self._shut, hunter, grader)
        elif self.site:
            site, origin = SITES[self.site], self.land.origins[self.site]
            if site.change and self._may_change:
                self._try_change(site.change, origin, hunter, target)
            elif site.station and self._may_shut:
                self._try_shutting(site.station, origin, hunter, target, grader)
        for name, zone in self._landmarks.items():
            if zone.holds(hunter.feet):
                self._entered[name] = self._entered.get(name, False) or grader.hit_at == self.sim.tick
            elif self._entered.get(name) and self.site != name:
                self._note(_visit(name))

    def _try_change(self, change: SiteChange, origin: Cell, hunter: Actor, target: Actor) -> None:
        placed = change.ahead.moved(*origin).holds(target.feet) and change.behind.moved(*origin).holds(hunter.feet)
        if placed and self._edit(change.fills, origin, hunter, target):
            self._may_change = self._caught_up = False
            self._note(change.event)

    def _try_shutting(self, station: Station, origin: Cell, hunter: Actor, target: Actor, grader: Grader) -> None:
        inside, way = station.inside.moved(*origin), station.way.moved(*origin)
        placed = inside.holds(target.feet) and not hunter.touches([inside, way], _CLEAR)
        if placed and self._edit(station.fills, origin, hunter, target):
            self._may_shut, self._shut = False, _Siege(station, inside, way, grader)

    def _besiege(self, siege: "_Siege", hunter: Actor, grader: Grader) -> None:
        siege.entered |= siege.inside.holds(hunter.feet)
        if siege.entered and grader.hit_at > siege.began:
            if getattr(grader, siege.station.work) > siege.work_before:
                self._note(siege.station.event)
        elif self.sim.tick - siege.began < STATION_TICKS:
            return
        else:
            grader.fail(f"the {self.site}", f"the hunter did not get in and land a hit within {STATION_TICKS} ticks")
        self._shut = None
        self._reopening.append(siege.way)

    def _edit(self, fills: Fills, origin: Cell, *actors: Actor) -> bool:
        """Unless an actor is in the way, or stands on what would go."""
        zones = [zone.moved(*origin) for zone, _ in fills]
        if any(actor.touches(zones, _CLEAR) for actor in actors):
            return False
        for zone, (_, block) in zip(zones, fills, strict=True):
            self.sim.fill(zone[:3], zone[3:], block)
        return True

    def _put_back(self, zone: Zone) -> None:
        for cell in itertools.product(*(range(low, high + 1) for low, high in zip(zone[:3], zone[3:], strict=True))):
            state = self.land.state(cell)  # pyright: ignore[reportArgumentType]
            if self.sim.terrain.block(cell) != str(state):
                self.sim.set_block(cell, state.name if state.family.joins == "fence" else str(state))

    def _note(self, event: str) -> None:
        self.events.setdefault(event, self.sim.tick)


class _Siege:
    """A station, from when it was shut."""

    def __init__(self, station: Station, inside: Zone, way: Zone, grader: Grader) -> None:
        self.station, self.inside, self.way = station, inside, way
        self.began, self.work_before, self.entered = grader.sim.tick, getattr(grader, station.work), False


def _visit(site: str) -> str:
    return f"it went into the {site}, landed a hit and came out"
