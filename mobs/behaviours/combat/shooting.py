"""Attacking from a distance."""

import math

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    UNREACHABLE_TARGET,
    Cell,
    Distance,
    EntityType,
    Holds,
    Int8,
    Int32,
    Mob,
    Pace,
    Progress,
    Pursues,
    Task,
    Ticks,
    Vec,
    behaviour,
    kernel,
    memory,
    written,
)
from mobkit.components import Difficulty, Rider
from mobkit.terrain import cell_of, distance, foot_of, is_clear

from ..common import face_target

REPATH_TICKS, STRAFE_TICKS, PAUSE_TICKS = 15, 20, 5
SIDESTEP = 2.0
HOLDS_FIRE_FOR = memory("holds_fire_for", Holds.ENTITY)
HOLD_TICKS = 3  # before it tries again
TRIES, STRIDE = 6, 1.2  # places that it considers to get a clear line, each this many blocks further off
POINT_BLANK, STANDOFF = 2.5, 0.75  # the nearest that it goes for a clear line: in blocks, and as a share of its range
MOST_WASTED, STAND_TICKS = 2, 300  # steps aside, after which it stands and waits for a clear line; for up to this long
RESTLESSNESS = 0.25  # the chance that it moves though it has found no clear line


@behaviour(
    flags=["move", "look"],
    needs=[ATTACK_TARGET],
    writes=[HOLDS_FIRE_FOR, UNREACHABLE_TARGET],
    known_as="RangedAttackGoal, RangedBowAttackGoal",
)
class Shoot(Pursues):
    """Closes to within range of its target, and shoots on the arc that will hit where the target stands.

    A target that is in the air is shot at where it will be.
    While someone that it spares is in the line, it remembers `holds_fire_for`, and moves to where the line is clear.
    """

    projectile: EntityType = written("arrow")
    launch_speed: Pace = 1.6  # blocks a tick
    inaccuracy: Distance = 6.0
    aim_step: Distance = 0.0  # its inaccuracy is this much more on easy, and this much less on hard
    range: Distance = 15.0
    interval: Ticks = 60
    speed: Pace = 1.0
    strafes: bool = False  # in range it circles, and backs away within half of it

    class State:
        shoots_in: Int32 = 0  # ticks
        is_reversed: bool = False  # which way round it circles
        has_stepped: bool = False  # aside or round, since it last closed in
        wasted: Int8 = 0  # times since its last shot that it has stepped aside, only to have to close in again

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.shoots_in, state.has_stepped, state.wasted = min(self.interval, 20), False, 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        target = face_target(mob)
        if not target.alive:
            return DONE
        state.shoots_in -= 1
        repaths = task.ticks % REPATH_TICKS == 0
        shifts = mob.walking
        if self.strafes:  # It finishes each sidestep, or a slow one would only sway on the spot.
            shifts = task.ticks % (STRAFE_TICKS if mob.walking else PAUSE_TICKS) == 0
            shifts &= not (state.has_stepped and mob.walking)
        state.wasted -= state.wasted >= MOST_WASTED and task.ticks % STAND_TICKS == 0
        if not (repaths or shifts or state.shoots_in <= 0):
            return RUNNING  # A line of sight is dear, and would change nothing.
        steps_aside = mob.walking and mob.remembers(HOLDS_FIRE_FOR)
        if mob.distance_to(target.feet) > self.range or not mob.can_see(target):
            if repaths and not steps_aside:
                mob.forget(HOLDS_FIRE_FOR)
                mob.note_chase(target)
                mob.walk_to(target.feet, self.speed, 1.0)
                state.wasted, state.has_stepped = min(state.wasted + state.has_stepped, MOST_WASTED), False
            return RUNNING
        if mob.recall(UNREACHABLE_TARGET) == target.id:
            mob.forget(UNREACHABLE_TARGET)
        if not ((self.strafes and state.wasted < MOST_WASTED) or steps_aside):
            mob.stop_walking()
        elif shifts and not steps_aside:
            state.is_reversed ^= mob.chance(0.3)
            state.has_stepped = True
            _strafe(mob, self, -1 if state.is_reversed else 1)
        if state.shoots_in <= 0:
            mark = mob.mark_on(target, self.launch_speed)
            inaccuracy = self.inaccuracy + self.aim_step * (Difficulty.NORMAL.value - mob.environment.difficulty)
            if mob.shoot(self.projectile, mark, self.launch_speed, max(inaccuracy, 0.0)):
                state.shoots_in, state.wasted = self.interval, 0
                mob.forget(HOLDS_FIRE_FOR)
                return RUNNING
            state.shoots_in, other = HOLD_TICKS, mob.in_line_of_fire(self.projectile, mark, self.launch_speed, mob.feet)
            if other.exists:
                mob.remember(HOLDS_FIRE_FOR, other.id, STRAFE_TICKS)
                if not steps_aside and state.wasted < MOST_WASTED:
                    state.has_stepped = True
                    _step_aside(mob, self, mark, other)
        return RUNNING


@kernel
def _step_aside(mob: Mob, shot: Shoot, mark: Vec, other: Mob) -> None:
    """Make for somewhere near that has a clear line, or else spread out.

    Archers who close in stand in each other's way, so it does that only to get past one who is at its target.
    """
    target, fallback, gap = mob.target, mob.feet, mob.distance_to(mob.target.feet)
    is_in_melee = other.kind.name != mob.kind.name and other.distance_to(target.feet) < POINT_BLANK
    least = min(gap - STRIDE / 2, POINT_BLANK if is_in_melee else STANDOFF * shot.range)
    mount = mob.find(mob.get(Rider).vehicle) if mob.has(Rider) else mob
    legs = mount if mount.is_mob else mob
    for attempt in range(1, TRIES + 1):
        angle = math.tau * mob.random()
        place = legs.walk_straight(attempt * STRIDE * math.cos(angle), attempt * STRIDE * math.sin(angle))
        seat = Vec(place.x, place.y + mob.position.y - legs.position.y, place.z)
        eyes, gap = Vec(seat.x, seat.y + mob.box.eye_height, seat.z), distance(seat, target.feet)
        if least <= gap <= shot.range - mob.box.width and is_clear(mob.terrain, eyes, target.eyes):
            if not mob.in_line_of_fire(shot.projectile, mark, shot.launch_speed, seat).exists:
                mob.walk_to(place, shot.speed)
                return
            if (gap < distance(fallback, target.feet)) == is_in_melee:
                fallback = place
    if mob.chance(RESTLESSNESS) and fallback != mob.feet:
        mob.walk_to(fallback, shot.speed)


@kernel
def _strafe(mob: Mob, shot: Shoot, side: int) -> None:
    """Step round its target, and back if that is near, but not out of range or out of sight."""
    here, target = mob.feet, mob.target
    gap = max(mob.distance_to(target.feet), 1e-6)
    x, z = SIDESTEP * (here.x - target.position.x) / gap, SIDESTEP * (here.z - target.position.z) / gap
    back = 1.0 if gap < shot.range / 2 else -0.5 if gap > shot.range - SIDESTEP / 2 else 0.0
    cell = cell_of(Vec(here.x + side * z + back * x, here.y, here.z - side * x + back * z))
    mob.stop_walking()
    for y in range(cell.y + 1, cell.y - 2, -1):
        place = foot_of(Cell(cell.x, y, cell.z))
        if mob.can_stand(place):
            if is_clear(mob.terrain, Vec(place.x, place.y + mob.box.eye_height, place.z), target.eyes):
                mob.wander_to(place, 0.7 * shot.speed)
            return
