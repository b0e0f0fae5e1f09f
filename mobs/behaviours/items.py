"""Fetching, stealing, dropping and shedding items."""

from ...components import ItemStack, Motion, Status, Task
from ...ecs import kernel
from ...systems import Distance, EntityMemory, Items, Mob, Pace, Span, Ticks, behaviour, can_see, written
from ...systems.life.death import drop_item
from ...systems.life.melee import ATTACK, SWING_TICKS
from ...systems.life.taking import Fate, Taking, carried
from ...terrain.geometry import grown
from .bases import Walks
from .following import keep_up
from .helpers import now_and_then


@behaviour(flags=["move", "look"], cooldown=20)
class Fetch(Walks):
    """Walks to the nearest dropped item of some kinds. It takes it if that is among what it `picks_up`."""

    items: Items = written([])  # none means what it picks up
    speed: Pace = 1.0
    range: Distance = 8.0
    interval: Ticks = 10  # the mean wait between looks
    patience: Ticks = 200

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        box, least = grown(mob.bounds, self.range, 0.0, self.range), self.range
        items, takes_any = self.items or mob.species.picks_up, mob.species.picks_up_all and not self.items
        task.subject = 0
        for near in mob.grid.near(box):
            other = mob.at(near.row)
            if other.has(ItemStack) and other.has(Motion) and mob.distance_to(other.feet) < least:
                if takes_any or mob.bestiary.lists_name(items, other.get(ItemStack).item):
                    task.subject, least = other.id, mob.distance_to(other.feet)
        return task.subject != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        item = mob.find(task.subject)
        if not item.exists or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        return keep_up(mob, task, item, self.speed, 1.0)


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
        return task.subject != 0 and carried(victim, self.items) != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        victim = mob.find(task.subject)
        item = carried(victim, self.items) if victim.alive else 0
        if not item or task.ticks > self.patience or (task.ticks and mob.route.status == Status.NO_ROUTE):
            return False
        if keep_up(mob, task, victim, self.speed, self.reach) or not can_see(mob, victim):
            return True
        take(victim, item, Fate.STOLEN).thief = mob.id
        mob.show(ATTACK, SWING_TICKS)
        return False


@behaviour()
class Drop:
    """Lets go of one item from its hands or its inventory."""

    items: Items = written([])  # none means any

    def can_start(self, mob: Mob, task: Task) -> bool:
        return carried(mob, self.items) != 0

    def start(self, mob: Mob, task: Task) -> None:
        take(mob, carried(mob, self.items), Fate.DROPPED)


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
        while mob.bestiary.lists[index]:
            drop_item(mob, mob.feet, mob.bestiary.lists[index], 1, mob.luck())
            index += 1


@kernel
def take(holder: Mob, item: int, fate: Fate) -> Taking:
    """Ask for one item to leave a mob's hands or inventory. The request is returned, for further details."""
    taking = holder.emit(Taking)
    taking.holder, taking.item, taking.fate = holder.id, item, fate
    return taking
