"""Attacking from a distance."""

from ....components import Difficulty, Task
from ....ecs import kernel
from ....systems import Distance, EntityType, Mob, Pace, Ticks, behaviour, can_see, written
from ....systems.combat.melee import ATTACK, SWING_TICKS
from ....systems.physics.ballistics import aim
from ....terrain import Cell, Vec
from ....terrain.geometry import cell_of, foot_of
from ..bases import Pursues
from ..helpers import can_stand, face_target

REPATH_TICKS, STRAFE_TICKS = 15, 20
SIDESTEP = 2.0
SPREAD = 0.0172275  # for each point of inaccuracy


@behaviour(flags=["move", "look"])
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

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = min(self.interval, 20)  # ticks until it may shoot

    def tick(self, mob: Mob, task: Task) -> bool:
        target = face_target(mob)
        if not target.alive:
            return False
        task.timer -= 1
        repaths = task.ticks % REPATH_TICKS == 0
        shifts = task.ticks % STRAFE_TICKS == 0 if self.strafes else mob.walking
        if not (repaths or shifts or task.timer <= 0):
            return True  # A line of sight is dear, and would change nothing.
        if mob.distance_to(target.feet) > self.range or not can_see(mob, target):
            if repaths:
                mob.walk_to(target.feet, self.speed, 1.0)
            return True
        if not self.strafes:
            mob.stop_walking()
        elif shifts:
            _strafe(mob, task, target, self.range / 2, self.speed)
        if task.timer <= 0:
            task.timer = self.interval
            inaccuracy = self.inaccuracy + self.aim_step * (Difficulty.NORMAL.value - mob.environment.difficulty)
            _loose(mob, target, self.projectile, self.launch_speed, max(inaccuracy, 0.0))
        return True


@kernel
def _strafe(mob: Mob, task: Task, target: Mob, too_near: float, speed: float) -> None:
    """`count` says which way round it goes."""
    task.count ^= mob.chance(0.3)
    here, gap = mob.feet, max(mob.distance_to(target.feet), 1e-6)
    x, z = SIDESTEP * (here.x - target.position.x) / gap, SIDESTEP * (here.z - target.position.z) / gap
    side, back = 1 - 2 * task.count, gap < too_near
    cell = cell_of(Vec(here.x + side * z + back * x, here.y, here.z - side * x + back * z))
    for y in range(cell.y + 1, cell.y - 2, -1):
        if can_stand(mob, Cell(cell.x, y, cell.z), mob.box.width, mob.box.height):
            mob.walk_to(foot_of(Cell(cell.x, y, cell.z)), 0.7 * speed)
            return


@kernel
def _loose(mob: Mob, target: Mob, projectile: int, speed: float, inaccuracy: float) -> None:
    kind, start, (x, y, z) = mob.registry.kinds[projectile], mob.eyes, target.feet
    offset = Vec(x - start.x, y + target.box.height / 2 - start.y, z - start.z)
    reaches, velocity = aim(offset, speed, kind.gravity, kind.keep, kind.order)
    if reaches:
        shot, spread = mob.spawn(kind.name, start), SPREAD * inaccuracy * speed
        shot.owner = mob.id
        shot.velocity_x = velocity.x + spread * (mob.random() - mob.random())
        shot.velocity_y = velocity.y + spread * (mob.random() - mob.random())
        shot.velocity_z = velocity.z + spread * (mob.random() - mob.random())
        mob.show(ATTACK, SWING_TICKS)
