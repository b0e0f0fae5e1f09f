"""Hooks that many behaviours have in common, to inherit."""

from ...components import Task
from ...ecs import kernel
from .behaviour import Progress
from .mob import Mob


class Walks:
    """Gives a behaviour a `stop` that ends its walk."""

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        """Drop the route."""
        mob.stop_walking()


class WalksOnce(Walks):
    """As `Walks`, with a `tick` that lasts as long as the walk that the behaviour's `start` asks for."""

    def tick(self, mob: Mob, task: Task) -> Progress:
        """Run while the mob is on its way."""
        return mob.walking


class Pursues(Walks):
    """As `Walks`, with a `can_start` that is true whenever the mob has a living target."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        """Whether it has a target."""
        return has_target(mob)


class EndsPose:
    """Gives a behaviour a `stop` that ends the pose that it has shown."""

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        """End the pose."""
        mob.show(0, 0)


@kernel
def has_target(mob: Mob) -> bool:
    """Whether a mob has a living target. In a start test, it gives the reason if not."""
    return mob.target.alive or mob.refuse("it has no target")
