"""A simulation's past, as snapshots and the inputs between them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...components import TICKS_PER_SECOND
from ...ecs import InputError, System
from ...ecs.declarations.fields import whole
from ...ecs.proxy import DeadEntityError
from ...ecs.snapshot import capture
from ...ecs.snapshot.compression import Pool
from ...ecs.snapshot.serialize import Frozen
from ...ecs.threading.locking import locked
from ...mobs import Library
from ...mobs.explain.explanation import running_behaviours
from ..engine import Engine
from .inputs import Input
from .journal import Journal, Lane

FIVE_MINUTES = 5 * 60 * TICKS_PER_SECOND
KEYFRAME_TICKS = 100
RUSH = 64  # orders between two ticks. For the rest, one snapshot is cheaper than two checksums each
# Every edit raises the terrain's revision, so a checksum need not read the blocks themselves.
_BULK = ("resource/Terrain/states/", "resource/Terrain/light/", "resource/Terrain/sky")
# Roughly what Python spends on each, in bytes.
_PER_TICK, _PER_ARRAY, _PER_OBJECT = 120, 400, 500


class ReplayError(InputError):
    """Running the same ticks again gave another state."""


@dataclass(frozen=True)
class Keyframe:
    state: Frozen
    library: Library
    systems: tuple[System, ...]
    inputs: int  # how many of its tick's inputs it holds already
    forced: bool  # it holds a change that no input does, so there is no way round it


class History:
    """A simulation's past, from `sim.keep_history()`: a snapshot every 100 ticks, and the orders between them.

    The state at a tick is as the next tick found it, with all that was done to it in between.

    Attributes:
        last: The latest tick that it holds.

    Example:
        history = sim.keep_history()
        sim.step(100)
        history.seek(40)
        sim.hurt(sheep, 2)  # Ticks 41 to 100 are dropped, and the run goes on from here.
    """

    def __init__(self, engine: Engine, give: Callable[[Input], None], ticks: int | None, megabytes: float) -> None:
        engine.require_pause("begin a history")
        engine.world.require_whole()
        self.engine, self._give_order, self.ticks, self.limit = engine, give, ticks, megabytes * 2**20
        self.lock = engine.world.lock
        self.replaying = False  # a seek is running ticks again
        self.pool = Pool()
        self._busy, self._unweighed = False, 0
        self._was_heard = False  # Listeners have run, and may have changed the world.
        self.restart()

    @staticmethod
    def check_limits(ticks: int | None, megabytes: float) -> None:
        if not ((ticks is None or ticks >= 0) and megabytes > 0):
            raise InputError(f"ticks must be 0 or more and megabytes more than 0, not {ticks} and {megabytes}")

    def restart(self) -> None:
        """Forget everything, and begin again from the present state."""
        self.began = self.last = self._tick = self.engine.tick  # `first` moves on from `began` as old ticks are let go
        self.keyframes: dict[int, Keyframe] = {}
        self.logged: dict[int, list[Input]] = {}
        self.checksums: dict[int, int] = {}  # of the state as each tick ended
        self.journal = Journal()
        self._settle()
        self._keep(forced=True)

    @property
    def first(self) -> int:
        """The earliest tick that it still holds."""
        return min(self.keyframes)

    @property
    def lost_start(self) -> str:
        """A sentence that says so, if the oldest ticks have been let go."""
        if self.first == self.began:
            return ""
        return f"The start of the run is no longer in the history, which now begins at tick {self.first:,}."

    @property
    def rewound(self) -> bool:
        """Whether there is a future. Steps follow it, until something is changed."""
        return self._tick < self.last

    @property
    def is_torn(self) -> bool:
        """Whether a tick has raised an error half way. A seek mends that."""
        return bool(self.engine.world.broken)

    @property
    def is_busy(self) -> bool:
        """Whether an order now would be part of a tick, or of another order."""
        return self._busy or self.engine.world.ticking

    @property
    def megabytes(self) -> float:
        """Roughly how much memory it takes."""
        states = [keyframe.state for keyframe in self.keyframes.values()]
        size = sum(_PER_ARRAY * len(s.arrays) + _PER_OBJECT * len(s.values["objects"]) for s in states)
        size += _PER_TICK * len(self.checksums)
        size += sum(entry.size for entries in self.logged.values() for entry in entries)
        return (size + self.pool.size + self.journal.size) / 2**20

    @locked
    def inputs(self, first: int | None = None, last: int | None = None) -> list[Input]:
        """The orders that were given from tick `first` to tick `last`, both included, and by default all of them."""
        first, last = self._within(first, last)
        return [entry for tick, entries in self.logged.items() if first <= tick <= last for entry in entries]

    @locked
    def lane(self, entity: int, first: int | None = None, last: int | None = None) -> Lane:
        """What an entity did and underwent. It need not be in the world now.

        Args:
            entity: Its id.
            first: The first tick of interest. By default it is the history's first.
            last: The last, which is included.

        Returns:
            The `spans` of the behaviours that it ran, and the `moments` of the events that name it.
        """
        first, last = self._within(first, last)
        running = running_behaviours(self.engine.spawner, entity) if entity in self.engine.world else []
        lane = self.journal.lane(entity, self.first, self.last, running)
        spans = [span for span in lane.spans if span.start <= last and (span.end is None or span.end >= first)]
        return Lane(spans, [moment for moment in lane.moments if first <= moment.tick <= last])

    def _within(self, first: int | None, last: int | None) -> tuple[int, int]:
        return self.first if first is None else first, self.last if last is None else last

    # Keeping

    def tick(self) -> None:
        """Run one tick and keep it, or follow the future if there is one. `notice` must come before the first."""
        world = self.engine.world
        if self._was_heard:
            self.notice()
        if self.rewound:
            return self._replay(self._tick + 1, check_each=True)
        self._run_tick()
        self.last = self._tick
        self.checksums[self.last] = self._settle()
        self.journal.note(world)
        if self.last % KEYFRAME_TICKS == 0:
            self._keep(forced=False)
        if world.is_heard and not world.muted:
            with world.esper:
                world.tell_listeners()
            self._was_heard = True

    @contextmanager
    def logging(self, entry: Input | None) -> Iterator[None]:
        """Note an order that is carried out inside the block. What a failed one leaves behind is noticed later."""
        if is_rush := self._is_in_a_rush():
            self._expected = (-1, *self._expected[1:])  # No state has this checksum, so a snapshot will follow.
        else:
            self.notice()
        self._busy, before = True, self._expected
        try:
            yield
        finally:
            self._busy = False
        if entry and (is_rush or self._settle() != before[0]):
            self.branch()
            self.logged.setdefault(entry.tick, []).append(entry)

    def _is_in_a_rush(self) -> bool:
        is_steady = self.engine.tick == self._tick and not self.rewound
        return is_steady and len(self.logged.get(self._tick, ())) >= RUSH

    def notice(self) -> None:
        """Take a snapshot if anything has changed the world unseen.

        Half a tick is not kept, nor is a number that the engine refuses: a seek undoes both.
        """
        if self.is_torn or self.engine.world.ticking:
            return
        self.engine.world.storage.watch.look(forget=False)
        before, self._was_heard = self._expected, False
        self._settle()
        if self.engine.tick != self._tick:
            self.restart()
        elif self._expected != before:
            self.branch()
            self._keep(forced=True)

    @locked
    def branch(self) -> None:
        """After a seek, drop the future and go on from here. Any change to the world does so too."""
        if self.rewound:
            self.last = self._tick
            self._forget_outside(self.first)

    def _settle(self) -> int:
        """Accept the world as it is, so that only later changes are noticed. Returns its checksum."""
        state = capture.take(self.engine.world, copied=False)
        state.arrays = {key: array for key, array in state.arrays.items() if not key.startswith(_BULK)}
        self._expected = (state.checksum(), self.engine.library, self.engine.systems)
        return self._expected[0]

    def _run_tick(self) -> None:
        world = self.engine.world
        muted, world.muted = world.muted, True
        try:
            self.engine.schedule.tick()
        finally:
            world.muted = muted
        self._tick = self.engine.tick

    def keyframe(self, inputs: int, forced: bool) -> Keyframe:
        """Of the world as it is."""
        state = capture.take(self.engine.world, copied=False)
        frozen = Frozen.of(replace(state, values=capture.copy_values(state.values)), self.pool)
        return Keyframe(frozen, self.engine.library, self.engine.systems, inputs, forced)

    def _keep(self, forced: bool) -> None:
        self.keyframes[self._tick] = self.keyframe(len(self.logged.get(self._tick, ())), forced)
        self._unweighed += 1
        if not forced or self._unweighed > len(self.keyframes) // 32:  # Weighing goes over them all.
            self._unweighed = 0
            self._make_room()

    def _make_room(self) -> None:
        """Past the cap, seeks get slower before the history gets shorter."""
        if self.ticks is not None:
            self._forget_outside(max((t for t in self.keyframes if t <= self._needed_from), default=self.first))
        while self.megabytes * 2**20 > self.limit:
            ticks = sorted(self.keyframes)
            gaps = [(after - before, t) for before, t, after in zip(ticks, ticks[1:], ticks[2:], strict=False)]
            if spare := [gap for gap in gaps if not self.keyframes[gap[1]].forced]:
                del self.keyframes[min(spare)[1]]
            elif self.ticks is not None and len(ticks) > 1 and ticks[1] <= self._tick:
                self._forget_outside(ticks[1])
            else:
                return

    @property
    def _needed_from(self) -> int:
        return min(self.last - (self.ticks or 0), self._tick)

    def _forget_outside(self, first: int) -> None:
        for by_tick in (self.keyframes, self.logged, self.checksums):
            for tick in [tick for tick in by_tick if not first <= tick <= self.last]:
                del by_tick[tick]
        self.journal.keep(first + 1, self.last)

    # Going back

    @locked
    def seek(self, tick: int) -> None:
        """Put the world exactly as it was at a tick. This also mends a world that an error left half way through one.

        Systems run again for the ticks since the nearest snapshot, and listeners hear nothing of those. Plain objects
        are made anew, so get them again afterwards.

        Args:
            tick: From `first` to `last`.

        Raises:
            InputError: The history has no such tick, or a system called this.
            ReplayError: A tick came out otherwise than before. The world then stands at the snapshot before it.
        """
        self.engine.require_pause("seek")
        is_sound, systems, known_systems = self._is_sound(), self.engine.systems, self._expected[2]
        if is_sound:
            self.notice()
        if not self.first <= (tick := whole(tick)) <= self.last:
            raise InputError(f"the history runs from tick {self.first} to {self.last}, and has no tick {tick}")
        start = max(at for at in self.keyframes if at <= tick)
        self.replaying = True
        try:
            if not is_sound or not start <= self._tick <= tick:
                self.go_to_keyframe(start)
            self._replay(tick, check_each=False)
        finally:
            self.replaying = False
        if not is_sound and systems != known_systems:  # A faulty system was taken out or mended, and stays so.
            self.engine.arrange_systems(systems)

    def _is_sound(self) -> bool:
        try:
            self.engine.world.storage.watch.look(forget=False)
        except InputError:
            return False
        return not self.is_torn

    def run_afresh(self) -> None:
        """Make it replay here, though ticks come out differently. It passes through every snapshot, as it was."""
        self.keyframes = {tick: replace(keyframe, forced=True) for tick, keyframe in self.keyframes.items()}
        self.replaying = True
        try:
            self.go_to_keyframe(self.first)
            while self._tick < self.last:
                self._run_tick()
                self.checksums[self._tick] = self._settle()
                if self._tick in self.keyframes:
                    self.go_to_keyframe(self._tick)
                elif self._tick in self.logged:
                    self.logged[self._tick] = [entry for entry in self.logged[self._tick] if self._still_works(entry)]
            self.go_to_keyframe(self.first)
        finally:
            self.replaying = False

    def _still_works(self, entry: Input) -> bool:
        """An order may be for a mob that has died sooner this time."""
        try:
            self._give([entry])
        except (InputError, DeadEntityError):
            return False
        return True

    def go_to_keyframe(self, tick: int) -> None:
        keyframe = self.keyframes[tick]
        self.engine.put_back(replace(keyframe.state.thaw(), definitions=keyframe.library))
        self.engine.arrange_systems(keyframe.systems)
        self._tick = tick
        self._give(self.logged.get(tick, [])[keyframe.inputs :])
        self._settle()

    def _replay(self, until: int, check_each: bool) -> None:
        while self._tick < until:
            self._run_tick()
            tick = self._tick
            if (check_each or tick == until) and self._settle() != self.checksums[tick]:
                self.go_to_keyframe(max(at for at in self.keyframes if at <= tick))
                raise ReplayError(
                    f"tick {tick} did not come out as it did before. A system has changed, or keeps state outside"
                    " components and resources, or draws random numbers of its own"
                )
            if tick in self.keyframes and self.keyframes[tick].forced:
                self.go_to_keyframe(tick)
            elif tick in self.logged:
                self._give(self.logged[tick])
                if tick == until:
                    self._settle()
            if tick % KEYFRAME_TICKS == 0 and tick not in self.keyframes and check_each:
                self._keep(forced=False)

    def _give(self, inputs: list[Input]) -> None:
        self._busy = True
        try:
            for entry in inputs:
                self._give_order(entry)
        finally:
            self._busy = False
