"""Our mobs in a scene graph that belongs to the user, with their window and their camera."""

import functools
import math
from typing import Any

import numpy as np
import panda3d.core as core
from numpy.typing import NDArray

from ..app import Simulation
from ..components import External, Weather
from ..ecs import InputError
from .backend import gpu
from .backend.texture_array import TextureArray
from .entities.crowd import Crowd
from .entities.items import item_colour
from .entities.model_mesh import ModelMeshes
from .entities.pose_buffer import PoseBuffer, take_poses
from .terrain.sky import lighting

_NO_FOG = 1e9  # blocks of view


class MobRenderer:
    """Draws every entity under `parent`, one unit to a block, as `camera` sees it. Call `update` once a frame.

    They are lit by the simulation's sky and lamps, and not by Panda3D's lights.

    Args:
        sim: The simulation, which you step yourself.
        parent: The `NodePath` to draw under, such as `base.render`.
        camera: A camera's `NodePath`, or one that holds a camera, such as `base.cam`.
        externals: Whether to draw external entities too. By default, they are left for your game to draw.
        most_figures: How many entities are drawn as full models. Those that look smaller are one box each.

    Raises:
        InputError: `camera` holds no camera.
    """

    def __init__(
        self, sim: Simulation, parent: Any, camera: Any, externals: bool = False, most_figures: int = 2000
    ) -> None:
        self.sim, self.externals = sim, externals
        self.root = parent.attach_new_node("mobs")
        axes = core.LMatrix4.convert_mat(core.CS_yup_right, core.CS_default)
        self.root.set_mat(core.LMatrix4.translate_mat(*sim.terrain.origin) * axes)
        self._view, textures = _View(self.root, camera), TextureArray()
        self._uniforms, self._textures = gpu.Uniforms(self.root), gpu.GpuTextures(self.root, textures)
        self._textures.texture.set_auto_texture_scale(core.ATS_none)
        self._crowd = Crowd(self.root, ModelMeshes(textures, functools.partial(item_colour, sim)), most_figures)
        self._earlier: PoseBuffer | None = None
        self._poses, self._taken_at = self._take(), (sim.tick, sim.world.storage.version)
        self.update()

    def update(self) -> None:
        """Move the models to where the entities are, blended between ticks by `sim.blend`."""
        sim, sky = self.sim, self.sim.environment
        if (now := (sim.tick, sim.world.storage.version)) != self._taken_at or sim.blend == 1:
            if sim.tick != self._taken_at[0]:
                self._earlier = self._poses if sim.tick > self._taken_at[0] else None
            self._poses, self._taken_at = self._take(), now
        self._view.look()
        self._uniforms.set(eye=(*self._view.eye, _NO_FOG), clock=gpu.clock(sim.tick, sim.blend))
        self._uniforms.set(**lighting(sky.sun_angle, Weather(sky.weather)))
        self._crowd.draw(self._poses, self._view, math.inf, sim.tick)  # pyright: ignore[reportArgumentType]
        self._textures.update()

    def close(self) -> None:
        """Take the models out of the scene graph."""
        self.root.remove_node()

    def _take(self) -> PoseBuffer:
        with self.sim.lock:
            poses = take_poses(self.sim, self._earlier)
            if not self.externals:
                poses.fields["size"][np.isin(poses.ids, self.sim.world.ids(External))] = 0
        return poses


class _View:
    """As much of our own `Camera` as a crowd asks for, from one of Panda3D's with any lens."""

    def __init__(self, root: Any, camera: Any) -> None:
        self.root = root
        self.camera = camera if isinstance(camera.node(), core.Camera) else camera.find("**/+Camera")
        if self.camera.is_empty():
            raise InputError(f"{camera} is not a camera, and holds none; give base.cam")

    def look(self) -> None:
        node = self.camera.node()
        self.eye = tuple(self.camera.get_pos(self.root))
        self.size = tuple(node.get_display_region(0).pixel_size) if node.get_num_display_regions() else (1280, 720)
        self._matrix = np.array(self.root.get_mat(self.camera) * node.get_lens().get_projection_mat(), np.float32)
        # The crowd wants depths in blocks, whatever the scale of the user's nodes.
        self._matrix /= np.linalg.norm(self._matrix[:3, 3]) or 1
        self.focal_length = float(np.linalg.norm(self._matrix[:3, 1])) * self.size[1] / 2

    def project(self, points: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        right, up, _, depth = (points @ self._matrix[:3] + self._matrix[3]).T
        scale = 0.5 / np.maximum(depth, 1e-3)
        return self.size[0] * (0.5 + right * scale), self.size[1] * (0.5 - up * scale), depth
