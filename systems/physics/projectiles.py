"""Projectiles. A tick's path is tested as a line, so nothing is passed through at any speed."""

import math

from ...components import Cloud, Explosive, External, Projectile
from ...ecs import NO_ROW, Column, Phase, Rows, kernel, system
from ...terrain import MISS, Vec, cast_move, hit_box
from ...terrain.geometry import grown, length, point_box, swept, yaw_of
from ..combat.clouds import splash
from ..combat.damage import is_mob
from ..combat.explosions import detonate
from ..combat.line_of_fire import GENEROSITY, PROJECTILE, rides_with
from .boxes import box_count, nth_box, touches
from .collision import is_free
from .motion import Thing, take_steps
from .moving import prepare
from .surroundings import survey
from .travel import travel

STANDOFF = 0.05  # how far short of a block it stops


class Shot(Thing):
    projectile: Projectile


@system(Phase.PHYSICS, before=travel, without=External)
def fly(rows: Rows, shots: Column[Shot]) -> None:
    """They move before all else, while the grid still says where their targets are."""
    for row in rows:
        shot = shots[row]
        if shot.projectile.stuck:
            shot.projectile.stuck = not is_free(shot.terrain, grown(point_box(shot.feet), 0.06, 0.06, 0.06))
        elif not shot.contact.carried:
            prepare(shot)
            take_steps(shot, False)
            _advance(shot)
            if not shot.projectile.stuck:
                take_steps(shot, True)


@kernel
def _advance(shot: Shot) -> None:
    position, velocity, start = shot.position, shot.velocity, shot.feet
    speed = length(velocity.x, velocity.y, velocity.z)
    if speed > 1e-6:
        shot.rotation.yaw = shot.rotation.head_yaw = yaw_of(velocity.x, velocity.z)
        shot.rotation.pitch = -math.degrees(math.atan2(velocity.y, length(velocity.x, 0.0, velocity.z)))
    end = Vec(start.x + velocity.x, start.y + velocity.y, start.z + velocity.z)
    wall = cast_move(shot.terrain, start, Vec(velocity.x, velocity.y, velocity.z))
    fraction, row = _first_victim(shot, start, end, wall)
    share = 1.0 if fraction == MISS else fraction if row != NO_ROW else max(fraction - STANDOFF / max(speed, 1e-6), 0.0)
    position.x, position.y = start.x + velocity.x * share, start.y + velocity.y * share
    position.z = start.z + velocity.z * share
    shot.contact.moving = share * length(velocity.x, 0.0, velocity.z) > 1e-3
    survey(shot)
    if row != NO_ROW:
        _wound(shot, shot.at(row), speed)
    elif fraction != MISS and shot.projectile.sticks:
        shot.projectile.stuck, velocity.x, velocity.y, velocity.z = True, 0.0, 0.0, 0.0
    elif fraction != MISS:
        _burst(shot, NO_ROW)


@kernel
def _first_victim(shot: Shot, start: Vec, end: Vec, nearest: float) -> tuple[float, int]:
    """The first entity on the line that is nearer than `nearest`: how far along, and its row."""
    grid, projectile, victim = shot.grid, shot.projectile, NO_ROW
    path = swept(point_box(start), end.x - start.x, end.y - start.y, end.z - start.z)
    owner = shot.find(projectile.owner)
    projectile.left_owner |= not (owner.exists and touches(owner, grown(path, 1.0, 1.0, 1.0)))
    path = grown(path, GENEROSITY, GENEROSITY, GENEROSITY)
    for near in grid.near(path):
        other = shot.at(near.row)
        spared = other.row == shot.row or (other.row == owner.row and not projectile.left_owner)
        spared |= owner.exists and other.row != owner.row and rides_with(owner, other)
        if other.alive and not (spared or projectile.spent or other.is_immune(PROJECTILE)):
            for number in range(box_count(other)):
                fraction = hit_box(start, end, grown(nth_box(other, number), GENEROSITY, GENEROSITY, GENEROSITY))
                if fraction < nearest:
                    nearest, victim = fraction, other.row
    return nearest, victim


@kernel
def _wound(shot: Shot, victim: Thing, speed: float) -> None:
    projectile, velocity = shot.projectile, shot.velocity
    rate = projectile.damage_per_speed
    if rate and is_mob(shot.find(projectile.owner)):
        rate += projectile.mob_bonus * shot.environment.difficulty
        rate = max(rate + projectile.mob_spread * (shot.random() - shot.random()), 0.0)
    amount = projectile.damage + math.ceil(rate * speed - 1e-9)
    if not shot.has(Cloud):
        hit = victim.hurt(amount, PROJECTILE)
        hit.by, hit.away_x, hit.away_z = projectile.owner, velocity.x, velocity.z
        hit.burn_ticks = max(projectile.burn_ticks, 100 * (shot.burning.ticks_left > 0))
    if projectile.rebounds:
        projectile.spent = True
        velocity.x, velocity.y, velocity.z = -0.01 * velocity.x, -0.1 * velocity.y, -0.01 * velocity.z
    else:
        _burst(shot, victim.row)


@kernel
def _burst(shot: Shot, struck: int) -> None:
    if shot.has(Explosive):
        detonate(shot, shot.feet, shot.projectile.owner)
    if shot.has(Cloud):
        splash(shot, struck)
    shot.remove()
