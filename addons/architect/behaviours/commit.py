"""Keeping to one target. It lets go on events, and never because another has wandered nearer."""

import math

from mobkit import (
    ATTACK_TARGET,
    ConditionOnOther,
    Distance,
    Holds,
    Kinds,
    Memories,
    Mob,
    Ticks,
    behaviour,
    can_attack,
    memory,
    wanted,
    written,
)

from ....components import Difficulty, GameMode, Goals, Task
from ....ecs import NO_ROW, NOBODY, kernel
from ....systems.conditions.machine import evaluate
from ....systems.linker import ANY_MOB
from ....systems.sensing.targeting import Wanted, accepts, game_mode
from ....terrain.geometry import grown
from ..digging.view import ABANDONED

BOOKMARK = memory("bookmark", Holds.ENTITY)
ASSESSMENT = memory("assessment", Holds.NUMBER)
ASSESSED = memory("assessed", Holds.FLAG)
RETALIATING = memory("retaliating", Holds.FLAG)

NEWS_TICKS = 2  # how long a hit counts as new
LOOK_TICKS = 10  # between looks for a lesser target


@behaviour(flags=["target"])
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

    def tick(self, mob: Mob, task: Task) -> bool:
        reach = mob.range_or_own(self.range)
        held = mob.find(task.subject)
        chosen = _attacker(mob, task, held, reach, self.retaliation)
        if not chosen.exists:
            # `timer` says that it has had a target.
            lost = task.timer and not held.exists and self.regain_range > 0
            within = min(self.regain_range, reach) if lost else reach
            chosen = _resolve(mob, held, wanted(self.of, within, self.sight, True), reach, self.rank, self.margin)
            if not chosen.exists and self.otherwise != ANY_MOB:
                chosen = _make_do(mob, held, wanted(self.otherwise, within, self.sight, True), reach)
        _turn_to(mob, task, chosen, self.forgets)
        if chosen.exists and _assess(mob, self.assessment) and self.releases:
            task.subject = NOBODY
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        _turn_to(mob, task, mob.at(NO_ROW), self.forgets)


@kernel
def _attacker(mob: Mob, task: Task, held: Mob, reach: float, ticks: int) -> Mob:
    """Who hit this mob, friend or not. `count` is the tick after that of the last hit that it has answered."""
    hurt = mob.last_hurt
    if ticks and task.count <= hurt.tick and mob.clock.tick - hurt.tick <= NEWS_TICKS:
        task.count = hurt.tick + 1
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
    return mob.at(NO_ROW)


@kernel
def _can_answer(mob: Mob, foe: Mob, reach: float) -> bool:
    if not foe.alive or not foe.has(Goals) or foe.row == mob.row or mob.distance_to(foe.feet) > reach:
        return False
    at_peace = foe.species.is_player and mob.environment.difficulty == Difficulty.PEACEFUL
    return not (at_peace or foe.health.invulnerable or foe.health.ignored or game_mode(foe) != GameMode.SURVIVAL)


@kernel
def _is_valid(mob: Mob, other: Mob, kinds: int) -> bool:
    return other.alive and other.is_one_of(kinds) and can_attack(mob, other) and mob.recall(ABANDONED) != other.id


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
    best = _lowest(mob, want, rank)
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
    return _lowest(mob, want, 0) if looks else mob.at(NO_ROW)


@kernel
def _rank_of(other: Mob, rank: int) -> float:
    value = evaluate(other, rank) if rank else 0.0
    return math.inf if math.isnan(value) else value


@kernel
def _lowest(mob: Mob, want: Wanted, rank: int) -> Mob:
    """The first by rank, then distance, then id."""
    grid, members, box = mob.grid, mob.registry.members, grown(mob.bounds, want.range, 0.0, want.range)
    best = (0.0, 0.0, NOBODY)
    for species in range(members.shape[1]):
        if not members[want.kinds, species]:
            continue
        for near in grid.near_of(species, box):
            if near.species == species:
                best = _lower(mob, mob.at(near.row), want, rank, best)
    return mob.find(best[2])


@kernel
def _lower(mob: Mob, other: Mob, want: Wanted, rank: int, best: tuple[float, float, int]) -> tuple[float, float, int]:
    """The better of two keys. Only one who would be the best so far is worth a line of sight."""
    gap = mob.distance_to(other.feet)
    if gap > want.range or not _is_valid(mob, other, want.kinds):
        return best
    key = (_rank_of(other, rank), gap, other.id)
    return key if (best[2] == NOBODY or key < best) and accepts(mob, other, want) else best


@kernel
def _turn_to(mob: Mob, task: Task, chosen: Mob, forgets: int) -> None:
    subject = chosen.id if chosen.exists else NOBODY
    if subject != task.subject or subject != mob.recall(ATTACK_TARGET):
        task.subject, task.timer = subject, 1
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
