"""Definitions as they were written, and the files that they came from."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import Field

from ...ecs import InputError
from ...schema.toml import Problems, Schema, normal_name, read_toml, tidied, toml_files, validated
from .quirks import shipped_quirks
from .skins import MAX_SKIN_BYTES, read_skin

Sort: TypeAlias = Literal["mobs", "blocks", "items", "sensors", "models"]
SORTS: tuple[Sort, ...] = get_args(Sort)
MAX_DEFINITIONS = 4096


@dataclass(frozen=True, eq=False)
class Source:
    """One definition, as it was written."""

    name: str
    table: dict[str, Any]
    file: str
    key: str = ""  # where in the file it stands
    built_in: bool = False
    hides: "Source | None" = None  # an earlier definition of the same name, which it may extend
    sort: Sort = "mobs"
    skin: bytes | InputError = b""  # the PNG that it names, or why that could not be read

    def problems(self) -> Problems:
        return Problems(self.file, self.key)


class _Stored(Schema):
    sort: Sort
    name: str
    table: dict[str, Any]
    file: str
    key: str = ""
    skin: Annotated[str, Field(max_length=2 * MAX_SKIN_BYTES, pattern="^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/=]{4})?$")] = ""


class _Data(Schema):
    definitions: Annotated[list[_Stored], Field(max_length=MAX_DEFINITIONS)]


class SourceStore:
    """Definitions of every sort, by name. A later one hides an earlier one of the same name."""

    def __init__(self) -> None:
        self.named: dict[Sort, dict[str, Source]] = {sort: {} for sort in SORTS}
        self.added: list[Source] = []
        self.watched: list[Path] = []  # every file and folder that was read
        self.quirks: dict[str, dict[str, Any]] | None = None  # those in force, or None if nobody has said
        self._reads: list[Callable[[SourceStore], object]] = []

    def changed(self) -> None:
        """Forget whatever was worked out from the definitions."""

    def add(self, name: str, table: dict[str, Any], file: str, key: str = "", sort: Sort = "mobs") -> None:
        """Add a definition. A mob's `skin` is looked for beside `file`, and its own blocks and items come too."""
        self._reads.append(lambda shelf: shelf.add(name, table, file, key, sort))
        self._add(name, table, file, key, sort)

    def _add(self, name: str, table: dict[str, Any], file: str, key: str, sort: Sort) -> None:
        skin: bytes | InputError = b""
        if sort == "mobs" and isinstance(picture := table.get("skin"), str) and picture:
            try:
                skin = read_skin(Path(file).parent, picture, self.watched)
            except InputError as error:
                skin = error
        self._put(sort, name, table, file, key, skin)
        if sort == "mobs":
            self._add_tables({inner: table.get(inner) for inner in ("blocks", "items")}, file, key)

    def add_tables(self, tables: dict[str, Any], file: str) -> None:
        """Add each `[SORT.NAME]` of a scene, and take its `quirks`. Its schema reports whatever is not a table."""
        on_disk = file.lower().endswith(".toml") and Path(file).is_file()
        self.watched += [Path(file)] * on_disk
        self._reads.append(lambda shelf: shelf.add_tables(read_toml(Path(file)) if on_disk else tables, file))
        self._add_tables(tables, file, "")
        terrain = tables.get("terrain")
        self._set_quirks(tables.get("quirks", isinstance(terrain, dict) and bool(terrain.get("file"))) is True)

    def set_quirks(self, quirks: bool | dict[str, dict[str, Any]]) -> None:
        """Switch the game's flaws on or off, whatever a scene says. A table stands in for `data/quirks.toml`."""
        self._reads.append(lambda shelf: shelf.set_quirks(quirks))
        self._set_quirks(quirks)

    def _set_quirks(self, quirks: bool | dict[str, dict[str, Any]]) -> None:
        self.quirks = quirks if isinstance(quirks, dict) else shipped_quirks() if quirks else {}
        self.changed()

    def _add_tables(self, tables: dict[str, Any], file: str, key: str) -> None:
        for sort in SORTS:
            for name, table in tables[sort].items() if isinstance(tables.get(sort), dict) else ():
                if isinstance(table, dict):
                    self._add(name, table, file, f"{key}.{sort}.{name}".lstrip("."), sort)

    def add_file(self, path: Path, sort: Sort = "mobs") -> None:
        self._add_file(path, sort)
        self._reads.append(lambda shelf: shelf.add_file(path, sort))

    def _add_file(self, path: Path, sort: Sort) -> None:
        self.watched.append(path)
        self._add(path.stem, read_toml(path), str(path), "", sort)

    def add_folder(self, folder: Path) -> None:
        """Add every NAME.toml in a folder of mobs, and in its `blocks`, `items`, `sensors` and `models`."""
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        self._reads.append(lambda shelf: shelf.add_folder(folder))
        problems = Problems("")
        for path, sort in self.files_in(folder):
            with problems.at(""):
                self._add_file(path, sort)
        problems.raise_any()

    def files_in(self, folder: Path) -> list[tuple[Path, Sort]]:
        """What `add_folder` would add. The folders are watched from now on."""
        places: dict[Sort, Path] = {sort: folder if sort == "mobs" else folder / sort for sort in SORTS}
        self.watched += [place for place in places.values() if place.is_dir()]
        return [(path, sort) for sort, place in places.items() if place.is_dir() for path in toml_files(place)]

    def reread(self) -> Self:
        """A new one from the same files and folders, as they are now."""
        shelf = type(self)()
        for read in self._reads:
            read(shelf)
        return shelf

    def to_data(self) -> list[dict[str, Any]]:
        """All that users have added, as plain data for JSON. The order of its keys matters."""
        return [
            {"sort": source.sort, "name": source.name, "file": source.file, "key": source.key}
            | {"table": json.loads(json.dumps(source.table, default=str))}
            | {"skin": base64.b64encode(source.skin).decode() if isinstance(source.skin, bytes) else ""}
            for source in self.added
        ]

    @classmethod
    def from_data(cls, data: Any, source: str = "") -> Self:
        """The same definitions again, without reading any file."""
        shelf = cls()
        shelf._reads.append(lambda other: [other._put(s.sort, s.name, s.table, s.file, s.key, s.skin) for s in stock])
        for stored in validated(_Data, tidied({"definitions": data}, source), source).definitions:
            try:
                skin = base64.b64decode(stored.skin)
            except ValueError:
                raise InputError(f"{source}: the skin of {stored.name!r} is corrupt") from None
            shelf._put(stored.sort, stored.name, stored.table, stored.file, stored.key, skin)
        stock = list(shelf.added)
        return shelf

    def _put(self, sort: Sort, name: str, table: dict[str, Any], file: str, key: str, skin: bytes | InputError) -> None:
        if len(self.added) == MAX_DEFINITIONS:
            raise InputError(f"{file}: a scene can see {MAX_DEFINITIONS} definitions beside those that are built in")
        name, named = normal_name(name), self.named[sort]
        named[name] = Source(name, table, file, key, hides=named.get(name), sort=sort, skin=skin)
        self.added.append(named[name])
        self.changed()
