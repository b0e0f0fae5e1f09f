"""Attacking from a distance."""

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    Cell,
    Distance,
    EntityType,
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
    written,
)
from mobkit.components import Difficulty
from mobkit.terrain import cell_of, foot_of

from ..common import face_target

REPATH_TICKS, STRAFE_TICKS = 15, 20
SIDESTEP = 2.0


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET], known_as="RangedAttackGoal, RangedBowAttackGoal")
class Shoot(Pursues):
    """Closes to within range of its target, and shoots on the arc that will hit where the target stands."""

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
        if mob.distance_to(target.feet) > self.range or not mob.can_see(target):
            if repaths:
                mob.walk_to(target.feet, self.speed, 1.0)
            return RUNNING
        if not self.strafes:
            mob.stop_walking()
        elif shifts:
            state.is_reversed ^= mob.chance(0.3)
            _strafe(mob, target, -1 if state.is_reversed else 1, self.range / 2, self.speed)
        if state.shoots_in <= 0:
            state.shoots_in, (x, y, z) = self.interval, target.feet
            inaccuracy = self.inaccuracy + self.aim_step * (Difficulty.NORMAL.value - mob.environment.difficulty)
            mob.shoot(self.projectile, Vec(x, y + target.box.height / 2, z), self.launch_speed, max(inaccuracy, 0.0))
        return RUNNING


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
