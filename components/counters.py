"""Numbers that a mob keeps, such as its energy, and what changes them."""

from typing import Annotated

import numpy as np
from annotated_types import Interval

from ..ecs import NOBODY, Column, Symbol, component, event, fixed, record

MAX_COUNTERS = 8


@record
class Counter:
    """The rules of one counter. Its value is the memory of the same name."""

    name: Symbol = 0
    least_start: float = 0.0
    most_start: float = 0.0
    min: float = 0.0
    max: float = 0.0
    per_second: float = 0.0
    on_eat: float = 0.0
    on_kill: float = 0.0
    on_breed: float = 0.0
    on_hurt: float = 0.0
    starves: float = 0.0


@component
class Counters:
    """A mob's `[counters]`."""

    engine_only = True

    count: Annotated[int, np.int8, Interval(ge=0, le=MAX_COUNTERS)] = 0
    rules: Column[Counter] = fixed(MAX_COUNTERS)


@event
class Ate:
    """A mob ate a block or an item by itself."""

    entity: int = NOBODY
    food: Symbol = 0
