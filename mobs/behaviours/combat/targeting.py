"""Choosing a target, keeping to it, and giving it up."""

from ....components import Goals, LastHit, Task
from ....ecs import kernel
from ....systems import (
    ATTACK_TARGET,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Holds,
    Kinds,
    Mob,
    Span,
    Ticks,
    behaviour,
    can_attack,
    can_see,
    find_nearest,
    memory,
    wanted,
    written,
)
from ....systems.combat.melee import in_reach
from ....systems.conditions.machine import holds
from ....systems.linker import ANY_MOB
from ....systems.sensing.allies import owner_of
from ....systems.sensing.targeting import fits
from ....systems.spawning.summons import ALERTED_TO, Alert
from ...sensors.simple import range_or_own
from ..helpers import choose, now_and_then
from ..movement.walking import is_thwarted

GLANCE_TICKS = 10  # how often a mob makes sure that it can still see its target
NEWS_TICKS = 100  # how long a hit is worth answering
ALERT_TICKS = 100  # between calls to its kin
ANGRY_AT = memory("angry_at", Holds.ENTITY)


class _Targets:
    """The subject of its task is the mob's target for as long as it runs."""

    def start(self, mob: Mob, task: Task) -> None:
        _take_target(mob, task)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.forget(ATTACK_TARGET)


@behaviour(flags=["target"])
class Nearest(_Targets):
    """Targets the nearest of some kinds that it can see. It keeps to that one until it is lost."""

    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the follow range
    interval: Ticks = 10  # the mean wait between looks
    where: ConditionOnOther = written("")
    unseen_ticks: Ticks = 60  # before it gives up; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        reach = range_or_own(mob, self.range)
        return choose(task, find_nearest(mob, wanted(self.of, reach, combat=True, where=self.where)))

    def tick(self, mob: Mob, task: Task) -> bool:
        return _keeps_target(mob, task, range_or_own(mob, self.range), self.unseen_ticks)


@behaviour(flags=["target"])
class Revenge(_Targets):
    """Targets whoever has just hurt it, or has hurt one of its type that `alerts`."""

    alerts: bool = False  # it calls those of its type that are within its follow range
    spares: Kinds = written([])
    grudge: Span = written(0)  # for how long it remembers the attacker as `angry_at`
    unseen_ticks: Ticks = 300

    def can_start(self, mob: Mob, task: Task) -> bool:
        hurt = mob.last_hurt
        if hurt.by and _is_news(mob, task, hurt.tick):
            task.subject = hurt.by
        elif self.alerts and mob.remembers(ALERTED_TO):
            task.subject = int(mob.recall(ALERTED_TO))
            mob.forget(ALERTED_TO)
        else:
            return False
        return _is_fair_game(mob, mob.find(task.subject), self.spares)

    def start(self, mob: Mob, task: Task) -> None:
        _take_target(mob, task)
        if self.grudge:
            mob.remember(ANGRY_AT, task.subject, mob.draw(self.grudge))

    def tick(self, mob: Mob, task: Task) -> bool:
        if self.alerts and task.ticks % ALERT_TICKS == 0 and task.timer == 0 and mob.last_hurt.by == task.subject:
            alert = mob.emit(Alert)
            alert.caller, alert.enemy = mob.id, task.subject
        return _keeps_target(mob, task, mob.attributes.follow_range, self.unseen_ticks)


@behaviour(flags=["target"])
class Grudge(_Targets):
    """Targets whoever it is `angry_at`, on sight."""

    unseen_ticks: Ticks = 60

    def can_start(self, mob: Mob, task: Task) -> bool:
        task.subject = int(mob.recall(ANGRY_AT))
        foe = mob.find(task.subject)
        return foe.alive and fits(mob, foe, wanted(ANY_MOB, mob.attributes.follow_range, combat=True))

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.remembers(ANGRY_AT) and _keeps_target(mob, task, mob.attributes.follow_range, self.unseen_ticks)


@behaviour(flags=["target"])
class Defend(_Targets):
    """Targets whoever has just hurt its owner or, given `of`, the nearest hurt mob of those kinds."""

    of: Kinds = written([])
    hurt: ConditionOnOther = written("ticks_since_hurt < 100")  # which of them it looks to
    assists: bool = False  # it targets their victim, and not their attacker
    spares: Kinds = written([])
    where: ConditionOnOther = written("")  # on the target
    unseen_ticks: Ticks = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if self.of == ANY_MOB:
            ward = mob.find(owner_of(mob))
        else:
            ward = find_nearest(mob, wanted(self.of, mob.attributes.follow_range, sight=False, where=self.hurt))
        if not ward.alive or (self.assists and not ward.has(LastHit)):
            return False
        task.subject = ward.get(LastHit).victim if self.assists else ward.last_hurt.by
        foe, when = mob.find(task.subject), ward.get(LastHit).tick if self.assists else ward.last_hurt.tick
        return _is_news(mob, task, when) and _is_fair_game(mob, foe, self.spares) and holds(foe, self.where)

    def tick(self, mob: Mob, task: Task) -> bool:
        return _keeps_target(mob, task, mob.attributes.follow_range, self.unseen_ticks)


@kernel
def _is_news(mob: Mob, task: Task, tick: int) -> bool:
    """Whether a hit is recent, and not yet answered. `count` is the tick after that of the last one that was."""
    if tick < task.count or mob.clock.tick - tick > NEWS_TICKS:
        return False
    task.count = tick + 1
    return True


@kernel
def _is_fair_game(mob: Mob, foe: Mob, spares: int) -> bool:
    return foe.exists and foe.has(Goals) and not (spares != ANY_MOB and foe.is_one_of(spares)) and can_attack(mob, foe)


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


@behaviour()
class TakeTarget:
    """Makes the entity in a memory its target, if it may attack it."""

    source: EntityMemory
    replaces: bool = False  # a target that it has already

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.remembers(self.source) or mob.recall(self.source) == mob.recall(ATTACK_TARGET):
            return False
        return (self.replaces or not mob.remembers(ATTACK_TARGET)) and can_attack(mob, mob.recall_entity(self.source))

    def start(self, mob: Mob, task: Task) -> None:
        mob.remember(ATTACK_TARGET, mob.recall(self.source))


@behaviour()
class GiveUp:
    """Drops a target that is dead or that it may not attack, or that is too far, unreachable or unseen."""

    range: Distance = 0.0  # for each of these, 0 is no limit
    unreachable_ticks: Ticks = 200
    unseen_ticks: Ticks = 0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.remembers(ATTACK_TARGET):
            return False
        target, tick = mob.target, mob.clock.tick
        if not can_attack(mob, target) or 0 < self.range < mob.distance_to(target.feet):
            return True
        # `count` is the last tick on which the target could be reached, and `timer` the last on which it was seen.
        if task.subject != target.id:
            task.subject, task.count, task.timer = target.id, tick, tick
        if not is_thwarted(mob) or in_reach(mob, target):
            task.count = tick
        if self.unseen_ticks and can_see(mob, target):
            task.timer = tick
        return 0 < self.unreachable_ticks < tick - task.count or 0 < self.unseen_ticks < tick - task.timer

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget(ATTACK_TARGET)
        task.subject = 0
