"""A choice runs inside the hook that asks for it, on any thread. So in a crowd, a long one must first get a turn."""

from ....components import Waypoints
from ....ecs import NOBODY, Column, Phase, Requests, Resource, request, system
from ...api.base_mob import BaseMob

FEW = 8  # mobs of one type, who need no turns
HORDE = 256  # and so many that each needs one even to think again in a chase
NODES_PER_TICK, NODES_PER_MOB = 2000, 0.25
EXPECTED_NODES = 4000


@request
class LongSearch:
    """A mob asks for a turn, or says what it has spent on one."""

    asker: int = NOBODY
    nodes: int = 0


class ChoiceBudget(Resource):
    paid_at: float  # the tick by which the turns that were given will have been paid for


@system(Phase.NAVIGATE)
def give_turns(searches: Requests[LongSearch], mobs: Column[BaseMob], budget: ChoiceBudget) -> None:
    tick, allowance = mobs[0].clock.tick, NODES_PER_TICK + NODES_PER_MOB * mobs[0].grid.count
    budget.paid_at = max(budget.paid_at, tick - 1)
    for search in searches:
        mob = mobs[0].find(search.asker)
        if search.asker == NOBODY:
            budget.paid_at += (search.nodes - EXPECTED_NODES) / allowance
        elif budget.paid_at <= tick and mob.exists and mob.has(Waypoints) and not mob.get(Waypoints).has_turn:
            mob.get(Waypoints).has_turn = True
            budget.paid_at += EXPECTED_NODES / allowance
