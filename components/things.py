"""What entities that are not alive have: items, projectiles, explosives, vehicles."""

from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ..ecs import NOBODY, Column, Int8, Int32, Symbol, component, fixed, record
from .body import Offset, Share
from .living import Amount

MAX_POWER = 32.0
INVENTORY_SLOTS = 36

Power: TypeAlias = Annotated[float, Interval(ge=0, le=MAX_POWER)]
"""The power of a blast, from 0 to 32. A creeper's is 3, and TNT's is 4."""


@component
class Lifetime:
    """The entity vanishes when this runs out, unless it rides or is ridden. A name tag takes it away."""

    ticks_left: Int32 = 6000


@component
class ItemStack:
    """Items that lie in the world, or hang in a frame."""

    item: Symbol = 0
    count: Annotated[int, np.int32, Interval(ge=0, le=1_000_000)] = 1
    delay: Int32 = 10  # ticks before it can be picked up


@component
class Experience:
    """An orb."""

    points: Int32 = 1


@record
class Stack:
    item: Symbol = 0
    count: Int32 = 0


@component
class Inventory:
    """What a mob has picked up and is not holding."""

    experience: int = 0
    slots: Column[Stack] = fixed(INVENTORY_SLOTS)


@component
class Recovery:
    """Health comes back by itself."""

    points: Amount = 0.1  # a tick


@component
class Cart:
    """It follows rails. Each field is the share of its speed that it keeps in a tick."""

    keep_empty: Share = 0.96
    keep_ridden: Share = 0.997


@component
class FallingBlock:
    """A block on its way down."""

    engine_only = ("state",)

    state: Int32 = 0  # its number in the terrain's palette
    ticks: Int32 = 0
    weight: Int32 = 1  # multiplies the damage of the reaction `crush`


@component
class Projectile:
    """Flies until its path meets a block or an entity."""

    owner: int = NOBODY
    damage: Amount = 0.0
    damage_per_speed: Amount = 0.0
    mob_bonus: Amount = 0.0  # from a mob, that rate gains this on easy, twice it on normal and three times on hard,
    mob_spread: Amount = 0.0  # and varies by up to this either way
    burn_ticks: Int32 = 0
    sticks: bool = False  # in a block, and does not break
    rebounds: bool = False  # from an entity, and does not break
    stuck: bool = False
    spent: bool = False  # it has hit an entity, and hits no other
    left_owner: bool = False  # until then it passes through whoever launched it


@component
class Explosive:
    """Bursts when its fuse runs out, or, if it is a projectile, when it hits."""

    power: Power = 4.0
    fuse: Int32 = -1  # ticks left; -1 is not lit
    breaks_blocks: bool = True
    hurts: bool = True
    drops_all: bool = False  # of the blocks that it breaks


@component
class Cloud:
    """Gives an effect to the living within its radius. As a projectile, it does so once, where it hits."""

    effect: Symbol = 0
    level: Annotated[int, np.int32, Interval(ge=1, le=255)] = 1
    ticks: Int32 = 200
    radius: Annotated[float, Interval(ge=0, le=32)] = 3.0
    shrink: Annotated[float, Interval(ge=0, le=32)] = 0.0  # blocks a tick


@component
class Vehicle:
    """Where passengers sit. Anything can be ridden; without this, one rider sits on top."""

    seats: Annotated[int, np.int8, Interval(ge=1, le=8)] = 1
    seat_height: Offset = 0.0  # 0 is three quarters of the way up
    boardable: bool = False  # using it gets on
    needs_saddle: bool = False
    bareback: bool = False  # it can be boarded without one, though not steered
    saddled: bool = False
    sheds_underwater: bool = False
    paddle: Annotated[float, Interval(ge=0, le=1)] = 0.0  # the acceleration that a driver gives something not alive


@component
class Rider:
    """The entity sits on another."""

    engine_only = ("vehicle", "seat")

    vehicle: int = NOBODY
    seat: Int8 = 0
    leads: bool = False  # the vehicle is on this rider's route
    seated_at: int = -1  # the tick
