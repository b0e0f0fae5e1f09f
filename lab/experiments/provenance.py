"""What made each run of a table. It is kept in a file beside the table, which so stays a plain CSV."""

import json
from contextlib import suppress
from pathlib import Path

from ..versions import digest
from .table import Counts, Label, writing

SUFFIX = ".setup"

# The parts of a setup, each with the words for a change to it.
CHANGES = {
    "mobkit": "mobkit",
    "options": "--ticks, --every or --count",
    "scene": "the scene",
    "build": "the scene's build",
    "mobs": "a mob, a block, an item or a sensor",
    "plugins": "a plugin",
}


class Provenance:
    """A line of JSON for each run: a digest of its rows, and one for each part of its setup.

    A line vouches only for the very rows that it was written with. So a table that was copied, replaced or cut short
    can lack lines, and cannot have wrong ones.
    """

    def __init__(self, table: Path) -> None:
        self.path = Path(f"{table.resolve()}{SUFFIX}")
        self._setups: dict[str, dict[str, str]] = {}
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, KeyError, TypeError, RecursionError):
                    entry = json.loads(line)
                    self._setups[entry["rows"]] = {part: entry[part] for part in CHANGES}

    def setup_of(self, label: Label, counts: Counts) -> dict[str, str] | None:
        return self._setups.get(_rows_digest(label, counts))

    def write(self, runs: list[tuple[Label, Counts, dict[str, str]]], afresh: bool = False) -> None:
        lines = [json.dumps({"rows": _rows_digest(label, counts)} | setup) + "\n" for label, counts, setup in runs]
        with writing(self.path), self.path.open("wb" if afresh else "ab") as file:
            file.write("".join(lines).encode())


def _rows_digest(label: Label, counts: Counts) -> str:
    return digest([label, counts.ticks, sorted(counts.nonzero().items())])
