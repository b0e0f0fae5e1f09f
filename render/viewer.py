"""The viewer: all the parts of a picture, and the order in which a frame brings them up to date."""

import functools
import math
import time
from dataclasses import replace
from typing import Any, Self

import numpy as np
import panda3d.core as core
from PIL import Image

from ..app import Simulation
from .backend import gpu
from .backend.display import Display, InputState
from .backend.gui import Gui
from .backend.texture_array import TextureArray
from .entities.crowd import Crowd
from .entities.items import item_colour
from .entities.model_mesh import ModelMeshes
from .entities.particles import Particles
from .files import FileActions
from .frame import Frame
from .input.camera import Camera
from .input.controls import InputHandler
from .overlays.drawing import CanvasRenderer
from .overlays.reaching import ways_in
from .panels import Panels
from .reports.sampling import Sample, Sampler, SampleRequest
from .simulation_thread import SimulationThread
from .terrain.chunks import Chunks
from .terrain.shadows import ShadowMap
from .terrain.sky import Sky, lighting
from .view_state import ViewState

# What a renderer can afford, by whether it is software: blocks of view, and entities drawn in full.
_VIEW_DISTANCE = {True: 160, False: 320}
_MOST_MODELS = {True: 400, False: 20_000}
_FIRST_MESHING, _MESHING = 0.4, 0.015  # seconds a frame
_MOST_REMEMBERED = 5000  # entities. A history reads all state each tick, so a larger world keeps one only if asked
_SETTLING_FRAMES = 2  # in which panels find their sizes
_FOCUS_STEP = 4  # blocks that the focus may move before those near it are sampled again
_LONGEST_FRAME = 0.25  # seconds; the camera does not leap after a stall


class Viewer:
    """Shows a simulation on a display. The world stands still until `start()`, or moves as it is stepped."""

    def __init__(self, sim: Simulation, display: Display, state: ViewState | None = None) -> None:
        self._state = state = state or ViewState()
        self.sim, self.display = sim, display
        self.thread = SimulationThread(sim)
        self.camera = _first_camera(sim, state)
        self.camera.size = display.size
        self.files = FileActions(self.thread, state)
        self.controls = InputHandler(self.thread, self.camera, self.files)
        self.controls.shows_panels = display.is_window or state.panels
        self.controls.drawer = state.drawer
        self.controls.overlays, self.thread.selected = set(state.overlays), state.selected
        self.sampler = Sampler(self.thread, ways_in(sim.terrain.origin, state.ways) if state.ways else None)
        self.panels = Panels(self.controls)
        self.zoom = state.zoom or display.zoom

        self.root = core.NodePath("world")
        self.root.set_depth_test(True)
        self.root.set_depth_write(True)
        if display.is_smooth:
            self.root.set_antialias(core.AntialiasAttrib.M_multisample)
        self._lens = core.PerspectiveLens()
        self._eye = self.root.attach_new_node(core.Camera("eye", self._lens))
        display.output.set_clear_depth_active(True)
        display.output.set_clear_color_active(False)  # the sky covers all
        self._region = display.output.make_display_region()
        self._region.set_camera(self._eye)

        textures = TextureArray()
        self.uniforms = gpu.Uniforms(self.root)
        self._textures = gpu.GpuTextures(self.root, textures, display.is_smooth)
        self.chunks = Chunks(self.root, self.thread, textures, display.has_shadows)
        meshes = ModelMeshes(textures, functools.partial(item_colour, sim))
        self.crowd = Crowd(self.root, meshes, _MOST_MODELS[display.is_software], display.has_shadows)
        self._shadows = ShadowMap(self.root, display) if display.has_shadows else None
        self.particles, self.gui = Particles(self.root), Gui(self.root, self.zoom)
        self._drawing = CanvasRenderer(self.root)
        self._sky = Sky(self.root)
        self._drawn_at: float | None = None
        self._frame_seconds = 1 / 30

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.files.close()
        self.thread.close()
        self.gui.close()
        self.display.output.remove_display_region(self._region)
        self.display.drop_passes()

    def start(self) -> None:
        """Set the world running, with a history to rewind and an eye on its files."""
        if len(self.sim.world) <= _MOST_REMEMBERED:
            self.thread.act(self.sim.keep_history)
        self.thread.start()
        self.files.watch()

    def next_state(self) -> ViewState:
        """For the world that takes this one's place. The user's switches stay, and for a save so does the view."""
        controls, stays = self.controls, self.files.keeps_camera
        return replace(
            self._state,
            camera=controls.viewpoint() if stays else None,
            selected=self.thread.selected if stays else None,
            overlays=sorted(controls.overlays),
            ways=(),
            drawer=controls.drawer,
        )

    def draw(self, given: InputState | None = None) -> None:
        """Take input and draw one frame. Tests may give input in place of the window's."""
        self.update(given or self.display.poll())
        self.display.draw()

    def picture(self) -> Image.Image:
        has_legend = any(canvas.notes or canvas.legend for canvas in self.sample().canvases.values())
        for _ in range(_SETTLING_FRAMES * (self.controls.shows_panels or has_legend)):
            self.update(InputState())
        self.draw()
        return self.display.picture()

    def update(self, given: InputState) -> None:
        """All of a frame but the drawing."""
        now = time.perf_counter()
        seconds = min(now - (self._drawn_at or now), _LONGEST_FRAME)
        self._drawn_at = now
        self._frame_seconds += (seconds - self._frame_seconds) * 0.1
        self.camera.size = self.display.size
        with self.gui.frame(self.camera.size, seconds, given):
            self.controls.apply(given, seconds, self.gui.wants_mouse, self.gui.wants_keys)
            frame, blend = self.thread.showing()
            self._update_world(frame, blend)
            self._update_overlays(frame, blend)

    def _update_world(self, frame: Frame, blend: float) -> None:
        camera, reach = self.camera, self._reach()
        self._aim(reach)
        self.uniforms.set(eye=(*camera.eye, reach), clock=gpu.clock(frame.tick, blend), screen=camera.size)
        light = lighting(frame.sun_angle, frame.weather)
        self.uniforms.set(**light)
        self._sky.update(light)
        if self._shadows:
            self._shadows.aim(camera, light["key"])
        # A window would rather show part of the world at once; a picture must have all of it.
        at_rest = _FIRST_MESHING if self.display.is_window else math.inf
        self.chunks.update(camera.eye, reach, _MESHING if self.thread.is_running else at_rest)
        with frame.poses.hiding(self.controls.inside):
            self.crowd.draw(frame.poses, camera, reach, frame.tick)
        # The heights of roofs are read while a tick may run: at worst a drop is drawn a frame too long.
        self.particles.draw(frame, blend, camera.eye, camera.axes[2], self.sim.terrain.sky)
        self._textures.update()

    def sample(self) -> Sample:
        """Read what the open panels and the overlays need."""
        controls, panels = self.controls, self.panels
        shows = controls.shows_panels
        request = SampleRequest(
            selected=self.thread.selected,
            overlays=frozenset(controls.overlays),
            focus=tuple((np.rint(self.camera.focus / _FOCUS_STEP) * _FOCUS_STEP + self.sim.terrain.origin).tolist()),
            toggled=frozenset(panels.inspector.toggled) if shows else None,
            window=panels.timeline.window if shows and self.thread.selected is not None else None,
            pointer=controls.pointing,
            player=controls.pilot.entity,
            first_person=controls.inside,
        )
        return self.sampler.update(request)

    def _update_overlays(self, frame: Frame, blend: float) -> None:
        sample = self.sample()
        lead = min(max(frame.tick - sample.tick + blend - 1, -1), 1)
        self.uniforms.set(marking=(lead, self.zoom))
        self._drawing.draw(sample.canvases)
        self.panels.draw(frame, blend, sample, lead, 1 / self._frame_seconds)

    def _reach(self) -> float:
        """How far one can see. A small world is never lost in fog, however far back the camera stands."""
        size, eye, reach = self.sim.terrain.size, self.camera.eye, _VIEW_DISTANCE[self.display.is_software]
        if max(size.x, size.z) <= reach:
            return 1.6 * math.hypot(max(eye[0], size.x - eye[0]), max(eye[2], size.z - eye[2])) + reach / 2
        return reach + math.hypot(max(-eye[0], eye[0] - size.x, 0), max(-eye[2], eye[2] - size.z, 0))

    def _aim(self, reach: float) -> None:
        camera, (width, height) = self.camera, self.camera.size
        across = math.degrees(2 * math.atan(width / height * math.tan(math.radians(camera.field_of_view / 2))))
        self._lens.set_fov(across, camera.field_of_view)
        self._lens.set_near_far(0.15, math.hypot(reach * 1.1, abs(camera.eye[1]) + self.sim.terrain.size.y))
        self._eye.set_pos(*camera.eye)
        self._eye.look_at(core.LPoint3(*camera.focus), core.LVector3(0, 1, 0))


def _first_camera(sim: Simulation, state: ViewState) -> Camera:
    """The scene's camera, or one that looks down on the middle of the terrain from the south-east."""
    terrain = sim.terrain
    if given := state.camera or sim.camera:
        return Camera(np.subtract(given.at, terrain.origin), np.subtract(given.look_at, terrain.origin))
    x, z = terrain.size.x // 2, terrain.size.z // 2
    focus: Any = np.array([x, terrain.sky[x, z] or min(max(-terrain.y0, 0), terrain.size.y), z])
    return Camera(focus + np.array([0.5, 0.62, 0.85]) * min(max(*terrain.size[::2], 8), 64), focus)
