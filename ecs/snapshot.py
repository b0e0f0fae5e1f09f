"""All the state that can affect a later tick. It follows from the declarations, with no code for each."""

import copy
import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from .errors import InputError
from .structs import Cache, Resource, Struct
from .world import World


@dataclass
class Snapshot:
    """A copy of a world between two ticks. Keys are paths such as `component/Position`."""

    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    classes: dict[str, Any] = field(default_factory=dict)  # of each component, queue and resource

    @property
    def tick(self) -> int:
        return self.values["resource/Clock/tick"]

    def digest(self) -> str:
        """The state hash."""
        digest = hashlib.sha256(to_json(dict(sorted(self.values.items())), fallback=vars))
        for key, array in sorted(self.arrays.items()):
            digest.update(f"{key}{array.shape}".encode())
            digest.update(array.reshape(-1).view(np.uint8).data)
        return digest.hexdigest()

    def _keep(self, group: str, layout: Any) -> str:
        key = f"{group}/{layout.name}"
        if self.classes.setdefault(key, layout.cls) is not layout.cls:
            raise InputError(f"two classes called {layout.cls.__name__} are in use; rename one")
        return key


def take(world: World, copied: bool = True) -> Snapshot:
    """Capture a world. Without `copied`, the snapshot shares memory with it and is good only until it changes."""
    snapshot, storage = Snapshot(), world.storage
    for table in storage.used.values():
        if (present := table.present[: storage.count]).any():
            key = snapshot._keep("component", table.layout)
            snapshot.arrays[key] = table.records[: storage.count]
            snapshot.arrays[f"{key}/present"] = present
    for queue in world.lanes[0].queues.values():
        if len(queue.waiting) or len(queue.last_tick):
            key = snapshot._keep("queue", queue.layout)
            snapshot.arrays[key] = queue.waiting
            snapshot.arrays[f"{key}/last_tick"] = queue.last_tick
    for resource in _saved_resources(world):
        _take_struct(snapshot, snapshot._keep("resource", resource.__layout__), resource)
    snapshot.values["last_id"] = world.esper.ids.last
    snapshot.values["without_rows"] = sorted(world.esper.entities.keys() - storage.row_of.keys())
    snapshot.values["doomed"] = sorted(world.esper.doomed)
    snapshot.values["objects"] = world.esper.objects()
    if copied:
        snapshot.arrays = {key: _copy(array) for key, array in snapshot.arrays.items()}
        snapshot.values = copy.deepcopy(snapshot.values)
    return snapshot


def restore(world: World, snapshot: Snapshot) -> None:
    """Put a world back as it was. Its systems and listeners stay as they are."""
    storage, arrays, values = world.storage, snapshot.arrays, copy.deepcopy(snapshot.values)
    ids = arrays["component/Identity"]["id"].tolist() if "component/Identity" in arrays else []
    world.esper.reset(ids + values["without_rows"], values["objects"], values["last_id"])
    world.esper.doomed.update(values["doomed"])
    storage.clear()
    rows = storage.append(ids)
    for queue in world.lanes[0].queues.values():
        queue.last_tick = queue.take()[:0]
    for resource in _saved_resources(world):
        if type(resource) not in snapshot.classes.values():
            world.provide(type(resource)())
    for key, cls in snapshot.classes.items():
        if key.startswith("component/"):
            storage.write(cls.__layout__, rows, arrays[key])
            storage.table(cls.__layout__).present[rows] = arrays[f"{key}/present"]
        elif key.startswith("queue/"):
            world.queue(cls).append(arrays[key])
            world.queue(cls).last_tick = _copy(arrays[f"{key}/last_tick"])
        else:
            _restore_struct(arrays, values, key, world.resource(cls), world)
    for resource in list(world.lanes[0].resources.values()):
        resource.rows_moved()
        resource.restored(world)


def _saved_resources(world: World) -> list[Resource]:
    return [resource for resource in world.lanes[0].resources.values() if not isinstance(resource, Cache)]


def _saved_fields(struct: Struct) -> list[str]:
    return [name for name in struct.__layout__.hints if name not in struct.derived]


def _take_struct(snapshot: Snapshot, key: str, struct: Struct) -> None:
    for name in _saved_fields(struct):
        value = getattr(struct, name)
        if isinstance(value, Struct):
            _take_struct(snapshot, f"{key}/{name}", value)
        elif isinstance(value, np.ndarray):
            filled = getattr(struct, struct.filled[name]) if name in struct.filled else None
            snapshot.arrays[f"{key}/{name}"] = value[:filled]
        else:
            snapshot.values[f"{key}/{name}"] = value


def _restore_struct(arrays: dict[str, Any], values: dict[str, Any], key: str, struct: Struct, world: World) -> None:
    for name in _saved_fields(struct):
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
