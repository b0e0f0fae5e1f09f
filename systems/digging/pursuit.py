"""Takes each digger to its target: by an ordinary walk where a fair one exists, and otherwise by its itinerary."""

import math

from ...components import Ending, Mode, Status
from ...components.digging import Approach, Errand, Finding, Job, Passage, Result
from ...ecs import Column, Phase, Rows, kernel, system
from ...terrain import Vec
from ...terrain.geometry import distance, length
from ..body import Body
from ..sensing.targeting import can_see
from .building import forget_lost_ice, melt_all
from .candidates import prefer_open_passage
from .excavator import ABANDONED, Excavator
from .mining import end_attempt, mine, mined_cell, review_attempt
from .passages import STEP, estimate
from .planning import aim_of, plan_digging
from .stances import cell_under, footing_near
from .travelling import drop_anchor, halt, is_settled, slip, tear_up, travel
from .unsticking import digs_out, unstick
from .wading import is_adrift, wade

DETOUR = 1.5  # a walk within this many times the straight way is taken without a plan
LEEWAY = 8.0  # blocks by which a walk that it has chosen may grow
THINKING_RANGE = 12.0  # this near, it waits for a plan, and does not follow a route that falls short
NEAR_ACROSS, NEAR_UP = 8.0, 6.0
NEAR_TICKS, FAR_TICKS = 5, 20  # between looks for an open walk
REAIM_TICKS, RETRY_TICKS = 10, 40  # the least age of a search that is begun again: if it succeeded, and if not
MOST_DRIFT = 16  # blocks that the target may move from the goal of an unfinished search
PROGRESS = 2.0  # blocks
UNSTICK_TICKS, SLIP_TICKS, HOPELESS_TICKS = 16, 48, 160


@system(Phase.NAVIGATE, after=plan_digging, threads=True)
def pursue(rows: Rows, mobs: Column[Excavator]) -> None:
    for row in rows:
        mob = mobs[row]
        digging, target = mob.digging, mob.find(mob.digging.quarry)
        paused = review_attempt(mob)
        if paused:
            forget_lost_ice(mob)
            digging.refusals = 0
        if mob.health.points <= 0 and mob.ice.count:
            melt_all(mob)
        free = not (mob.controls.driven or mob.route.ordered or mob.contact.carried)
        if digging.wished_at == mob.clock.tick and target.alive and mob.health.points > 0 and free:
            _pursue(mob, target, paused)
        elif digging.phase != Approach.IDLE:
            _rest(mob)
        digging.protects = digging.last_resort = 0


@kernel
def _rest(mob: Excavator) -> None:
    digging = mob.digging
    digging.phase, digging.errand, digging.searching, digging.stalled = Approach.IDLE, Errand.NONE, False, 0
    mob.itinerary.anchored = False
    if digging.job == Job.BUILDING:
        digging.job = Job.NONE


@kernel
def start_over(mob: Excavator) -> None:
    """Forget what was learnt on the way to a target."""
    digging, search = mob.digging, mob.replanning
    digging.fruitless, digging.slips, digging.walk_limit, mob.mining.bans, mob.mining.repeats = 0, 0, 0.0, 0, 0
    digging.plans, search.walled_off, search.finding, search.haste = False, False, Finding.NONE, 1
    digging.phase, digging.refusals, mob.itinerary.count, mob.itinerary.next = Approach.IDLE, 0, 0, 0


@kernel
def _pursue(mob: Excavator, target: Body, paused: bool) -> None:
    digging = mob.digging
    if mob.distance_to(target.feet) <= digging.within and digging.job != Job.BUILDING and can_see(mob, target):
        start_over(mob)
        _rest(mob)
        halt(mob)
        return
    mob.take_shape()
    if digging.phase == Approach.IDLE:
        digging.phase, digging.asked_at = Approach.WALKING, -FAR_TICKS
        halt(mob)
    if digging.errand == Errand.QUESTION and not mob.route.wanted:
        _judge_walk(mob, target)
    if digging.plans:
        _aim(mob, target)
    if digging.job == Job.MINING and mob.mining.unplanned:
        mine(mob, mined_cell(mob), mob.mining.intent)
    elif not paused and digs_out(mob):
        halt(mob)
    elif is_adrift(mob):
        _rest(mob)
        halt(mob)
        wade(mob, target.feet)
    elif digging.phase != Approach.DIGGING:
        _chase(mob, target)
    elif not paused:  # After each block, the planner and the mind have a tick to think again.
        travel(mob, target)
        _think_twice(mob, target)
    waits = digging.phase != Approach.DIGGING or mob.itinerary.next >= mob.itinerary.count
    digging.searching = digging.plans and waits and mob.replanning.finding <= Finding.SEARCHING
    _watch_progress(mob, target)


@kernel
def _ask(mob: Excavator, target: Body) -> None:
    """Ask ordinary navigation for a walk to the target."""
    if mob.terrain.reshaped_at(math.floor(mob.position.x), math.floor(mob.position.z)) > mob.waypoints.revision:
        mob.route.ending = Ending.REACHED  # Its last failure is no guide any more.
    mob.walk_to(target.feet, mob.digging.pace, min(0.8, mob.digging.within))
    mob.digging.errand, mob.digging.asked_at = Errand.QUESTION, mob.clock.tick


@kernel
def _interval(mob: Excavator) -> int:
    """A search that fails is the dearest kind, so each refusal makes it wait longer before it asks again."""
    return NEAR_TICKS << min(mob.digging.refusals + 1, 4)


@kernel
def _judge_walk(mob: Excavator, target: Body) -> None:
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
        _walk(mob)
    elif digging.phase == Approach.DIGGING:
        halt(mob)
    elif mob.navigator.mode < Mode.BETA:
        if not digging.plans:
            digging.plans, mob.itinerary.anchored = True, False
            mob.replanning.finding, mob.replanning.level = Finding.NONE, math.floor(mob.position.y + 0.5)
        if not reaches and gap < THINKING_RANGE and digging.phase != Approach.NO_ROUTE and is_settled(mob):
            halt(mob)


@kernel
def _walk(mob: Excavator) -> None:
    """Settle on the ordinary route."""
    digging, search = mob.digging, mob.replanning
    if digging.job == Job.MINING and mob.mining.ticks < mob.mining.needed and not mob.mining.unplanned:
        prefer_open_passage(mob)
        end_attempt(mob, Result.RELEASED)
    elif digging.job == Job.BUILDING:
        digging.job = Job.NONE
    digging.phase, digging.plans, digging.walk_limit = Approach.WALKING, False, digging.walk_length + LEEWAY
    search.walled_off, search.haste, mob.itinerary.count, mob.itinerary.next, mob.mining.bans = False, 1, 0, 0, 0


@kernel
def _chase(mob: Excavator, target: Body) -> None:
    """Walk at the target, and take up a plan if one that it has asked for turns out better."""
    digging, search, gap = mob.digging, mob.replanning, mob.distance_to(target.feet)
    if digging.plans and mob.itinerary.anchored and search.finding == Finding.FOUND and not search.fresh:
        if 0 < digging.walk_length * STEP <= search.cost or (digging.walk_length > 0 and search.walled_off):
            _walk(mob)
        else:
            digging.phase = Approach.DIGGING
            halt(mob)
            return
    elif digging.plans:
        digging.phase = Approach.NO_ROUTE if search.walled_off else Approach.WALKING
        if is_settled(mob) and (not mob.itinerary.anchored or search.haste == 1):
            drop_anchor(mob)
    wait = _interval(mob) if digging.plans else NEAR_TICKS + int(gap / 4)
    strayed = distance(target.feet, mob.goal) > max(1.0, gap / 8) or mob.route.status != Status.MOVING
    if digging.errand != Errand.QUESTION and strayed and mob.clock.tick >= digging.asked_at + wait and is_settled(mob):
        _ask(mob, target)


@kernel
def _think_twice(mob: Excavator, target: Body) -> None:
    """Look for an open walk: while it mines, before the last swing, and when its itinerary has no work left."""
    digging, itinerary, here, there = mob.digging, mob.itinerary, mob.feet, target.feet
    near = length(there.x - here.x, 0.0, there.z - here.z) <= NEAR_ACROSS and abs(there.y - here.y) <= NEAR_UP
    since = mob.clock.tick - digging.asked_at
    if digging.job == Job.MINING:
        due = since >= (NEAR_TICKS if near else FAR_TICKS) or (near and mob.mining.ticks == mob.mining.needed - 1)
    else:
        due = digging.job == Job.NONE and digging.slips == 0 and itinerary.count > 0 and since >= _interval(mob)
        for index in range(itinerary.next, itinerary.count):
            due &= itinerary.stops[index].passage == Passage.WALK
    if due and digging.errand != Errand.QUESTION and is_settled(mob) and distance(here, there) <= mob.digger.open_walk:
        _ask(mob, target)


@kernel
def _aim(mob: Excavator, target: Body) -> None:
    """The goal stays put until the target has moved from it by a fair share of the way there."""
    search, age = mob.replanning, mob.clock.tick - mob.replanning.begun_at
    if search.finding != Finding.NONE:
        if age < (RETRY_TICKS if search.walled_off else REAIM_TICKS) or (mob.clock.tick + mob.id) % 2:
            return
        cell = footing_near(mob, target.feet, target.contact.on_ground)
        drift, way = estimate(aim_of(mob), cell), estimate(cell_under(mob, mob.feet), cell)
        unfinished = search.finding == Finding.SEARCHING and mob.itinerary.count == 0
        moved = drift > (STEP * MOST_DRIFT if unfinished else min(way // 4, STEP * MOST_DRIFT))
        # A search for the nearest place to stand would not notice a way in.
        if not (moved or (search.walled_off and _has_news(mob) and not unfinished)):
            return
    search.aim_x, search.aim_y, search.aim_z = footing_near(mob, target.feet, target.contact.on_ground)
    search.finding = Finding.NONE


@kernel
def _has_news(mob: Excavator) -> bool:
    """Whether a block has changed since its search began."""
    return mob.terrain.revision > mob.replanning.begun_with


@kernel
def _watch_progress(mob: Excavator, target: Body) -> None:
    """A mob that is held up looks for a block to blame, then plans again, and at last gives up."""
    digging, route, velocity = mob.digging, mob.route, mob.velocity
    digging.fruitless += digging.job != Job.MINING
    if distance(mob.feet, Vec(digging.mark_x, digging.mark_y, digging.mark_z)) >= PROGRESS:
        digging.mark_x, digging.mark_y, digging.mark_z = mob.feet
        digging.fruitless = digging.slips = digging.stalled = 0
    advances = route.next < route.count and route.stalled == 0 and abs(velocity.x) + abs(velocity.z) > 0.01
    digging.stalled = 0 if advances or digging.searching or digging.job == Job.MINING else digging.stalled + 1
    hopeless = mob.replanning.walled_off and mob.replanning.finding > Finding.SEARCHING and not _has_news(mob)
    if digging.fruitless >= mob.digger.patience or (hopeless and digging.fruitless >= HOPELESS_TICKS):
        mob.remember(ABANDONED, target.id, mob.digger.leaves_alone)
        start_over(mob)
        _rest(mob)
        halt(mob)
    elif digging.stalled == 0 or mob.replanning.walled_off:
        return
    elif digging.stalled % SLIP_TICKS == 0:
        if digging.phase == Approach.DIGGING:
            slip(mob)
            tear_up(mob)
        elif route.status == Status.STUCK or mob.contact.blocked:
            digging.slips = 1
    elif digging.stalled % UNSTICK_TICKS == 0 and mob.digger.breach:
        unstick(mob, mob.waypoint(route.next) if route.next < route.count else mob.feet)
