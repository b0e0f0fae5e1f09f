"""Reactions of blocks that need others to hold them up.

Each looks only when a neighbour on its `side` changes, so a build that breaks these rules stands until it is disturbed.
"""

from enum import IntEnum

import numpy as np

from ...ecs import Array2, InputError, Scratch, kernel
from ...terrain import AIR, LAVA, Block, Cell, Terrain
from ...terrain.geometry import DOWN, FACE_X, FACE_Y, FACE_Z, OPPOSITE, SIDE_X, SIDE_Z, UP
from ..api.body import Body
from ..api.parameters import Blocks, BlockState, written
from .changes import break_block
from .editing import Builder, put_block
from .falling import is_open_below, start_falling
from .parameters import Count, Variants
from .reaction import reaction
from .tables import ReactingBlock

SPAN = 7  # scaffolding this far from a column that stands on the ground is not held


class Hold(IntEnum):
    """What a neighbour must offer."""

    FACE = 0  # a whole face
    CENTRE = 1  # the middle of a face, as a fence does
    SOLID = 2  # anything that holds back water
    ANYTHING = 3
    NOTHING = 4  # only the blocks that are named will do


@kernel
def holds_up(terrain: Terrain, other: Block, face: int, hold: int) -> bool:
    """Whether a block offers enough on one of its faces."""
    if hold == Hold.ANYTHING or hold == Hold.NOTHING:
        return hold == Hold.ANYTHING and not other.air
    if hold == Hold.SOLID:
        return not (other.washes or other.replaceable)
    if other.sturdy_faces >> face & 1 or (face == UP and other.bears):
        return True
    for number in range(other.box_count * (hold == Hold.CENTRE)):
        box, x, y, z = terrain.box_of(other, number, 0, 0, 0), FACE_X[face], FACE_Y[face], FACE_Z[face]
        if box.x0 <= (1 + x) / 2 <= box.x1 and box.y0 <= (1 + y) / 2 <= box.y1 and box.z0 <= (1 + z) / 2 <= box.z1:
            return True
    return False


@reaction(on="on_update")
class NeedsSupport:
    """Breaks, and drops its item, unless a neighbour on one of its `side`s holds it up."""

    hold: Hold = Hold.FACE  # what that neighbour must offer
    blocks: Blocks = written([])  # these always hold it
    itself: bool = False  # so does another of its kind; if `side` names above or below, only there
    into: BlockState = written("air")  # if this is more than air or a fluid, nothing is dropped

    def react(self, body: Body, block: ReactingBlock) -> None:
        terrain, name = body.terrain, body.terrain.palette.blocks[block.state].name
        for face in range(6):
            other = terrain.block_at(block.x + FACE_X[face], block.y + FACE_Y[face], block.z + FACE_Z[face])
            if block.sides >> face & 1:
                is_kin = self.itself and other.name == name and (face >= DOWN or not block.sides >> DOWN & 3)
                if is_kin or body.registry.lists_name(self.blocks, other.name):
                    return
                if holds_up(terrain, other, OPPOSITE[face], self.hold):
                    return
        break_block(body, block, self.into)


@reaction(on="on_update")
class NeedsRoom:
    """Breaks if a neighbour on one of its `side`s is solid, as a cactus does; or only changes, as farmland does."""

    into: BlockState = written("air")  # if this is more than air or a fluid, nothing is dropped
    lava: bool = False  # counts as solid

    def react(self, body: Body, block: ReactingBlock) -> None:
        for face in range(6):
            other = body.terrain.block_at(block.x + FACE_X[face], block.y + FACE_Y[face], block.z + FACE_Z[face])
            is_solid = (other.box_count > 0 and not other.washes) or (self.lava and other.fluid == LAVA)
            if block.sides >> face & 1 and is_solid:
                break_block(body, block, self.into)
                return


@reaction(on="on_update")
class Hang:
    """Falls, with all of its kind that hang from it, unless there is a ceiling or more of its kind above."""

    least_weight: Count = 6  # the lowest has the `weight` of all that fall, or else this, for `crush`
    states: Variants = written(["thickness", "waterlogged"])  # the properties in which those that hang may differ
    water: BlockState = written("water")  # what one that is waterlogged leaves

    def react(self, body: Builder, block: ReactingBlock) -> None:
        terrain, (x, top, z) = body.terrain, block.cell
        is_chained = body.registry.lists_name(self.states, terrain.state_at(x, top + 1, z))
        if is_chained or terrain.block_at(x, top + 1, z).sturdy_faces >> DOWN & 1:
            return
        tip = top
        while body.registry.lists_name(self.states, terrain.state_at(x, tip - 1, z)):
            tip -= 1
        for y in range(tip, top + 1):
            weight = max(top - tip + 1, self.least_weight) if y == tip else 1
            start_falling(body, Cell(x, y, z), terrain.state_at(x, y, z)).count = weight
            put_block(body, Cell(x, y, z), self.water if terrain.block_at(x, y, z).fluid else AIR)


class Spans(Scratch):
    """For each column round a scaffold, the fewest steps sideways that lead to it."""

    steps: Array2[np.int64]

    def __init__(self) -> None:
        self.steps = np.zeros((2 * SPAN + 1, 2 * SPAN + 1), np.int64)


class ScaffoldView(Body):
    spans: Spans


@reaction(on="on_update")
class Scaffold:
    """Keeps its `distance` from a column that stands on the ground. At 7 it breaks or, if just placed, falls."""

    states: Variants = written(["bottom", "distance"])
    falls_as: BlockState = written("[waterlogged=false]")
    leaves: BlockState = written("air")

    def react(self, body: ScaffoldView, block: ReactingBlock) -> None:
        lists, name = body.registry.lists, body.terrain.palette.blocks[block.state].name
        for index in range(2 * (SPAN + 1)):
            if not lists[self.states + index]:
                raise InputError("the states of a scaffold are those of bottom (false or true) and distance (0 to 7)")
        distance = _span_of(body.terrain, body.spans.steps, block.cell, name)
        was_loose = block.state == lists[self.states + SPAN] or block.state == lists[self.states + 2 * SPAN + 1]
        if distance < SPAN:
            is_bottom = distance > 0 and body.terrain.block_at(block.x, block.y - 1, block.z).name != name
            block.become(lists[self.states + is_bottom * (SPAN + 1) + distance])
        elif was_loose and is_open_below(body, block.cell):
            start_falling(body, block.cell, self.falls_as)
            block.become(self.leaves)
        else:
            break_block(body, block, self.leaves)


@kernel
def _span_of(terrain: Terrain, steps: Array2[np.int64], cell: Cell, name: int) -> int:
    """Search down, layer by layer. The `distance` of a neighbour cannot be trusted, since a scene may not give it."""
    foot = cell.y - 1
    while terrain.block_at(cell.x, foot, cell.z).name == name:
        foot -= 1
    if holds_up(terrain, terrain.block_at(cell.x, foot, cell.z), UP, Hold.FACE):
        return 0
    side, least, y, is_left = len(steps), SPAN, cell.y, True
    for place in range(side * side):
        steps[place // side, place % side] = SPAN
    steps[SPAN, SPAN] = 0
    while is_left:
        is_left = False
        for taken in range(least):
            for place in range(side * side):
                i, k = place // side, place % side
                if steps[i, k] != taken or taken >= least:
                    continue
                x, z = cell.x + i - SPAN, cell.z + k - SPAN
                for way in range(4):
                    across, along = SIDE_X[way], SIDE_Z[way]
                    if terrain.block_at(x + across, y, z + along).name == name:
                        steps[i + across, k + along] = min(steps[i + across, k + along], taken + 1)
                below = terrain.block_at(x, y - 1, z)
                if below.name != name and holds_up(terrain, below, UP, Hold.FACE):
                    least = taken
        for place in range(side * side):
            i, k = place // side, place % side
            if steps[i, k] < least and terrain.block_at(cell.x + i - SPAN, y - 1, cell.z + k - SPAN).name == name:
                is_left = True
            else:
                steps[i, k] = SPAN
        y -= 1
    return least
