"""Users' own blocks and items: what each inherits, and what is wrong with it."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from ...ecs import InputError, unknown
from ...schema.toml import Name, Problems
from ...systems.rules import ItemCatalogue, ItemType, cause_symbol
from ...terrain import Palette, PathType
from ...terrain.blocks.catalogue import BUILT_IN, BlockType, Catalogue
from .inheritance import flattened
from .mob_keys import Table
from .sources import Source

_NAME = re.compile(r"\w{1,64}")
_FIXED_BLOCKS = ("air", "barrier")


Factor: TypeAlias = Annotated[float, Field(ge=0, le=10)]


class BlockTable(BlockType):
    """A user's block. It is an item too."""

    like: Name = ""  # another block, whose values it starts from
    hardness: Annotated[float, Field(ge=-1, le=1e9)] = 1.0  # -1 cannot be mined
    slipperiness: Annotated[float, Field(ge=0.1, le=1)] = 0.6
    speed_factor: Factor = 1.0
    jump_factor: Factor = 1.0
    fall_factor: Factor = 1.0
    fall_cushion: Factor = 1.0
    bounce: Annotated[float, Field(ge=0, le=1)] = 0.0


class ItemTable(ItemType):
    """A user's item."""

    like: Name = ""  # another item, whose values it starts from


def path_type(name: str) -> PathType:
    if name.upper() not in PathType.__members__:
        raise unknown("type of penalty", name, map(str.lower, PathType.__members__))
    return PathType[name.upper()]


def _flatten_all(own: Mapping[str, Source], schema: Any, built_in: Collection[str]) -> dict[str, Table]:
    problems, tables = Problems(""), {}
    for name, source in own.items():
        here = problems.within(source.problems())
        if not _NAME.fullmatch(name):
            here.add("", "a name is up to 64 letters, digits and underscores")
        with here.at(""):
            tables[name] = flattened(source, "like", own, built_in)
        here.validate(schema, source.table)
    problems.raise_any()
    return tables


def stand_ins(own: Mapping[str, Source], built_in: Collection[str]) -> dict[str, Source]:
    """Blocks or items with only their names and what they are like, for checking the files that name faulty ones."""
    bare = {}
    for name, source in own.items():
        if _NAME.fullmatch(name) and name not in _FIXED_BLOCKS:
            bare[name] = replace(source, table={})
            with suppress(InputError):
                if isinstance(like := flattened(source, "like", own, built_in).get("like"), str):
                    bare[name] = replace(source, table={"like": like})
    return bare


def block_catalogue(own: Mapping[str, Source]) -> Catalogue:
    catalogue = Catalogue(_flatten_all(own, BlockTable, set(BUILT_IN.block_names() if own else ())))
    problems = Problems("")
    for name, source in own.items():
        here, kind = problems.within(source.problems()), BlockTable.model_validate(source.table)
        if name in _FIXED_BLOCKS:
            here.add("", f"the engine counts on what {name} is; choose another name")
        try:
            path_type(kind.path or "open")
        except InputError as error:
            here.add("path", error)
            continue
        with here.at("harm.cause"):
            cause_symbol(kind.harm.cause if kind.harm else "generic")
        with here.at("light_when" if kind.light_when else "opacity_when" if kind.opacity_when else "drops_when"):
            if kind.light_when or kind.opacity_when or kind.drops_when:
                catalogue.check_conditions(name)
        with here.at("shape"):
            try:
                Palette(catalogue).number(name)
            except (KeyError, IndexError) as missing:
                raise InputError(
                    f"its shape, tags and properties do not fit ({missing}); start `like` a block"
                ) from None
    problems.raise_any()
    return catalogue


def item_catalogue(own: Mapping[str, Source], own_blocks: Mapping[str, Source], blocks: Catalogue) -> ItemCatalogue:
    plain, problems = ItemCatalogue(blocks), Problems("")
    tables = _flatten_all(own, ItemTable, set(plain.names()) if own else ())
    for table in tables.values():
        if like := table.pop("like", ""):
            table.update(plain.type(like).model_dump() | table)
    items = ItemCatalogue(blocks, tables)
    for name, source in own.items():
        here, kind = problems.within(source.problems()), items.type(name)
        with here.at("pours"):
            blocks.block_type(kind.pours or "air")
        with here.at("leaves"):
            items.symbol(kind.leaves)
    for source in own_blocks.values():
        with problems.within(source.problems()).at("drops"):
            items.symbol(source.table.get("drops", ""))
    problems.raise_any()
    return items
