"""Footwork: a mob steps one way while it faces another."""

import math

from ...components import External
from ...ecs import Column, Phase, Rows, kernel, system
from ...systems.api.mob import Mob
from ...systems.physics.travel import speed_of
from ...terrain import Vec
from ...terrain.geometry import turned, yaw_of
from .components import Footwork

TURN = 30.0  # degrees a tick


class StrafeView(Mob):
    footwork: Footwork


@kernel
def step(mob: StrafeView, x: float, z: float, facing: Vec, pace: float) -> None:
    """Move in a direction for this tick, turned toward a point."""
    wish = mob.footwork
    wish.tick, wish.x, wish.z, wish.pace = mob.clock.tick, x, z, pace
    wish.facing = yaw_of(facing.x - mob.position.x, facing.z - mob.position.z)


@system(Phase.NAVIGATE, after="follow_routes", before="apply_impulses", threads=True, without=External)
def take_steps(rows: Rows, mobs: Column[StrafeView]) -> None:
    """Turn footwork into held keys."""
    for row in rows:
        mob = mobs[row]
        wish, controls = mob.footwork, mob.controls
        if wish.tick == mob.clock.tick and not (controls.driven or mob.walking):
            mob.rotation.yaw, controls.pace = turned(mob.rotation.yaw, wish.facing, TURN), wish.pace
            throttle = 1.0 if mob.navigator.full_throttle else min(speed_of(mob), 1.0)
            angle = math.radians(yaw_of(wish.x, wish.z) - mob.rotation.yaw)
            controls.forward, controls.strafe = throttle * math.cos(angle), -throttle * math.sin(angle)
