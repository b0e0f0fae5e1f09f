"""Orders as data, so that a history can give them again."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

Order = TypeVar("Order", bound=Callable[..., Any])

# A recording can name these and nothing else.
orders: dict[str, Callable[..., Any]] = {}


def logged(order: Order) -> Order:
    """Mark a method of `Simulation` that changes the world, and does so by its arguments and the world alone."""
    orders[order.__name__] = order

    @functools.wraps(order)
    def give(sim: Any, /, *arguments: Any, **keys: Any) -> Any:
        if sim.history is None:
            return order(sim, *arguments, **keys)
        return sim.history.give(order, arguments, keys)

    return cast(Order, give)
