"""Hooks that many behaviours share. A behaviour inherits them, and writes only what is its own."""

from ...components import Task
from ...systems import Mob


class Walks:
    """Its walk ends when it does."""

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


class WalksOnce(Walks):
    """It lasts as long as the walk that its `start` asks for."""

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.walking


class Pursues(Walks):
    """It starts whenever the mob has a living target."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.target.alive


class EndsPose:
    """Its pose ends when it does."""

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.show(0, 0)
