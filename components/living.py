"""What living things have."""

from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ..ecs import NOBODY, Array, Column, Float32, Int8, Int16, Int32, Symbol, component, fixed, record
from .body import Share

MAX_EFFECTS = 40  # more than there are kinds of effect
MAX_IMMUNITIES = 12
FOREVER = 2**31 - 1
"""A number of ticks that never runs out, for an effect or a memory."""

Amount: TypeAlias = Annotated[float, Interval(ge=0, le=1e9)]
Input: TypeAlias = Annotated[float, Interval(ge=-1000, le=1000)]


@component
class Attributes:
    """The numbers that make one kind of mob differ from another."""

    speed: Annotated[float, Interval(ge=0, le=10)] = 0.25  # a mob covers 43.2 x speed squared blocks a second
    gravity: Annotated[float, Interval(ge=-1, le=1)] = 0.08
    step_height: Annotated[float, Interval(ge=0, le=4)] = 0.6
    jump_strength: Annotated[float, Interval(ge=0, le=2)] = 0.42
    safe_fall_distance: Annotated[float, Interval(ge=0, le=1024)] = 3.0
    follow_range: Annotated[float, Interval(ge=0, le=2048)] = 16.0
    attack_damage: Amount = 2.0
    attack_knockback: Annotated[float, Interval(ge=0, le=100)] = 0.0
    armour: Amount = 0.0
    armour_toughness: Amount = 0.0
    knockback_resistance: Share = 0.0


@component
class Health:
    """Two points make a heart. An entity dies when they run out."""

    points: float = 20.0
    maximum: Amount = 20.0
    absorption: Float32 = 0.0
    last_damage: Float32 = 0.0
    hurt_ticks: Int8 = 0  # counts down from 20 after a hit; above 10, only a harder hit lands
    dead_ticks: Int8 = 0  # counts up while the corpse lies there
    invulnerable: bool = False  # nothing hurts it, and mobs leave it alone
    ignored: bool = False  # mobs leave it alone, though it can be hurt


@component
class LastHurt:
    """The latest damage that an entity took."""

    tick: int = -FOREVER
    by: int = NOBODY
    cause: Symbol = 0
    player_tick: int = -FOREVER  # when a player, or a player's pet, last hurt it


@component
class Immunities:
    """The causes of damage, and the blocks, that do nothing to an entity."""

    names: Array[np.int32] = fixed(MAX_IMMUNITIES)


@component
class Flammable:
    """Fire hurts it more, or less, than it does others."""

    factor: Annotated[float, Interval(ge=0, le=1000)] = 1.5


@component
class Controls:
    """The keys that a body's mind holds down. Navigation sets them each tick, unless it is `driven`."""

    forward: Input = 0.0
    strafe: Input = 0.0  # to the left
    up: Input = 0.0  # for those that fly or swim
    pace: Annotated[float, Interval(ge=0, le=100)] = 1.0  # multiplies the speed attribute
    jump: bool = False
    swim_up: bool = False  # a goal's wish to jump, which lasts one tick
    sprint: bool = False
    sneak: bool = False
    driven: bool = False
    jump_cooldown: Int8 = 0
    speed_factor: Annotated[float, np.float32, Interval(ge=0, le=100)] = 1.0  # from `change_speed`, beside `pace`


@component
class Burning:
    """Fire on an entity. It hurts once a second until it runs out."""

    ticks_left: Int32 = 0


@component
class Sunburn:
    """Catches fire in daylight, when dry and bare-headed under open sky."""

    burn_ticks: Int32 = 160


@component
class Breath:
    """Air, and the cold."""

    air: Int16 = 300  # ticks
    capacity: Int16 = 300
    gulp: Int16 = 4  # the air that it gets back in a tick
    frost: Int16 = 0  # ticks spent in powder snow, up to 140
    gills: bool = False  # it breathes water, and drowns in air


@component
class Fins:
    """How it swims. With the defaults it covers 2 blocks a second."""

    speed: Annotated[float, Interval(ge=0, le=10)] = 1.0  # in place of the speed attribute
    stroke: Share = 0.0  # its acceleration is this times its speed; 0 for the usual 0.02 at any speed
    keep: Annotated[float, Interval(ge=0, le=0.99)] = 0.0  # the share of its velocity that drag leaves; 0 for the usual


@component
class Equipment:
    """The items that a mob holds and wears, by name."""

    main_hand: Symbol = 0
    off_hand: Symbol = 0
    head: Symbol = 0
    chest: Symbol = 0
    legs: Symbol = 0
    feet: Symbol = 0


@component
class StartingGear:
    """What a mob held and wore as it spawned, and still does. Its death seldom drops these, and always the rest."""

    main_hand: Symbol = 0
    off_hand: Symbol = 0
    head: Symbol = 0
    chest: Symbol = 0
    legs: Symbol = 0
    feet: Symbol = 0


@component
class Blow:
    """What a mob's melee hit does beyond its attributes. It then remembers `has_struck`."""

    effect: Symbol = 0
    ticks: Int32 = 200  # of the effect
    easy_ticks: Int32 = -1  # in place of `ticks` on easy; -1 for the same
    hard_ticks: Int32 = -1  # and on hard
    level: Annotated[int, np.int32, Interval(ge=1, le=255)] = 1
    frost: Annotated[int, np.int32, Interval(ge=0, le=1000)] = 0  # as if from this many ticks in powder snow
    lift: Annotated[float, Interval(ge=0, le=10)] = 0.0  # blocks a tick
    wild: bool = False  # it deals from half its damage to one and a half times


@record
class Effect:
    """One status effect that a mob has."""

    name: Symbol = 0
    level: Int32 = 1
    ticks_left: Int32 = FOREVER


@component
class Effects:
    """Status effects. An entity gets this component with its first one."""

    engine_only = ("count",)

    count: Annotated[int, np.int8, Interval(ge=0, le=MAX_EFFECTS)] = 0
    active: Column[Effect] = fixed(MAX_EFFECTS)


@component
class Pose:
    """What a mob is seen doing, such as "graze" or "attack". Nothing but drawing depends on it."""

    action: Symbol = 0
    ticks: Int32 = 0  # how long it lasts
    started: int = 0  # the tick


@dataclass
class Name:
    """What an entity is called."""

    text: str
