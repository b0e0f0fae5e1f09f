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


class SampleRequest(NamedTuple):
    """What is to be sampled."""

    selected: int | None = None
    overlays: frozenset[str] = frozenset()
    focus: tuple[float, ...] = (0, 0, 0)
    toggled: frozenset[str] | None = None  # the inspector's sections; None while it is hidden
    window: tuple[int, int] | None = None  # the ticks that the timeline shows
    pointer: tuple[Ray, str] | None = None  # and the tool in hand
    player: int | None = None
    first_person: int | None = None  # through whose eyes the camera looks


@dataclass
class Sample:
    tick: int = 0
    canvases: dict[str, Canvas] = field(default_factory=dict)
    report: InspectorReport | None = None
    lanes: Lanes | None = None
    vitals: Vitals | None = None


class Sampler:
    def __init__(self, thread: SimulationThread, ways: Canvas | None = None) -> None:
        self.thread, self.sample = thread, Sample()
        self._fixed = {WAYS: ways} if ways else {}
        self._asked: tuple[Frame | None, SampleRequest, bool] = (None, SampleRequest(), False)
        self._job: Future[Sample] | None = None
        self._kept: dict[str, dict[Any, dict[str, Any]]] = {}  # for each overlay that is on, by each of its parts
        self._fault, self._faults = "", FaultLog()
        self._lanes: tuple[int | None, int, Lanes | None] = (None, 0, None)  # whose, and of which tick

    def update(self, request: SampleRequest) -> Sample:
        """The latest sample. While the world has its own thread, that may be a frame old."""
        self._collect()
        frame, paused = self.thread.frame, self.thread.paused
        if not self._job and (frame is not self._asked[0] or (request, paused) != self._asked[1:]):
            self._asked, self._job = (frame, request, paused), self.thread.read(lambda: self._take(request))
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
            self.thread.say(f"That could not be inspected: {self._faults.note(error)}", is_fault=True)

    def _take(self, request: SampleRequest) -> Sample:
        sim, sample = self.thread.sim, Sample(self.thread.frame.tick, dict(self._fixed))
        entity, inside = (
            each if each and each in sim.world else None for each in (request.selected, request.first_person)
        )
        view = WorldView(sim, entity, request.focus, inside, self.thread.paused)
        self._kept = {name: self._kept.get(name, {}) for name in all_overlays() if name in request.overlays}
        sample.canvases |= {name: self._draw(name, view) for name in self._kept}
        cursors = sample.canvases[_CURSORS] = self._canvas()
        outline_selected(view, cursors)
        if request.pointer:
            outline_pointed(cursors, sim.terrain, *request.pointer)
        if entity is not None and request.toggled is not None:
            sample.report = report(view, entity, request.toggled, self._faults)
        if request.window:
            sample.lanes = self._lanes_of(request.selected, *request.window)
        if request.player is not None:
            sample.vitals = vitals_of(sim, request.player)
        return sample

    def _canvas(self) -> Canvas:
        return Canvas(self.thread.sim.terrain.origin, self.thread.frame.poses.drifts_of)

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
        thread, (whose, tick, _) = self.thread, self._lanes
        if whose != entity or thread.paused or not (thread.is_running and 0 <= thread.sim.tick - tick < _LANE_TICKS):
            self._lanes = (entity, thread.sim.tick, lanes_of(thread.sim, entity, first, last + _LANE_TICKS))
        return self._lanes[2]
