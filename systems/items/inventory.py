"""Finding items in a dropped stack, or in an entity's hands and inventory."""

from ...components import Equipment, Inventory, ItemStack
from ...components.taking import Hand
from ...ecs import Entity, kernel
from ..reservations import is_active
from ..species_registry import EMPTY_LIST, SpeciesRegistry


@kernel
def find_items(holder: Entity, registry: SpeciesRegistry, items: int, hand: int) -> tuple[int, int]:
    """The first item that it has of those in a list, and how many of that; or 0 and 0. The empty list has them all."""
    first, count = 0, 0
    if not is_active(holder):  # What the dead held is on the ground.
        return first, count
    for place in range(_places(holder, hand)):
        item, number = _stack_at(holder, hand, place)
        if item and number > 0 and not first and (items == EMPTY_LIST or registry.lists_name(items, item)):
            first = item
        if item and item == first:
            count += number
    return first, count


@kernel
def _places(holder: Entity, hand: int) -> int:
    if holder.has(ItemStack):
        return 1
    return 2 + len(holder.get(Inventory).slots) if hand == Hand.ANY and holder.has(Inventory) else 2


@kernel
def _stack_at(holder: Entity, hand: int, place: int) -> tuple[int, int]:
    """Places count through the main hand, the off hand and the inventory."""
    if holder.has(ItemStack):
        return holder.get(ItemStack).item, holder.get(ItemStack).count
    if place >= 2:
        slot = holder.get(Inventory).slots[place - 2]
        return slot.item, slot.count
    if not holder.has(Equipment) or hand == (Hand.OFF if place == 0 else Hand.MAIN):
        return 0, 0
    return holder.get(Equipment).off_hand if place else holder.get(Equipment).main_hand, 1
