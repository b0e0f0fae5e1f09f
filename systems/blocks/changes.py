"""Reactions by which a block changes: it is trampled, sets, opens, breaks or moves."""

from ...ecs import kernel, unit
from ...terrain import AIR, LAVA, WATER, Cell, Vec
from ...terrain.blocks.block import dropped_count
from ...terrain.geometry import DOWN, FACE_X, FACE_Y, FACE_Z, OPPOSITE
from ..api.body import Body
from ..api.mob import Mob
from ..api.parameters import Blocks, BlockState, Chance, Distance, EntityType, ItemName, Kinds, Span, written
from ..combat.death import drop_item
from ..physics.surroundings import is_sneaking
from ..species_registry import EMPTY_LIST
from .editing import Builder, put_block
from .parameters import Count
from .reaction import ANY_TRIGGER, reaction
from .tables import FALL, LAND, ReactingBlock

_TELEPORT_TRIES = 1000


@kernel
def _middle(block: ReactingBlock) -> Vec:
    return Vec(block.x + 0.5, block.y + 0.375, block.z + 0.5)  # for an item, which is a quarter high


@kernel
def break_block(body: Body, block: ReactingBlock, leaves: int) -> None:
    """Drop the block's item, unless lava burns it, or what it `leaves` is a block in its own right."""
    if block.fluid != LAVA and body.terrain.palette.blocks[leaves].replaceable:
        broken, luck = body.terrain.palette.blocks[block.state], block.luck()
        drop_item(body, _middle(block), broken.drops, dropped_count(broken, luck), luck)
    if not block.fluid or leaves != AIR:  # The fluid takes the cell in the same change.
        block.become(leaves)


@reaction(on=ANY_TRIGGER)
class Break:
    """Breaks, and drops its item. Under `on_wash`, water drops it and lava does not."""

    into: BlockState = written("air")  # if this is more than air or a fluid, nothing is dropped

    def react(self, body: Body, block: ReactingBlock) -> None:
        break_block(body, block, self.into)


@reaction(on=ANY_TRIGGER)
class Become:
    """Turns into another block, and drops nothing. `"[lit=true]"` is the same block with that property."""

    into: BlockState
    chance: Chance = 1.0

    def react(self, body: Body, block: ReactingBlock) -> None:
        if block.chance(self.chance):
            block.become(self.into)


@reaction(on=ANY_TRIGGER, name="drop")
class DropReaction:
    """Drops items, and stays as it is."""

    item: ItemName
    count: Span = written(1)

    def react(self, body: Body, block: ReactingBlock) -> None:
        luck, least, most = block.luck(), self.count >> 32, self.count & 0xFFFFFFFF
        if block.fluid != LAVA:
            drop_item(body, _middle(block), self.item, least + int(unit(luck, 4) * (most - least + 1)), luck)


@reaction(on=ANY_TRIGGER, name="spawn")
class SpawnReaction:
    """Spawns an entity on top of itself, or in its cell if bodies can pass through it."""

    mob: EntityType

    def react(self, body: Body, block: ReactingBlock) -> None:
        (x, y, z), top = block.place, body.terrain.palette.blocks[block.state].top
        body.spawn(body.registry.kinds[self.mob].name, Vec(x, y + top, z))


@reaction(on=["on_step", "on_land"])
class Trample:
    """A mob turns it into another block, as with farmland and turtle eggs. One that sneaks does not, by a step."""

    into: BlockState
    chance: Chance = 0.0  # if 0, the length of the fall less half a block
    least_volume: Distance = 0.0  # a mob must be larger than this, in cubic blocks
    spared_by: Kinds = written([])  # those who never trample it

    def react(self, body: Mob, block: ReactingBlock) -> None:
        if body.box.width**2 * body.box.height <= self.least_volume or (block.trigger != LAND and is_sneaking(body)):
            return
        if self.spared_by and body.is_one_of(self.spared_by):
            return
        if block.chance(self.chance or block.fall_distance - 0.5):
            block.become(self.into)


@reaction(on=["on_update", "on_fall"])
class Solidify:
    """Turns solid when there is water, or one of some blocks, above or beside it, or when it falls into water."""

    into: BlockState
    beside: Blocks = written([])  # in place of water
    over: Blocks = written([])  # if any are named, one of them must be below it

    def react(self, body: Builder, block: ReactingBlock) -> None:
        terrain, (x, y, z) = body.terrain, block.cell
        if block.trigger == FALL:
            # A fast one goes two cells in a tick, and may be below the first water by now, or through it.
            behind = 2 if body.velocity.y < -1 or terrain.block_at(x, y, z).fluid == WATER else 0
            for level in range(y + behind, y - 1, -1):
                here = terrain.block_at(x, level, z)
                if here.fluid == WATER and here.replaceable:
                    put_block(body, Cell(x, level, z), self.into)
                    block.become(AIR)
                    return
        elif self.over == EMPTY_LIST or body.registry.lists_name(self.over, terrain.block_at(x, y - 1, z).name):
            for face in range(6):
                other = terrain.block_at(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face])
                is_wet = other.fluid == WATER and not other.sturdy_faces >> OPPOSITE[face] & 1
                if face != DOWN and (body.registry.lists_name(self.beside, other.name) if self.beside else is_wet):
                    block.become(self.into)


@reaction(on=["on_use", "on_touch", "on_step", "on_land"])
class Open:
    """Opens if it is shut, and shuts if it is open, with the other half of a door. The tag `opens` stands for this."""

    def react(self, body: Builder, block: ReactingBlock) -> None:
        own = body.terrain.palette.blocks[block.state]
        for y in range(block.y - own.door, block.y + own.door + 1):
            half = body.terrain.block_at(block.x, y, block.z)
            if half.toggled and half.name == own.name and half.is_open == own.is_open:
                put_block(body, Cell(block.x, y, block.z), half.toggled, body.id)


@reaction(on=[key for key in ANY_TRIGGER if key not in ("on_fall", "on_impact")])
class Teleport:
    """Moves to a random cell of air, as the dragon egg does. Near cells are likelier."""

    range: Count = 15
    height: Count = 7

    def react(self, body: Builder, block: ReactingBlock) -> None:
        for _ in range(_TELEPORT_TRIES):
            x, z = block.x + _offset(block, self.range), block.z + _offset(block, self.range)
            y = block.y + _offset(block, self.height)
            if body.terrain.has_cell(x, y, z) and body.terrain.block_at(x, y, z).air:
                put_block(body, Cell(x, y, z), block.state)
                block.become(AIR)
                return


@kernel
def _offset(block: ReactingBlock, most: int) -> int:
    return block.luck() % (most + 1) - block.luck() % (most + 1)
