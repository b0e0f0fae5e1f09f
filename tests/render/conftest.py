import os
from contextlib import ExitStack

import numpy as np
import panda3d.core as core
import pytest

from mobkit import Simulation
from mobkit.render import gpu
from mobkit.render.display import Display
from mobkit.render.viewer import Viewer

# The strictest OpenGL that Mesa offers, and the nearest to that of macOS.
os.environ.update(MESA_GL_VERSION_OVERRIDE="3.3FC", MESA_GLSL_VERSION_OVERRIDE="330")
core.load_prc_file_data("tests", "gl-debug true\ngl-check-errors true")

STAGE = """
time = "{time}"

[terrain]
kind = "flat"
origin = [-16, -4, -16]
size = [32, 20, 32]

[camera]
at = {at}
look_at = {look_at}

[mobs.dummy]
body = {{ width = 0.6, height = 1.8 }}
"""


class Stage:
    """A lawn with a viewer on it."""

    def __init__(self, viewer):
        self.viewer, self.sim, self.world = viewer, viewer.sim, viewer.sim.world

    def look(self):
        """The picture of the world as it stands, with no tick run."""
        self.viewer.ticker.act(lambda: None)
        return np.asarray(self.viewer.picture()).astype(int)

    def pixel_of(self, point):
        x, y, _ = self.viewer.camera.project(np.subtract([point], self.sim.terrain.origin))
        return int(x[0]), int(y[0])

    def colour_at(self, point):
        x, y = self.pixel_of(point)
        return self.look()[y - 2 : y + 3, x - 2 : x + 3].mean((0, 1))

    def changed_by(self, change):
        """The rows and columns of the pixels that a function changes, and their new colours."""
        before = self.look()
        change()
        after = self.look()
        differs = abs(after - before).max(2) > 12
        return *np.nonzero(differs), after[differs]


@pytest.fixture(autouse=True)
def no_opengl_errors(capfd, monkeypatch):
    """A shader that does not compile, and a bad OpenGL call, only write to the log."""
    shaders, make = [], gpu.shader
    monkeypatch.setattr(gpu, "shader", lambda *names: shaders.append(make(*names)) or shaders[-1])
    yield
    assert not any(shader.get_error_flag() for shader in shaders)
    log = capfd.readouterr().err
    assert "(error)" not in log and "Assertion failed" not in log


@pytest.fixture
def watch():
    with ExitStack() as stack:
        yield lambda sim, size=(320, 240): stack.enter_context(Viewer(sim, stack.enter_context(Display(size))))


@pytest.fixture
def lawn():
    def make(more="", time="noon", at=(0.5, 2.5, 5.5), look_at=(0.5, 0.8, 0.5)):
        return Simulation.from_toml(STAGE.format(time=time, at=list(at), look_at=list(look_at)) + more)

    return make


@pytest.fixture
def stage(watch, lawn):
    return lambda *args, size=(320, 240), **options: Stage(watch(lawn(*args, **options), size))
