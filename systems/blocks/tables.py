"""What kernels need in order to run reactions: each state's list of them, and the block that is reacting."""

import numpy as np

from ...ecs import (
    NOBODY,
    Array,
    Cache,
    Callback,
    Column,
    Int8,
    Int16,
    Int32,
    Scratch,
    kernel,
    layout_of,
    mix,
    record,
    request,
)
from ...terrain import Cell, Vec
from ...terrain.blocks.reactions import Trigger

TRIGGERS = len(Trigger)
TOUCH, STEP, LAND, USE, FALL, IMPACT, WASH, UPDATE = (trigger.value for trigger in Trigger)
UNCHANGED = ANY_STATE = -1


@record
class LinkedReaction:
    """One entry of a block's TOML, ready to call. It is whole words long, so that threads read an address whole."""

    callback: Callback  # its address is 0 until it is first needed
    compiler: Callback  # answers that address
    delay: Int32 = 0
    sides: Int16 = 0
    inline: Int16 = 0


class ReactionTable(Cache):
    """The reactions of every state of the palette, in order of state, trigger and delay."""

    entries: Column[LinkedReaction]
    starts: Array[np.int64]  # for each state and trigger, and one more

    def __init__(self) -> None:
        self.entries, self.starts = layout_of(LinkedReaction).zeros(0), np.zeros(1, np.int64)

    @kernel
    def span(self, state: int, trigger: int) -> tuple[int, int]:
        """The first entry, and the one past the last. A state that is new in this tick has none until the next."""
        index = state * TRIGGERS + trigger
        if index + 1 >= len(self.starts):
            return 0, 0
        return self.starts[index], self.starts[index + 1]


class ReactingBlock(Scratch):
    """The block whose reaction is running, as `react` is given it.

    Attributes:
        x, y, z: Its cell. For a falling block, the cell that it is passing through.
        state: Its number in the terrain's palette.
        moved: For `on_touch` and `on_step`, how far the body has just moved along x or z, in blocks.
        fall_distance: For `on_land` and `on_impact`, the length of the fall, in blocks.
        fall_factor: For `on_land`, what multiplies the damage. An inline reaction can change this and the distance.
        fluid: For `on_wash`, 1 for water or 2 for lava. Otherwise 0.
        sides: For `on_update`, a bit for each face that the entry's `side` names: north, east, south, west, down, up.
    """

    engine_only = ("x", "y", "z", "state", "trigger", "states", "becomes")

    x: int
    y: int
    z: int
    state: int
    moved: float
    fall_distance: float
    fall_factor: float
    fluid: int
    sides: int
    trigger: int
    states: int  # how many the palette has
    becomes: int
    key: int  # of its random numbers
    draws: int

    @property
    @kernel
    def cell(self: "ReactingBlock") -> Cell:
        """Its x, y and z, as one `Cell`."""
        return Cell(self.x, self.y, self.z)

    @property
    @kernel
    def place(self: "ReactingBlock") -> Vec:
        """The middle of the floor of its cell."""
        return Vec(self.x + 0.5, float(self.y), self.z + 0.5)

    @kernel
    def luck(self) -> int:
        """The next 32 random bits of this reaction, which replay with the run."""
        self.draws += 1
        return mix(mix(mix(mix(self.key, self.x), self.y), self.z), self.draws)

    @kernel
    def chance(self, probability: float) -> bool:
        """True with this probability. Unlike `body.chance`, it works where there is no body."""
        return self.luck() < probability * 2**32

    @kernel
    def become(self, state: int) -> None:
        """Turn into another block as soon as `react` returns. `state` is a `BlockState` parameter.

        The block's later reactions do not run, and whoever reaches the cell next meets the new block.
        """
        if not 0 <= state < self.states:
            raise ValueError('a block to become comes from a parameter, such as: into: BlockState = "air"')
        self.becomes = state


@request
class BlockContact:
    """A body has touched, stepped on, landed on or used a block, whose reactions run later in the tick."""

    entity: int = NOBODY
    x: int = 0
    y: int = 0
    z: int = 0
    trigger: Int8 = USE
    state: Int32 = ANY_STATE  # if the cell no longer holds this, nothing happens
    moved: float = 0.0
    fall_distance: float = 0.0
