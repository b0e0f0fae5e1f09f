"""Orders as data, so that a history can give them again."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from ...ecs import InputError, unknown
from ...ecs.snapshot.objects import Decoder, Encoder
from ...ecs.threading.locking import refuse_in_hook

Order = TypeVar("Order", bound=Callable[..., Any])

# A recording can name these and nothing else.
orders: dict[str, Callable[..., Any]] = {}


def logged(order: Order) -> Order:
    """Mark a method of `Simulation` that changes the world, and does so by its arguments and the world alone."""
    orders[order.__name__] = order

    @functools.wraps(order)
    def give(sim: Any, /, *arguments: Any, **keys: Any) -> Any:
        refuse_in_hook()
        with sim.lock:
            sim.world.require_whole()
            try:
                if sim.history is None or sim.history.is_busy:
                    return order(sim, *arguments, **keys)
                with sim.history.logging(Input.of(sim.tick, order, arguments, keys)):
                    return order(sim, *arguments, **keys)
            except (KeyboardInterrupt, MemoryError) as error:  # These can come at any line.
                sim.world.broken = f"{order.__name__}() by {error!r}"
                raise

    return cast(Order, give)


@dataclass(frozen=True)
class Input:
    """One call of an order, made when `tick` ticks had run."""

    tick: int
    order: str
    arguments: dict[str, Any]  # by name, as JSON

    @classmethod
    def of(
        cls, tick: int, order: Callable[..., Any], arguments: tuple[Any, ...], keys: dict[str, Any]
    ) -> "Input | None":
        """None if the arguments are not plain data."""
        named = dict(zip(_parameters(order), arguments, strict=False)) | keys
        if len(named) != len(arguments) + len(keys):
            return None
        encoder = Encoder()
        try:
            data = {name: encoder.encode([*v] if isinstance(v, tuple) else v) for name, v in named.items()}
        except InputError:
            return None
        return None if encoder.classes else cls(tick, order.__name__, data)

    @functools.cached_property
    def size(self) -> int:
        """Roughly what it takes in memory, in bytes."""
        return 500 + 2 * len(repr(self.arguments))

    def give(self, sim: Any) -> None:
        if self.order not in orders:
            raise unknown("order", self.order, orders)
        decoder = Decoder({})
        orders[self.order](sim, **{name: decoder.decode(value) for name, value in self.arguments.items()})


@functools.cache
def _parameters(order: Callable[..., Any]) -> list[str]:
    """Those that can be given by position or by name, without `self`."""
    parameters = list(inspect.signature(order).parameters.values())[1:]
    return [parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]
