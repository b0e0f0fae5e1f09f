"""Following: the nearest of some kinds, a player with food, a parent, or the leader of a school."""

from mobkit import (
    DONE,
    FAILED,
    OWN_TYPE,
    RUNNING,
    ConditionOnOther,
    Distance,
    Holds,
    Kinds,
    Mob,
    Pace,
    Progress,
    Task,
    Ticks,
    Walks,
    behaviour,
    kernel,
    memory,
    wanted,
    written,
)

from ..common import keep_up

TEMPTING_PLAYER = memory("tempting_player", Holds.ENTITY)
LOST_AT = 16.0
LOOK_TICKS = 10  # the mean wait between a baby's looks for an adult


@behaviour(flags=["move", "look"], known_as="FollowMobGoal")
class Follow(Walks):
    """Goes to the nearest of some kinds."""

    of: Kinds = written(["player"])
    where: ConditionOnOther = written("")
    speed: Pace = 1.0
    range: Distance = 16.0
    halts_at: Distance = 3.0
    interval: Ticks = 20  # the mean wait between looks
    patience: Ticks = 600

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.now_and_then(self.interval):
            return False
        other = mob.find_nearest(wanted(self.of, self.range, sight=False, where=self.where))
        if not mob.choose(task, other):
            return False
        return mob.distance_to(other.feet) > self.halts_at or mob.refuse(
            "it is within {} blocks of {} already", self.halts_at, other
        )

    def tick(self, mob: Mob, task: Task) -> Progress:
        other = mob.find(task.subject)
        if not other.exists or task.ticks > self.patience or mob.distance_to(other.feet) > self.range:
            return FAILED
        return keep_up(mob, task, other, self.speed, self.halts_at)


@behaviour(
    flags=["move", "look"],
    sensors=["food_temptations"],
    cooldown=100,
    reads=[TEMPTING_PLAYER],
    known_as="TemptGoal, FollowTemptation",
)
class Tempt(Walks):
    """Follows a player who holds its `food`."""

    speed: Pace = 1.0
    halts_at: Distance = 2.5

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _is_tempted(mob) or mob.refuse("it has noticed no player near it who holds {:names}", mob.food)

    def tick(self, mob: Mob, task: Task) -> Progress:
        if not _is_tempted(mob):
            return DONE
        keep_up(mob, task, mob.recall_entity(TEMPTING_PLAYER), self.speed, self.halts_at)
        return RUNNING


@kernel
def _is_tempted(mob: Mob) -> bool:
    if not mob.remembers(TEMPTING_PLAYER):
        return False
    player = mob.recall_entity(TEMPTING_PLAYER)
    return player.alive and player.is_holding(mob.food)


@behaviour(flags=["move"], known_as="FollowParentGoal, BabyFollowAdult")
class FollowParent(Walks):
    """While it is a baby, keeps near an adult of its type."""

    speed: Pace = 1.1
    range: Distance = 8.0
    halts_at: Distance = 3.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.is_baby:
            return mob.refuse("it is not a baby")
        if not mob.now_and_then(LOOK_TICKS):
            return False
        parent, gap = mob.nobody, self.range
        for other in mob.nearby(self.range, OWN_TYPE):
            if mob.distance_to(other.feet) < gap and other.alive and not other.is_baby:
                parent, gap = other, mob.distance_to(other.feet)
        if not mob.choose(task, parent):
            return mob.refuse("no adult {:kind} within {} blocks", mob, self.range)
        return gap >= self.halts_at or mob.refuse("it is within {} blocks of {} already", self.halts_at, parent)

    def tick(self, mob: Mob, task: Task) -> Progress:
        parent = mob.find(task.subject)
        if not (mob.is_baby and parent.alive and mob.distance_to(parent.feet) <= max(self.range, LOST_AT)):
            return DONE
        return keep_up(mob, task, parent, self.speed, self.halts_at)


@behaviour(flags=["move"], known_as="FollowFlockLeaderGoal")
class School(Walks):
    """Follows the eldest of its type that is near."""

    speed: Pace = 1.0
    range: Distance = 8.0
    halts_at: Distance = 1.5
    interval: Ticks = 40  # the mean wait between looks for a leader

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.now_and_then(self.interval):
            return False
        leader, eldest = mob.nobody, mob.id
        for other in mob.nearby(self.range, OWN_TYPE):
            if other.id < eldest and other.alive and not other.is_baby:
                leader, eldest = other, other.id
        return mob.choose(task, leader) or mob.refuse("no older {:kind} within {} blocks", mob, self.range)

    def tick(self, mob: Mob, task: Task) -> Progress:
        leader = mob.find(task.subject)
        if not (leader.alive and mob.distance_to(leader.feet) <= self.range + 3):
            return DONE
        keep_up(mob, task, leader, self.speed, self.halts_at)
        return RUNNING
