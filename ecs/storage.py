"""Component storage: a record array for each component, all indexed by the same rows."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .entity import Identity
from .records import RecordLayout, layout_of

_OVERRUN = 8  # `Entity.peek` reads eight bytes, however small the field


class Table:
    """One component of every row. A row without it holds zeros."""

    def __init__(self, layout: RecordLayout, capacity: int) -> None:
        self.layout = layout
        # Untouched zeros take no memory, so a component that nobody has costs nothing.
        self.records: NDArray[Any] = np.zeros(capacity + _OVERRUN, layout.dtype)
        self.present = np.zeros(capacity + _OVERRUN, np.bool_)
        self.raw = self.records.view(layout.raw)
        self.zero = np.zeros(1, layout.raw)

    def write(self, rows: Any, records: NDArray[Any]) -> None:
        self.raw[rows] = records.view(self.layout.raw)
        self.present[rows] = True

    def erase(self, rows: Any) -> None:
        self.raw[rows] = self.zero
        self.present[rows] = False


class Storage:
    """Rows 0 to `count` are alive. Removing one moves the last into its place."""

    def __init__(self) -> None:
        self.count = 0
        self.capacity = 64
        self.tables: dict[int, Table] = {}  # by slot
        self.used: dict[int, Table] = {}  # those ever written to
        self.row_of: dict[int, int] = {}
        self.indexed = 0  # how many rows kernels can already find by id
        self.version = 0  # rises whenever rows, or the components that they have, change
        self._queries: dict[tuple[int, ...], NDArray[np.int32]] = {}
        self._universal: set[int] = set()  # components that every row has, as of the first query
        self._numbers = _row_numbers(self.capacity)

    def table(self, layout: RecordLayout) -> Table:
        if layout.slot not in self.tables:
            self.tables[layout.slot] = Table(layout, self.capacity)
        return self.tables[layout.slot]

    @property
    def ids(self) -> NDArray[np.int64]:
        return self.table(layout_of(Identity)).records["id"][: self.count]

    def append(self, ids: list[int]) -> slice:
        """Give each id a new row."""
        rows = slice(self.count, self.count + len(ids))
        self.reserve(rows.stop)
        self.count = rows.stop
        identities = np.zeros(len(ids), layout_of(Identity).dtype)
        identities["id"] = ids
        self.write(layout_of(Identity), rows, identities)
        self.row_of.update(zip(ids, range(rows.start, rows.stop), strict=True))
        return rows

    def write(self, layout: RecordLayout, rows: Any, records: NDArray[Any]) -> None:
        """Give rows a component: one record for all of them, or one each."""
        table = self.used[layout.slot] = self.table(layout)
        table.write(rows, records)
        self.changed()

    def erase(self, layout: RecordLayout, row: int) -> None:
        self.table(layout).erase([row])
        self.changed()

    def plan_removal(self, ids: list[int]) -> tuple[list[int], list[int], list[int]]:
        """Their rows; those of them that will be filled; and the last rows, which will fill them."""
        rows = {self.row_of[entity] for entity in ids}
        kept = self.count - len(rows)
        movers = [row for row in range(kept, self.count) if row not in rows]
        return list(rows), sorted(row for row in rows if row < kept), movers

    def remove(self, ids: list[int], holes: list[int], movers: list[int]) -> None:
        kept = self.count - len(ids)
        for entity in ids:
            del self.row_of[entity]
        self.row_of.update(zip(self.ids[movers].tolist(), holes, strict=True))
        to, source = _index(holes), _index(movers)
        for table in self.used.values():
            table.raw[to], table.present[to] = table.raw[source], table.present[source]
            table.erase(slice(kept, self.count))
        self.count = self.indexed = kept
        self.changed()

    def clear(self) -> None:
        for table in self.used.values():
            table.erase(slice(self.count))
        self.count = self.indexed = 0
        self.row_of.clear()
        self.changed()

    def rows(self, slots: tuple[int, ...]) -> NDArray[np.int32]:
        """The rows that have all of these components, in rising order."""
        if not self._queries:
            self._universal = {slot for slot, table in self.used.items() if table.present[: self.count].all()}
        if slots not in self._queries:
            # In a crowd, most queries differ only by components that everyone has.
            telling = tuple(sorted({*slots} - self._universal))
            if telling not in self._queries:
                self._queries[telling] = self._match(telling)
            self._queries[slots] = self._queries[telling]
        return self._queries[slots]

    def _match(self, slots: tuple[int, ...]) -> NDArray[np.int32]:
        if not self.used.keys() >= {*slots}:
            return self._numbers[:0]
        rows = self._numbers[: self.count]
        if slots:
            rows = rows[reduce(np.logical_and, (self.used[slot].present[: self.count] for slot in slots))]
            rows.flags.writeable = False  # Every system that asks shares it.
        return rows

    def reserve(self, rows: int) -> None:
        if rows <= self.capacity:
            return
        self.capacity = 1 << (rows - 1).bit_length()
        self._numbers, self.indexed = _row_numbers(self.capacity), 0
        for slot, old in self.tables.items():
            new = self.tables[slot] = Table(old.layout, self.capacity)
            if slot in self.used:
                self.used[slot] = new
                new.raw[: self.count] = old.raw[: self.count]
                new.present[: self.count] = old.present[: self.count]

    def changed(self) -> None:
        self.version += 1
        self._queries.clear()


def _row_numbers(count: int) -> NDArray[np.int32]:
    numbers = np.arange(count, dtype=np.int32)
    numbers.flags.writeable = False
    return numbers


def _index(rows: list[int]) -> Any:
    """Rows as numpy takes them fastest: a lone one as a slice."""
    return slice(rows[0], rows[0] + 1) if len(rows) == 1 else np.array(rows, np.intp)
