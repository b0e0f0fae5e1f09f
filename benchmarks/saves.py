"""Saving and loading a crowd, and seeking in five minutes of the village."""

import random
import tempfile
from pathlib import Path
from time import perf_counter

import worlds

from mobkit import Simulation
from mobkit.app.saves.history import FIVE_MINUTES, KEYFRAME_TICKS

SAVE_SECONDS, LOAD_SECONDS, SEEK_MS = 1, 2, 250


def timed(function, *arguments):
    start = perf_counter()
    return function(*arguments), perf_counter() - start


def save_and_load(count=100_000):
    sim = worlds.flock(count, threads=2)
    sim.step(100)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "flock.mobkit"
        _, saving = timed(sim.save, path)
        loaded, loading = timed(Simulation.load, path)
        size = path.stat().st_size / 2**20
    print(f"saves: {count:,} sheep saved in {saving:.2f} s and loaded in {loading:.2f} s, as {size:.1f} MB")
    return loaded.state_hash() == sim.state_hash() and saving <= SAVE_SECONDS and loading <= LOAD_SECONDS


def seek(ticks=FIVE_MINUTES):
    """Every target is the last tick before a snapshot, which has the most to run again."""
    sim = Simulation.from_scene("village")
    history = sim.keep_history()
    sim.step(ticks)
    targets = list(range(KEYFRAME_TICKS - 1, ticks, KEYFRAME_TICKS))
    random.Random(1).shuffle(targets)
    times = sorted(1000 * timed(history.seek, tick)[1] for tick in targets)
    took = f"{times[len(times) // 2]:.0f} ms median and {times[-1]:.0f} ms at worst"
    print(f"seek: {took}, in {ticks:,} ticks of the village kept in {history.megabytes:.1f} MB")
    return times[-1] <= SEEK_MS


if __name__ == "__main__":
    save_and_load()
    seek()
