"""Copies of Python sets that go on in the same order as the original.

The order in which a set gives its members, now and after further changes, follows from its hash table: the table's
size, the slot of each member, the slots of members that have been removed, and where `pop` last looked. An ordinary
copy keeps none of that, so a world that was saved would take another course than one that was not.
"""

import copy
import ctypes
import itertools
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

T = TypeVar("T")

_SMALLEST = 8  # slots
_GROWS_SLOWLY = 50_000  # members, beyond which CPython leaves a set less room to spare


class SetTable(NamedTuple):
    """The state of a set's hash table."""

    size: int
    finger: int  # the slot at which `pop` begins to look
    slots: list[int]  # of the members, rising
    vacated: list[int]


class _Header(ctypes.Structure):
    """The start of CPython's `PySetObject`. It is only ever read."""

    _fields_ = [(name, ctypes.c_ssize_t) for name in ("fill", "used", "mask", "table", "hash", "finger")]


def table_of(members: set[Any]) -> SetTable:
    if isinstance(members, KeptSet):
        return members.table()
    header = _Header.from_address(id(members) + object.__basicsize__)
    keys = np.frombuffer(ctypes.string_at(header.table, 2 * (header.mask + 1) * np.intp().itemsize), np.intp)[::2]
    is_member = np.isin(keys, [*map(id, members)])
    slots, vacated = (np.flatnonzero(wanted).tolist() for wanted in (is_member, (keys != 0) & ~is_member))
    return SetTable(len(keys), header.finger, slots, vacated)


def rebuild(empty: set[Any], members: list[Any], table: SetTable) -> set[Any]:
    """Fill a set so that it has this table. Members whose hashes have changed need a `KeptSet`, which is returned."""
    stand_ins = {slot: _StandIn(slot) for slot in (*table.slots, *table.vacated)}
    # A real table is never this empty, and a forged one could ask for any amount of memory.
    if table.size <= 32 * (len(stand_ins) + 2) and 0 <= table.finger <= max(table.size, 2**16):
        _reserve(empty, list(stand_ins.values()), table)
        for slot, member in zip(table.slots, members, strict=True):
            empty.discard(stand_ins[slot])  # Its slot is then the only one that can be used again.
            empty.add(member)
        for slot in table.vacated:
            empty.discard(stand_ins[slot])
        if [*map(id, empty)] == [*map(id, members)]:
            return empty
    empty.clear()
    empty.update(members)
    return KeptSet(members, sum(slot < table.finger % table.size for slot in table.slots))


class _StandIn:
    """Takes one slot of a table, and equals nothing else."""

    def __init__(self, slot: int) -> None:
        self.slot = slot

    def __hash__(self) -> int:
        return self.slot


def _reserve(empty: set[Any], stand_ins: list[_StandIn], table: SetTable) -> None:
    """Give a set a table's finger and size, and put each stand-in in its slot."""
    empty.update(range(table.finger))
    while empty:
        empty.pop()
    empty.clear()  # It keeps the finger.
    if table.size > _SMALLEST:
        # After a large difference, a set is rebuilt in the smallest table that has room to spare.
        few = table.size // (8 if table.size // 8 <= _GROWS_SLOWLY else 4)
        padding = range(table.size - few - 1)
        empty.update({*stand_ins[:few], *padding})
        empty.difference_update(padding)
    for stand_in in stand_ins:
        empty.add(stand_in)


class KeptSet(set[Any]):
    """A set that keeps a given order, and puts new members last. Text has other hashes in every process.

    `passed` is how many members come before the one that `pop` takes next.
    """

    def __init__(self, members: Iterable[Any] = (), passed: int = 0) -> None:
        super().__init__(members := list(members))
        # Members that have been removed stay in these until they are reached.
        self._passed, self._ahead = OrderedDict.fromkeys(members[:passed]), OrderedDict.fromkeys(members[passed:])

    def __iter__(self) -> Iterator[Any]:
        return (member for member in (*self._passed, *self._ahead) if member in self)

    def add(self, element: Any) -> None:
        if element not in self:
            super().add(element)
            self._passed.pop(element, None)
            self._ahead[element] = None
            self._ahead.move_to_end(element)

    def update(self, *others: Iterable[Any]) -> None:
        for member in itertools.chain(*others):
            self.add(member)

    def symmetric_difference_update(self, other: Iterable[Any], /) -> None:
        for member in dict.fromkeys(other):
            (self.remove if member in self else self.add)(member)

    def __ior__(self, other: Any) -> Self:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.update(other)
        return self

    def __ixor__(self, other: Any) -> Self:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.symmetric_difference_update(other)
        return self

    def pop(self) -> Any:
        while self:
            if not self._ahead:
                self._passed, self._ahead = self._ahead, self._passed
            if (member := self._ahead.popitem(last=False)[0]) in self:
                self.remove(member)
                return member
        raise KeyError("pop from an empty set")

    def table(self) -> SetTable:
        """One that no set has, so that a copy is a `KeptSet` too."""
        return SetTable(2**62, sum(member in self for member in self._passed), list(range(len(self))), [])


class KeptFrozenSet(frozenset[Any]):
    """A frozenset that keeps a given order."""

    order: list[Any]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.order)


def frozen_in_order(members: list[Any]) -> frozenset[Any]:
    if [*map(id, plain := frozenset(members))] == [*map(id, members)]:
        return plain
    kept = KeptFrozenSet(members)
    kept.order = members
    return kept


def deep_copy(value: T) -> T:
    """`copy.deepcopy`, with every set as it was."""
    seen: dict[int, Any] = {}
    copied = copy.deepcopy(value, seen)
    originals = [one for one in seen.get(id(seen), ()) if type(one) in (set, KeptSet, frozenset, KeptFrozenSet)]
    if not originals:
        return copied
    seen = {}
    for original in originals:  # the innermost first
        if isinstance(original, frozenset):
            seen[id(original)] = frozen_in_order([copy.deepcopy(member, seen) for member in original])
        else:
            empty = seen[id(original)] = set[Any]()
            seen[id(original)] = rebuild(empty, [copy.deepcopy(one, seen) for one in original], table_of(original))
    return copy.deepcopy(value, seen)
