"""The names and types of memories."""

import functools
from enum import Enum
from typing import Any

from ...ecs import kernel, symbol
from ...schema.toml import DATA, read_toml
from ...terrain import Cell, Terrain


class Holds(Enum):
    """What a memory's value is. `NAME` is a symbol, and `ENTITIES` and `CELLS` are lists of up to 32."""

    FLAG = "flag"
    NUMBER = "number"
    NAME = "name"
    ENTITY = "entity"
    CELL = "cell"
    ENTITIES = "entities"
    CELLS = "cells"


memories: dict[str, Holds] = {}


def memory(name: str, holds: Holds) -> int:
    """Declare a memory, which every mob may then use, and which conditions and TOML can name.

        NEST = memory("nest", Holds.CELL)

    Returns:
        Its symbol, which names it in kernels, as in `mob.recall_place(NEST)`.

    Raises:
        TypeError: It is already declared to hold something else.
    """
    if memories.setdefault(name, holds) is not holds:
        raise TypeError(f"the memory {name} is already declared to hold a {memories[name].value}")
    return symbol(name)


def declared_memories() -> dict[str, Holds]:
    """Those that every mob may use: from data/memories.toml, and from Python."""
    return _shipped() | memories


@functools.cache
def _shipped() -> dict[str, Holds]:
    return {name: Holds(holds) for name, holds in read_toml(DATA / "memories.toml").items()}


ATTACK_TARGET = memory("attack_target", Holds.ENTITY)
"""The memory of whom a mob means to attack. `mob.target` reads it."""
KNOWN_DANGER = memory("known_danger", Holds.ENTITY)
"""The memory of whom a mob's routes keep away from, and open no door to. `flee`, `avoid` and `panic` write it."""
DANGER_RANGE = memory("danger_range", Holds.NUMBER)
"""The memory of how many blocks off its `KNOWN_DANGER` has frightened it. Once clear of that range, it stays clear."""

_SPAN = 2**16  # three of these fit a float exactly, with room for cells well outside the terrain
LEAST_CELL = 2**40  # every packed cell is above this, and every id below


@kernel
def pack_cell(terrain: Terrain, cell: Cell) -> float:
    """A cell as the value of a memory."""
    x, y, z = cell.x - terrain.x0, cell.y - terrain.y0, cell.z - terrain.z0
    return float(((x + _SPAN // 2) * _SPAN + y + _SPAN // 2) * _SPAN + z + _SPAN // 2)


@kernel
def unpack_cell(terrain: Terrain, value: float) -> Cell:
    x, y, z = int(value) // _SPAN**2, int(value) // _SPAN % _SPAN, int(value) % _SPAN
    return Cell(terrain.x0 + x - _SPAN // 2, terrain.y0 + y - _SPAN // 2, terrain.z0 + z - _SPAN // 2)


def cell_offsets(values: Any) -> list[Any]:
    """For an array of packed cells: x, y and z, counted from the terrain's origin."""
    return [values // _SPAN**axis % _SPAN - _SPAN // 2 for axis in (2, 1, 0)]
