"""Who steers a ride. A mob steers the mob under it; a player steers a saddled one, a boat or a minecart."""

import math

from ....components import Goals, Load, Motion, Rider, Status, Vehicle
from ....ecs import Column, Phase, Rows, kernel, system
from ....terrain import Vec, clamp, turned
from ...api.body import Body
from ...api.mob import Mob
from ...physics.riding import first_rider
from ..path_budget import grant_searches
from .path_following import follow_routes

PADDLE_TURN = 10.0  # degrees a tick


@kernel
def is_steered(vehicle: Body) -> bool:
    if vehicle.contact.rider == 0:
        return False
    rider = first_rider(vehicle)
    if not (rider.alive and rider.has(Goals)):
        return False
    if vehicle.has(Goals):
        return not rider.species.is_player or (vehicle.has(Vehicle) and vehicle.get(Vehicle).saddled)
    return rider.species.is_player and vehicle.has(Motion) and vehicle.has(Vehicle)


@kernel
def _steered_by(rider: Mob) -> Mob:
    """The vehicle, if this rider steers it."""
    vehicle = rider.find(rider.get(Rider).vehicle)
    steers = vehicle.exists and vehicle.contact.rider == rider.id and is_steered(vehicle)
    return vehicle if steers else rider.find(0)


@system(Phase.NAVIGATE, before=grant_searches)
def pass_routes_down(rows: Rows, mobs: Column[Mob], riders: Column[Rider]) -> None:
    """It is the vehicle's body that has to fit, so it plans and walks the rider's route."""
    for row in rows:
        rider, wish = mobs[row], mobs[row].route
        vehicle = _steered_by(rider)
        while vehicle.exists and vehicle.contact.carried and vehicle.has(Goals):
            vehicle = _steered_by(vehicle)  # In a stack, it is the lowest that walks.
        if vehicle.exists and vehicle.has(Load):
            vehicle.get(Load).urged |= wish.ordered or rider.controls.driven
        if not (vehicle.exists and vehicle.has(Goals)):
            if wish.status == Status.MOVING:
                wish.status, wish.wanted, wish.ordered, wish.count = Status.STUCK, False, False, 0
        elif wish.wanted:
            vehicle.walk_to(Vec(wish.x, wish.y, wish.z), wish.pace, wish.within)
            vehicle.route.ordered, vehicle.route.whim = wish.ordered, wish.whim
            wish.wanted, wish.count, riders[row].leads = False, 0, True
        elif riders[row].leads and wish.status != Status.IDLE and (vehicle.walking or wish.status == Status.MOVING):
            wish.status, wish.ending = vehicle.route.status, vehicle.route.ending
            wish.ordered &= vehicle.walking
        elif riders[row].leads:
            vehicle.route.ordered = riders[row].leads = False
            vehicle.stop_walking()


@system(Phase.NAVIGATE, after=follow_routes)
def pass_keys_down(rows: Rows, mobs: Column[Mob], _riders: Column[Rider]) -> None:
    """The keys that a driven rider holds down go to its vehicle."""
    for row in rows:
        rider = mobs[row]
        keys, vehicle = rider.controls, _steered_by(rider)
        if not (keys.driven and vehicle.exists):
            continue
        if vehicle.has(Goals):
            legs = vehicle.controls
            legs.forward, legs.strafe, legs.up, legs.jump = keys.forward, keys.strafe, keys.up, keys.jump
            legs.pace = 1.0
            vehicle.rotation.yaw = rider.rotation.yaw
        elif keys.forward:
            vehicle.rotation.yaw = turned(vehicle.rotation.yaw, rider.rotation.yaw, PADDLE_TURN)
            stroke, yaw = vehicle.get(Vehicle).paddle * clamp(keys.forward, -1.0, 1.0), math.radians(rider.rotation.yaw)
            vehicle.velocity.x -= stroke * math.sin(yaw)
            vehicle.velocity.z += stroke * math.cos(yaw)
