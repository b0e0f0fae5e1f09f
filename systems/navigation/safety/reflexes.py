"""When a mob drops what it is doing, and makes for a refuge. `escapes.py` finds the way there."""

import math

from ....components import Ending, External, Fins, Mode, Refuge, Status, Waypoints
from ....components.brain import Agenda
from ....components.living import Breath
from ....components.mind import FLAGS
from ....ecs import cold_kernel, kernel
from ....terrain import grown
from ...api.base_mob import BaseMob
from ...physics.currents import swims_upstream
from ...physics.travel import shallow_depth
from .refuges import MARGIN, rise_to_air, water_in

LOOK_TICKS = 4
ASHORE_TICKS = 100  # a multiple of those
FULL_ENOUGH = 0.9  # of its air
LONGEST_UNDER_COVER = 300  # ticks, for one with great lungs
SPARE_TICKS, RISE_TICKS = 100, 6  # of air: in hand as it surfaces, and for each block on the way up
DRY_ENOUGH = 0.8  # of its air, for one with gills
WALKING_SPEED = 0.3
_LEGS = len(FLAGS)


@cold_kernel
def watch_water(mob: BaseMob, lungs: Breath, is_choking: bool) -> None:
    """For a mob that is in water, or needs to be. A body with no mind is left as it is."""
    if mob.species.goals + mob.species.entries == 0 or mob.attributes.speed <= 0 or mob.has(External):
        return
    if mob.controls.driven or mob.contact.carried or not mob.alive or mob.clock.tick < mob.get(Waypoints).escapes_at:
        return
    refuge = _refuge_needed(mob, lungs, is_choking)
    if refuge and not (mob.is_escaping and mob.route.refuge <= refuge):
        _set_out(mob, refuge)


@kernel
def _refuge_needed(mob: BaseMob, lungs: Breath, is_choking: bool) -> int:
    navigator = mob.navigator
    if is_choking and navigator.seeks_air:
        if not lungs.gills and _is_short_of_air(mob, lungs):
            return Refuge.AIR.value
        if lungs.gills and navigator.mode != Mode.SWIM and lungs.air < DRY_ENOUGH * lungs.capacity:
            return Refuge.WATER.value
    if mob.contact.water_depth == 0 or not navigator.resists_currents or navigator.mode == Mode.BETA:
        return Refuge.NONE.value
    if _is_swept_along(mob):
        return Refuge.CALM.value
    if (mob.clock.tick + mob.id) % ASHORE_TICKS == 0 and _floats_idly(mob):
        is_covered = rise_to_air(mob.terrain, mob.bounds, mob.eyes, math.inf) == math.inf
        return Refuge.AIR.value if is_covered else Refuge.BANK.value
    return Refuge.NONE.value


@kernel
def _is_short_of_air(mob: BaseMob, lungs: Breath) -> bool:
    """Under open water it leaves enough to swim up. Under cover it turns back soon, unless it has planned the dive."""
    ample = max(FULL_ENOUGH * lungs.capacity, lungs.capacity - LONGEST_UNDER_COVER)
    if lungs.air >= ample:
        return False
    rise = rise_to_air(mob.terrain, mob.bounds, mob.eyes, math.inf)
    if rise < math.inf:
        return lungs.air < SPARE_TICKS + RISE_TICKS * rise
    has_planned = mob.route.status == Status.MOVING and (mob.navigator.max_dive > 0 or mob.route.ordered)
    return not has_planned or lungs.air < lungs.capacity / 2


@kernel
def _is_swept_along(mob: BaseMob) -> bool:
    """A strong swimmer's route may cross a current, and anyone's may brush one."""
    if mob.walking and swims_upstream(mob):
        return False
    inset = min(MARGIN, 0.4 * mob.box.width) * mob.walking
    return water_in(mob.terrain, grown(mob.bounds, -inset, 0.0, -inset))[1]


@kernel
def _floats_idly(mob: BaseMob) -> bool:
    """Whether a land mob is out of its depth, with nothing to keep it there."""
    if not (mob.navigator.floats and mob.navigator.mode < Mode.AMPHIBIOUS) or mob.walking or mob.target.alive:
        return False
    holder = mob.goals.holders[_LEGS]
    is_busy = (holder and mob.goals.running >> (holder - 1) & 1) or (mob.has(Agenda) and mob.get(Agenda).legs)
    return mob.contact.water_depth > shallow_depth(mob) and not (is_busy or mob.contact.on_ground)


@kernel
def _set_out(mob: BaseMob, refuge: int) -> None:
    """An order keeps its goal, and goes on afterward."""
    route = mob.route
    if not route.ordered:
        mob.walk_to(mob.feet, 1.0 if mob.has(Fins) else min(WALKING_SPEED / mob.attributes.speed, 1.0))
    elif not route.wanted:
        route.wanted, route.asked_at = True, mob.clock.tick
    route.refuge = refuge  # pyright: ignore[reportAttributeAccessIssue]
    route.status, route.ending, route.count, route.next = Status.MOVING, Ending.REACHED, 0, 0
