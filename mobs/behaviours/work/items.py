"""Fetching, stealing, dropping and shedding items."""

from mobkit import (
    DONE,
    FAILED,
    RUNNING,
    Distance,
    EntityMemory,
    Hand,
    Int32,
    Items,
    Mob,
    Pace,
    Progress,
    Span,
    Task,
    Ticks,
    Walks,
    behaviour,
    kernel,
    written,
)

from ..common import has_no_route, keep_up, progress_of

PICKING_RANGE = 1.0


@behaviour(flags=["move", "look"], cooldown=20, known_as="GoToWantedItem")
class Fetch(Walks):
    """Walks to the dropped item of some kinds that it has the shortest way to, and takes it if it `picks_up` that.

    If it has room for the whole stack, it reserves that on the way, so that others fetch something else.
    """

    items: Items = written([])  # none means what it picks up
    speed: Pace = 1.0
    range: Distance = 8.0
    interval: Ticks = 10  # the mean wait between looks
    patience: Ticks = 200

    def can_start(self, mob: Mob, task: Task) -> bool:
        picks_up_any, pickups = mob.pickups
        if not mob.now_and_then(self.interval):
            return False
        if not (self.items or picks_up_any):
            return mob.refuse("it has no `items` to fetch, and picks up none")
        return mob.choose_item(task, self.items or pickups, self.range, PICKING_RANGE)

    def tick(self, mob: Mob, task: Task) -> Progress:
        stack = mob.find(task.subject)
        item, count = stack.find_items()
        if not item:
            return DONE
        if task.ticks > self.patience or has_no_route(mob, task):
            return FAILED
        takes_all = mob.picks_up(item) and mob.room_for(item) >= count
        if takes_all and mob.walking and not mob.reserve_entity(stack):
            return FAILED
        return keep_up(mob, task, stack, self.speed, PICKING_RANGE, True)


@behaviour(flags=["move", "look"], cooldown=20)
class Steal(Walks):
    """While its main hand is empty, goes to the mob in a memory, and takes an item from their hands or inventory."""

    source: EntityMemory = written("attack_target")
    items: Items = written([])  # none means any
    speed: Pace = 1.0
    reach: Distance = 1.5
    patience: Ticks = 400

    def can_start(self, mob: Mob, task: Task) -> bool:
        victim = mob.recall_entity(self.source)
        if not victim.alive:
            return mob.refuse("it remembers no {:name}", self.source)
        return mob.choose(task, victim) and _can_rob(mob, victim, self.items)

    def tick(self, mob: Mob, task: Task) -> Progress:
        victim = mob.find(task.subject)
        if not _can_rob(mob, victim, self.items) or task.ticks > self.patience or has_no_route(mob, task):
            return FAILED
        if keep_up(mob, task, victim, self.speed, self.reach, True):
            return RUNNING
        got = mob.take_item(victim, self.items)
        if got.won:
            mob.give_item(got.item, got.count, Hand.MAIN)
            mob.swing()
        return progress_of(got)


@kernel
def _can_rob(mob: Mob, victim: Mob, items: int) -> bool:
    if mob.equipment.main_hand:
        return mob.refuse("it holds {:name} already", mob.equipment.main_hand)
    return victim.find_items(items)[0] != 0 or mob.refuse("{} carries no {:items}", victim, items)


@behaviour()
class Drop:
    """Lets go of one item from its hands or its inventory."""

    items: Items = written([])  # none means any

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.find_items(self.items)[0] != 0 or mob.refuse("it carries no {:items}", self.items)

    def tick(self, mob: Mob, task: Task) -> Progress:
        got = mob.take_item(mob, self.items)
        mob.drop_item(got.item, got.count)
        return progress_of(got)


@behaviour()
class Shed:
    """Drops items now and then, as a hen does eggs."""

    items: Items
    interval: Span = written([6000, 11999])

    class State:
        due: Int32 = 0  # the tick; 0 until it is drawn

    def can_start(self, mob: Mob, task: Task, state: State) -> bool:
        state.due = state.due or mob.clock.tick + mob.draw(self.interval)
        return mob.is_due(state.due)

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.due = 0
        for item in mob.names_in(self.items):
            mob.drop_item(item)
