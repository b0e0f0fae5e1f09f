"""Reads what the open panels and overlays need, between ticks and at most once a frame. The rest costs nothing."""

from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import RED
from ...mobs.overlays.registry import all_overlays, parts_of
from ...mobs.overlays.world_view import WorldView
from ..frame import Frame
from ..input.aiming import Ray
from ..input.playing import Vitals, vitals_of
from ..overlays.bodies import outline_selected
from ..overlays.pointing import outline_pointed
from ..simulation_thread import SimulationThread
from .faults import FaultLog
from .inspector import InspectorReport, report
from .timeline import Lanes, lanes_of

WAYS, _CURSORS = "ways in", "the cursors"  # canvases beside those of the overlays, whose names have no spaces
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
    marks: dict[str, Canvas] = field(default_factory=dict)
    report: InspectorReport | None = None
    lanes: Lanes | None = None
    vitals: Vitals | None = None


class Sampler:
    def __init__(self, ticker: SimulationThread, ways: Canvas | None = None) -> None:
        self.ticker, self.sample = ticker, Sample()
        self._fixed = {WAYS: ways} if ways else {}
        self._asked: tuple[Frame | None, Wishes, bool] = (None, Wishes(), False)
        self._job: Future[Sample] | None = None
        self._kept: dict[str, dict[Any, dict[str, Any]]] = {}  # for each overlay that is on, by each of its parts
        self._fault, self._faults = "", FaultLog()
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
        elif self._fault != repr(error):
            self._fault, self.sample = repr(error), Sample()
            self.ticker.say(f"That could not be inspected: {self._faults.note(error)}", is_fault=True)

    def _take(self, wishes: Wishes) -> Sample:
        sim, sample = self.ticker.sim, Sample(self.ticker.frame.tick, dict(self._fixed))
        entity, inside = (each if each and each in sim.world else None for each in (wishes.chosen, wishes.hidden))
        view = WorldView(sim, entity, wishes.focus, inside, self.ticker.paused)
        self._kept = {name: self._kept.get(name, {}) for name in all_overlays() if name in wishes.overlays}
        sample.marks |= {name: self._draw(name, view) for name in self._kept}
        cursors = sample.marks[_CURSORS] = self._canvas()
        outline_selected(view, cursors)
        if wishes.pointer:
            outline_pointed(cursors, sim.terrain, *wishes.pointer)
        if entity is not None and wishes.toggled is not None:
            sample.report = report(view, entity, wishes.toggled, self._faults)
        if wishes.window:
            sample.lanes = self._lanes_of(wishes.chosen, *wishes.window)
        if wishes.player is not None:
            sample.vitals = vitals_of(sim, wishes.player)
        return sample

    def _canvas(self) -> Canvas:
        return Canvas(self.ticker.sim.terrain.origin, self.ticker.frame.stances.drifts_of)

    def _draw(self, name: str, view: WorldView) -> Canvas:
        """What an overlay drew before an error stays, and so do the others."""
        canvas = self._canvas()
        for part in parts_of(name):
            try:
                own = replace(view, kept=self._kept[name].setdefault(part, {}), _canvas=canvas)
                if part.function(own, canvas) is True:
                    break
            except (Exception, SystemExit) as error:
                canvas.notes.insert(0, (self._faults.note(error), RED))
        return canvas

    def _lanes_of(self, entity: int | None, first: int, last: int) -> Lanes | None:
        """They take a search of the history, so while the world runs they stand for a few ticks."""
        ticker, (whose, tick, _) = self.ticker, self._lanes
        if whose != entity or ticker.paused or not (ticker.is_running and 0 <= ticker.sim.tick - tick < _LANE_TICKS):
            self._lanes = (entity, ticker.sim.tick, lanes_of(ticker.sim, entity, first, last + _LANE_TICKS))
        return self._lanes[2]
