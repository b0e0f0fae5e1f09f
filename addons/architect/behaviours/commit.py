"""Keeping to one target. It lets go on events, and never because another has wandered nearer."""

import math

from mobkit import (
    ANY_MOB,
    ATTACK_TARGET,
    NOBODY,
    RUNNING,
    ConditionOnOther,
    Distance,
    Holds,
    Int32,
    Kinds,
    Memories,
    Mob,
    Progress,
    Task,
    Ticks,
    Wanted,
    behaviour,
    kernel,
    memory,
    wanted,
    written,
)
from mobkit.components import Difficulty, GameMode, Player

from ..digging.excavator import ABANDONED

BOOKMARK = memory("bookmark", Holds.ENTITY)
ASSESSMENT = memory("assessment", Holds.NUMBER)
ASSESSED = memory("assessed", Holds.FLAG)
RETALIATING = memory("retaliating", Holds.FLAG)

NEWS_TICKS = 2  # how long a hit counts as new
LOOK_TICKS = 10  # between looks for a lesser target


@behaviour(flags=["target"], reads=[ABANDONED], writes=[ATTACK_TARGET, BOOKMARK, ASSESSMENT, ASSESSED, RETALIATING])
class Commit:
    """Holds one target: whoever hit it, or else the lowest in rank. One who walks out of range is bookmarked."""

    of: Kinds = written(["player"])
    otherwise: Kinds = written([])  # while none of those is in range
    rank: ConditionOnOther = written("armour")  # the lowest is picked, and of equals the nearest
    margin: Distance = 8.0  # by which another must rank lower to take its place
    range: Distance = 0.0  # 0 is the follow range
    regain_range: Distance = 0.0  # within which it picks anew, once it has lost a target; 0 is `range`
    sight: bool = False  # it picks only those that it can see
    assessment: Ticks = 60  # on one target, after which it remembers `assessed` and drops its bookmark
    releases: bool = False  # it then lets go of the target too, and picks afresh
    retaliation: Ticks = 200  # for which one who hit it comes first
    forgets: Memories = written([])  # whenever its target changes

    class State:
        changes: Int32 = 0  # of target, so far
        unanswered_from: Int32 = 0  # the tick after that of the last hit that it has answered

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        reach = mob.range_or_own(self.range)
        held = mob.find(task.subject)
        chosen = _attacker(mob, state, held, reach, self.retaliation)
        if not chosen.exists:
            lost = state.changes and not held.exists and self.regain_range > 0
            within = min(self.regain_range, reach) if lost else reach
            chosen = _resolve(mob, held, wanted(self.of, within, self.sight, True), reach, self.rank, self.margin)
            if not chosen.exists and self.otherwise != ANY_MOB:
                chosen = _make_do(mob, held, wanted(self.otherwise, within, self.sight, True), reach)
        _turn_to(mob, task, state, chosen, self.forgets)
        if chosen.exists and _assess(mob, self.assessment) and self.releases:
            task.subject = NOBODY
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool, state: State) -> None:
        _turn_to(mob, task, state, mob.nobody, self.forgets)


@kernel
def _attacker(mob: Mob, state: Commit.State, held: Mob, reach: float, ticks: int) -> Mob:
    """Who hit this mob, friend or not."""
    hurt = mob.last_hurt
    if ticks and state.unanswered_from <= hurt.tick and mob.clock.tick - hurt.tick <= NEWS_TICKS:
        state.unanswered_from = hurt.tick + 1
        if _can_answer(mob, mob.find(hurt.by), reach):
            mob.forget(BOOKMARK)
            if mob.recall(ABANDONED) == hurt.by:
                mob.forget(ABANDONED)
            mob.remember(RETALIATING, 1.0, ticks)
            return mob.find(hurt.by)
    if mob.remembers(RETALIATING):
        if _can_answer(mob, held, reach) and mob.recall(ABANDONED) != held.id:
            return held
        mob.forget(RETALIATING)
    return mob.nobody


@kernel
def _can_answer(mob: Mob, foe: Mob, reach: float) -> bool:
    if not foe.alive or not foe.is_mob or foe.id == mob.id or mob.distance_to(foe.feet) > reach:
        return False
    at_peace = foe.is_player and mob.environment.difficulty == Difficulty.PEACEFUL
    exempt = foe.has(Player) and foe.get(Player).game_mode != GameMode.SURVIVAL
    return not (at_peace or exempt or foe.health.invulnerable or foe.health.ignored)


@kernel
def _is_valid(mob: Mob, other: Mob, kinds: int) -> bool:
    return other.alive and other.is_one_of(kinds) and mob.can_attack(other) and mob.recall(ABANDONED) != other.id


@kernel
def _resolve(mob: Mob, held: Mob, want: Wanted, reach: float, rank: int, margin: float) -> Mob:
    """The five steps, whose order is the design: forget, resume, hold, suspend, pick."""
    marked = mob.recall_entity(BOOKMARK)
    if _is_valid(mob, marked, want.kinds):
        if mob.distance_to(marked.feet) <= want.range:
            mob.forget(BOOKMARK)
            return marked
    elif mob.remembers(BOOKMARK):
        mob.forget(BOOKMARK)
    best = mob.find_lowest(want, rank, int(mob.recall(ABANDONED)))
    if _is_valid(mob, held, want.kinds):
        if mob.distance_to(held.feet) <= reach:
            gap = _rank_of(held, rank) - _rank_of(best, rank) if best.exists else 0.0
            return best if gap > 0 and gap >= margin else held
        mob.remember(BOOKMARK, held.id)
    return best


@kernel
def _make_do(mob: Mob, held: Mob, want: Wanted, reach: float) -> Mob:
    if _is_valid(mob, held, want.kinds) and mob.distance_to(held.feet) <= reach:
        return held
    looks = held.exists or mob.clock.tick == 0 or (mob.clock.tick + mob.id) % LOOK_TICKS == 0
    return mob.find_lowest(want, 0, int(mob.recall(ABANDONED))) if looks else mob.nobody


@kernel
def _rank_of(other: Mob, rank: int) -> float:
    value = other.evaluate(rank) if rank else 0.0
    return math.inf if math.isnan(value) else value


@kernel
def _turn_to(mob: Mob, task: Task, state: Commit.State, chosen: Mob, forgets: int) -> None:
    subject = chosen.id if chosen.exists else NOBODY
    if subject != task.subject or subject != mob.recall(ATTACK_TARGET):
        task.subject, state.changes = subject, state.changes + 1
        mob.forget_all(forgets)
        for name in (ATTACK_TARGET, ASSESSMENT, ASSESSED):
            mob.forget(name)
        if subject:
            mob.remember(ATTACK_TARGET, subject)


@kernel
def _assess(mob: Mob, ticks: int) -> bool:
    """Count a tick on its target. Returns whether that finished the assessment."""
    if mob.remembers(ASSESSED):
        return False
    mob.remember(ASSESSMENT, mob.recall(ASSESSMENT) + 1)
    if mob.recall(ASSESSMENT) < ticks:
        return False
    mob.remember(ASSESSED)
    mob.forget(BOOKMARK)
    return True
