"""Minecarts on rails. Each rail is the straight line between the middles of the two sides that it joins."""

from ...components import Cart
from ...ecs import kernel
from ...terrain import SIDE_X, SIDE_Z, Block, Cell, Vec, body_box, cell_of, clamp, length, yaw_of
from .collision import collide
from .motion import Thing
from .riding import first_rider
from .surroundings import survey

RAIL_HEIGHT = 1 / 16
SLOPE_PULL = 1 / 128


@kernel
def follow_rail(cart: Thing) -> bool:
    """Move a cart along the rail that it is on, or just above. False if there is none."""
    x, y, z = cell_of(cart.feet)
    y -= not cart.terrain.block_at(x, y, z).rail
    rail = cart.terrain.block_at(x, y, z)
    if not rail.rail:
        return False
    start, end = _ends(rail, Cell(x, y, z))
    run = length(end.x - start.x, 0.0, end.z - start.z)
    ahead_x, ahead_z = (end.x - start.x) / run, (end.z - start.z) / run
    position, velocity, contact = cart.position, cart.velocity, cart.contact

    # It takes a bend at full speed, but a shove from the side gives only the part that is along the rail.
    speed = velocity.x * ahead_x + velocity.z * ahead_z
    if abs(speed) > 0.6 * length(velocity.x, 0.0, velocity.z):
        speed *= length(velocity.x, 0.0, velocity.z) / abs(speed)
    limit = cart.motion.speed_limit
    speed = clamp(speed - SLOPE_PULL * (end.y - start.y), -limit, limit)

    along = (position.x - start.x) * ahead_x + (position.z - start.z) * ahead_z
    # On a slope it collides as if at the top, or the hill itself would stop it.
    place = Vec(start.x + along * ahead_x, max(start.y, end.y), start.z + along * ahead_z)
    box = body_box(place, cart.box.width, cart.box.height)
    made = collide(cart, box, Vec(speed * ahead_x, 0.0, speed * ahead_z), 0.0)
    travelled = made.x * ahead_x + made.z * ahead_z
    position.x, position.z = place.x + made.x, place.z + made.z
    position.y = start.y + (end.y - start.y) * clamp((along + travelled) / run, 0.0, 1.0)

    contact.blocked, contact.moving = abs(travelled - speed) > 1e-7, abs(travelled) > 1e-3
    contact.on_ground, contact.fall_distance, contact.landed_from = True, 0.0, 0.0
    keep = cart.get(Cart).keep_ridden if first_rider(cart).exists else cart.get(Cart).keep_empty
    speed = 0.0 if contact.blocked else speed * keep
    velocity.x, velocity.y, velocity.z = speed * ahead_x, 0.0, speed * ahead_z
    forward = -1.0 if speed < 0 else 1.0
    cart.rotation.yaw = yaw_of(ahead_x * forward, ahead_z * forward)
    cart.rotation.pitch = -45.0 * (end.y - start.y) * forward
    survey(cart)
    return True


@kernel
def _ends(rail: Block, cell: Cell) -> tuple[Vec, Vec]:
    first, second = 0, 3
    while not rail.exits >> first & 1:
        first += 1
    while not rail.exits >> second & 1:
        second -= 1
    return _end(rail, cell, first), _end(rail, cell, second)


@kernel
def _end(rail: Block, cell: Cell, side: int) -> Vec:
    y = cell.y + RAIL_HEIGHT + (rail.rises == side)
    return Vec(cell.x + 0.5 + SIDE_X[side] / 2, y, cell.z + 0.5 + SIDE_Z[side] / 2)
