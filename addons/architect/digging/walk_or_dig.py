"""To walk or to dig: asking ordinary navigation for a route, and weighing it against the plan."""

import math

from mobkit import Body, kernel
from mobkit.components import Ending, Mode, Status
from mobkit.terrain import distance, length

from .candidates import prefer_open_passage
from .components import ApproachPhase, BreakResult, Errand, Finding, Job, Passage
from .excavator import Excavator
from .mining import end_attempt
from .moves import STEP
from .path_following import drop_anchor, halt, is_settled

DETOUR = 1.5  # a walk within this many times the straight way is taken without a plan
LEEWAY = 8.0  # blocks by which a walk that it has chosen may grow
THINKING_RANGE = 12.0  # this near, it waits for a plan, and does not follow a route that falls short
NEAR_ACROSS, NEAR_UP = 8.0, 6.0
NEAR_TICKS, FAR_TICKS = 5, 20  # between looks for an open walk


@kernel
def judge_walk(mob: Excavator, target: Body) -> None:
    """Take the walk that it asked for if that is fair, and otherwise want a plan."""
    digging, route, digger, gap = mob.digging, mob.route, mob.digger, mob.distance_to(target.feet)
    walk, place = 0.001, mob.feet
    for index in range(route.next, route.count):
        walk, place = walk + distance(place, mob.waypoint(index)), mob.waypoint(index)
    walk += distance(place, target.feet) * route.unfinished
    reaches = route.ending == Ending.REACHED and digging.slips == 0
    digging.errand, digging.walk_length = Errand.CHASE, walk * reaches
    digging.refusals = 0 if reaches else min(digging.refusals + 1, 100)
    able = digger.breach or digger.dig_down or digger.scaffold or digger.bridge
    if reaches and (walk <= max(digger.open_walk, DETOUR * gap, digging.walk_limit) or not able):
        _settle_on_walk(mob)
    elif digging.phase == ApproachPhase.DIGGING:
        halt(mob)
    elif mob.navigator.mode < Mode.BETA:
        if not digging.plans:
            digging.plans, mob.itinerary.anchored = True, False
            mob.replanning.finding, mob.replanning.level = Finding.NONE, math.floor(mob.position.y + 0.5)
        if not reaches and gap < THINKING_RANGE and digging.phase != ApproachPhase.NO_ROUTE and is_settled(mob):
            halt(mob)


@kernel
def chase(mob: Excavator, target: Body) -> None:
    """Walk at the target, and take up a plan if one that it has asked for turns out better."""
    digging, search, gap = mob.digging, mob.replanning, mob.distance_to(target.feet)
    if digging.plans and mob.itinerary.anchored and search.finding == Finding.FOUND and not search.fresh:
        if 0 < digging.walk_length * STEP <= search.cost or (digging.walk_length > 0 and search.walled_off):
            _settle_on_walk(mob)
        else:
            digging.phase = ApproachPhase.DIGGING
            halt(mob)
            return
    elif digging.plans:
        digging.phase = ApproachPhase.NO_ROUTE if search.walled_off else ApproachPhase.WALKING
        if is_settled(mob) and (not mob.itinerary.anchored or search.haste == 1):
            drop_anchor(mob)
    wait = _asking_interval(mob) if digging.plans else NEAR_TICKS + int(gap / 4)
    strayed = distance(target.feet, mob.goal) > max(1.0, gap / 8) or mob.route.status != Status.MOVING
    if digging.errand != Errand.QUESTION and strayed and mob.clock.tick >= digging.asked_at + wait and is_settled(mob):
        _ask_for_walk(mob, target)


@kernel
def think_twice(mob: Excavator, target: Body) -> None:
    """Look for an open walk: while it mines, before the last swing, and when its itinerary has no work left."""
    digging, itinerary, here, there = mob.digging, mob.itinerary, mob.feet, target.feet
    near = length(there.x - here.x, 0.0, there.z - here.z) <= NEAR_ACROSS and abs(there.y - here.y) <= NEAR_UP
    since = mob.clock.tick - digging.asked_at
    if digging.job == Job.MINING:
        due = since >= (NEAR_TICKS if near else FAR_TICKS) or (near and mob.mining.ticks == mob.mining.needed - 1)
    else:
        due = digging.job == Job.NONE and digging.slips == 0 and itinerary.count > 0 and since >= _asking_interval(mob)
        for index in range(itinerary.next, itinerary.count):
            due &= itinerary.stops[index].passage == Passage.WALK
    if due and digging.errand != Errand.QUESTION and is_settled(mob) and distance(here, there) <= mob.digger.open_walk:
        _ask_for_walk(mob, target)


@kernel
def _ask_for_walk(mob: Excavator, target: Body) -> None:
    """Ask ordinary navigation for a walk to the target."""
    if mob.terrain.reshaped_at(math.floor(mob.position.x), math.floor(mob.position.z)) > mob.waypoints.revision:
        mob.route.ending = Ending.REACHED  # Its last failure is no guide any more.
    mob.walk_to(target.feet, mob.digging.pace, min(0.8, mob.digging.within))
    mob.digging.errand, mob.digging.asked_at = Errand.QUESTION, mob.clock.tick


@kernel
def _asking_interval(mob: Excavator) -> int:
    """A search that fails is the dearest kind, so each refusal makes it wait longer before it asks again."""
    return NEAR_TICKS << min(mob.digging.refusals + 1, 4)


@kernel
def _settle_on_walk(mob: Excavator) -> None:
    digging, search = mob.digging, mob.replanning
    if digging.job == Job.MINING and mob.mining.ticks < mob.mining.needed and not mob.mining.unplanned:
        prefer_open_passage(mob)
        end_attempt(mob, BreakResult.RELEASED)
    elif digging.job == Job.BUILDING:
        digging.job = Job.NONE
    digging.phase, digging.plans, digging.walk_limit = ApproachPhase.WALKING, False, digging.walk_length + LEEWAY
    search.walled_off, search.haste, mob.itinerary.count, mob.itinerary.next, mob.mining.bans = False, 1, 0, 0, 0
