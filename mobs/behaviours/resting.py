"""Keeping still: waiting, lying low, and sleeping in a bed."""

from ...components import DAY, FOREVER, Task
from ...ecs import Symbol, kernel, symbol
from ...systems import Distance, Holds, Mob, PlaceMemory, Span, Ticks, behaviour, memory, written
from ...systems.physics.impulses import launch, teleport
from ...systems.selection.mob_requests import Shelter
from ...terrain import Vec, is_clear
from ...terrain.geometry import SIDE_X, SIDE_Z
from .helpers import fits_at, lifetime

SLEEP = symbol("sleep")
SLEPT_RECENTLY = memory("slept_recently", Holds.FLAG)
SNAP = 120  # degrees a tick: the head must come round at once, or it would drag the body back
SHOVED = 0.1  # how far a sleeper may be from the middle of its bed


@behaviour()
class Wait:
    """Lets time pass, in a pose if one is given. With `flags = ["move"]` it keeps the mob standing."""

    ticks: Span = written(0)  # 0 waits until something else ends it
    pose: Symbol = 0

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = lifetime(mob, self.ticks)
        if self.pose:
            mob.show(self.pose, task.timer)

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks < task.timer

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        if self.pose and mob.pose.action == self.pose:
            mob.show(0, 0)


@behaviour(flags=["move", "look", "jump"])
class LieLow:
    """Keeps still in a pose, where mobs leave it alone."""

    pose: Symbol = 0
    ticks: Ticks = 0  # 0 lasts until something else ends it
    vanishes: bool = False  # when the time is up
    invulnerable: bool = True  # nothing hurts it meanwhile

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not (mob.health.invulnerable or mob.health.ignored)

    def start(self, mob: Mob, task: Task) -> None:
        shelter = mob.emit(Shelter)
        shelter.entity, shelter.safe, shelter.ignored = mob.id, self.invulnerable, True
        mob.show(self.pose, self.ticks or FOREVER)

    def tick(self, mob: Mob, task: Task) -> bool:
        if self.ticks == 0 or task.ticks < self.ticks:
            return True
        if self.vanishes:
            mob.remove()
        return False

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        shelter = mob.emit(Shelter)
        shelter.entity, shelter.safe = mob.id, False
        mob.show(0, 0)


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
        return fits_at(mob, place) and is_clear(mob.terrain, mob.eyes, Vec(place.x, place.y + 0.1, place.z))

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
