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


Kinds: TypeAlias = Annotated[int, np.int32, Linked(Names, "kinds")]
"""A parameter that lists types or tags, such as `["player", "animal"]`. An empty list means any mob.

Give it to `wanted`, `mob.nearby` or `other.is_one_of`.
"""
Items: TypeAlias = Annotated[int, np.int32, Linked(Names, "items")]
"""A parameter that lists items, such as `["wheat"]`, for `mob.take_item`, `is_holding` and `is_among`."""
EntityType: TypeAlias = Annotated[int, np.int32, Linked(Name, "entity_type")]
"""A parameter that names one type of entity. `mob.shoot` takes it, and `mob.type_name` gives its symbol."""
Blocks: TypeAlias = Annotated[int, np.int32, Linked(Names, "blocks")]
"""A parameter that lists blocks, such as `["oak_log"]`, for `mob.choose_block`, `take_block` and `is_block`."""
ItemName: TypeAlias = Annotated[int, np.int32, Linked(Name, "item")]
"""A parameter that names one item. A hook gets its symbol, for `give_item` or `drop_item`."""
EffectName: TypeAlias = Annotated[int, np.int32, Linked(Name, "effect")]
"""A parameter that names a status effect. A hook gets its symbol, for `give_effect`."""
DamageCause: TypeAlias = Annotated[int, np.int32, Linked(Name, "cause")]
"""A parameter that names a cause of damage, such as `"magic"`. A hook gets its symbol, for `hurt`."""
BlockState: TypeAlias = Annotated[int, np.int32, Linked(str, "block_state")]
"""A parameter that names a block to put in a cell, such as `"air"` or `"oak_slab[type=top]"`.

Give it to `mob.set_block`, `place_block` or `take_block`, or to `block.become` in a reaction.
"""
Condition: TypeAlias = Annotated[int, np.int32, Linked(_Text, "condition")]
"""A parameter that is a condition or an expression about the mob, for `mob.holds` and `mob.evaluate`."""
ConditionOnOther: TypeAlias = Annotated[int, np.int32, Linked(str, "condition_on_other")]
"""A parameter that is a condition about another entity, for `wanted(where=...)`. It can read no memory."""
EntityMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", _ENTITY)]
"""A parameter that names a memory of an entity, for `mob.recall_entity`. A list gives its first."""
PlaceMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", _ENTITY + _CELL)]
"""A parameter that names a memory of an entity or a cell, for `mob.recall_place`. A list gives its first."""
ValueMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.FLAG, Holds.NUMBER, Holds.NAME))]
"""A parameter that names a memory of a flag, a number or a name, for `mob.recall`."""
NumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.NUMBER,))]
"""A parameter that names a memory of a number, such as a counter."""
SingleMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", tuple(Holds)[:5])]
"""A parameter that names any memory that is not a list."""
Memories: TypeAlias = Annotated[int, np.int32, Linked(Names, "memory_list")]
"""A parameter that lists memories, for `mob.forget_all` and `mob.names_in`."""
NewEntityMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.ENTITY,))]
"""A parameter that names a memory of an entity to write with `mob.remember`. Naming it declares it."""
NewEntitiesMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.ENTITIES,))]
"""A parameter that names a list of entities to write with `mob.add_to_list`. Naming it declares it."""
NewCellMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.CELL,))]
"""A parameter that names a memory of a cell to write with `mob.remember_place`. Naming it declares it."""
NewCellsMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.CELLS,))]
"""A parameter that names a list of cells to write with `mob.add_to_list`. Naming it declares it."""
NewFlagMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.FLAG,))]
"""A parameter that names a flag to set with `mob.remember`. Naming it declares it."""
NewNumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "new_memory", (Holds.NUMBER,))]
"""A parameter that names a memory of a number to write with `mob.remember`. Naming it declares it."""
SiteKind: TypeAlias = Annotated[int, np.int32, Linked(Name, "site_kind")]
"""A parameter that names a kind of site, such as `"home"`, for `choose_site` and `claim_site`."""
Span: TypeAlias = Annotated[int, np.int64, Linked(Ends, "span")]
"""A parameter that is a whole number or a range, such as `20` or `[20, 40]`. `mob.draw` picks a number from it."""

Pace: TypeAlias = Annotated[float, Interval(ge=0, le=100)]
"""A parameter that multiplies a mob's speed attribute, from 0 to 100."""
Distance: TypeAlias = Annotated[float, Interval(ge=0, le=2048)]
"""A parameter in blocks, from 0 to 2,048."""
Chance: TypeAlias = Annotated[float, Interval(ge=0, le=1)]
"""A parameter that is a probability, from 0 to 1."""
Points: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]
"""A parameter in health points, from 0 to a billion. A player has 20."""
Count: TypeAlias = Annotated[int, Interval(ge=1, le=255)]
"""A parameter that is a whole number from 1 to 255."""
Radius: TypeAlias = Annotated[int, Interval(ge=0, le=256)]
"""A parameter in whole blocks, from 0 to 256."""
Ticks: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=1_000_000_000)]
"""A parameter in ticks, from 0 to a billion. There are 20 to a second."""


def written(default: Any) -> Any:
    """Give a parameter's default as it would be written in TOML, in a way that type checkers accept.

        of: Kinds = written(["player"])

    A hook sees such a parameter as a number. A bare `["player"]` works just as well, but a type checker objects to it.
    """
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
        self.settings = cls if "__layout__" in vars(cls) else record(cls)
        self.name, self.doc = name, cls.__doc__ or ""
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
