"""How cost grows: with cores, with mobs, with crowding, and with births and deaths."""

import subprocess
import sys
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import worlds
from crowds import THREADS

from mobkit import Phase, World, system
from mobkit.components import Health, Position

FLOCK = 100_000
CHURN = 100  # births, and as many deaths, in each tick
MEMORY = f"""
import resource, worlds
def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
sim = worlds.hills(worlds.side_for({FLOCK}))
sim.spawn_many("sheep", 10)
sim.step(100)
before = peak()
sim.spawn_many("sheep", {FLOCK})
sim.step(200)
print((peak() - before) / {FLOCK})
"""


def ticks_of(*sims, warmup=300, rounds=10, ticks=20):
    """The median tick of each, in milliseconds. They take turns, so that a drift in the machine touches all alike."""
    times = [[] for _ in sims]
    for sim in sims:
        sim.step(warmup)
    for _ in range(rounds):
        for sim, own in zip(sims, times, strict=True):
            for _ in range(ticks):
                start = perf_counter()
                sim.step()
                own.append(1000 * (perf_counter() - start))
    return [median(own) for own in times]


def cores():
    one, two = ticks_of(worlds.flock(FLOCK, 1), worlds.flock(FLOCK, 2))
    print(f"cores: {one:.1f} ms on one and {two:.1f} ms on two, {one / two:.2f} times as fast")
    return one / two >= 1.7


def growth():
    """On one thread, since a small crowd is not shared out."""
    small, middle, large = ticks_of(*(worlds.flock(count, 1) for count in (FLOCK // 100, FLOCK // 10, FLOCK)))
    few, many = ticks_of(worlds.pen(100), worlds.pen(1000))
    print(
        f"growth: ten times the sheep cost {middle / small:.1f} times the time from 1,000, {large / middle:.1f} from "
        f"10,000; in one pen, 100 take {few:.2f} ms and 1,000 take {many:.2f} ms, {many / few:.1f} times as long"
    )
    return max(middle / small, large / middle) <= 12 and many / few <= 30


def memory():
    each = float(subprocess.check_output([sys.executable, "-c", MEMORY], cwd=Path(__file__).parent))
    print(f"memory: {each:,.0f} bytes a sheep")
    return each <= 4096


def spawning():
    sim = worlds.hills(worlds.side_for(FLOCK))
    sim.spawn_many("sheep", 1)
    start = perf_counter()
    sim.spawn_many("sheep", FLOCK)
    seconds = perf_counter() - start
    print(f"spawning: {FLOCK:,} sheep in {seconds:.2f} s")
    return seconds <= 1


def churn():
    """Sheep that drop nothing, so that the population is the same in both."""
    steady, changing = (worlds.flock(FLOCK, THREADS, worlds.BARE_SHEEP) for _ in range(2))
    random, spawner = np.random.default_rng(1), changing.spawner
    picks = cycle([random.choice(FLOCK, (2, CHURN), replace=False) for _ in range(200)])

    @system(Phase.LIFE)
    def replace_some(world: World) -> None:
        dying, parents = next(picks)
        world.column(Health)["points"][dying] = 0
        spawner.spawn("sheep", np.stack([world.column(Position)[axis][parents] for axis in "xyz"], axis=1) + 0.01, {})

    changing.add_system(replace_some)
    before, after = ticks_of(steady, changing, warmup=100, rounds=5)
    print(
        f"churn: {before:.1f} ms, and {after:.1f} ms with {CHURN} births and deaths a tick: {after / before - 1:+.1%}"
    )
    return after / before <= 1.1
