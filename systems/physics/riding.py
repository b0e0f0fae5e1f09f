"""Entities on entities. Only the bottom of a stack moves and collides; the rest are put in their seats."""

import math

import numpy as np

from ...components import Attributes, Contact, Controls, Dismount, External, Health, Load, Rider, Vehicle
from ...components.body import MAX_LOAD_HEIGHT, MAX_LOAD_WIDTH
from ...ecs import Array, Column, Phase, Requests, Rows, Scratch, World, kernel, symbol, system
from ...terrain import WATER, Vec, clamp, length
from ..api.base_body import BaseBody
from .fitting.room import find_room, plan_again, put_at
from .loads import first_rider, stack_size
from .moving import land
from .surroundings import survey

IN_WALL = symbol("in_wall")
SEAT_SPACING = 0.8
STEP_OFF = 1.0  # how far beyond its vehicle's side a rider looks for a floor
SEAT = 0.75  # of a vehicle's height, unless it says otherwise
_DEEPEST_LOOK = 64  # riders; one that sits higher than this lands as on ordinary ground


class Pile(Scratch):
    rows: Array[np.int32]

    def reserve(self, rows: int) -> None:
        self.rows = np.zeros(rows, np.int32)


@system(Phase.PHYSICS)
def carry(rows: Rows, bodies: Column[BaseBody], riders: Column[Rider], pile: Pile) -> None:
    """Seat each rider once, after all that is under it."""
    for row in rows:
        vehicle = bodies[row].find(riders[row].vehicle)
        if vehicle.exists and vehicle.has(Load):
            _unload(vehicle.get(Load))
    for row in rows:
        body, height = bodies[row], 0
        while body.exists and body.has(Rider) and riders[body.row].seated_at != body.clock.tick:
            riders[body.row].seated_at = body.clock.tick
            pile.rows[height] = body.row
            body, height = body.find(riders[body.row].vehicle), height + 1
        for level in range(height - 1, -1, -1):
            seat(bodies[pile.rows[level]])


@kernel
def seat(body: BaseBody) -> None:
    rider, position, velocity = body.get(Rider), body.position, body.velocity
    vehicle = body.find(rider.vehicle)
    if not vehicle.exists or _throws_off(vehicle) or body.has(External):
        body.emit(Dismount).rider = body.id
        return
    forward = SEAT_SPACING * ((vehicle.get(Vehicle).seats - 1) / 2 - rider.seat) if vehicle.has(Vehicle) else 0.0
    yaw = math.radians(vehicle.rotation.yaw)
    position.x, position.z = vehicle.position.x - forward * math.sin(yaw), vehicle.position.z + forward * math.cos(yaw)
    position.y = vehicle.position.y + _seat_height(vehicle)
    velocity.x = velocity.y = velocity.z = body.contact.fall_distance = 0.0
    body.contact.carried, body.contact.on_ground, body.contact.moving = True, False, vehicle.contact.moving
    body.rotation.yaw = body.rotation.yaw if body.has(Controls) and body.get(Controls).driven else vehicle.rotation.yaw
    if not first_rider(vehicle).exists or rider.seat == 0:
        vehicle.contact.rider = body.id
    survey(body)
    body.contact.landed_from = vehicle.contact.landed_from
    if body.contact.landed_from:
        land(body, _lowest(vehicle), body.contact.landed_from)
    if body.has(Attributes) and not (body.box.ghost or body.is_immune(IN_WALL)):
        _weigh_on(_lowest(vehicle), body)


@kernel
def _seat_height(vehicle: BaseBody) -> float:
    return (vehicle.get(Vehicle).seat_height if vehicle.has(Vehicle) else 0.0) or SEAT * vehicle.box.height


@kernel
def take_seat(body: BaseBody) -> None:
    """Seat a new rider. Whatever walks under it plans again, for the larger body."""
    vehicle = body.find(body.get(Rider).vehicle)
    if vehicle.has(Load) and not first_rider(vehicle).exists:
        _unload(vehicle.get(Load))
    seat(body)
    plan_again(_lowest(vehicle))


@kernel
def _unload(load: Load) -> None:
    load.width, load.height, load.safe_fall_distance, load.urged = 0.0, 0.0, 0.0, False


@kernel
def _weigh_on(carrier: BaseBody, rider: BaseBody) -> None:
    if carrier.has(Load):
        load, (width, height), safe = carrier.get(Load), stack_size(rider), rider.get(Attributes).safe_fall_distance
        offset = length(rider.position.x - carrier.position.x, 0.0, rider.position.z - carrier.position.z)
        load.safe_fall_distance = min(load.safe_fall_distance, safe) if load.width else safe
        load.width = clamp(round(1e6 * (width + 2 * offset)) / 1e6, load.width, MAX_LOAD_WIDTH)
        crown = round(1e6 * (rider.position.y - carrier.position.y + height)) / 1e6
        load.height = clamp(crown, load.height, MAX_LOAD_HEIGHT)


@kernel
def _lowest(body: BaseBody) -> BaseBody:
    """The bottom of the stack that a body is in."""
    for _ in range(_DEEPEST_LOOK):
        if not (body.has(Rider) and body.find(body.get(Rider).vehicle).exists):
            break
        body = body.find(body.get(Rider).vehicle)
    return body


@kernel
def _throws_off(vehicle: BaseBody) -> bool:
    if vehicle.has(Health) and not vehicle.alive:
        return True
    if not (vehicle.has(Vehicle) and vehicle.get(Vehicle).sheds_underwater):
        return False
    x, y, z = vehicle.feet  # A dip as it drops in does not count.
    return vehicle.terrain.block_around(Vec(x, y + vehicle.box.height + 0.5, z)).fluid == WATER


@system(Phase.LIFE)
def let_off(requests: Requests[Dismount], world: World) -> None:
    for rider in requests["rider"].tolist():
        if world.has(rider, Rider):
            _set_down(world.view(BaseBody, rider))
            world.discard(rider, Rider)
            world.get(rider, Contact).carried = False


@kernel
def _set_down(body: BaseBody) -> None:
    """Put a rider on the floor by its vehicle's feet. With no floor near, it leaves from its seat."""
    if body.has(External) or body.box.ghost:
        return
    base, (width, height) = _lowest(body), stack_size(body)
    within_both = (min(width, base.box.width), min(height, base.box.height))
    reach, (x, y, z) = base.box.width / 2 + STEP_OFF, body.feet
    found, place = find_room(body.terrain, base.feet, within_both, (width, height), reach, True)
    if not found:  # The blow that killed its mount may have thrown that from under it.
        below = Vec(x, y - _seat_height(base), z)
        found, place = find_room(body.terrain, below, within_both, (width, height), reach, True)
    if found:
        put_at(body, place)
    else:
        body.footing.girth = 0.0  # So it is moved clear of blocks, as one that has just appeared is.
