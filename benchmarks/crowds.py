"""Tick times. Each benchmark prints its figures and returns whether they meet the target."""

import math
from time import perf_counter

import worlds
from town import town as build_town

from mobkit import Simulation
from mobkit.app import measure
from mobkit.components import DAY

TICK_MS = 50
THREADS = 2


def crowd(name, sim, ticks, least_moving, warmup=300):
    """Tick times in milliseconds. A run counts only if nobody dies, enough move, and searches are answered in time."""
    before = sim.population()
    report = measure(sim, ticks, warmup)
    times, moving = report["tick_ms"], report["moving_share"]
    constant = all(report["population"].get(kind, 0) >= count for kind, count in before.items())
    print(
        f"{name}: {sum(before.values()):,} entities on {report['threads']} threads, "
        "{median:.3g} ms median, {p99:.3g} p99, {max:.3g} at worst; ".format(**times)
        + f"{moving:.0%} moving, {report['paths_per_tick']:.0f} searches a tick, "
        f"{report['prompt_share']:.1%} answered within 5 ticks{'' if constant else '; the population changed'}"
    )
    busiest = sorted(report["systems"].items(), key=lambda item: -item[1])[:6]
    print("   ", ", ".join(f"{system} {milliseconds:.2g}" for system, milliseconds in busiest))
    counts = constant and moving >= least_moving and report["prompt_share"] >= 0.99
    return times if counts else dict.fromkeys(times, math.nan)


def flock():
    times = crowd("flock", worlds.flock(100_000, THREADS), 600, least_moving=0.3)
    return times["median"] <= TICK_MS and times["p99"] <= 75


def horde():
    chase = crowd("horde", worlds.horde(30_000, THREADS), 600, least_moving=0.8)["median"]
    siege = crowd("out of reach", worlds.horde(30_000, THREADS, reachable=False), 600, least_moving=0)["median"]
    print(f"    {siege / chase:.2f} times the tick of the chase")
    return chase <= TICK_MS and siege <= 1.5 * chase


def town():
    """A whole day. The golems that villagers call up do not count as a change of population."""
    times = crowd("town", build_town(20_000, THREADS), DAY, least_moving=0, warmup=0)
    return times["median"] <= TICK_MS and times["max"] <= 150


def zoo():
    return crowd("zoo", Simulation.from_scene("zoo"), 2000, least_moving=0)["median"] <= 3


def arena():
    sim, ticks = worlds.arena(), 20_000
    sim.step(200)
    start = perf_counter()
    sim.step(ticks)
    rate = ticks / (perf_counter() - start)
    print(f"arena: two mobs, {rate:,.0f} ticks a second")
    return rate >= 5000
