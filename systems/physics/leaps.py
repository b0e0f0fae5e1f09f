"""What a behaviour that jumps by itself must know of how the living move."""

from ...ecs import kernel
from ...terrain import Vec, body_box, swept
from ..api.base_mob import BaseMob
from ..navigation.safety.hazards import meets_hazard
from .collision import is_free
from .loads import stack_size
from .travel import AIR_CONTROL, KEEP_INPUT, KEEP_UP, speed_of


@kernel
def thrust(mob: BaseMob, pace: float, airborne: bool) -> float:
    """The speed, in blocks a tick, that one tick of walking forward at a pace adds to it, on ground or in the air."""
    speed = pace * speed_of(mob)
    return KEEP_INPUT * speed * (AIR_CONTROL if airborne else speed)


@kernel
def lift_for(mob: BaseMob, rise: float, ticks: int) -> float:
    """The upward speed, in blocks a tick, that leaves it `rise` blocks higher after some ticks in the air."""
    carried = (1 - KEEP_UP**ticks) / (1 - KEEP_UP)
    fallen = mob.attributes.gravity * KEEP_UP / (1 - KEEP_UP) * (ticks - carried)
    return (rise + fallen) / carried


@kernel
def can_leap_to(mob: BaseMob, goal: Vec, ticks: int) -> bool:
    """Whether an arc that takes this many ticks is clear of blocks, fluids and harm, and comes down on a place."""
    here = mob.feet
    width, height = stack_size(mob)
    y, up = here.y, lift_for(mob, goal.y - here.y, ticks)
    if up <= 0:
        return False
    last = here
    for tick in range(1, ticks + 1):
        y, share = y + up if tick < ticks else goal.y, tick / ticks
        up = (up - mob.attributes.gravity) * KEEP_UP if tick < ticks else up
        place = Vec(here.x + (goal.x - here.x) * share, y, here.z + (goal.z - here.z) * share)
        # Physics moves a body up or down before it moves it across.
        if not is_free(mob.terrain, swept(body_box(last, width, height), 0.0, y - last.y, 0.0)):
            return False
        across = swept(body_box(place, width, height), last.x - place.x, 0.0, last.z - place.z)
        if tick < ticks and (not is_free(mob.terrain, across, True) or meets_hazard(mob, place)):
            return False
        last = place
    return up < 0
