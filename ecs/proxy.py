"""One entity's component, as Python sees it."""

from typing import TYPE_CHECKING, Any

from .errors import unknown
from .records import RecordLayout

if TYPE_CHECKING:
    from .world import World


class Proxy:
    """Reads and writes the stored record. It follows the entity when rows move, and checks what is written."""

    __slots__ = ("_entity", "_layout", "_world")
    _world: "World"
    _entity: int
    _layout: RecordLayout

    def __init__(self, world: "World", entity: int, layout: RecordLayout) -> None:
        for name, value in (("_world", world), ("_entity", entity), ("_layout", layout)):
            object.__setattr__(self, name, value)
        self._record()

    def _record(self) -> Any:
        row, table = self._world.row(self._entity), self._world.storage.table(self._layout)
        if not table.present[row]:
            raise KeyError(f"entity {self._entity} has no {self._layout.cls.__name__}")
        return table.records[row]

    def _field(self, name: str) -> Any:
        if name not in self._layout.fields:
            raise AttributeError(str(unknown(f"field of {self._layout.cls.__name__}", name, self._layout.fields)))
        return self._layout.fields[name]

    def __getattr__(self, name: str) -> Any:
        return self._field(name).decode(self._record()[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self._record()[name] = self._field(name).encode(value)

    def __iter__(self) -> Any:
        return (getattr(self, name) for name in self._layout.fields)

    def __dir__(self) -> list[str]:
        return list(self._layout.fields)

    def __repr__(self) -> str:
        return repr(self._layout.unpack(self._record()))
