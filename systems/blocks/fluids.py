"""How water and lava spread, and dry up."""

from ...ecs import kernel
from ...terrain import AIR, LAVA, SIDE_X, SIDE_Z, WATER, Block, Cell, Terrain
from ...terrain.blocks.palette import STONE
from .calling import begin_reactions, call_reaction
from .contacts import change_block
from .editing import Builder, put_block
from .reaction import reaction
from .tables import WASH, ReactingBlock

SOURCE, FALLING = 0, 8  # levels. From 1 to 7, each is a ninth shallower than a source
_DRY = 16
_FAR = 100


@reaction(on="on_update")
class Flow:
    """Spreads, or dries up. A `fluid` with a `level` has this, with a delay of 5 ticks for water and 30 for lava."""

    def react(self, body: Builder, block: ReactingBlock) -> None:
        terrain, cell = body.terrain, block.cell
        fluid = terrain.block_at(*cell)
        if not fluid.first_level:
            return
        level = block.state - fluid.first_level
        if level != SOURCE:
            level = _fed_level(terrain, fluid, cell)
            put_block(body, cell, AIR if level == _DRY else fluid.first_level + level)
        if level != _DRY:
            _spread(body, terrain.block_at(*cell), cell, level)


@kernel
def _flood(world: Builder, fluid: Block, cell: Cell, level: int) -> None:
    """Run into a cell, after the `on_wash` reactions of its block, unless those leave one that holds."""
    state = world.terrain.state_at(*cell)
    first, end = world.reactions.span(state, WASH)
    for index in range(first, end):
        if world.terrain.state_at(*cell) == state:
            begin_reactions(world, WASH, cell, state).fluid = fluid.fluid
            change_block(world, cell, call_reaction(world, index))
    if _gives_way(world.terrain, cell.x, cell.y, cell.z):
        put_block(world, cell, fluid.first_level + level)


@kernel
def _loss(fluid: Block) -> int:
    """The levels that a fluid loses with each block that it runs."""
    return 1 if fluid.fluid == WATER else 2


@kernel
def _is_source(block: Block) -> bool:
    return block.fluid_amount == 8 and not block.fluid_falls


@kernel
def _sources_beside(terrain: Terrain, fluid: Block, cell: Cell) -> int:
    sources = 0
    for side in range(4):
        other = terrain.block_at(cell.x + SIDE_X[side], cell.y, cell.z + SIDE_Z[side])
        sources += other.fluid == fluid.fluid and _is_source(other)
    return sources


@kernel
def _fed_level(terrain: Terrain, fluid: Block, cell: Cell) -> int:
    """The level that its neighbours give a cell."""
    below = terrain.block_at(cell.x, cell.y - 1, cell.z)
    held = not (below.washes or below.replaceable) or (below.fluid == WATER and _is_source(below))
    if fluid.fluid == WATER and held and _sources_beside(terrain, fluid, cell) >= 2:
        return SOURCE
    if terrain.block_at(cell.x, cell.y + 1, cell.z).fluid == fluid.fluid:
        return FALLING
    deepest = 0
    for side in range(4):
        other = terrain.block_at(cell.x + SIDE_X[side], cell.y, cell.z + SIDE_Z[side])
        deepest = max(deepest, other.fluid_amount * (other.fluid == fluid.fluid))
    return 8 - deepest + _loss(fluid) if deepest > _loss(fluid) else _DRY


@kernel
def _gives_way(terrain: Terrain, x: int, y: int, z: int) -> bool:
    """Whether a cell is dry, and holds nothing that stands up to a fluid."""
    block = terrain.block_at(x, y, z)
    return block.washes and not block.fluid and terrain.has_cell(x, y, z)


@kernel
def _can_run_in(terrain: Terrain, fluid: Block, x: int, y: int, z: int) -> bool:
    block = terrain.block_at(x, y, z)
    return _gives_way(terrain, x, y, z) or (block.fluid == fluid.fluid and not _is_source(block))


@kernel
def _drains(terrain: Terrain, fluid: Block, x: int, y: int, z: int) -> bool:
    return _gives_way(terrain, x, y - 1, z) or terrain.block_at(x, y - 1, z).fluid == fluid.fluid


@kernel
def _spread(world: Builder, fluid: Block, cell: Cell, level: int) -> None:
    terrain, (x, y, z) = world.terrain, cell
    below = terrain.block_at(x, y - 1, z)
    if fluid.fluid == LAVA and below.fluid == WATER and below.first_level:
        put_block(world, Cell(x, y - 1, z), STONE)
        return
    if _gives_way(terrain, x, y - 1, z):
        _flood(world, fluid, Cell(x, y - 1, z), FALLING)
        if _sources_beside(terrain, fluid, cell) < 3:
            return
    elif level != SOURCE and _drains(terrain, fluid, x, y, z):
        return
    if fluid.fluid_amount <= _loss(fluid):
        return
    # It runs only toward the nearest way down, if there is one.
    ways, nearest = 0, _FAR
    for side in range(4):
        if _can_run_in(terrain, fluid, x + SIDE_X[side], y, z + SIDE_Z[side]):
            steps = _steps_to_a_drop(terrain, fluid, cell, side)
            ways = 1 << side if steps < nearest else ways | (steps == nearest) << side
            nearest = min(nearest, steps)
    for side in range(4):
        beside = Cell(x + SIDE_X[side], y, z + SIDE_Z[side])
        if ways >> side & 1 and _gives_way(terrain, beside.x, y, beside.z):
            _flood(world, fluid, beside, _fed_level(terrain, fluid, beside))


@kernel
def _steps_to_a_drop(terrain: Terrain, fluid: Block, cell: Cell, side: int) -> int:
    """Try every short walk that sets off by one side. Each base-3 digit of `walk` is a turn: left, on, or right."""
    nearest, sight = _FAR, 4 // _loss(fluid)
    for walk in range(3**sight):
        x, z, heading, turns = cell.x, cell.z, side, walk
        for steps in range(min(sight + 1, nearest)):
            x, z = x + SIDE_X[heading], z + SIDE_Z[heading]
            if not _can_run_in(terrain, fluid, x, cell.y, z):
                break
            if _drains(terrain, fluid, x, cell.y, z):
                nearest = steps
                break
            heading, turns = (heading + turns % 3 + 3) % 4, turns // 3
    return nearest
