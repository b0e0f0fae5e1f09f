"""Reads TOML files and checks them against schemas. Every complaint names the file, the key and the fix."""

import copy
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import tomli
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..ecs.errors import InputError, printable
from .validation_errors import explain

DATA = Path(__file__).resolve().parents[1] / "data"
MAX_BYTES = 16 * 2**20
MAX_DEPTH = 100
MAX_NAMES = 4096
MAX_LINE = 2000
MAX_PROBLEMS = 200

S = TypeVar("S", bound=BaseModel)


def normal_name(name: Any) -> Any:
    """A name without the ways in which people's spellings differ: case, spaces, the game's prefix."""
    if not isinstance(name, str):
        return name
    return re.sub(r"\s+", "_", unicodedata.normalize("NFKC", name).strip().lower().removeprefix("minecraft:"))


def listed(given: Any) -> Any:
    """One text may stand without its brackets."""
    return [given] if isinstance(given, str) else given


Normalised = BeforeValidator(normal_name)
Name: TypeAlias = Annotated[str, Normalised]
Listed = BeforeValidator(listed, list[str] | str)
Names: TypeAlias = Annotated[list[Name], Field(max_length=MAX_NAMES), Listed]


class Schema(BaseModel):
    """A table with no keys but those declared, and no guessing at types."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)


def read_toml(path: Path) -> dict[str, Any]:
    """The tables of a file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MB")
        return parse_toml(content.decode("utf-8-sig"), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """The tables of a text, with 1.0 and 1 made the same."""
    try:
        tables = tomli.loads(text := re.sub("\r\n?", "\n", text))
    except RecursionError:
        raise _too_deep(source) from None
    except ValueError as error:
        raise InputError(f"{source}: not valid TOML: {error}{_quoted_line(text, error)}") from None
    return tidied(tables, source)


def _quoted_line(text: str, error: ValueError) -> str:
    """The line at fault, in ASCII, so that a bent quote or a no-break space shows for what it is."""
    place = re.search(r"at line (\d+)", str(error))
    return f": {text.split(chr(10))[int(place[1]) - 1][:120]!a}" if place else ""


def toml_files(folder: Path, pattern: str = "[!.]*") -> list[Path]:
    """Hidden files, such as editors leave, are passed over."""
    return sorted(path for path in folder.glob(pattern) if path.suffix.lower() == ".toml" and not path.is_dir())


def tidied(tables: dict[str, Any], source: str) -> dict[str, Any]:
    """A copy in which 1.0 is 1."""
    try:
        return _tidy(tables, MAX_DEPTH)
    except RecursionError:
        raise _too_deep(source) from None


def _too_deep(source: str) -> InputError:
    return InputError(f"{source}: nested deeper than the limit of {MAX_DEPTH}")


def _tidy(value: Any, depth: int) -> Any:
    if depth < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _tidy(member, depth - 1) for key, member in value.items()}
    if isinstance(value, list):
        return [_tidy(member, depth - 1) for member in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """One table laid over another. Inner tables merge; lists and values replace."""
    inner = {key for key in base.keys() & changes.keys() if all(isinstance(t[key], dict) for t in (base, changes))}
    return base | {key: merged(base[key], value) if key in inner else value for key, value in changes.items()}


class Problems:
    """Gathers what is wrong with a file, so that it can all be reported at once."""

    def __init__(self, source: str, prefix: str = "") -> None:
        self.source, self.prefix = source, prefix
        self.lines: list[str] = []

    def within(self, other: "Problems") -> "Problems":
        """Have the problems of another file gathered here."""
        other.lines = self.lines
        return other

    def add(self, key: str, message: object) -> None:
        key = ".".join(filter(None, (self.prefix, key.lstrip("."))))
        line = ": ".join(filter(None, (self.source, key, str(message))))
        self.extend([printable(line[:MAX_LINE])])

    def extend(self, lines: list[str]) -> None:
        """Take on problems that already name their files and keys.

        With more than anyone would read, it gives up: a huge file of nonsense is then refused quickly.
        """
        self.lines += lines
        if len(self.lines) > MAX_PROBLEMS and len(set(self.lines)) > MAX_PROBLEMS:
            raise self.error()

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Note bad input met inside the block as a problem with this key, and go on."""
        try:
            yield
        except FileProblems as error:
            self.extend(str(error).splitlines())
        except InputError as error:
            self.add(key, error)

    def validate(self, schema: type[S], table: Any, key: str = "") -> S | None:
        """A table as a schema's model, or None if it does not fit."""
        try:
            return schema.model_validate(table)
        except ValidationError as error:
            self._note(schema, error, key)
            return None

    def pruned(self, schema: type[BaseModel], table: dict[str, Any], key: str = "") -> dict[str, Any]:
        """A table without the keys that do not fit a schema. They are noted."""
        try:
            schema.model_validate(table)
        except ValidationError as error:
            found, table = self._note(schema, error, key), copy.deepcopy(table)
            for problem in found:
                _remove(table, problem["loc"])
        return table

    def salvage(self, schema: type[S], table: dict[str, Any], key: str = "") -> S | None:
        """As `validate`, but it gives what does fit, if that can stand alone, so that checking can go on."""
        try:
            return schema.model_validate(table)
        except ValidationError:
            return Problems("").validate(schema, self.pruned(schema, table, key))

    def _note(self, schema: type[BaseModel], error: ValidationError, key: str) -> list[Any]:
        found = error.errors(include_url=False)
        for problem in found[: MAX_PROBLEMS + 1]:
            parts = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])
            self.add(f"{key}{parts}", explain(schema, problem))
        return found

    def concern(self, key: str) -> bool:
        """Whether any is with this key of the file, or with one under it."""
        return any(line.removeprefix(f"{self.source}: ").startswith(key) for line in self.lines)

    def error(self) -> "FileProblems":
        lines = list(dict.fromkeys(self.lines))
        return FileProblems("\n".join(lines[:MAX_PROBLEMS] + ["and more"] * (len(lines) > MAX_PROBLEMS)))

    def raise_any(self) -> None:
        if self.lines:
            raise self.error()


class FileProblems(InputError):
    """Problems that already name their files and keys, one to a line."""


def validated(schema: type[S], table: Any, source: str, key: str = "") -> S:
    """A table as a schema's model, or an error with all that is wrong with it."""
    problems = Problems(source, key)
    model = problems.validate(schema, table)
    problems.raise_any()
    assert model is not None
    return model


def _remove(table: Any, location: tuple[Any, ...]) -> None:
    """Take out the innermost key that a location passes through."""
    innermost = None
    for part in location:
        if isinstance(table, dict) and part in table:
            innermost = table, part
        elif not (isinstance(table, list) and isinstance(part, int)):
            break
        table = table[part]
    if innermost and (not isinstance(table, dict) or innermost[1] == location[-1]):
        del innermost[0][innermost[1]]
