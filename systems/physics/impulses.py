"""Minds may not move their own bodies while other minds look at them, so they ask here."""

from ...components import External, Impulse
from ...ecs import Column, Phase, Requests, system
from ...terrain.geometry import clamp, yaw_of
from ..api.body import Body
from .pushing import Jostling

LEAST_TO_TURN = 0.05  # blocks a tick


@system(Phase.NAVIGATE)
def apply_impulses(impulses: Requests[Impulse], bodies: Column[Body], jostling: Jostling) -> None:
    for impulse in impulses:
        body = bodies[0].find(impulse.entity)
        if not body.exists or body.contact.carried or body.has(External):
            continue
        position, velocity = body.position, body.velocity
        if impulse.teleports:
            terrain, half = body.terrain, body.box.width / 2
            position.x, position.y = clamp(impulse.x, terrain.x0 + half, terrain.x1 - half), impulse.y
            position.z = clamp(impulse.z, terrain.z0 + half, terrain.z1 - half)
            velocity.x = velocity.y = velocity.z = body.contact.fall_distance = 0.0
            jostling.crowds[body.row] = 0  # It has left those who were pushing it.
        else:
            velocity.x, velocity.y, velocity.z = impulse.x, impulse.y, impulse.z
            if abs(impulse.x) + abs(impulse.z) > LEAST_TO_TURN:
                body.rotation.yaw = yaw_of(impulse.x, impulse.z)
