"""Opens a window and works it with xdotool. test_view.py runs this under Xvfb, and reads what it got through."""

import _thread
import contextlib
import subprocess
import threading
import time
from pathlib import Path

import numpy as np

from mobkit import Phase, Simulation, World
from mobkit.components import Equipment, Health, Position
from mobkit.ecs import System
from mobkit.render import view
from mobkit.render.backend.display import Display
from mobkit.render.viewer import Viewer

SCENE = """
terrain = { kind = "flat", size = [32, 16, 32] }
camera = { at = [0.5, 2, 6], look_at = [0.5, 0.9, 0.5] }
mobs.dummy.body = { width = 0.6, height = 1.8 }
spawn = [{ mob = "dummy", name = "dummy", at = [0.5, 0, 0.5] }]
"""
TITLE = "mobkit under test"


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout.strip()


def ask(question):
    return thread.read(question).result()


def place_of(entity):
    return ask(lambda: tuple(sim.world.get(entity, Position)))


def point_at(place):
    x, y, _ = camera.project(np.subtract([place], sim.terrain.origin))
    pixel = (int(x[0]), int(y[0]))
    xdotool("mousemove", "--window", window, *pixel)
    expect("", lambda: (display.output.get_pointer(0).x, display.output.get_pointer(0).y) == pixel)
    viewer.draw()
    viewer.draw()


def expect(name, condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, name
        viewer.draw()
        time.sleep(0.01)
    if name:
        print(name)


sim = Simulation.from_toml(SCENE)
dummy = sim.entity("dummy")
with Display((640, 480), TITLE) as display, Viewer(sim, display) as viewer:
    thread, camera = viewer.thread, viewer.camera
    viewer.start()
    expect("", lambda: thread.frame.tick > 2)
    window = xdotool("search", "--name", TITLE)
    xdotool("mousemove", "--window", window, 320, 240, "windowfocus", window, "key", "F2", "space")
    expect("pause", lambda: thread.paused)
    paused_at = thread.read(lambda: sim.tick).result()
    xdotool("key", "n")
    expect("step", lambda: thread.frame.tick == paused_at + 1)
    xdotool("click", 1)
    expect("click", lambda: thread.selected == dummy)
    xdotool("key", "h", "n")
    expect("hit", lambda: thread.frame.tick == paused_at + 2 and sim.world.get(dummy, Health).points == 18)
    xdotool("key", "equal")
    expect("speed", lambda: thread.speed == 2)
    start = camera.eye
    xdotool("keydown", "d")
    expect("move", lambda: camera.eye[0] > start[0] + 0.5)
    distance = camera.distance
    xdotool("keyup", "d", "key", "F1")
    expect("", lambda: not viewer.controls.shows_panels)
    camera.eye = start
    point_at((0.5, 0, 0.5))
    xdotool("click", 4)
    expect("zoom", lambda: camera.distance < distance)
    xdotool("key", "7")
    expect("overlay", lambda: "boxes" in viewer.sampler.sample.canvases)
    point_at(np.add(place_of(dummy), (0, 0.9, 0)))
    xdotool("mousedown", 1)
    expect("", lambda: viewer.controls.carried == dummy)
    point_at((1.5, 0, -1.5))
    xdotool("mouseup", 1)
    expect("drag", lambda: np.allclose(place_of(dummy), (1.5, 0, -1.5), atol=0.3) and not viewer.controls.carried)
    point_at((0.5, 0, -4.5))
    xdotool("click", 3)
    expect("order", lambda: ask(lambda: sim.route(dummy).goal) == (0.5, 0, -4.5))
    xdotool("key", "comma", "comma")
    expect("rewind", lambda: thread.frame.tick == paused_at and ask(lambda: sim.world.get(dummy, Health).points) == 20)
    xdotool("key", "Escape", "m")
    expect("", lambda: viewer.gui.wants_keys)
    xdotool("type", "player")
    expect("", lambda: viewer.panels.palettes.query == "player")
    xdotool("key", "Return")
    expect("search", lambda: viewer.controls.mob == "player" and not viewer.gui.wants_keys and thread.paused)
    point_at((3.5, 0, -1.5))
    xdotool("click", 1)
    expect("spawn", lambda: ask(sim.population).get("player") == 1 and thread.selected)
    player = thread.selected
    xdotool("key", "Escape", "Escape", "b")
    expect("", lambda: viewer.gui.wants_keys)
    point_at((2.5, 0, 0.5))
    xdotool("click", 3)
    expect("build", lambda: ask(lambda: sim.terrain.block((2, 0, 0))) == "stone")
    xdotool("key", "Escape")
    expect("", lambda: not viewer.gui.wants_keys)
    xdotool("key", "p")
    expect("", lambda: viewer.controls.pilot.entity == player)
    xdotool("key", "k", "keydown", "w")
    expect("walk", lambda: place_of(player)[2] < -3)
    xdotool("keyup", "w", "key", "3")
    expect("hold", lambda: ask(lambda: sim.world.get(player, Equipment).main_hand) == "wheat")
    xdotool("key", "r", "F1")
    expect("record", lambda: Path("mobkit-scene-recording").is_dir())
    xdotool("windowsize", window, 500, 300)
    expect("resize", lambda: camera.size == (500, 300))
    assert np.asarray(viewer.picture())[-5:, -50:].mean((0, 1)).argmax() == 1


def save_and_load():
    """In `view`'s own loop, the loaded world takes over the window."""
    window = xdotool("search", "--sync", "--name", "mobkit: scene")
    xdotool("windowfocus", "--sync", window, "key", "F5", "F9")


def load(path):
    loaded.append(Simulation.load(path))
    loaded.append(loaded[0].tick)
    loaded[0].add_system(System(leave, Phase.LIFE))
    return loaded[0]


def leave(world: World) -> None:
    if world.clock.tick == loaded[1] + 3:
        _thread.interrupt_main()


loaded = []
threading.Thread(target=save_and_load).start()
with contextlib.suppress(KeyboardInterrupt):
    view(Simulation.from_toml(SCENE), size=(320, 240), opener=load)
assert loaded[0].tick > loaded[1]
print("load")

sim = Simulation.from_toml(SCENE)
sizes, draw = set(), Display.draw
Display.draw = lambda display: (sizes.add(display.size), draw(display))
assert view(sim, ticks=6) is None
assert sizes == {(736, 528)}, "it fits a screen of 800 by 600"
assert sim.tick == 6 and sim.history is None
print("ticks")
