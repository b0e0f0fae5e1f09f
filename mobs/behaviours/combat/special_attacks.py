"""Attacks that wind up: a swelling blast, a roar, a sonic boom and a tongue."""

from ....components import Blast, Goals, Task
from ....components.things import Power
from ....ecs import kernel, symbol
from ....systems import Distance, Holds, Mob, Pace, Ticks, behaviour, can_attack, can_see, memory
from ....systems.combat.melee import ATTACK, blame, strike
from ....systems.physics.impulses import launch
from ....systems.physics.moving import FALL
from ....terrain import Vec
from ....terrain.geometry import grown, length, overlap
from ..bases import EndsPose
from ..helpers import face_target
from ..parameters import Points

SWELL, ROAR = symbol("swell"), symbol("roar")
BOOM, SONIC_BOOM = symbol("boom"), symbol("sonic_boom")
ROARING = memory("roaring", Holds.FLAG)
_CHEST = 0.55  # how far up its body a boom starts
_LEAST_FUSE = 5  # ticks that a fall leaves


@behaviour(flags=["move"])
class Swell(EndsPose):
    """Halts near its target and blows up. The fuse runs back while the target is far off or hidden."""

    power: Power = 3.0
    fuse: Ticks = 30
    fall_fuse: Distance = 1.5  # ticks of the fuse that each block of a harmful fall burns, up to all but 5
    starts_at: Distance = 3.0
    relents_at: Distance = 7.0
    breaks_blocks: bool = True

    def can_start(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        return target.alive and mob.distance_to(target.feet) < self.starts_at and can_see(mob, target)

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # how far the fuse has burnt

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        rising = target.alive and mob.distance_to(target.feet) <= self.relents_at and can_see(mob, target)
        if mob.last_hurt.cause == FALL and mob.last_hurt.tick >= task.count:  # Earlier falls have been counted.
            fallen = mob.attributes.safe_fall_distance + mob.health.last_damage - 0.5  # Its damage was rounded up.
            burnt = min(task.timer + int(self.fall_fuse * fallen), self.fuse - _LEAST_FUSE)
            task.timer = max(burnt - (mob.clock.tick - mob.last_hurt.tick - 1), task.timer)
            task.count = mob.clock.tick
        task.timer += 1 if rising else -1
        mob.show(SWELL, self.fuse)
        mob.pose.started -= task.timer
        if task.timer >= self.fuse:
            blast = mob.emit(Blast)
            blast.x, blast.y, blast.z = mob.feet
            blast.power, blast.breaks_blocks, blast.source, blast.by = self.power, self.breaks_blocks, mob.id, mob.id
            mob.remove()
        return 0 < task.timer < self.fuse


@behaviour(flags=["move", "look"], cooldown=100)
class Bellow:
    """Stands for a while, remembering `roaring`, and then hurts and throws back all round it that it may attack."""

    windup: Ticks = 40
    range: Distance = 4.0
    damage: Points = 6.0
    knockback: Distance = 2.0

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(ROAR, self.windup)
        mob.remember(ROARING, 1.0, self.windup)

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks < self.windup:
            return True
        box = grown(mob.bounds, self.range, self.range, self.range)
        for near in mob.grid.near(box):
            other = mob.at(near.row)
            if other.has(Goals) and overlap(box, other.bounds) and can_attack(mob, other):
                hit = other.hurt(self.damage, ATTACK)
                blame(hit, mob, other)
                hit.knockback = self.knockback
        return False


@behaviour(flags=["move", "look"], cooldown=40)
class SonicBoom(EndsPose):
    """Stands and winds up, and then hurts and throws its target through walls and armour, if it is still in range."""

    range: Distance = 15.0  # sideways
    height: Distance = 20.0
    windup: Ticks = 34
    recovery: Ticks = 26
    damage: Points = 10.0
    knockback: Pace = 2.5  # blocks a tick, for a target that is level with it
    lift: Pace = 0.5  # and for one that is right above

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _has_in_range(mob, self.range, self.height)

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(BOOM, self.windup + self.recovery)

    def tick(self, mob: Mob, task: Task) -> bool:
        target = face_target(mob)
        if task.ticks == self.windup and _has_in_range(mob, self.range, self.height):
            hit = target.hurt(self.damage, SONIC_BOOM)
            blame(hit, mob, target)
            (x, y, z), eyes = mob.feet, target.eyes
            across, up = length(eyes.x - x, 0.0, eyes.z - z), eyes.y - y - _CHEST * mob.box.height
            gap = max(length(across, up, 0.0), 1e-6)
            hit.push, hit.lift = self.knockback * across / gap, self.lift * up / gap
        return task.ticks < self.windup + self.recovery


@kernel
def _has_in_range(mob: Mob, across: float, up: float) -> bool:
    if not mob.target.alive:
        return False
    here, there = mob.feet, mob.target.feet
    return length(there.x - here.x, 0.0, there.z - here.z) <= across and abs(there.y - here.y) <= up


@behaviour(flags=["move", "look"])
class Tongue:
    """Pulls in a target that is near, and bites it. What its own bite kills is swallowed."""

    reach: Distance = 1.75
    pull: Pace = 0.75  # the most, in blocks a tick
    windup: Ticks = 6
    recovery: Ticks = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        is_near = target.alive and mob.distance_to(target.feet) < self.reach
        return is_near and not mob.is_entity_reserved(target) and can_see(mob, target)

    def start(self, mob: Mob, task: Task) -> None:
        task.subject = mob.target.id
        mob.show(ATTACK, self.windup)

    def tick(self, mob: Mob, task: Task) -> bool:
        prey = mob.find(task.subject)
        if prey.alive and task.ticks <= self.windup and not mob.reserve_entity(prey):
            return False
        if prey.alive and task.ticks < self.windup:
            here, there = mob.feet, prey.feet
            share = min(1 / (self.windup - task.ticks + 1), self.pull / max(mob.distance_to(there), 1e-6))
            launch(prey, Vec((here.x - there.x) * share, (here.y - there.y) * share, (here.z - there.z) * share))
            mob.look_at(prey.eyes, 90)
        elif prey.alive and task.ticks == self.windup:
            strike(mob, prey)
        elif prey.exists and not prey.alive and task.ticks == self.windup + 1 and prey.last_hurt.by == mob.id:
            prey.remove()
        return task.ticks < self.windup + self.recovery
