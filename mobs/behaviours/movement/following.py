"""Following: the nearest of some kinds, a player with food, a parent, or the leader of a school."""

from ....components import Task
from ....ecs import NO_ROW, kernel
from ....systems import (
    ConditionOnOther,
    Distance,
    Holds,
    Kinds,
    Mob,
    Pace,
    Ticks,
    behaviour,
    find_nearest,
    memory,
    wanted,
    written,
)
from ....systems.sensing.targeting import is_holding
from ....terrain.geometry import grown
from ...facts import baby, in_love
from ..bases import Walks
from ..helpers import choose, now_and_then

TEMPTING_PLAYER = memory("tempting_player", Holds.ENTITY)
REPATH_TICKS = 10
LOST_AT = 16.0
LOOK_TICKS = 10  # the mean wait between a baby's looks for an adult
MATE, ADULT, LEADER = range(3)  # whom `choose_kin` looks for


@kernel
def keep_up(mob: Mob, task: Task, other: Mob, speed: float, halts_at: float) -> bool:
    """Watch another, and walk after it. False while it is near enough."""
    mob.look_at(other.eyes, 30)
    if mob.distance_to(other.feet) < halts_at:
        mob.stop_walking()
        return False
    if task.ticks % REPATH_TICKS == 0:
        mob.walk_to(other.feet, speed, 1.0)
    return True


@behaviour(flags=["move", "look"])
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
        if not now_and_then(mob, self.interval):
            return False
        other = find_nearest(mob, wanted(self.of, self.range, sight=False, where=self.where))
        return choose(task, other) and mob.distance_to(other.feet) > self.halts_at

    def tick(self, mob: Mob, task: Task) -> bool:
        other = mob.find(task.subject)
        if not other.exists or task.ticks > self.patience or mob.distance_to(other.feet) > self.range:
            return False
        return keep_up(mob, task, other, self.speed, self.halts_at)


@behaviour(flags=["move", "look"], sensors=["food_temptations"], cooldown=100)
class Tempt(Walks):
    """Follows a player who holds its `food`."""

    speed: Pace = 1.0
    halts_at: Distance = 2.5

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _is_tempted(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        if not _is_tempted(mob):
            return False
        keep_up(mob, task, mob.recall_entity(TEMPTING_PLAYER), self.speed, self.halts_at)
        return True


@kernel
def _is_tempted(mob: Mob) -> bool:
    if not mob.remembers(TEMPTING_PLAYER):
        return False
    player = mob.recall_entity(TEMPTING_PLAYER)
    return player.alive and is_holding(player, mob.species.food)


@behaviour(flags=["move"])
class FollowParent(Walks):
    """While it is a baby, keeps near an adult of its type."""

    speed: Pace = 1.1
    range: Distance = 8.0
    halts_at: Distance = 3.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not (baby(mob) and now_and_then(mob, LOOK_TICKS) and choose_kin(mob, task, self.range, ADULT)):
            return False
        return mob.distance_to(mob.find(task.subject).feet) >= self.halts_at

    def tick(self, mob: Mob, task: Task) -> bool:
        parent = mob.find(task.subject)
        if not (baby(mob) and parent.alive and mob.distance_to(parent.feet) <= max(self.range, LOST_AT)):
            return False
        return keep_up(mob, task, parent, self.speed, self.halts_at)


@behaviour(flags=["move"])
class School(Walks):
    """Follows the eldest of its type that is near."""

    speed: Pace = 1.0
    range: Distance = 8.0
    halts_at: Distance = 1.5
    interval: Ticks = 40  # the mean wait between looks for a leader

    def can_start(self, mob: Mob, task: Task) -> bool:
        return now_and_then(mob, self.interval) and choose_kin(mob, task, self.range, LEADER)

    def tick(self, mob: Mob, task: Task) -> bool:
        leader = mob.find(task.subject)
        if not (leader.alive and mob.distance_to(leader.feet) <= self.range + 3):
            return False
        keep_up(mob, task, leader, self.speed, self.halts_at)
        return True


@kernel
def choose_kin(mob: Mob, task: Task, reach: float, role: int) -> bool:
    """Make another of its type the task's subject: the nearest mate or adult, or the eldest."""
    box = grown(mob.bounds, reach, 0.0, reach)
    best, least = NO_ROW, float(mob.id) if role == LEADER else reach
    for near in mob.grid.near(box):
        if near.species != mob.kind.species or near.row == mob.row:
            continue
        other = mob.at(near.row)
        gap = mob.distance_to(other.feet)
        rank = float(other.id) if role == LEADER else gap
        if gap <= reach and rank < least and other.alive and (in_love(other) if role == MATE else not baby(other)):
            best, least = other.row, rank
    return choose(task, mob.at(best))
