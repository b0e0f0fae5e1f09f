"""Falling in love, and having young."""

from typing import Annotated, TypeAlias

from annotated_types import Interval

from ...components import Age, Task
from ...components.relations import BREED_COOLDOWN
from ...systems import Distance, Mob, Pace, Ticks, behaviour
from ...systems.sensing.allies import owner_of
from ...systems.spawning.breeding import Mating, Nourishment
from ...systems.spawning.summons import Summons, count_near
from ..facts import baby, in_love
from .bases import Walks
from .movement.following import MATE, choose_kin, keep_up
from .parameters import Count

Crowd: TypeAlias = Annotated[int, Interval(ge=1, le=1_000_000)]
COURTSHIP_TICKS, COURTING_RANGE = 60, 3.0


class Breeder(Mob):
    age: Age


@behaviour(flags=["move", "look"])
class Breed(Walks):
    """When it is in love, goes to another of its type that is too, and has a baby."""

    speed: Pace = 1.0
    range: Distance = 8.0
    lays_eggs: bool = False  # in place of a baby, one of them remembers `is_pregnant`
    rest: Ticks = BREED_COOLDOWN  # before either can fall in love again

    def can_start(self, mob: Mob, task: Task) -> bool:
        return in_love(mob) and choose_kin(mob, task, self.range, MATE)

    def tick(self, mob: Mob, task: Task) -> bool:
        partner = mob.find(task.subject)
        if not (partner.alive and in_love(partner) and in_love(mob)):
            return False
        keep_up(mob, task, partner, self.speed, (mob.box.width + partner.box.width) / 2 + 0.5)
        if task.ticks >= COURTSHIP_TICKS and mob.distance_to(partner.feet) < COURTING_RANGE + mob.box.width // 2:
            mating = mob.emit(Mating)
            mating.first, mating.second, mating.lays_eggs = mob.id, partner.id, self.lays_eggs
            mating.rest = self.rest
        return True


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
        task.count = 0 if baby(mob) else self.cap - count_near(mob, mob.kind.name, mob.feet, self.range, self.cap)
        return task.count > 0

    def start(self, mob: Mob, task: Task) -> None:
        for _ in range(min(self.count, task.count)):
            young = mob.emit(Summons)
            young.x, young.y, young.z = mob.feet
            young.kind, young.owner, young.parent = mob.kind.name, owner_of(mob), mob.id
            young.cap, young.range = self.cap, self.range
            young.velocity_x, young.velocity_z = (mob.random() - 0.5) / 5, (mob.random() - 0.5) / 5
