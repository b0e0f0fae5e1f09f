"""Sleeping through the night."""

from ..components import DAY, Asleep, Environment, LastHurt, Player, Pose, SkipNight
from ..ecs import Column, Phase, Requests, Rows, World, system
from .sky import set_time

DOZE_TICKS = 100  # from lying down to being fast asleep


@system(Phase.LIFE)
def sleep(rows: Rows, asleep: Column[Asleep], world: World) -> None:
    """A hit wakes a sleeper. Once every player is fast asleep, ask for the night to end."""
    since = {sleeper: world.get(sleeper, Asleep).since for sleeper in world.ids(Asleep)}
    hit = [sleeper for sleeper, tick in since.items() if world.get(sleeper, LastHurt).tick >= tick]
    for sleeper in hit:
        wake(world, sleeper)
    if not hit and world.clock.tick - max(since.values()) >= DOZE_TICKS and since.keys() >= set(world.ids(Player)):
        world.emit(SkipNight())


@system(Phase.LIFE, after=sleep)
def skip_night(requests: Requests[SkipNight], world: World) -> None:
    """Move the time on, and wake every sleeper."""
    set_time(world.resource(Environment), float(requests[-1].time) % DAY)
    for sleeper in world.ids(Asleep):
        wake(world, sleeper)


def wake(world: World, sleeper: int) -> None:
    if world.has(sleeper, Asleep):
        world.discard(sleeper, Asleep)
        world.get(sleeper, Pose).action = 0
