"""The one system in which a walker reads the routes of others. It changes nothing that they read of its own."""

from ....components import External
from ....ecs import Column, Phase, Rows, kernel, system
from ....ecs.jit.prefetching import upcoming
from ..path_budget import grant_searches
from .commuter import Commuter
from .lanes import choose_lane
from .right_of_way import Meeting, is_under_way
from .settling import has_no_room_nearer

LOOK_TICKS = 8  # between a mob's looks, or half that while it squeezes past others
RUN = 64  # rows that look in the same tick, so that the processor can read ahead


@system(Phase.NAVIGATE, before=grant_searches, threads=True, without=External)
def watch_traffic(rows: Rows, mobs: Column[Commuter]) -> None:
    """Each mob that is under way looks for a lane past others, and for the place to stop in a group."""
    tick = mobs[0].clock.tick
    for index, row in enumerate(rows):
        mob, turn = mobs[row], (row // RUN + tick) % LOOK_TICKS
        if (upcoming(rows, index) // RUN + tick) % LOOK_TICKS == 0:
            mobs[upcoming(rows, index)].expect_walk()
        if (turn == 0 or (turn == LOOK_TICKS // 2 and _is_squeezing(mob))) and is_under_way(mob):
            choose_lane(mob)
        if turn % 2 == 0 and mob.met(Meeting.JOINS) and is_under_way(mob):
            mob.jostling.shoves[row].settles = has_no_room_nearer(mob)


@kernel
def _is_squeezing(mob: Commuter) -> bool:
    return mob.is_jostled and mob.route.lane != 0
