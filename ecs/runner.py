"""Runs one system in one world: finds its rows, gathers its arguments and shares the rows among threads."""

from typing import Any

from .declarations.structs import Resource
from .entity import Entity
from .jit.annotations import Column
from .jit.checks.doubt import count_doubts
from .jit.fingerprint import is_ours
from .jit.reports import warn_of_randomness
from .queues import Events, Requests
from .storage import NO_ROWS
from .system import Rows, System
from .threading.context import ThreadContext
from .threading.pool import run_side_by_side
from .user_writes import blaming, writes_of
from .world import World

# Handing work to a thread takes about as long as a light system spends on this many rows.
ROWS_PER_THREAD = 1024


class Runner:
    """A system bound to a world. Its arguments are kept until rows change."""

    def __init__(self, system: System, world: World) -> None:
        self.system, self.world = system, world
        self.seconds = 0.0
        self._version = self._provided = self._doubts = -1
        self._calls: list[list[Any]] = []
        self._fixed: list[list[Any]] = []
        self._row_places = [place for place, (sort, _) in enumerate(system.needs) if sort == Rows]
        self._columns = [(place, cls) for place, (sort, cls) in enumerate(system.needs) if sort is Column]
        self._is_users = not is_ours(getattr(system.function, "processor", system.function))
        self._writes = writes_of([system.function]) if system.is_compiled else {}
        self._prepared: Any = None  # the code of a user's system, as it was last checked
        if self._is_users and not system.is_compiled:
            warn_of_randomness(system.function)
        self._can_ask = self._is_users and any(sort in (Entity, World) for sort, _ in system.needs)
        self._has_rows = bool(self._row_places)
        self._inboxes = [
            (place, world.queue(cls), sort is Requests)
            for place, (sort, cls) in enumerate(system.needs)
            if sort is Events or sort is Requests
        ]
        for sort, cls in system.needs:
            if sort is Resource:
                world.resource(cls)
            elif sort is Entity:
                world.view(cls)

    @property
    def has_work(self) -> bool:
        """False if the system is about rows, and there are none for it."""
        return not self._has_rows or len(self.system.rows(self.world)) > 0

    def prepare(self) -> None:
        """Compile a user's system, and again whenever one of its constants has changed."""
        kernel = self.system.kernel
        if self._prepared is not kernel.up_to_date:
            self.world.storage.watch.check_names(kernel.access)
            self._prepared, self._version = kernel.compiled, -1

    def run(self) -> bool:
        """Run the system, unless it has neither rows nor anything in its queues. Says whether it ran."""
        world, system = self.world, self.system
        if self._inboxes and not self._has_rows:
            for _, queue, takes in self._inboxes:
                if queue.words[0] if takes else len(queue.last_tick):
                    break
            else:
                return False
        if self._is_users and system.is_compiled:
            self.prepare()
        elif self._is_users:
            for _, cls in self._columns:
                world.storage.lend(cls.__layout__)
        if self._version != world.storage.version:
            world.sync()
            self._version = world.storage.version
            self._calls = self._gather()
        if not self._calls:
            return False
        for place, queue, takes in self._inboxes:
            records = queue.take() if takes else queue.last_tick
            for call in self._calls:
                call[place] = records
        world.clock.stream = system.stream
        function = system.kernel.entry_point if system.is_compiled else system.function
        if self._is_users and not system.is_compiled:
            self._run_watched(function)
        elif len(self._calls) == 1:
            function(*self._calls[0])
        else:
            self._run_on_threads(function)
        if self._writes or self._can_ask:
            self._check_what_it_wrote()
        return True

    def _check_what_it_wrote(self) -> None:
        watch, writes = self.world.storage.watch, self._writes
        earlier, self._doubts = self._doubts, count_doubts()
        if earlier == self._doubts and self.system.kernel.checked:
            writes = {cls: fields for cls, fields in writes.items() if cls in watch.guarded}
        if writes or self._can_ask:
            with blaming(f"the system {self.system.name}", [self.system.kernel.access] if self._prepared else []):
                watch.check(writes)
                watch.check_requests()

    def _run_watched(self, function: Any) -> None:
        watch = self.world.storage.watch
        was_running, watch.is_user_running = watch.is_user_running, True
        try:
            function(*self._calls[0])
        finally:
            watch.is_user_running = was_running
        with blaming(f"the system {self.system.name}"):
            watch.look(forget=not was_running)

    def _run_on_threads(self, function: Any) -> None:
        run_side_by_side(function, self._calls)
        # Chunks follow each other, so context after context is the order that one thread would have given.
        first, *rest = self.world.contexts
        for context in rest:
            for slot, queue in context.queues.items():
                if queue.words[0]:
                    first.queues[slot].append(queue.take())

    def _gather(self) -> list[list[Any]]:
        """A call for each thread. A birth or a death changes only the rows and the columns in it."""
        world = self.world
        rows = self.system.rows(world) if self._has_rows else NO_ROWS
        if self._has_rows and not len(rows):
            return []
        if self._provided != world.provided:
            self._provided = world.provided
            contexts = world.contexts if self.system.threads and self.system.is_compiled else world.contexts[:1]
            self._fixed = [
                [self._argument(sort, cls, context) for sort, cls in self.system.needs] for context in contexts
            ]
        races = self.system.kernel.access.races_itself if self._prepared else False
        races |= self.system.phase in world.storage.watch.one_thread and not self._is_users
        calls = self._fixed[: 1 if races else max(len(rows) // ROWS_PER_THREAD, 1)]
        for part, call in enumerate(calls):
            for place in self._row_places:
                call[place] = rows[len(rows) * part // len(calls) : len(rows) * (part + 1) // len(calls)]
            for place, cls in self._columns:
                call[place] = world.storage.column(cls)
        return calls

    def _argument(self, sort: Any, cls: Any, context: ThreadContext) -> Any:
        if sort is Entity:
            return cls(context if self.system.is_compiled else context.plain)
        return context.resources[cls] if sort is Resource else self.world
