"""Floating."""

from ....components import Task
from ....ecs import kernel
from ....systems import Mob, behaviour
from ....systems.physics.travel import shallow_depth


@behaviour(flags=["jump"])
class Float:
    """Keeps its head above water and lava."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _is_out_of_its_depth(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        mob.controls.swim_up = mob.chance(0.8)
        return _is_out_of_its_depth(mob)


@kernel
def _is_out_of_its_depth(mob: Mob) -> bool:
    return mob.contact.water_depth > shallow_depth(mob) or mob.contact.lava_depth > 0
