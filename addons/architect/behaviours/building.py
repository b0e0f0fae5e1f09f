"""Building for advantage: cover from a threat, and a plug in a doorway. Both spend a digger's tactical blocks."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from mobkit import (
    DONE,
    RUNNING,
    BlockState,
    Cell,
    Distance,
    Int8,
    Int32,
    Mob,
    NewCellsMemory,
    Pace,
    PlaceMemory,
    Progress,
    Task,
    Ticks,
    Vec,
    Walks,
    behaviour,
    kernel,
    written,
)
from mobkit.components import Status
from mobkit.terrain import cell_of, foot_of, length

from ..digging.building import can_place, gives_way, melt_tactical, place_tactical, tactical_left
from ..digging.excavator import Excavator

HEIGHT = 2  # of a pillar, and of a doorway
MOST_PASSED_OVER = 4  # places in a row of pillars


@behaviour(flags=["move", "look"])
class TakeCover:
    """Builds pillars, two high, between itself and the entity or cell in a memory, as far as its blocks last.

    Where somebody stands in the way of a row of pillars, the row reaches further to the side.
    """

    memory: PlaceMemory = written("attack_target")
    pillars: Annotated[int, np.int32, Interval(ge=1, le=7)] = 1  # side by side
    block: BlockState = written("packed_ice")
    interval: Ticks = 4  # between blocks

    class State:
        tried: Int32 = 0  # blocks
        along_z: bool = False  # the way that the row runs
        passed_over: Int8 = 0  # places in the row

    def start(self, mob: Excavator, task: Task, state: State) -> None:
        mob.stop_walking()
        state.tried = state.passed_over = task.subject = 0  # The subject will be the foot of the middle pillar.

    def tick(self, mob: Excavator, task: Task, state: State) -> Progress:
        found, threat = mob.recall_place(self.memory)
        if not (found and tactical_left(mob) > 0) or state.tried == HEIGHT * self.pillars:
            return DONE
        mob.look_at(Vec(threat.x, threat.y + 1, threat.z), 30)
        if (task.ticks + 1) % max(self.interval, 1):
            return RUNNING
        x, z = threat.x - mob.position.x, threat.z - mob.position.z
        if not task.subject:
            mob.choose_place(task, foot_of(_screening_cell(mob, x, z)))
            state.along_z = abs(x) > abs(z)
        middle = cell_of(mob.place_of(task))
        while self.pillars > 1 and state.tried % HEIGHT == 0 and state.passed_over < MOST_PASSED_OVER:
            if not _is_stood_in(mob, _next_cell(middle, state)):
                break
            state.passed_over += 1
        place_tactical(mob, _next_cell(middle, state), self.block)
        state.tried += 1
        return RUNNING


@kernel
def _next_cell(middle: Cell, state: TakeCover.State) -> Cell:
    """The row grows from its middle, to one side and then the other."""
    place, y = state.tried // HEIGHT + state.passed_over, middle.y + state.tried % HEIGHT
    aside = (place + 1) // 2 * (1 if place % 2 else -1)
    return Cell(middle.x, y, middle.z + aside) if state.along_z else Cell(middle.x + aside, y, middle.z)


@kernel
def _is_stood_in(mob: Excavator, cell: Cell) -> bool:
    return gives_way(mob.terrain.block_at(*cell)) and not can_place(mob, cell)


@kernel
def _screening_cell(mob: Excavator, x: float, z: float) -> Cell:
    """The nearest free cell in a direction."""
    here, gap = mob.feet, max(length(x, 0.0, z), 1e-6)
    for ahead in (1.0, 1.5, 2.0):
        cell = cell_of(Vec(here.x + ahead * x / gap, here.y + 0.5, here.z + ahead * z / gap))
        if can_place(mob, cell):
            return cell
    return cell_of(Vec(here.x + x / gap, here.y + 0.5, here.z + z / gap))


@behaviour(flags=["move", "look"])
class Seal(Walks):
    """Goes to the farthest cell in a list, and blocks it and the one above. Reached or not, it is struck off."""

    memory: NewCellsMemory = written("entrances")
    block: BlockState = written("packed_ice")
    speed: Pace = 1.0
    within: Distance = 2.0
    interval: Ticks = 4  # between blocks

    class State:
        in_reach: Int32 = 0  # ticks
        tried: Int32 = 0  # blocks

    def can_start(self, mob: Excavator, task: Task) -> bool:
        if tactical_left(mob) == 0:
            return mob.refuse("it has none of its {} tactical blocks left", mob.digger.tactical_ice)
        return mob.list_length(self.memory) > 0 or mob.refuse("it remembers no {:name}", self.memory)

    def start(self, mob: Excavator, task: Task, state: State) -> None:
        mob.choose_place(task, _farthest(mob, self.memory))
        state.tried = state.in_reach = 0
        mob.walk_to(mob.place_of(task), self.speed, self.within)

    def tick(self, mob: Excavator, task: Task, state: State) -> Progress:
        place = mob.place_of(task)
        gap = mob.distance_to(place)
        if gap < 1:
            return mob.walking or mob.back_away(place, self.speed)  # It is in its own way.
        if state.in_reach or gap <= self.within or mob.route.status == Status.ARRIVED:
            mob.stop_walking()
            mob.look_at(Vec(place.x, place.y + 1, place.z), 30)
            state.in_reach += 1
            if state.in_reach % max(self.interval, 1) == 0:
                place_tactical(mob, cell_of(Vec(place.x, place.y + state.tried, place.z)), self.block)
                state.tried += 1
        elif not mob.walking:
            state.tried = HEIGHT
        if state.tried == HEIGHT:
            _strike_off(mob, self.memory, task.subject)
        return state.tried < HEIGHT


@kernel
def _farthest(mob: Mob, name: int) -> Vec:
    best, farthest = mob.feet, -1.0
    for index in range(mob.list_length(name)):
        _, place = mob.place_from(mob.list_member(name, index))
        if mob.distance_to(place) > farthest:
            best, farthest = place, mob.distance_to(place)
    return best


@kernel
def _strike_off(mob: Mob, name: int, cell: float) -> None:
    kept = 0
    for index in range(mob.list_length(name)):
        if mob.list_member(name, index) != cell:
            mob.put_in_list(name, kept, mob.list_member(name, index))
            kept += 1
    mob.remember_list(name, kept)


@behaviour()
class Melt:
    """Takes back the tactical blocks that it has placed, so that it can use them again."""

    def can_start(self, mob: Excavator, task: Task) -> bool:
        return mob.digging.tactical_used > 0 or mob.refuse("it has placed no tactical blocks")

    def start(self, mob: Excavator, task: Task) -> None:
        melt_tactical(mob)
