"""Breeding and growing up."""

from ...components import Age, Bred, Mating, Nourishment
from ...components.relations import BABY_TICKS, LOVE_TICKS
from ...ecs import Column, Phase, Requests, Rows, kernel, system
from ..api.memories import Holds, memory
from ..api.mob import Mob
from ..combat.effects import heal
from ..sensing.allies import owner_of

IS_PREGNANT = memory("is_pregnant", Holds.FLAG)


@system(Phase.LIFE, threads=True)
def grow(rows: Rows, mobs: Column[Mob], ages: Column[Age]) -> None:
    for row in rows:
        age = ages[row]
        if age.ticks_to_adult | age.breed_cooldown | age.love_ticks | age.small:
            age.ticks_to_adult -= 0 < age.ticks_to_adult <= BABY_TICKS
            age.breed_cooldown -= age.breed_cooldown > 0
            age.love_ticks -= age.love_ticks > 0
            _fit_body_to_age(mobs[row])


@kernel
def fit_bodies_to_age(first: Mob, count: int) -> None:
    """The newly spawned have rows that follow each other."""
    for row in range(first.row, first.row + count):
        _fit_body_to_age(first.at(row))


@kernel
def _fit_body_to_age(mob: Mob) -> None:
    age, box = mob.get(Age), mob.box
    if age.small != (age.ticks_to_adult > 0):
        age.small = not age.small
        scale = mob.kin.baby_scale if age.small else 1 / mob.kin.baby_scale
        box.width, box.height, box.eye_height = box.width * scale, box.height * scale, box.eye_height * scale
        mob.attributes.speed *= mob.kin.baby_speed if age.small else 1 / mob.kin.baby_speed


@system(Phase.LIFE)
def mate(matings: Requests[Mating], mobs: Column[Mob]) -> None:
    for mating in matings:
        first, second = mobs[0].find(mating.first), mobs[0].find(mating.second)
        if not (first.alive and second.alive and first.get(Age).love_ticks and second.get(Age).love_ticks):
            continue
        first.get(Age).love_ticks = second.get(Age).love_ticks = 0
        first.get(Age).breed_cooldown = second.get(Age).breed_cooldown = mating.rest
        if mating.lays_eggs:
            first.remember(IS_PREGNANT)
        else:
            baby = first.spawn(first.kind.name, first.feet)
            baby.baby, baby.owner = True, owner_of(first)
        news = first.emit(Bred)
        news.first, news.second = mating.first, mating.second


@system(Phase.LIFE)
def nourish(meals: Requests[Nourishment], mobs: Column[Mob]) -> None:
    for meal in meals:
        mob = mobs[0].find(meal.target)
        if mob.alive:
            heal(mob, meal.health)
            if mob.has(Age) and mob.get(Age).ticks_to_adult <= BABY_TICKS:
                mob.get(Age).ticks_to_adult = max(mob.get(Age).ticks_to_adult - meal.ticks, 0)
            if meal.love and mob.has(Age):
                mob.get(Age).love_ticks = LOVE_TICKS
