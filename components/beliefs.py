"""Who a player is from one visit to the next, and what mobs report of them."""

from ..ecs import NOBODY, Int8, Symbol, component, request


@component
class Account:
    """The name that a player was spawned with. Unlike its id, this is the same when it comes back."""

    name: Symbol = 0


@request
class Sighting:
    """A mob has seen someone, and perhaps something that bears on a belief about them."""

    witness: int = NOBODY
    subject: int = NOBODY
    belief: Symbol = 0
    bearing: Int8 = 0  # 1 supports it, and -1 contradicts it
