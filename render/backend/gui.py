"""Dear ImGui, drawn by Panda3D."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import numpy as np
import panda3d.core as core
from imgui_bundle import imgui

from ...mobs.overlays.colours import GOLD, GREY, WHITE
from . import gpu
from .display import InputState

FONT_SIZE = 15
_FONTS = files("imgui_bundle") / "assets/fonts"
_VERTEX = np.dtype([("vertex", "f4", 2), ("uv", "f4", 2), ("colour", "u1", 4)])
_INDEX = np.dtype(f"u{imgui.INDEX_SIZE}")
_EVERYWHERE = core.OmniBoundingVolume()
_MOUSE_BUTTONS = {"mouse1": 0, "mouse3": 1, "mouse2": 2}
_KEYS = {
    **{name: getattr(imgui.Key, name) for name in "backspace delete enter escape home end a c v x z".split()},  # noqa: SIM905
    **{f"arrow_{way}": getattr(imgui.Key, f"{way}_arrow") for way in ("left", "right", "up", "down")},
    "shift": imgui.Key.mod_shift,
    "control": imgui.Key.mod_ctrl,
}
WHEEL = {"wheel_up": 1, "wheel_down": -1}
PLAIN, BOLD, FIXED = range(3)  # the fonts


class Gui:
    """One ImGui context. Widgets are declared inside `with gui.frame(...)`."""

    def __init__(self, root: Any, zoom: float) -> None:
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._io = imgui.get_io()
        self._io.set_ini_filename("")
        self._io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        _add_fonts(self._io.fonts)
        _set_style(zoom)
        self._textures: dict[int, Any] = {}
        self._built: dict[tuple[Any, ...], list[tuple[Any, Any]]] = {}
        self._node = gpu.never_cull(core.GeomNode("gui"))
        path = root.attach_new_node(self._node)
        path.set_shader(gpu.shader("gui", "gui"))
        path.set_two_sided(True)
        path.set_depth_test(False)
        gpu.blend(path, 100)

    @property
    def wants_mouse(self) -> bool:
        return self._io.want_capture_mouse

    @property
    def wants_keys(self) -> bool:
        return self._io.want_text_input

    @contextmanager
    def frame(self, size: tuple[int, int], seconds: float, given: InputState) -> Iterator[None]:
        imgui.set_current_context(self._context)
        io = self._io
        io.display_size, io.delta_time = imgui.ImVec2(*size), max(seconds, 1e-4)
        io.add_mouse_pos_event(*given.pointer or (-imgui.FLT_MAX, -imgui.FLT_MAX))
        for button, down in given.buttons:
            if button in _MOUSE_BUTTONS:
                io.add_mouse_button_event(_MOUSE_BUTTONS[button], down)
            elif button in WHEEL and down:
                io.add_mouse_wheel_event(0, WHEEL[button])
            elif button in _KEYS:
                io.add_key_event(_KEYS[button], down)
        if io.want_text_input:
            io.add_input_characters_utf8("".join(filter(str.isprintable, given.text)))
        imgui.new_frame()
        yield
        imgui.render()
        self._serve_textures()
        # Most windows are as they were a frame ago, and keep their Geoms.
        windows = [(size, *_contents(commands)) for commands in imgui.get_draw_data().cmd_lists]
        self._built = {window: self._built.get(window) or self._build(*window) for window in windows}
        self._node.remove_all_geoms()
        for order, (geom, state) in enumerate(part for window in windows for part in self._built[window]):
            self._node.add_geom(geom, state.add_attrib(core.CullBinAttrib.make("fixed", 100 + order)))

    def close(self) -> None:
        imgui.destroy_context(self._context)

    def _build(self, size: tuple[int, int], vertices: bytes, indices: bytes, calls: Any) -> list[tuple[Any, Any]]:
        if not indices:
            return []
        data, corners, parts = gpu.vertex_data(np.frombuffer(vertices, _VERTEX)), np.frombuffer(indices, _INDEX), []
        for first, count, texture, *clip in calls:
            left, top, right, bottom = (min(max(edge / side, 0), 1) for edge, side in zip(clip, size * 2, strict=True))
            if left < right and top < bottom:
                geom = gpu.triangles(data, corners[first : first + count])
                geom.set_bounds(_EVERYWHERE)
                scissor = core.ScissorAttrib.make(left, right, 1 - bottom, 1 - top)
                parts.append((geom, core.RenderState.make(core.TextureAttrib.make(self._textures[texture]), scissor)))
        return parts

    def _serve_textures(self) -> None:
        status = imgui.ImTextureStatus
        for wanted in imgui.get_platform_io().textures:
            number = wanted.unique_id + 1  # 0 means none
            if wanted.status in (status.want_create, status.want_updates):
                texture = self._textures.setdefault(number, core.Texture("gui"))
                texture.minfilter = texture.magfilter = core.SamplerState.FT_nearest  # Text lies on whole pixels.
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


def _contents(commands: Any) -> tuple[bytes, bytes, tuple[Any, ...]]:
    """A window's vertices, its indices, and the calls that draw them."""
    vertices, indices = (
        ctypes.string_at(buffer.data_address(), buffer.size() * dtype.itemsize)
        for buffer, dtype in ((commands.vtx_buffer, _VERTEX), (commands.idx_buffer, _INDEX))
    )
    calls = (call for call in commands.cmd_buffer if call.elem_count)
    return vertices, indices, tuple((c.idx_offset, c.elem_count, c.get_tex_id(), *c.clip_rect) for c in calls)


def _add_fonts(fonts: Any) -> None:
    """In the order of PLAIN, BOLD and FIXED. Glyphs are drawn only when they are first used."""
    fonts.add_font_from_file_ttf(str(_FONTS / "Roboto/Roboto-Regular.ttf"), FONT_SIZE)
    merging = imgui.ImFontConfig()
    merging.merge_mode = True
    fonts.add_font_from_file_ttf(str(_FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 2, merging)
    for name in ("Roboto/Roboto-Bold.ttf", "Inconsolata-Medium.ttf"):
        fonts.add_font_from_file_ttf(str(_FONTS / name), FONT_SIZE)


def _set_style(zoom: float) -> None:
    style, pair = imgui.get_style(), imgui.ImVec2
    style.window_rounding, style.popup_rounding, style.frame_rounding, style.grab_rounding = 7, 6, 4, 4
    style.window_border_size = style.popup_border_size = 0
    style.window_padding, style.frame_padding, style.item_spacing = pair(10, 8), pair(7, 3), pair(6, 3)
    style.window_min_size, style.scrollbar_size, style.grab_min_size, style.indent_spacing = pair(8, 8), 9, 10, 12
    colours = {
        "text": WHITE,
        "text_disabled": GREY,
        "window_bg": (0.055, 0.065, 0.09, 0.92),
        "popup_bg": (0.09, 0.1, 0.14, 0.98),
        "separator": (1, 1, 1, 0.1),
        "scrollbar_bg": (0, 0, 0, 0),
        "scrollbar_grab": (1, 1, 1, 0.22),
        "check_mark": WHITE,
        "slider_grab": GOLD,
        "slider_grab_active": WHITE,
    }
    for part in ("button", "frame_bg", "header"):
        colours |= {part: (1, 1, 1, 0.075), f"{part}_hovered": (1, 1, 1, 0.17), f"{part}_active": (1, 1, 1, 0.25)}
    for part, colour in colours.items():
        style.set_color_(getattr(imgui.Col_, part).value, imgui.ImVec4(*colour))
    style.scale_all_sizes(zoom)
    style.font_scale_dpi = zoom
