"""Runs a simulation and reports what it did and how long that took."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from ..components import Contact, Goals
from ..systems.navigation.nav_agent import SearchBudget
from .simulation import Simulation


def measure(
    sim: Simulation, ticks: int, warmup: int = 0, on_tick: Callable[[], object] = lambda: None
) -> dict[str, Any]:
    """Step `warmup` ticks untimed, then `ticks` timed. Times are in milliseconds a tick."""
    sim.prepare()
    for _ in range(warmup):
        sim.step()
        on_tick()
    budget = sim.world.resource(SearchBudget)
    before, searches, late = sim.schedule.seconds(), budget.searches, budget.late
    times, moving = [], []
    for _ in range(ticks):
        start = perf_counter()
        sim.step()
        times.append(1000 * (perf_counter() - start))
        mobs = sim.world.rows(Goals)
        moving.append(np.count_nonzero(sim.world.storage.column(Contact)["moving"][mobs]) / max(len(mobs), 1))
        on_tick()
    median, p99, worst = np.percentile(times or [0.0], [50, 99, 100]).tolist()
    searches, late, per_tick = budget.searches - searches, budget.late - late, 1 / max(ticks, 1)
    return {
        "ticks": ticks,
        "state_hash": sim.state_hash(),
        "population": sim.population(),
        "regions": {
            name: {"inside": count.inside, "entered": count.entered, "entries": count.entries} | vars(count)
            for name, count in sim.regions().items()
        },
        "tick_ms": {"median": median, "p99": p99, "max": worst},
        "systems": {
            name: 1000 * (total - before.get(name, 0)) * per_tick for name, total in sim.schedule.seconds().items()
        },
        "paths_per_tick": searches * per_tick,
        "prompt_share": 1 - late / max(searches, 1),
        "moving_share": sum(moving) * per_tick,
        "threads": len(sim.world.contexts),
    }
