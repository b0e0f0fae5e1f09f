"""The roll with which a behaviour that has no other cause decides to start."""

from ...ecs import kernel
from ...systems import Mob


@kernel
def now_and_then(mob: Mob, interval: int) -> bool:
    """True once in `interval` ticks on average, when asked as goals are: on every other tick."""
    return mob.random() * interval < 2
