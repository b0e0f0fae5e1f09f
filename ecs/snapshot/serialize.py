"""A snapshot as part of an archive, with every class, field and member under its name."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from ..declarations import slots
from ..declarations.structs import Resource, Struct
from ..errors import InputError
from ..jit.fingerprint import is_ours
from .archive import Archive
from .capture import Snapshot, blank_of, group_of, saved_fields
from .compression import Packed, Pool
from .migration import cast, check_declared, check_range, convert, describe, dtype_of, record_in
from .objects import Decoder, Encoder, home_of, newest, not_loaded

MAX_STATE_BYTES = 16 * 2**30
MAX_ID = 2**40  # memories hold ids as floats, and cells above this

_ID_LISTS = ("without_rows", "deleted", "doomed")
_ROLES = {"component": ("component",), "queue": ("event", "request"), "resource": ("resource",)}


@dataclass(frozen=True)
class Frozen:
    """A snapshot whose arrays are compressed."""

    arrays: dict[str, Packed]
    values: dict[str, Any]
    classes: dict[str, Any]

    @classmethod
    def of(cls, snapshot: Snapshot, pool: Pool) -> "Frozen":
        return cls({key: pool.pack(array) for key, array in snapshot.arrays.items()}, snapshot.values, snapshot.classes)

    def thaw(self) -> Snapshot:
        return Snapshot({key: packed.unpack() for key, packed in self.arrays.items()}, self.values, self.classes)


def write_state(state: Frozen, archive: Archive) -> dict[str, Any]:
    """What stands for a state in an archive's document."""
    check_size(state.arrays.values())
    for key, cls in state.classes.items():
        if key.startswith("resource/") and not blank_of(cls):
            raise InputError(f"the resource {cls.__name__} cannot be saved, since it cannot be made with no arguments")
    encoder, values = Encoder(), dict(state.values)
    objects = values.pop("objects")
    document = {
        "classes": {key: home_of(cls) for key, cls in state.classes.items()},
        "arrays": {key: _write_array(key, packed, state.classes, archive) for key, packed in state.arrays.items()},
        "values": {key: encoder.encode(value, _label(key)) for key, value in values.items()},
        "objects": [[entity, _write_objects(entity, held, encoder)] for entity, held in objects.items()],
    }
    return document | {"object_classes": {name: home_of(cls) for name, cls in encoder.classes.items()}}


def _write_array(key: str, packed: Packed, classes: dict[str, Any], archive: Archive) -> dict[str, Any]:
    layout = _layout_at(key, classes)
    return archive.refer_to(packed) | ({"fields": describe(layout)} if layout else {"type": packed.dtype.str})


def _write_objects(entity: int, held: dict[type, Any], encoder: Encoder) -> list[Any]:
    for cls, instance in held.items():
        if cls is not type(instance):
            raise InputError(f"entity {entity}'s {cls.__name__} was added with a type_alias, which cannot be saved")
    return [encoder.encode(instance, f"entity {entity}'s {cls.__name__}") for cls, instance in held.items()]


def read_state(document: dict[str, Any], archive: Archive, most_rows: int) -> Snapshot:
    """A snapshot in today's declarations, whose parts fit together. What its numbers mean is not checked."""
    snapshot = Snapshot(classes={key: find_class(key, home) for key, home in document["classes"].items()})
    decoder = Decoder(document["object_classes"])
    snapshot.values = {key: decoder.decode(value) for key, value in document["values"].items()}
    snapshot.values["objects"] = {
        entity: {type(instance): instance for instance in map(decoder.decode, held)}
        for entity, held in document["objects"]
    }
    arrays = {
        key: archive.array(entry, dtype_of(entry["fields"]) if "fields" in entry else entry["type"])
        for key, entry in document["arrays"].items()
    }
    check_size(arrays.values())
    _check_keys(snapshot, arrays, most_rows)
    for key, packed in arrays.items():
        snapshot.arrays[key] = _read_array(key, packed, document["arrays"][key], snapshot.classes)
    _check_rows(snapshot)
    for key, cls in snapshot.classes.items():
        if key.startswith("resource/"):
            _complete_resource(snapshot, cls)
    return snapshot


def find_class(key: str, home: str) -> Any:
    """The declared class that a key such as `queue/Hurt` names."""
    group, name = key.split("/")
    found = [layout.cls for layout in slots.placed if layout.name == name and layout.role in _ROLES[group]]
    if not found:
        raise not_loaded(" or ".join(_ROLES[group]), name)
    return newest(found, home)


def _read_array(key: str, packed: Packed, entry: dict[str, Any], classes: dict[str, Any]) -> Any:
    if not (layout := _layout_at(key, classes)):
        return packed.unpack()
    check_size([Packed(layout.dtype, packed.shape, [])])
    records = convert(packed.unpack(), entry["fields"], layout)
    check_declared(records, layout)
    return records


def _layout_at(key: str, classes: dict[str, Any]) -> Any:
    """The layout of the records in an array, or None if it holds plain numbers."""
    cls = classes[group_of(key)]
    if key.startswith("resource/"):
        return record_in(_hints(group_of(key), cls)[key])
    return None if key == f"{group_of(key)}/present" else cls.__layout__


def _hints(key: str, cls: type[Struct]) -> dict[str, Any]:
    """The annotation of each saved field of a struct, and of the structs in it."""
    hints = {}
    for name in saved_fields(cls):
        hint, path = cls.__layout__.hints[name], f"{key}/{name}"
        hints |= _hints(path, hint) if isinstance(hint, type) and issubclass(hint, Struct) else {path: hint}
    return hints


def _label(key: str) -> str:
    return key.partition("/")[2].removeprefix("user.").replace("/", ".")[:100] or key[:100]


def check_size(arrays: Any) -> None:
    if sum(packed.size for packed in arrays) > MAX_STATE_BYTES:
        raise InputError(f"its state is larger than the limit of {MAX_STATE_BYTES >> 30} GB")


def _check_keys(snapshot: Snapshot, arrays: dict[str, Packed], most_rows: int) -> None:
    """Before anything is unpacked: every key is declared, and every column fits the rows."""
    rows = arrays["component/Identity"].shape[0] if "component/Identity" in arrays else 0
    if rows > most_rows:
        raise InputError(f"it has {rows:,} entities, and a world can hold {most_rows:,}")
    known = {"last_id", "objects", *_ID_LISTS}
    for key, cls in snapshot.classes.items():
        if key.startswith("resource/"):
            known |= _hints(key, cls).keys()
            continue
        other = f"{key}/present" if key.startswith("component/") else f"{key}/last_tick"
        known |= {key, other}
        [count], [others] = arrays[key].shape, arrays[other].shape
        if key.startswith("component/") and not (count <= others == rows and arrays[other].dtype == np.bool_):
            raise InputError(f"damaged: {_label(key)} does not fit the {rows:,} entities")
    if strange := (arrays.keys() | snapshot.values.keys()) - known or arrays.keys() & snapshot.values.keys():
        raise InputError(f"it holds {_label(min(strange))}, which is no longer declared")


def _check_rows(snapshot: Snapshot) -> None:
    arrays, values = snapshot.arrays, snapshot.values
    for key in snapshot.classes:
        if key.startswith("component/") and np.count_nonzero(arrays[f"{key}/present"]) != len(arrays[key]):
            raise InputError(f"damaged: {_label(key)} has more or fewer records than holders")
    loose = [values["last_id"], *values["objects"], *(entity for name in _ID_LISTS for entity in values[name])]
    if any(type(entity) is not int for entity in loose) or any(type(values[name]) is not list for name in _ID_LISTS):
        raise InputError("damaged: an id is not a whole number")
    ids = (arrays["component/Identity"]["id"].tolist() if "component/Identity" in arrays else []) + values[
        "without_rows"
    ]
    check_range(values["last_id"], 0, MAX_ID, "the last id")
    check_range(ids, 1, values["last_id"], "an id")
    if len(known := set(ids)) < len(ids) or not known.issuperset(loose[1:]):
        raise InputError("damaged: an id is used twice, or belongs to no entity")


def _complete_resource(snapshot: Snapshot, cls: type[Resource]) -> None:
    """Give fields that are newer than the save their defaults, and hold the others to their types."""
    if not (blank := blank_of(cls)):
        raise InputError(f"the resource {cls.__name__} cannot be made with no arguments")
    for key, fresh in blank.values.items():
        value = snapshot.values.setdefault(key, fresh)
        strict = is_ours(cls) and fresh is not None and not isinstance(fresh, float)
        if key in snapshot.arrays or ((strict or isinstance(fresh, IntEnum)) and type(value) is not type(fresh)):
            raise InputError(f"{_label(key)} was saved as another sort of value")
    for key, fresh in blank.arrays.items():
        array = snapshot.arrays.setdefault(key, fresh)
        if array.ndim != fresh.ndim or key in snapshot.values:
            raise InputError(f"damaged: {_label(key)} cannot have the shape {array.shape}")
        snapshot.arrays[key] = cast(array, fresh.dtype, _label(key))
