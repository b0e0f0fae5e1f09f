"""All the state that can affect a later tick. It follows from the declarations, with no code for each."""

import functools
import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from ..declarations.structs import Cache, Resource, Struct
from ..errors import InputError
from ..threading.locking import locked
from ..world import World
from .compression import bytes_of
from .objects import Encoder
from .sets import deep_copy


@dataclass
class Snapshot:
    """A copy of a world between two ticks. Keys are paths such as `component/Position`.

    A component has a record for each row that holds it, and `present` says which those are.
    """

    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    classes: dict[str, Any] = field(default_factory=dict)  # of each component, queue and resource
    definitions: Any = None  # what its numbers refer to, for whoever restores it

    @property
    def tick(self) -> int:
        return self.values["resource/Clock/tick"]

    def digest(self) -> str:
        """The state hash."""
        return self._hash(hashlib.sha256).hex()

    def checksum(self) -> int:
        """The same in 64 bits, many times faster."""
        return int.from_bytes(self._hash(xxhash.xxh3_64), "little")

    def _hash(self, algorithm: Callable[..., Any]) -> bytes:
        # A resource is made when it is first asked for, so one that is as new counts as none.
        whole = algorithm()
        for group, digest in sorted(self._hashes(algorithm).items()):
            if not group.startswith("resource/") or digest != _blank_hash(self.classes[group], algorithm):
                whole.update(group.encode() + digest)
        return whole.digest()

    def _hashes(self, algorithm: Callable[..., Any]) -> dict[str, bytes]:
        groups: dict[str, dict[str, Any]] = {}
        for key, value in (*self.values.items(), *self.arrays.items()):
            groups.setdefault(group_of(key), {})[key] = value
        hashes = {}
        for group, members in groups.items():
            hashed = algorithm()
            for key, value in sorted(members.items()):
                if key in self.arrays:
                    hashed.update(f"{key}{value.shape}".encode())
                    hashed.update(bytes_of(value).data)
                else:
                    text = value if type(value) in (int, float) else json.dumps(Encoder(strict=False).encode(value))
                    hashed.update(f"{key}={text};".encode())
            hashes[group] = hashed.digest()
        return hashes

    def _keep(self, group: str, layout: Any) -> str:
        key = f"{group}/{layout.name}"
        if self.classes.setdefault(key, layout.cls) is not layout.cls:
            raise InputError(f"two classes called {layout.cls.__name__} are in use; rename one")
        return key


@functools.lru_cache(maxsize=4096)
def group_of(key: str) -> str:
    """The component, queue or resource that a key belongs to."""
    return "/".join(key.split("/")[:2])


@locked
def take(world: World, copied: bool = True) -> Snapshot:
    """Capture a world. Without `copied`, the snapshot shares memory with it and is good only until it changes."""
    snapshot, storage = Snapshot(), world.storage
    for slot, table in storage.used.items():
        if len(rows := storage.rows(frozenset([slot]))):
            key, first, last = snapshot._keep("component", table.layout), rows[0], rows[-1] + 1
            together = last - first == len(rows)
            snapshot.arrays[key] = table.records[first:last] if together else table.raw[rows].view(table.layout.dtype)
            snapshot.arrays[f"{key}/present"] = table.present[: storage.count]
    for queue in world.contexts[0].queues.values():
        if queue.words[0] or len(queue.last_tick):
            key = snapshot._keep("queue", queue.layout)
            snapshot.arrays[key] = queue.waiting
            snapshot.arrays[f"{key}/last_tick"] = queue.last_tick
    for resource in saved_resources(world):
        _take_struct(snapshot, snapshot._keep("resource", resource.__layout__), resource)
    # esper can be used directly, and the rows only catch up with it in the next tick.
    alive, stored = world.esper.entities.keys(), storage.row_of.keys()
    in_step = alive == stored
    snapshot.values["last_id"] = world.esper.ids.last
    snapshot.values["without_rows"] = [] if in_step else sorted(alive - stored)
    snapshot.values["deleted"] = [] if in_step else sorted(stored - alive)
    snapshot.values["doomed"] = sorted(world.esper.doomed)
    snapshot.values["objects"] = world.esper.objects()
    if copied:
        snapshot.arrays = {key: _copy(array) for key, array in snapshot.arrays.items()}
        snapshot.values = copy_values(snapshot.values)
    return snapshot


@locked
def restore(world: World, snapshot: Snapshot) -> None:
    """Put a world back as it was. Its systems and listeners stay as they are."""
    storage, arrays, values = world.storage, snapshot.arrays, copy_values(snapshot.values)
    ids = arrays["component/Identity"]["id"].tolist() if "component/Identity" in arrays else []
    if world.broken:
        world.discard_leftovers()
    world.broken = "a restore"
    world.esper.reset(ids + values["without_rows"], values["objects"], values["last_id"])
    world.esper.delete(values["deleted"])
    world.esper.doomed.update(values["doomed"])
    world._census = (-1, -1)  # so that it looks
    storage.clear()
    storage.watch.forget()
    everyone = storage.append(ids)
    for queue in world.contexts[0].queues.values():
        queue.last_tick = queue.take()[:0]
    for key, cls in snapshot.classes.items():
        if key.startswith("component/"):
            rows = everyone if len(arrays[key]) == len(ids) else np.flatnonzero(arrays[f"{key}/present"])
            storage.write(cls.__layout__, rows, arrays[key])
        elif key.startswith("queue/"):
            world.queue(cls).append(arrays[key])
            world.queue(cls).last_tick = _copy(arrays[f"{key}/last_tick"])
        else:
            _restore_struct(arrays, values, key, world.resource(cls), world)
    for resource in saved_resources(world):
        if type(resource) not in snapshot.classes.values() and blank_of(type(resource)):
            world.provide(type(resource)())
    for resource in list(world.contexts[0].resources.values()):
        resource.rows_moved()
        resource.restored(world)
    world.broken = ""


def copy_values(values: dict[str, Any]) -> dict[str, Any]:
    try:
        return deep_copy(values)
    except TypeError as error:
        raise InputError(f"a plain object or a resource holds something that cannot be copied: {error}") from None


@functools.cache
def blank_of(cls: Any) -> Snapshot | None:
    """The state of a new resource, if one can be made with no arguments."""
    try:
        resource = cls()
    except TypeError:
        return None
    return state_of(resource)


def state_of(resource: Resource) -> Snapshot:
    snapshot = Snapshot()
    _take_struct(snapshot, snapshot._keep("resource", resource.__layout__), resource)
    return snapshot


@functools.cache
def _blank_hash(cls: Any, algorithm: Callable[..., Any]) -> bytes | None:
    return next(iter(blank._hashes(algorithm).values()), None) if (blank := blank_of(cls)) else None


def saved_resources(world: World) -> list[Resource]:
    return [resource for resource in world.contexts[0].resources.values() if not isinstance(resource, Cache)]


def saved_fields(struct: Struct | type[Struct]) -> list[str]:
    return [name for name in struct.__layout__.hints if name not in struct.derived]


def _take_struct(snapshot: Snapshot, key: str, struct: Struct) -> None:
    for name in saved_fields(struct):
        value = getattr(struct, name)
        if isinstance(value, Struct):
            _take_struct(snapshot, f"{key}/{name}", value)
        elif isinstance(value, np.ndarray) and name in struct.__layout__.words:
            filled = getattr(struct, struct.filled[name]) if name in struct.filled else None
            snapshot.arrays[f"{key}/{name}"] = value[:filled]
        else:
            snapshot.values[f"{key}/{name}"] = value


def _restore_struct(arrays: dict[str, Any], values: dict[str, Any], key: str, struct: Struct, world: World) -> None:
    for name in saved_fields(struct):
        path, current = f"{key}/{name}", getattr(struct, name)
        if isinstance(current, Struct):
            _restore_struct(arrays, values, path, current, world)
            current.restored(world)
        elif path not in arrays:
            setattr(struct, name, values[path])
        elif name in struct.filled and len(arrays[path]) <= len(current):
            current[: len(arrays[path])] = arrays[path]
        else:
            setattr(struct, name, _copy(arrays[path]))


def _copy(array: NDArray[Any]) -> NDArray[Any]:
    return array.view(f"V{array.itemsize}").copy().view(array.dtype)
