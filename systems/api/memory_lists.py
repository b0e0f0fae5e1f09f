"""Memories that hold a list of entities or of cells. An empty list is an absent memory."""

from ...components import FOREVER
from ...components.brain import LIST_LENGTH, MAX_LISTS, Listing, Lists
from ...ecs import kernel
from .mob import Mob


@kernel
def listing(mob: Mob, name: int) -> Listing:
    """Where a list is stored. Only the first `count_of` its values mean anything."""
    lists, place = mob.get(Lists).of, 0
    while place < MAX_LISTS - 1 and lists[place].name != name and lists[place].name != 0:
        place += 1
    return lists[place]


@kernel
def count_of(mob: Mob, name: int) -> int:
    """The length of a list, or 0 for a memory that is absent or is no list."""
    if not (mob.has(Lists) and mob.remembers(name)):
        return 0
    return listing(mob, name).count if listing(mob, name).name == name else 0


@kernel
def is_listed(mob: Mob, name: int, value: float) -> bool:
    for index in range(count_of(mob, name)):
        if listing(mob, name).values[index] == value:
            return True
    return False


@kernel
def remember_list(mob: Mob, name: int, count: int, ticks: int = FOREVER) -> None:
    """Make a memory of the first values of its `listing`."""
    stored = listing(mob, name)
    stored.name, stored.count = name, count
    if count:
        mob.remember(name, stored.values[0], ticks)
    else:
        mob.forget(name)


@kernel
def add_to_list(mob: Mob, name: int, value: float, ticks: int = FOREVER) -> None:
    """Put a value at the head of a list. The last drops off a full one."""
    values, count = listing(mob, name).values, min(count_of(mob, name) + 1, LIST_LENGTH)
    for index in range(count - 1, 0, -1):
        values[index] = values[index - 1]
    values[0] = value
    remember_list(mob, name, count, ticks)
