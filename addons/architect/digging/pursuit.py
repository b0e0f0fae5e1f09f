"""Takes each digger to its target: by an ordinary walk where a fair one exists, and otherwise by its itinerary."""

from mobkit import Body, Column, Phase, Rows, Vec, kernel, system
from mobkit.components import Status
from mobkit.terrain import distance

from .building import forget_lost_ice, melt_all
from .components import ApproachPhase, Errand, Finding, Job
from .excavator import ABANDONED, Excavator
from .mining import mine, mined_cell, review_attempt
from .moves import STEP, estimate
from .path_following import follow_itinerary, halt, slip, tear_up
from .planning import aim_of, plan_digging
from .standing import cell_under, footing_near
from .unsticking import digs_out, unstick
from .wading import is_adrift, wade
from .walk_or_dig import FAR_TICKS, chase, judge_walk, think_twice

REAIM_TICKS, RETRY_TICKS = 10, 40  # the least age of a search that is begun again: if it succeeded, and if not
MOST_DRIFT = 16  # blocks that the target may move from the goal of an unfinished search
PROGRESS = 2.0  # blocks
UNSTICK_TICKS, SLIP_TICKS, HOPELESS_TICKS = 16, 48, 160


@system(Phase.NAVIGATE, after=plan_digging, before="pass_keys_down", threads=True)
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
        elif digging.phase != ApproachPhase.IDLE:
            _rest(mob)
        digging.protects = digging.last_resort = 0


@kernel
def _rest(mob: Excavator) -> None:
    digging = mob.digging
    digging.phase, digging.errand, digging.searching, digging.stalled = ApproachPhase.IDLE, Errand.NONE, False, 0
    mob.itinerary.anchored = False
    if digging.job == Job.BUILDING:
        digging.job = Job.NONE


@kernel
def start_over(mob: Excavator) -> None:
    """Forget what was learnt on the way to a target."""
    digging, search = mob.digging, mob.replanning
    digging.fruitless, digging.slips, digging.walk_limit, mob.mining.bans, mob.mining.repeats = 0, 0, 0.0, 0, 0
    digging.plans, search.walled_off, search.finding, search.haste = False, False, Finding.NONE, 1
    digging.phase, digging.refusals, mob.itinerary.count, mob.itinerary.next = ApproachPhase.IDLE, 0, 0, 0


@kernel
def _finish(mob: Excavator) -> None:
    """It has reached its target, or given it up."""
    start_over(mob)
    _rest(mob)
    halt(mob)


@kernel
def _pursue(mob: Excavator, target: Body, paused: bool) -> None:
    digging = mob.digging
    if mob.distance_to(target.feet) <= digging.within and digging.job != Job.BUILDING and mob.can_see(target):
        _finish(mob)
        return
    mob.begin_planning()
    if digging.phase == ApproachPhase.IDLE:
        digging.phase, digging.asked_at = ApproachPhase.WALKING, -FAR_TICKS
        halt(mob)
    if digging.errand == Errand.QUESTION and not mob.route.wanted:
        judge_walk(mob, target)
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
    elif digging.phase != ApproachPhase.DIGGING:
        chase(mob, target)
    elif not paused:  # After each block, the planner and the mind have a tick to think again.
        follow_itinerary(mob, target)
        think_twice(mob, target)
    waits = digging.phase != ApproachPhase.DIGGING or mob.itinerary.next >= mob.itinerary.count
    digging.searching = digging.plans and waits and mob.replanning.finding <= Finding.SEARCHING
    _watch_progress(mob, target)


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
        _finish(mob)
    elif digging.stalled == 0 or mob.replanning.walled_off:
        return
    elif digging.stalled % SLIP_TICKS == 0:
        if digging.phase == ApproachPhase.DIGGING:
            slip(mob)
            tear_up(mob)
        elif route.status == Status.STUCK or mob.contact.blocked:
            digging.slips = 1
    elif digging.stalled % UNSTICK_TICKS == 0 and mob.digger.breach:
        unstick(mob, mob.waypoint(route.next) if route.next < route.count else mob.feet)
