"""Leaping at a target, hopping, and long jumps along an arc that is known to be clear."""

import math

from mobkit import (
    ATTACK_TARGET,
    DONE,
    FAILED,
    RUNNING,
    Blocks,
    Cell,
    Chance,
    Distance,
    Int32,
    Mob,
    Pace,
    Planner,
    Progress,
    Radius,
    Span,
    Task,
    Ticks,
    Vec,
    behaviour,
    has_target,
    kernel,
    written,
)
from mobkit.components import Mode
from mobkit.terrain import cell_of, foot_of

from ..common import is_on_ground, nearest_water, toward

TRIES = 12
HESITATION = 4  # ticks
FLOP_RANGE = 8  # within which a stranded swimmer knows where the water is
SHORTEST = 2.0  # blocks
PREFERENCE = 0.5  # the share of jumps for which it looks for the blocks that it prefers


@behaviour(flags=["move", "jump"], needs=[ATTACK_TARGET], known_as="LeapAtTargetGoal")
class Leap:
    """Springs at a target that is a few blocks away."""

    speed: Pace = 0.4  # blocks a tick, as is `up`
    up: Pace = 0.4
    nearest: Distance = 2.0
    furthest: Distance = 4.0
    chance: Chance = 1 / 3  # at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not (has_target(mob) and is_on_ground(mob)):
            return False
        gap = mob.distance_to(mob.target.feet)
        if not self.nearest <= gap <= self.furthest:
            return mob.refuse(
                "its target is {} blocks off, and it leaps from {} to {}", gap, self.nearest, self.furthest
            )
        if mob.navigator.cautious and mob.is_thwarted:
            return mob.refuse("it has no way to its target")
        return mob.chance(self.chance) and mob.lands_safely(_spring(mob, self.speed, self.up))

    def start(self, mob: Mob, task: Task) -> None:
        mob.launch(_spring(mob, self.speed, self.up))

    def tick(self, mob: Mob, task: Task) -> Progress:
        return task.ticks == 0 or _is_airborne(mob)


@kernel
def _spring(mob: Mob, speed: float, up: float) -> Vec:
    goal, old = mob.target.feet, mob.velocity
    x, _, z = toward(mob, Vec(goal.x, mob.position.y, goal.z), speed)
    return Vec(x + 0.2 * old.x, up, z + 0.2 * old.z)


@kernel
def _is_airborne(mob: Mob) -> bool:
    return not (mob.contact.on_ground or mob.contact.water_depth > 0)


@behaviour(flags=["move"], reads=[ATTACK_TARGET], known_as="SlimeKeepOnJumpingGoal")
class Hop:
    """Gets about in hops: at its target if it has one, and otherwise on a heading that changes now and then.

    It takes no hop that would harm it. A swimmer on land hops toward water.
    """

    speed: Pace = 1.0  # its speed attribute times this is the push of a hop, in blocks a tick
    rest: Span = written([10, 29])  # between hops; a third of it when it has a target
    holds_course: Span = written([40, 99])
    walks: bool = False  # it pushes as a walker does, by the square of that speed, and goes on pushing in the air

    class State:
        hops_in: Int32 = 0  # ticks
        turns_at: Int32 = 0  # the tick of its next change of heading
        heading: Int32 = 0  # degrees

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        airborne = _is_airborne(mob)
        if mob.clock.tick >= state.turns_at and not airborne:
            state.turns_at, state.heading = mob.clock.tick + mob.draw(self.holds_course), mob.between(0, 359)
        state.hops_in -= not airborne
        if not (self.walks if airborne else state.hops_in <= 0):
            return RUNNING
        target, here, yaw = mob.target, mob.feet, math.radians(state.heading)
        goal = target.feet if target.alive else Vec(here.x - math.sin(yaw), here.y, here.z + math.cos(yaw))
        if mob.navigator.mode == Mode.SWIM and mob.contact.water_depth == 0:
            found, water = nearest_water(mob, FLOP_RANGE, 3)
            goal = water if found else goal
        push = mob.thrust(self.speed, airborne) if self.walks else self.speed * mob.attributes.speed
        x, _, z = toward(mob, Vec(goal.x, here.y, goal.z), push)
        if airborne:
            onward = Vec(mob.velocity.x + x, mob.velocity.y, mob.velocity.z + z)
            if not target.alive or mob.lands_safely(onward):  # Only a target can draw it off the line that it checked.
                mob.launch(onward)
        elif not _may_hop(mob, Vec(x, mob.attributes.jump_strength, z), mob.thrust(self.speed, True) * self.walks):
            state.turns_at, state.hops_in = 0, HESITATION
        else:
            mob.launch(Vec(x, mob.attributes.jump_strength, z))
            state.hops_in = mob.draw(self.rest) // (3 if target.alive else 1)
        return RUNNING


@kernel
def _may_hop(mob: Mob, velocity: Vec, thrust: float) -> bool:
    """One who pushes toward a target in the air may have to stop that, and must not then come down short in harm."""
    return mob.lands_safely(velocity, thrust) and (not (thrust and mob.target.alive) or mob.lands_safely(velocity))


@behaviour(flags=["move", "jump"], cooldown=100, reads=[ATTACK_TARGET], known_as="LongJumpToRandomPos, LongJump")
class LongJump:
    """Crouches, and jumps to a place that is near it, or that is behind its target."""

    radius: Radius = 4
    height: Radius = 2
    behind_target: bool = False  # from half the radius to all of it behind
    prefers: Blocks = written([])  # to land on
    windup: Ticks = 40
    flight: Span = written([10, 16])  # ticks in the air; the longer, the higher

    class State:
        flight: Int32 = 0  # ticks

    def can_start(self, mob: Planner, task: Task, state: State) -> bool:
        if mob.contact.water_depth > 0:
            return mob.refuse("it is in water")
        if not is_on_ground(mob) or (self.behind_target and not has_target(mob)):
            return False
        state.flight = max(mob.draw(self.flight), 2)
        if self.prefers and mob.random() < PREFERENCE:
            if _choose_perch(mob, task, self.prefers, self.radius, self.height, state.flight):
                return True
        for _ in range(TRIES):
            x, y, z = _behind(mob, mob.target, self.radius) if self.behind_target else _around(mob, self.radius)
            for up in range(self.height, -self.height - 1, -1):
                place = foot_of(Cell(x, y + up, z))
                if mob.can_stand(place) and _choose_landing(mob, task, place, state.flight):
                    return True
        return mob.refuse(
            "none of {} places within {} blocks had a floor, a clear arc and no barrier before it", TRIES, self.radius
        )

    def tick(self, mob: Planner, task: Task, state: State) -> Progress:
        here, flown, goal = mob.feet, task.ticks - self.windup, _top_of(mob, mob.place_of(task))
        if flown < 0:
            mob.look_at(goal, 30)
            return RUNNING if mob.contact.on_ground else FAILED
        if flown == 0 and not _can_jump_to(mob, goal, state.flight):
            return FAILED  # It was pushed, or blocks changed, as it crouched.
        if flown >= state.flight or (flown > 0 and not _is_airborne(mob)):
            mob.launch(Vec(0.0, mob.velocity.y, 0.0))
            return DONE
        # Its speed across is renewed each tick, since the air does not slow a long jump.
        left, up = state.flight - flown, mob.velocity.y if flown else mob.lift_for(goal.y - here.y, state.flight)
        mob.launch(Vec((goal.x - here.x) / left, up, (goal.z - here.z) / left))
        return RUNNING


@kernel
def _around(mob: Mob, radius: int) -> Cell:
    x, y, z = cell_of(mob.feet)
    return Cell(x + mob.between(-radius, radius), y, z + mob.between(-radius, radius))


@kernel
def _behind(mob: Mob, target: Mob, radius: int) -> Cell:
    yaw = math.radians(target.rotation.head_yaw + 90 * (mob.random() - mob.random()))
    gap, (x, y, z) = radius * (1 + mob.random()) / 2, target.feet
    return cell_of(Vec(x + math.sin(yaw) * gap, y, z - math.cos(yaw) * gap))


@kernel
def _choose_perch(mob: Planner, task: Task, blocks: int, radius: int, height: int, flight: int) -> bool:
    """Choose fairly among those of some blocks that it can reach."""
    here, found = cell_of(mob.feet), 0
    for x in range(here.x - radius, here.x + radius + 1):
        for y in range(here.y - height, here.y + height + 1):
            for z in range(here.z - radius, here.z + radius + 1):
                if mob.is_among(mob.terrain.block_at(x, y, z).name, blocks) and mob.random() < 1 / (found + 1):
                    found += _choose_landing(mob, task, foot_of(Cell(x, y, z)), flight)
    return found > 0


@kernel
def _top_of(mob: Mob, place: Vec) -> Vec:
    return Vec(place.x, place.y + mob.terrain.block_around(place).top, place.z)


@kernel
def _choose_landing(mob: Planner, task: Task, place: Vec, flight: int) -> bool:
    goal = _top_of(mob, place)
    if mob.distance_to(goal) < SHORTEST or not _can_jump_to(mob, goal, flight):
        return False
    mob.choose_place(task, place)
    return True


@kernel
def _can_jump_to(mob: Planner, goal: Vec, flight: int) -> bool:
    return mob.can_leap_to(goal, flight) and (mob.navigator.jumps_barriers or _could_walk_to(mob, goal))


@kernel
def _could_walk_to(mob: Planner, goal: Vec) -> bool:
    """With no detour. So a jump crosses no fence, and one that is cut short ends in no chasm."""
    mob.begin_planning()
    place, held = mob.feet, False
    while max(abs(goal.x - place.x), abs(goal.z - place.z)) > 0.5:
        x, z = mob.on_lattice(place.x), mob.on_lattice(place.z)
        across, along = goal.x - x, goal.z - z
        if held and abs(across) + abs(along) <= 1 and goal.y - place.y < 1:
            return True  # A lily pad, which it would swim under and not onto
        east, south = _sign(across), _sign(along)
        first = (x + east, z) if abs(across) > abs(along) else (x, z + south)
        x, z = (x, z + south) if abs(across) > abs(along) else (x + east, z)
        step = mob.try_stride(place, first[0], first[1], held)
        if step.penalty >= 0:
            x, z = first
        elif east and south:
            step = mob.try_stride(place, x, z, held)
        if step.penalty < 0:
            return False
        place, held = Vec(x, step.y, z), step.held
    return abs(place.y - goal.y) < 0.5


@kernel
def _sign(gap: float) -> float:
    return 1.0 if gap > 0.5 else -1.0 if gap < -0.5 else 0.0
