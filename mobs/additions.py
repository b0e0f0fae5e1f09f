"""Users' own blocks, items, sensors and models: what each inherits, and what is wrong with it."""

import functools
import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from ..ecs import InputError, unknown
from ..ecs.documents import DATA, Name, Problems, merged, normal_name, read_toml
from ..systems.parameters import schema_of
from ..systems.rules import ItemCatalogue, ItemType, cause_symbol
from ..systems.sensor import sensors
from ..terrain import Palette, PathType
from ..terrain.catalogue import BUILT_IN, BlockType, Catalogue
from .schema import MAX_SENSOR_PARTS, SensorKeys, Table
from .sources import Source

MAX_ANCESTORS = 64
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


@dataclass(frozen=True)
class Sketch:
    """A model that is not simply a built-in one. Equal sketches draw the same, whichever world they come from."""

    text: str  # its table as JSON; an `extends` in it names a built-in model
    file: str
    key: str
    skin: bytes = b""


@functools.cache
def named_sensors() -> dict[str, Table]:
    """The game's own, which are made from the general ones."""
    return read_toml(DATA / "sensors.toml")


def built_in_sensors() -> set[str]:
    return sensors.keys() | named_sensors().keys()


def ancestry(source: Source, key: str, own: Mapping[str, Source], built_in: Collection[str]) -> list[Source]:
    """A definition, the user's own that its `key` names, and so on. The last names a built-in one, or nothing."""
    line = [source]
    while isinstance(parent := normal_name(source.table.get(key)), str) and parent:
        problems, found = source.problems(), source.hides if parent == source.name else own.get(parent)
        if found is None and parent in built_in:
            break
        if found is None and parent != source.name:
            problems.add(key, unknown(source.sort.removesuffix("s"), parent, {*own, *built_in}))
        elif found is None or found in line:
            circle = " -> ".join([*(member.name for member in line), parent])
            problems.add(key, f"this goes round in a circle: {circle}; take one `{key}` out")
        elif len(line) > MAX_ANCESTORS:
            problems.add(key, f"a definition can have {MAX_ANCESTORS} ancestors")
        else:
            line.append(source := found)
        problems.raise_any()
    return line


def flattened(source: Source, key: str, own: Mapping[str, Source], built_in: Collection[str]) -> Table:
    """A table with all that it inherits from the user's others."""
    *heirs, root = ancestry(source, key, own, built_in)
    table = root.table | ({key: normal_name(root.table[key])} if key in root.table else {})
    for heir in reversed(heirs):
        table = merged(table, {name: value for name, value in heir.table.items() if name != key})
    return table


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
        if kind.path and kind.path.upper() not in PathType.__members__:
            here.add("path", unknown("type of penalty", kind.path, map(str.lower, PathType.__members__)))
            continue
        with here.at("harm.cause"):
            cause_symbol(kind.harm.cause if kind.harm else "generic")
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


def sensor_tables(own: Mapping[str, Source]) -> dict[str, Table]:
    """Each as the table that would stand in a mob's `sensors`, where its names and conditions are linked."""
    problems, tables, known = Problems(""), {}, built_in_sensors()
    for name, source in own.items():
        here = problems.within(source.problems())
        with here.at(""):
            tables[name] = flattened(source, "use", own, known)
            for key, part in sensor_parts(tables[name]):
                if (use := normal_name(str(part.get("use")))) not in sensors:
                    here.add(f"{key}.use", unknown("sensor", use, known) if "use" in part else "this key is required")
                else:
                    here.validate(schema_of(sensors[use].settings, SensorKeys, True), part, key)
    problems.raise_any()
    return tables


def sensor_parts(entry: Table) -> list[tuple[str, Table]]:
    """The key and the whole table of each part. A named sensor's keys go to its parts, and the entry's over both."""
    name = normal_name(str(entry.get("use")))
    given = dict(entry)
    if name in sensors or name not in named_sensors():
        parts = given.pop("parts", [{}])
        if not (isinstance(parts, list) and 0 < len(parts) <= MAX_SENSOR_PARTS and all(type(p) is dict for p in parts)):
            raise InputError(f"`parts` is a list of 1 to {MAX_SENSOR_PARTS} tables")
        return [(f".parts[{index}]" * ("parts" in entry), given | part) for index, part in enumerate(parts)]
    shared = dict(named_sensors()[name])
    del given["use"]
    return [("", shared | part | given) for part in shared.pop("parts", [{}])]


def built_in_models() -> set[str]:
    return {path.stem for path in (DATA / "models").glob("*.toml")}


def sketch(source: Source, own: Mapping[str, Source], skin: bytes = b"") -> Sketch:
    table = flattened(source, "extends", own, built_in_models())
    return Sketch(json.dumps(table, default=str), source.file, source.key, skin)
