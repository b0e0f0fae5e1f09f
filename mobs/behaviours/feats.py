"""Attacks that take their time, and ways out of a fight."""

from ...components import FOREVER, Task
from ...ecs import Symbol, kernel, symbol
from ...systems import Distance, Mob, Pace, Ticks, behaviour, can_see
from ...systems.dealings import Shelter
from ...systems.life.melee import ATTACK, blame, strike
from ...systems.physics.impulses import launch
from ...terrain import Vec
from ...terrain.geometry import length
from .powers import Points

BOOM, SONIC_BOOM = symbol("boom"), symbol("sonic_boom")


@behaviour(flags=["move", "look"], cooldown=40)
class SonicBoom:
    """Stands and winds up, and then hurts and throws its target through walls and armour, if it is still in range."""

    range: Distance = 15.0  # sideways
    height: Distance = 20.0
    windup: Ticks = 34
    recovery: Ticks = 26
    damage: Points = 10.0
    knockback: Pace = 2.5  # blocks a tick

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _has_in_range(mob, self.range, self.height)

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(BOOM, self.windup + self.recovery)

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if target.alive:
            mob.look_at(target.eyes, 30)
        if task.ticks == self.windup and _has_in_range(mob, self.range, self.height):
            hit = target.hurt(self.damage, SONIC_BOOM)
            blame(hit, mob, target)
            hit.knockback = 2 * self.knockback  # A hit halves it.
        return task.ticks < self.windup + self.recovery

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)


@kernel
def _has_in_range(mob: Mob, across: float, up: float) -> bool:
    if not mob.target.alive:
        return False
    here, there = mob.feet, mob.target.feet
    return length(there.x - here.x, 0.0, there.z - here.z) <= across and abs(there.y - here.y) <= up


@behaviour(flags=["move", "look"])
class Tongue:
    """Pulls in a target that is near, and bites it. What the bite kills is swallowed."""

    reach: Distance = 1.75
    pull: Pace = 0.75  # the most, in blocks a tick
    windup: Ticks = 6
    recovery: Ticks = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        return target.alive and mob.distance_to(target.feet) < self.reach and can_see(mob, target)

    def start(self, mob: Mob, task: Task) -> None:
        task.subject = mob.target.id
        mob.show(ATTACK, self.windup)

    def tick(self, mob: Mob, task: Task) -> bool:
        prey = mob.find(task.subject)
        if prey.alive and task.ticks < self.windup:
            here, there = mob.feet, prey.feet
            share = min(1 / (self.windup - task.ticks + 1), self.pull / max(mob.distance_to(there), 1e-6))
            launch(prey, Vec((here.x - there.x) * share, (here.y - there.y) * share, (here.z - there.z) * share))
            mob.look_at(prey.eyes, 90)
        elif prey.alive and task.ticks == self.windup:
            strike(mob, prey)
        elif prey.exists and not prey.alive and task.ticks == self.windup + 1:
            prey.remove()
        return task.ticks < self.windup + self.recovery


@behaviour(flags=["move", "look", "jump"])
class LieLow:
    """Keeps still in a pose, where nothing hurts it and mobs leave it alone."""

    pose: Symbol = 0
    ticks: Ticks = 0  # 0 lasts until something else ends it
    vanishes: bool = False  # when the time is up

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not mob.health.invulnerable

    def start(self, mob: Mob, task: Task) -> None:
        mob.emit(Shelter).entity = mob.id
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
