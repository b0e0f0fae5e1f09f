"""What counters drive: changing them, breeding, and wasting away."""

from enum import IntEnum
from typing import Annotated, TypeAlias

import numpy as np
from annotated_types import Interval

from ...components import Age, Bred, Task
from ...ecs import symbol
from ...ecs.documents import Name
from ...systems import Distance, Holds, Mob, behaviour
from ...systems.conditions.facts import baby
from ...systems.life.calls import count_near
from ...systems.life.counting import add_to_number
from ...systems.life.growing import Nourishment
from ...systems.parameters import Linked
from ...systems.rules import cause_names
from ...systems.sensing.allies import owner_of
from .powers import Count, Points

NumberMemory: TypeAlias = Annotated[int, np.int32, Linked(Name, "memory", (Holds.NUMBER,))]
Change: TypeAlias = Annotated[float, Interval(ge=-1e12, le=1e12)]
Crowd: TypeAlias = Annotated[int, Interval(ge=1, le=1_000_000)]

CauseName = IntEnum("CauseName", [name.upper() for name in cause_names()], start=0)
CAUSE_SYMBOLS = tuple(map(symbol, cause_names()))


class Breeder(Mob):
    age: Age


@behaviour()
class ChangeCounter:
    """Adds to a counter, within its limits, or to a memory of a number. `remember` sets one."""

    counter: NumberMemory
    by: Change = 1.0

    def start(self, mob: Mob, task: Task) -> None:
        add_to_number(mob, self.counter, self.by)


@behaviour(cooldown=20)
class Court:
    """Falls in love as if it had been fed, if it is grown and has not lately bred. `breed` does the rest."""

    def can_start(self, mob: Breeder, task: Task) -> bool:
        return not (mob.age.ticks_to_adult or mob.age.breed_cooldown or mob.age.love_ticks)

    def start(self, mob: Breeder, task: Task) -> None:
        wish = mob.emit(Nourishment)
        wish.target, wish.love = mob.id, True


@behaviour(cooldown=200)
class GiveBirth:
    """Has young with no mate, if it is grown and there are fewer than `cap` of its type within `range`."""

    count: Count = 1
    cap: Crowd = 32
    range: Distance = 16.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        task.count = 0 if baby(mob) else self.cap - count_near(mob, mob.kind.name, mob.feet, self.range)
        return task.count > 0

    def start(self, mob: Mob, task: Task) -> None:
        for _ in range(min(self.count, task.count)):
            young = mob.spawn(mob.kind.name, mob.feet)
            young.baby, young.owner = True, owner_of(mob)
            young.velocity_x, young.velocity_z = (mob.random() - 0.5) / 5, (mob.random() - 0.5) / 5
            mob.emit(Bred).first = mob.id


@behaviour(cooldown=20)
class Suffer:
    """Takes damage. With a counter that rises, this is how a mob dies of old age."""

    points: Points = 1.0
    cause: CauseName = CauseName.OLD_AGE  # pyright: ignore

    def start(self, mob: Mob, task: Task) -> None:
        mob.hurt(self.points, CAUSE_SYMBOLS[self.cause])
