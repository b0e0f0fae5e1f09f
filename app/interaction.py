"""What a right click does: using an entity with whatever is in hand, or placing a block."""

import math
from typing import TYPE_CHECKING

import numpy as np

from .. import components as c
from ..components.relations import BABY_TICKS, LOVE_TICKS
from ..ecs import Array, World, kernel, symbol
from ..mobs.spawner import adopt
from ..systems import Body
from ..systems.physics.boxes import touches
from ..terrain import Box, Cell
from .mounts import free_seat, mount, passengers

if TYPE_CHECKING:
    from .commands import Orders

MEAL = 2.0  # the health that food gives back


def use(sim: "Orders", user: int, target: int, name: str | None) -> list[str]:
    world, hands = sim.world, sim.world.get(user, c.Equipment)
    held, done = str(hands.main_hand), []
    ride = world.get(target, c.Vehicle) if world.has(target, c.Vehicle) else None
    definition = sim.library.definition(str(world.get(target, c.Kind).name))
    alive, taming = world.has(target, c.Health) and world.get(target, c.Health).points > 0, definition.table.taming
    bond = world.get(target, c.Allegiance) if taming and world.has(target, c.Allegiance) else None
    wild = bond is not None and not bond.owner
    if held == "name_tag" and name and world.has(target, c.Attributes):
        world.add(target, c.Name(name))
        world.discard(target, c.Lifetime)
        done.append("named")
    elif held == "saddle" and ride and ride.needs_saddle and not ride.saddled and not wild:
        ride.saddled = True
        done.append("saddled")
    elif alive and wild and taming and bond and held in taming.items:
        world.clock.stream = symbol("use")
        if tamed := world.view(Body, target).chance(taming.chance):
            adopt(world, definition, target, user)
            bond.sitting = taming.sits
        done.append("tamed" if tamed else "refused")
    elif alive and held in definition.table.food:
        _feed(world, target, may_breed=not wild)
        world.emit(c.Fed(target, user, symbol(held)))
        done.append("fed")
    elif alive and held in definition.table.picks_up:
        world.emit(c.Spawn(symbol("item"), *world.get(target, c.Position), item=symbol(held)))  # pyright: ignore
        done.append("gave")
    if done:
        hands.main_hand = 0
    elif bond and taming and taming.sits and bond.owner == user:
        bond.sitting = not bond.sitting
        done.append("sat" if bond.sitting else "stood")
    elif ride and _can_board(world, target, ride) and not world.has(user, c.External):
        mount(world, user, target, passengers(world, target))
        done.append("boarded")
    # An entity's answer does not use up the action, so the item has its own effect as well.
    if hands.main_hand and (item := sim.library.items.type(held)).pours:
        position = world.get(target, c.Position)
        cell = Cell(math.floor(position.x), math.floor(position.y), math.floor(position.z))
        if sim.terrain.has_cell(*cell) and sim.place_block(cell, item.pours):
            hands.main_hand = symbol(item.leaves)
            done.append("poured")
    return done


def _feed(world: World, mob: int, may_breed: bool) -> None:
    """Food heals. It also takes a tenth off a baby's growing up, or puts an adult in love."""
    health = world.get(mob, c.Health)
    health.points = max(health.points, min(health.points + MEAL, health.maximum))
    if world.has(mob, c.Age):
        age = world.get(mob, c.Age)
        if 0 < age.ticks_to_adult <= BABY_TICKS:
            age.ticks_to_adult -= age.ticks_to_adult // 10
        elif may_breed and not (age.ticks_to_adult or age.breed_cooldown):
            age.love_ticks = LOVE_TICKS


def _can_board(world: World, vehicle: int, ride: c.Vehicle) -> bool:
    fit = ride.saddled or ride.bareback or not ride.needs_saddle
    young = world.has(vehicle, c.Age) and world.get(vehicle, c.Age).ticks_to_adult > 0
    return ride.boardable and fit and not young and free_seat(world, vehicle, passengers(world, vehicle)) is not None


def can_place(sim: "Orders", cell: Cell, block: str) -> bool:
    """Whether the cell is free: it holds nothing firm, and no entity that obstructs would be inside the block."""
    if "replaceable" not in sim.terrain.palette.catalogue.parse_state(sim.terrain.block(cell)).type.tags:
        return False
    sim.world.sync()
    bodies, rows = sim.world.view(Body), sim.world.rows(*Body.__layout__.components)
    boxes = [Box(*map(sum, zip(box, cell * 2, strict=True))) for box in sim.library.blocks.parse_state(block).boxes]
    return not any(_is_obstructed(bodies, rows, box) for box in boxes)


@kernel
def _is_obstructed(bodies: Body, rows: Array[np.int32], box: Box) -> bool:
    for row in rows:
        if bodies.at(row).box.obstructs and touches(bodies.at(row), box):
            return True
    return False
