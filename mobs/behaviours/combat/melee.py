"""Chasing a target and hitting it."""

from ....components import Status, Task
from ....ecs import kernel
from ....systems import Mob, Pace, Ticks, behaviour, can_see
from ....systems.combat.melee import in_reach, strike
from ....terrain import Vec
from ....terrain.geometry import distance
from ..bases import Pursues
from ..helpers import face_target


@behaviour(flags=["move", "look"])
class Melee(Pursues):
    """Chases its target and hits it."""

    speed: Pace = 1.0  # at 0 it only hits what is in reach
    interval: Ticks = 20  # between hits

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # ticks until it may search again

    def tick(self, mob: Mob, task: Task) -> bool:
        target = face_target(mob)
        if not target.alive:
            return False
        task.timer -= 1
        ready = mob.clock.tick >= task.count  # `count` is the tick from which it may hit again
        touching = mob.distance_to(target.feet) < (mob.box.width + target.box.width) / 2 + 0.3
        if (ready or touching) and in_reach(mob, target) and can_see(mob, target):
            if ready:
                strike(mob, target)
                task.count = mob.clock.tick + self.interval
            if touching:
                mob.stop_walking()
                return True
        if task.timer <= 0 and self.speed > 0:
            _chase(mob, task, target, self.speed)
        return True


@kernel
def _chase(mob: Mob, task: Task, target: Mob, speed: float) -> None:
    """Search again when the target has moved, and less often when it is far away or out of reach."""
    route, goal, gap = mob.route, target.feet, mob.distance_to(target.feet)
    if mob.walking and distance(goal, Vec(route.x, route.y, route.z)) < 1 and not mob.chance(0.05):
        return
    failed = route.status == Status.NO_ROUTE or route.status == Status.STUCK
    task.timer = mob.between(4, 10) + (10 if gap > 32 else 5 if gap > 16 else 0) + 15 * failed
    # Reach is only sideways, so a flat swimmer must not stop short above or below its prey.
    mob.walk_to(goal, speed, min(0.8, 0.9 * mob.box.height, 0.9 * target.box.height))
