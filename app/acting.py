"""One entity acting on another: mounting it, or using it with whatever is in hand."""

import math
from typing import TYPE_CHECKING

from .. import components as c
from ..ecs import InputError, World, symbol
from ..systems import Body
from ..systems.physics.boxes import touches
from ..systems.physics.riding import seat
from ..systems.rules import item_type
from ..terrain import Box, Cell, parse_state

if TYPE_CHECKING:
    from .simulation import Simulation

MEAL = 2.0  # the health that food gives back
_FURTHEST = 40.0  # from an entity's feet to the far side of any of its boxes


def passengers(world: World, vehicle: int) -> list[int]:
    """Those who sit on an entity, from the front seat back."""
    rows = world.rows(c.Rider)
    riders = world.column(c.Rider)[rows]
    on_board = riders["vehicle"] == vehicle
    return world.storage.ids[rows[on_board][riders["seat"][on_board].argsort()]].tolist()


def free_seat(world: World, vehicle: int) -> int | None:
    seats = world.get(vehicle, c.Vehicle).seats if world.has(vehicle, c.Vehicle) else 1
    taken = {world.get(rider, c.Rider).seat for rider in passengers(world, vehicle)}
    return min(set(range(seats)) - taken, default=None)


def mount(world: World, rider: int, vehicle: int) -> None:
    if not (world.has(rider, c.Motion) or world.has(rider, c.Attributes)):
        raise InputError(f"entity {rider} is fixed, and cannot ride")
    # Only one who carries others can close a circle.
    under = vehicle
    while under != rider and world.get(rider, c.Contact).rider and world.has(under, c.Rider):
        under = world.get(under, c.Rider).vehicle
    if under == rider:
        raise InputError(f"entity {rider} cannot ride entity {vehicle}: it would be riding itself")
    if rider in passengers(world, vehicle):
        return
    number = free_seat(world, vehicle)
    if number is None:
        raise InputError(f"entity {vehicle} has no free seat")
    world.add(rider, c.Rider(vehicle, number))
    seat(world.view(Body, rider))


def use(sim: "Simulation", user: int, target: int, name: str | None) -> list[str]:
    world, hands = sim.world, sim.world.get(user, c.Equipment)
    held, done = str(hands.main_hand), []
    ride = world.get(target, c.Vehicle) if world.has(target, c.Vehicle) else None
    food = sim.library.definition(str(world.get(target, c.Kind).name)).table.food
    if held == "name_tag" and name and world.has(target, c.Attributes):
        world.add(target, c.Name(name))
        world.discard(target, c.Lifetime)
        done.append("named")
    elif held == "saddle" and ride and ride.needs_saddle and not ride.saddled:
        ride.saddled = True
        done.append("saddled")
    elif held in food and world.has(target, c.Health) and (health := world.get(target, c.Health)).points > 0:
        health.points = max(health.points, min(health.points + MEAL, health.maximum))
        world.emit(c.Fed(target, user, symbol(held)))
        done.append("fed")
    if done:
        hands.main_hand = 0
    elif ride and ride.boardable and ride.saddled >= ride.needs_saddle and free_seat(world, target) is not None:
        mount(world, user, target)
        done.append("boarded")
    # An entity's answer does not use up the action, so the item has its own effect as well.
    if hands.main_hand and (item := item_type(held)).pours:
        position = world.get(target, c.Position)
        cell = Cell(math.floor(position.x), math.floor(position.y), math.floor(position.z))
        if sim.terrain.has_cell(*cell) and sim.place_block(cell, item.pours):
            hands.main_hand = symbol(item.leaves)
            done.append("poured")
    return done


def can_place(sim: "Simulation", cell: Cell, block: str) -> bool:
    """Whether the cell is free: it holds nothing firm, and no entity that obstructs would be inside the block."""
    if "replaceable" not in parse_state(sim.terrain.block(cell)).type.tags:
        return False
    world, rows = sim.world, sim.world.rows(*Body.__layout__.components)
    position = world.column(c.Position)[rows]
    near = (abs(position["x"] - cell.x) < _FURTHEST) & (abs(position["z"] - cell.z) < _FURTHEST)
    entities = world.storage.ids[rows[near & world.column(c.BoundingBox)["obstructs"][rows]]].tolist()
    boxes = [Box(*map(sum, zip(box, cell * 2, strict=True))) for box in parse_state(block).boxes]
    return not any(touches(world.view(Body, entity), box) for entity in entities for box in boxes)
