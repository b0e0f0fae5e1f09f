"""Approaching a target by mining and building: through, over or under whatever is in the way."""

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    Blocks,
    BlockState,
    Distance,
    Pace,
    Progress,
    Task,
    Walks,
    behaviour,
    kernel,
    written,
)

from ..digging.components import Job
from ..digging.excavator import ABANDONED, Excavator
from ..digging.pursuit import start_over


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET], writes=[ABANDONED])
class Approach(Walks):
    """Goes to its target, mining and building as its `Digger` component allows. It never hits."""

    speed: Pace = 1.0
    within: Distance = 1.5  # it waits when it is this near, with the target in sight
    block: BlockState = written("packed_ice")  # what it builds with
    protects: Blocks = written([])  # it never breaks these,
    last_resort: Blocks = written([])  # and these only to save a long way round

    def can_start(self, mob: Excavator, task: Task) -> bool:
        return _has_quarry(mob)

    def tick(self, mob: Excavator, task: Task) -> Progress:
        if not _has_quarry(mob):
            return DONE
        target = mob.target
        digging = mob.digging
        if digging.quarry != target.id:
            start_over(mob)
        digging.quarry, digging.wished_at = target.id, mob.clock.tick
        digging.pace, digging.within = self.speed, self.within
        digging.block, digging.protects, digging.last_resort = self.block, self.protects, self.last_resort
        if digging.job == Job.NONE and mob.clock.tick >= digging.ready_at:
            mob.look_at(target.eyes, 30)
        return RUNNING


@kernel
def _has_quarry(mob: Excavator) -> bool:
    target = mob.target
    if not target.alive:
        return mob.refuse("it has no target")
    alone = mob.digger.leaves_alone
    return mob.recall(ABANDONED) != target.id or mob.refuse("it gave up on {} in the last {} ticks", target, alone)
