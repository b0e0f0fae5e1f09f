"""Dropped items and experience: being picked up, and merging."""

from ...components import Equipment, Experience, Inventory, ItemStack, Lifetime, Motion, PickedUp
from ...ecs import NO_ROW, Column, Phase, Rows, kernel, system
from ...terrain.geometry import grown, length, overlap
from ..api.base_body import BaseBody
from ..rules import SLOTS
from ..sensing.touch import is_in_view
from ..species_registry import EMPTY_LIST

MERGE_TICKS, MERGE_TICKS_MOVING = 40, 2
ORB_RANGE = 8.0
_MAIN_HAND, _HEAD, _CHEST, _LEGS, _FEET = map(SLOTS.index, ("main_hand", "head", "chest", "legs", "feet"))
_NO_SLOT = -1


@system(Phase.LIFE)
def gather_items(rows: Rows, bodies: Column[BaseBody], stacks: Column[ItemStack], _loose: Column[Motion]) -> None:
    for row in rows:
        body, stack = bodies[row], stacks[row]
        stack.delay -= stack.delay > 0
        if stack.delay == 0:
            _offer(body, stack)
        if (body.clock.tick + body.id) % (MERGE_TICKS_MOVING if body.contact.moving else MERGE_TICKS) == 0:
            _look_for_piles(body, stack)
        if stack.count == 0:
            body.remove()


@kernel
def _offer(pile: BaseBody, stack: ItemStack) -> None:
    """It looks only for those who pick things up, so that a heap costs no more than its size."""
    reach, kinds = grown(pile.bounds, 1.0, 0.5, 1.0), pile.registry.species
    for species in range(len(kinds)):
        if (kinds[species].picks_up_all or kinds[species].picks_up != EMPTY_LIST) and kinds[species].auto_pickup:
            for near in pile.grid.near_of(species, reach):
                if near.species == species and stack.count and _wants(pile.at(near.row), pile):
                    _pick_up(pile.at(near.row), stack)


@kernel
def _look_for_piles(body: BaseBody, stack: ItemStack) -> None:
    for near in body.grid.near(grown(body.bounds, 1.0, 0.5, 1.0)):
        if not 0 < stack.count < body.rules.item(stack.item).stack:
            break
        if near.species == body.kind.species and near.row != body.row:
            _merge(body, body.at(near.row))


@kernel
def _merge(body: BaseBody, other: BaseBody) -> None:
    """Join the larger of two piles, if they are alike and fit in one stack."""
    if not (other.has(ItemStack) and overlap(grown(body.bounds, 0.5, 0.0, 0.5), other.bounds)):
        return
    if body.get(ItemStack).count > other.get(ItemStack).count:
        body, other = other, body
    small, large = body.get(ItemStack), other.get(ItemStack)
    if small.item == large.item and small.count and small.count + large.count <= body.rules.item(small.item).stack:
        large.count, large.delay, small.count = large.count + small.count, max(small.delay, large.delay), 0
        if body.has(Lifetime) and other.has(Lifetime):
            other.get(Lifetime).ticks_left = max(other.get(Lifetime).ticks_left, body.get(Lifetime).ticks_left)
        body.remove()


@kernel
def picks_up(body: BaseBody, item: int) -> bool:
    """Whether its type takes the item with this symbol from the ground."""
    return body.species.picks_up_all or body.registry.lists_name(body.species.picks_up, item)


@kernel
def _wants(taker: BaseBody, pile: BaseBody) -> bool:
    if not (picks_up(taker, pile.get(ItemStack).item) and taker.alive):
        return False
    if not overlap(grown(taker.bounds, 1.0, 0.5 * taker.species.is_player, 1.0), pile.bounds):
        return False
    return taker.species.is_player or is_in_view(taker.terrain, taker.eyes, pile.feet, pile.box.height / 2)


@kernel
def _pick_up(taker: BaseBody, stack: ItemStack) -> None:
    taken = stow(taker, stack.item, stack.count)
    if taken:
        stack.count -= taken
        announce_pick_up(taker, stack.item, taken)


@kernel
def stow(taker: BaseBody, item: int, count: int) -> int:
    """With an inventory, it keeps all that it has room for. Without, it holds or wears one. Returns how many."""
    slot = _free_slot(taker, item) if count and taker.has(Equipment) else _NO_SLOT
    if not taker.has(Inventory):
        return _equip(taker.get(Equipment), item, slot) if slot != _NO_SLOT else 0
    worn = _equip(taker.get(Equipment), item, slot) if slot >= _HEAD and taker.species.auto_equip else 0
    return worn + _store(taker.get(Inventory), item, count - worn, taker.rules.item(item).stack)


@kernel
def _equip(worn: Equipment, item: int, slot: int) -> int:
    if slot == _HEAD:
        worn.head = item
    elif slot == _CHEST:
        worn.chest = item
    elif slot == _LEGS:
        worn.legs = item
    elif slot == _FEET:
        worn.feet = item
    else:
        worn.main_hand = item
    return 1


@kernel
def room_for(taker: BaseBody, item: int) -> int:
    """How many of the item with this symbol it could keep, in its inventory or else in a hand or on its body."""
    if not taker.has(Inventory):
        return 1 if taker.has(Equipment) and _free_slot(taker, item) != _NO_SLOT else 0
    room, most = 0, taker.rules.item(item).stack
    for index in range(len(taker.get(Inventory).slots)):
        slot = taker.get(Inventory).slots[index]
        if slot.count == 0 or slot.item == item:
            room += max(most - slot.count, 0)
    return room


@kernel
def announce_pick_up(taker: BaseBody, item: int, count: int) -> None:
    news = taker.emit(PickedUp)
    news.entity, news.item, news.count = taker.id, item, count


@kernel
def _store(inventory: Inventory, item: int, count: int, most: int) -> int:
    left = count
    for fills_empty in (False, True):
        for index in range(len(inventory.slots)):
            slot = inventory.slots[index]
            if left and (slot.count == 0 if fills_empty else slot.count and slot.item == item):
                moved = max(min(left, most - slot.count), 0)
                slot.item, slot.count, left = item, slot.count + moved, left - moved
    return count - left


@kernel
def _free_slot(taker: BaseBody, item: int) -> int:
    """Where it would wear an item, if that is bare; or else its main hand, if that is empty."""
    worn, slot = taker.get(Equipment), taker.rules.item(item).slot
    if slot >= _HEAD and not (worn.head, worn.chest, worn.legs, worn.feet)[slot - _HEAD]:
        return slot
    return _NO_SLOT if worn.main_hand else _MAIN_HAND


@system(Phase.LIFE)
def gather_experience(rows: Rows, bodies: Column[BaseBody], orbs: Column[Experience]) -> None:
    """Orbs fly to the nearest player, who takes them in."""
    for row in rows:
        orb = bodies[row]
        player = _nearest_player(orb)
        if not player.exists:
            continue
        if overlap(grown(player.bounds, 1.0, 0.5, 1.0), orb.bounds):
            player.get(Inventory).experience += orbs[row].points
            orb.remove()
            continue
        x, z = player.position.x - orb.position.x, player.position.z - orb.position.z
        y = player.position.y + player.box.eye_height / 2 - orb.position.y
        pull = 0.1 * max(1 - length(x, y, z) / ORB_RANGE, 0.0) ** 2 / length(x, y, z)
        orb.velocity.x += x * pull
        orb.velocity.y += y * pull
        orb.velocity.z += z * pull


@kernel
def _nearest_player(orb: BaseBody) -> BaseBody:
    nearest, best = ORB_RANGE, orb.at(NO_ROW)
    for species in range(len(orb.registry.species)):
        if orb.registry.species[species].is_player:
            for near in orb.grid.near_of(species, grown(orb.bounds, ORB_RANGE, 0.0, ORB_RANGE)):
                other = orb.at(near.row)
                if near.species == species and other.alive and other.has(Inventory):
                    if orb.distance_to(other.feet) < nearest:
                        nearest, best = orb.distance_to(other.feet), other
    return best
