"""Carries out the changes of blocks that only one entity can make: taking, placing, and swinging a door."""

from ...components import ReplacementLost
from ...components.taking import BlockSwap
from ...ecs import NOBODY, Column, Phase, Requests, kernel, system
from ...terrain import Cell
from .editing import Builder, finish_edits, put_block


@system(Phase.LIFE, precompile=False)
def swap_blocks(swaps: Requests[BlockSwap], builders: Column[Builder], _untaken: Requests[ReplacementLost]) -> None:
    """It runs before blasts, water and sand can touch a block that a mob has been told is its own."""
    for won in (True, False):
        for swap in swaps:
            if swap.won == won:
                _swap(builders[0], swap)
    finish_edits(builders[0])


@kernel
def _swap(world: Builder, swap: BlockSwap) -> None:
    if world.terrain.block_at(swap.x, swap.y, swap.z).name == swap.old:
        put_block(world, Cell(swap.x, swap.y, swap.z), swap.state, swap.by)
    elif swap.builder != NOBODY:
        lost = world.emit(ReplacementLost)
        lost.entity, lost.x, lost.y, lost.z = swap.builder, swap.x, swap.y, swap.z
        lost.block = world.terrain.palette.blocks[swap.state].name
