"""Following an itinerary. Ordinary navigation walks each stretch of it, and the mob works where one ends."""

from mobkit import Body, Cell, kernel
from mobkit.components import Ending, Status
from mobkit.terrain import distance

from .candidates import begin_choice, choose_unplanned, propose
from .components import Errand, Finding, Intent, Job, Passage
from .dstar import goal_of
from .excavator import Excavator
from .mining import blacklist
from .moves import edge_between
from .standing import HELD, Stance, footing_near, is_real, stance_at
from .work_step import hiding_wall, hold_place, work

LEG = 8  # the most cells in one stretch
HANDOVER = 2.0  # it takes up the next stretch this far from the end of one, and so keeps its speed
JOSTLE = 1.2  # how far from its place it can be pushed, and go on mining
SLIPS = 3  # failed stretches before it avoids the cell


@kernel
def is_settled(body: Body) -> bool:
    """Whether it is anywhere but in mid-air."""
    contact = body.contact
    return contact.on_ground or contact.water_depth > 0 or contact.lava_depth > 0 or contact.climbing


@kernel
def drop_anchor(mob: Excavator) -> None:
    """Plan from where the mob now is. If that is on its itinerary, it carries on from there."""
    itinerary, cell = mob.itinerary, footing_near(mob, mob.feet, mob.contact.on_ground)
    itinerary.x, itinerary.y, itinerary.z = cell
    itinerary.anchored = True
    for index in range(itinerary.count):
        if mob.stop_cell(index) == cell:
            itinerary.next = index + 1
            return
    tear_up(mob)


@kernel
def tear_up(mob: Excavator) -> None:
    """Throw the itinerary away. A search that has been kept gives another."""
    search = mob.replanning
    mob.itinerary.count = mob.itinerary.next = 0
    if search.finding == Finding.FOUND:
        search.finding = Finding.SEARCHING if search.newest else Finding.NONE


@kernel
def halt(mob: Excavator) -> None:
    mob.stand_still()
    mob.digging.errand = Errand.NONE


@kernel
def slip(mob: Excavator) -> None:
    """A stretch or a piece of work came to nothing. It tries again in short steps, and then some other way."""
    digging, itinerary = mob.digging, mob.itinerary
    digging.slips += 1
    if digging.slips >= SLIPS:
        there = _is_at(mob, stance_at(mob, mob.anchor)) and itinerary.next < itinerary.count
        blacklist(mob, mob.stop_cell(itinerary.next) if there else mob.anchor)
        digging.slips = 1
    itinerary.anchored = False
    halt(mob)


@kernel
def follow_itinerary(mob: Excavator, target: Body) -> None:
    itinerary, start = mob.itinerary, stance_at(mob, mob.anchor)
    if not (itinerary.anchored and is_real(start)):
        # It has built where it stood, or mined its floor, or someone else has.
        halt(mob)
        if is_settled(mob):
            drop_anchor(mob)
        elif _is_over(mob, start):
            hold_place(mob, start)
        return
    if itinerary.next >= itinerary.count:
        if _reach(mob, start):
            hold_place(mob, start)
            _run_out(mob, target)
        return
    end = stance_at(mob, mob.stop_cell(itinerary.next))
    passage = edge_between(mob, start, end).passage
    if passage == Passage.UNREACHABLE:
        tear_up(mob)
    elif passage == Passage.WALK:
        near = distance(mob.feet, start.feet) < HANDOVER and abs(mob.position.y - start.feet.y) < 0.7
        if _is_at(mob, start) or (near and mob.digging.slips == 0):
            start = _extend(mob, start)
        _reach(mob, start)
    elif (mob.digging.job == Job.MINING and mob.distance_to(start.feet) < JOSTLE) or _reach(mob, start):
        work(mob, target, start, end, passage)


@kernel
def _extend(mob: Excavator, start: Stance) -> Stance:
    """Move the anchor on over the cells that can be walked."""
    itinerary = mob.itinerary
    for _ in range(min(1 if mob.digging.slips else LEG, itinerary.count - itinerary.next)):
        end = stance_at(mob, mob.stop_cell(itinerary.next))
        if not is_real(end) or edge_between(mob, start, end).passage != Passage.WALK:
            break
        start, itinerary.next = end, itinerary.next + 1
    itinerary.x, itinerary.y, itinerary.z = start.cell
    if mob.digging.errand == Errand.LEG:
        mob.digging.errand = Errand.NONE
    return start


@kernel
def _reach(mob: Excavator, stance: Stance) -> bool:
    """Walk to the anchor, and say whether the mob is there."""
    digging, route = mob.digging, mob.route
    if _is_at(mob, stance):
        if digging.errand != Errand.QUESTION:
            halt(mob)
        return True
    if digging.job == Job.BUILDING:
        digging.job = Job.NONE
    if digging.errand == Errand.QUESTION or (digging.errand == Errand.LEG and route.wanted):
        return False
    if digging.errand == Errand.LEG and (route.status == Status.NO_ROUTE or route.status == Status.STUCK):
        slip(mob)
    elif digging.errand != Errand.LEG or not mob.walking:
        route.ending = Ending.REACHED  # A failure to get to the target says nothing about this.
        mob.walk_to(stance.feet, digging.pace)
        digging.errand = Errand.LEG
    return False


@kernel
def _is_over(mob: Excavator, stance: Stance) -> bool:
    return max(abs(mob.position.x - stance.feet.x), abs(mob.position.z - stance.feet.z)) < 0.45


@kernel
def _is_at(mob: Excavator, stance: Stance) -> bool:
    rise = mob.position.y - stance.feet.y
    return _is_over(mob, stance) and (-0.6 if stance.support == HELD else -0.05) < rise < 1.3


@kernel
def _run_out(mob: Excavator, target: Body) -> None:
    """At the end of an itinerary: either there is more to plan, or the target is just behind something."""
    search = mob.replanning
    if search.finding != Finding.FOUND or search.fresh:
        return
    if mob.anchor != goal_of(mob):
        tear_up(mob)
    elif mob.digger.breach and mob.digging.stalled % 16 == 8:
        hidden, wall = hiding_wall(mob, target)
        if hidden and wall != Cell(mob.anchor.x, mob.anchor.y - 1, mob.anchor.z) and not search.walled_off:
            begin_choice(mob)
            propose(mob, wall, Intent.CONTACT_BREACH, True)
            choose_unplanned(mob)
