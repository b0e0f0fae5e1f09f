"""Taking an item into the off hand, and giving something for it."""

from ....components import ItemStack, Task
from ....systems import Distance, EntityMemory, Hand, Items, Mob, Span, behaviour, written
from ....systems.combat.death import ITEM
from ....systems.species_registry import EMPTY_LIST
from ....terrain import Vec
from ....terrain.geometry import length

TOSS = 0.3  # blocks a tick


@behaviour()
class PickUp:
    """Takes one of the dropped items in a memory into its empty off hand, once they are in reach."""

    source: EntityMemory
    reach: Distance = 1.6

    def can_start(self, mob: Mob, task: Task) -> bool:
        pile = mob.recall_entity(self.source)
        if mob.equipment.off_hand or not (pile.exists and pile.has(ItemStack)):
            return False
        return pile.get(ItemStack).delay == 0 and mob.distance_to(pile.feet) <= self.reach

    def start(self, mob: Mob, task: Task) -> None:
        task.subject = int(mob.recall(self.source))

    def tick(self, mob: Mob, task: Task) -> bool:
        if mob.equipment.off_hand:
            return False
        got = mob.take_item(mob.find(task.subject))
        mob.give_item(got.item, got.count, Hand.OFF)
        return got.pending


@behaviour()
class Barter:
    """Uses up what is in its off hand, and tosses what it `gives` to the entity in a memory.

    Weighted under `run_one`, several of these make a table of goods.
    """

    gives: Items = written([])
    count: Span = written(1)  # of each
    to: EntityMemory = written("")  # failing which, it tosses them any way
    keeps: bool = False  # it stows what it held, which its death then drops

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.equipment.off_hand != 0

    def tick(self, mob: Mob, task: Task) -> bool:
        payment = mob.take_item(mob, EMPTY_LIST, 1, Hand.OFF)
        if not payment.won:
            return payment.pending
        if self.keeps:
            mob.give_item(payment.item, payment.count)
        (x, y, z), index = mob.feet, self.gives
        found, there = mob.recall_place(self.to)
        across, along = (there.x - x, there.z - z) if found else (mob.random() - 0.5, mob.random() - 0.5)
        scale = TOSS / max(length(across, 0.0, along), 1e-6)
        while mob.registry.lists[index]:
            goods = mob.spawn(ITEM, Vec(x, y + mob.box.height / 2, z))
            goods.item, goods.count = mob.registry.lists[index], max(mob.draw(self.count), 1)
            goods.velocity_x, goods.velocity_y, goods.velocity_z = across * scale, TOSS / 2, along * scale
            index += 1
        return False
