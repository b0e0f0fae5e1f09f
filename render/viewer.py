"""The viewer: all the parts of a picture, and the order in which a frame brings them up to date."""

import math
import time
from typing import Any, Self

import numpy as np
import panda3d.core as core
from PIL import Image

from ..app import Simulation
from ..ecs import InputError
from ..terrain import Texture
from . import gpu, panels
from .camera import FIELD_OF_VIEW, Camera
from .chunks import Chunks
from .controls import HELP, Controls
from .crowd import Crowd
from .display import Display, Input
from .figures import Figures
from .frame import Frame
from .gui import Gui
from .pictures import Pictures
from .sky import add_sky, lighting
from .specks import Specks
from .ticker import Ticker

# What a renderer can afford, by whether it is software: blocks of view, and entities drawn in full.
_VIEW_DISTANCE = {True: 160, False: 320}
_MOST_FIGURES = {True: 400, False: 20_000}
_FIRST_MESHING, _MESHING = 0.4, 0.015  # seconds a frame
_LONGEST_FRAME = 0.25  # seconds; the camera does not leap after a stall
_CLOCK_PERIOD = 48_000  # ticks; short enough for 32 bits to hold a fraction, and a whole lap of the clouds


class Viewer:
    """Shows a simulation on a display. The world stands still until `ticker.start()`, or moves as it is stepped."""

    def __init__(self, sim: Simulation, display: Display) -> None:
        self.sim, self.display = sim, display
        self.ticker = Ticker(sim)
        self.camera = _first_camera(sim)
        self.camera.size = display.size
        self.controls = Controls(self.ticker, self.camera)
        self.controls.shows_panels = display.is_window

        self.root = core.NodePath("world")
        self.root.set_depth_test(True)
        self.root.set_depth_write(True)
        if display.is_smooth:
            self.root.set_antialias(core.AntialiasAttrib.M_multisample)
        self._lens = core.PerspectiveLens()
        self._eye = self.root.attach_new_node(core.Camera("eye", self._lens))
        display.output.set_clear_depth_active(True)
        display.output.set_clear_color_active(False)  # the sky covers all
        display.output.make_display_region().set_camera(self._eye)

        pictures = Pictures()
        self.uniforms, self._pictures = gpu.Uniforms(self.root), gpu.PictureArray(self.root, pictures)
        self.chunks = Chunks(self.root, self.ticker, pictures)
        figures = Figures(pictures, self._colour_of)
        self.crowd = Crowd(self.root, figures, _MOST_FIGURES[display.is_software])
        self.specks, self.gui = Specks(self.root), Gui(self.root, display.zoom)
        add_sky(self.root)
        self._drawn_at: float | None = None
        self._frame_seconds = 1 / 30

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.ticker.close()
        self.gui.close()

    def draw(self, given: Input | None = None) -> None:
        """Take input and draw one frame. Tests may give input in place of the window's."""
        self.update(given or self.display.poll())
        self.display.draw()

    def picture(self) -> Image.Image:
        self.draw()
        return self.display.picture()

    def update(self, given: Input) -> None:
        """All of a frame but the drawing."""
        now = time.perf_counter()
        seconds = min(now - (self._drawn_at or now), _LONGEST_FRAME)
        self._drawn_at = now
        self._frame_seconds += (seconds - self._frame_seconds) * 0.1
        self.camera.size = self.display.size
        with self.gui.frame(self.camera.size, seconds, given):
            self.controls.apply(given, seconds, self.gui.wants_mouse)
            frame, blend = self.ticker.showing()
            self._update_world(frame, blend)
            self._update_panels(frame, blend)

    def _update_world(self, frame: Frame, blend: float) -> None:
        camera, ticks, reach = self.camera, frame.tick - 1 + blend, self._reach()
        self._aim(reach)
        self.uniforms.set(eye=(*camera.eye, reach), clock=(ticks % _CLOCK_PERIOD, blend), screen=camera.size)
        self.uniforms.set(**lighting(frame.sun_angle, frame.weather))
        # A window would rather show part of the world at once; a picture must have all of it.
        at_rest = _FIRST_MESHING if self.display.is_window else math.inf
        self.chunks.update(camera.eye, reach, _MESHING if self.ticker.is_running else at_rest)
        self.crowd.draw(frame.stances, camera, reach, frame.tick)
        # The heights of roofs are read while a tick may run: at worst a drop is drawn a frame too long.
        self.specks.draw(frame, blend, camera.eye, camera.axes[2], self.sim.terrain.sky)
        self._pictures.update()

    def _update_panels(self, frame: Frame, blend: float) -> None:
        panels.name_tags(frame, blend, self.camera)
        if self.controls.shows_panels:
            panels.status_line(self.ticker, frame, self.camera, 1 / self._frame_seconds)
            panels.controls_list(HELP)
            if frame.report:
                panels.inspector(frame.report)
        if self.ticker.error:
            panels.error_notice(self.ticker.error)

    def _colour_of(self, item: str) -> str:
        try:
            return self.sim.item(item).colour
        except InputError:
            return Texture().colour  # a system may put any name in a hand

    def _reach(self) -> float:
        """How far one can see. A small world is never lost in fog, however far back the camera stands."""
        size, eye, reach = self.sim.terrain.size, self.camera.eye, _VIEW_DISTANCE[self.display.is_software]
        if max(size.x, size.z) <= reach:
            return 1.6 * math.hypot(max(eye[0], size.x - eye[0]), max(eye[2], size.z - eye[2])) + reach / 2
        return reach + math.hypot(max(-eye[0], eye[0] - size.x, 0), max(-eye[2], eye[2] - size.z, 0))

    def _aim(self, reach: float) -> None:
        camera, (width, height) = self.camera, self.camera.size
        across = math.degrees(2 * math.atan(width / height * math.tan(math.radians(FIELD_OF_VIEW / 2))))
        self._lens.set_fov(across, FIELD_OF_VIEW)
        self._lens.set_near_far(0.15, math.hypot(reach * 1.1, abs(camera.eye[1]) + self.sim.terrain.size.y))
        self._eye.set_pos(*camera.eye)
        self._eye.look_at(core.LPoint3(*camera.focus), core.LVector3(0, 1, 0))


def _first_camera(sim: Simulation) -> Camera:
    """The scene's camera, or one that looks down on the middle of the terrain from the south-east."""
    terrain = sim.terrain
    if sim.camera:
        return Camera(np.subtract(sim.camera.at, terrain.origin), np.subtract(sim.camera.look_at, terrain.origin))
    x, z = terrain.size.x // 2, terrain.size.z // 2
    focus: Any = np.array([x, terrain.sky[x, z] or min(max(-terrain.y0, 0), terrain.size.y), z])
    return Camera(focus + np.array([0.5, 0.62, 0.85]) * min(max(*terrain.size[::2], 8), 64), focus)
