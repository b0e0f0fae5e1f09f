"""Chasing a target and hitting it."""

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    UNREACHABLE_TARGET,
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
)
from mobkit.components import Status
from mobkit.terrain import distance

from ..common import face_target

NOTE_TICKS = 8
TOSSED = 2.0  # blocks; one who is further than this above the ground is awaited where it will land


@behaviour(
    flags=["move", "look"], needs=[ATTACK_TARGET], writes=[UNREACHABLE_TARGET], known_as="MeleeAttackGoal, MeleeAttack"
)
class Melee(Pursues):
    """Chases its target and hits it."""

    speed: Pace = 1.0  # at 0 it only hits what is in reach
    interval: Ticks = 20  # between hits

    class State:
        repath_in: Int32 = 0  # ticks until it may search again
        next_hit: Int32 = 0  # the tick from which it may hit again

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.repath_in = 0

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        target = face_target(mob)
        if not target.alive:
            return DONE
        state.repath_in -= 1
        ready = mob.clock.tick >= state.next_hit
        touching = mob.distance_to(target.feet) < (mob.box.width + target.box.width) / 2 + 0.3
        if (ready or touching) and mob.in_reach(target) and mob.can_see(target):
            if ready:
                mob.strike(target)
                state.next_hit = mob.clock.tick + self.interval
            if touching:
                mob.stop_walking()
                return RUNNING
        if task.ticks % NOTE_TICKS == 2:
            mob.note_chase(target)
        if state.repath_in <= 0 and self.speed > 0:
            _chase(mob, state, target, self.speed)
        return RUNNING


@kernel
def _chase(mob: Mob, state: Melee.State, target: Mob, speed: float) -> None:
    """Search again when the target has moved, and less often when it is far away or out of reach."""
    route, goal, gap = mob.route, target.feet, mob.distance_to(target.feet)
    landing = target.landing_place()
    goal = landing if landing.y < goal.y - TOSSED else goal
    moved = distance(goal, Vec(route.x, route.y, route.z))
    # At the back of a queue, a new route would lead only into the same queue.
    if mob.walking and ((route.held_up > 0 and moved < gap / 2) or (moved < 1 and not mob.chance(0.05))):
        return
    failed = route.status == Status.NO_ROUTE or route.status == Status.STUCK
    state.repath_in = mob.between(4, 10) + (10 if gap > 32 else 5 if gap > 16 else 0) + 15 * failed
    # Reach is only sideways, so a flat swimmer must not stop short above or below its prey.
    mob.walk_to(goal, speed, min(0.8, 0.9 * mob.box.height, 0.9 * target.box.height))
