"""Moves what is neither alive nor shot: items, falling blocks, TNT, boats and minecarts."""

import math

from ...components import Cart, External, Projectile
from ...ecs import Column, Phase, Rows, kernel, system
from ...terrain import Vec
from ...terrain.geometry import DOWN, FACE_X, FACE_Y, FACE_Z, UP, cell_of
from .motion import Thing, take_steps
from .moving import move, prepare, rest_if_settled
from .rails import follow_rail
from .surroundings import is_surveyed, survey
from .travel import travel

_LEAST_SPEED = 1e-4  # on the ground
_SQUEEZE = 0.15  # blocks a tick


@system(Phase.PHYSICS, after=travel, threads=True, without=External)
def move_things(rows: Rows, things: Column[Thing]) -> None:
    for row in rows:
        thing = things[row]
        velocity, contact = thing.velocity, thing.contact
        still = velocity.x == 0 and velocity.z == 0 and velocity.y == thing.footing.resting_fall <= 0
        if (still and is_surveyed(thing)) or contact.carried or thing.has(Projectile):
            continue
        start, fall = thing.feet, velocity.y
        prepare(thing)
        if contact.buried and not (thing.box.obstructs or thing.box.ghost):
            _squeeze_out(thing)
        elif not (thing.has(Cart) and follow_rail(thing)):
            take_steps(thing, False)
            move(thing, 0.0)
            take_steps(thing, True)
            if contact.on_ground and abs(velocity.x) + abs(velocity.z) < _LEAST_SPEED:
                velocity.x = velocity.z = 0.0
            rest_if_settled(thing, start, fall)


@kernel
def _squeeze_out(thing: Thing) -> None:
    """Slip out of a block by the nearest open face, or else upward."""
    position, velocity = thing.position, thing.velocity
    middle = Vec(position.x, position.y + thing.box.height / 2, position.z)
    x, y, z = cell_of(middle)
    way, nearest = UP, math.inf
    if thing.terrain.block_at(x, y, z).box_count == 0:
        # Only its edge is caught, so the middle of its own cell is free.
        position.x, position.y, position.z = x + 0.5, max(position.y, float(y)) + 0.05, z + 0.5
    else:
        for face in range(6):
            offset = (middle.x - x - 0.5) * FACE_X[face] + (middle.y - y - 0.5) * FACE_Y[face]
            gap = 0.5 - offset - (middle.z - z - 0.5) * FACE_Z[face]
            beyond = thing.terrain.block_at(x + FACE_X[face], y + FACE_Y[face], z + FACE_Z[face])
            if face != DOWN and gap < nearest and not beyond.box_count:
                way, nearest = face, gap
        velocity.x, velocity.y, velocity.z = FACE_X[way] * _SQUEEZE, FACE_Y[way] * _SQUEEZE, FACE_Z[way] * _SQUEEZE
        position.x, position.y, position.z = position.x + velocity.x, position.y + velocity.y, position.z + velocity.z
    thing.contact.on_ground = False
    survey(thing)
