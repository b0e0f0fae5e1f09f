"""Shares each tick's budget of nodes among the mobs that want a route."""

import math

from ...components import Route
from ...ecs import Column, Phase, Rows, kernel, mix, system
from ...terrain import Vec
from .wayfarer import AGES, GUIDES, SearchBudget, Wayfarer

PROMPT = 5  # ticks within which a request should be answered
LATELY = 0.75  # the share of its weight that a past search keeps with each tick
WORTH_SHARING = 64  # nodes


@system(Phase.NAVIGATE)
def grant_searches(rows: Rows, mobs: Column[Wayfarer], budget: SearchBudget) -> None:
    """Those who have waited longest go first. Each is expected to cost what it did last time."""
    tick, allowance, waiting = mobs[0].clock.tick, budget.nodes + int(budget.nodes_per_mob * len(rows)), 0
    budget.expected, budget.taken = budget.expected * LATELY, budget.taken * LATELY
    for age in range(AGES):
        budget.demand[age] = 0
    for row in rows:
        route = mobs[row].route
        if route.granted:
            _settle_up(mobs[row])
        if route.wanted:
            budget.demand[min(tick - route.asked_at, AGES - 1)] += _expected(route)
            budget.waiting[waiting] = row
            waiting += 1
    budget.debt = min(max(budget.debt - allowance, 0), 3 * allowance)
    spare, youngest = _spare(budget, allowance), AGES - 1
    while youngest > 0 and budget.demand[youngest] < spare:
        spare -= budget.demand[youngest]
        youngest -= 1
    for row in budget.waiting[:waiting]:
        route = mobs[row].route
        age = min(tick - route.asked_at, AGES - 1)
        if age > youngest or (age == youngest and spare > 0):
            spare -= _expected(route) * (age == youngest)
            route.granted = True
            budget.expected += _expected(route)
            budget.searches += 1
            budget.late += age > PROMPT


@kernel
def _spare(budget: SearchBudget, allowance: int) -> int:
    """How many expected nodes to grant. When a whole town turns for home, searches cost many times that.

    So a rush is let in by degrees, and less of it if its searches have lately taken more than was expected.
    """
    first = max(budget.nodes, allowance // 8, 1)
    trust = min((budget.expected + first / 8) / (budget.taken + first / 8), 1.0)
    return max(int(min((allowance - budget.debt) * trust, first + 2 * budget.expected)), 1)


@kernel
def _expected(route: Route) -> int:
    return max(route.searched, 32 if route.whim else 16)


@kernel
def _settle_up(mob: Wayfarer) -> None:
    """Count the last tick's search. One that was costly becomes a guide for others."""
    route, budget = mob.route, mob.budget
    route.granted = False
    budget.debt += route.searched
    budget.searched += route.searched
    budget.taken += route.searched * LATELY
    if route.searched > WORTH_SHARING and not route.whim:
        budget.guides[guide_slot(mob, mob.searched_for)] = mob.id


@kernel
def guide_slot(mob: Wayfarer, goal: Vec) -> int:
    """Mobs of one kind, in one square of 16 blocks and bound for one square of 4, have the same slot."""
    start = mix(math.floor(mob.position.x) >> 4, math.floor(mob.position.z) >> 4)
    return mix(mix(start, mob.kind.species), mix(math.floor(goal.x) >> 2, math.floor(goal.z) >> 2)) % GUIDES
