"""What only mobs that choose by utility carry."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from ..ecs import Column, Int8, Int32, Symbol, component, fixed, record

MAX_ACTIONS = 32
MAX_FACTORS = 32
NEVER_SCORED = -1


@component
class Utility:
    """Which action a mob is carrying out, and when it last chose."""

    engine_only = True

    action: Symbol = 0
    current: Annotated[int, np.int8, Interval(ge=0, le=MAX_ACTIONS)] = 0  # its number, counted from 1
    held: Int32 = 0  # ticks since it began
    age: Int32 = 0  # ticks since the mob was spawned
    lock: Int8 = 0  # the one that keeps it from scoring, counted from 1; -1 for a task that cannot be interrupted
    due: bool = True  # a scoring is owed
    scored_at: int = NEVER_SCORED  # the tick


@record
class Rating:
    """How one action fared in the latest scoring."""

    score: float = 0.0
    weighed: float = 0.0  # with its jitter and the running bonus
    applied: int = 0  # a bit for each factor
    refusal: Int8 = 0  # counted from 1; -1 for its cooldown


@component
class Ratings:
    """They stand apart from `Utility`, which is read far more often."""

    of: Column[Rating] = fixed(MAX_ACTIONS)
