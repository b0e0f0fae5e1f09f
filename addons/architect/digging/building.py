"""Placing blocks, from two stocks: scaffold for pillars and bridges, and tactical for cover and traps."""

from mobkit import Cell, Column, Phase, Requests, kernel, system
from mobkit.components import ReplacementLost
from mobkit.terrain import AIR, LAVA, Block, box_of_cell, foot_of, grown, overlap

from .components import MAX_SCAFFOLD, MAX_TACTICAL, Ice, Laid
from .excavator import Excavator, cell_at


@kernel
def gives_way(block: Block) -> bool:
    """Whether another block can be put in its place: it is air, water, a plant or a layer of snow."""
    return block.fluid != LAVA and (block.air or block.replaceable or (block.box_count == 0 and block.hardness == 0))


@kernel
def can_place(mob: Excavator, cell: Cell) -> bool:
    """Whether a cell would take a block, and has nobody in it."""
    return is_vacant(mob, cell) and not overlap(mob.bounds, box_of_cell(cell))


@kernel
def is_vacant(mob: Excavator, cell: Cell) -> bool:
    """The same, leaving the mob itself out of account."""
    inside = mob.terrain.has_cell(cell.x, cell.y, cell.z)
    return inside and gives_way(mob.terrain.block_at(cell.x, cell.y, cell.z)) and not mob.is_occupied(foot_of(cell))


@kernel
def tactical_left(mob: Excavator) -> int:
    return max(mob.digger.tactical_ice - mob.digging.tactical_used, 0)


@kernel
def place_tactical(mob: Excavator, cell: Cell, state: int) -> bool:
    """Spend a tactical block, unless there is none left or the cell is taken.

    If another gets the cell in the same tick, the block is back in stock by the next.
    """
    placed = tactical_left(mob) > 0 and can_place(mob, cell) and _lay(mob, cell, state, True)
    mob.digging.tactical_used += placed
    return placed


@kernel
def has_scaffold(mob: Excavator) -> bool:
    """Recycling takes two blocks: one to stand on and one to move."""
    return mob.ice.scaffold < mob.digger.scaffold_ice or (mob.digger.recycles and mob.digger.scaffold_ice > 1)


@kernel
def place_scaffold(mob: Excavator, cell: Cell, state: int) -> bool:
    """Put a block of scaffold in a vacant cell. If all are in use, the oldest that is not underfoot is taken back."""
    forget_lost_ice(mob)
    ice, underfoot = mob.ice, grown(mob.bounds, 0.0, 1.5, 0.0)
    for index in range(ice.count if ice.scaffold >= mob.digger.scaffold_ice and mob.digger.recycles else 0):
        laid = ice.blocks[index]
        if not laid.tactical and not overlap(underfoot, box_of_cell(_cell_of(laid))):
            _take_back(mob, laid)
            forget_lost_ice(mob)
            break
    placed = ice.scaffold < mob.digger.scaffold_ice and _lay(mob, cell, state, False)
    mob.digging.placed += placed
    return placed


@kernel
def melt_tactical(mob: Excavator) -> None:
    """Take back every tactical block, which fills that stock again."""
    _melt(mob, True)
    mob.digging.tactical_used = 0


@kernel
def melt_all(mob: Excavator) -> None:
    melt_tactical(mob)
    _melt(mob, False)


@kernel
def owns(mob: Excavator, cell: Cell, block: int) -> bool:
    """Whether the mob put a block of this name in a cell."""
    for index in range(mob.ice.count):
        laid = mob.ice.blocks[index]
        if laid.block == block and _cell_of(laid) == cell:
            return True
    return False


@kernel
def forget_lost_ice(mob: Excavator) -> None:
    """Scaffold that is gone, whoever broke it, is back in stock. A tactical block may be placed and not yet there."""
    ice, kept = mob.ice, 0
    ice.scaffold = 0
    for index in range(ice.count):
        laid, place = ice.blocks[index], ice.blocks[kept]
        if laid.block and (laid.tactical or _still_stands(mob, laid)):
            place.x, place.y, place.z, place.block, place.tactical = laid.x, laid.y, laid.z, laid.block, laid.tactical
            ice.scaffold += not laid.tactical
            kept += 1
    ice.count = kept


@system(Phase.LIFE, after="swap_blocks", before="take_items", precompile=False)
def refund_blocks(losses: Requests[ReplacementLost], mobs: Column[Excavator]) -> None:
    """Of the diggers that lay a block in one cell in one tick, all but the first get theirs back."""
    for lost in losses:
        mob = mobs[0].find(lost.entity)
        if not (mob.exists and mob.has(Ice) and _refund(mob, lost)):
            again = mobs[0].emit(ReplacementLost)
            again.entity, again.x, again.y, again.z, again.block = lost.entity, lost.x, lost.y, lost.z, lost.block


@kernel
def _refund(mob: Excavator, lost: ReplacementLost) -> bool:
    for index in range(mob.ice.count - 1, -1, -1):
        laid = mob.ice.blocks[index]
        if laid.block == lost.block and _cell_of(laid) == Cell(lost.x, lost.y, lost.z):
            mob.digging.tactical_used -= laid.tactical
            mob.digging.placed -= not laid.tactical
            laid.block = 0
            forget_lost_ice(mob)
            return True
    return False


@kernel
def _melt(mob: Excavator, tactical: bool) -> None:
    for index in range(mob.ice.count):
        if mob.ice.blocks[index].tactical == tactical:
            _take_back(mob, mob.ice.blocks[index])
    forget_lost_ice(mob)


@kernel
def _lay(mob: Excavator, cell: Cell, state: int, tactical: bool) -> bool:
    ice, blocks = mob.ice, mob.terrain.palette.blocks
    if ice.count == MAX_SCAFFOLD + MAX_TACTICAL or not 0 <= state < len(blocks):
        return False
    laid = ice.blocks[ice.count]
    laid.x, laid.y, laid.z, laid.block, laid.tactical = cell.x, cell.y, cell.z, blocks[state].name, tactical
    ice.count, ice.scaffold = ice.count + 1, ice.scaffold + (not tactical)
    mob.replace_block(foot_of(cell), state)  # A block under a jump cannot wait for an answer.
    mob.swing()
    return True


@kernel
def _take_back(mob: Excavator, laid: Laid) -> None:
    if _still_stands(mob, laid):
        mob.replace_block(foot_of(_cell_of(laid)), AIR)
    laid.block = 0


@kernel
def _still_stands(mob: Excavator, laid: Laid) -> bool:
    return mob.terrain.block_at(laid.x, laid.y, laid.z).name == laid.block


@kernel
def _cell_of(laid: Laid) -> Cell:
    return cell_at(laid.x, laid.y, laid.z)
