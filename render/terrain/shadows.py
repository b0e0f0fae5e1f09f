"""Shadows from the sun or the moon: a map of depths, drawn from its side of the part of the world in view."""

from typing import Any

import numpy as np
import panda3d.core as core
from numpy.typing import NDArray

from ..backend.display import Display
from ..input.camera import Camera

SUNLIGHT = core.BitMask32.bit(1)  # the mask of the sun's camera
_TEXELS = 4096
_RADII = (40, 80, 160)  # of the ground that the map covers, in blocks; steps keep edges still as the eye moves
_DEPTH = 400  # how far toward the sun a thing may be and still cast a shadow


def casts_shadow(path: Any) -> None:
    path.show_through(SUNLIGHT)


class ShadowMap:
    """Nothing under `root` casts one unless it is marked with `casts_shadow`."""

    def __init__(self, root: Any, display: Display) -> None:
        depths = _depth_texture()
        self._lens = core.OrthographicLens()
        self._lens.set_near_far(-_DEPTH, _DEPTH)
        sun = core.Camera("sun", self._lens)
        sun.set_camera_mask(SUNLIGHT)
        self._sun = root.attach_new_node(sun)
        root.hide(SUNLIGHT)
        root.set_shader_inputs(shadow_map=depths, light=self._sun, shadow_texel=0.0)
        self._root = root

        # The same shaders draw the map, and must not read it meanwhile.
        state = core.NodePath("state")
        state.set_shader_input("shadow_map", _depth_texture(), priority=1)
        sun.set_initial_state(state.get_state())
        display.add_depth_pass(depths, _TEXELS, self._sun)

    def aim(self, camera: Camera, toward_light: NDArray[Any]) -> None:
        distance = float(np.linalg.norm(camera.focus - camera.eye))
        radius = next((radius for radius in _RADII if radius >= 1.5 * distance), _RADII[-1])
        texel = 2 * radius / _TEXELS
        self._lens.set_film_size(2 * radius)
        self._root.set_shader_input("shadow_texel", texel)
        self._sun.set_pos(0, 0, 0)
        self._sun.look_at(core.LPoint3(*-toward_light), core.LVector3(0, 0, 1))
        # Moving by whole texels keeps the edges from crawling.
        middle = camera.eye + camera.axes[2] * max(distance, 0.6 * radius)
        seen = self._sun.get_relative_point(self._root, core.LPoint3(*middle))
        self._sun.set_pos(self._sun, *(round(length / texel) * texel for length in seen))


def _depth_texture() -> Any:
    texture = core.Texture("shadows")
    texture.setup_2d_texture(1, 1, core.Texture.T_float, core.Texture.F_depth_component)
    texture.minfilter = texture.magfilter = core.SamplerState.FT_shadow
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
    return texture
