"""Going for a target, and throwing off a rider."""

from ...components import Status, Task
from ...ecs import kernel
from ...systems import ATTACK_TARGET, Holds, Mob, Pace, Ticks, behaviour, can_see, memory
from ...systems.conditions.facts import tame
from ...systems.life.calls import Submission
from ...systems.life.melee import in_reach, strike
from ...systems.navigation.wandering import ANYWHERE, wander
from ...systems.physics.riding import Dismount, first_rider
from ...terrain import Vec
from ...terrain.geometry import distance

TEMPER = memory("temper", Holds.NUMBER)
FULL_TEMPER, TEMPER_GAIN = 100, 5


@behaviour(flags=["move", "look"])
class Melee:
    """Chases its target and hits it."""

    speed: Pace = 1.0  # at 0 it only hits what is in reach
    interval: Ticks = 20  # between hits

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.remembers(ATTACK_TARGET) and mob.target.alive

    def start(self, mob: Mob, task: Task) -> None:
        task.timer = 0  # ticks until it may search again

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not target.alive:
            return False
        mob.look_at(target.eyes, 30)
        task.timer -= 1
        if in_reach(mob, target) and can_see(mob, target):
            # `count` is the tick from which it may hit again.
            if mob.clock.tick >= task.count:
                strike(mob, target)
                task.count = mob.clock.tick + self.interval
            if mob.distance_to(target.feet) < (mob.box.width + target.box.width) / 2 + 0.3:
                mob.stop_walking()
                return True
        if task.timer <= 0 and self.speed > 0:
            _chase(mob, task, target, self.speed)
        return True

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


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


@behaviour(flags=["move"])
class Buck:
    """While it is wild, bolts under a player, and then gives in or throws them. Each throw wears it down."""

    speed: Pace = 1.2
    interval: Ticks = 50  # the mean length of a ride

    def can_start(self, mob: Mob, task: Task) -> bool:
        return _resents_its_rider(mob)

    def tick(self, mob: Mob, task: Task) -> bool:
        if not _resents_its_rider(mob):
            return False
        if mob.random() * self.interval >= 1:
            if not mob.walking:
                found, place = wander(mob, 5, 4, ANYWHERE, Vec(0.0, 0.0, 0.0))
                if found:
                    mob.walk_to(place, self.speed)
            return True
        if mob.random() * FULL_TEMPER < mob.recall(TEMPER):
            submission = mob.emit(Submission)
            submission.pet, submission.owner = mob.id, mob.contact.rider
        else:
            mob.remember(TEMPER, mob.recall(TEMPER) + TEMPER_GAIN)
            mob.emit(Dismount).rider = mob.contact.rider
        return False

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()


@kernel
def _resents_its_rider(mob: Mob) -> bool:
    return not tame(mob) and first_rider(mob).exists and first_rider(mob).species.is_player
