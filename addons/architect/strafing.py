"""Footwork: a mob steps one way while it faces another."""

import math

from mobkit import Column, Float32, Mob, Phase, Rows, Vec, component, kernel, system
from mobkit.components import External
from mobkit.terrain import turned, yaw_of

TURN = 30.0  # degrees a tick


@component
class Footwork:
    """A step that a mob takes with no route, and without turning its back. The wish lasts one tick."""

    internal = True
    tick: int = -1
    x: Float32 = 0.0  # the direction
    z: Float32 = 0.0
    facing: Float32 = 0.0  # a yaw
    pace: Float32 = 1.0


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
            throttle = 1.0 if mob.navigator.full_throttle else min(mob.current_speed, 1.0)
            angle = math.radians(yaw_of(wish.x, wish.z) - mob.rotation.yaw)
            controls.forward, controls.strafe = throttle * math.cos(angle), -throttle * math.sin(angle)
