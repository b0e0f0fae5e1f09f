"""Typed parameters of sensors and behaviours. One declaration gives the record, the TOML schema and the docs."""

import dataclasses
import functools
import re
from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, TypeAlias

import numpy as np
from annotated_types import Interval
from pydantic import BaseModel, BeforeValidator, Field, create_model

from ...ecs import Callback, Kernel, bind, layout_of, record
from ...ecs.declarations.fields import Field as RecordField
from ...ecs.declarations.fields import Named
from ...ecs.jit.fingerprint import is_ours
from ...schema.toml import Name, Names, Schema
from .declarations import Declarations
from .memories import Holds
from .mob import Mob


@dataclasses.dataclass(frozen=True)
class Linked:
    """Marks a parameter that is written as text, and stored as the number that a `Linker` method gives for it."""

    written_as: Any
    method: str
    arguments: tuple[Any, ...] = ()  # further ones, for the method


def both_ends(number: Any) -> BeforeValidator:
    """Lets one number stand for a range."""
    return BeforeValidator(lambda given: given if isinstance(given, list) else [given, given], number | list[number])


Ends: TypeAlias = Annotated[
    list[Annotated[int, Field(ge=0, le=1_000_000_000)]], both_ends(int), Field(min_length=2, max_length=2)
]
_Text: TypeAlias = Annotated[  # A plain number, or true, needs no quotes.
    str, BeforeValidator(lambda given: repr(given) if isinstance(given, int | float) else given, str | float | bool)
]
_ENTITY, _CELL = (Holds.ENTITY, Holds.ENTITIES), (Holds.CELL, Holds.CELLS)


Kinds: TypeAlias = Annotated[int, np.int32, Linked(Names, "kinds")]  # types or tags; none means any mob
Items: TypeAlias = Annotated[int, np.int32, Linked(Names, "items")]
EntityType: TypeAlias = Annotated[int, np.int32, Linked(Name, "entity_type")]  # an index into `SpeciesRegistry.kinds`
Blocks: TypeAlias = Annotated[int, np.int32, Linked(Names, "blocks")]
ItemName: TypeAlias = Annotated[int, np.int32, Linked(Name, "item")]  # these three are stored as symbols
EffectName: TypeAlias = Annotated[int, np.int32, Linked(Name, "effect")]
DamageCause: TypeAlias = Annotated[int, np.int32, Linked(Name, "cause")]
BlockState: TypeAlias = Annotated[int, np.int32, Linked(str, "block_state")]
Condition: TypeAlias = Annotated[int, np.int32, Linked(_Text, "condition")]
ConditionOnOther: TypeAlias = Annotated[int, np.int32, Linked(str, "condition_on_other")]
EntityMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", _ENTITY)]  # of a list, the first
PlaceMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", _ENTITY + _CELL)]
ValueMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.FLAG, Holds.NUMBER, Holds.NAME))]
NumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.NUMBER,))]
SingleMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", tuple(Holds)[:5])]  # any but a list
Memories: TypeAlias = Annotated[int, np.int32, Linked(Names, "memory_list")]
# Naming one of these declares it.
NewEntityMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.ENTITY,))]
NewEntitiesMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.ENTITIES,))]
NewCellMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.CELL,))]
NewCellsMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.CELLS,))]
NewFlagMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.FLAG,))]
NewNumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.NUMBER,))]
SiteKind: TypeAlias = Annotated[int, np.int32, Linked(Name, "site_kind")]
Span: TypeAlias = Annotated[int, np.int64, Linked(Ends, "span")]  # 20, or [20, 40]; `mob.draw` takes a number from it

Pace: TypeAlias = Annotated[float, Interval(ge=0, le=100)]  # multiplies the speed attribute
Distance: TypeAlias = Annotated[float, Interval(ge=0, le=2048)]
Chance: TypeAlias = Annotated[float, Interval(ge=0, le=1)]
Points: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]  # of health
Count: TypeAlias = Annotated[int, Interval(ge=1, le=255)]
Radius: TypeAlias = Annotated[int, Interval(ge=0, le=256)]  # in whole blocks
Ticks: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=1_000_000_000)]


def written(default: Any) -> Any:
    """The default of a linked parameter, as it would be written in TOML."""
    return dataclasses.field(default=0, metadata={"written": default})


def link_of(field: RecordField) -> Linked | None:
    return next((mark for mark in field.marks if isinstance(mark, Linked)), None)


@functools.cache
def schema_of(cls: type, base: type[BaseModel] = Schema, partial: bool = False) -> type[BaseModel]:
    """The TOML schema of a record class. With `partial`, no key is required."""
    keys: dict[str, Any] = {}
    for declared in dataclasses.fields(cls):
        field = layout_of(cls).fields[declared.name]
        default = declared.metadata.get("written", declared.default)
        if default is dataclasses.MISSING:
            default = None if partial else ...
        if link := link_of(field):
            keys[field.name] = (link.written_as, default)
        elif field.is_enum or Named in field.marks:
            keys[field.name] = (Name, default.name.lower() if isinstance(default, IntEnum) else default or "")
        elif field.base is bool:
            keys[field.name] = (bool, default)
        elif field.is_scalar:
            keys[field.name] = (Annotated[field.base, Field(ge=field.low, le=field.high)], default)
    return create_model(cls.__name__, __base__=base, __doc__=cls.__doc__, **keys)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


class Pluggable:
    """A sensor, behaviour or fact: a record of parameters and one kernel, which is called through a pointer."""

    declared = Declarations()

    def __init__(self, cls: type, name: str, hooks: dict[str, Callable[..., Any]], takes_self: bool = True) -> None:
        self.settings, self.name, self.doc = record(cls), name, cls.__doc__ or ""
        self.hooks = {hook: Kernel(function) for hook, function in hooks.items()}
        self.ours = all(map(is_ours, hooks.values()))
        self.takes_self = takes_self
        for hook in self.hooks.values():
            hook.owner = cls if takes_self else None

    @functools.cached_property
    def view(self) -> type[Mob]:
        """The view that its hooks ask for: the most particular one, if they differ."""
        hints = [hook.hints.get(list(hook.signature.parameters)[self.takes_self], Mob) for hook in self.hooks.values()]
        return max(hints, key=lambda view: len(view.__mro__), default=Mob)

    @functools.cached_property
    def kernel(self) -> Kernel:
        function = self.driver()
        function.__annotations__ |= {"settings": self.settings, "mob": self.view}
        return Kernel(function, checked=not self.ours, name=f"{type(self).__name__}.{self.name}")

    def driver(self) -> Callable[..., float]:
        """A function `(settings, mob, ...) -> float` that calls the hooks."""
        raise NotImplementedError

    def bind(self, settings: Any) -> Callback:
        return bind(self.kernel, settings)
