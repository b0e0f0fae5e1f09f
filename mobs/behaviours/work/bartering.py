"""Taking an item into the off hand, and giving something for it."""

from mobkit import DONE, Distance, EntityMemory, Hand, Items, Mob, Progress, Span, Task, Vec, behaviour, symbol, written
from mobkit.components import ItemStack
from mobkit.terrain import length

from ..common import progress_of

ITEM = symbol("item")
TOSS = 0.3  # blocks a tick


@behaviour(known_as="StartAdmiringItemIfSeen")
class PickUp:
    """Takes one of the dropped items in a memory into its empty off hand, once they are in reach."""

    source: EntityMemory
    reach: Distance = 1.6

    def can_start(self, mob: Mob, task: Task) -> bool:
        pile = mob.recall_entity(self.source)
        if mob.equipment.off_hand:
            return mob.refuse("it has {:name} in its off hand already", mob.equipment.off_hand)
        if not (pile.exists and pile.has(ItemStack)):
            return mob.refuse("it remembers no dropped item as its {:name}", self.source)
        if mob.distance_to(pile.feet) > self.reach:
            return mob.refuse("the item is {} blocks off, and it reaches {}", mob.distance_to(pile.feet), self.reach)
        if not mob.can_touch(pile.feet, self.reach):
            return False
        delay = pile.get(ItemStack).delay
        return delay == 0 or mob.refuse("the item has just been dropped, and can be taken in {} ticks", delay)

    def start(self, mob: Mob, task: Task) -> None:
        task.subject = int(mob.recall(self.source))

    def tick(self, mob: Mob, task: Task) -> Progress:
        if mob.equipment.off_hand:
            return DONE
        got = mob.take_item(mob.find(task.subject))
        mob.give_item(got.item, got.count, Hand.OFF)
        return progress_of(got)


@behaviour(known_as="StopHoldingItemIfNoLongerAdmiring")
class Barter:
    """Uses up what is in its off hand, and tosses what it `gives` to the entity in a memory.

    Weighted under `run_one`, several of these make a table of goods.
    """

    gives: Items = written([])
    count: Span = written(1)  # of each
    to: EntityMemory = written("")  # failing which, it tosses them any way
    keeps: bool = False  # it stows what it held, which its death then drops

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.equipment.off_hand != 0 or mob.refuse("its off hand is empty")

    def tick(self, mob: Mob, task: Task) -> Progress:
        payment = mob.take_item(mob, hand=Hand.OFF)
        if not payment.won:
            return progress_of(payment)
        if self.keeps:
            mob.give_item(payment.item, payment.count)
        (x, y, z), (found, there) = mob.feet, mob.recall_place(self.to)
        across, along = (there.x - x, there.z - z) if found else (mob.random() - 0.5, mob.random() - 0.5)
        scale = TOSS / max(length(across, 0.0, along), 1e-6)
        for item in mob.names_in(self.gives):
            goods = mob.spawn(ITEM, Vec(x, y + mob.box.height / 2, z))
            goods.item, goods.count = item, max(mob.draw(self.count), 1)
            goods.velocity_x, goods.velocity_y, goods.velocity_z = across * scale, TOSS / 2, along * scale
        return DONE
