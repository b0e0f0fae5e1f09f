"""Setting, placing, using and blowing up blocks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...components import Blast
from ...ecs import Array, kernel
from ...systems.api.body import Body
from ...systems.blocks.contacts import react_to_bodies
from ...systems.blocks.editing import wake_edges
from ...systems.blocks.tables import BlockContact
from ...systems.combat import explosions
from ...systems.combat.damage import deal_damage
from ...systems.physics.boxes import reach_parts, touches
from ...systems.sensing.neighbour_grid import sort_neighbours
from ...terrain import Box, Cell, editing
from ...terrain.positions import point
from ..engine import Engine, require

BlockNames = Sequence[str | None] | Mapping[Any, str | None]


def fill(engine: Engine, start: Sequence[int], end: Sequence[int], block: str) -> None:
    _update_round(engine, *editing.fill(engine.terrain, start, end, block))


def set_blocks(engine: Engine, corner: Sequence[int], blocks: ArrayLike, palette: BlockNames) -> None:
    if isinstance(palette, Mapping):  # A recording keeps its numbers as text.
        palette = {int(n) if isinstance(n, str) and n.isdecimal() else n: name for n, name in palette.items()}
    low, high = editing.place_array(engine.terrain, corner, blocks, palette)
    editing.mend(engine.terrain, low, high)
    _update_round(engine, low, high)


def _update_round(engine: Engine, low: Cell, high: Cell) -> None:
    """Ask for a block update on each side of every face of a box."""
    engine.spawner.link_blocks()
    engine.world.sync()
    wake_edges(engine.world.view(Body), low, high)


def use_block(engine: Engine, user: int, cell: Sequence[int]) -> None:
    require(engine.world, Body, user)
    engine.world.emit(BlockContact(user, *editing.checked_cell(engine.terrain, cell)))
    engine.spawner.link_blocks()
    for system in (sort_neighbours, react_to_bodies, deal_damage):
        engine.schedule.run(system)


def explode(engine: Engine, at: Sequence[float], power: float, breaks_blocks: bool) -> None:
    engine.world.emit(Blast(*point(at), power, breaks_blocks))
    for system in (sort_neighbours, reach_parts, explosions.explode, deal_damage):
        engine.schedule.run(system)


def place_block(engine: Engine, cell: Sequence[int], block: str) -> bool:
    if free := _can_place(engine, editing.checked_cell(engine.terrain, cell), block):
        fill(engine, cell, cell, block)
    return free


def _can_place(engine: Engine, cell: Cell, block: str) -> bool:
    """Whether the cell is free: it holds nothing firm, and no entity that obstructs would be inside the block."""
    if "replaceable" not in engine.terrain.palette.catalogue.parse_state(engine.terrain.block(cell)).type.tags:
        return False
    engine.world.sync()
    bodies, rows = engine.world.view(Body), engine.world.rows(*Body.__layout__.components)
    boxes = [Box(*map(sum, zip(box, cell * 2, strict=True))) for box in engine.library.blocks.parse_state(block).boxes]
    return not any(_is_obstructed(bodies, rows, box) for box in boxes)


@kernel
def _is_obstructed(bodies: Body, rows: Array[np.int32], box: Box) -> bool:
    for row in rows:
        if bodies.at(row).box.obstructs and touches(bodies.at(row), box):
            return True
    return False
