"""Falling in love, and having young."""

from typing import Annotated, TypeAlias

from annotated_types import Interval

from mobkit import NOBODY, OWN_TYPE, Count, Distance, Mob, Pace, Progress, Task, Ticks, Walks, behaviour, kernel
from mobkit.components import BREED_COOLDOWN, Age, Allegiance, Mating, Nourishment, Summons

from .common import keep_up

Crowd: TypeAlias = Annotated[int, Interval(ge=1, le=1_000_000)]
COURTSHIP_TICKS, COURTING_RANGE = 60, 3.0


@behaviour(flags=["move", "look"], known_as="BreedGoal, AnimalMakeLove")
class Breed(Walks):
    """When it is in love, goes to another of its type that is too, and has a baby."""

    speed: Pace = 1.0
    range: Distance = 8.0
    lays_eggs: bool = False  # in place of a baby, one of them remembers `is_pregnant`
    rest: Ticks = BREED_COOLDOWN  # before either can fall in love again

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not _is_in_love(mob):
            return mob.refuse("it is not in love, since it has not been fed")
        mob.begin_choice()
        for other in mob.nearby(self.range, OWN_TYPE):
            if other.alive and _is_in_love(other):
                mob.offer_entity(other)
        if not mob.offers:
            return mob.refuse("no other {:kind} within {} blocks is in love", mob, self.range)
        return mob.choose_offer(task, mob.box.width + 0.5)

    def tick(self, mob: Mob, task: Task) -> Progress:
        partner = mob.find(task.subject)
        if not (partner.alive and _is_in_love(partner) and _is_in_love(mob)):
            return False
        keep_up(mob, task, partner, self.speed, (mob.box.width + partner.box.width) / 2 + 0.5, True)
        if task.ticks < COURTSHIP_TICKS:
            return True
        if not mob.can_touch(partner.feet, COURTING_RANGE + mob.box.width // 2):
            return mob.walking or not mob.is_thwarted  # or else it chooses again
        mating = mob.emit(Mating)
        mating.first, mating.second, mating.lays_eggs = mob.id, partner.id, self.lays_eggs
        mating.rest = self.rest
        return True


@kernel
def _is_in_love(mob: Mob) -> bool:
    return mob.has(Age) and mob.get(Age).love_ticks > 0


@behaviour(cooldown=20, needs=[Age])
class Court:
    """Falls in love as if it had been fed, if it is grown and has not lately bred. `breed` does the rest."""

    def can_start(self, mob: Mob, task: Task) -> bool:
        age = mob.get(Age)
        if age.ticks_to_adult:
            return mob.refuse("it is a baby")
        if age.breed_cooldown:
            return mob.refuse("it has bred lately, and rests for {} more ticks", age.breed_cooldown)
        return not age.love_ticks or mob.refuse("it is in love already")

    def start(self, mob: Mob, task: Task) -> None:
        wish = mob.emit(Nourishment)
        wish.target, wish.love = mob.id, True


@behaviour(cooldown=200)
class GiveBirth:
    """Has young with no mate, if it is grown and there are fewer than `cap` of its type within `range`."""

    count: Count = 1
    cap: Crowd = 32
    range: Distance = 16.0

    def can_start(self, mob: Mob, task: Task) -> bool:
        if mob.is_baby:
            return mob.refuse("it is a baby")
        has_room = mob.count_near(mob.kind.name, mob.feet, self.range, self.cap) < self.cap
        return has_room or mob.refuse("there are already {} of its type within {} blocks", self.cap, self.range)

    def start(self, mob: Mob, task: Task) -> None:
        for _ in range(min(self.count, self.cap - mob.count_near(mob.kind.name, mob.feet, self.range, self.cap))):
            young = mob.emit(Summons)
            young.x, young.y, young.z = mob.feet
            young.kind, young.parent = mob.kind.name, mob.id
            young.owner = mob.get(Allegiance).owner if mob.has(Allegiance) else NOBODY
            young.cap, young.range = self.cap, self.range
            young.velocity_x, young.velocity_z = (mob.random() - 0.5) / 5, (mob.random() - 0.5) / 5
