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
from mobkit.components import Difficulty, Mode, Rider
from mobkit.terrain import cast_ray, cell_of, distance, foot_of, is_clear

from ..common import face_target

REPATH_TICKS, STRAFE_TICKS = 15, 20
SIDESTEP = 2.0
HOLDS_FIRE_FOR = memory("holds_fire_for", Holds.ENTITY)
HOLD_TICKS = 3  # before it tries again
TRIES, STRIDE = 6, 1.2  # places that it considers to get a clear line, each this many blocks further off
POINT_BLANK, STANDOFF = 2.5, 0.75  # the nearest that it goes for a clear line: in blocks, and as a share of its range
LONGEST_LEAD = 40  # ticks
KEEP_ACROSS, KEEP_UP = 0.91, 0.98  # the shares of its velocity that the air leaves a body in each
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

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.shoots_in = min(self.interval, 20)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        target = face_target(mob)
        if not target.alive:
            return DONE
        state.shoots_in -= 1
        repaths = task.ticks % REPATH_TICKS == 0
        shifts = task.ticks % STRAFE_TICKS == 0 if self.strafes else mob.walking
        if not (repaths or shifts or state.shoots_in <= 0):
            return RUNNING  # A line of sight is dear, and would change nothing.
        steps_aside = mob.walking and mob.remembers(HOLDS_FIRE_FOR)
        if mob.distance_to(target.feet) > self.range or not mob.can_see(target):
            if repaths and not steps_aside:
                mob.forget(HOLDS_FIRE_FOR)
                mob.note_chase(target)
                mob.walk_to(target.feet, self.speed, 1.0)
            return RUNNING
        if mob.recall(UNREACHABLE_TARGET) == target.id:
            mob.forget(UNREACHABLE_TARGET)
        if not (self.strafes or steps_aside):
            mob.stop_walking()
        elif shifts and not steps_aside:
            state.is_reversed ^= mob.chance(0.3)
            _strafe(mob, target, -1 if state.is_reversed else 1, self.range / 2, self.speed)
        if state.shoots_in <= 0:
            mark = _mark_on(target, mob.eyes, self.launch_speed)
            inaccuracy = self.inaccuracy + self.aim_step * (Difficulty.NORMAL.value - mob.environment.difficulty)
            if mob.shoot(self.projectile, mark, self.launch_speed, max(inaccuracy, 0.0)):
                state.shoots_in = self.interval
                mob.forget(HOLDS_FIRE_FOR)
                return RUNNING
            state.shoots_in, other = HOLD_TICKS, mob.in_line_of_fire(self.projectile, mark, self.launch_speed, mob.feet)
            if other.exists:
                mob.remember(HOLDS_FIRE_FOR, other.id, STRAFE_TICKS)
                if not steps_aside:
                    _step_aside(mob, self, mark, other)
        return RUNNING


@kernel
def _mark_on(target: Mob, start: Vec, speed: float) -> Vec:
    """Its middle. One that has jumped or been thrown cannot dodge, so that is where the shot will find it."""
    (x, y, z), contact = target.feet, target.contact
    across, up, along = target.velocity.x, target.velocity.y, target.velocity.z
    is_borne = contact.on_ground or contact.carried or contact.climbing or contact.water_depth > 0
    is_aloft = up != 0 and not is_borne and target.is_mob and target.navigator.mode != Mode.FLY
    for tick in range(LONGEST_LEAD * is_aloft):
        if tick * speed >= distance(start, Vec(x, y, z)) - target.box.width:
            break
        share = min(cast_ray(target.terrain, Vec(x, y, z), Vec(x + across, y + up, z + along)).fraction, 1.0)
        x, y, z = x + across * share, y + up * share, z + along * share
        if share < 1:
            break
        across, up, along = across * KEEP_ACROSS, (up - target.attributes.gravity) * KEEP_UP, along * KEEP_ACROSS
    return Vec(x, y + target.box.height / 2, z)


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
def _strafe(mob: Mob, target: Mob, side: int, too_near: float, speed: float) -> None:
    here, gap = mob.feet, max(mob.distance_to(target.feet), 1e-6)
    x, z = SIDESTEP * (here.x - target.position.x) / gap, SIDESTEP * (here.z - target.position.z) / gap
    back = gap < too_near
    cell = cell_of(Vec(here.x + side * z + back * x, here.y, here.z - side * x + back * z))
    for y in range(cell.y + 1, cell.y - 2, -1):
        place = foot_of(Cell(cell.x, y, cell.z))
        if mob.can_stand(place):
            mob.walk_to(place, 0.7 * speed)
            return
