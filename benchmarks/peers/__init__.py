"""The flock beside DetourCrowd and Minetest, on one core, as mobs per 50 ms of CPU."""

import tempfile
from pathlib import Path

import numpy as np

from . import flocks

TICK_MS = 50
PLOT = Path("build/peers.png")
# DetourCrowd's neighbour grid has 16-bit links, four for each agent, so 16,383 is the most that one crowd holds.
ENGINES = {
    "mobkit": (flocks.mobkit, (1000, 4000, 16_000, 50_000, 100_000)),
    "DetourCrowd": (flocks.detour_crowd, (1000, 4000, 8000, 16_000)),
    "Minetest with mobs_redo": (flocks.minetest, (500, 1000, 2000)),
}
TARGETS = {"DetourCrowd": 3, "Minetest with mobs_redo": 25}


def curve(name, run, counts):
    times = []
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            milliseconds, moving = run(count, Path(folder))
        print(f"{name}: {count:,} sheep, {milliseconds:.3g} ms of CPU a tick, {moving:.0%} moving", flush=True)
        times.append(milliseconds)
    return counts, times


def capacity(counts, times):
    """How many fit in a tick: between two measured sizes, or in proportion to the largest."""
    if times[-1] < TICK_MS:
        return counts[-1] * TICK_MS / times[-1]
    return np.exp(np.interp(np.log(TICK_MS), np.log(times), np.log(counts)))


def plot(curves):
    from matplotlib.figure import Figure

    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.loglog(*points, marker="o", label=name)
    axes.axhline(TICK_MS, color="grey", linestyle="--", label="20 ticks a second")
    axes.set(xlabel="Sheep", ylabel="CPU time a tick on one core (ms)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=110)


def main():
    curves = {name: curve(name, *engine) for name, engine in ENGINES.items()}
    plot(curves)
    fits = {name: capacity(*points) for name, points in curves.items()}
    print(f"peers: mobkit runs {fits['mobkit']:,.0f} sheep in {TICK_MS} ms of CPU. The plot is {PLOT}")
    for name, target in TARGETS.items():
        print(f"    {fits['mobkit'] / fits[name]:.1f} times {name}, at {fits[name]:,.0f}; the target is {target}")
    return all(fits["mobkit"] >= target * fits[name] for name, target in TARGETS.items())
