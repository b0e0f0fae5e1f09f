"""The flock beside DetourCrowd and Minetest, on one core, as mobs per 50 ms of CPU."""

import tempfile
from pathlib import Path

import numpy as np

from . import flocks

TICK_MS = 50
PLOT = Path("build/peers.png")
GROUNDS = {"Hills, with pillars on a tenth": 0.1, "Open hills": 0.0}
ENGINES = {
    "mobkit": (flocks.mobkit, (1000, 4000, 16_000, 50_000, 100_000, 150_000, 225_000)),
    "DetourCrowd": (flocks.detour_crowd, (1000, 4000, 16_000, 32_000, 48_000, 64_000, 96_000)),
    "Minetest with mobs_redo": (flocks.minetest, (500, 1000, 2000, 4000)),
}
TARGETS = {"DetourCrowd": 3, "Minetest with mobs_redo": 25}


def curve(name, run, counts, pillars):
    """Larger and larger flocks, until one no longer fits in a tick. Also gives the mean share that moved."""
    times, shares = [], []
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            milliseconds, moving = run(count, pillars, Path(folder))
        print(f"    {name}: {count:,} sheep, {milliseconds:.3g} ms of CPU a tick, {moving:.0%} moving", flush=True)
        times.append(milliseconds)
        shares.append(moving)
        if milliseconds > TICK_MS:
            break
    return (counts[: len(times)], times), np.mean(shares)


def capacity(counts, times):
    """How many fit in a tick: between two measured sizes, or else in proportion to the last."""
    if not times[0] < TICK_MS < times[-1]:
        return counts[-1] * TICK_MS / times[-1]
    return np.exp(np.interp(np.log(TICK_MS), np.log(times), np.log(counts)))


def plot(grounds):
    from matplotlib.figure import Figure

    figure = Figure((9, 4), layout="constrained")
    panels = figure.subplots(1, len(grounds), sharex=True, sharey=True)
    for axes, (ground, curves) in zip(panels, grounds.items(), strict=True):
        for name, points in curves.items():
            axes.loglog(*points, marker="o", label=name)
        axes.axhline(TICK_MS, color="grey", linestyle="--", label="20 ticks a second")
        axes.set(title=ground, xlabel="Sheep")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="CPU time a tick on one core (ms)")
    panels[-1].legend(loc="lower right")
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=110)


def main():
    grounds, met = {}, True
    for ground, pillars in GROUNDS.items():
        print(f"peers: {ground.lower()}")
        grounds[ground], moving = {}, {}
        for name, engine in ENGINES.items():
            grounds[ground][name], moving[name] = curve(name, *engine, pillars)
        fits = {name: capacity(*points) for name, points in grounds[ground].items()}
        ours = f"{fits['mobkit']:,.0f} sheep, {moving['mobkit']:.0%} of them moving"
        print(f"    mobkit runs {ours}, in {TICK_MS} ms of CPU:")
        for name, target in TARGETS.items():
            theirs = f"{name}, at {fits[name]:,.0f} with {moving[name]:.0%} moving"
            print(f"    {fits['mobkit'] / fits[name]:.2f} times {theirs}; the target is {target}")
            met &= fits["mobkit"] >= target * fits[name]
    plot(grounds)
    print(f"    the plot is {PLOT}")
    return met
