"""Taking and giving up tickets for points of interest."""

from mobkit import Blocks, Claimant, Distance, Int32, NewCellMemory, SiteKind, Span, Task, behaviour, written

from ..common import knows


@behaviour(known_as="AcquirePoi")
class Claim:
    """While a memory is absent, asks now and then for the free site that it has the shortest way to."""

    memory: NewCellMemory
    site: SiteKind
    blocks: Blocks = written([])  # none means any that are sites of the kind
    range: Distance = 48.0
    reach: Distance = 2.25  # how near it must be able to get
    interval: Span = written([20, 39])

    class State:
        next_look: Int32 = 0  # the tick

    def can_start(self, mob: Claimant, task: Task, state: State) -> bool:
        if not mob.is_due(state.next_look):
            return False
        if mob.remembers(self.memory):
            return mob.refuse("it has a {:name} already", self.memory)
        is_first, state.next_look = state.next_look == 0, mob.clock.tick + max(mob.draw(self.interval), 2)
        if is_first:  # It waits before the first look too, so that a crowd does not ask at once.
            return mob.is_due(state.next_look)
        return mob.choose_site(task, self.site, self.range, self.blocks, self.reach)

    def start(self, mob: Claimant, task: Task) -> None:
        mob.claim_site(mob.place_of(task), self.site, self.memory)


@behaviour(known_as="ValidateNearbyPoi")
class Release:
    """Forgets a site that it has claimed, and hands back the ticket."""

    memory: NewCellMemory

    def can_start(self, mob: Claimant, task: Task) -> bool:
        return knows(mob, self.memory)

    def start(self, mob: Claimant, task: Task) -> None:
        mob.release_site(self.memory)
