"""The block states that one terrain uses, numbered."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...ecs import Array2, Column, InputError, Struct, World, layout_of
from ..geometry import SIDES, Box
from .block import LAVA, Block, describe, solid_boxes
from .catalogue import BUILT_IN, Catalogue, State

# Every palette starts with the states that the engine itself places.
_FIRST = ("air", "barrier", "stone", "cobblestone", "obsidian", "snow")
AIR = 0
"""The number of air, in every palette."""
BARRIER, STONE, COBBLESTONE, OBSIDIAN, SNOW = range(1, len(_FIRST))
MAX_STATES = 2**16
STAIR_SHAPES = ("straight", "inner_left", "inner_right", "outer_left", "outer_right")


class Palette(Struct):
    """The block states that one terrain uses. Each gets its number when it is first used, up to 65,536 of them."""

    names: list[str]  # a state that follows its neighbours ends in "*"
    extra: dict[str, Any]  # the tables of the kinds that are not built in
    blocks: Column[Block]
    boxes: Array2[np.float64]
    path_types: int  # a bit for each that some state has
    harms: bool  # some state hurts a body that is in it
    is_shunned: bool  # or holds it fast, or is a rail
    derived = ("blocks", "boxes", "path_types", "harms", "is_shunned")

    def __init__(self, catalogue: Catalogue | None = None) -> None:
        self.catalogue = catalogue or BUILT_IN
        self.extra = self.catalogue.extra
        self._reset(list(_FIRST))

    def restored(self, world: World) -> None:
        """Work out each state's record again, if a snapshot has brought other states or other definitions."""
        redefined = self.extra != self.catalogue.extra
        if redefined:
            self.catalogue = Catalogue(self.extra)
        if redefined or self.names != list(map(_key, self.states)):
            self._reset(self.names)

    def _reset(self, names: list[str]) -> None:
        self.names, self.states = [], list[State]()
        self._numbers: dict[str, int] = {}
        self.boxes = np.zeros((0, 6))
        self._records = bytearray()
        parsed = [(self.catalogue.parse_state(name.removesuffix("*")), name.endswith("*")) for name in names]
        self._add([State(s.name, s.properties, s.type, s.family, joins_up) for s, joins_up in parsed])

    def number(self, block: str | State) -> int:
        """The number of a state, such as `oak_stairs[facing=east]`. An unknown block is an `InputError`."""
        return self.numbers([block])[0]

    def numbers(self, blocks: Iterable[str | State]) -> list[int]:
        """As `number`, for many states at once, which is faster."""
        states = [self.catalogue.parse_state(block) if isinstance(block, str) else block for block in blocks]
        families = (_relatives(state) for state in states if _key(state) not in self._numbers)
        if new := {_key(family[0]): family for family in families}:
            self._add([state for family in new.values() for state in family])
        return [self._numbers[_key(state)] for state in states]

    def _add(self, states: list[State]) -> None:
        if len(self.names) + len(states) > MAX_STATES:
            raise InputError(f"a terrain can hold {MAX_STATES} different block states")
        for state in states:
            self._numbers.setdefault(_key(state), len(self.names))  # Several joints of a rail are one state.
            self.names.append(_key(state))
            self.states.append(state)
        boxes: list[Box] = []
        for state in states:
            block = describe(state, len(self.boxes) + len(boxes))
            block.first_joint = self._numbers[_key(_relatives(state)[0])] if state.joins_up else 0
            if state.type.fluid and "level" in state.properties:
                block.first_level = self._numbers[_key(state.with_properties(level="0"))]
            if "open" in state.properties:
                block.toggled = self._numbers[_key(state.with_properties(open=str(not block.is_open).lower()))]
            boxes += solid_boxes(state)
            self._records += layout_of(Block).pack(block).tobytes()
        self.blocks = np.frombuffer(self._records.copy(), layout_of(Block).dtype)  # pyright: ignore
        self.boxes = np.concatenate([self.boxes, np.array(boxes).reshape(-1, 6)])
        self.path_types = sum(1 << path for path in set(self.blocks["path"].tolist()))
        self.harms = bool((self.blocks["harms"] | self.blocks["freezes"] | (self.blocks["fluid"] == LAVA)).any())
        self.is_shunned = self.harms or bool(self.blocks["sticky_across"].any() or self.blocks["rail"].any())


def _key(state: State) -> str:
    return f"{state}{'*' * state.joins_up}"


def _relatives(state: State) -> list[State]:
    """The states that a kernel may turn this one into. They are numbered together, in this order."""
    if state.joins_up and state.family.joins == "stairs":
        return [state.with_properties(shape=shape) for shape in STAIR_SHAPES]
    if state.joins_up:
        return [_joined(state, sides) for sides in range(16)]
    if "open" in state.properties:
        return [state.with_properties(open=value) for value in ("false", "true")]
    if "level" in state.properties and state.type.fluid:
        return [state.with_properties(level=str(level)) for level in range(16)]
    return [state]


def _joined(state: State, sides: int) -> State:
    if state.family.joins == "rail":
        north, east, south, west = (sides >> bit & 1 for bit in range(4))
        if (north or south) and (east or west) and not (north and south) and not (east and west):
            return state.with_properties(shape=f"{'north' if north else 'south'}_{'east' if east else 'west'}")
        return state.with_properties(shape="east_west" if east + west > north + south else "north_south")
    values = ("none", "low") if state.family.joins == "wall" else ("false", "true")
    arms = {side: values[sides >> bit & 1] for bit, side in enumerate(SIDES)}
    post = {"up": str(sides not in (0b0101, 0b1010)).lower()} if "up" in state.properties else {}
    return state.with_properties(**arms, **post)
