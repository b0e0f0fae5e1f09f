"""Taking, placing and reserving things that others may want too. `reservations.py` says how each gets one winner."""

from typing import Self

from ...components import ItemStack, Motion
from ...components.taking import PENDING, REFUSED, Answer, BlockSwap, Hand, ItemDelivery, ItemRemoval
from ...ecs import kernel, mix
from ...terrain import AIR, Cell, Vec
from ...terrain.blocks.block import dropped_count
from ...terrain.geometry import box_of_cell, cell_of, grown, overlap
from ..items.inventory import find_items
from ..reservations import block_key, is_active, release, reserve, whole_block, win_turn
from ..species_registry import EMPTY_LIST
from .base_body import BaseBody

MOST_ITEMS = 1_000_000  # in one request, as in one dropped stack


class Taker(BaseBody):
    """The methods of `Body` that have one winner."""

    @kernel
    def take_block(self, place: Vec, blocks: int = EMPTY_LIST, leaves: int = AIR) -> Answer:
        """Take the block in the cell that holds a point. However many ask for it, exactly one wins it.

        Call it in each tick for as long as the answer is `pending`. It wins at once if it has had the block reserved
        since the tick before, and otherwise a tick later at best. The block is gone when the tick ends. Both halves
        of a door go together. Nothing drops, and no reach is checked.

            got = mob.take_block(log, self.logs)
            mob.give_item(got.item, got.count)
            return got.pending

        Args:
            place: Any point in the cell.
            blocks: A `Blocks` parameter. It is refused unless the block is one of these. The empty list means any.
            leaves: A `BlockState` parameter, for what is left in the cell.

        Returns:
            If it won, `block` is the block's name, `item` is what that drops, and `count` is how many.

        Raises:
            ValueError: `blocks` or `leaves` is not from a parameter.
        """
        self.check_blocks(blocks)
        self.check_state(leaves)
        terrain = self.terrain
        cell, block = whole_block(terrain, cell_of(place)), terrain.block_around(place)
        suits = not block.air if blocks == EMPTY_LIST else self.registry.lists_name(blocks, block.name)
        answer = _contest_cell(self, place, suits, block.name)
        if not answer.won:
            return answer
        swap_block(self, cell, leaves).won = True
        if block.door and terrain.block_at(cell.x, cell.y + 1, cell.z).name == block.name:
            swap_block(self, Cell(cell.x, cell.y + 1, cell.z), AIR).won = True
        luck = mix(mix(self.clock.seed, self.clock.tick), block_key(terrain, cell))
        return won(block.name, terrain.block_at(*cell).drops, dropped_count(block, luck))

    @kernel
    def place_block(self, place: Vec, state: int, through_bodies: bool = False) -> Answer:
        """Put a block in the cell that holds a point. However many ask for the cell, exactly one wins it.

        Call it in each tick for as long as the answer is `pending`, as with `take_block`. It is refused unless the
        cell holds air, or something else that gives way, such as water or grass. It spends no item.

        Args:
            place: Any point in the cell.
            state: A `BlockState` parameter.
            through_bodies: Whether a solid block may go where a mob stands, as a turtle lays its eggs under itself.

        Returns:
            If it won, `block` is the name of the new block, and `count` is 1.

        Raises:
            ValueError: `state` is not from a parameter.
        """
        self.check_state(state)
        cell, old, new = cell_of(place), self.terrain.block_around(place), self.terrain.palette.blocks[state]
        suits = (old.air or old.replaceable) and old.name != new.name
        if suits and new.box_count and not through_bodies:
            suits = not (self.is_occupied(place) or (self.box.obstructs and overlap(self.bounds, box_of_cell(cell))))
        answer = _contest_cell(self, place, suits, new.name)
        if answer.won:
            swap_block(self, cell, state).won = True
        return answer

    @kernel
    def replace_block(self, place: Vec, state: int) -> None:
        """Change the block in the cell that holds a point in this very tick, unless somebody else changes it first.

        It is for what cannot wait for the answer of `place_block`, such as a block under a jump. One that comes too
        late is dropped, and a `ReplacementLost` request says so. It does not ask whether the cell `is_occupied`.

        Args:
            place: Any point in the cell.
            state: A `BlockState` parameter.

        Raises:
            ValueError: `state` is not from a parameter.
        """
        self.check_state(state)
        swap_block(self, cell_of(place), state).builder = self.id

    @kernel
    def is_occupied(self, place: Vec) -> bool:
        """Whether somebody else is in the cell that holds a point, and so in the way of a block."""
        space = box_of_cell(cell_of(place))
        for near in self.grid.near(grown(space, 1.0, 0.0, 1.0)):
            other = self.at(near.row)
            if other.row != self.row and other.alive and other.box.obstructs and overlap(other.bounds, space):
                return True
        return False

    @kernel
    def take_item(self, source: Self, items: int = EMPTY_LIST, count: int = 1, hand: int = Hand.ANY.value) -> Answer:
        """Take items from a dropped stack, or from the hands or the inventory of any entity, itself included.

        Call it in each tick for as long as the answer is `pending`, as with `take_block`. Those who ask together
        take turns, a tick each, until nothing is left. What it wins leaves the world, as food does that is eaten.
        To keep it or pass it on, call `give_item`. No reach is checked.

            got = mob.take_item(mob.find(task.subject), self.loot, 64)
            mob.give_item(got.item, got.count)
            return got.pending

        Args:
            source: It is refused if this is gone or dead, or has none of the items.
            items: An `Items` parameter. It takes the first of these that it finds. The empty list means any.
            count: The most that it takes, from 1 to 1,000,000.
            hand: A `Hand`, to take only what is held in that one.

        Returns:
            If it won, `item` is what it took, and `count` is how many.

        Raises:
            ValueError: `items` is not from a parameter, or `count` is out of range.
        """
        if not 1 <= count <= MOST_ITEMS:
            raise ValueError("the count of items to take must be from 1 to 1,000,000")
        item, there = source.find_items(items, hand)
        if not (item and is_active(self)):
            release(self, source.id if source.exists else 0)
            return REFUSED
        if source.has(ItemStack) and source.has(Motion) and source.get(ItemStack).delay > 0:
            return PENDING
        if not win_turn(self, source.id, self.distance_to(source.feet)):
            return PENDING
        removal = self.emit(ItemRemoval)
        removal.source, removal.taker, removal.item, removal.count = source.id, self.id, item, min(count, there)
        removal.hand = hand  # pyright: ignore[reportAttributeAccessIssue]
        return won(0, item, removal.count)

    @kernel
    def give_item(self, item: int, count: int = 1, hand: int = Hand.ANY.value) -> None:
        """Queue items for this entity, which may be another than the mob in hand. None of them is lost.

        They go into its inventory. Without one, it holds or wears one item. The rest is dropped at its feet.

        Args:
            item: A symbol. Nothing happens if this or `count` is 0, so any `Answer` can be passed on as it is.
            count: How many, up to 1,000,000.
            hand: A `Hand` that gets the first item, if it is empty.

        Raises:
            ValueError: `count` is out of range.
        """
        if not 0 <= count <= MOST_ITEMS:
            raise ValueError("the count of items to give must be from 0 to 1,000,000")
        if item and count:
            delivery = self.emit(ItemDelivery)
            delivery.receiver, delivery.item, delivery.count = self.id, item, count
            delivery.hand = hand  # pyright: ignore[reportAttributeAccessIssue]
            delivery.x, delivery.y, delivery.z = self.feet

    @kernel
    def find_items(self, items: int = EMPTY_LIST, hand: int = Hand.ANY.value) -> tuple[int, int]:
        """What `take_item` would find on this entity: the symbol of an item and how many it has, or 0 and 0.

        Args:
            items: An `Items` parameter. The empty list means any.
            hand: A `Hand`, to look only in that one.

        Raises:
            ValueError: `items` is not from a parameter.
        """
        if not 0 <= items < len(self.registry.lists):
            raise ValueError('items come from a parameter, such as: loot: Items = ["apple"]')
        return find_items(self, self.registry, items, hand)

    @kernel
    def reserve_block(self, place: Vec, ticks: int = 1) -> bool:
        """Reserve the cell that holds a point, so that others choose something else. False if another has it.

        Call it in each tick on the way. The reservation then lapses by itself when the behaviour ends or is
        interrupted. Of those who first ask in one tick, all are told True and the nearest gets it, so the others
        are told False in the next. One that is there already can still take the block.

            if not mob.can_touch(log, 3):
                return mob.walking and mob.reserve_block(log)

        Args:
            place: Any point in the cell. One outside the terrain cannot be reserved.
            ticks: How long it lasts without another call, unless the mob dies or is removed. 0 gives it up.
        """
        if not self.terrain.has_cell(*cell_of(place)):
            return False
        return reserve(self, block_key(self.terrain, cell_of(place)), self.distance_to(place), ticks)

    @kernel
    def reserve_entity(self, other: Self, ticks: int = 1) -> bool:
        """As `reserve_block`, for a dropped stack or any other entity. False too if that is gone."""
        return other.exists and reserve(self, other.id, self.distance_to(other.feet), ticks)

    @kernel
    def is_block_reserved(self, place: Vec) -> bool:
        """Whether somebody else has reserved the cell that holds a point. Asking changes nothing."""
        cell = cell_of(place)
        inside = self.terrain.has_cell(*cell)
        return inside and self.reservations.shuts_out(block_key(self.terrain, cell), self.id, self.clock.tick)

    @kernel
    def is_entity_reserved(self, other: Self) -> bool:
        """Whether somebody else has reserved an entity. Asking changes nothing."""
        return other.exists and self.reservations.shuts_out(other.id, self.id, self.clock.tick)


@kernel
def won(block: int, item: int, count: int) -> Answer:
    return Answer(True, False, block, item, count)


@kernel
def _contest_cell(body: BaseBody, place: Vec, suits: bool, block: int) -> Answer:
    cell = cell_of(place)
    if not body.terrain.has_cell(*cell):
        return REFUSED
    key = block_key(body.terrain, cell)
    if not (suits and is_active(body)):
        release(body, key)
        return REFUSED
    return won(block, 0, 1) if win_turn(body, key, body.distance_to(place)) else PENDING


@kernel
def swap_block(body: BaseBody, cell: Cell, state: int) -> BlockSwap:
    """Queue a change to a block, which is dropped if another gets to the block first."""
    swap = body.emit(BlockSwap)
    swap.x, swap.y, swap.z = cell
    swap.old, swap.state, swap.by = body.terrain.block_at(*cell).name, state, body.id
    return swap
