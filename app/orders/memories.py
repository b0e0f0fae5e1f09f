"""Writing a mob's memories from outside."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...components import FOREVER
from ...components.brain import LIST_LENGTH, MAX_LISTS, Lists, MoreMemory
from ...ecs import InputError, layout_of, symbol, unknown
from ...schema.toml import normal_name
from ...systems.api.memories import Holds, pack_cell
from ...systems.api.memory_lists import add_to_list
from ...systems.api.mob import Mob
from ...terrain import Cell
from ...terrain.positions import check_place
from ...terrain.voxels import MAX_HEIGHT
from ..engine import Engine, require

_MEMBERS = {Holds.ENTITIES: Holds.ENTITY, Holds.CELLS: Holds.CELL}
_EXPECTED = {
    Holds.FLAG: "True or False",
    Holds.NUMBER: "a finite number",
    Holds.NAME: "a name",
    Holds.ENTITY: "the id of an entity",
    Holds.CELL: "a cell of three numbers",
    Holds.ENTITIES: f"a list of up to {LIST_LENGTH} ids of entities",
    Holds.CELLS: f"a list of up to {LIST_LENGTH} cells",
}


def remember(engine: Engine, entity: int, name: str, value: Any, ticks: int | None) -> None:
    world, (key, holds) = engine.world, _memory(engine, entity, name)
    if not (ticks is None or (isinstance(ticks, Real) and 0 <= ticks < math.inf and ticks % 1 == 0)):
        raise InputError(f"ticks must be a whole number, 0 or more, or None for no end, not {ticks!r}")
    try:
        values = _stored_list(engine, _MEMBERS[holds], value) if holds in _MEMBERS else [_stored(engine, holds, value)]
    except (TypeError, OverflowError):
        raise InputError(f"the memory {name} holds {_EXPECTED[holds]}, not {value!r:.100}") from None
    if not values or (holds is Holds.FLAG and not value):
        return forget(engine, entity, name)
    lists = world.storage.column(Lists)[world.row(entity)]["of"]["name"]
    if holds in _MEMBERS and lists.all() and key not in lists:
        raise InputError(f"a mob has room for {MAX_LISTS} memories that are lists, and entity {entity} has no more")
    # Its type made room only for the memories that its own behaviours write.
    for cls in (MoreMemory, Lists) if holds in _MEMBERS else (MoreMemory,):
        if not world.has(entity, cls):
            world.storage.write(layout_of(cls), [world.row(entity)], layout_of(cls).blank)
    mob, ticks = world.view(Mob, entity), FOREVER if ticks is None else int(min(ticks, FOREVER))
    try:
        mob.remember(key, values[0], ticks)
    except OverflowError:
        raise InputError(f"entity {entity} has no room for another memory") from None
    if holds in _MEMBERS:
        mob.forget(key)
        for member in reversed(values):
            add_to_list(mob, key, member, ticks)


def forget(engine: Engine, entity: int, name: str) -> None:
    key, _ = _memory(engine, entity, name)
    engine.world.view(Mob, entity).forget(key)


def _memory(engine: Engine, entity: int, name: str) -> tuple[int, Holds]:
    require(engine.world, Mob, entity)
    declared, name = engine.spawner.linker.memories, normal_name(str(name))
    if name not in declared:
        raise unknown("memory", name, declared)
    return symbol(name), declared[name]


def _stored_list(engine: Engine, holds: Holds, given: Any) -> list[float]:
    if not isinstance(given, Iterable) or isinstance(given, str) or len(members := list(given)) > LIST_LENGTH:
        raise TypeError
    return [_stored(engine, holds, member) for member in members]


def _stored(engine: Engine, holds: Holds, value: Any) -> float:
    """A value as a memory keeps it. One of another type is a `TypeError`."""
    is_truth = isinstance(value, bool | np.bool_)
    if holds is Holds.FLAG and (is_truth or (isinstance(value, Real) and value in (0, 1))):
        return 1.0
    if holds is Holds.NUMBER and isinstance(value, Real) and not is_truth and -1e300 < float(value) < 1e300:
        return float(value)
    if holds is Holds.NAME and isinstance(value, str) and normal_name(value):
        return symbol(normal_name(value))
    if holds is Holds.ENTITY and isinstance(value, Integral) and not is_truth:
        engine.world.row(int(value))
        return int(value)
    if holds is Holds.CELL and isinstance(value, Iterable) and not isinstance(value, str):
        cell = Cell(*map(math.floor, check_place(engine.terrain, list(value))))
        if abs(cell.y - engine.terrain.y0) > 2 * MAX_HEIGHT:
            raise InputError(f"{list(cell)} is too far above or below the terrain")
        return pack_cell(engine.terrain, cell)
    raise TypeError
