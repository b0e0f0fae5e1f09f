"""Frames a second, and main-thread CPU a frame, with the world ticking on its own thread.

`own` is the viewer's Python. `with driver` adds Panda3D and OpenGL, which under software rendering
transforms every vertex on this thread.
"""

import argparse
import statistics
import time

from mobkit import Simulation
from mobkit.render.display import Display, Input
from mobkit.render.viewer import Viewer

CROWD = """
terrain = { kind = "hills", size = [400, 32, 400] }
spawn = [{ mob = "sheep", count = 20_000 }]
"""
CASES = {"village": lambda: Simulation.from_scene("village"), "20,000 sheep": lambda: Simulation.from_toml(CROWD)}


def measure(name, sim, seconds, window):
    sim.step(20)
    start = time.perf_counter()
    with Display((1280, 720), name if window else None) as display, Viewer(sim, display) as viewer:
        viewer.controls.shows_panels = True
        viewer.picture()
        opening = time.perf_counter() - start
        viewer.start()
        own, whole, start, first_tick = [], [], time.perf_counter(), sim.tick
        while time.perf_counter() - start < seconds:
            before = time.thread_time()
            viewer.update(Input())
            own.append(time.thread_time() - before)
            display.draw()
            whole.append(time.thread_time() - before)
        display.picture()  # a driver queues frames, and reading one back waits for them all
        elapsed = time.perf_counter() - start
        print(
            f"{name}: {len(own) / elapsed:.1f} frames and {(sim.tick - first_tick) / elapsed:.1f} ticks a second; "
            f"main-thread CPU a frame {statistics.median(own) * 1000:.1f} ms own, "
            f"{statistics.median(whole) * 1000:.1f} ms with driver; "
            f"first frame {opening:.2f} s; {display.renderer}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="how long to measure each case")
    parser.add_argument("--window", action="store_true", help="draw in a window, and not offscreen")
    options = parser.parse_args()
    for name, make in CASES.items():
        measure(name, make(), options.seconds, options.window)
