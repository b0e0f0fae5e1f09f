"""How a behaviour has a mob crouch, lie down and get up. `resizing.py` carries that out."""

import math

from ....components.requests import PostureChange
from ....ecs import kernel
from ....terrain import MAX_COORDINATE, Vec
from ...api.base_mob import BaseMob

_WHERE_IT_IS = Vec(math.inf, math.inf, math.inf)


@kernel
def crouch(mob: BaseMob, share: float) -> None:
    """Make its body lower, before it next plans or moves, until `stand_up`. Its routes may then use low gaps.

        mob.crouch(0.5)

    Args:
        share: Of its full height: above 0, and up to 1. Its eyes come down in proportion.

    Raises:
        ValueError: The share is out of range.
    """
    _ask(mob, share, _WHERE_IT_IS)


@kernel
def lie_down(mob: BaseMob, place: Vec, yaw: float, share: float = 0.125) -> None:
    """As `crouch`, but it is put at a place, and others do not push it. `show` sets how it is drawn.

    Args:
        place: For its feet. It goes there whatever is in the way, so ask `fits_at` first.
        yaw: The way that it faces, in degrees.
        share: Of its full height.

    Raises:
        ValueError: The share is out of range, or the place or the yaw is NaN or huge.
    """
    if not abs(yaw) <= 1e6:
        raise ValueError("the yaw to lie at is NaN, infinite or huge")
    change = _ask(mob, share, place)
    change.lies, change.yaw = True, yaw


@kernel
def stand_up(mob: BaseMob, place: Vec = _WHERE_IT_IS) -> None:
    """Give it back its full height. With no room for that within half a block, it stays low until there is.

    While it waits, it remembers `has_no_room`.

    Args:
        place: Where its feet are put first, as for `lie_down`. By default it stays where it is.

    Raises:
        ValueError: The place is NaN or huge.
    """
    _ask(mob, 1.0, place)


@kernel
def _ask(mob: BaseMob, share: float, place: Vec) -> PostureChange:
    moves = place != _WHERE_IT_IS
    if not 0 < share <= 1:
        raise ValueError("a posture's share of the full height must be above 0, and at most 1")
    if moves and not abs(place.x) + abs(place.y) + abs(place.z) <= 3 * MAX_COORDINATE:
        raise ValueError("the place to lie or stand at is NaN, infinite or huge")
    change = mob.emit(PostureChange)
    change.entity, change.share, change.moves = mob.id, share, moves
    if moves:
        change.x, change.y, change.z = place
    return change
