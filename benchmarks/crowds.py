"""Tick times. Each benchmark prints its figures and returns whether they meet the target."""

from time import perf_counter

import worlds
from town import town as build_town

from mobkit import Simulation
from mobkit.app import measure
from mobkit.components import DAY

TICK_MS = 50
THREADS = 2


def crowd(name, sim, ticks, least_moving, warmup=300, limit=TICK_MS):
    """A run counts only if nobody dies, enough are moving, and searches are answered in time."""
    before = sim.population()
    report = measure(sim, ticks, warmup)
    median, p99, moving = report["tick_ms"]["median"], report["tick_ms"]["p99"], report["moving_share"]
    constant = all(report["population"].get(kind, 0) >= count for kind, count in before.items())
    print(
        f"{name}: {sum(before.values()):,} entities on {report['threads']} threads, {median:.3g} ms median, "
        f"{p99:.3g} ms p99; {moving:.0%} moving, {report['paths_per_tick']:.0f} searches a tick, "
        f"{report['prompt_share']:.1%} answered within 5 ticks{'' if constant else '; the population changed'}"
    )
    busiest = sorted(report["systems"].items(), key=lambda item: -item[1])[:6]
    print("   ", ", ".join(f"{system} {milliseconds:.2g}" for system, milliseconds in busiest))
    return median <= limit and constant and moving >= least_moving and report["prompt_share"] >= 0.99


def flock():
    return crowd("flock", worlds.flock(50_000, THREADS), 600, least_moving=0.3)


def horde():
    return crowd("horde", worlds.horde(10_000, THREADS), 600, least_moving=0.8)


def town():
    """A whole day. The golems that villagers call up do not count as a change of population."""
    return crowd("town", build_town(10_000, THREADS), DAY, least_moving=0, warmup=0)


def zoo():
    return crowd("zoo", Simulation.from_scene("zoo"), 2000, least_moving=0, limit=3)


def seconds_a_tick(sim, ticks):
    sim.step(200)
    start = perf_counter()
    sim.step(ticks)
    return (perf_counter() - start) / ticks


def arena():
    rate = 1 / seconds_a_tick(worlds.arena(), 20_000)
    print(f"arena: two mobs, {rate:,.0f} ticks a second")
    return rate >= 2500


def unreachable():
    """Chasing what cannot be reached may cost at most twice what chasing a moving target does."""
    ratios = {}
    for zombies in (1, 50):
        out_of_reach, moving = (seconds_a_tick(worlds.chase(zombies, reachable), 1200) for reachable in (False, True))
        ratios[zombies] = out_of_reach / moving
    print("unreachable:", ", ".join(f"{ratio:.2f} times the tick with {n} chasing" for n, ratio in ratios.items()))
    return max(ratios.values()) <= 2
