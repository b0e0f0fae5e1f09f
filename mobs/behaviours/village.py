"""Living with others: sleeping in a bed, and finding enough neighbours of one mind."""

from ...components import DAY, FOREVER, Task
from ...ecs import kernel, symbol
from ...systems import Condition, Distance, Holds, Mob, PlaceMemory, Ticks, behaviour, memory, written
from ...systems.conditions.machine import holds
from ...systems.parameters import NewFlagMemory
from ...systems.physics.collision import is_free
from ...systems.physics.impulses import launch, teleport
from ...systems.selection.mustering import RollCall
from ...terrain import Vec, is_clear
from ...terrain.geometry import SIDE_X, SIDE_Z, body_box
from .powers import Count

SLEEP = symbol("sleep")
SLEPT_RECENTLY = memory("slept_recently", Holds.FLAG)
SNAP = 120  # degrees a tick: the head must come round at once, or it would drag the body back
SHOVED = 0.1  # how far a sleeper may be from the middle of its bed


@behaviour(flags=["move", "look"], cooldown=100)
class Sleep:
    """Lies in the bed whose head is in a memory. Once it gets up, it remembers `slept_recently` for a day."""

    memory: PlaceMemory = written("home")
    within: Distance = 2.5

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, head = mob.recall_place(self.memory)
        if not found or mob.distance_to(head) > self.within or mob.contact.carried:
            return False
        place = _middle(mob, head)
        has_room = is_free(mob.terrain, body_box(place, mob.box.width, mob.box.height), True)
        return has_room and is_clear(mob.terrain, mob.eyes, Vec(place.x, place.y + 0.1, place.z))

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(SLEEP, FOREVER)

    def tick(self, mob: Mob, task: Task) -> bool:
        found, head = mob.recall_place(self.memory)
        if not found or mob.contact.carried:
            return False
        place, eyes = _middle(mob, head), mob.eyes
        x, z = place.x - head.x, place.z - head.z
        if task.ticks == 0 or mob.distance_to(place) > SHOVED:
            launch(mob, Vec(x, 0.0, z))  # This only turns it, since the teleport stops it dead.
            teleport(mob, place)
        mob.look_at(Vec(eyes.x + x, eyes.y, eyes.z + z), SNAP)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)
        mob.remember(SLEPT_RECENTLY, 1.0, DAY)


@kernel
def _middle(mob: Mob, head: Vec) -> Vec:
    """The top of a bed, where its halves meet. A bed faces from its foot to its head."""
    bed = mob.terrain.block_around(head)
    return Vec(head.x - SIDE_X[bed.facing] / 2, head.y + bed.top, head.z - SIDE_Z[bed.facing] / 2)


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
