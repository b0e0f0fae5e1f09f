"""Memories that hold a list of up to 32 entities or cells. An empty list is an absent memory."""

from ...components import FOREVER
from ...components.brain import LIST_LENGTH, MAX_LISTS, Listing, Lists
from ...ecs import kernel
from .base_mob import BaseMob


@kernel
def _stored(mob: BaseMob, name: int) -> Listing:
    """Where a list is stored, or would be."""
    lists, place = mob.get(Lists).of, 0
    while place < MAX_LISTS - 1 and lists[place].name != name and lists[place].name != 0:
        place += 1
    return lists[place]


@kernel
def list_length(mob: BaseMob, name: int) -> int:
    """The length of the list in a memory, or 0 for a memory that is absent or is no list."""
    if not (mob.has(Lists) and mob.remembers(name)):
        return 0
    return _stored(mob, name).count if _stored(mob, name).name == name else 0


@kernel
def list_member(mob: BaseMob, name: int, index: int) -> float:
    """One member of the list in a memory, counted from 0: an id for `find`, or a cell for `place_from`."""
    return _stored(mob, name).values[index]


@kernel
def is_listed(mob: BaseMob, name: int, value: float) -> bool:
    """Whether the list in a memory has an id, or the `value_of` a place."""
    for index in range(list_length(mob, name)):
        if list_member(mob, name, index) == value:
            return True
    return False


@kernel
def put_in_list(mob: BaseMob, name: int, index: int, value: float) -> None:
    """Set one member of a list, from 0 to 31. Follow the last of these with `remember_list`."""
    _stored(mob, name).values[index] = value


@kernel
def remember_list(mob: BaseMob, name: int, count: int, ticks: int = FOREVER) -> None:
    """Make a memory of the first `count` members that `put_in_list` has set, for `ticks` ticks."""
    stored = _stored(mob, name)
    stored.name, stored.count = name, min(max(count, 0), LIST_LENGTH)
    if stored.count:
        mob.remember(name, stored.values[0], ticks)
    else:
        mob.forget(name)


@kernel
def add_to_list(mob: BaseMob, name: int, value: float, ticks: int = FOREVER) -> None:
    """Put a value at the head of a list, which then lasts for `ticks` ticks. The last drops off a full one."""
    values, count = _stored(mob, name).values, min(list_length(mob, name) + 1, LIST_LENGTH)
    for index in range(count - 1, 0, -1):
        values[index] = values[index - 1]
    values[0] = value
    remember_list(mob, name, count, ticks)
