"""The viewer at 1280 by 720, with its panels on and the world ticking on its own thread.

`own` is the viewer's Python. `with driver` adds Panda3D and OpenGL, which under software rendering
transforms every vertex on this thread.
"""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter, sleep, thread_time

from mobkit import Simulation
from mobkit.components import Attributes
from mobkit.render.backend.display import Display, InputState
from mobkit.render.view_state import ViewState
from mobkit.render.viewer import Viewer

SECONDS = 8
CROWD = """
terrain = { kind = "hills", size = [400, 32, 400] }
spawn = [{ mob = "sheep", count = 20_000 }]
"""


@contextmanager
def watching(sim):
    sim.step(20)
    with Display((1280, 720)) as display, Viewer(sim, display, ViewState(panels=True)) as viewer:
        viewer.picture()
        viewer.start()
        yield viewer


def frames(name, sim):
    """Frames a second, and our own milliseconds of CPU in each."""
    with watching(sim) as viewer:
        own, whole, start, first_tick = [], [], perf_counter(), sim.tick
        while perf_counter() - start < SECONDS:
            before = thread_time()
            viewer.update(InputState())
            own.append(1000 * (thread_time() - before))
            viewer.display.draw()
            whole.append(1000 * (thread_time() - before))
        ticks = (sim.tick - first_tick) / (perf_counter() - start)
        viewer.display.picture()  # a driver queues frames, and reading one back waits for them all
        elapsed = perf_counter() - start
        print(
            f"{name}: {len(own) / elapsed:.1f} frames and {ticks:.1f} ticks a second; "
            f"main-thread CPU a frame {median(own):.1f} ms own, {median(whole):.1f} ms with driver; "
            f"{viewer.display.renderer}"
        )
    return len(own) / elapsed, median(own)


def remeshing():
    """The most frames that still show a chunk as it was before a block was placed."""
    sim, late = Simulation.from_scene("village"), []
    sim.set_block((1, 4, 9), "stone")  # The first edit loads a kernel.
    with watching(sim) as viewer:
        for x in range(2, 12):
            chunk = tuple((at - start) // 16 for at, start in zip((x, 9), sim.terrain.origin[::2], strict=True))
            mesh = viewer.chunks.nodes[chunk]
            viewer.thread.act(lambda x=x: sim.set_block((x, 4, 9), "stone"))
            late.append(-1)
            while viewer.chunks.nodes[chunk] is mesh:
                viewer.draw()
                viewer.display.picture()  # as a screen would, it waits for the frame
                late[-1] += 1
            for _ in range(5):
                viewer.draw()
    print(f"remeshing: an edit shows after {median(late):g} frames, and {max(late)} at worst")
    return max(late)


def reloading():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "brute.toml"
        file.write_text('extends = "zombie"')
        sim = Simulation.from_scene(file)
        with watching(sim) as viewer:
            sleep(0.5)
            start = perf_counter()
            file.write_text('extends = "zombie"\nattributes.armour = 19')
            while sim.world.column(Attributes)["armour"].max() != 19:
                viewer.draw()
            seconds = perf_counter() - start
    print(f"reloading: the living mobs change {seconds:.2f} s after their file")
    return seconds


def main():
    rate, _ = frames("village", Simulation.from_scene("village"))
    _, own = frames("20,000 sheep", Simulation.from_toml(CROWD))
    return all([rate >= 20, own <= 4, remeshing() <= 1, reloading() <= 1])
