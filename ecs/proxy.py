"""One entity's component, as Python sees it."""

import functools
from typing import Any, ClassVar

from numpy.typing import NDArray

from .declarations.fields import Field, Named
from .declarations.records import RecordLayout
from .errors import unknown
from .jit.fingerprint import is_ours
from .storage import Storage


class DeadEntityError(KeyError):
    """An id that is not in the world."""

    def __str__(self) -> str:
        return f"there is no entity {self.args[0]!r}: it was removed, or never existed"


class Proxy:
    """Reads and writes the stored record. It follows the entity when rows move, and checks what is written."""

    __slots__ = ("_owner",)
    _owner: tuple[Storage, int]
    _layout: ClassVar[RecordLayout]

    def __init__(self, storage: Storage, entity: int) -> None:
        object.__setattr__(self, "_owner", (storage, entity))
        with storage.lock.briefly():
            self._place()

    def _place(self) -> tuple[NDArray[Any], int]:
        storage, entity = self._owner
        row, table = storage.row_of.get(entity), storage.tables.get(self._layout.slot)
        if row is None:
            raise DeadEntityError(entity)
        if table is None or not table.present[row]:
            raise KeyError(f"entity {entity} has no {self._layout.cls.__name__}")
        return table.records, row

    def _share(self) -> tuple[NDArray[Any], int]:
        """The same, for a caller that keeps part of the table itself, and may write to it."""
        (records, row), storage, layout = self._place(), self._owner[0], self._layout
        if storage.watch.is_user_running or not is_ours(layout.cls):
            return storage.lend(layout, row).records, row
        storage.watch.note(layout, records[row : row + 1].view(layout.raw), row)
        return records, row

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(str(unknown(f"field of {self._layout.cls.__name__}", name, self._layout.fields)))

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._layout.fields.get(name) or self.__getattr__(name)
        stored = field.encode(value)
        with self._owner[0].lock.briefly():
            records, row = self._place()
            watch = self._owner[0].watch
            if self._layout.cls in watch.guarded or not field.is_scalar:
                watch.note(self._layout, records[row : row + 1].view(self._layout.raw), row)
            records[name][row] = stored

    def __iter__(self) -> Any:
        return (getattr(self, name) for name in self._layout.fields)

    def __dir__(self) -> list[str]:
        return list(self._layout.fields)

    def __repr__(self) -> str:
        return repr(self._copy())

    def _copy(self) -> Any:
        """An instance of the component's own class, with the values of this moment."""
        with self._owner[0].lock.briefly():
            records, row = self._place()
            return self._layout.unpack(records[row].copy())


@functools.cache
def proxy_class(layout: RecordLayout) -> type[Proxy]:
    """One with a property for each field, which Python finds several times faster than it calls `__getattr__`."""
    readers = {name: _reader(field) for name, field in layout.fields.items()}
    return type(layout.cls.__name__, (Proxy,), {"__slots__": (), "_layout": layout, **readers})


def _reader(field: Field) -> property:
    name, is_plain = field.name, field.is_scalar and not field.is_enum and Named not in field.marks

    def read(proxy: Proxy) -> Any:
        with proxy._owner[0].lock.briefly():
            records, row = proxy._place() if field.is_scalar else proxy._share()
            return records[name].item(row) if is_plain else field.decode(records[row][name])

    return property(read)
