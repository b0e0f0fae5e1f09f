"""Building for advantage: cover from a threat, and a plug in a doorway. Both spend a digger's tactical blocks."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from mobkit import BlockState, Distance, Mob, Pace, PlaceMemory, Ticks, behaviour, written
from mobkit.mobs.behaviours.common import Walks
from mobkit.systems.api.memory_lists import _stored

from ....components import Status, Task
from ....ecs import kernel
from ....systems.api.memories import pack_cell, unpack_cell
from ....systems.api.parameters import NewCellsMemory
from ....terrain import Cell, Vec
from ....terrain.geometry import cell_of, foot_of, length
from ..digging.building import can_place, gives_way, melt_tactical, place_tactical, tactical_left
from ..digging.view import Excavator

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

    def start(self, mob: Excavator, task: Task) -> None:
        mob.stop_walking()
        task.count = task.subject = 0  # the blocks that it has tried, and the foot of the middle pillar
        task.timer = 0  # the places in the row that it has passed over, doubled, and 1 more if the row runs along z

    def tick(self, mob: Excavator, task: Task) -> bool:
        found, threat = mob.recall_place(self.memory)
        if not (found and tactical_left(mob) > 0) or task.count == HEIGHT * self.pillars:
            return False
        mob.look_at(Vec(threat.x, threat.y + 1, threat.z), 30)
        if (task.ticks + 1) % max(self.interval, 1):
            return True
        x, z = threat.x - mob.position.x, threat.z - mob.position.z
        if not task.subject:
            task.subject, task.timer = int(pack_cell(mob.terrain, _screening_cell(mob, x, z))), abs(x) > abs(z)
        while self.pillars > 1 and task.count % HEIGHT == 0 and task.timer // 2 < MOST_PASSED_OVER:
            if not _is_stood_in(mob, _next_foot(mob, task)):
                break
            task.timer += 2
        foot = _next_foot(mob, task)
        place_tactical(mob, Cell(foot.x, foot.y + task.count % HEIGHT, foot.z), self.block)
        task.count += 1
        return True


@kernel
def _next_foot(mob: Excavator, task: Task) -> Cell:
    """The row grows from its middle, to one side and then the other."""
    middle, along_z = unpack_cell(mob.terrain, task.subject), task.timer % 2
    place = task.count // HEIGHT + task.timer // 2
    aside = (place + 1) // 2 * (1 if place % 2 else -1)
    return Cell(middle.x + aside * (1 - along_z), middle.y, middle.z + aside * along_z)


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

    def can_start(self, mob: Excavator, task: Task) -> bool:
        return tactical_left(mob) > 0 and mob.list_length(self.memory) > 0

    def start(self, mob: Excavator, task: Task) -> None:
        task.subject = int(_farthest(mob, self.memory))
        task.count = task.timer = 0  # the blocks that it has tried, and ticks spent within reach
        mob.walk_to(foot_of(unpack_cell(mob.terrain, task.subject)), self.speed, self.within)

    def tick(self, mob: Excavator, task: Task) -> bool:
        cell = unpack_cell(mob.terrain, task.subject)
        place, gap = foot_of(cell), mob.distance_to(foot_of(cell))
        if gap < 1:
            return mob.walking or mob.back_away(place, self.speed)  # It is in its own way.
        if task.timer or gap <= self.within or mob.route.status == Status.ARRIVED:
            mob.stop_walking()
            mob.look_at(Vec(place.x, place.y + 1, place.z), 30)
            task.timer += 1
            if task.timer % max(self.interval, 1) == 0:
                place_tactical(mob, Cell(cell.x, cell.y + task.count, cell.z), self.block)
                task.count += 1
        elif not mob.walking:
            task.count = HEIGHT
        if task.count == HEIGHT:
            _strike_off(mob, self.memory, task.subject)
        return task.count < HEIGHT


@kernel
def _farthest(mob: Mob, name: int) -> float:
    cells, best, farthest = _stored(mob, name).values, 0, 0.0
    for index in range(mob.list_length(name)):
        gap = mob.distance_to(foot_of(unpack_cell(mob.terrain, cells[index])))
        if gap > farthest:
            best, farthest = index, gap
    return cells[best]


@kernel
def _strike_off(mob: Mob, name: int, cell: float) -> None:
    cells, kept = _stored(mob, name).values, 0
    for index in range(mob.list_length(name)):
        if cells[index] != cell:
            cells[kept] = cells[index]
            kept += 1
    mob.remember_list(name, kept)


@behaviour()
class Melt:
    """Takes back the tactical blocks that it has placed, so that it can use them again."""

    def can_start(self, mob: Excavator, task: Task) -> bool:
        return mob.digging.tactical_used > 0

    def start(self, mob: Excavator, task: Task) -> None:
        melt_tactical(mob)
