"""An OpenGL 3.3 window or offscreen buffer, and the keys and mouse that come with a window."""

import functools
import os
import sys
from dataclasses import dataclass, field
from typing import Any, Self

import panda3d.core as core
from PIL import Image

_SETTINGS = """
coordinate-system y-up-right
gl-version 3 3
gl-forward-compatible true
textures-power-2 none
print-pipe-types false
notify-level-device fatal
notify-level-display fatal
notify-level-egldisplay fatal
notify-level-x11display fatal
notify-level-glxdisplay fatal
notify-level-glgsg warning
"""
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software")
_SAMPLES = 4
_MOST_OF_SCREEN = (0.92, 0.88)  # across and down; the rest is for a title bar and a dock

core.CullBinManager.get_global_ptr().add_bin("nearest_first", core.CullBinManager.BT_front_to_back, 15)


class NoOpenGLError(RuntimeError):
    """There is nothing to draw with. The message says what to install."""

    def __init__(self) -> None:
        super().__init__(
            "the viewer needs OpenGL 3.3, and found none.\n"
            "  Debian, Ubuntu: sudo apt install libgl1 libegl1 libegl-mesa0 libgl1-mesa-dri\n"
            "  Fedora: sudo dnf install mesa-libGL mesa-libEGL mesa-dri-drivers\n"
            "  Windows: install the graphics card's driver\n"
            "`mobkit run` works without it."
        )


@dataclass
class InputState:
    """What the user did since the last frame. Buttons have Panda3D's names, such as `space` and `mouse1`."""

    pointer: tuple[float, float] | None = None
    buttons: list[tuple[str, bool]] = field(default_factory=list)  # each went down or up, in this order
    text: str = ""  # what was typed


class Display:
    """Somewhere to draw. By default a GPU gets multisampling (`smooth`) and `shadows`, and a CPU does not."""

    def __init__(
        self, size: tuple[int, int], title: str | None = None, smooth: bool | None = None, shadows: bool | None = None
    ) -> None:
        """With a title it is a window, and without one it is offscreen."""
        self.is_window = title is not None
        driver = _driver("pandagl") if self.is_window else _offscreen_driver()
        if driver is None:
            raise NoOpenGLError
        self.renderer = driver.renderer
        self.is_software = any(name in self.renderer.lower() for name in _SOFTWARE_RENDERERS)
        self.is_smooth = not self.is_software if smooth is None else smooth
        self.has_shadows = not self.is_software if shadows is None else shadows
        self.output = _open(driver.pipe, size, title, _SAMPLES * self.is_smooth)
        if self.output is None:
            raise NoOpenGLError
        self._passes: list[Any] = []
        self.zoom: float = driver.pipe.get_display_zoom() if self.is_window else 1.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.drop_passes()
        _engine().remove_window(self.output)

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def is_open(self) -> bool:
        return not (self.is_window and self.output.is_closed())

    def add_depth_pass(self, texture: Any, side: int, camera: Any) -> None:
        """Before each frame, draw the depths that a camera sees into a texture."""
        pixels, host = core.FrameBufferProperties(), self.output
        pixels.depth_bits = 24
        size, kind = core.WindowProperties.size(side, side), core.GraphicsPipe.BF_refuse_window
        output = _engine().make_output(host.pipe, "depths", -1, pixels, size, kind, host.get_gsg(), host)
        output.add_render_texture(texture, core.GraphicsOutput.RTM_bind_or_copy, core.GraphicsOutput.RTP_depth)
        output.set_clear_depth_active(True)
        output.make_display_region().set_camera(camera)
        self._passes.append(output)

    def retitle(self, title: str) -> None:
        window = core.WindowProperties()
        window.title = title
        self.output.request_properties(window)

    def drop_passes(self) -> None:
        while self._passes:
            _engine().remove_window(self._passes.pop())

    def draw(self) -> None:
        _engine().render_frame()

    def picture(self) -> Image.Image:
        """What was last drawn."""
        texture = self.output.get_screenshot()
        return Image.frombytes("RGB", self.size, bytes(texture.get_ram_image_as("RGB")), "raw", "RGB", 0, -1)

    def poll(self) -> InputState:
        if not self.is_window:
            return InputState()
        pointer, waiting = self.output.get_pointer(0), self.output.get_input_device(0).get_button_events()
        events = [waiting.get_event(n) for n in range(waiting.get_num_events() if waiting else 0)]
        return InputState(
            (pointer.x, pointer.y) if pointer.in_window else None,
            [
                (event.button.name, event.type == core.ButtonEvent.T_down)
                for event in events
                if event.type in (core.ButtonEvent.T_down, core.ButtonEvent.T_up)
            ],
            "".join(chr(event.keycode) for event in events if event.type == core.ButtonEvent.T_keystroke),
        )


def has_screen() -> bool:
    """Whether a window can be opened."""
    return bool(sys.platform != "linux" or os.environ.get("DISPLAY")) and _driver("pandagl") is not None


def fitted_to_screen(size: tuple[int, int], zoom: float | None = None) -> tuple[int, int]:
    """For a window: larger on a dense screen, so that it looks its usual size, but never too large to be seen whole."""
    if (driver := _driver("pandagl")) is None:
        raise NoOpenGLError
    scale = max(zoom or driver.pipe.get_display_zoom(), 1)
    screen = (driver.pipe.get_display_width(), driver.pipe.get_display_height())
    width, height = (
        round(min(side * scale, room * share) if room else side)
        for side, room, share in zip(size, screen, _MOST_OF_SCREEN, strict=True)
    )
    return width, height


@dataclass
class _Driver:
    pipe: Any
    renderer: str


def _offscreen_driver() -> _Driver | None:
    """EGL needs no screen, but only Linux has it."""
    headless = _driver("p3headlessgl") if sys.platform == "linux" else None
    return headless or (_driver("pandagl") if has_screen() else None)


@functools.cache
def _driver(module: str) -> _Driver | None:
    # Not on import: a game that only borrows `MobRenderer` keeps its own axes and its own OpenGL.
    core.load_prc_file_data("mobkit", _SETTINGS)
    pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    probe = _open(pipe, (1, 1), None, 0) if pipe and pipe.is_valid() else None
    if probe is None:
        return None
    gsg = probe.get_gsg()
    version, renderer = (gsg.get_driver_version_major(), gsg.get_driver_version_minor()), gsg.get_driver_renderer()
    _engine().remove_window(probe)
    return _Driver(pipe, renderer) if version >= (3, 3) else None


def _open(pipe: Any, size: tuple[int, int], title: str | None, samples: int) -> Any:
    pixels = core.FrameBufferProperties()
    pixels.rgb_color, pixels.depth_bits, pixels.multisamples = True, 24, samples
    pixels.set_rgba_bits(8, 8, 8, 0)
    pixels.back_buffers = 1  # even offscreen: NVIDIA's EGL has no front buffer
    window = core.WindowProperties.size(*size)
    window.title = title or ""
    kind = core.GraphicsPipe.BF_refuse_window if title is None else core.GraphicsPipe.BF_require_window
    output = _engine().make_output(pipe, "mobkit", 0, pixels, window, kind | core.GraphicsPipe.BF_fb_props_optional)
    _engine().open_windows()
    return output if output and output.is_valid() else None


def _engine() -> Any:
    return core.GraphicsEngine.get_global_ptr()
