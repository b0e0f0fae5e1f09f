"""Breeding and growing up."""

from ...components import Age, Bred, Mating, Nourishment, Stature
from ...components.relations import BABY_TICKS, LOVE_TICKS
from ...ecs import NOBODY, Column, Phase, Requests, Rows, kernel, request, system
from ..api.memories import Holds, memory
from ..api.mob import Mob
from ..combat.effects import heal
from ..physics.fitting.resizing import RETRY_TICKS, resize
from ..sensing.allies import owner_of

IS_PREGNANT = memory("is_pregnant", Holds.FLAG)


@request
class ComingOfAge:
    """A baby is due to take its adult size."""

    entity: int = NOBODY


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
    age, scale = mob.get(Age), mob.kin.baby_scale
    if age.small and not age.ticks_to_adult:
        mob.emit(ComingOfAge).entity = mob.id
    elif age.ticks_to_adult and not age.small:
        mob.box.width, mob.box.height = mob.box.width * scale, mob.box.height * scale
        _scale_the_rest(mob, scale, mob.kin.baby_speed)


@system(Phase.LIFE, after=grow, precompile=False)
def grow_up(due: Requests[ComingOfAge], mobs: Column[Mob]) -> None:
    """A baby that has no room for its adult body stays a baby until it has."""
    for baby in due:
        mob = mobs[0].find(baby.entity)
        if mob.exists and mob.has(Age) and mob.get(Age).small:
            scale = 1 / mob.kin.baby_scale
            if resize(mob, mob.box.width * scale, mob.box.height * scale):
                _scale_the_rest(mob, scale, 1 / mob.kin.baby_speed)
            else:
                mob.get(Age).ticks_to_adult = RETRY_TICKS


@kernel
def _scale_the_rest(mob: Mob, scale: float, speed: float) -> None:
    age, full = mob.get(Age), mob.get(Stature)
    age.small = not age.small
    mob.box.eye_height *= scale
    mob.attributes.speed *= speed
    full.width, full.height, full.eye_height = full.width * scale, full.height * scale, full.eye_height * scale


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
