"""The checks that plugins and add-ons make of a loaded world."""

from collections.abc import Callable
from typing import TypeVar

Check = TypeVar("Check", bound=Callable[..., None])

# Each check and the classes that it is about. They go by name, so that a file which is run again replaces its own.
save_checks: dict[str, tuple[Callable[..., None], tuple[type, ...]]] = {}


def save_check(*classes: type) -> Callable[[Check], Check]:
    """Declare a check that every loaded save must pass, before any system sees it.

        @save_check(Hunger)
        def check_hunger(world: World, hunger: Column[Hunger]) -> None:
            check_range(hunger["food"], 0, 20, "Hunger.food")

    The function is given the world, and then an array for each class, which it must not change. To refuse the save
    it raises `InputError`, as `check_range` does. A `Resource` has the method `check` for the same purpose.

    Args:
        classes: Components, whose arrays have a record for each of `world.ids(component)`, and requests, whose
            arrays have those that are waiting.
    """

    def declare(check: Check) -> Check:
        save_checks[f"{check.__module__}.{check.__qualname__}"] = check, classes
        return check

    return declare
