"""Follows each mob's routes: whether it gains ground, and how often it comes back to a goal that it has left."""

from ...components import Ending, Status
from ...ecs import cold_kernel, kernel
from ...systems.combat.melee import ATTACK
from ...systems.navigation.search import find_route
from ...terrain import Terrain, Vec, distance
from .trails import AIMS, LONG_AGO, Alarm, AuditedMob, Destination, MobTrail, goal_of, raise_alarm

STUCK_TICKS = 400  # of wanting to go, on one spot
REST_TICKS = 100  # a mob that has not wanted to go for this long begins afresh
ASKING_TICKS = 60  # one with no route still wants to go for this long after it asked
SAME_AIM = 3.0  # blocks
ARRIVED = 1.5  # blocks beyond a route's `within`
AIM_TICKS = 200  # a goal that was left for longer is a new one,
FAILED_AIM_TICKS = 2400  # unless there was no route to it
MOST_RETURNS = 5
AGAIN_TICKS = 1200  # between two alarms about one long trouble
FAILING_TICKS = 400
COSTLY_NODES, MOST_COSTLY = 10_000, 3
MOST_NODES = 30_000  # in one of the auditor's own searches


@kernel
def watch_route(mob: AuditedMob, trail: MobTrail) -> None:
    route = mob.route
    if mob.pose.started == mob.clock.tick and mob.pose.action == ATTACK:
        for number in range(AIMS):  # Whatever it turned to and fro for, it has got its blow or its shot in.
            trail.aims[number].returns = 0
    if route.status == Status.ARRIVED or route.ending == Ending.UNSAFE:  # Waiting out a danger is no folly.
        trail.trying = 0
    elif route.status != Status.IDLE:
        _watch_trying(mob, trail)
    trail.status, trail.was_ordered, trail.ordered = route.status, trail.ordered, route.ordered


@kernel
def _watch_trying(mob: AuditedMob, trail: MobTrail) -> None:
    route, tick = mob.route, mob.clock.tick
    has_ended = route.status != trail.status and route.status == Status.STUCK
    if has_ended or (trail.ordered and not route.ordered and route.status == Status.NO_ROUTE):
        raise_alarm(trail, Alarm.STUCK.value)
    is_asking = not (route.whim or mob.is_escaping) and (mob.walking or tick - route.asked_at < ASKING_TICKS)
    if is_asking:
        _watch_aim(mob, trail)
    elif trail.aims[trail.aim].failing > 1 and trail.aims[trail.aim].tried_at == trail.tried_at:
        trail.trying = 0  # It has just left a goal that it had no route to, and its new route is not to blame.
    if is_asking or route.status == Status.MOVING:
        trail.trying = 1 if tick - trail.tried_at > REST_TICKS else trail.trying + 1
        trail.tried_at = tick
        if trail.trying % AGAIN_TICKS == STUCK_TICKS:
            raise_alarm(trail, Alarm.STUCK.value)


@kernel
def _watch_aim(mob: AuditedMob, trail: MobTrail) -> None:
    route, goal, tick = mob.route, goal_of(mob), mob.clock.tick
    has_turned = not _is_for(trail.aims[trail.aim], goal, tick)
    if has_turned:
        _change_aim(mob, trail)
    aim, gap = trail.aims[trail.aim], mob.distance_to(goal)
    aim.x, aim.y, aim.z, aim.tried_at = goal.x, goal.y, goal.z, tick
    if gap < aim.nearest - 1 or gap <= route.within + ARRIVED:
        aim.nearest, aim.returns = gap, 0
    if has_turned and aim.returns >= MOST_RETURNS and aim.failing == 0 and tick - trail.struck_at > AIM_TICKS:
        raise_alarm(trail, Alarm.DITHERING.value)
    if route.ending == Ending.REACHED:
        aim.failing *= route.wanted
        return
    aim.failing += 1
    if aim.failing % AGAIN_TICKS == FAILING_TICKS:
        raise_alarm(trail, Alarm.FAILING.value)
    if route.searched >= COSTLY_NODES and mob.waypoints.searched_at == tick:
        aim.costly += 1
        if aim.costly >= MOST_COSTLY:
            raise_alarm(trail, Alarm.SEARCHING.value)


@kernel
def _is_for(aim: Destination, goal: Vec, tick: int) -> bool:
    is_recent = tick - aim.tried_at <= (FAILED_AIM_TICKS if aim.failing > ASKING_TICKS else AIM_TICKS)
    return is_recent and distance(goal, Vec(aim.x, aim.y, aim.z)) <= SAME_AIM


@cold_kernel
def _change_aim(mob: AuditedMob, trail: MobTrail) -> None:
    goal, oldest = goal_of(mob), 0
    if trail.aims[trail.aim].failing > 1:
        trail.trying = 0  # It had no route to the last goal, so it has not stood idle by one that it had.
    for number in range(AIMS):
        aim = trail.aims[number]
        if _is_for(aim, goal, mob.clock.tick):
            trail.aim = number
            aim.returns += 1
            return
        if aim.tried_at < trail.aims[oldest].tried_at:
            oldest = number
    trail.aim, aim = oldest, trail.aims[oldest]
    aim.nearest, aim.tried_at, aim.returns, aim.failing, aim.costly = mob.distance_to(goal), LONG_AGO, 0, 0, 0


@kernel
def way_length(mob: AuditedMob, terrain: Terrain, goal: Vec, within: float, reach: float) -> float:
    """The cost of a route for the mob that keeps within `reach` of it, or -1 if there is none."""
    search = mob.search
    search.profile.measure(mob)
    find_route(search, terrain, mob.feet, goal, within, reach, MOST_NODES)
    return search.open_set.nodes[search.last].cost if search.ending == Ending.REACHED else -1.0
