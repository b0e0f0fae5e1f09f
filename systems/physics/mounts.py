"""Who sits on an entity, and putting one more there."""

from ... import components as c
from ...ecs import InputError, World, layout_of
from ..api.body import Body
from .riding import take_seat


def passengers(world: World, vehicle: int) -> list[int]:
    """Those who sit on an entity, from the front seat back. This looks at every rider in the world."""
    rows = world.rows(c.Rider)
    riders = world.storage.column(c.Rider)[rows]
    on_board = riders["vehicle"] == vehicle
    return world.storage.ids[rows[on_board][riders["seat"][on_board].argsort()]].tolist()


def free_seat(world: World, vehicle: int, aboard: list[int]) -> int | None:
    seats = world.get(vehicle, c.Vehicle).seats if world.has(vehicle, c.Vehicle) else 1
    taken = {world.get(rider, c.Rider).seat for rider in aboard}
    return min(set(range(seats)) - taken, default=None)


def mount(world: World, rider: int, vehicle: int, aboard: list[int]) -> None:
    """`aboard` has the vehicle's passengers so far."""
    if not (world.has(rider, c.Motion) or world.has(rider, c.Attributes)):
        raise InputError(f"entity {rider} is fixed, and cannot ride")
    if world.has(rider, c.External):
        raise InputError(f"entity {rider} is external, and cannot ride: its game moves it")
    # Only one who carries others can close a circle.
    under = vehicle
    while under != rider and world.get(rider, c.Contact).rider and world.has(under, c.Rider):
        under = world.get(under, c.Rider).vehicle
    if under == rider:
        raise InputError(f"entity {rider} cannot ride entity {vehicle}: it would be riding itself")
    if rider in aboard:
        return
    number = free_seat(world, vehicle, aboard)
    if number is None:
        raise InputError(f"entity {vehicle} has no free seat")
    world.storage.write(layout_of(c.Rider), [world.row(rider)], layout_of(c.Rider).pack(c.Rider(vehicle, number)))
    take_seat(world.view(Body, rider))
