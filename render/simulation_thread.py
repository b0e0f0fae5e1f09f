"""Runs a simulation for the viewer. Once its thread has started, no other thread touches the world."""

import contextlib
import queue
import statistics
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..app import Simulation
from ..app.saves.history import ReplayError
from ..components import TICKS_PER_SECOND
from ..ecs import DeadEntityError, InputError, Phase, System, World
from .frame import Frame, take_frame
from .reports.faults import users_traceback
from .reports.profiling import Profile

T = TypeVar("T")

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64)
LATEST = 2**62  # to seek: later than any tick
_SWITCH_INTERVAL = 0.0005  # seconds; Python's default lets a busy tick hold up a frame many times over
_MOST_LAG = 0.1  # seconds of ticks that are made up for after a stall


class StatusMessage(NamedTuple):
    text: str
    is_fault: bool
    given_at: float


class SimulationThread:
    """Publishes a `frame` for each tick, and runs jobs between ticks. Before `start`, jobs run at once."""

    def __init__(self, sim: Simulation) -> None:
        self.sim = sim
        self.paused = False
        self.speed: float = 1
        self.last_tick: int | None = None  # it goes no further by itself
        self.selected: int | None = None
        self.error = self.traceback = ""
        self.notices: deque[StatusMessage] = deque(maxlen=4)
        self.edits: deque[NDArray[np.bool_]] = deque()  # the chunks that each action edited, until a frame takes them
        self.profile: Profile | None = None  # kept up while there is one
        self.tick_seconds = 0.0
        self.busy_since: float | None = None  # when the job in hand began
        self.frame = take_frame(sim, None)
        self.span = (sim.history.first, sim.history.last) if sim.history else None  # the ticks that can be sought
        self.seeking: int | None = None  # the tick that it is on its way to
        self._earlier: Frame | None = None
        self._shown = (self.frame, 0.0)
        self._due = 0.0
        self._users_history = sim.history
        self._timings: deque[float] = deque(maxlen=15)
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._switch_interval = sys.getswitchinterval()

        def viewer(world: World) -> None:
            if not sim.replaying:
                self._earlier = self.frame
                self._publish(time.perf_counter())
                if profile := self.profile:
                    profile.note(sim.tick, sim.schedule.seconds())

        self._system = System(viewer, Phase.RENDER)
        sim.add_system(self._system)

    def start(self) -> None:
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._due = time.perf_counter()
        self._thread = threading.Thread(target=self._run, name="mobkit-tick", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Finish the jobs in hand, and leave the simulation as it would be had nobody watched."""
        if self._thread:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None
            sys.setswitchinterval(self._switch_interval)
        self.sim.remove_system(self._system)
        self.sim.history = self._users_history

    @property
    def is_running(self) -> bool:
        """Whether the world has a thread of its own, paused or not."""
        return self._thread is not None

    @property
    def is_rewound(self) -> bool:
        return self.seeking is not None or (self.span is not None and self.frame.tick < self.span[1])

    @property
    def finished(self) -> bool:
        return self.last_tick is not None and self.frame.tick >= self.last_tick

    def showing(self) -> tuple[Frame, float]:
        """The latest frame, and how far its motion has got: 0 is the tick before, and 1 its own."""
        frame, since = self._shown
        elapsed = (time.perf_counter() - since) / max(self._interval, self.tick_seconds)
        return frame, min(elapsed, 1) if self._thread else 1

    def read(self, job: Callable[[], T]) -> Future[T]:
        """Run a function between ticks, for its result."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

        self._submit(run)
        return future

    def act(self, action: Callable[[], object], shows: bool = True) -> None:
        """Run a function between ticks, and show what it changed even while paused. A refusal becomes a notice."""

        def run() -> None:
            terrain = self.sim.terrain
            revision = terrain.revision
            try:
                action()
            except (InputError, DeadEntityError) as error:
                self.say(str(error), is_fault=True)
            if terrain.revision > revision:
                self.edits.append(terrain.edited > revision)
            if shows:
                self._publish(self._shown[1])

        self._submit(run)

    def say(self, text: str, is_fault: bool = False) -> None:
        if self.notices and self.notices[-1].text == text:
            self.notices.pop()
        self.notices.append(StatusMessage(text, is_fault, time.monotonic()))

    def select(self, entity: int | None) -> None:
        self.selected = entity
        self.act(lambda: None)

    def toggle_pause(self) -> None:
        self.error, self.paused = "", not self.paused
        self._submit(lambda: None)  # wakes the thread

    def step(self) -> None:
        """Pause, one tick on."""
        self.error, self.paused = "", True
        self._submit(self._tick)

    def seek(self, tick: int) -> None:
        """Pause at a tick of the history, or the nearest. Of several that wait, only the last is gone to."""
        if not self.span:
            self.say("No history is being kept. The timeline has a button for that.")
            return
        self.error, self.paused, self.seeking = "", True, min(max(tick, self.span[0]), self.span[1])
        self._submit(self._seek)

    def skip(self, ticks: int) -> None:
        self.seek((self.frame.tick if self.seeking is None else self.seeking) + ticks)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]

    @property
    def _interval(self) -> float:
        return 1 / (TICKS_PER_SECOND * self.speed)

    def _submit(self, job: Callable[[], object]) -> None:
        if self._thread:
            self._jobs.put(job)
        else:
            job()

    def _publish(self, since: float) -> None:
        self.frame = take_frame(self.sim, self._earlier)
        self._shown = (self.frame, since)
        if history := self.sim.history:
            self.span = (history.first, max(history.last, self.sim.tick))

    def _seek(self) -> None:
        if (tick := self.seeking) is not None:
            try:
                self._go_to(tick)
            finally:
                if self.seeking == tick:
                    self.seeking = None

    def _go_to(self, tick: int) -> None:
        if history := self.sim.history:
            try:
                history.seek(min(max(tick, history.first), history.last))
            except ReplayError as error:
                self._go_live(error)
            finally:
                self._earlier = None
                self._publish(0.0)

    def _go_live(self, error: ReplayError) -> None:
        if history := self.sim.history:
            history.branch()
        self.say(f"The world goes on afresh from tick {self.sim.tick:,}, since {error}.", is_fault=True)

    def _mend(self) -> None:
        """Half a tick is no state to look at, or to go on from."""
        if (history := self.sim.history) and history.is_torn:
            tick = min(self.sim.tick, history.last)
            # A system that fails on something outside the world fails again in the ticks that lead back here.
            with contextlib.suppress(Exception, SystemExit):
                self._go_to(tick)
            if history.is_torn:
                self._go_to(max(at for at in history.keyframes if at <= tick))
                self.say(f"Earlier ticks now fail too, so the world is back at tick {self.sim.tick:,}.", is_fault=True)

    def _tick(self) -> None:
        sim, start, history = self.sim, time.perf_counter(), self.sim.history
        replays = history is not None and history.rewound
        try:
            sim.step(1)
        except ReplayError as error:
            self._go_live(error)
            self._go_to(sim.tick)
        except (Exception, SystemExit):
            self._mend()
            raise
        if replays and sim.recording and history and not history.rewound:
            self.paused = True
            self.say("The recording ends here. Space lets the world go on.")
        end = time.perf_counter()
        self._timings.append(end - start)
        self.tick_seconds = statistics.median(self._timings)
        self._due = min(max(self._due, start - _MOST_LAG), start) + self._interval

    def _run(self) -> None:
        while job := self._next_job():
            self.busy_since = time.monotonic()
            try:
                job()
            except (Exception, SystemExit) as error:
                self.paused, self.traceback = True, users_traceback(error)
                self.error = "".join(traceback.format_exception_only(error)).strip()
                traceback.print_exc()
            self.busy_since = None

    def _next_job(self) -> Callable[[], object] | None:
        """Wait for a job or for the next tick, whichever comes first. None means stop."""
        try:
            if self.paused or self.finished:
                job = self._jobs.get()
                self._due = max(self._due, time.perf_counter())
                return job
            return self._jobs.get(timeout=max(self._due - time.perf_counter(), 0))
        except queue.Empty:
            return (lambda: None) if self.paused else self._tick
