"""What users' own code costs: a compiled system beside a bare numba loop, calls in a loop, and a hosted frame."""

from time import perf_counter

import numba
import numpy as np
import worlds

from mobkit import Column, Phase, Rows, behaviour, component, system
from mobkit.components import Health, Position

CROWD = 100_000
TARGET = 1.2  # times the bare loop


@component
class Hunger:
    level: float = 1.0
    rate: float = 1e-9


@system(Phase.LIFE)
def get_hungry(rows: Rows, hunger: Column[Hunger], health: Column[Health]) -> None:
    for row in rows:
        hunger[row].level = max(hunger[row].level - hunger[row].rate, 0.0)
        if hunger[row].level == 0:
            health[row].points -= 1


@numba.njit
def bare(hunger, health):
    for row in range(len(hunger)):
        hunger[row].level = max(hunger[row].level - hunger[row].rate, 0.0)
        if hunger[row].level == 0:
            health[row].points -= 1


@behaviour(compiled=False)
class Idle:
    def tick(self, mob, task):
        return mob.health.points > 0


def best(work, times=1, passes=30):
    """Seconds for one call, in the fastest of several passes."""
    work()
    seconds = []
    for _ in range(passes):
        start = perf_counter()
        for _ in range(times):
            work()
        seconds.append((perf_counter() - start) / times)
    return min(seconds)


def compiled_system():
    sim = worlds.hills(worlds.side_for(CROWD))
    sim.spawn_many("sheep", CROWD, components={"Hunger": {}})
    sim.add_system(get_hungry)
    columns = [sim.world.column(cls) for cls in (Hunger, Health)]
    ours, theirs = best(lambda: sim.schedule.run(get_hungry), 10), best(lambda: bare(*columns), 10)
    print(f"a user's system: {1e6 * ours:.0f} us, a bare loop {1e6 * theirs:.0f} us: {ours / theirs:.2f} times")
    return ours / theirs <= TARGET


def calls():
    sim = worlds.hills(64, keys='mobs.idler.goals = [{ do = "idle" }]')
    sim.spawn_many("idler", 1000)
    hook = best(sim.step, passes=5) / 1000
    sheep, world = sim.spawn("sheep", at=(9, 30, 9)), sim.world
    read, write = (
        best(lambda: world.get(sheep, Position).x, 1000),
        best(lambda: setattr(world.get(sheep, Health), "points", 8), 1000),
    )
    spawn = best(lambda: sim.spawn("sheep", at=(9, 30, 9)), 100, 10)
    print(f"world.get: {1e6 * read:.1f} us to read, {1e6 * write:.1f} us to write; spawn: {1e6 * spawn:.0f} us")
    print(f"a plain Python hook: {1e6 * hook:.0f} us")


def hosting():
    sim = worlds.hills(worlds.side_for(CROWD))
    ids = np.array(sim.spawn_many("sheep", CROWD, external=True))
    sim.advance(0.07)
    places = sim.poses().position
    poses, move = best(sim.poses, passes=10), best(lambda: sim.move(ids, places, yaw=0), passes=10)
    print(f"with {CROWD:,} entities: poses {1e3 * poses:.1f} ms, move {1e3 * move:.1f} ms")


def main():
    calls()
    hosting()
    return compiled_system()


if __name__ == "__main__":
    main()
