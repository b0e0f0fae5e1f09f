"""Opens a window and works it with xdotool. test_view.py runs this under Xvfb, and reads what it got through."""

import subprocess
import time

import numpy as np

from mobkit import Simulation
from mobkit.components import Health
from mobkit.render import view
from mobkit.render.display import Display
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


def expect(name, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, name
        viewer.draw()
    if name:
        print(name)


sim = Simulation.from_toml(SCENE)
dummy = sim.entity("dummy")
with Display((640, 480), TITLE) as display, Viewer(sim, display) as viewer:
    ticker, camera = viewer.ticker, viewer.camera
    ticker.start()
    expect("", lambda: ticker.frame.tick > 2)
    window = xdotool("search", "--name", TITLE)
    xdotool("mousemove", "--window", window, 320, 240, "windowfocus", window, "key", "space")
    expect("pause", lambda: ticker.paused)
    paused_at = ticker.read(lambda: sim.tick).result()
    xdotool("key", "n")
    expect("step", lambda: ticker.frame.tick == paused_at + 1)
    xdotool("click", 1)
    expect("click", lambda: ticker.selected == dummy)
    xdotool("key", "h", "n")
    expect("hit", lambda: ticker.frame.tick == paused_at + 2 and sim.world.get(dummy, Health).points == 18)
    xdotool("key", "equal")
    expect("speed", lambda: ticker.speed == 2)
    start = camera.eye
    xdotool("keydown", "d")
    expect("move", lambda: camera.eye[0] > start[0] + 0.5)
    distance = camera.distance
    xdotool("keyup", "d", "mousemove", "--window", window, 500, 400, "click", 4)
    expect("zoom", lambda: camera.distance < distance)
    xdotool("windowsize", window, 500, 300)
    expect("resize", lambda: camera.size == (500, 300))
    assert np.asarray(viewer.picture())[-5:, -50:].mean((0, 1)).argmax() == 1

sim = Simulation.from_toml(SCENE)
assert view(sim, ticks=6, size=(320, 240)) is None
assert sim.tick == 6
print("ticks")
