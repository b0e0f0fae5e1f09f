"""The tables of items and of causes of damage."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from ..ecs import Cache, Column, Int32, Symbol, kernel, layout_of, record, symbol, unknown
from ..schema.toml import DATA, Name, Normalised, Schema, normal_name, read_toml, validated
from ..terrain.blocks.catalogue import BUILT_IN, Catalogue, Colour

SLOTS = ("main_hand", "off_hand", "head", "chest", "legs", "feet")

Amount: TypeAlias = Annotated[float, Field(ge=0, le=1e9)]


class ItemType(Schema):
    """One kind of item."""

    colour: Colour = "#b050b0"
    stack: Annotated[int, Field(ge=1, le=1_000_000)] = 64
    damage: Amount = 0.0  # added to a melee hit
    worn_on: Annotated[Literal["main_hand", "head", "chest", "legs", "feet"], Normalised] = "main_hand"
    armour: Amount = 0.0
    toughness: Amount = 0.0
    knockback_resistance: Annotated[float, Field(ge=0, le=1)] = 0.0
    snowshoes: bool = False  # powder snow bears whoever wears it
    warm: bool = False  # whoever wears it does not freeze
    cooks_into: Name = ""  # the item that a drop which `cooks` becomes
    pours: Name = ""  # the block that using it leaves in the world
    leaves: Name = ""  # and the item that it becomes


@record
class Item:
    name: Symbol = 0
    stack: Int32 = 64
    slot: Int32 = 0  # its place in SLOTS
    damage: float = 0.0
    armour: float = 0.0
    toughness: float = 0.0
    knockback_resistance: float = 0.0
    snowshoes: bool = False
    warm: bool = False


@record
class Cause:
    name: Symbol = 0
    armour: bool = True
    fire: bool = False
    panics: bool = False
    unstoppable: bool = False
    scales: bool = False
    whole: bool = False


@functools.cache
def _file(name: str) -> dict[str, dict[str, object]]:
    return read_toml(DATA / f"{name}.toml")


class ItemCatalogue:
    """The built-in items, and those of one library. A block is a plain item in its own colour."""

    def __init__(self, blocks: Catalogue, extra: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        self._blocks, self._extra = blocks, extra or {}
        self._types: dict[str, ItemType] = {}

    def names(self) -> list[str]:
        return sorted({*_file("items"), *self._extra, *self._blocks.block_names()})

    def type(self, name: str) -> ItemType:
        name = normal_name(name)
        if name not in self._types:
            if (table := self._extra.get(name, _file("items").get(name))) is None:
                if name not in self._blocks:
                    raise unknown("item", name, self.names())
                table = {"colour": self._blocks.block_type(name).texture.colour}
            self._types[name] = validated(ItemType, table, "items", name)
        return self._types[name]

    def symbol(self, name: str) -> int:
        """The symbol of an item that exists, or 0 for the empty name."""
        return symbol(normal_name(name)) if name and self.type(name) else 0

    @functools.cached_property
    def records(self) -> Column[Item]:
        """As kernels read them. They are sorted by symbol, and the first stands for any that is not there."""
        if self is not BUILT_IN_ITEMS and not self._extra:
            return BUILT_IN_ITEMS.records
        items = [Item()]
        for name in sorted({**_file("items"), **self._extra}, key=symbol):
            kind = self.type(name)
            shared = kind.model_dump(include=set(layout_of(Item).fields))
            items.append(Item(symbol(name), slot=SLOTS.index(kind.worn_on), **shared))
        return layout_of(Item).pack_all(items)


BUILT_IN_ITEMS = ItemCatalogue(BUILT_IN)


def cause_names() -> list[str]:
    return sorted(_file("damage"))


def cause_symbol(name: str) -> int:
    if normal_name(name) not in cause_names():
        raise unknown("cause of damage", name, cause_names())
    return symbol(normal_name(name))


@functools.cache
def _causes() -> Column[Cause]:
    causes = [Cause(symbol(name), **table) for name, table in _file("damage").items()]  # pyright: ignore
    return layout_of(Cause).pack_all(causes)


class Rules(Cache):
    """A name that a table lacks gets its first entry."""

    items: Column[Item]
    causes: Column[Cause]

    def __init__(self) -> None:
        self.items, self.causes = BUILT_IN_ITEMS.records, _causes()

    @kernel
    def item(self, name: int) -> Item:
        low, high = 0, len(self.items) if name else 0
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.items[middle].name <= name else (low, middle)
        return self.items[low if self.items[low].name == name else 0]

    @kernel
    def cause(self, name: int) -> Cause:
        for index in range(len(self.causes)):
            if self.causes[index].name == name:
                return self.causes[index]
        return self.causes[0]
