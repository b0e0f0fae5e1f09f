"""Shares each tick's budget of nodes among the mobs that want a route."""

import math

from ...ecs import Column, Phase, Rows, kernel, mix, system
from ...terrain import Vec, distance
from .nav_agent import AGES, GUIDES, NavAgent, SearchBudget

PROMPT = 5  # ticks within which a request should be answered
LATELY = 0.75  # the share of its weight that a past search keeps with each tick
WORTH_SHARING = 64  # nodes
NEW_GOAL, USUAL_NODES = 8.0, 5  # blocks from the last goal; nodes for each block of the way
SCATTER = 2_654_435_761  # a prime beyond any count of mobs


@system(Phase.NAVIGATE)
def grant_searches(rows: Rows, mobs: Column[NavAgent], budget: SearchBudget) -> None:
    """Those who have waited longest go first."""
    tick, allowance, waiting = mobs[0].clock.tick, budget.nodes + int(budget.nodes_per_mob * len(rows)), 0
    budget.expected, budget.taken = budget.expected * LATELY, budget.taken * LATELY
    for age in range(AGES):
        budget.demand[age] = 0
    for row in rows:
        mob, route = mobs[row], mobs[row].route
        if route.granted:
            _settle_up(mob)
        if route.wanted:
            budget.demand[min(tick - route.asked_at, AGES - 1)] += _expected(mob)
            budget.waiting[waiting] = row
            waiting += 1
    budget.debt = min(max(budget.debt - allowance, 0), 3 * allowance)
    spare, youngest = _spare(budget, allowance), AGES - 1
    while youngest > 0 and budget.demand[youngest] < spare:
        spare -= budget.demand[youngest]
        youngest -= 1
    for turn in range(waiting):
        # Rows lie in the order of the ground, so this spreads the work over the map, and so over the threads.
        mob = mobs[budget.waiting[turn * SCATTER % waiting]]
        age = min(tick - mob.route.asked_at, AGES - 1)
        if age > youngest or (age == youngest and spare > 0):
            nodes, mob.route.granted = _expected(mob), True
            spare -= nodes * (age == youngest)
            budget.expected += nodes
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
def _expected(mob: NavAgent) -> int:
    """What its last search cost or, for a new goal, what the distance suggests."""
    if mob.route.whim:
        return max(mob.route.searched, 32)
    is_new = distance(mob.goal, mob.searched_for) > NEW_GOAL
    return max(mob.route.searched, 16, int(USUAL_NODES * min(distance(mob.feet, mob.goal), 64.0)) * is_new)


@kernel
def _settle_up(mob: NavAgent) -> None:
    """Count the last tick's search. One that was costly becomes a guide for others."""
    route, budget = mob.route, mob.budget
    route.granted = False
    budget.debt += route.searched
    budget.searched += route.searched
    budget.taken += route.searched * LATELY
    if route.searched > WORTH_SHARING and not route.whim:
        budget.guides[guide_slot(mob, mob.searched_for)] = mob.id


@kernel
def guide_slot(mob: NavAgent, goal: Vec) -> int:
    """Mobs of one kind, in one square of 16 blocks and bound for one square of 4, have the same slot."""
    start = mix(math.floor(mob.position.x) >> 4, math.floor(mob.position.z) >> 4)
    return mix(mix(start, mob.kind.species), mix(math.floor(goal.x) >> 2, math.floor(goal.z) >> 2)) % GUIDES
