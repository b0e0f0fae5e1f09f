"""The tables of items and of causes of damage."""

import functools
from typing import Annotated, Literal

from pydantic import Field

from ..ecs import Cache, Column, Int32, Symbol, kernel, layout_of, record, symbol, unknown
from ..ecs.documents import DATA, Name, Schema, normal_name, read_toml, validated
from ..terrain import block_names, block_type
from ..terrain.catalogue import Colour

SLOTS = ("main_hand", "off_hand", "head", "chest", "legs", "feet")


class ItemType(Schema):
    """One kind of item."""

    colour: Colour
    stack: Annotated[int, Field(ge=1)] = 64
    damage: float = 0.0  # added to a melee hit
    worn_on: Literal["main_hand", "head", "chest", "legs", "feet"] = "main_hand"
    armour: float = 0.0
    toughness: float = 0.0
    snowshoes: bool = False  # powder snow bears whoever wears it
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
    snowshoes: bool = False


@record
class Cause:
    name: Symbol = 0
    armour: bool = True
    fire: bool = False
    panics: bool = False
    unstoppable: bool = False


@functools.cache
def _file(name: str) -> dict[str, dict[str, object]]:
    return read_toml(DATA / f"{name}.toml")


def item_names() -> list[str]:
    return sorted({*_file("items"), *block_names()})


def cause_names() -> list[str]:
    return sorted(_file("damage"))


@functools.cache
def item_type(name: str) -> ItemType:
    """An item by name. A block is a plain item in its own colour."""
    name = normal_name(name)
    if name in _file("items"):
        return validated(ItemType, _file("items")[name], "items", name)
    if name not in block_names():
        raise unknown("item", name, item_names())
    return ItemType(colour=block_type(name).texture.colour)


def item_symbol(name: str) -> int:
    """The symbol of an item that exists, or 0 for the empty name."""
    return symbol(normal_name(name)) if name and item_type(name) else 0


def cause_symbol(name: str) -> int:
    if normal_name(name) not in cause_names():
        raise unknown("cause of damage", name, cause_names())
    return symbol(normal_name(name))


@functools.cache
def _tables() -> tuple[Column[Item], Column[Cause]]:
    items = [Item()]
    for name in _file("items"):
        kind = item_type(name)
        slot = SLOTS.index(kind.worn_on)
        items.append(Item(symbol(name), kind.stack, slot, kind.damage, kind.armour, kind.toughness, kind.snowshoes))
    causes = [Cause(symbol(name), **table) for name, table in _file("damage").items()]  # pyright: ignore
    return layout_of(Item).pack_all(items), layout_of(Cause).pack_all(causes)


class Rules(Cache):
    """A name that a table lacks gets its first entry."""

    items: Column[Item]
    causes: Column[Cause]

    def __init__(self) -> None:
        self.items, self.causes = _tables()

    @kernel
    def item(self, name: int) -> Item:
        for index in range(len(self.items)):
            if self.items[index].name == name:
                return self.items[index]
        return self.items[0]

    @kernel
    def cause(self, name: int) -> Cause:
        for index in range(len(self.causes)):
            if self.causes[index].name == name:
                return self.causes[index]
        return self.causes[0]
