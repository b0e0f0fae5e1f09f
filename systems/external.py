"""Follows the entities that the user's game moves. Every system that moves or turns a body leaves them out."""

import math

from ..components.external import External, Shoved
from ..ecs import Column, InputError, Phase, Rows, system
from ..terrain import MAX_COORDINATE, Box, length
from .api.body import Body
from .physics.collision import is_free
from .physics.surroundings import is_surveyed, survey

TELEPORT = 16.0  # blocks; a longer move in one tick gives no velocity, and is not drawn as a move
SOLE = 0.05  # it stands on a block that is this near under its feet; another engine's floor is never exact


@system(Phase.INPUT, threads=True)
def track_externals(rows: Rows, bodies: Column[Body], externals: Column[External]) -> None:
    """Work out what physics would have known: how fast each one goes, and what it stands on and in."""
    for row in rows:
        body, last = bodies[row], externals[row]
        (x, y, z), velocity, contact = body.feet, body.velocity, body.contact
        if not abs(x) + abs(y) + abs(z) <= 3 * MAX_COORDINATE:
            raise InputError("an external entity has a position that is NaN, infinite or huge")
        walked = last.tracked and length(x - last.x, y - last.y, z - last.z) <= TELEPORT
        velocity.x, velocity.y, velocity.z = (x - last.x, y - last.y, z - last.z) if walked else (0.0, 0.0, 0.0)
        last.step_x, last.step_y, last.step_z = velocity.x, velocity.y, velocity.z
        last.tracked, last.x, last.y, last.z = True, x, y, z
        contact.moving = velocity.x**2 + velocity.z**2 > 1e-6
        if not is_surveyed(body):
            box, inside = body.bounds, body.terrain.has_column(math.floor(x), math.floor(z))
            soles = Box(box.x0, y - SOLE, box.z0, box.x1, y + SOLE, box.z1)
            contact.on_ground = inside and not is_free(body.terrain, soles)
            survey(body)
            contact.buried = False  # Walls are its game's business, and so is the land beyond our terrain.


@system(Phase.LIFE)
def report_shoves(rows: Rows, bodies: Column[Body], externals: Column[External]) -> None:
    """Hand the game whatever has been done to a velocity in this tick, to apply or to ignore."""
    for row in rows:
        body, last = bodies[row], externals[row]
        x, y, z = body.velocity.x - last.step_x, body.velocity.y - last.step_y, body.velocity.z - last.step_z
        if last.tracked and (x or y or z):
            shove = body.emit(Shoved)
            shove.entity, shove.x, shove.y, shove.z = body.id, x, y, z
