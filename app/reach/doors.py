"""For a mob that breaks doors: when it does, and the terrain as it would leave it."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...ecs import Struct
from ...schema.toml import normal_name
from ...terrain import AIR, Terrain

S = TypeVar("S", bound=Struct)


def breaks_doors_when(table: Any) -> Iterator[str]:
    """The condition of each `break_door` anywhere in a mob's mind."""
    if isinstance(table, dict) and normal_name(table.get("do")) == "break_door":
        yield table.get("when", "")
    for member in table.values() if isinstance(table, dict) else table if isinstance(table, list) else ():
        yield from breaks_doors_when(member)


def _breakable(terrain: Terrain) -> NDArray[np.bool_]:
    blocks: Any = terrain.palette.blocks
    return blocks["door"] & blocks["opens"] & ~blocks["is_open"]


def has_doors(terrain: Terrain) -> bool:
    return bool(_breakable(terrain).any())


def without_doors(terrain: Terrain) -> Terrain:
    """The same cells, read through a palette in which shut wooden doors are air."""
    twin, blocks = _twin(terrain), np.array(terrain.palette.blocks)
    blocks[_breakable(terrain)] = blocks[AIR]
    twin.palette = _twin(terrain.palette)
    twin.palette.blocks = blocks  # pyright: ignore
    return twin


def _twin(struct: S) -> S:
    """A struct with the same numbers, and the same arrays behind it."""
    twin = type(struct).__new__(type(struct))
    for name in struct.__layout__.words:
        setattr(twin, name, getattr(struct, name))
    return twin
