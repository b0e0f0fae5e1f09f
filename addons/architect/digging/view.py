"""A mob that digs, as kernels see it."""

import fnmatch
import functools
import re

import numpy as np

from ....ecs import Array, Cache, kernel, symbol
from ....schema.toml import DATA, read_toml
from ....systems.api.memories import Holds, memory
from ....systems.navigation.nav_agent import NavAgent
from ....systems.physics.moving import JUMP_BOOST
from ....terrain import Cell, block_names
from .components import Digger, Digging, Ice, Itinerary, Mining, Replanning
from .node_pool import NodePool

ABANDONED = memory("abandoned", Holds.ENTITY)


@functools.cache
def _by_hand() -> list[int]:
    pattern = re.compile("|".join(map(fnmatch.translate, read_toml(DATA / "digging.toml")["by_hand"])))
    return sorted(symbol(name) for name in block_names() if pattern.match(name))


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


class Excavator(NavAgent):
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
    def stop(self, index: int) -> Cell:
        stop = self.itinerary.stops[index]
        return cell_at(stop.x, stop.y, stop.z)

    @kernel
    def take_shape(self) -> None:
        """Make the move rules those of this mob's body."""
        self.search.profile.become(self.box, self.attributes, self.navigator, self.effect(JUMP_BOOST))


@kernel
def cell_at(x: int, y: int, z: int) -> Cell:
    """A cell from stored fields, which are narrower than its own."""
    return Cell(x, y, z)
