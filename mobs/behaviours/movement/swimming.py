"""Floating."""

from mobkit import Mob, Progress, Task, behaviour


@behaviour(flags=["jump"], known_as="FloatGoal, Swim")
class Float:
    """Keeps its head above water and lava."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.is_out_of_depth or mob.refuse("it is not in deep water or lava")

    def tick(self, mob: Mob, task: Task) -> Progress:
        mob.controls.swim_up = mob.chance(0.8)
        return mob.is_out_of_depth
