"""One move of any body that collides: the collision, the landing, and what the blocks that it meets do to it."""

import math

from ...components import Attributes, Controls, Health
from ...components.body import MAX_SPEED
from ...ecs import InputError, cold_kernel, kernel, symbol
from ...terrain import LAVA, MAX_COORDINATE, WATER, Block, Vec
from ...terrain.geometry import cells_of, clamp, grown
from ..body import Body
from .collision import collide
from .currents import drift
from .surroundings import SKIN, block_of, floor_of, ground_of, is_surveyed, survey

FALL, VOID = symbol("fall"), symbol("void")
VOID_DEPTH = 64  # below the terrain
CEILING = 1_000_000  # above it, where the void is too
JUMP_BOOST = symbol("jump_boost")
_GRAIN = 2.0**30  # a landing is rounded to this many parts of a block, so that feet stand exactly on the floor


@kernel
def prepare(body: Body) -> None:
    """Begin a body's tick: refuse nonsense, look round if anything has changed, and let currents act."""
    position, velocity, contact = body.position, body.velocity, body.contact
    if not abs(velocity.x) + abs(velocity.y) + abs(velocity.z) <= 4 * MAX_SPEED:
        raise InputError("a system gave an entity a velocity that is NaN, infinite or huge")
    if not is_surveyed(body):
        if not abs(position.x) + abs(position.y) + abs(position.z) <= 3 * MAX_COORDINATE:
            raise InputError("a system gave an entity a position that is NaN, infinite or huge")
        survey(body)
    if not body.terrain.y0 - VOID_DEPTH <= position.y <= body.terrain.y1 + CEILING:
        if body.has(Attributes) and abs(position.y) < MAX_COORDINATE:
            body.hurt(4.0, VOID)
        else:
            body.remove()
    if contact.water_depth > 0:
        contact.fall_distance = 0.0
        drift(body, WATER)
    if contact.lava_depth > 0:
        contact.fall_distance /= 2
        drift(body, LAVA)


@kernel
def move(body: Body, step_height: float) -> None:
    """Move a body by its velocity."""
    position, velocity, contact = body.position, body.velocity, body.contact
    wanted = Vec(velocity.x, velocity.y, velocity.z)
    if contact.sticky_across:
        wanted = Vec(wanted.x * contact.sticky_across, wanted.y * contact.sticky_up, wanted.z * contact.sticky_across)
        velocity.x = velocity.y = velocity.z = contact.sticky_across = contact.sticky_up = 0.0
    made = _stay_inside(body, wanted) if body.box.ghost else collide(body, body.bounds, wanted, step_height)
    stopped_x, stopped_z = abs(made.x - wanted.x) > 1e-7, abs(made.z - wanted.z) > 1e-7
    stopped_y = abs(made.y - wanted.y) > 1e-7
    contact.blocked, contact.on_ground = stopped_x or stopped_z, stopped_y and wanted.y < 0
    contact.landed_from = 0.0
    contact.moving = made.x**2 + made.z**2 > 1e-6
    position.x, position.y, position.z = position.x + made.x, position.y + made.y, position.z + made.z
    if contact.on_ground:
        position.y = math.floor(position.y * _GRAIN + 0.5) / _GRAIN
    survey(body)
    if body.box.ghost:
        return
    if contact.water_depth > 0:
        contact.fall_distance = 0.0
    if contact.on_ground:
        _land(body)
    elif made.y < 0:
        contact.fall_distance -= made.y
    if stopped_y:
        velocity.y *= -_bounce(body) if contact.on_ground and velocity.y < 0 else 0.0
    slowing = _slowing(body)
    velocity.x, velocity.z = 0.0 if stopped_x else velocity.x, 0.0 if stopped_z else velocity.z
    if contact.entangled:
        _touch_blocks(body, abs(made.x) >= 0.003 or abs(made.z) >= 0.003)
    velocity.x, velocity.z = velocity.x * slowing, velocity.z * slowing


@kernel
def rest_if_settled(body: Body, start: Vec, fall: float) -> None:
    """If a whole tick has changed nothing, and only plain blocks bear and touch the body, the next will not either."""
    contact, floor = body.contact, floor_of(body)
    if contact.on_ground and body.velocity.y == fall and body.feet == start and not contact.entangled:
        if (
            floor.plain
            and floor.box_count
            and (start.y == math.floor(start.y - 0.2) + floor.top or not body.grid.solids)
        ):
            body.footing.resting_fall = fall


@kernel
def _stay_inside(body: Body, wanted: Vec) -> Vec:
    """The terrain's sides stop even what passes through blocks."""
    terrain, box = body.terrain, body.bounds
    x = clamp(wanted.x, min(terrain.x0 - box.x0, 0.0), max(terrain.x1 - box.x1, 0.0))
    return Vec(x, wanted.y, clamp(wanted.z, min(terrain.z0 - box.z0, 0.0), max(terrain.z1 - box.z1, 0.0)))


@kernel
def _is_sneaking(body: Body) -> bool:
    return body.has(Controls) and body.get(Controls).sneak


@kernel
def _bounce(body: Body) -> float:
    bounce = floor_of(body).bounce
    return 0.0 if not bounce or _is_sneaking(body) else bounce if body.has(Attributes) else bounce * 0.8


@kernel
def _slowing(body: Body) -> float:
    """The share of its velocity across that the blocks underfoot leave a body."""
    feet = block_of(body)
    share = feet.speed_factor if feet.speed_factor != 1 or feet.fluid == WATER else ground_of(body).speed_factor
    if body.contact.on_ground and floor_of(body).slimy and abs(body.velocity.y) < 0.1 and not _is_sneaking(body):
        share *= 0.4 + 0.2 * abs(body.velocity.y)
    return share


@kernel
def _land(body: Body) -> None:
    contact, floor = body.contact, floor_of(body)
    if contact.fall_distance > 0:
        factor = 1.0 if floor.slimy and _is_sneaking(body) else floor.fall_factor
        hurt_by_fall(body, contact.fall_distance * floor.fall_cushion, factor)
        contact.landed_from, contact.fall_distance = contact.fall_distance * floor.fall_cushion, 0.0
    if floor.harms_underfoot and body.has(Attributes) and not _is_sneaking(body):
        body.hurt(floor.harm, floor.harm_cause)


@kernel
def hurt_by_fall(body: Body, distance: float, factor: float) -> None:
    if body.has(Attributes):
        safe = body.get(Attributes).safe_fall_distance + body.effect(JUMP_BOOST)
        damage = math.ceil((distance - safe) * factor - 1e-9)
        if damage > 0:
            body.hurt(damage, FALL)


@cold_kernel
def _touch_blocks(body: Body, moving: bool) -> None:
    first, last = cells_of(grown(body.bounds, -SKIN / 100, -SKIN / 100, -SKIN / 100))
    for x in range(first.x, last.x):
        for y in range(first.y, last.y):
            for z in range(first.z, last.z):
                block = body.terrain.block_at(x, y, z)
                if not block.plain and not body.is_immune(block.name):
                    _touch(body, block, x, y, z, moving)


@kernel
def _touch(body: Body, block: Block, x: int, y: int, z: int, moving: bool) -> None:
    contact, velocity = body.contact, body.velocity
    if block.plant and not body.has(Attributes):
        return
    if block.sticky_across and (not block.freezes or block_of(body).freezes):
        contact.sticky_across, contact.sticky_up, contact.fall_distance = block.sticky_across, block.sticky_up, 0.0
    if block.harm and not block.harms_underfoot and (moving or not block.harms_moving):
        if body.has(Health) and (not block.fluid or contact.lava_depth > 0):
            body.hurt(block.harm, block.harm_cause).burn_ticks = block.burn_ticks
    elif block.bubbles:
        at_top = body.terrain.block_at(x, y + 1, z).air
        if block.bubbles_sink:
            velocity.y = max(velocity.y - 0.03, -0.9 if at_top else -0.3)
        else:
            velocity.y = min(velocity.y + (0.1 if at_top else 0.06), 1.8 if at_top else 0.7)
    elif block.slides and not contact.on_ground and velocity.y < -0.08 and body.position.y < y + block.top:
        share = -0.05 / velocity.y if velocity.y < -0.13 else 1.0
        velocity.x, velocity.y, velocity.z, contact.fall_distance = velocity.x * share, -0.05, velocity.z * share, 0.0
