"""Choosing a target, keeping to it, and giving it up."""

from mobkit import (
    ANY_MOB,
    ATTACK_TARGET,
    NOBODY,
    UNREACHABLE_TARGET,
    ConditionOnOther,
    Distance,
    EntityMemory,
    Holds,
    Int32,
    Kinds,
    Mob,
    Progress,
    Span,
    Task,
    Ticks,
    Wanted,
    behaviour,
    kernel,
    memory,
    wanted,
    written,
)
from mobkit.components import Alert, Ending, LastHit, Status

from ..common import knows

GLANCE_TICKS = 10  # how often a mob makes sure that it can still see its target
RETHINK_TICKS = 40  # how often one that cannot get at its prey looks for another
NEWS_TICKS = 100  # how long a hit is worth answering
ALERT_TICKS = 100  # between calls to its kin
ANGRY_AT = memory("angry_at", Holds.ENTITY)
ALERTED_TO = memory("alerted_to", Holds.ENTITY)


class _Targets:
    """The subject of its task is the mob's target for as long as it runs."""

    class State:
        unseen: Int32 = 0  # ticks
        answered: Int32 = 0  # hits before this tick have been dealt with

    def start(self, mob: Mob, task: Task, state: State) -> None:
        mob.remember(ATTACK_TARGET, task.subject)
        state.unseen = 0

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.forget(ATTACK_TARGET)


@behaviour(flags=["target"], reads=[UNREACHABLE_TARGET], writes=[ATTACK_TARGET], known_as="NearestAttackableTargetGoal")
class Nearest(_Targets):
    """Targets the nearest of some kinds that it can see. It keeps to that one until it is lost.

    Once `melee` or `shoot` has found a target hard to get at, it prefers whomever it has the shortest way to.
    """

    of: Kinds = written([])
    range: Distance = 0.0  # 0 is the follow range
    interval: Ticks = 10  # the mean wait between looks
    where: ConditionOnOther = written("")
    unseen_ticks: Ticks = 60  # before it gives up; 0 never does

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.now_and_then(self.interval):
            return False
        want = wanted(self.of, mob.range_or_own(self.range), combat=True, where=self.where)
        prey = mob.find_nearest(want)
        is_wary = prey.exists and mob.remembers(UNREACHABLE_TARGET)
        if is_wary and (mob.target.alive or mob.find_lowest(want, 0, prey.id).exists):
            # It gives up no target for one that is out of reach, but that is better than none.
            within_reach = mob.find_reachable(want, mob.striking_range)
            prey = within_reach if within_reach.exists or mob.target.alive else prey
        return mob.choose(task, prey)

    def tick(self, mob: Mob, task: Task, state: _Targets.State) -> Progress:
        reach = mob.range_or_own(self.range)
        is_due = task.ticks % RETHINK_TICKS == GLANCE_TICKS + 2
        if task.ticks % GLANCE_TICKS == 2 and mob.remembers(UNREACHABLE_TARGET) and (is_due or mob.has_turn_to_choose):
            better = _better_prey(mob, wanted(self.of, reach, combat=True, where=self.where))
            if better.exists:
                task.subject = better.id
                mob.remember(ATTACK_TARGET, better.id)
        return _keeps_target(mob, task, state, reach, self.unseen_ticks)


@kernel
def _better_prey(mob: Mob, want: Wanted) -> Mob:
    """Another, if its target is hard to get at. One who cannot even see its target turns to any that it can."""
    target = mob.target
    if (
        not target.alive
        or mob.recall(UNREACHABLE_TARGET) != target.id
        or not mob.find_lowest(want, 0, target.id).exists
    ):
        return mob.nobody
    better = mob.find_reachable(
        want, mob.striking_range, target.id if mob.route.ending == Ending.WALLED_OFF else NOBODY
    )
    is_shut_away = mob.route.status == Status.NO_ROUTE and not (better.exists or mob.can_see(target))
    return mob.find_nearest(want) if is_shut_away else better


@behaviour(flags=["target"], reads=[ALERTED_TO], writes=[ATTACK_TARGET, ANGRY_AT], known_as="HurtByTargetGoal")
class Revenge(_Targets):
    """Targets whoever has just hurt it, or has hurt one of its type that `alerts`."""

    alerts: bool = False  # it calls those of its type that are within its follow range
    spares: Kinds = written([])
    grudge: Span = written(0)  # for how long it remembers the attacker as `angry_at`
    unseen_ticks: Ticks = 300

    def can_start(self, mob: Mob, task: Task, state: _Targets.State) -> bool:
        hurt = mob.last_hurt
        is_recent = mob.clock.tick - hurt.tick <= NEWS_TICKS
        if hurt.by and is_recent and hurt.tick >= state.answered:
            task.subject, state.answered = hurt.by, hurt.tick + 1
        elif self.alerts and mob.remembers(ALERTED_TO):
            task.subject = int(mob.recall(ALERTED_TO))
            mob.forget(ALERTED_TO)
        elif not is_recent:
            return mob.refuse("not hurt in the last {} ticks", NEWS_TICKS)
        elif not hurt.by:
            return mob.refuse("it was hurt by {:name}, for which nobody is to blame", hurt.cause)
        else:
            return _is_fair_game(mob, mob.find(hurt.by), self.spares) and mob.refuse("it has answered the last hit")
        return _is_fair_game(mob, mob.find(task.subject), self.spares)

    def start(self, mob: Mob, task: Task, state: _Targets.State) -> None:
        mob.remember(ATTACK_TARGET, task.subject)
        state.unseen = 0
        if self.grudge:
            mob.remember(ANGRY_AT, task.subject, mob.draw(self.grudge))

    def tick(self, mob: Mob, task: Task, state: _Targets.State) -> Progress:
        if self.alerts and task.ticks % ALERT_TICKS == 0 and state.unseen == 0 and mob.last_hurt.by == task.subject:
            alert = mob.emit(Alert)
            alert.caller, alert.enemy = mob.id, task.subject
        return _keeps_target(mob, task, state, mob.attributes.follow_range, self.unseen_ticks)


@behaviour(flags=["target"], reads=[ANGRY_AT], writes=[ATTACK_TARGET])
class Grudge(_Targets):
    """Targets whoever it is `angry_at`, on sight."""

    unseen_ticks: Ticks = 60

    def can_start(self, mob: Mob, task: Task) -> bool:
        task.subject = int(mob.recall(ANGRY_AT))
        foe = mob.find(task.subject)
        if not foe.alive:
            return mob.refuse("it is angry at nobody")
        return mob.accepts(foe, wanted(ANY_MOB, mob.attributes.follow_range, combat=True))

    def tick(self, mob: Mob, task: Task, state: _Targets.State) -> Progress:
        reach = mob.attributes.follow_range
        return mob.remembers(ANGRY_AT) and _keeps_target(mob, task, state, reach, self.unseen_ticks)


@behaviour(flags=["target"], writes=[ATTACK_TARGET], known_as="OwnerHurtByTargetGoal, OwnerHurtTargetGoal")
class Defend(_Targets):
    """Targets whoever has just hurt its owner or, given `of`, the nearest hurt mob of those kinds."""

    of: Kinds = written([])
    hurt: ConditionOnOther = written("ticks_since_hurt < 100")  # which of them it looks to
    assists: bool = False  # it targets their victim, and not their attacker
    spares: Kinds = written([])
    where: ConditionOnOther = written("")  # on the target
    unseen_ticks: Ticks = 0

    def can_start(self, mob: Mob, task: Task, state: _Targets.State) -> bool:
        if self.of == ANY_MOB:
            ward = mob.owner
            if not ward.alive:
                return mob.refuse("it has no living owner")
        else:
            ward = mob.find_nearest(wanted(self.of, mob.attributes.follow_range, sight=False, where=self.hurt))
            if not ward.alive:
                return False
        if not self.assists:
            task.subject, when = ward.last_hurt.by, ward.last_hurt.tick
            if mob.clock.tick - when > NEWS_TICKS:
                return mob.refuse("{} was not hurt in the last {} ticks", ward, NEWS_TICKS)
        elif ward.has(LastHit) and mob.clock.tick - ward.get(LastHit).tick <= NEWS_TICKS:
            task.subject, when = ward.get(LastHit).victim, ward.get(LastHit).tick
        else:
            return mob.refuse("{} hit nobody in the last {} ticks", ward, NEWS_TICKS)
        foe, is_news, state.answered = mob.find(task.subject), when >= state.answered, max(when + 1, state.answered)
        if not _is_fair_game(mob, foe, self.spares):
            return False
        if not foe.holds(self.where):
            return mob.refuse("{} fails the condition {:condition}", foe, self.where)
        return is_news or mob.refuse("it has answered the last hit")

    def tick(self, mob: Mob, task: Task, state: _Targets.State) -> Progress:
        return _keeps_target(mob, task, state, mob.attributes.follow_range, self.unseen_ticks)


@kernel
def _is_fair_game(mob: Mob, foe: Mob, spares: int) -> bool:
    if not foe.is_mob:
        return mob.refuse("there is no mob to blame for the last hit")
    if spares != ANY_MOB and foe.is_one_of(spares):
        return mob.refuse("it spares {}", foe)
    return mob.can_attack(foe)


@kernel
def _keeps_target(mob: Mob, task: Task, state: _Targets.State, reach: float, unseen_ticks: int) -> bool:
    target = mob.target
    if not mob.can_attack(target) or mob.distance_to(target.feet) > reach:
        return False
    if unseen_ticks and task.ticks % GLANCE_TICKS == GLANCE_TICKS - 1:
        state.unseen = 0 if mob.can_see(target) else state.unseen + GLANCE_TICKS
    return state.unseen <= unseen_ticks


@behaviour(writes=[ATTACK_TARGET], known_as="StartAttacking")
class TakeTarget:
    """Makes the entity in a memory its target, if it may attack it."""

    source: EntityMemory
    replaces: bool = False  # a target that it has already

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not knows(mob, self.source):
            return False
        if mob.recall(self.source) == mob.recall(ATTACK_TARGET) or (mob.remembers(ATTACK_TARGET) and not self.replaces):
            return mob.refuse("it has a target already: {}", mob.target)
        return mob.can_attack(mob.recall_entity(self.source))

    def start(self, mob: Mob, task: Task) -> None:
        mob.remember(ATTACK_TARGET, mob.recall(self.source))


@behaviour(needs=[ATTACK_TARGET], known_as="StopAttackingIfTargetInvalid")
class GiveUp:
    """Drops a target that is dead or that it may not attack, or that is too far, unreachable or unseen."""

    range: Distance = 0.0  # for each of these, 0 is no limit
    unreachable_ticks: Ticks = 200
    unseen_ticks: Ticks = 0

    class State:
        seen_at: Int32 = 0  # the last tick on which it saw its target,
        reachable_at: Int32 = 0  # and the last on which it could get there

    def can_start(self, mob: Mob, task: Task, state: State) -> bool:
        if not mob.remembers(ATTACK_TARGET):
            return mob.refuse("it has no target")
        target, tick = mob.target, mob.clock.tick
        if not mob.can_attack(target) or 0 < self.range < mob.distance_to(target.feet):
            return True
        if task.subject != target.id:
            task.subject, state.reachable_at, state.seen_at = target.id, tick, tick
        if not mob.is_thwarted or mob.in_reach(target):
            state.reachable_at = tick
        if self.unseen_ticks and mob.can_see(target):
            state.seen_at = tick
        if 0 < self.unreachable_ticks < tick - state.reachable_at or 0 < self.unseen_ticks < tick - state.seen_at:
            return True
        gap, thwarted = mob.distance_to(target.feet), tick - state.reachable_at
        return mob.refuse(
            "its target is fair game, {} blocks off, and has been out of reach for {} ticks", gap, thwarted
        )

    def start(self, mob: Mob, task: Task) -> None:
        mob.forget(ATTACK_TARGET)
        task.subject = NOBODY
