"""The part of `Mob` that the engine's own systems are built on. `mob.py` adds what they provide."""

import math
from typing import Self, TypeVar

import numpy as np

from ...components import (
    FOREVER,
    Attributes,
    Controls,
    Ending,
    Equipment,
    Gaze,
    Goals,
    Health,
    LastHurt,
    Memory,
    Navigator,
    Pose,
    Refuge,
    Route,
    Status,
)
from ...components.brain import MORE_MEMORIES, MoreMemory
from ...components.mind import MAX_MEMORIES, Slot
from ...ecs import Array, Scratch, kernel
from ...terrain import MAX_COORDINATE, Vec
from ...terrain.geometry import cell_of, foot_of, length, yaw_of
from .base_body import BaseBody
from .memories import ATTACK_TARGET, LEAST_CELL, pack_cell, unpack_cell

STACK_SIZE = 4096
MAX_PACE = 100


class ConditionStack(Scratch):
    """Where conditions are worked out."""

    values: Array[np.float64]
    top: int

    def __init__(self) -> None:
        self.values = np.zeros(STACK_SIZE)


class BaseMob(BaseBody):
    """A mob's components, its memory, and the intents that it can set."""

    attributes: Attributes
    health: Health
    last_hurt: LastHurt
    controls: Controls
    equipment: Equipment
    memory: Memory
    gaze: Gaze
    pose: Pose
    navigator: Navigator
    route: Route
    goals: Goals

    stack: ConditionStack

    @kernel
    def slot(self, index: int) -> Slot:
        """The stored record of one memory, by the index that `slot_of` gives. `recall` is the usual way to read one."""
        return self.memory.slots[index] if index < MAX_MEMORIES else self.get(MoreMemory).slots[index - MAX_MEMORIES]

    @kernel
    def slot_of(self, name: int) -> int:
        """The index of a memory that has not expired, or -1."""
        for index in range(self.memory.count):
            if self.slot(index).name == name:
                return index if self.slot(index).expires >= self.clock.tick else -1
        return -1

    @kernel
    def remembers(self, name: int) -> bool:
        """Whether it has a memory. `name` is what `memory()` returned, or a parameter such as an `EntityMemory`."""
        return self.slot_of(name) >= 0

    @kernel
    def recall(self, name: int) -> float:
        """The value of a memory, or 0 if it is absent."""
        index = self.slot_of(name)
        return self.slot(index).value if index >= 0 else 0.0

    @kernel
    def recall_entity(self, name: int) -> Self:
        """The entity in a memory. Ask whether it `exists`, or is `alive`, before using it."""
        return self.find(int(self.recall(name)))

    @kernel
    def recall_place(self, name: int) -> tuple[bool, Vec]:
        """Whether a memory holds a cell or an entity that exists, and where that is."""
        return self.place_from(self.recall(name))

    @kernel
    def value_of(self, place: Vec) -> float:
        """The cell that holds a point, as one number that a memory or a list can hold."""
        return pack_cell(self.terrain, cell_of(place))

    @kernel
    def place_from(self, value: float) -> tuple[bool, Vec]:
        """Whether the value of a memory is a cell or an entity that exists, and where that is."""
        if value >= LEAST_CELL:
            return True, foot_of(unpack_cell(self.terrain, value))
        other = self.find(int(value))
        return other.exists, other.feet if other.exists else self.feet

    @kernel
    def remember(self, name: int, value: float = 1.0, ticks: int = FOREVER) -> None:
        """Write one of its own memories. `tell` writes another mob's.

        Args:
            name: What `memory()` returned, or a parameter that names a memory.
            value: A number, an entity's id or a symbol. A flag needs none.
            ticks: It is still there this many ticks from now, and gone on the next.

        Raises:
            OverflowError: The mob already has 24 memories, or 64 if its type uses many.
        """
        self.forget(name)
        memory = self.memory
        if memory.count == MAX_MEMORIES + MORE_MEMORIES * self.has(MoreMemory):
            raise OverflowError("a mob has more memories than it has room for")
        slot = self.slot(memory.count)
        slot.name, slot.value, slot.expires = name, value, min(self.clock.tick + ticks, FOREVER)
        memory.count += 1

    @kernel
    def remember_place(self, name: int, place: Vec, ticks: int = FOREVER) -> None:
        """Write the cell that holds a point into a memory, for `ticks` ticks."""
        self.remember(name, self.value_of(place), ticks)

    @kernel
    def forget(self, name: int) -> None:
        """Erase a memory, and any that have expired."""
        memory, kept = self.memory, 0
        for index in range(memory.count):
            slot, place = self.slot(index), self.slot(kept)
            if slot.name != name and slot.expires >= self.clock.tick:
                place.name, place.value, place.expires = slot.name, slot.value, slot.expires
                kept += 1
        memory.count = kept

    @kernel
    def forget_all(self, names: int) -> None:
        """Erase each memory of a `Memories` parameter."""
        while self.registry.lists[names]:
            self.forget(self.registry.lists[names])
            names += 1

    @kernel
    def draw(self, span: int) -> int:
        """A random whole number from a `Span` parameter, ends included."""
        least, most = span >> 32, span & 0xFFFFFFFF
        return least if least == most else self.between(least, most)

    @property
    @kernel
    def target(self) -> Self:
        """Whom it means to attack: the entity in `attack_target`. Ask whether it is `alive` before using it."""
        return self.recall_entity(ATTACK_TARGET)

    @kernel
    def walk_to(self, goal: Vec, pace: float = 1.0, within: float = 0.0) -> None:
        """Ask for a route, which the mob then follows by itself. It keeps to its old one until the search has run.

        Args:
            goal: A place for its feet. With no route there, it walks as near as it can get.
            pace: Multiplies its speed attribute, from 0 to 100.
            within: How many blocks from the goal it may stop.

        Raises:
            ValueError: A number is NaN, infinite or out of range.
        """
        if not abs(goal.x) + abs(goal.y) + abs(goal.z) <= 3 * MAX_COORDINATE:
            raise ValueError("the place to walk to is NaN, infinite or huge")
        if not (0 <= pace <= MAX_PACE and 0 <= within <= MAX_COORDINATE):
            raise ValueError("walk_to takes a pace from 0 to 100, and a distance `within` of 0 or more")
        route = self.route
        if route.status != Status.MOVING:
            route.refuge = Refuge.NONE
        route.x, route.y, route.z = goal
        route.pace, route.within, route.status, route.retries, route.doubted = pace, within, Status.MOVING, 0, False
        route.whim = False
        if not route.wanted:
            route.wanted, route.asked_at = True, self.clock.tick

    @kernel
    def wander_to(self, place: Vec, pace: float = 1.0) -> None:
        """Walk toward a place that was picked at random. It may be a roof, and is not worth a long search."""
        self.walk_to(place, pace)
        self.route.whim = True

    @kernel
    def stop_walking(self) -> None:
        """Drop its route, unless that came from an order such as `sim.walk_to`, or it `is_escaping`."""
        route = self.route
        if self.walking and not (route.ordered or self.is_escaping):
            route.status, route.wanted, route.count, route.next = Status.IDLE, False, 0, 0

    @property
    @kernel
    def walking(self) -> bool:
        """Whether it is on its way. With no route to its goal, it still walks as near as it can get."""
        return self.route.status == Status.MOVING or self.route.next < self.route.count

    @property
    @kernel
    def is_escaping(self) -> bool:
        """Whether it has dropped all else to get to the `Refuge` in `route.refuge`, such as air or the bank."""
        return self.route.refuge != Refuge.NONE and self.route.status == Status.MOVING

    @property
    @kernel
    def is_thwarted(self) -> bool:
        """Whether its latest route falls short of the goal: there is none, it is stuck, or it leads only part way."""
        route = self.route
        failed = route.status == Status.NO_ROUTE or route.status == Status.STUCK
        return failed or (self.walking and route.ending != Ending.REACHED)

    @kernel
    def look_at(self, point: Vec, turn: int = 10) -> None:
        """Turn the head toward a point, by up to `turn` degrees a tick. The wish lasts two ticks."""
        if not math.isfinite(point.x + point.y + point.z):
            raise ValueError("the point to look at is NaN or infinite")
        eyes, gaze = self.eyes, self.gaze
        x, z = point.x - eyes.x, point.z - eyes.z
        gaze.yaw, gaze.pitch = yaw_of(x, z), math.degrees(math.atan2(eyes.y - point.y, length(x, 0.0, z)))
        gaze.turn, gaze.ticks_left = turn, 2

    @kernel
    def show(self, action: int, ticks: int) -> None:
        """Be seen doing something, such as `symbol("graze")`, for some ticks. `show(0, 0)` ends the pose."""
        pose = self.pose
        pose.action, pose.ticks, pose.started = action, ticks, self.clock.tick


AnyMob = TypeVar("AnyMob", bound=BaseMob)
