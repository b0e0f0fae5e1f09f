"""What a behaviour must know of how the living move through the air, to jump or to meet one who has."""

from ...ecs import kernel
from ...terrain import Vec, body_box, cast_move, distance, swept
from ..api.base_mob import BaseMob
from ..navigation.safety.hazards import meets_hazard
from .collision import is_free
from .loads import stack_size
from .travel import AIR_CONTROL, KEEP_ACROSS, KEEP_INPUT, KEEP_UP, is_aloft, speed_of

LONGEST_LEAD = 40  # ticks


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


@kernel
def landing_place(body: BaseMob) -> Vec:
    """Where its feet will come down, if it is a mob that has jumped or been thrown, or else where they are."""
    return meeting_place(body, body.feet, 0.0)


@kernel
def meeting_place(body: BaseMob, start: Vec, speed: float) -> Vec:
    """Follow its feet through the air, until they land or something from a point at this speed could be there."""
    (x, y, z), across, up, along = body.feet, body.velocity.x, body.velocity.y, body.velocity.z
    for tick in range(LONGEST_LEAD * (body.is_mob and is_aloft(body))):
        if speed > 0 and tick * speed >= distance(start, Vec(x, y, z)) - body.box.width:
            break
        share = min(cast_move(body.terrain, Vec(x, y, z), Vec(across, up, along)), 1.0)
        x, y, z = x + across * share, y + up * share, z + along * share
        if share < 1:
            break
        across, up, along = across * KEEP_ACROSS, (up - body.attributes.gravity) * KEEP_UP, along * KEEP_ACROSS
    return Vec(x, y, z)
