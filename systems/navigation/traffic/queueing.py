"""Waiting in a queue is not being stuck, but no mob waits for ever."""

from ....ecs import kernel
from ....terrain import length
from .commuter import Commuter
from .right_of_way import Meeting, advance_of

CRAWL = 0.15  # of its own speed
BLOCKED_TICKS = 20  # with right of way, and yet gaining no ground
LONGEST_WAIT = 300  # ticks
SHOVING = 3  # the ticks of waiting that a tick of shoving another along counts for
INSIST_TICKS = 30


@kernel
def bear_with_others(mob: Commuter, gains: bool) -> bool:
    """Count a tick in traffic. Returns whether others are the reason why the mob gains no ground."""
    route = mob.route
    route.insists = max(route.insists - 1, 0)
    route.held_up = max(route.held_up + (SHOVING if mob.met(Meeting.BUMPS) else -2 if gains else mob.is_jostled), 0)
    if mob.met(Meeting.WAITS):
        route.stalled = route.retries = 0
    if mob.is_jostled and (route.stalled > BLOCKED_TICKS or route.held_up > LONGEST_WAIT):
        route.insists, route.held_up = INSIST_TICKS, min(route.held_up, LONGEST_WAIT + 2 * INSIST_TICKS)
    # One who swerves gains no ground, and one who has been shoved back has some to make up.
    speed = length(mob.velocity.x, 0.0, mob.velocity.z) if route.lane != 0 else advance_of(mob) * (route.held_up > 0)
    return speed > CRAWL * route.cruise and not mob.met(Meeting.JOINS)
