"""The requests by which blocks, items and sites change hands, and what a mob that asks for one is told."""

from enum import IntEnum
from typing import NamedTuple

from ..ecs import NOBODY, Int8, Int32, Symbol, request
from ..ecs.declarations.tuples import true_if_first


@true_if_first
class Answer(NamedTuple):
    """What `take_block`, `place_block`, `take_item` and `claim_site` return. As a condition, it means `won`.

    An answer that is neither `won` nor `pending` is a refusal: the thing is gone, or the place is full.
    """

    won: bool  # the thing is the asker's, and nobody else's
    pending: bool  # nothing has happened yet, so ask again in the next tick
    block: int  # the name of the block that was taken, placed or claimed, as a symbol; otherwise 0
    item: int  # the item that was taken, or that the block drops, as a symbol; otherwise 0
    count: int  # how many it got  # pyright: ignore[reportIncompatibleMethodOverride]


PENDING, REFUSED = Answer(False, True, 0, 0, 0), Answer(False, False, 0, 0, 0)


class Hand(IntEnum):
    """Where an item is taken from, or put."""

    ANY = 0  # either hand, or the inventory
    MAIN = 1
    OFF = 2


@request
class Reservation:
    """An entity's sole right to take a block or another entity's items: a request at first, and then a record."""

    key: int = 0  # an id, or a packed cell
    owner: int = NOBODY
    until: int = 0  # the last tick on which others see it
    distance: float = 0.0  # from the owner to the thing, when it asked
    taking: bool = False  # the owner is there, and not on its way
    granted: bool = False
    spent: bool = False  # the owner has taken the thing, or found it gone


@request
class BlockSwap:
    """Change a block, unless a block of another name has taken its place."""

    x: int = 0
    y: int = 0
    z: int = 0
    old: Symbol = 0
    state: Int32 = 0  # a number in the terrain's palette
    won: bool = False  # the asker had the reservation, so this goes before the others
    by: int = NOBODY  # who asks
    builder: int = NOBODY  # who is named in a `ReplacementLost` if it fails


@request
class ItemRemoval:
    """Remove items that a taker has won from a stack, or from an entity's hands and inventory."""

    source: int = NOBODY
    taker: int = NOBODY
    item: Symbol = 0
    count: Int32 = 1
    hand: Hand = Hand.ANY


@request
class ItemDelivery:
    """Put items in an entity's hands or inventory. What it cannot hold is dropped at x, y, z."""

    receiver: int = NOBODY
    item: Symbol = 0
    count: Int32 = 1
    hand: Hand = Hand.ANY
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@request
class TicketRequest:
    """Give up the ticket that a memory stands for, and, if a cell is given, take one for the site there."""

    mob: int = NOBODY
    memory: Symbol = 0
    site: Int8 = 0  # its kind
    cell: float = 0.0
