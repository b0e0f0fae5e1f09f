"""Entities on entities. Only the bottom of a stack moves and collides; the rest are put in their seats."""

import math

import numpy as np

from ...components import Contact, Controls, Dismount, External, Health, Rider, Vehicle
from ...ecs import Array, Column, Phase, Requests, Rows, Scratch, World, kernel, system
from ...terrain import WATER, Vec
from ..api.base_body import AnyBody, BaseBody
from .moving import land
from .surroundings import survey

SEAT_SPACING = 0.8
_DEEPEST_LOOK = 64  # riders; one that sits higher than this lands as on ordinary ground


class Pile(Scratch):
    rows: Array[np.int32]

    def reserve(self, rows: int) -> None:
        self.rows = np.zeros(rows, np.int32)


@kernel
def first_rider(vehicle: AnyBody) -> AnyBody:
    """Whoever has the front seat. Ask whether it `exists`."""
    rider = vehicle.find(vehicle.contact.rider)
    is_on = rider.exists and rider.has(Rider) and rider.get(Rider).vehicle == vehicle.id
    return rider if is_on else vehicle.find(0)


@system(Phase.PHYSICS)
def carry(rows: Rows, bodies: Column[BaseBody], riders: Column[Rider], pile: Pile) -> None:
    """Seat each rider once, after all that is under it."""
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
    height, forward = 0.75 * vehicle.box.height, 0.0
    if vehicle.has(Vehicle):
        seats = vehicle.get(Vehicle)
        height, forward = seats.seat_height or height, SEAT_SPACING * ((seats.seats - 1) / 2 - rider.seat)
    yaw = math.radians(vehicle.rotation.yaw)
    position.x, position.z = vehicle.position.x - forward * math.sin(yaw), vehicle.position.z + forward * math.cos(yaw)
    position.y = vehicle.position.y + height
    velocity.x = velocity.y = velocity.z = body.contact.fall_distance = 0.0
    body.contact.carried, body.contact.on_ground, body.contact.moving = True, False, vehicle.contact.moving
    body.rotation.yaw = body.rotation.yaw if body.has(Controls) and body.get(Controls).driven else vehicle.rotation.yaw
    if not first_rider(vehicle).exists or rider.seat == 0:
        vehicle.contact.rider = body.id
    survey(body)
    body.contact.landed_from = vehicle.contact.landed_from
    if body.contact.landed_from:
        land(body, _lowest(vehicle), body.contact.landed_from)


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
            world.discard(rider, Rider)
            world.get(rider, Contact).carried = False
