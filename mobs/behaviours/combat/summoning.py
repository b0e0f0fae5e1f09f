"""Calling up other mobs, and finding enough neighbours of one mind to do so."""

from ....addons.villagers.quorum import RollCall
from ....components import Task
from ....systems import Condition, Distance, EntityType, Mob, NewFlagMemory, Ticks, behaviour, written
from ....systems.conditions.machine import holds
from ....systems.spawning.summons import Summons, count_near
from ....terrain import Cell
from ....terrain.geometry import cell_of, foot_of
from ..helpers import can_stand
from ..parameters import Count, Radius

TRIES = 10
ROOM_ACROSS, ROOM_UP = 1.4, 2.9  # the space that a summoned mob is given


@behaviour(cooldown=200)
class Summon:
    """Calls up mobs on the ground round it, while there are fewer than `cap` of them within `range`."""

    mob: EntityType
    count: Count = 1
    cap: Count = 1
    range: Distance = 16.0
    radius: Radius = 4  # within which they appear
    owned: bool = False  # it becomes their owner

    def can_start(self, mob: Mob, task: Task) -> bool:
        return count_near(mob, mob.registry.kinds[self.mob].name, mob.feet, self.range, self.cap) < self.cap

    def start(self, mob: Mob, task: Task) -> None:
        here, left = cell_of(mob.feet), self.count
        for _ in range(TRIES * self.count):
            x, z = here.x + mob.between(-self.radius, self.radius), here.z + mob.between(-self.radius, self.radius)
            for y in range(here.y + 3, here.y - 4, -1):
                if left and can_stand(mob, Cell(x, y, z), ROOM_ACROSS, ROOM_UP):
                    call, left = mob.emit(Summons), left - 1
                    call.x, call.y, call.z = foot_of(Cell(x, y, z))
                    call.kind, call.owner = mob.registry.kinds[self.mob].name, mob.id * self.owned
                    call.cap, call.range = self.cap, self.range + 2 * self.radius
                    break


@behaviour()
class Muster:
    """If it is `willing`, counts those of its type round it that are. With a quorum, it remembers `mustered`."""

    quorum: Count
    willing: Condition = written("")  # asked of each, so it can read their memories
    range: Distance = 10.0  # each way
    marks: NewFlagMemory = written("")  # set on all in range, willing or not, if there is a quorum
    ticks: Ticks = 600  # before that expires

    def can_start(self, mob: Mob, task: Task) -> bool:
        return holds(mob, self.willing)

    def start(self, mob: Mob, task: Task) -> None:
        call = mob.emit(RollCall)
        call.caller, call.quorum, call.willing, call.range = mob.id, self.quorum, self.willing, self.range
        call.marks, call.ticks = self.marks, self.ticks
