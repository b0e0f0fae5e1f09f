"""Component storage: a record array for each component, all indexed by the same rows."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .declarations.records import RecordLayout, layout_of, prefer_huge_pages, untouched
from .entity import Identity
from .threading.locking import WorldLock, this_thread
from .user_writes import WriteTracker

Slots = frozenset[int]

_OVERRUN = 8  # `Entity.peek` reads eight bytes, however small the field
_CROWD = 4096  # rows
_LENT_ROWS, _LENT_BYTES = 2**21, 2**30  # A lent table has room for all that a world can hold, within these


class ColumnTable:
    """One component of every row. A row without it holds zeros."""

    def __init__(self, layout: RecordLayout, capacity: int) -> None:
        self.layout = layout
        self.zero = np.zeros(1, layout.raw)
        self.held = 0  # by how many rows; the storage keeps count
        self.is_lent = False
        self._allocate(capacity)

    def _allocate(self, capacity: int) -> None:
        self.capacity = capacity
        # Untouched zeros take no memory, so a component that nobody has costs nothing.
        self.records: NDArray[Any] = self.layout.zeros(capacity + _OVERRUN)
        self.present = untouched(capacity + _OVERRUN, np.bool_)
        self.raw = self.records.view(self.layout.raw)

    def move(self, capacity: int, count: int) -> None:
        """Copy the first rows to new arrays."""
        raw, present = self.raw, self.present
        self._allocate(capacity)
        if self.held:
            self._expect(count)
            self.raw[:count], self.present[:count] = raw[:count], present[:count]

    def _expect(self, count: int) -> None:
        """So many rows are about to be written, and so nearly every page will be touched."""
        if count >= _CROWD:
            prefer_huge_pages(self.records)

    def write(self, rows: Any, records: NDArray[Any]) -> None:
        if self.capacity >= _CROWD:
            self._expect(self.present[rows].size)
        self.raw[rows] = records.view(self.layout.raw)
        self.present[rows] = True

    def erase(self, rows: Any) -> None:
        self.raw[rows] = self.zero
        self.present[rows] = False


class Storage:
    """Rows 0 to `count` are alive. Removing one moves the last into its place."""

    def __init__(self) -> None:
        self.lock = WorldLock()
        self.count = 0
        self.capacity = 64
        self.tables: dict[int, ColumnTable] = {}  # by slot
        self.used: dict[int, ColumnTable] = {}  # those ever written to
        self.directories: list[Any] = []  # through which each thread's kernels find the tables
        self.watch = WriteTracker()
        self.row_of: dict[int, int] = {}
        self.indexed = 0  # how many rows kernels can already find by id
        self.version = 0  # rises whenever rows, or the components that they have, change
        self._queries: dict[tuple[Slots, Slots], NDArray[np.int32]] = {}
        self._held: set[int] = set()  # as of the first query: the components that any row has,
        self._universal: set[int] = set()  # and that every row has
        self._numbers = _row_numbers(self.capacity)

    def table(self, layout: RecordLayout) -> ColumnTable:
        if layout.slot not in self.tables:
            self.tables[layout.slot] = ColumnTable(layout, self.capacity)
            self._point_at(self.tables[layout.slot])
        return self.tables[layout.slot]

    def column(self, component: type) -> NDArray[Any]:
        """A component's records, for the engine's own use. They are good until the next spawn, removal or `lend`."""
        return self.table(layout_of(component)).records[: self.count]

    def lend(self, layout: RecordLayout, row: int | None = None) -> ColumnTable:
        """A table for users' Python to hold. It moves now, once, to where no spawn will have to move it again.

        What is then written to it, or to the one row that is wanted, is checked.
        """
        table = self.table(layout)
        if not (table.is_lent or this_thread.hooks):  # Under a hook, a kernel is using it and nothing can spawn.
            table.is_lent = True
            self._enlarge(table, min(_LENT_ROWS, _LENT_BYTES // layout.dtype.itemsize))
            self.changed()
        if not this_thread.hooks:
            self.watch.note(layout, table.raw[: self.count] if row is None else table.raw[row : row + 1], row)
        return table

    def _enlarge(self, table: ColumnTable, capacity: int) -> None:
        if capacity > table.capacity:
            table.move(capacity, self.count)
            self._point_at(table)

    def _point_at(self, table: ColumnTable) -> None:
        slot = table.layout.slot
        for directory in self.directories:
            directory[slot], directory[slot + 1] = table.records.ctypes.data, table.present.ctypes.data

    @property
    def ids(self) -> NDArray[np.int64]:
        return self.table(layout_of(Identity)).records["id"][: self.count]

    def append(self, ids: list[int], components: Iterable[tuple[RecordLayout, NDArray[Any]]] = ()) -> slice:
        """Give each id a new row, with components as for `write`."""
        rows = slice(self.count, self.count + len(ids))
        self.reserve(rows.stop)
        self.count = rows.stop
        identities = np.zeros(len(ids), layout_of(Identity).dtype)
        identities["id"] = ids
        for layout, records in {layout_of(Identity): identities, **dict(components)}.items():
            table = self._use(layout)
            table.write(rows, records)
            table.held += len(ids)
        self.row_of.update(zip(ids, range(rows.start, rows.stop), strict=True))
        self.changed()
        return rows

    def write(self, layout: RecordLayout, rows: Any, records: NDArray[Any]) -> None:
        """Give rows a component: one record for all of them, or one each."""
        table = self._use(layout)
        table.held += int(np.count_nonzero(~table.present[rows]))
        table.write(rows, records)
        self.changed()

    def _use(self, layout: RecordLayout) -> ColumnTable:
        return self.used.get(layout.slot) or self.used.setdefault(layout.slot, self.table(layout))

    def erase(self, layout: RecordLayout, rows: Any) -> None:
        table = self.table(layout)
        table.held -= int(np.count_nonzero(table.present[rows]))
        table.erase(rows)
        self.changed()

    def plan_removal(self, ids: list[int]) -> tuple[list[int], list[int], list[int]]:
        """Their rows; those of them that will be filled; and the last rows, which will fill them."""
        rows = {self.row_of[entity] for entity in ids}
        kept = self.count - len(rows)
        movers = [row for row in range(kept, self.count) if row not in rows]
        return list(rows), sorted(row for row in rows if row < kept), movers

    def remove(self, ids: list[int], holes: list[int], movers: list[int]) -> None:
        kept, leaving = self.count - len(ids), _index(sorted(map(self.row_of.pop, ids)))
        to, source, end = _index(holes), _index(movers), slice(kept, self.count)
        self.row_of.update(zip(self.ids[source].tolist(), holes, strict=True))
        for table in self.used.values():
            if table.held == self.count:
                table.held = kept
            elif table.held:
                table.held -= int(np.count_nonzero(table.present[leaving]))
                table.present[to] = table.present[source]
            else:
                continue
            table.raw[to] = table.raw[source]
            table.erase(end)
        self.count = self.indexed = kept
        self.changed()

    def clear(self) -> None:
        for table in self.used.values():
            table.erase(slice(self.count))
            table.held = 0
        self.count = self.indexed = 0
        self.row_of.clear()
        self.changed()

    def rows(self, slots: Slots, without: Slots = frozenset()) -> NDArray[np.int32]:
        """The rows that have all of these components and none of those, in rising order."""
        if not self._queries:
            self._held = {slot for slot, table in self.used.items() if table.held}
            self._universal = {slot for slot in self._held if self.used[slot].held == self.count}
        if (rows := self._queries.get((slots, without))) is None:
            rows = self._queries[slots, without] = self._match(slots, without) if slots <= self._held else NO_ROWS
        return rows

    def _match(self, slots: Slots, without: Slots) -> NDArray[np.int32]:
        # In a crowd, most queries differ only by components that everyone has, or nobody.
        slots, without = slots - self._universal, without & self._held
        if (rows := self._queries.get((slots, without))) is None:
            rows = self._numbers[: self.count]
            tests = [self.used[slot].present[: self.count] for slot in slots]
            if tests := tests + [~self.used[slot].present[: self.count] for slot in without]:
                rows = rows[reduce(np.logical_and, tests)]
                rows.flags.writeable = False  # Every system that asks shares it.
            self._queries[slots, without] = rows
        return rows

    def reserve(self, rows: int) -> None:
        if rows <= self.capacity:
            return
        self.capacity = 1 << (rows - 1).bit_length()
        self._numbers, self.indexed = _row_numbers(self.capacity), 0
        for table in self.tables.values():
            self._enlarge(table, self.capacity)

    def changed(self) -> None:
        self.version += 1
        self._queries.clear()


def _row_numbers(count: int) -> NDArray[np.int32]:
    numbers = np.arange(count, dtype=np.int32)
    numbers.flags.writeable = False
    return numbers


NO_ROWS = _row_numbers(0)


def _index(rows: list[int]) -> Any:
    """Rising rows as numpy takes them fastest: a run of them as a slice."""
    return slice(rows[0], rows[-1] + 1) if rows and rows[-1] - rows[0] == len(rows) - 1 else np.array(rows, np.intp)
