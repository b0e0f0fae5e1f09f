"""Fetching, stealing, dropping and shedding items."""

from ....components import Status, Task
from ....systems import Distance, EntityMemory, Hand, Items, Mob, Pace, Span, Ticks, behaviour, can_see, written
from ....systems.combat.death import drop_item
from ....systems.combat.melee import ATTACK, SWING_TICKS
from ....systems.items.pickup import picks_up, room_for
from ..bases import Walks
from ..helpers import now_and_then
from ..movement.following import keep_up


@behaviour(flags=["move", "look"], cooldown=20)
class Fetch(Walks):
    """Walks to the nearest dropped item of some kinds. It takes it if that is among what it `picks_up`.

    If it has room for the whole stack, it reserves that on the way, so that others fetch something else.
    """

    items: Items = written([])  # none means what it picks up
    speed: Pace = 1.0
    range: Distance = 8.0
    interval: Ticks = 10  # the mean wait between looks
    patience: Ticks = 200

    def can_start(self, mob: Mob, task: Task) -> bool:
        takes_any = mob.species.picks_up_all and not self.items
        items = 0 if takes_any else self.items or mob.species.picks_up
        wants = now_and_then(mob, self.interval) and (takes_any or items != 0)
        return wants and mob.choose_item(task, items, self.range)

    def tick(self, mob: Mob, task: Task) -> bool:
        stack = mob.find(task.subject)
        item, count = stack.find_items()
        if not item or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        takes_all = picks_up(mob, item) and room_for(mob, item) >= count
        if takes_all and mob.walking and not mob.reserve_entity(stack):
            return False
        return keep_up(mob, task, stack, self.speed, 1.0)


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
        task.subject = victim.id if victim.alive and not mob.equipment.main_hand else 0
        return task.subject != 0 and victim.find_items(self.items)[0] != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        victim = mob.find(task.subject)
        can_steal = victim.find_items(self.items)[0] != 0 and not mob.equipment.main_hand
        if not can_steal or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        if keep_up(mob, task, victim, self.speed, self.reach) or not can_see(mob, victim):
            return True
        got = mob.take_item(victim, self.items)
        if got.won:
            mob.give_item(got.item, got.count, Hand.MAIN)
            mob.show(ATTACK, SWING_TICKS)
        return got.pending


@behaviour()
class Drop:
    """Lets go of one item from its hands or its inventory."""

    items: Items = written([])  # none means any

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.find_items(self.items)[0] != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        got = mob.take_item(mob, self.items)
        drop_item(mob, mob.feet, got.item, got.count, mob.luck())
        return got.pending


@behaviour()
class Shed:
    """Drops items now and then, as a hen does eggs."""

    items: Items
    interval: Span = written([6000, 11999])

    def can_start(self, mob: Mob, task: Task) -> bool:
        # `count` is the tick on which the next is due.
        task.count = task.count or mob.clock.tick + mob.draw(self.interval)
        return mob.clock.tick >= task.count

    def start(self, mob: Mob, task: Task) -> None:
        task.count, index = 0, self.items
        while mob.registry.lists[index]:
            drop_item(mob, mob.feet, mob.registry.lists[index], 1, mob.luck())
            index += 1
