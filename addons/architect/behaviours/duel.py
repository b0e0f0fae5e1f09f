"""Fighting with footwork."""

import math

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    Distance,
    Holds,
    Int32,
    Mob,
    Pace,
    Progress,
    Pursues,
    Span,
    Task,
    Ticks,
    Vec,
    behaviour,
    kernel,
    memory,
    written,
)
from mobkit.components import Status
from mobkit.terrain import distance, length

from ..combat_sensors import OUT_OF_REACH
from ..strafing import StrafeView, step

BACKING_OFF = memory("backing_off", Holds.FLAG)
CIRCLING = memory("circling", Holds.NUMBER)  # which way round: 1 or -1

REPATH_TICKS = 5
RETRY_TICKS = 60  # before it tries again for one that it found no way to
LOOK_AHEAD = 1.0  # of its footwork, for a wall or a drop
SLIPPERY = 0.7


@behaviour(
    flags=["move", "look"], sensors=["melee_range"], needs=[ATTACK_TARGET], writes=[BACKING_OFF, CIRCLING, OUT_OF_REACH]
)
class Duel(Pursues):
    """Hits its target, backs off, and circles it until it can hit again. It ends if it finds no way there."""

    reach: Distance = 2.8  # from feet to feet
    interval: Ticks = 20  # between hits
    speed: Pace = 1.0
    backs_off: Span = written([6, 9])  # ticks
    reverses: Span = written([30, 59])  # ticks between changes of direction

    class State:
        reverses_at: Int32 = 0  # both are ticks
        next_hit: Int32 = 0

    def start(self, mob: StrafeView, task: Task, state: State) -> None:
        state.reverses_at = 0
        mob.stop_walking()

    def tick(self, mob: StrafeView, task: Task, state: State) -> Progress:
        target, now = mob.target, mob.clock.tick
        if not target.alive:
            return DONE
        mob.look_at(target.eyes, 30)
        gap = mob.distance_to(target.feet)
        in_reach = gap < self.reach and mob.can_see(target)
        if in_reach and now >= state.next_hit:
            mob.strike(target)
            state.next_hit = now + self.interval
            mob.remember(BACKING_OFF, 1.0, mob.draw(self.backs_off))
        if now >= state.reverses_at:
            state.reverses_at = now + mob.draw(self.reverses)
            mob.remember(CIRCLING, -mob.recall(CIRCLING) if mob.remembers(CIRCLING) else 2 * mob.between(0, 1) - 1)
        if mob.remembers(BACKING_OFF):
            _sidle(mob, target, -1.0, 0.0, 0.8 * self.speed)
        elif in_reach:
            _sidle(mob, target, gap / self.reach - 0.7, mob.recall(CIRCLING), 0.8 * self.speed)
        else:
            return _close_in(mob, task, target, self.speed)
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        mob.stop_walking()
        mob.forget(CIRCLING)


@kernel
def _sidle(mob: StrafeView, target: Mob, toward: float, aside: float, pace: float) -> None:
    """Step toward the target and round it, but only onto level ground on which it can stop."""
    mob.stop_walking()
    here = mob.feet
    angle = math.atan2(target.position.z - here.z, target.position.x - here.x) + math.atan2(aside, toward)
    x, z = LOOK_AHEAD * math.cos(angle), LOOK_AHEAD * math.sin(angle)
    end = mob.walk_straight(x, z)
    level = length(end.x - here.x - x, 0.0, end.z - here.z - z) < 0.01 and abs(end.y - here.y) < 0.6
    if level and mob.contact.on_ground and mob.ground_block.slipperiness < SLIPPERY:
        step(mob, x, z, target.feet, pace)


@kernel
def _close_in(mob: StrafeView, task: Task, target: Mob, pace: float) -> bool:
    route = mob.route
    moved = distance(target.feet, Vec(route.x, route.y, route.z)) > 0.5
    if task.ticks and not (moved or mob.walking) and route.status in (Status.NO_ROUTE, Status.STUCK):
        mob.remember(OUT_OF_REACH, 1.0, RETRY_TICKS)
        return False
    if not mob.walking or (moved and task.ticks % REPATH_TICKS == 0):
        mob.walk_to(target.feet, pace, 1.0)
    return True
