"""The world: entities, their components, resources and queues."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .declarations import slots
from .declarations.records import layout_of
from .declarations.structs import Resource, Scratch
from .entity import NO_ROW, Clock, Entity, Removal, Removed, RowIndex, Spawned, index_rows, unindex_rows
from .errors import BrokenTickError
from .esper_world import EsperWorld
from .proxy import DeadEntityError, proxy_class
from .queues import Queue
from .storage import Slots, Storage
from .threading.context import ThreadContext
from .threading.locking import locked, refuse_in_hook

T = TypeVar("T")
R = TypeVar("R", bound=Resource)
View = TypeVar("View", bound=Entity)


@functools.lru_cache(1024)
def slots_of(*components: type) -> Slots:
    return frozenset(layout_of(component).slot for component in components)


class World:
    """Entities, with their components, resources and events. It is `sim.world`, and what a Python system asks for.

    An entity is a plain int, which is never used again. A component is an instance of a `@component` class, which
    is kept in a numpy array, or any other object. An id that is not in the world is a `KeyError`. `entity in world`
    asks whether it is, and `len(world)` is the number of rows. A behaviour, sensor or fact can only read the world.

    Attributes:
        clock: `clock.tick` is the number of ticks that have run.
        esper: Inside `with world.esper:`, this thread's calls of esper reach this world, and other threads wait.

    Example:
        world.get(sheep, Health).points = 5
        world.column(Position)["y"][world.rows(Position, Health)] += 1
    """

    def __init__(self, seed: int = 0, threads: int = 1) -> None:
        self.storage = Storage()
        self.lock = self.storage.lock
        self.esper = EsperWorld(self)
        self.contexts = [ThreadContext(self.storage) for _ in range(threads)]
        self.broken = ""  # what went wrong half way through a change, until a restore mends it
        self.provided = 0  # rises whenever a resource is added or replaced
        self.muted = False  # listeners hear nothing, as while old ticks are run again
        self._listeners: list[tuple[type, Callable[[Any], object]]] = []
        self._shape = self._synced = self._census = (0, 0)
        self._entities = self.view(Entity)
        self.clock = self.resource(Clock)
        self.clock.seed = (seed ^ (seed >> 32) * 0x9E3779B1) & 0xFFFFFFFF

    def __len__(self) -> int:
        return self.storage.count

    def __contains__(self, entity: int) -> bool:
        return entity in self.esper.entities

    @property
    def ticking(self) -> bool:
        """Whether a tick is half done. It is true in a system, and false in a listener."""
        return self.lock.is_mid_tick

    def require_whole(self) -> None:
        """Raise `BrokenTickError` if an error has left the world half way through a tick."""
        if self.broken:
            raise BrokenTickError(self.broken)

    # Entities

    @locked
    def create(self, *components: Any) -> int:
        """Make an entity that has these instances as its components, and return its id. For a mob, use `sim.spawn`."""
        declared = {type(c): layout_of(c).pack(c) for c in components if hasattr(c, "__layout__")}
        [entity] = self.create_many(1, declared)
        for cls in declared:
            self.storage.watch.doubt(layout_of(cls))
        self.add(entity, *(c for c in components if type(c) not in declared))
        return entity

    @locked
    def create_many(self, count: int, components: Mapping[type, NDArray[Any]]) -> list[int]:
        """Make entities in bulk, and return their ids.

        Args:
            count: How many.
            components: For each declared class, a numpy array of its records: one for all the entities, or one each.
        """
        refuse_in_hook()
        self._notice_esper()
        ids = self.esper.create(count)
        self.storage.append(ids, [(layout_of(cls), records) for cls, records in components.items()])
        self._announce(Spawned, ids)
        if self.ticking:
            self.sync()  # The system that is running may hand its views to a kernel.
        return ids

    @locked
    def remove(self, entity: int) -> None:
        """Take an entity out: at once between ticks, and as the tick ends during one."""
        if entity not in self:
            raise DeadEntityError(entity)
        self.emit(Removal(entity))
        if not self.ticking:
            self.flush_removals()

    def flush_removals(self) -> None:
        """Take out the entities that wait to be removed. The schedule calls this as each tick ends."""
        self._notice_esper()
        queue = self.queue(Removal)
        if queue.words[0] or self.esper.doomed:
            self._delete(sorted({*queue.take()["entity"].tolist(), *self.esper.doomed}))

    def _delete(self, ids: list[int]) -> None:
        self.esper.delete(ids)
        if stored := [entity for entity in ids if entity in self.storage.row_of]:
            self.sync()
            leaving, holes, movers = self.storage.plan_removal(stored)
            unindex_rows(self._entities, leaving + movers)
            self.storage.remove(stored, holes, movers)
            index_rows(self._entities, holes)
            for resource in self.contexts[0].resources.values():
                resource.rows_moved()
        self._announce(Removed, stored)

    def _announce(self, kind: type, ids: list[int]) -> None:
        self.queue(kind).append(np.array(ids, np.int64).view(layout_of(kind).dtype))
        self._census = (len(self.esper.entities), self.esper.ids.last)

    def _notice_esper(self) -> None:
        """Drop the rows of entities that were deleted through esper itself."""
        if self._census != (len(self.esper.entities), self.esper.ids.last):
            self._delete(sorted(self.storage.row_of.keys() - self.esper.entities.keys()))

    # Components

    @locked
    def add(self, entity: int, *components: Any) -> None:
        """Give an entity components, in place of any of the same class.

        Raises:
            InputError: A field of a declared component is out of its range.
            TypeError: A class was given, and not an instance.

        Example:
            world.add(sheep, Hunger(level=3))
        """
        refuse_in_hook()
        if entity not in self:
            raise DeadEntityError(entity)
        for component in components:
            if isinstance(component, type):
                raise TypeError(f"add an instance, such as {component.__name__}(), and not the class")
            if not hasattr(component, "__layout__"):
                with self.esper:
                    self.esper.attach(entity, type(component), component)
                continue
            if entity not in self.storage.row_of:
                self.storage.append([entity])
            self.storage.write(layout_of(component), [self.row(entity)], layout_of(component).pack(component))
            self.storage.watch.doubt(layout_of(component))

    @locked
    def discard(self, entity: int, component: type) -> None:
        """Take the component of a class away from an entity. If it has none, or is gone, nothing happens."""
        refuse_in_hook()
        if not self.has(entity, component):
            return
        if hasattr(component, "__layout__"):
            self.storage.erase(layout_of(component), [self.row(entity)])
        else:
            self.esper.detach(entity, component)

    def has(self, entity: int, component: type) -> bool:
        """Whether an entity is in the world, and has a component of this class."""
        if not hasattr(component, "__layout__"):
            return component in self.esper.entities.get(entity, ())
        with self.lock.briefly():
            row = self.storage.row_of.get(entity)
            return row is not None and bool(self.storage.table(layout_of(component)).present[row])

    def get(self, entity: int, component: type[T]) -> T:
        """An entity's component. Writing to its fields changes the world.

        A declared component comes as a proxy. That follows the entity when rows move, and raises `InputError` for NaN
        or a value out of range. A plain object comes as itself.

        Raises:
            KeyError: The entity is gone, or has no such component.
        """
        if hasattr(component, "__layout__"):
            return cast(T, proxy_class(layout_of(component))(self.storage, entity))
        if entity not in self:
            raise DeadEntityError(entity)
        return self.esper.entities[entity][component]

    @locked
    def components(self, entity: int) -> list[type]:
        """The classes of all that an entity has."""
        if entity not in self:
            raise DeadEntityError(entity)
        row = self.storage.row_of.get(entity)
        declared = [table.layout.cls for table in self.storage.used.values() if row is not None and table.present[row]]
        return [*declared, *self.esper.entities[entity]]

    # Rows. They move when entities are removed.

    def row(self, entity: int) -> int:
        """An entity's index in every column. It holds until the next removal, so keep ids and not rows."""
        try:
            return self.storage.row_of[entity]
        except KeyError:
            raise DeadEntityError(entity) from None

    def rows(self, *components: type, without: Iterable[type] = ()) -> NDArray[np.int32]:
        """The rising indices of the rows that have all of these declared components, and none of those `without`."""
        wanted, unwanted = slots_of(*components), slots_of(*without)
        with self.lock.briefly():
            return self.storage.rows(wanted, unwanted)

    def column(self, component: type) -> NDArray[Any]:
        """A declared component's records, as a numpy array that is indexed by row. Rows without it hold zeros.

        Writing to the array changes the world. It has the rows of this moment, and stays live through later spawns. A
        bad number in one of the engine's components is an `InputError` as the system ends, or at the next step.

        Example:
            world.column(Health)["points"][world.rows(Health, Burning)] -= 1
        """
        with self.lock.briefly():
            return self.storage.lend(layout_of(component)).records[: self.storage.count]

    def ids(self, *components: type) -> list[int]:
        """The entities that have all of these declared components, in the order of their rows."""
        wanted = slots_of(*components)
        with self.lock.briefly():
            return self.storage.ids[self.storage.rows(wanted)].tolist()

    def view(self, cls: type[View], entity: int | None = None) -> View:
        """An entity, or a column of them, to hand to a kernel."""
        refuse_in_hook()
        for resource in cls.__layout__.resources:
            self.resource(resource)
        if entity is not None:
            self.sync()
        return cls(self.contexts[0], NO_ROW if entity is None else self.row(entity))

    def sync(self) -> None:
        """Bring what kernels see up to date."""
        storage = self.storage
        if storage.watch.is_fresh and not self.ticking:
            storage.watch.look(forget=False)
        if self._synced == (storage.version, len(slots.placed)):
            return
        self._synced = (storage.version, len(slots.placed))
        capacity, declared = self._shape
        self._shape = (storage.capacity, len(slots.placed))
        for context in self.contexts:
            context.words[0] = storage.count
            if declared != len(slots.placed):
                context.refresh()
            if capacity != storage.capacity:
                for resource in context.resources.values():
                    resource.reserve(storage.capacity)
        if storage.indexed == 0:
            self.resource(RowIndex).first[:] = NO_ROW
        if storage.indexed < storage.count:
            index_rows(self._entities, np.arange(storage.indexed, storage.count))
            storage.indexed = storage.count

    # Resources

    def resource(self, cls: type[R]) -> R:
        """The world's instance of a `Resource` class. If it has none yet, one is made with no arguments."""
        if cls not in self.contexts[0].resources:
            self.provide(cls())
        return cast(R, self.contexts[0].resources[cls])

    @locked
    def provide(self, resource: Resource) -> None:
        """Make this the world's instance of its `Resource` class, in place of any other."""
        refuse_in_hook()
        for number, context in enumerate(self.contexts):
            if number and isinstance(resource, Scratch):
                resource = type(resource)()
            resource.reserve(self.storage.capacity)
            context.provide(resource)
        self.provided += 1
        self.storage.changed()

    # Events and requests

    def queue(self, kind: type) -> Queue:
        """The records of a class of event or request: those that are `waiting`, and the events of the `last_tick`."""
        return self.contexts[0].queue(layout_of(kind))

    @locked
    def emit(self, record: Any) -> None:
        """Queue an instance of an `@event` or `@request` class. A field that is out of range is an `InputError`.

        Listeners hear an event as the tick ends, and systems in the next. A request waits for the system that takes it.

        Example:
            world.emit(Damage(sheep, amount=2))
        """
        refuse_in_hook()
        self.queue(type(record)).append(layout_of(record).pack(record))

    def listen(self, kind: type[T], listener: Callable[[T], object]) -> None:
        """As `Simulation.on`: call a function with each event of a kind, in order, as the tick ends."""
        if getattr(getattr(kind, "__layout__", None), "role", None) != "event" or not isinstance(kind, type):
            raise TypeError(f"{kind!r} is not a class of event, such as mobkit.components.Died")
        self._listeners.append((kind, listener))

    def unlisten(self, listener: Callable[[Any], object]) -> None:
        """As `Simulation.off`: stop calling a listener."""
        self._listeners = [(kind, other) for kind, other in self._listeners if other != listener]

    @property
    def is_heard(self) -> bool:
        """Whether it has any listener."""
        return bool(self._listeners)

    def publish_events(self) -> None:
        """Make this tick's events those that listeners hear and systems read. The schedule calls this as it ends."""
        for queue in self.contexts[0].queues.values():
            if (queue.words[0] or len(queue.last_tick)) and queue.layout.role == "event":
                queue.last_tick = queue.take()

    def tell_listeners(self) -> None:
        """Every listener hears every event, even if one fails. The first error is raised when all have."""
        errors: list[Exception] = []
        # A listener may step or restore the world, which replaces the events.
        for kind, listener, events in [(kind, one, self.queue(kind).last_tick) for kind, one in self._listeners]:
            for stored in events:
                try:
                    listener(layout_of(kind).unpack(stored))
                except Exception as error:
                    errors.append(error)
        if errors:
            if others := len(errors) - 1:
                errors[0].add_note(f"Listeners failed {others} more times in this tick, last with {errors[-1]!r:.200}")
            raise errors[0]

    def discard_leftovers(self) -> None:
        """Drop what each thread was in the middle of: its queued records, and its scratch space."""
        for context in self.contexts[1:]:
            for queue in context.queues.values():
                queue.take()
        for cls in [cls for cls in self.contexts[0].resources if issubclass(cls, Scratch)]:
            self.provide(cls())
