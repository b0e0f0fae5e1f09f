"""Whether a move that follows no route, such as a leap or a glide, would come to harm."""

import math

from ....components import Mode
from ....ecs import cold_kernel, kernel
from ....terrain import WATER, Box, PathType, Vec, body_box, cell_of, grown, length
from ...api.base_mob import BaseMob
from ...physics.collision import collide
from ...physics.loads import stack_size
from ...physics.moving import FALL
from ...physics.travel import KEEP_ACROSS, KEEP_UP, keep_of
from ..path_types import types_within
from ..penalties import SOLID_TYPES

MARGIN = 0.1  # round its body, which also takes in the block underfoot
SAMPLE = 0.5  # blocks
LONGEST_FLIGHT = 100  # ticks
HIGHEST_STEP = 1.3  # a walker gets up nothing higher
AT_REST = 0.02  # blocks a tick
SPLASH = 4  # how far above water a swimmer may leap
_HARMLESS = SOLID_TYPES | 1 << PathType.OPEN


@kernel
def forbidden_within(mob: BaseMob, box: Box) -> int:
    """The types of place in a box that its `navigation.penalties` forbid, as bits."""
    types, forbidden, kind = types_within(mob.terrain, box) & ~_HARMLESS, 0, 0
    while types >> kind:
        forbidden |= (types >> kind & 1 and mob.navigator.penalties[kind] < 0) << kind
        kind += 1
    return forbidden


@kernel
def meets_hazard(mob: BaseMob, feet: Vec) -> bool:
    """Whether its body would come to a forbidden type of place there. One that it is in already does not count."""
    forbidden = forbidden_within(mob, grown(body_box(feet, mob.box.width, mob.box.height), MARGIN, MARGIN, MARGIN))
    if not forbidden or not forbidden & ~forbidden_within(mob, grown(mob.bounds, 0.0, MARGIN, 0.0)):
        return False
    # One that stands within the margin may move, so long as it does not touch.
    if forbidden & ~forbidden_within(mob, grown(mob.bounds, MARGIN, MARGIN, MARGIN)):
        return True
    return forbidden_within(mob, grown(body_box(feet, mob.box.width, mob.box.height), 0.0, MARGIN, 0.0)) != 0


@cold_kernel
def lands_safely(mob: BaseMob, velocity: Vec, thrust: float = 0.0) -> bool:
    """Whether a `launch` would leave it unharmed, by a fall or by any place that its `navigation.penalties` forbid.

    Nor may it cross a gap onto a fence or a wall. It is always true of a mob whose `navigation.cautious` is false.

    Args:
        velocity: In blocks a tick.
        thrust: The speed that it would add along its way in each tick in the air, as `mob.thrust` gives.
    """
    if not mob.navigator.cautious:
        return True
    place, (x, y, z), keep, fallen = mob.feet, velocity, keep_of(mob), mob.contact.fall_distance
    scale = thrust / max(length(x, 0.0, z), 1e-9)
    push_x, push_z = x * scale, z * scale
    floor, keeps_in = math.inf, not (mob.navigator.jumps_barriers or mob.navigator.mode == Mode.CLIMB)
    for _ in range(LONGEST_FLIGHT):
        made = collide(mob, body_box(place, mob.box.width, stack_size(mob)[1]), Vec(x, y, z), 0.0)
        place, fallen = Vec(place.x + made.x, place.y + made.y, place.z + made.z), fallen - min(made.y, 0.0)
        if meets_hazard(mob, place):
            return mob.refuse("its leap would take it into harm at {}", place)
        before, floor = floor, _floor_below(mob, place) if keeps_in else math.inf
        if before + HIGHEST_STEP < floor < math.inf:
            return mob.refuse("its leap would take it over a barrier at {}", place)
        if y < 0 and mob.terrain.block_around(place).fluid == WATER:
            is_cliff = keeps_in and fallen > mob.attributes.safe_fall_distance and mob.navigator.mode < Mode.AMPHIBIOUS
            return not is_cliff or mob.refuse("its leap would end in a dive of {} blocks", fallen)
        has_landed = y < made.y - 1e-7
        if has_landed and fallen > mob.attributes.safe_fall_distance and not mob.is_immune(FALL):
            break
        if has_landed and length(made.x, 0.0, made.z) < AT_REST:
            # One that only overhangs a hazard must not land on it. One that it is hurting has nothing to lose.
            body = grown(body_box(place, mob.box.width, mob.box.height), 0.0, MARGIN, 0.0)
            is_hurting = mob.health.hurt_ticks > 0 and not mob.last_hurt.by
            if forbidden_within(mob, body) and not is_hurting:
                return mob.refuse("it would land in harm at {}", place)
            return is_hurting or not _is_on_a_brink(mob, place) or mob.refuse("it would land on a brink at {}", place)
        x, z = _kept(x, made.x) * keep, _kept(z, made.z) * keep
        y = (_kept(y, made.y) - mob.attributes.gravity) * KEEP_UP
        keep = KEEP_ACROSS
        if has_landed:
            keep *= mob.terrain.block_around(Vec(place.x, place.y - 0.5, place.z)).slipperiness
            fallen = push_x = push_z = 0.0
        x, z = x + push_x, z + push_z
    return mob.refuse("its leap would end in a fall of {} blocks", fallen)


@kernel
def _kept(speed: float, made: float) -> float:
    """As in physics, a body that is stopped part way along an axis loses all its speed along it."""
    return speed * (abs(speed - made) <= 1e-7)


@kernel
def _is_on_a_brink(mob: BaseMob, place: Vec) -> bool:
    """Whether its middle would be over a harmful drop, so that it could slide or be shoved off."""
    depth = mob.attributes.safe_fall_distance
    y = place.y + collide(mob, body_box(place, 2 * MARGIN, mob.box.height), Vec(0.0, -depth, 0.0), 0.0).y
    is_dry = mob.terrain.block_around(Vec(place.x, y + 0.1, place.z)).fluid != WATER
    return y < place.y - depth + 1e-6 and is_dry and not mob.is_immune(FALL)


@kernel
def _floor_below(mob: BaseMob, place: Vec) -> float:
    """The height of the floor under its body at a place, or infinity over water, which it could swim across."""
    y = place.y + collide(mob, body_box(place, mob.box.width, mob.box.height), Vec(0.0, -4.0, 0.0), 0.0).y
    return math.inf if mob.terrain.block_around(Vec(place.x, y + 0.1, place.z)).fluid == WATER else y


@cold_kernel
def glides_safely(mob: BaseMob, offset: Vec) -> bool:
    """Whether it could fly or swim so far in a straight line, and meet no place that its penalties forbid.

    A swimmer must also stay in water or over it. Walls are left out of account. It is always true of a mob whose
    `navigation.cautious` is false.

    Args:
        offset: From its feet to the end of the line, in blocks.
    """
    here, samples = mob.feet, math.ceil(min(length(*offset) / SAMPLE, 256.0)) * mob.navigator.cautious
    must_swim = mob.navigator.mode == Mode.SWIM and mob.contact.water_depth > 0
    for sample in range(1, samples + 1):
        share = sample / samples
        place = Vec(here.x + offset.x * share, here.y + offset.y * share, here.z + offset.z * share)
        if meets_hazard(mob, place):
            return mob.refuse("its way leads into harm at {}", place)
        if must_swim and _is_over_land(mob, place):
            return mob.refuse("its way leads out of the water at {}", place)
    return True


@kernel
def _is_over_land(mob: BaseMob, place: Vec) -> bool:
    x, y, z = cell_of(place)
    for depth in range(SPLASH):
        block = mob.terrain.block_at(x, y - depth, z)
        if block.fluid == WATER or block.box_count:
            return block.fluid != WATER and depth > 0
    return True
