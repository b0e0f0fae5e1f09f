"""A mob as sensors, behaviours and facts see it: its body, its memory, and the intents that it can set."""

import math
from typing import Self

import numpy as np

from ...components import (
    FOREVER,
    Attributes,
    Controls,
    Equipment,
    Gaze,
    Goals,
    Health,
    ItemStack,
    LastHurt,
    Memory,
    Motion,
    Navigator,
    Pose,
    Route,
    Status,
    Task,
)
from ...components.brain import MORE_MEMORIES, MoreMemory
from ...components.mind import MAX_MEMORIES, Slot
from ...ecs import NOBODY, Array, Scratch, kernel
from ...terrain import MAX_COORDINATE, Vec
from ...terrain.geometry import cell_of, foot_of, grown, length, yaw_of
from ...terrain.voxels import MAX_SIDE
from ..sensing.block_search import BlockSearch, nearest_block
from ..species_registry import EMPTY_LIST
from .body import Body
from .memories import ATTACK_TARGET, LEAST_CELL, pack_cell, unpack_cell

STACK_SIZE = 4096
MAX_PACE = 100


class ConditionStack(Scratch):
    """Where conditions are worked out."""

    values: Array[np.float64]
    top: int

    def __init__(self) -> None:
        self.values = np.zeros(STACK_SIZE)


class Mob(Body):
    """Mobs think side by side on threads. Write only to the mob in hand, and reach others through requests.

    Of other mobs, read the body, health and equipment, but not the memory, route, gaze or controls.
    """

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
        value = self.recall(name)
        if value >= LEAST_CELL:
            return True, foot_of(unpack_cell(self.terrain, value))
        other = self.find(int(value))
        return other.exists, other.feet if other.exists else self.feet

    @kernel
    def remember(self, name: int, value: float = 1.0, ticks: int = FOREVER) -> None:
        """Write a memory, which is still there `ticks` ticks from now and gone on the next."""
        self.forget(name)
        memory = self.memory
        if memory.count == MAX_MEMORIES + MORE_MEMORIES * self.has(MoreMemory):
            raise OverflowError("a mob has more memories than it has room for")
        slot = self.slot(memory.count)
        slot.name, slot.value, slot.expires = name, value, min(self.clock.tick + ticks, FOREVER)
        memory.count += 1

    @kernel
    def remember_place(self, name: int, place: Vec, ticks: int = FOREVER) -> None:
        """Write the cell that holds a point into a memory."""
        self.remember(name, pack_cell(self.terrain, cell_of(place)), ticks)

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
        """Erase each memory of a list in the registry."""
        while self.registry.lists[names]:
            self.forget(self.registry.lists[names])
            names += 1

    @kernel
    def draw(self, span: int) -> int:
        """A number from a `Span`."""
        least, most = span >> 32, span & 0xFFFFFFFF
        return least if least == most else self.between(least, most)

    @property
    @kernel
    def target(self) -> Self:
        """Whom it means to attack."""
        return self.recall_entity(ATTACK_TARGET)

    @kernel
    def choose_block(self, task: Task, blocks: int, within: float = 8.0, height: int = 4) -> bool:
        """Make the nearest block that nobody else has reserved the subject of a task. False if there is none.

        Args:
            task: `place_of(task)` then gives the block's place.
            blocks: A `Blocks` parameter.
            within: How many blocks it looks to each side.
            height: How many it looks up and down.
        """
        self.check_blocks(blocks)
        reach = int(within) if within < MAX_SIDE else MAX_SIDE
        search = BlockSearch(blocks, reach, min(height, MAX_SIDE), 0, self.id, self.clock.tick)
        found, cell = nearest_block(self.terrain, self.registry, self.reservations, cell_of(self.feet), search)
        if found:
            self.choose_place(task, foot_of(cell))
        return found

    @kernel
    def choose_item(self, task: Task, items: int = EMPTY_LIST, within: float = 8.0) -> bool:
        """Make the nearest dropped stack that nobody else has reserved the subject of a task. False if there is none.

        Args:
            task: `find(task.subject)` then gives the stack.
            items: An `Items` parameter. The empty list means any.
            within: The greatest distance, in blocks.
        """
        task.subject, least = NOBODY, within
        for near in self.grid.near(grown(self.bounds, within, 0.0, within)):
            other = self.at(near.row)
            if other.has(ItemStack) and other.has(Motion) and self.distance_to(other.feet) < least:
                if other.find_items(items)[0] and not self.is_entity_reserved(other):
                    task.subject, least = other.id, self.distance_to(other.feet)
        return task.subject != NOBODY

    @kernel
    def choose_place(self, task: Task, place: Vec) -> None:
        """Make the cell that holds a point the subject of a task."""
        task.subject = int(pack_cell(self.terrain, cell_of(place)))

    @kernel
    def place_of(self, task: Task) -> Vec:
        """The middle of the floor of the cell that was chosen."""
        if task.subject < LEAST_CELL:
            raise ValueError("this task has no place: call choose_block or choose_place first")
        return foot_of(unpack_cell(self.terrain, float(task.subject)))

    @kernel
    def walk_to(self, goal: Vec, pace: float = 1.0, within: float = 0.0) -> None:
        """Ask for a route. The mob keeps to its old one until the search has run."""
        if not abs(goal.x) + abs(goal.y) + abs(goal.z) <= 3 * MAX_COORDINATE:
            raise ValueError("the place to walk to is NaN, infinite or huge")
        if not (0 <= pace <= MAX_PACE and 0 <= within <= MAX_COORDINATE):
            raise ValueError("walk_to takes a pace from 0 to 100, and a distance `within` of 0 or more")
        route = self.route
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
        route = self.route
        if self.walking and not route.ordered:
            route.status, route.wanted, route.count, route.next = Status.IDLE, False, 0, 0

    @property
    @kernel
    def walking(self) -> bool:
        """Whether it is on its way. With no route to its goal, it still walks as near as it can get."""
        return self.route.status == Status.MOVING or self.route.next < self.route.count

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
        """Be seen doing something, such as grazing."""
        pose = self.pose
        pose.action, pose.ticks, pose.started = action, ticks, self.clock.tick
