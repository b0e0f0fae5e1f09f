"""Finds entity types by name, and works out what `extends` makes of each."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..components import Motion
from ..ecs import InputError, symbol, unknown
from ..ecs.documents import DATA, Problems, merged, normal_name, read_toml, validated
from ..systems.bestiary import Spawnable
from ..systems.parameters import schema_of
from .schema import MobTable

MAX_ANCESTORS = 64


@dataclass(frozen=True, eq=False)
class Source:
    """One definition, as it was written."""

    name: str
    table: dict[str, Any]
    file: str
    key: str = ""  # where in the file it stands
    built_in: bool = False
    hides: "Source | None" = None  # an earlier definition of the same name, which it may extend

    def problems(self) -> Problems:
        return Problems(self.file, self.key)


@dataclass(frozen=True)
class Definition:
    """A type with all that it inherits."""

    lineage: tuple[Source, ...]  # itself first
    table: MobTable

    @property
    def name(self) -> str:
        return self.lineage[0].name

    @property
    def is_mob(self) -> bool:
        return not self.table.fixed and self.table.components.get("Motion", False) is False

    @property
    def answers_to(self) -> set[str]:
        """The names by which `of = [...]` picks it out."""
        return {*(source.name for source in self.lineage), *self.table.tags, "mob" if self.is_mob else "thing"}

    @property
    def model(self) -> str:
        return self.table.model or next((source.name for source in self.lineage if source.built_in), self.name)

    def source_of(self, *keys: str) -> Source:
        """The definition in which a key was written, so that a problem is reported in the right file."""
        for source in self.lineage:
            table: Any = source.table
            for key in keys:
                table = table.get(key) if isinstance(table, dict) else None
            if table is not None:
                return source
        return self.lineage[0]


class Library:
    """The built-in types, then the user's. A later definition hides an earlier one of the same name."""

    def __init__(self) -> None:
        self.sources = dict(_built_in())
        self._definitions: dict[Source, Definition] = {}
        self.checked: dict[str, Any] = {}  # kept by `check_type`

    def add(self, name: str, table: dict[str, Any], file: str, key: str = "") -> None:
        name = normal_name(name)
        self.sources[name] = Source(name, table, file, key, hides=self.sources.get(name))
        self._definitions.clear()
        self.checked.clear()

    def add_file(self, path: Path) -> None:
        self.add(path.stem, read_toml(path), str(path))

    def add_folder(self, folder: Path) -> None:
        """Add every NAME.toml in a folder. Hidden files, such as editors leave, are passed over."""
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        for path in sorted(folder.iterdir()):
            if path.suffix.lower() == ".toml" and not path.name.startswith("."):
                self.add_file(path)

    @property
    def kind_names(self) -> set[str]:
        """Every name and tag."""
        lists = [source.table.get("tags") for source in self.sources.values()]
        tags = {normal_name(tag) for tags in lists if isinstance(tags, list) for tag in tags if isinstance(tag, str)}
        return {*self.sources, *tags, "mob", "thing"}

    def source(self, name: str) -> Source:
        if not isinstance(name, str) or normal_name(name) not in self.sources:
            raise unknown("mob", str(name), self.sources)
        return self.sources[normal_name(name)]

    def definition(self, name: str) -> Definition:
        source = self.source(name)
        if source not in self._definitions:
            lineage, table = self._lineage(source), {}
            for ancestor in reversed(lineage):
                table = _inherit(table, ancestor.table)
            checked = validated(MobTable, table, source.file, source.key)
            checked.memories |= dict.fromkeys(checked.counters, "number")
            self._definitions[source] = Definition(lineage, checked)
        return self._definitions[source]

    def spawnable(self, name: str) -> Spawnable:
        definition = self.definition(name)
        if definition.is_mob:
            return Spawnable(symbol(definition.name))
        given = definition.table.components.get("Motion") or {}
        source = definition.source_of("components", "Motion")
        motion = Motion(**dict(validated(schema_of(Motion), given, source.file, f"{source.key}.components.Motion")))
        return Spawnable(symbol(definition.name), motion.order, motion.gravity, motion.keep_up)

    def _lineage(self, source: Source) -> tuple[Source, ...]:
        lineage = [source]
        while parent := validated(MobTable, source.table, source.file, source.key).extends:
            problems = source.problems()
            with problems.at("extends"):
                source = source.hides if parent == source.name and source.hides else self.source(parent)
                if source in lineage:
                    raise InputError(f"this goes round in a circle: {' -> '.join(s.name for s in [*lineage, source])}")
                if len(lineage) > MAX_ANCESTORS:
                    raise InputError(f"a type can have {MAX_ANCESTORS} ancestors")
            problems.raise_any()
            lineage.append(source)
        return tuple(lineage)


def _inherit(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Tables merge and lists replace. A new height takes the eyes with it, unless it says where they are."""
    table = merged(parent, child)
    old, new = parent.get("body", {}), child.get("body", {})
    if "height" in new and "eye_height" not in new and "eye_height" in old:
        table["body"]["eye_height"] = old["eye_height"] * new["height"] / old.get("height", 1.8)
    return table


@functools.cache
def _built_in() -> dict[str, Source]:
    paths = sorted((DATA / "mobs").glob("**/*.toml"))
    return {path.stem: Source(path.stem, read_toml(path), str(path), built_in=True) for path in paths}
