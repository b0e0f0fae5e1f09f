"""Python objects as JSON, and back. Classes are found by name among those loaded: nothing is imported or called."""

import base64
import dataclasses
import json
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, Flag
from typing import Any

import numpy as np

from ..errors import InputError
from .sets import KeptFrozenSet, KeptSet, SetTable, frozen_in_order, rebuild, table_of

MAX_DEPTH = 100

_SIMPLE = {type(None), bool, int, float, str}
_MAPPINGS: dict[str, Any] = {cls.__name__: cls for cls in (dict, Counter, OrderedDict, defaultdict)}
_FACTORIES: dict[str | None, Any] = {None: None} | {cls.__name__: cls for cls in (int, float, str, list, set, dict)}


class Encoder:
    """Lists stay lists, and all else that JSON lacks is a table whose first key says what it is.

    What is met twice comes back as one object. Unless `strict`, what could not come back is described, for a hash.
    """

    def __init__(self, strict: bool = True) -> None:
        self.strict = strict
        self.classes: dict[str, type] = {}
        self._seen: dict[int, tuple[int, Any]] = {}  # Each is held, so that its id cannot pass to another.

    def encode(self, value: Any, where: str = "", depth: int = 0) -> Any:
        cls: Any = type(value)
        if cls in _SIMPLE:
            return value
        if depth > MAX_DEPTH:
            return self._refuse(value, where, f"is nested deeper than the limit of {MAX_DEPTH}")

        def each(members: Iterable[Any]) -> list[Any]:
            return [one if type(one) in _SIMPLE else self.encode(one, where, depth + 1) for one in members]

        if isinstance(value, Enum):
            names = [flag.name for flag in value] if isinstance(value, Flag) else value.name
            return {"enum": self._name(cls, where), "name": names}
        if cls is bytes:
            return {"bytes": base64.b64encode(value).decode()}
        if issubclass(cls, np.generic) and value.dtype.kind in "biuf":
            return {"number": value.dtype.str, "value": value.item()}
        if cls is tuple:
            return {"tuple": each(value)}
        if cls in (frozenset, KeptFrozenSet):
            return {"frozenset": each(value if self.strict else _sorted(value))}
        if _is_named_tuple(cls):
            return {"object": self._name(cls, where), "fields": dict(zip(value._fields, each(value), strict=True))}
        if id(value) in self._seen:
            return {"same": self._seen[id(value)][0]}
        self._seen[id(value)] = len(self._seen), value
        if cls is list:
            return each(value)
        if cls in (set, KeptSet):
            return {"set": each(value), "table": table_of(value)} if self.strict else {"set": each(_sorted(value))}
        if cls is deque:
            return {"deque": each(value), "most": value.maxlen}
        if cls in _MAPPINGS.values() and (factory := getattr(value, "default_factory", None)) in _FACTORIES.values():
            return {cls.__name__: [each(pair) for pair in value.items()], "makes": factory and factory.__name__}
        if cls is np.ndarray and value.dtype.kind in "biuf":
            return {"array": value.dtype.str, "shape": value.shape, "data": base64.b64encode(value.tobytes()).decode()}
        if _is_data(cls) or not (self.strict or callable(value)):
            fields = {name: self.encode(one, f"{where}.{name}", depth + 1) for name, one in _attributes(value).items()}
            encoded = {"object": self._name(cls, where), "fields": fields}
            extra = sorted(fields.keys() - getattr(cls, "__dataclass_fields__", ()))
            return encoded | {"extra": extra} if self.strict else encoded
        advice = "use dataclasses, enums, numbers, text, numpy arrays, and lists, tuples, sets and dicts of them"
        return self._refuse(value, where, f"is a {cls.__name__}, which cannot be saved; {advice}")

    def _name(self, cls: type, where: str) -> str:
        if self.classes.setdefault(cls.__name__, cls) is not cls and self.strict:
            raise InputError(f"{where}: two classes called {cls.__name__} are in use; rename one")
        return cls.__name__

    def _refuse(self, value: Any, where: str, why: str) -> Any:
        if self.strict:
            raise InputError(f"{where} {why}")
        return {"other": type(value).__name__}


class Decoder:
    """The reverse of one `Encoder`. `homes` says where each class was declared, to choose among namesakes."""

    def __init__(self, homes: dict[str, str]) -> None:
        self._classes = {name: _find_class(name, home) for name, home in homes.items()}
        self._seen: list[Any] = []

    def decode(self, data: Any, depth: int = 0) -> Any:
        if type(data) in _SIMPLE:
            return data
        if depth > MAX_DEPTH:
            raise InputError(f"an object is nested deeper than the limit of {MAX_DEPTH}")

        def each(members: Iterable[Any]) -> list[Any]:
            return [one if type(one) in _SIMPLE else self.decode(one, depth + 1) for one in members]

        if isinstance(data, list):
            return self._filled([], lambda made: made.extend(each(data)))
        sort = next(iter(data), "")
        content: Any = data[sort]
        match sort:
            case "same":
                return self._seen[content]
            case "enum":
                return _member(self._classes[content], data["name"])
            case "bytes":
                return base64.b64decode(content)
            case "number":
                return numeric(content).type(data["value"])
            case "tuple":
                return tuple(each(content))
            case "frozenset":
                return frozen_in_order(each(content))
            case "set" if "table" not in data:  # as 0.3 wrote it
                return self._filled(set(), lambda made: made.update(each(content)))
            case "set":
                place = len(self._seen)
                self._seen.append(set())
                self._seen[place] = rebuild(self._seen[place], each(content), SetTable(*data["table"]))
                return self._seen[place]
            case "deque":
                return self._filled(deque(maxlen=data["most"]), lambda made: made.extend(each(content)))
            case "array":
                flat = np.frombuffer(base64.b64decode(data["data"]), numeric(content))
                return self._filled(flat.reshape(data["shape"]).copy(), lambda made: None)
            case "object":
                _check_fields(self._classes[content], data)
                return self._object(self._classes[content], data["fields"], each)
            case _:
                made = defaultdict(_FACTORIES[data["makes"]]) if sort == "defaultdict" else _MAPPINGS[sort]()
                return self._filled(made, lambda made: [made.__setitem__(*each(pair)) for pair in content])

    def _filled(self, empty: Any, fill: Callable[[Any], object]) -> Any:
        self._seen.append(empty)  # first, since what is in it may lead back to it
        fill(empty)
        return empty

    def _object(self, cls: Any, fields: dict[str, Any], each: Callable[[Iterable[Any]], list[Any]]) -> Any:
        if _is_named_tuple(cls):
            return cls(**dict(zip(fields, each(fields.values()), strict=True)))

        def fill(made: Any) -> None:
            for name, value in zip(fields, each(fields.values()), strict=True):
                if hasattr(made, "__dict__") and not hasattr(getattr(cls, name, None), "__set__"):
                    vars(made)[name] = value
                elif name in cls.__dataclass_fields__:
                    object.__setattr__(made, name, value)
                else:
                    raise InputError(f"the saved {cls.__name__} has a field {name!r}, which the class lacks")
            for field in dataclasses.fields(cls):
                if field.name not in fields and (field.init or _has_default(field)):
                    object.__setattr__(made, field.name, _default(cls, field))

        return self._filled(object.__new__(cls), fill)


def numeric(code: str) -> np.dtype[Any]:
    """The type that a code such as "<f8" names, if it is a plain number."""
    if code not in {np.dtype(letter).str for letter in "?bhiqBHIQefd"}:
        raise InputError(f"{str(code)[:40]!r} is no type of number")
    return np.dtype(code)


def home_of(cls: Any) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def newest(namesakes: list[Any], home: str) -> Any:
    """Of classes with one name, oldest first: the last that was declared in a place, or else the last of all."""
    return ([cls for cls in namesakes if home_of(cls) == home] or namesakes)[-1]


def not_loaded(what: str, name: str) -> InputError:
    advice = "load the plugin that declares it with --plugin, or import it before loading"
    return InputError(f"it needs the {what} {name.removeprefix('user.')[:100]!r}, which is not declared; {advice}")


def _find_class(name: str, home: str) -> type:
    at_home: Any = getattr(sys.modules.get(home.partition(":")[0]), "__dict__", {}).get(name)
    is_there = isinstance(at_home, type) and home_of(at_home) == home
    found: list[Any] = (
        [at_home] if is_there else [cls for cls in dict.fromkeys(subclasses(object)) if cls.__name__ == name]
    )
    if not (usable := [cls for cls in found if _is_data(cls) or _is_named_tuple(cls) or issubclass(cls, Enum)]):
        raise not_loaded("class", name)
    return newest(usable, home)


def subclasses(cls: type) -> Iterator[type]:
    for subclass in type.__subclasses__(cls):
        yield subclass
        yield from subclasses(subclass)


def _is_data(cls: type) -> bool:
    """Whether making one from a file is safe: nothing runs when it is made or dropped."""
    inert = not hasattr(cls, "__del__") and cls.__module__.partition(".")[0] not in sys.stdlib_module_names
    return dataclasses.is_dataclass(cls) and cls.__new__ is object.__new__ and (inert or cls.__module__ == "types")


def _is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_fields")


def _attributes(instance: Any) -> dict[str, Any]:
    declared = [name for name in getattr(instance, "__dataclass_fields__", ()) if name in _slots(type(instance))]
    slotted = {name: getattr(instance, name) for name in declared if hasattr(instance, name)}
    return slotted | getattr(instance, "__dict__", {})


def _slots(cls: type) -> list[str]:
    return [name for base in cls.__mro__ for name in vars(base).get("__slots__", ())]


def _check_fields(cls: Any, saved: dict[str, Any]) -> None:
    """A value whose field was renamed or removed must not be left behind while the new field gets its default."""
    is_tuple = _is_named_tuple(cls)
    declared, held = set(cls._fields if is_tuple else cls.__dataclass_fields__), set(saved["fields"])
    # `extra` lists the attributes that never were fields. 0.3 did not say, so there only a renaming shows.
    extra = saved.get("extra", held if declared <= held and not is_tuple else ())
    if gone := held - declared - set(extra):
        raise InputError(f"the saved {cls.__name__} has a field {min(gone)[:100]!r}, which is no longer declared")
    if is_tuple and (new := declared - held - set(cls._field_defaults)):
        raise InputError(f"{cls.__name__}.{min(new)} is newer than the save; give it a default")


def _sorted(members: Iterable[Any]) -> list[Any]:
    """For a hash, which must be the same in every process, as a set's own order is not."""
    return sorted(members, key=lambda member: json.dumps(Encoder(strict=False).encode(member)))


def _member(cls: Any, names: Any) -> Any:
    if isinstance(names, list):
        return cls(sum(_member(cls, name).value for name in names))
    if names not in cls.__members__:
        raise InputError(f"it holds {cls.__name__}.{str(names)[:100]}, which is no longer declared")
    return cls[names]


def _has_default(field: dataclasses.Field[Any]) -> bool:
    return field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING


def _default(cls: type, field: dataclasses.Field[Any]) -> Any:
    if not _has_default(field):
        raise InputError(f"{cls.__name__}.{field.name} is newer than the save; give it a default")
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
