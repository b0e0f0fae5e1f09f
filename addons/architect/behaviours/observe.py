"""Observing a target from afar, peeking from cover, and being seen to ponder."""

import math
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from mobkit import (
    ATTACK_TARGET,
    DONE,
    RUNNING,
    Condition,
    Distance,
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
    mix,
    symbol,
    written,
)
from mobkit.components import FOREVER
from mobkit.terrain import is_clear, length, yaw_of

from ..observation import OBSERVED, STALE, ObserverView

Tally: TypeAlias = Annotated[int, np.int32, Interval(ge=1, le=1_000_000)]

TILT, CHIN = symbol("ponder"), symbol("ponder_chin")

REPATH_TICKS = 20
NOTICED = 60.0  # degrees either side of where a head points
LEAN_DIRECTIONS = 8
LEAN_TICKS = 30  # the longest that it spends on getting a view
SHORT = 0.4  # how far from its goal a walk may end
STILL = 0.025  # blocks a tick


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET], writes=[OBSERVED, STALE])
class Observe(Pursues):
    """Watches its target from a distance, until it has seen enough or is spotted. It then remembers `observed`."""

    near: Distance = 20.0  # it keeps between these
    far: Distance = 30.0
    ticks: Ticks = 200
    speed: Pace = 0.8
    spotted_within: Distance = 20.0  # by a target that sees it and faces it
    stale_edits: Tally = 5  # in a run, after which it remembers `stale`
    stale_range: Distance = 16.0  # from where the target stood

    def tick(self, mob: ObserverView, task: Task) -> Progress:
        target = mob.target
        if not target.alive:
            return DONE
        gap = mob.distance_to(target.feet)
        if task.ticks >= self.ticks or (gap <= self.spotted_within and _is_spotted(mob, target)):
            vigil = mob.vigil
            vigil.x, vigil.y, vigil.z = target.feet
            vigil.range, vigil.edits, vigil.edits_left = self.stale_range, self.stale_edits, self.stale_edits
            mob.remember(OBSERVED)
            mob.forget(STALE)
            return DONE
        mob.look_at(target.eyes)
        if self.near + 1 <= gap <= self.far - 1:
            mob.stop_walking()
        elif task.ticks % REPATH_TICKS == 0 and not mob.walking:
            if gap < self.near:
                mob.back_away(target.feet, self.speed)
            elif gap > self.far and not (task.ticks and mob.is_thwarted):  # It watches from as near as it can get.
                mob.walk_to(target.feet, self.speed, self.near)
        return RUNNING


@kernel
def _is_spotted(mob: Mob, by: Mob) -> bool:
    bearing = yaw_of(mob.position.x - by.position.x, mob.position.z - by.position.z)
    return abs((bearing - by.rotation.head_yaw + 180) % 360 - 180) < NOTICED and by.can_see(mob)


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET])
class Peek(Pursues):
    """Steps out of cover, if a step gives it a view of its target, and stands and stares."""

    ticks: Ticks = 30
    lean: Distance = 2.0  # the farthest that it steps
    speed: Pace = 0.8

    class State:
        stared: Int32 = 0  # ticks

    def start(self, mob: Mob, task: Task, state: State) -> None:
        state.stared = 0
        mob.stop_walking()
        if mob.target.alive and not mob.can_see(mob.target):
            _step_out(mob, mob.target.eyes, self.lean, self.speed)

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        if not mob.target.alive:
            return DONE
        mob.look_at(mob.target.eyes, 20)
        if mob.walking and (task.ticks >= LEAN_TICKS or mob.can_see(mob.target)):
            mob.stop_walking()
        state.stared += not mob.walking
        return state.stared <= self.ticks


@kernel
def _step_out(mob: Mob, sight: Vec, farthest: float, pace: float) -> None:
    for reach in (farthest / 2, farthest):
        for turn in range(LEAN_DIRECTIONS):
            x, z = math.cos(turn * math.tau / LEAN_DIRECTIONS), math.sin(turn * math.tau / LEAN_DIRECTIONS)
            place = mob.walk_straight(reach * x, reach * z)
            eyes = Vec(place.x - SHORT * x, place.y + mob.box.eye_height, place.z - SHORT * z)
            if mob.distance_to(place) > SHORT and is_clear(mob.terrain, eyes, sight):
                mob.walk_to(place, pace)
                return


@behaviour()
class Ponder:
    """Tilts its head when it has stood still a while, and now and then puts a hand to its chin. It is only a pose."""

    during: Condition = written("")  # the stillness counts only while this holds
    tilt_after: Ticks = 6
    chin_after: Ticks = 32
    chin_one_in: Tally = 3
    chin_rest: Ticks = 240  # before it can do so again

    class State:
        still: Int32 = 0  # ticks
        chin_from: Int32 = 0  # the tick from which it may raise its hand

    def tick(self, mob: Mob, task: Task, state: State) -> Progress:
        now, pose = mob.clock.tick, mob.pose
        if not (_is_still(mob) and mob.holds(self.during)):
            _stop_pondering(mob, state)
            return RUNNING
        state.still += 1
        # The roll is a hash, and no draw: the mob's random numbers are left as they were.
        lucky = (mix(0, mob.id) + now) % self.chin_one_in == 0
        due = state.still == self.chin_after and now >= state.chin_from
        if lucky and due and not (mob.equipment.chest or mob.equipment.off_hand):
            state.chin_from = now + self.chin_rest
            mob.show(CHIN, FOREVER)
        elif state.still >= self.tilt_after and (not pose.action or now >= pose.started + pose.ticks):
            mob.show(TILT, FOREVER)
        return RUNNING

    def stop(self, mob: Mob, task: Task, interrupted: bool, state: State) -> None:
        _stop_pondering(mob, state)


@kernel
def _is_still(mob: Mob) -> bool:
    dry = mob.contact.on_ground and mob.contact.water_depth == 0
    return dry and length(mob.velocity.x, 0.0, mob.velocity.z) < STILL * mob.inertia


@kernel
def _stop_pondering(mob: Mob, state: Ponder.State) -> None:
    state.still = 0
    if mob.pose.action in (TILT, CHIN):
        mob.show(0, 0)
