"""Breeding, and keeping near one's own kind."""

from ...components import Task
from ...components.kin import BREED_COOLDOWN
from ...ecs import NO_ROW, kernel
from ...systems import Distance, Mob, Pace, Ticks, behaviour
from ...systems.conditions.facts import baby, in_love
from ...systems.life.growing import Mating
from ...terrain.geometry import grown
from .following import keep_up
from .whims import now_and_then

MATE, ADULT, LEADER = range(3)
COURTSHIP_TICKS, COURTING_RANGE = 60, 3.0
LOST_AT = 16.0
LOOK_TICKS = 10  # the mean wait between a baby's looks for an adult


@behaviour(flags=["move", "look"])
class Breed:
    """When it is in love, goes to another of its type that is too, and has a baby."""

    speed: Pace = 1.0
    range: Distance = 8.0
    lays_eggs: bool = False  # in place of a baby, one of them remembers `is_pregnant`
    rest: Ticks = BREED_COOLDOWN  # before either can fall in love again

    def can_start(self, mob: Mob, task: Task) -> bool:
        return in_love(mob) and _choose(mob, task, self.range, MATE)

    def tick(self, mob: Mob, task: Task) -> bool:
        partner = mob.find(task.subject)
        if not (partner.alive and in_love(partner) and in_love(mob)):
            return False
        keep_up(mob, task, partner, self.speed, (mob.box.width + partner.box.width) / 2 + 0.5)
        if task.ticks >= COURTSHIP_TICKS and mob.distance_to(partner.feet) < COURTING_RANGE + mob.box.width // 2:
            mating = mob.emit(Mating)
            mating.first, mating.second, mating.lays_eggs = mob.id, partner.id, self.lays_eggs
            mating.rest = self.rest
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["move"])
class FollowParent:
    """While it is a baby, keeps near an adult of its type."""

    speed: Pace = 1.1
    range: Distance = 8.0
    halts_at: Distance = 3.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not (baby(mob) and now_and_then(mob, LOOK_TICKS) and _choose(mob, task, self.range, ADULT)):
            return False
        return mob.distance_to(mob.find(task.subject).feet) >= self.halts_at

    def tick(self, mob: Mob, task: Task) -> bool:
        parent = mob.find(task.subject)
        if not (baby(mob) and parent.alive and mob.distance_to(parent.feet) <= max(self.range, LOST_AT)):
            return False
        return keep_up(mob, task, parent, self.speed, self.halts_at)

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@behaviour(flags=["move"])
class School:
    """Follows the eldest of its type that is near."""

    speed: Pace = 1.0
    range: Distance = 8.0
    halts_at: Distance = 1.5
    interval: Ticks = 40  # the mean wait between looks for a leader

    def can_start(self, mob: Mob, task: Task) -> bool:
        return now_and_then(mob, self.interval) and _choose(mob, task, self.range, LEADER)

    def tick(self, mob: Mob, task: Task) -> bool:
        leader = mob.find(task.subject)
        if not (leader.alive and mob.distance_to(leader.feet) <= self.range + 3):
            return False
        keep_up(mob, task, leader, self.speed, self.halts_at)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _choose(mob: Mob, task: Task, reach: float, role: int) -> bool:
    """Make another of its type the task's subject: the nearest mate or adult, or the eldest."""
    grid, box = mob.grid, grown(mob.bounds, reach, 0.0, reach)
    best, least = NO_ROW, float(mob.id) if role == LEADER else reach
    for strip in range(*grid.strips(box)):
        for index in range(*grid.span(strip, box)):
            if grid.bodies[index].species != mob.kind.species or grid.bodies[index].row == mob.row:
                continue
            other = mob.at(grid.bodies[index].row)
            gap = mob.distance_to(other.feet)
            rank = float(other.id) if role == LEADER else gap
            if gap <= reach and rank < least and other.alive and (in_love(other) if role == MATE else not baby(other)):
                best, least = other.row, rank
    task.subject = mob.at(best).id if best != NO_ROW else 0
    return best != NO_ROW
