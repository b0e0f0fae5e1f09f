"""What a right click on an entity does, with whatever is in hand."""

import math

from ... import components as c
from ...components.relations import BABY_TICKS, LOVE_TICKS
from ...ecs import World, symbol
from ...mobs.spawner import adopt
from ...systems.api.body import Body
from ...systems.api.mob import Mob
from ...systems.physics.mounts import free_seat, mount, passengers
from ...terrain import Cell
from ..engine import Engine, require
from .blocks import place_block

MEAL = 2.0  # the health that food gives back


def use(engine: Engine, user: int, target: int, name: str | None) -> list[str]:
    require(engine.world, Mob, user)
    require(engine.world, Body, target)
    world, hands = engine.world, engine.world.get(user, c.Equipment)
    held, done = str(hands.main_hand), []
    ride = world.get(target, c.Vehicle) if world.has(target, c.Vehicle) else None
    definition = engine.library.definition(str(world.get(target, c.Kind).name))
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
    if hands.main_hand and (item := engine.library.items.type(held)).pours:
        position = world.get(target, c.Position)
        cell = Cell(math.floor(position.x), math.floor(position.y), math.floor(position.z))
        if engine.terrain.has_cell(*cell) and place_block(engine, cell, item.pours):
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
