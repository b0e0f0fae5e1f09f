"""Approaching a target by mining and building: through, over or under whatever is in the way."""

from mobkit import ATTACK_TARGET, Blocks, BlockState, Distance, Pace, behaviour, written
from mobkit.mobs.behaviours.common import Walks

from ....components import Task
from ....ecs import kernel
from ..digging.components import Job
from ..digging.pursuit import start_over
from ..digging.view import ABANDONED, Excavator


@behaviour(flags=["move", "look"])
class Approach(Walks):
    """Goes to its target, mining and building as its `Digger` component allows. It never hits."""

    speed: Pace = 1.0
    within: Distance = 1.5  # it waits when it is this near, with the target in sight
    block: BlockState = written("packed_ice")  # what it builds with
    protects: Blocks = written([])  # it never breaks these,
    last_resort: Blocks = written([])  # and these only to save a long way round

    def can_start(self, mob: Excavator, task: Task) -> bool:
        return _has_quarry(mob)

    def tick(self, mob: Excavator, task: Task) -> bool:
        if not _has_quarry(mob):
            return False
        target = mob.target
        digging = mob.digging
        if digging.quarry != target.id:
            start_over(mob)
        digging.quarry, digging.wished_at = target.id, mob.clock.tick
        digging.pace, digging.within = self.speed, self.within
        digging.block, digging.protects, digging.last_resort = self.block, self.protects, self.last_resort
        if digging.job == Job.NONE and mob.clock.tick >= digging.ready_at:
            mob.look_at(target.eyes, 30)
        return True


@kernel
def _has_quarry(mob: Excavator) -> bool:
    return mob.remembers(ATTACK_TARGET) and mob.target.alive and mob.recall(ABANDONED) != mob.target.id
