"""Sleeping in a bed."""

from mobkit import (
    DONE,
    RUNNING,
    Distance,
    Holds,
    Mob,
    PlaceMemory,
    Progress,
    Task,
    Vec,
    behaviour,
    kernel,
    memory,
    symbol,
    written,
)
from mobkit.components import DAY, FOREVER
from mobkit.terrain import SIDE_X, SIDE_Z, cell_of, is_clear

SLEEP = symbol("sleep")
SLEPT_RECENTLY = memory("slept_recently", Holds.FLAG)
SNAP = 120  # degrees a tick: the head must come round at once, or it would drag the body back
SHOVED = 0.1  # how far a sleeper may be from the middle of its bed


@behaviour(flags=["move", "look"], cooldown=100, writes=[SLEPT_RECENTLY], known_as="SleepInBed")
class Sleep:
    """Lies in the bed whose head is in a memory. Once it gets up, it remembers `slept_recently` for a day."""

    memory: PlaceMemory = written("home")
    within: Distance = 2.5

    def can_start(self, mob: Mob, task: Task) -> bool:
        found, head = mob.recall_place(self.memory)
        if not found:
            return mob.refuse("it remembers no {:name}", self.memory)
        if mob.distance_to(head) > self.within:
            return mob.refuse("its bed is {} blocks off, which is over {}", mob.distance_to(head), self.within)
        if mob.contact.carried:
            return mob.refuse("it is riding")
        place = _middle(mob, head)
        if not mob.fits_at(place):
            return mob.refuse("it has no room over its bed at {}", cell_of(head))
        in_view = is_clear(mob.terrain, mob.eyes, Vec(place.x, place.y + 0.1, place.z))
        return in_view or mob.refuse("a block hides its bed at {}", cell_of(head))

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(SLEEP, FOREVER)

    def tick(self, mob: Mob, task: Task) -> Progress:
        found, head = mob.recall_place(self.memory)
        if not found or mob.contact.carried:
            return DONE
        place, eyes = _middle(mob, head), mob.eyes
        x, z = place.x - head.x, place.z - head.z
        if task.ticks == 0 or mob.distance_to(place) > SHOVED:
            mob.launch(Vec(x, 0.0, z))  # This only turns it, since the teleport stops it dead.
            mob.teleport(place)
        mob.look_at(Vec(eyes.x + x, eyes.y, eyes.z + z), SNAP)
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)
        mob.remember(SLEPT_RECENTLY, 1.0, DAY)


@kernel
def _middle(mob: Mob, head: Vec) -> Vec:
    """The top of a bed, where its halves meet. A bed faces from its foot to its head."""
    bed = mob.terrain.block_around(head)
    return Vec(head.x - SIDE_X[bed.facing] / 2, head.y + bed.top, head.z - SIDE_Z[bed.facing] / 2)
