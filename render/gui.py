"""Dear ImGui, drawn by Panda3D."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import numpy as np
import panda3d.core as core
from imgui_bundle import imgui
from numpy.typing import NDArray

from . import gpu
from .display import Input

FONT_SIZE = 15
_FONT = files("imgui_bundle") / "assets/fonts/Roboto/Roboto-Regular.ttf"
_VERTEX = np.dtype([("vertex", "f4", 2), ("uv", "f4", 2), ("colour", "u1", 4)])
_INDEX = np.dtype(f"u{imgui.INDEX_SIZE}")
_MOUSE_BUTTONS = {"mouse1": 0, "mouse3": 1, "mouse2": 2}
WHEEL = {"wheel_up": 1, "wheel_down": -1}


class Gui:
    """One ImGui context. Widgets are declared inside `with gui.frame(...)`."""

    def __init__(self, root: Any, zoom: float) -> None:
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._io = imgui.get_io()
        self._io.set_ini_filename("")
        self._io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        self._io.fonts.add_font_from_file_ttf(str(_FONT), FONT_SIZE)
        _set_style(zoom)
        self._textures: dict[int, Any] = {}
        self._node = gpu.never_cull(core.GeomNode("gui"))
        path = root.attach_new_node(self._node)
        path.set_shader(gpu.shader("gui", "gui"))
        path.set_two_sided(True)
        path.set_depth_test(False)
        gpu.blend(path, 100)

    @property
    def wants_mouse(self) -> bool:
        return self._io.want_capture_mouse

    @contextmanager
    def frame(self, size: tuple[int, int], seconds: float, given: Input) -> Iterator[None]:
        imgui.set_current_context(self._context)
        io = self._io
        io.display_size, io.delta_time = imgui.ImVec2(*size), max(seconds, 1e-4)
        io.add_mouse_pos_event(*given.pointer or (-imgui.FLT_MAX, -imgui.FLT_MAX))
        for button, down in given.buttons:
            if button in _MOUSE_BUTTONS:
                io.add_mouse_button_event(_MOUSE_BUTTONS[button], down)
            elif button in WHEEL and down:
                io.add_mouse_wheel_event(0, WHEEL[button])
        imgui.new_frame()
        yield
        imgui.render()
        self._serve_textures()
        self._node.remove_all_geoms()
        for commands in imgui.get_draw_data().cmd_lists:
            self._add(commands, size)

    def close(self) -> None:
        imgui.destroy_context(self._context)

    def _add(self, commands: Any, size: tuple[int, int]) -> None:
        if not commands.idx_buffer.size():
            return
        data, indices = gpu.vertex_data(_array(commands.vtx_buffer, _VERTEX)), _array(commands.idx_buffer, _INDEX)
        for command in commands.cmd_buffer:
            left, top, right, bottom = (np.array([*command.clip_rect]) / (size * 2)).clip(0, 1)
            if command.elem_count and left < right and top < bottom:
                geom = gpu.triangles(data, indices[command.idx_offset : command.idx_offset + command.elem_count])
                geom.set_bounds(core.OmniBoundingVolume())
                texture = core.TextureAttrib.make(self._textures[command.get_tex_id()])
                scissor = core.ScissorAttrib.make(left, right, 1 - bottom, 1 - top)
                order = core.CullBinAttrib.make("fixed", 100 + self._node.get_num_geoms())
                self._node.add_geom(geom, core.RenderState.make(texture, scissor, order))

    def _serve_textures(self) -> None:
        status = imgui.ImTextureStatus
        for wanted in imgui.get_platform_io().textures:
            number = wanted.unique_id + 1  # 0 means none
            if wanted.status in (status.want_create, status.want_updates):
                texture = self._textures.setdefault(number, core.Texture("gui"))
                texture.setup_2d_texture(
                    wanted.width, wanted.height, core.Texture.T_unsigned_byte, core.Texture.F_rgba8
                )
                texture.set_ram_image_as(wanted.get_pixels_array().tobytes(), "RGBA")
                wanted.set_tex_id(number)
                wanted.set_status(status.ok)
            elif wanted.status == status.want_destroy:
                self._textures.pop(number, None)
                wanted.set_tex_id(0)
                wanted.set_status(status.destroyed)


def _array(buffer: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(ctypes.string_at(buffer.data_address(), buffer.size() * dtype.itemsize), dtype)


def _set_style(zoom: float) -> None:
    style = imgui.get_style()
    style.window_rounding, style.frame_rounding, style.window_border_size = 6, 3, 0
    style.window_padding, style.item_spacing, style.cell_padding = (imgui.ImVec2(*v) for v in ((10, 8), (8, 4), (5, 1)))
    style.separator_text_border_size = 1
    colours = {
        imgui.Col_.window_bg: (0.06, 0.07, 0.1, 0.8),
        imgui.Col_.text_disabled: (0.66, 0.69, 0.75, 1),
        imgui.Col_.frame_bg: (1, 1, 1, 0.12),
        imgui.Col_.plot_histogram: (0.8, 0.22, 0.2, 1),
    }
    for part, colour in colours.items():
        style.set_color_(part.value, imgui.ImVec4(*colour))
    style.scale_all_sizes(zoom)
    style.font_scale_dpi = zoom
