"""Attacks that wind up: a swelling blast, a roar, a sonic boom and a tongue."""

from mobkit import (
    ATTACK_TARGET,
    DONE,
    FAILED,
    RUNNING,
    Distance,
    EndsPose,
    Holds,
    Int32,
    Mob,
    Pace,
    Points,
    Power,
    Progress,
    Task,
    Ticks,
    Vec,
    behaviour,
    has_target,
    kernel,
    memory,
    symbol,
)
from mobkit.terrain import grown, length

from ..common import face_target

ATTACK, FALL, SWELL, ROAR, BOOM, SONIC_BOOM = map(symbol, ("attack", "fall", "swell", "roar", "boom", "sonic_boom"))
ROARING = memory("roaring", Holds.FLAG)
_CHEST = 0.55  # how far up its body a boom starts
_LEAST_FUSE = 5  # ticks that a fall leaves


@behaviour(flags=["move"], needs=[ATTACK_TARGET], known_as="SwellGoal")
class Swell(EndsPose):
    """Halts near its target and blows up. The fuse runs back while the target is far off or hidden."""

    power: Power = 3.0
    fuse: Ticks = 30
    fall_fuse: Distance = 1.5  # ticks of the fuse that each block of a harmful fall burns, up to all but 5
    starts_at: Distance = 3.0
    relents_at: Distance = 7.0
    breaks_blocks: bool = True

    class State:
        burnt: Int32 = 0  # ticks of the fuse
        falls_from: Int32 = 0  # falls before this tick have been counted

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _has_target_nearer_than(mob, self.starts_at) and mob.can_see(mob.target)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.burnt = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        target = mob.target
        rising = target.alive and mob.distance_to(target.feet) <= self.relents_at and mob.can_see(target)
        if mob.last_hurt.cause == FALL and mob.last_hurt.tick >= state.falls_from:
            fallen = mob.attributes.safe_fall_distance + mob.health.last_damage - 0.5  # Its damage was rounded up.
            burnt = min(state.burnt + int(self.fall_fuse * fallen), self.fuse - _LEAST_FUSE)
            state.burnt = max(burnt - (mob.clock.tick - mob.last_hurt.tick - 1), state.burnt)
            state.falls_from = mob.clock.tick
        state.burnt += 1 if rising else -1
        mob.show(SWELL, self.fuse)
        mob.pose.started -= state.burnt
        if state.burnt >= self.fuse:
            mob.explode(self.power, self.breaks_blocks)
            mob.remove()
        return 0 < state.burnt < self.fuse


@kernel
def _has_target_nearer_than(mob: Mob, limit: float) -> bool:
    if not has_target(mob):
        return False
    gap = mob.distance_to(mob.target.feet)
    return gap < limit or mob.refuse("its target is {} blocks off, and must be nearer than {}", gap, limit)


@behaviour(flags=["move", "look"], cooldown=100, writes=[ROARING])
class Bellow:
    """Stands for a while, remembering `roaring`, and then hurts and throws back all but its own side."""

    windup: Ticks = 40
    range: Distance = 4.0
    damage: Points = 6.0
    knockback: Distance = 2.0

    def start(self, mob: Mob, task: Task) -> None:
        mob.show(ROAR, self.windup)
        mob.remember(ROARING, 1.0, self.windup)

    def tick(self, mob: Mob, task: Task) -> Progress:
        if task.ticks < self.windup:
            return RUNNING
        for other in mob.touching(grown(mob.bounds, self.range, self.range, self.range)):
            if other.is_mob and mob.can_attack(other) and not (other.kind.name == mob.kind.name and mob.spares(other)):
                mob.hit(other, self.damage, ATTACK).knockback = self.knockback
        return DONE


@behaviour(flags=["move", "look"], cooldown=40, needs=[ATTACK_TARGET], known_as="SonicBoom")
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

    def tick(self, mob: Mob, task: Task) -> Progress:
        target = face_target(mob)
        if task.ticks == self.windup and _has_in_range(mob, self.range, self.height):
            hit = mob.hit(target, self.damage, SONIC_BOOM)
            (x, y, z), eyes = mob.feet, target.eyes
            across, up = length(eyes.x - x, 0.0, eyes.z - z), eyes.y - y - _CHEST * mob.box.height
            gap = max(length(across, up, 0.0), 1e-6)
            hit.push, hit.lift = self.knockback * across / gap, self.lift * up / gap
        return task.ticks < self.windup + self.recovery


@kernel
def _has_in_range(mob: Mob, most_across: float, most_up: float) -> bool:
    if not has_target(mob):
        return False
    here, there = mob.feet, mob.target.feet
    across, up = length(there.x - here.x, 0.0, there.z - here.z), abs(there.y - here.y)
    if across > most_across:
        return mob.refuse("its target is {} blocks off sideways, which is over {}", across, most_across)
    return up <= most_up or mob.refuse("its target is {} blocks above or below it, which is over {}", up, most_up)


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET], known_as="ShootTongue")
class Tongue:
    """Pulls in a target that is near, and bites it. What its own bite kills is swallowed."""

    reach: Distance = 1.75
    pull: Pace = 0.75  # the most, in blocks a tick
    windup: Ticks = 6
    recovery: Ticks = 10

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not _has_target_nearer_than(mob, self.reach):
            return False
        return mob.refuse("another has its target") if mob.is_entity_reserved(mob.target) else mob.can_see(mob.target)

    def start(self, mob: Mob, task: Task) -> None:
        task.subject = mob.target.id
        mob.show(ATTACK, self.windup)

    def tick(self, mob: Mob, task: Task) -> Progress:
        prey = mob.find(task.subject)
        if prey.alive and task.ticks <= self.windup and not mob.reserve_entity(prey):
            return FAILED
        if prey.alive and task.ticks < self.windup:
            here, there = mob.feet, prey.feet
            share = min(1 / (self.windup - task.ticks + 1), self.pull / max(mob.distance_to(there), 1e-6))
            prey.launch(Vec((here.x - there.x) * share, (here.y - there.y) * share, (here.z - there.z) * share))
            mob.look_at(prey.eyes, 90)
        elif prey.alive and task.ticks == self.windup:
            mob.strike(prey)
        elif prey.exists and not prey.alive and task.ticks == self.windup + 1 and prey.last_hurt.by == mob.id:
            prey.remove()
        return task.ticks < self.windup + self.recovery
