"""Choosing a target, and going for it."""

from ...components import Goals, Status, Task
from ...ecs import kernel
from ...systems import (
    ATTACK_TARGET,
    ConditionOnOther,
    Distance,
    Kinds,
    Mob,
    Pace,
    Ticks,
    behaviour,
    can_attack,
    can_see,
    find_nearest,
    wanted,
    written,
)
from ...systems.life.melee import in_reach, strike
from ...terrain import Vec
from ...terrain.geometry import distance

GLANCE_TICKS = 10  # how often a mob makes sure that it can still see its target


@behaviour(flags=["target"])
class Nearest:
    """Targets the nearest of some kinds that it can see. It keeps to that one until it is lost."""

    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the follow range
    interval: Ticks = 10  # the mean wait between looks
    where: ConditionOnOther = written("")
    unseen_ticks: Ticks = 60  # before it gives up; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        if mob.random() * self.interval >= 2:
            return False
        other = find_nearest(mob, wanted(self.of, _range(mob, self.range), combat=True, where=self.where))
        task.subject = other.id if other.exists else 0
        return other.exists

    def start(self, mob: Mob, task: Task) -> None:
        _take_target(mob, task)

    def tick(self, mob: Mob, task: Task) -> bool:
        return _keeps_target(mob, task, _range(mob, self.range), self.unseen_ticks)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.forget(ATTACK_TARGET)


@behaviour(flags=["target"])
class Revenge:
    """Targets whoever has just hurt it."""

    unseen_ticks: Ticks = 300

    def can_start(self, mob: Mob, task: Task) -> bool:
        hurt = mob.last_hurt
        # `count` is the tick after that of the last hit that it answered.
        if hurt.by == 0 or hurt.tick < task.count or mob.clock.tick - hurt.tick > 100:
            return False
        attacker = mob.find(hurt.by)
        task.subject, task.count = hurt.by, hurt.tick + 1
        return attacker.exists and attacker.has(Goals) and can_attack(mob, attacker)

    def start(self, mob: Mob, task: Task) -> None:
        _take_target(mob, task)

    def tick(self, mob: Mob, task: Task) -> bool:
        return _keeps_target(mob, task, mob.attributes.follow_range, self.unseen_ticks)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.forget(ATTACK_TARGET)


@kernel
def _range(mob: Mob, given: float) -> float:
    return given if given > 0 else mob.attributes.follow_range


@kernel
def _take_target(mob: Mob, task: Task) -> None:
    mob.remember(ATTACK_TARGET, task.subject)
    task.timer = 0  # ticks unseen


@kernel
def _keeps_target(mob: Mob, task: Task, reach: float, unseen_ticks: int) -> bool:
    target = mob.target
    if not can_attack(mob, target) or mob.distance_to(target.feet) > reach:
        return False
    if unseen_ticks and task.ticks % GLANCE_TICKS == GLANCE_TICKS - 1:
        task.timer = 0 if can_see(mob, target) else task.timer + GLANCE_TICKS
    return task.timer <= unseen_ticks


@behaviour(flags=["move", "look"])
class Melee:
    """Chases its target and hits it."""

    speed: Pace = 1.0
    interval: Ticks = 20  # between hits

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.remembers(ATTACK_TARGET) and mob.target.alive

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # ticks until it may search again

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not target.alive:
            return False
        mob.look_at(target.eyes, 30)
        task.timer -= 1
        if in_reach(mob, target) and can_see(mob, target):
            # `count` is the tick from which it may hit again.
            if mob.clock.tick >= task.count:
                strike(mob, target)
                task.count = mob.clock.tick + self.interval
            if mob.distance_to(target.feet) < (mob.box.width + target.box.width) / 2 + 0.3:
                mob.stop_walking()
                return True
        if task.timer <= 0:
            _chase(mob, task, target.feet, self.speed)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _chase(mob: Mob, task: Task, goal: Vec, speed: float) -> None:
    """Search again when the target has moved, and less often when it is far away or out of reach."""
    route, gap = mob.route, mob.distance_to(goal)
    if mob.walking and distance(goal, Vec(route.x, route.y, route.z)) < 1 and not mob.chance(0.05):
        return
    failed = route.status == Status.NO_ROUTE or route.status == Status.STUCK
    task.timer = mob.between(4, 10) + (10 if gap > 32 else 5 if gap > 16 else 0) + 15 * failed
    mob.walk_to(goal, speed, 0.8)
