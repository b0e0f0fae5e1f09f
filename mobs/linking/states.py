"""Gives each use of a behaviour its `State`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...components import Tasks
from ...ecs import InputError, layout_of
from ...systems.api.behaviour import Behaviour
from ...systems.api.state import MAX_USES, OFFSET, StateStorage
from .prefab import Prefab

Columns = Callable[[type], Any]  # gives the records of a component: a prefab's one, or a world's column


@dataclass(frozen=True)
class StatePlace:
    """Where one use of a behaviour has its State."""

    name: str
    storage: StateStorage
    table: type  # `Tasks` or `Agenda`
    number: int  # of its task there
    use: int

    def tasks(self, columns: Columns) -> Any:
        return columns(self.table)["of" if self.table is Tasks else "tasks"][:, self.number]

    def write(self, columns: Columns, rows: Any, states: Any) -> None:
        tasks, holder = self.tasks(columns), self.storage.holder
        tasks["timer"][rows], tasks["count"][rows] = self.use if holder else 0, 0
        stored = columns(holder)["of"][:, self.use] if holder else tasks.getfield(states.dtype, OFFSET)
        stored[rows] = states


def place_state(behaviour: Behaviour, table: type, number: int, prefab: Prefab, places: list[StatePlace]) -> None:
    """Write a State's defaults into a prefab, and add its place to a list."""
    if not (storage := behaviour.state) or table not in prefab:
        return
    use = sum(place.storage is storage for place in places)
    if storage.holder:
        if use == MAX_USES:
            raise InputError(f"a mob can use {behaviour.name} {MAX_USES} times, since it has a State of over 8 bytes")
        prefab.setdefault(storage.holder, layout_of(storage.holder).blank.copy())
    places.append(StatePlace(behaviour.name, storage, table, number, use))
    places[-1].write(prefab.__getitem__, slice(None), layout_of(storage.cls).blank)
