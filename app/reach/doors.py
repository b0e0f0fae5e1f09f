"""For a mob that breaks doors: when it does, and the terrain as it would leave it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schema.toml import normal_name
from ...systems.navigation.path_queries import without_blocks
from ...terrain import Terrain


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
    return without_blocks(terrain, _breakable(terrain))
