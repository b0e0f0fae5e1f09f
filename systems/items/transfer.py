"""Moves the items that `take_item` has won, and those that `give_item` hands over."""

from ...components import Equipment, Inventory, ItemStack, Motion, StartingGear
from ...components.taking import Hand, ItemDelivery, ItemRemoval
from ...ecs import Column, Phase, Requests, kernel, mix, system
from ...terrain import Vec
from ..api.body import Body
from ..combat.death import drop_item
from ..reservations import is_active
from .pickup import announce_pick_up, stow


@system(Phase.LIFE, precompile=False)
def take_items(removals: Requests[ItemRemoval], bodies: Column[Body]) -> None:
    """Remove items from where they were. It runs before anything else can pick them up, merge them or burn them."""
    for removal in removals:
        source, taker = bodies[0].find(removal.source), bodies[0].find(removal.taker)
        if source.exists and source.has(ItemStack):
            _take_from_stack(source, removal.count)
        elif source.exists:
            _take_from_holder(source, removal)
        if taker.exists and removal.taker != removal.source:
            announce_pick_up(taker, removal.item, removal.count)


@kernel
def _take_from_stack(source: Body, count: int) -> None:
    stack = source.get(ItemStack)
    stack.count = max(stack.count - count, 0)
    if stack.count == 0 and source.has(Motion):
        source.remove()
    elif stack.count == 0:
        stack.item = 0  # A frame stays on its wall.


@kernel
def _take_from_holder(source: Body, removal: ItemRemoval) -> None:
    left = removal.count
    if source.has(Equipment):
        hands = source.get(Equipment)
        if hands.main_hand == removal.item and removal.hand != Hand.OFF:
            hands.main_hand, left = 0, left - 1
        if left and hands.off_hand == removal.item and removal.hand != Hand.MAIN:
            hands.off_hand, left = 0, left - 1
        if source.has(StartingGear):  # Whatever fills an emptied hand is no longer what it spawned with.
            gear = source.get(StartingGear)
            gear.main_hand *= hands.main_hand != 0
            gear.off_hand *= hands.off_hand != 0
    for index in range(len(source.get(Inventory).slots) if source.has(Inventory) else 0):
        slot = source.get(Inventory).slots[index]
        if slot.item == removal.item:
            moved = min(left, slot.count)
            slot.count, left = slot.count - moved, left - moved


@system(Phase.LIFE, precompile=False)
def hand_over(deliveries: Requests[ItemDelivery], bodies: Column[Body]) -> None:
    """Put items in hands and inventories. What does not fit, or has nobody left to hold it, falls to the ground."""
    world = bodies[0]
    for number in range(len(deliveries)):
        delivery = deliveries[number]
        receiver, left = world.find(delivery.receiver), delivery.count
        if is_active(receiver):
            left -= _fill_hand(receiver, delivery.item, delivery.hand)
            left -= stow(receiver, delivery.item, left)
        luck = mix(mix(world.clock.seed, world.clock.tick), number)
        drop_item(world, Vec(delivery.x, delivery.y, delivery.z), delivery.item, left, luck)


@kernel
def _fill_hand(receiver: Body, item: int, hand: int) -> int:
    if hand == Hand.MAIN and receiver.has(Equipment) and not receiver.get(Equipment).main_hand:
        receiver.get(Equipment).main_hand = item
    elif hand == Hand.OFF and receiver.has(Equipment) and not receiver.get(Equipment).off_hand:
        receiver.get(Equipment).off_hand = item
    else:
        return 0
    return 1
