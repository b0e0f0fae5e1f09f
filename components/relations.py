"""How a mob stands with others: its age, its owner, its team."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ..ecs import NOBODY, Symbol, component
from .living import FOREVER

BABY_TICKS, LOVE_TICKS = 24_000, 600
BREED_COOLDOWN = 6000
"""How many ticks a parent waits, by default, before it can breed again."""

Countdown: TypeAlias = Annotated[int, np.int32, Interval(ge=0, le=FOREVER)]


@component
class Age:
    """Mobs that have `food`, and babies, get this. Each field counts down to 0."""

    ticks_to_adult: Countdown = 0  # above 0 it is a baby; above BABY_TICKS it never grows
    breed_cooldown: Countdown = 0
    love_ticks: Countdown = 0
    small: bool = False  # its body has been scaled to a baby's


@component
class Allegiance:
    """Whom a mob belongs to, and whose side it is on."""

    owner: int = NOBODY  # who tamed, built or summoned it
    team: Symbol = 0
    sitting: bool = False  # it has been told to


class GameMode(IntEnum):
    """How the world treats a player."""

    SURVIVAL = 0
    CREATIVE = 1  # nothing hurts it, and no mob attacks it
    SPECTATOR = 2  # nor does any notice it


@component
class Player:
    """What only players have."""

    game_mode: GameMode = GameMode.SURVIVAL


@component
class Account:
    """The name that a player was spawned with. Unlike its id, this is the same when it comes back."""

    name: Symbol = 0


@component
class Asleep:
    """A player who has gone to bed."""

    since: int = 0  # the tick


@component
class LastHit:
    """Whom an entity last hurt. Owners get this, for their pets to read."""

    tick: int = -FOREVER
    victim: int = NOBODY
