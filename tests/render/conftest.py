import os
import time
from contextlib import ExitStack

import numpy as np
import panda3d.core as core
import pytest
from imgui_bundle import imgui

from mobkit import Simulation
from mobkit.components import Position
from mobkit.ecs import layout_of
from mobkit.render.backend import gpu
from mobkit.render.backend.display import Display, InputState
from mobkit.render.view_state import ViewState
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
        self.viewer.thread.act(lambda: None)
        return np.asarray(self.viewer.picture()).astype(int)

    def prop(self, *components):
        """An entity of no real type, which is only drawn. `world.create` would refuse it."""
        return self.world.create_many(1, {type(part): layout_of(part).pack(part) for part in components})[0]

    def pixel_of(self, point):
        x, y, _ = self.viewer.camera.project(np.subtract([point], self.sim.terrain.origin))
        return int(x[0]), int(y[0])

    def colour_at(self, point):
        x, y = self.pixel_of(point)
        return self.look()[y - 2 : y + 3, x - 2 : x + 3].mean((0, 1))

    def give(self, pointer=None, buttons=(), text=""):
        """A frame of input, without the cost of drawing."""
        self.viewer.update(InputState(pointer, list(buttons), text))

    def press(self, button, pointer=None):
        for buttons in ([], [(button, True)], [(button, False)], []):
            self.give(pointer, buttons)

    def click(self, point, button="mouse1"):
        self.viewer.thread.act(lambda: None)
        self.press(button, self.pixel_of(point))

    def drag(self, start, end):
        for pointer, buttons in ((start, []), (start, [("mouse1", True)]), (end, []), (end, [("mouse1", False)])):
            self.give(pointer, buttons)

    def run(self, ticks, holding=()):
        self.give(buttons=[(key, True) for key in holding])
        for _ in range(ticks):
            self.sim.step(1)
            self.give()
        self.give(buttons=[(key, False) for key in holding])

    def until(self, condition):
        """For a world that has its own thread."""
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            self.give()
            time.sleep(0.005)

    def at(self, entity):
        return tuple(self.world.get(entity, Position))

    @property
    def said(self):
        return [notice.text for notice in self.viewer.thread.notices]

    def changed_by(self, change):
        """The rows and columns of the pixels that a function changes, and their new colours."""
        before = self.look()
        change()
        after = self.look()
        differs = abs(after - before).max(2) > 12
        return *np.nonzero(differs), after[differs]


class Desk(Stage):
    """A stage with its panels showing. It knows what they say, and where their widgets are."""

    def __init__(self, viewer, monkeypatch):
        super().__init__(viewer)
        self.words, self.widgets = [], {}
        for name in (
            "button",
            "invisible_button",
            "checkbox",
            "selectable",
            "begin_combo",
            "tree_node_ex",
            "slider_int",
        ):
            monkeypatch.setattr(imgui, name, self._noting(getattr(imgui, name)))
        write = imgui.text_colored
        monkeypatch.setattr(
            imgui, "text_colored", lambda colour, words: (self.words.append(words), write(colour, words))
        )
        self.read()

    def _noting(self, widget):
        def note(label, *rest):
            result = widget(label, *rest)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            self.widgets[label] = (low.x, low.y, high.x, high.y)
            return result

        return note

    def read(self):
        """All that the panels say, once they have settled."""
        self.viewer.thread.act(lambda: None)
        for _ in range(3):
            self.words.clear()
            self.widgets.clear()
            self.give()
        return "\n".join(self.words)

    def place_of(self, label, across=0.5):
        self.read()
        [(left, top, right, bottom)] = [box for name, box in self.widgets.items() if name.endswith(label)]
        return left + (right - left) * across, (top + bottom) / 2

    def use(self, label, across=0.5):
        self.press("mouse1", self.place_of(label, across))

    def type(self, text):
        self.read()
        self.give(text=text)
        self.press("enter")


@pytest.fixture(autouse=True)
def no_opengl_errors(capfd, monkeypatch):
    """A shader that does not compile, and a bad OpenGL call, only write to the log."""
    shaders, make = [], gpu.shader
    monkeypatch.setattr(gpu, "shader", lambda *names: shaders.append(make(*names)) or shaders[-1])
    yield
    assert not any(shader.get_error_flag() for shader in shaders)
    log = capfd.readouterr().err
    assert "_take" not in log, "a sample failed"
    assert "(error)" not in log and "Assertion failed" not in log


@pytest.fixture
def watch():
    with ExitStack() as stack:

        def watch(sim, size=(320, 240), **state):
            return stack.enter_context(Viewer(sim, stack.enter_context(Display(size)), ViewState(**state)))

        yield watch


@pytest.fixture
def lawn():
    def make(more="", time="noon", at=(0.5, 2.5, 5.5), look_at=(0.5, 0.8, 0.5)):
        return Simulation.from_toml(STAGE.format(time=time, at=list(at), look_at=list(look_at)) + more)

    return make


@pytest.fixture
def stage(watch, lawn):
    return lambda *args, size=(320, 240), **options: Stage(watch(lawn(*args, **options), size))


@pytest.fixture
def desk(watch, lawn, monkeypatch, tmp_path):
    """A window's worth of panels, with a history, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def make(more="", sim=None, size=(1280, 720), zoom=None, at=(0.5, 7, 9.5), look_at=(0.5, 0, 0.5), **options):
        sim = sim or lawn(more, at=at, look_at=look_at, **options)
        sim.keep_history()
        return Desk(watch(sim, size, panels=True, zoom=zoom), monkeypatch)

    return make
