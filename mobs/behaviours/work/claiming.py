"""Taking and giving up tickets for points of interest."""

from ....components import Task
from ....systems import Blocks, Claimant, Distance, NewCellMemory, SiteKind, Span, behaviour, written


@behaviour()
class Claim:
    """While a memory is absent, asks now and then for the nearest free site. The memory is set if it is granted."""

    memory: NewCellMemory
    site: SiteKind
    blocks: Blocks = written([])  # none means any that are sites of the kind
    range: Distance = 48.0
    interval: Span = written([20, 39])

    def can_start(self, mob: Claimant, task: Task) -> bool:
        # `count` is the tick of its next look. It waits before the first too, so that a crowd does not ask at once.
        if mob.clock.tick < task.count or mob.remembers(self.memory):
            return False
        is_first, task.count = task.count == 0, mob.clock.tick + max(mob.draw(self.interval), 2)
        return not is_first and mob.choose_site(task, self.site, self.range, self.blocks)

    def start(self, mob: Claimant, task: Task) -> None:
        mob.claim_site(mob.place_of(task), self.site, self.memory)


@behaviour()
class Release:
    """Forgets a site that it has claimed, and hands back the ticket."""

    memory: NewCellMemory

    def can_start(self, mob: Claimant, task: Task) -> bool:
        return mob.remembers(self.memory)

    def start(self, mob: Claimant, task: Task) -> None:
        mob.release_site(self.memory)
