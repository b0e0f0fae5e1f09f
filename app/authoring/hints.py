"""Tells a user who has left out `--plugin` which file it is. Files are only read as text."""

import difflib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path

from ...schema.toml import FileProblems, normal_name
from ...systems.api.parameters import snake_case

_MAX_FILES = 200
_MAX_BYTES = 2**20
_UNKNOWN = re.compile(r"(?m)^(?P<said>(?P<file>.+?\.toml).*: unknown (?P<sort>\w+) '(?P<name>\w+)[\w.]*'); .*")
_DECLARED = re.compile(r"^@(behaviour|component|fact|reaction|scene_key|sensor)\b.*\n(?:class|def) (\w+)", re.MULTILINE)


@contextmanager
def pointing_at_plugins() -> Iterator[None]:
    """Where a name is unknown, and a Python file near by declares it, say that in place of the nearest name."""
    try:
        yield
    except FileProblems as error:
        declared_in = cache(_declarations)

        def mend(line: re.Match[str]) -> str:
            sort, name = line["sort"].replace("fact", "component"), snake_case(line["name"])
            for folder in (Path(line["file"]).parent, Path()):
                if plugin := declared_in(folder).get((sort, normal_name(name))):
                    return f"{line['said']}; {plugin} declares it, so add --plugin {plugin}"
            can_be_theirs = line["sort"] in ("behaviour", "reaction", "sensor") and not _is_typo(name, line[0])
            return line[0] + " (If a plugin declares it, add --plugin FILE.)" * can_be_theirs

        raise FileProblems(_UNKNOWN.sub(mend, str(error))) from None


def _is_typo(name: str, message: str) -> bool:
    return bool(difflib.get_close_matches(name, re.findall(r"did you mean '(\w+)'", message), cutoff=0.7))


def _declarations(folder: Path) -> dict[tuple[str, str], Path]:
    """Facts count as components, since a condition names both alike."""
    found = {}
    for path in sorted(islice(folder.glob("*.py"), _MAX_FILES)):
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= _MAX_BYTES:
                for sort, name in _DECLARED.findall(path.read_text("utf-8-sig", "replace")):
                    found.setdefault((sort.replace("fact", "component").removeprefix("scene_"), snake_case(name)), path)
    return found
