"""A mob that digs, as kernels see it."""

import fnmatch
import functools
import re

import numpy as np

from mobkit import Array, Cache, Cell, Holds, Planner, kernel, memory, symbol
from mobkit.terrain import block_names

from .components import Digger, Digging, Ice, Itinerary, Mining, Replanning
from .node_pool import NodePool

ABANDONED = memory("abandoned", Holds.ENTITY)

# The blocks that no pick, axe or shovel suits. They take longer to mine than their hardness suggests.
BY_HAND = (
    *("*glass", "*glass_pane", "*_leaves", "*_wool", "*_carpet", "*_bed", "*sponge", "*_wart_block", "*froglight"),
    *("sculk*", "cactus", "cobweb", "glowstone", "hay_block", "moss_block", "powder_snow", "sea_lantern"),
    *("shroomlight", "turtle_egg"),
)


@functools.cache
def _by_hand() -> list[int]:
    return sorted(map(symbol, filter(re.compile("|".join(map(fnmatch.translate, BY_HAND))).match, block_names())))


class Tools(Cache):
    """Which blocks a pick, an axe or a shovel suits."""

    by_hand: Array[np.int32]  # the names of the others, in rising order

    def __init__(self) -> None:
        self.by_hand = np.array(_by_hand())

    @kernel
    def suit(self, name: int) -> bool:
        low, high = 0, len(self.by_hand) - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if self.by_hand[middle] < name else (low, middle)
        return self.by_hand[low] != name


class Excavator(Planner):
    """A behaviour that asks for this view brings its components along."""

    digger: Digger
    digging: Digging
    mining: Mining
    ice: Ice
    itinerary: Itinerary
    replanning: Replanning

    tools: Tools
    pool: NodePool

    @property
    @kernel
    def anchor(self) -> Cell:
        return cell_at(self.itinerary.x, self.itinerary.y, self.itinerary.z)

    @kernel
    def stop_cell(self, index: int) -> Cell:
        stop = self.itinerary.stops[index]
        return cell_at(stop.x, stop.y, stop.z)


@kernel
def cell_at(x: int, y: int, z: int) -> Cell:
    """A cell from stored fields, which are narrower than its own."""
    return Cell(x, y, z)
