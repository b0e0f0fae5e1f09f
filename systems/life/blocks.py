"""Carries out the block edits that entities ask for."""

import numpy as np

from ...components import BlockChanged, BlockEdit
from ...ecs import Array2, Column, Phase, Requests, Scratch, system
from ...terrain import Cell
from ...terrain.editing import mend_light, mend_shapes, note_edit
from ...terrain.light import QUEUE_LENGTH, looks_the_same_to_light
from ..body import Body


class LightQueue(Scratch):
    cells: Array2[np.int64]

    def __init__(self) -> None:
        self.cells = np.zeros((QUEUE_LENGTH, 3), np.int64)


@system(Phase.LIFE)
def edit_blocks(edits: Requests[BlockEdit], bodies: Column[Body], queue: LightQueue) -> None:
    terrain = bodies[0].terrain
    for edit in edits:
        x, y, z, state = edit.x, edit.y, edit.z, terrain.state_at(edit.x, edit.y, edit.z)
        if not terrain.has_cell(x, y, z) or state == edit.state or not 0 <= edit.state < len(terrain.palette.blocks):
            continue
        before, after = terrain.palette.blocks[state], terrain.palette.blocks[edit.state]
        terrain.states.write(x - terrain.x0, y - terrain.y0, z - terrain.z0, edit.state)
        low, high = Cell(x, y, z), Cell(x + 1, y + 1, z + 1)
        if before.cube and after.cube and before.path == after.path:
            note_edit(terrain, low, high)
        else:
            mend_shapes(terrain, low, high)
        if not looks_the_same_to_light(before, after):
            mend_light(terrain, low, high, queue.cells)
        news = bodies[0].emit(BlockChanged)
        news.x, news.y, news.z, news.before, news.after = x, y, z, state, edit.state
