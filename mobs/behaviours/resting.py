"""Keeping still: waiting and lying low."""

from mobkit import DONE, RUNNING, Int32, Mob, Progress, Span, Symbol, Task, Ticks, behaviour, written
from mobkit.components import FOREVER

from .common import lifetime


@behaviour(known_as="DoNothing")
class Wait:
    """Lets time pass, in a pose if one is given. With `flags = ["move"]` it keeps the mob standing."""

    ticks: Span = written(0)  # 0 waits until something else ends it
    pose: Symbol = 0

    class State:
        duration: Int32 = 0

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.duration = lifetime(mob, self.ticks)
        if self.pose:
            mob.show(self.pose, state.duration)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        return task.ticks < state.duration

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        if self.pose and mob.pose.action == self.pose:
            mob.show(0, 0)


@behaviour(flags=["move", "look", "jump"], known_as="PlayDead, Emerging, Digging")
class LieLow:
    """Keeps still in a pose, where mobs leave it alone."""

    pose: Symbol = 0
    ticks: Ticks = 0  # 0 lasts until something else ends it
    vanishes: bool = False  # when the time is up
    invulnerable: bool = True  # nothing hurts it meanwhile

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not (mob.health.invulnerable or mob.health.ignored) or mob.refuse(
            "it is invulnerable or ignored already"
        )

    def start(self, mob: Mob, task: Task) -> None:
        mob.protect(self.invulnerable, True)
        mob.show(self.pose, self.ticks or FOREVER)

    def tick(self, mob: Mob, task: Task) -> Progress:
        if self.ticks == 0 or task.ticks < self.ticks:
            return RUNNING
        if self.vanishes:
            mob.remove()
        return DONE

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.protect(False, False)
        mob.show(0, 0)
