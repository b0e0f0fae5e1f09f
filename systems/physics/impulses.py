"""Minds may not move their own bodies while other minds look at them, so they ask here."""

from ...components.external import External
from ...ecs import Column, Phase, Requests, kernel, request, system
from ...terrain import Vec
from ...terrain.geometry import yaw_of
from ..api.body import Body
from .pushing import Jostling

LEAST_TO_TURN = 0.05  # blocks a tick


@request
class Impulse:
    """Set a body's velocity or, with `teleports`, its position."""

    entity: int = 0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    teleports: bool = False


@kernel
def launch(body: Body, velocity: Vec) -> Impulse:
    """Give a body a velocity before it next moves, and turn it that way."""
    impulse = body.emit(Impulse)
    impulse.entity = body.id
    impulse.x, impulse.y, impulse.z = velocity
    return impulse


@kernel
def teleport(body: Body, place: Vec) -> None:
    launch(body, place).teleports = True


@system(Phase.NAVIGATE)
def apply_impulses(impulses: Requests[Impulse], bodies: Column[Body], jostling: Jostling) -> None:
    for impulse in impulses:
        body = bodies[0].find(impulse.entity)
        if not body.exists or body.contact.carried or body.has(External):
            continue
        position, velocity = body.position, body.velocity
        if impulse.teleports:
            position.x, position.y, position.z = impulse.x, impulse.y, impulse.z
            velocity.x = velocity.y = velocity.z = body.contact.fall_distance = 0.0
            jostling.crowds[body.row] = 0  # It has left those who were pushing it.
        else:
            velocity.x, velocity.y, velocity.z = impulse.x, impulse.y, impulse.z
            if abs(impulse.x) + abs(impulse.z) > LEAST_TO_TURN:
                body.rotation.yaw = yaw_of(impulse.x, impulse.z)
