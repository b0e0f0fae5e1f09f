"""Reads what the open panels and overlays need, between ticks and at most once a frame. The rest costs nothing."""

import traceback
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..frame import Frame
from ..input.aiming import Ray
from ..input.playing import Vitals, vitals_of
from ..overlays import OVERLAYS
from ..overlays.bodies import chosen
from ..overlays.marks import Marks
from ..overlays.pointing import pointed_at
from ..overlays.scope import Scope
from ..simulation_thread import SimulationThread
from .inspector import InspectorReport, report
from .timeline import Lanes, lanes_of

_LANE_TICKS = 5


class Wishes(NamedTuple):
    """What is to be sampled."""

    chosen: int | None = None
    overlays: frozenset[str] = frozenset()
    focus: tuple[float, ...] = (0, 0, 0)
    toggled: frozenset[str] | None = None  # the inspector's sections; None while it is hidden
    window: tuple[int, int] | None = None  # the ticks that the timeline shows
    pointer: tuple[Ray, str] | None = None  # and the tool in hand
    player: int | None = None
    hidden: int | None = None  # through whose eyes the camera looks


@dataclass
class Sample:
    tick: int = 0
    marks: dict[str, Marks] = field(default_factory=dict)
    report: InspectorReport | None = None
    lanes: Lanes | None = None
    vitals: Vitals | None = None


class Sampler:
    def __init__(self, ticker: SimulationThread, ways: Marks | None = None) -> None:
        self.ticker, self.sample = ticker, Sample()
        self._fixed = {"ways": ways} if ways else {}
        self._asked: tuple[Frame | None, Wishes, bool] = (None, Wishes(), False)
        self._job: Future[Sample] | None = None
        self._kept: dict[str, Any] = {}
        self._fault = ""
        self._lanes: tuple[int | None, int, Lanes | None] = (None, 0, None)  # whose, and of which tick

    def update(self, wishes: Wishes) -> Sample:
        """The latest sample. While the world has its own thread, that may be a frame old."""
        self._collect()
        frame, paused = self.ticker.frame, self.ticker.paused
        if not self._job and (frame is not self._asked[0] or (wishes, paused) != self._asked[1:]):
            self._asked, self._job = (frame, wishes, paused), self.ticker.read(lambda: self._take(wishes))
            self._collect()
        return self.sample

    def _collect(self) -> None:
        if not (self._job and self._job.done()):
            return
        job, self._job = self._job, None
        if (error := job.exception()) is None:
            self.sample = job.result()
        elif self._fault != repr(error):  # such as from a property of a user's component
            self._fault, self.sample = repr(error), Sample()
            self.ticker.say(f"That could not be inspected: {self._fault}", is_fault=True)
            traceback.print_exception(error)

    def _take(self, wishes: Wishes) -> Sample:
        sim, frame = self.ticker.sim, self.ticker.frame
        entity = wishes.chosen if wishes.chosen is not None and wishes.chosen in sim.world else None
        self._kept = {name: kept for name, kept in self._kept.items() if name in wishes.overlays}
        scope = Scope(sim, frame, entity, wishes.focus, self.ticker.paused, self._kept, wishes.hidden)
        sample = Sample(frame.tick, dict(self._fixed))
        sample.marks |= {name: overlay.sample(scope) for name, overlay in OVERLAYS.items() if name in wishes.overlays}
        if entity is not None and entity != wishes.hidden:
            sample.marks["chosen"] = chosen(scope)
        if wishes.pointer:
            sample.marks["pointer"] = pointed_at(scope, *wishes.pointer)
        if entity is not None and wishes.toggled is not None:
            sample.report = report(sim, entity, wishes.toggled)
        if wishes.window:
            sample.lanes = self._lanes_of(wishes.chosen, *wishes.window)
        if wishes.player is not None:
            sample.vitals = vitals_of(sim, wishes.player)
        return sample

    def _lanes_of(self, entity: int | None, first: int, last: int) -> Lanes | None:
        """They take a search of the history, so while the world runs they stand for a few ticks."""
        ticker, (whose, tick, _) = self.ticker, self._lanes
        if whose != entity or ticker.paused or not (ticker.is_running and 0 <= ticker.sim.tick - tick < _LANE_TICKS):
            self._lanes = (entity, ticker.sim.tick, lanes_of(ticker.sim, entity, first, last + _LANE_TICKS))
        return self._lanes[2]
