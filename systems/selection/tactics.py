"""The systems behind footwork, and behind what a mob has observed going stale."""

import math

from ...components import BlockChanged, External
from ...components.tactics import Footwork, Vigil
from ...ecs import Column, Events, Phase, Rows, kernel, system
from ...terrain import Vec
from ...terrain.geometry import distance, turned, yaw_of
from ..memories import Holds, memory
from ..mob import Mob
from ..navigation.following import follow_routes
from ..physics.travel import speed_of

OBSERVED = memory("observed", Holds.FLAG)
STALE = memory("stale", Holds.FLAG)

TURN = 30.0  # degrees a tick
RUN_TICKS = 60  # edits that are no further apart than this make a run


class Fencer(Mob):
    footwork: Footwork


class Observer(Mob):
    vigil: Vigil


@kernel
def step(mob: Fencer, x: float, z: float, facing: Vec, pace: float) -> None:
    """Move in a direction for this tick, turned toward a point."""
    wish = mob.footwork
    wish.tick, wish.x, wish.z, wish.pace = mob.clock.tick, x, z, pace
    wish.facing = yaw_of(facing.x - mob.position.x, facing.z - mob.position.z)


@system(Phase.NAVIGATE, after=follow_routes, threads=True, without=External)
def take_steps(rows: Rows, mobs: Column[Fencer]) -> None:
    """Turn footwork into held keys."""
    for row in rows:
        mob = mobs[row]
        wish, controls = mob.footwork, mob.controls
        if wish.tick == mob.clock.tick and not (controls.driven or mob.walking):
            mob.rotation.yaw, controls.pace = turned(mob.rotation.yaw, wish.facing, TURN), wish.pace
            throttle = 1.0 if mob.navigator.full_throttle else min(speed_of(mob), 1.0)
            angle = math.radians(yaw_of(wish.x, wish.z) - mob.rotation.yaw)
            controls.forward, controls.strafe = throttle * math.cos(angle), -throttle * math.sin(angle)


@system(Phase.SENSE, threads=True)
def notice_building(rows: Rows, mobs: Column[Observer], changes: Events[BlockChanged]) -> None:
    """A run of edits near the spot that a mob has observed makes that observation stale."""
    for row in rows if len(changes) else rows[:0]:
        mob = mobs[row]
        vigil = mob.vigil
        for change in changes:
            cell = Vec(change.x + 0.5, change.y + 0.5, change.z + 0.5)
            if distance(cell, Vec(vigil.x, vigil.y, vigil.z)) < vigil.range and mob.remembers(OBSERVED):
                if mob.clock.tick - vigil.edited_at > RUN_TICKS:
                    vigil.edits_left = vigil.edits
                vigil.edits_left, vigil.edited_at = max(vigil.edits_left - 1, 0), mob.clock.tick
                if vigil.edits_left == 0:
                    mob.remember(STALE)
