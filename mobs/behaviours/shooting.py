"""Attacking from a distance."""

from ...components import Task
from ...ecs import kernel
from ...systems import Distance, EntityType, Mob, Pace, Ticks, behaviour, can_see, written
from ...systems.life.melee import ATTACK, SWING_TICKS
from ...systems.physics.ballistics import aim
from ...terrain import Vec

REPATH_TICKS = 15
_SPREAD = 0.0172275  # for each point of inaccuracy


@behaviour(flags=["move", "look"])
class Shoot:
    """Closes to within range of its target, and shoots on the arc that will hit where the target stands."""

    projectile: EntityType = written("arrow")
    launch_speed: Pace = 1.6  # blocks a tick
    inaccuracy: Distance = 6.0
    range: Distance = 15.0
    interval: Ticks = 60
    speed: Pace = 1.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.target.alive

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = min(self.interval, 20)

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not target.alive:
            return False
        mob.look_at(target.eyes, 30)
        task.timer -= 1
        if mob.distance_to(target.feet) > self.range or not can_see(mob, target):
            if task.ticks % REPATH_TICKS == 0:
                mob.walk_to(target.feet, self.speed, 1.0)
            return True
        mob.stop_walking()
        if task.timer <= 0:
            task.timer = self.interval
            _loose(mob, target, self.projectile, self.launch_speed, self.inaccuracy)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _loose(mob: Mob, target: Mob, projectile: int, speed: float, inaccuracy: float) -> None:
    kind, start, (x, y, z) = mob.bestiary.kinds[projectile], mob.eyes, target.feet
    offset = Vec(x - start.x, y + target.box.height / 2 - start.y, z - start.z)
    reaches, velocity = aim(offset, speed, kind.gravity, kind.keep, kind.order)
    if reaches:
        shot, spread = mob.spawn(kind.name, start), _SPREAD * inaccuracy * speed
        shot.owner = mob.id
        shot.velocity_x = velocity.x + spread * (mob.random() - mob.random())
        shot.velocity_y = velocity.y + spread * (mob.random() - mob.random())
        shot.velocity_z = velocity.z + spread * (mob.random() - mob.random())
        mob.show(ATTACK, SWING_TICKS)
