"""Counters rise and fall with time and with what happens to a mob. One that has run out can starve it."""

from ...components import TICKS_PER_SECOND, Bred, Died, Fed, Hurt
from ...components.counters import Ate, Counter, Counters
from ...ecs import Column, Events, Phase, Rows, kernel, symbol, system
from ..api.base_mob import BaseMob

STARVE = symbol("starve")
EAT, KILL, BREED, HURT = range(4)


@system(Phase.INPUT, threads=True)
def run_counters(rows: Rows, mobs: Column[BaseMob], counters: Column[Counters]) -> None:
    """Each mob's counters move once a second, at its own point in the second."""
    for row in rows:
        mob = mobs[row]
        due = (mob.clock.tick + mob.id) % TICKS_PER_SECOND == 0 and mob.alive
        for index in range(counters[row].count):
            rule = counters[row].rules[index]
            value = _change(mob, rule, rule.per_second * due)
            if due and rule.starves > 0 and value <= rule.min:
                mob.hurt(rule.starves, STARVE)


@system(Phase.INPUT)
def count_events(
    rows: Rows,
    mobs: Column[BaseMob],
    _counters: Column[Counters],
    meals: Events[Ate],
    gifts: Events[Fed],
    deaths: Events[Died],
    births: Events[Bred],
    hits: Events[Hurt],
) -> None:
    world = mobs[rows[0]]
    for meal in meals:
        _count(world.find(meal.entity), EAT)
    for gift in gifts:
        _count(world.find(gift.entity), EAT)
    for death in deaths:
        _count(world.find(death.by), KILL)
    for birth in births:
        _count(world.find(birth.first), BREED)
        _count(world.find(birth.second), BREED)
    for hit in hits:
        _count(world.find(hit.entity), HURT)


@kernel
def _count(mob: BaseMob, occasion: int) -> None:
    for index in range(mob.get(Counters).count if mob.exists and mob.has(Counters) else 0):
        rule = mob.get(Counters).rules[index]
        _change(mob, rule, (rule.on_eat, rule.on_kill, rule.on_breed, rule.on_hurt)[occasion])


@kernel
def _change(mob: BaseMob, rule: Counter, by: float) -> float:
    """Add to a counter, within its limits, and return it. One that is new, or was forgotten, starts afresh."""
    if not mob.remembers(rule.name):
        mob.remember(rule.name, rule.least_start + mob.random() * (rule.most_start - rule.least_start))
    slot = mob.slot(mob.slot_of(rule.name))
    slot.value = min(max(slot.value + by, rule.min), rule.max)
    return slot.value


@kernel
def add_to_number(mob: BaseMob, name: int, by: float) -> None:
    """Add to one of its counters, within the limits, or to a plain memory of a number, which counts from 0."""
    for index in range(mob.get(Counters).count if mob.has(Counters) else 0):
        if mob.get(Counters).rules[index].name == name:
            _change(mob, mob.get(Counters).rules[index], by)
            return
    mob.remember(name, mob.recall(name) + by)
