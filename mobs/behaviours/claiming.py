"""Taking and giving up tickets for points of interest."""

from ...components import Task
from ...systems import Blocks, Distance, NewCellMemory, SiteKind, Span, behaviour, written
from ...systems.memories import pack_cell
from ...systems.selection.tickets import TicketRequest
from ...systems.sensing.sites import NO_SITE, Claimant, cell_of_site, nearest_site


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
        task.timer = NO_SITE if is_first else nearest_site(mob, self.site, self.range, True, self.blocks)
        return task.timer != NO_SITE

    def start(self, mob: Claimant, task: Task) -> None:
        asked = mob.emit(TicketRequest)
        asked.mob, asked.memory, asked.site = mob.id, self.memory, self.site
        asked.cell = pack_cell(mob.terrain, cell_of_site(mob, task.timer))


@behaviour()
class Release:
    """Forgets a site that it has claimed, and hands back the ticket."""

    memory: NewCellMemory

    def can_start(self, mob: Claimant, task: Task) -> bool:
        return mob.remembers(self.memory)

    def start(self, mob: Claimant, task: Task) -> None:
        mob.forget(self.memory)
        asked = mob.emit(TicketRequest)
        asked.mob, asked.memory = mob.id, self.memory
