"""Items that leave a mob's hands or pockets: stolen, dropped or eaten."""

from enum import IntEnum

from ...components import Equipment, Inventory
from ...components.counters import Ate
from ...ecs import NOBODY, Column, Phase, Requests, Symbol, kernel, request, system
from ..bestiary import EMPTY_LIST
from ..mob import Mob
from .death import drop_item
from .effects import heal
from .items import announce_pick_up


class Fate(IntEnum):
    STOLEN = 0
    DROPPED = 1
    EATEN = 2


@request
class Taking:
    """Take one of an item from a mob, if it still has one."""

    holder: int = NOBODY
    item: Symbol = 0
    fate: Fate = Fate.STOLEN
    thief: int = NOBODY  # it goes to this one's main hand, if that is empty
    health: float = 0.0  # that eating it gives


@system(Phase.LIFE)
def take_items(takings: Requests[Taking], mobs: Column[Mob]) -> None:
    """Of two thieves that reach for the last item in the same tick, the first gets it."""
    for taking in takings:
        holder, thief = mobs[0].find(taking.holder), mobs[0].find(taking.thief)
        if taking.fate == Fate.STOLEN and not (thief.alive and thief.equipment.main_hand == 0):
            continue
        if not (holder.alive and _give_up(holder, taking.item)):
            continue
        if taking.fate == Fate.STOLEN:
            thief.equipment.main_hand = taking.item
            announce_pick_up(thief, taking.item, 1)
        elif taking.fate == Fate.DROPPED:
            drop_item(holder, holder.feet, taking.item, 1, holder.luck())
        else:
            heal(holder, taking.health)
            meal = holder.emit(Ate)
            meal.entity, meal.food = holder.id, taking.item


@kernel
def carried(mob: Mob, items: int) -> int:
    """The first item in its hands, or else its inventory, that is in a list; or 0. The empty list has them all."""
    if not mob.has(Equipment):
        return 0
    for item in (mob.equipment.main_hand, mob.equipment.off_hand):
        if item and (items == EMPTY_LIST or mob.bestiary.lists_name(items, item)):
            return item
    for index in range(len(mob.get(Inventory).slots) if mob.has(Inventory) else 0):
        slot = mob.get(Inventory).slots[index]
        if slot.count and (items == EMPTY_LIST or mob.bestiary.lists_name(items, slot.item)):
            return slot.item
    return 0


@kernel
def _give_up(mob: Mob, item: int) -> bool:
    if mob.equipment.main_hand == item:
        mob.equipment.main_hand = 0
        return True
    if mob.equipment.off_hand == item:
        mob.equipment.off_hand = 0
        return True
    for index in range(len(mob.get(Inventory).slots) if mob.has(Inventory) else 0):
        slot = mob.get(Inventory).slots[index]
        if slot.count and slot.item == item:
            slot.count -= 1
            return True
    return False
