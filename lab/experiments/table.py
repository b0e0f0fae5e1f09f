"""An experiment's rows, and the CSV file that holds those finished so far, whenever the program is stopped."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...ecs import InputError
from ...ecs.errors import printable
from ...ecs.snapshot.atomic_write import write_atomically
from .census import GROUPS

Label: TypeAlias = tuple[str, ...]  # a run's seed and settings

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


@dataclass(frozen=True)
class Counts:
    """One run's rows."""

    ticks: list[int]
    columns: list[str]
    values: NDArray[np.int64]  # a row for each tick

    def nonzero(self) -> dict[str, list[int]]:
        return {
            cell(name): column.tolist()
            for name, column in zip(self.columns, self.values.T, strict=True)
            if column.any()
        }


def cell(text: str) -> str:
    """A user's text, on one line, and such that a spreadsheet takes no part of it for a formula."""
    text = printable(text)
    # In many countries a spreadsheet starts a new cell at a semicolon.
    return text if _NUMBER.fullmatch(text) else re.sub(r'(^|;)(?=[\s"]*[-=+@])', r"\1'", text)


class Table:
    """An experiment's `header` and `rows()`. With a file, each run is appended as it ends, and `tidy` sorts them."""

    def __init__(
        self, keys: list[str], labels: list[Label], ticks: list[int], path: Path | None, overwrite: bool, resume: bool
    ) -> None:
        self.path, self.labels, self.ticks = path, labels, ticks
        self.finished: dict[Label, Counts] = {}
        self.cut_short: dict[Label, Counts] = {}  # as found in the file; they are done again
        self.errors: dict[Label, str] = {}
        self._front = ["seed", *map(cell, keys), "tick"]
        self._columns: list[str] = []
        self._written = False  # by this table; until then, the file is as it was found
        if path:
            with writing(self.path):
                self._claim(path, overwrite, resume)

    @property
    def header(self) -> list[str]:
        """The names of the columns: the seed, each setting, the tick, each count, and the error."""
        return [*self._front, *self._columns, "error"]

    def rows(self, labels: Iterable[Label] | None = None) -> Iterator[list[Any]]:
        """A run that raised or died has one row, with no counts."""
        places = {name: index for index, name in enumerate(self._columns)}
        for label in self.labels if labels is None else labels:
            if counts := self.finished.get(label):
                values = np.zeros((len(counts.ticks), len(places)), np.int64)
                values[:, [places[cell(name)] for name in counts.columns]] = counts.values
                yield from ([*label, tick, *row, ""] for tick, row in zip(counts.ticks, values.tolist(), strict=True))
            elif label in self.errors:
                yield [*label, "", *[""] * len(places), cell(self.errors[label].strip().splitlines()[-1])]

    def lines(self) -> Iterator[str]:
        """The whole CSV, a run at a time."""
        yield _csv([self.header])
        yield from (_csv(self.rows([label])) for label in self.labels)

    def add(self, label: Label, answer: Counts | str) -> None:
        widened = isinstance(answer, Counts) and self._widen(answer.columns)
        if isinstance(answer, Counts):
            self.finished[label] = answer
        else:
            self.errors[label] = answer
        if self.path and (widened or not self._written):
            self._rewrite(self.path)
        elif self.path:
            with writing(self.path), self.path.open("ab") as file:
                file.write(_csv(self.rows([label])).encode())

    def tidy(self) -> None:
        if self.path and self._written and (self.finished or self.errors):
            self._rewrite(self.path)
        elif self.path and self._written:
            self.path.resolve().unlink(missing_ok=True)  # It holds only the header that claimed the name.
            self._written = False

    def _widen(self, columns: list[str]) -> bool:
        """A type or a cause of death may first turn up in any run."""
        new = set(map(cell, columns)).difference(self._columns)
        self._columns = sorted([*self._columns, *new], key=lambda name: (GROUPS.index(name.partition(".")[0]), name))
        return bool(new)

    def _rewrite(self, path: Path) -> None:
        """At every moment the file is the old one or the new one, whole."""
        with writing(self.path):
            write_atomically(path, map(str.encode, self.lines()))
        self._written = True

    def _claim(self, path: Path, overwrite: bool, resume: bool) -> None:
        """Find out now, and not after the first run, whether the file can be had."""
        if overwrite and resume:
            raise InputError("give --overwrite or --resume, not both")
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a plain file; without --csv, the table is printed")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            taken = file.tell() > 0
        if not taken:
            self._rewrite(path)
        elif resume:
            self._read(path)
        elif not overwrite:
            raise InputError(f"{path} exists: use --resume to finish it, --overwrite to replace it, or another name")

    def _read(self, path: Path) -> None:
        """Take over the finished runs. Anything that rewriting would lose is refused, but for a run cut short."""
        advice = "give the options that made it, or write to another file"
        front, ticks, wanted, found = len(self._front), self.ticks, set(self.labels), dict[Label, list[list[int]]]()
        try:
            text = path.read_text(encoding="utf-8-sig")
            header, *rows = filter(None, csv.reader(io.StringIO(text)))
            columns = header[front:-1]
            if header != [*self._front, *columns, "error"] or any(c.partition(".")[0] not in GROUPS for c in columns):
                raise InputError(f"{path}: its columns are not this experiment's; {advice}")
            for row in rows[:-1] if rows and len(rows[-1]) < len(header) else rows:
                if len(row) != len(header) or (label := tuple(row[: front - 1])) not in wanted:
                    raise InputError(f"{path}: the row {','.join(row[:front])} is not this experiment's; {advice}")
                if not row[-1]:
                    found.setdefault(label, []).append(list(map(int, row[front - 1 : -1])))
            runs = {label: np.array(sorted(numbers), np.int64) for label, numbers in found.items()}
        except (ValueError, OverflowError, csv.Error) as error:
            raise error if isinstance(error, InputError) else InputError(f"{path}: not a table of counts") from None
        self._widen(columns)
        for label, numbers in runs.items():
            if numbers[:, 0].tolist() != ticks[: len(numbers)]:
                raise InputError(f"{path}: its rows are at other ticks; {advice}")
            kept = self.finished if len(numbers) == len(ticks) else self.cut_short
            kept[label] = Counts(ticks[: len(numbers)], columns, numbers[:, 1:])
        if len(self.cut_short) > 1:
            raise InputError(f"{path}: its runs are shorter; {advice}")


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {error.strerror}") from None


def _csv(rows: Iterable[list[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
