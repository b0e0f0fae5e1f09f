"""The pieces that panels are made of. Lengths are in ems, so that they scale with the screen."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2, ImVec4

from ...app import Simulation
from ...mobs.overlays.colours import GREY, RGBA, WHITE, faded
from ..backend.gui import BOLD
from ..entities.items import item_colour
from ..terrain.patterns import rgb

GAP = 0.55  # between panels
LIT: RGBA = (0.2, 0.45, 0.85, 1.0)  # behind a switch that is on
_FLAGS = imgui.WindowFlags_
_FIXED = _FLAGS.no_title_bar | _FLAGS.no_move | _FLAGS.no_nav | _FLAGS.no_focus_on_appearing | _FLAGS.always_auto_resize
NO_SCROLLING = _FLAGS.no_scrollbar.value | _FLAGS.no_scroll_with_mouse.value
NO_INPUT = _FLAGS.no_inputs.value
_BUTTON, _HOVERED = imgui.Col_.button.value, imgui.Col_.button_hovered.value


class Room(NamedTuple):
    """A part of the screen, in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 1)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1)


def em(count: float = 1) -> float:
    return imgui.get_font_size() * count


@functools.lru_cache(maxsize=1024)
def vec(colour: RGBA) -> ImVec4:
    return ImVec4(*colour)


@functools.lru_cache(maxsize=1024)
def packed(colour: RGBA) -> int:
    return imgui.color_convert_float4_to_u32(vec(colour))


def rgba_of_item(sim: Simulation, item: str) -> RGBA:
    red, green, blue = map(float, rgb(item_colour(sim, item)))
    return red, green, blue, 1.0


@contextmanager
def panel(
    name: str, room: Room, across: float, down: float, width: float = 0, flags: int = 0, on_top: bool = False
) -> Iterator[list[float]]:
    """A window that keeps to a place in a room, from 0 to 1 each way. The list gets its size as it ends."""
    place = ImVec2(room.left + room.width * across, room.top + room.height * down)
    imgui.set_next_window_pos(place, 0, ImVec2(across, down))
    pixels, size = min(em(width), room.width), list[float]()
    imgui.set_next_window_size_constraints(ImVec2(pixels, 0), ImVec2(pixels or room.width, room.height))
    if on_top:
        imgui.set_next_window_bg_alpha(1)
    imgui.begin(name, None, int(_FIXED) | flags | (0 if on_top else _FLAGS.no_bring_to_front_on_focus.value))
    yield size
    size += (imgui.get_window_width(), imgui.get_window_height())
    imgui.end()


@contextmanager
def font(number: int, scale: float = 1) -> Iterator[None]:
    imgui.push_font(imgui.get_io().fonts.fonts[number], imgui.get_style().font_size_base * scale)
    yield
    imgui.pop_font()


def text(words: str, colour: RGBA = WHITE) -> None:
    imgui.text_colored(vec(colour), words)


def wrapped(words: str, colour: RGBA = GREY, until: float = 0) -> None:
    """`until` is how far across the window it may run; by default, to the edge."""
    imgui.push_text_wrap_pos(until)
    imgui.text_colored(vec(colour), words)
    imgui.pop_text_wrap_pos()


def heading(words: str, colour: RGBA = WHITE) -> None:
    with font(BOLD, 1.1):
        wrapped(words, colour)


def button(label: str, tip: str = "", lit: bool = False, width: float = 0) -> bool:
    if lit:
        imgui.push_style_color(_BUTTON, packed(LIT))
        imgui.push_style_color(_HOVERED, packed(LIT))
    pressed = imgui.button(label, ImVec2(width, 0))
    if lit:
        imgui.pop_style_color(2)
    if tip:
        imgui.set_item_tooltip(tip)
    return pressed


def choice(label: str, options: tuple[str, ...] | list[str], width: float, tip: str = "") -> str | None:
    """A drop-down list. `label` is what it shows, then ## and its id. Returns the option that was clicked."""
    shown, _, name = label.rpartition("##")
    picked = None
    imgui.set_next_item_width(em(width))
    if imgui.begin_combo(f"##{name}", shown, imgui.ComboFlags_.height_large.value):
        picked = next(iter([option for option in options if imgui.selectable(option, option == shown)[0]]), None)
        imgui.end_combo()
    elif tip:
        imgui.set_item_tooltip(tip)
    return picked


def bar(share: float, colour: RGBA, words: str) -> None:
    """Text over a bar."""
    at, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    room = imgui.get_content_region_avail().x
    wrap = room - em(0.7)
    size = ImVec2(room, max(imgui.calc_text_size(words, wrap_width=wrap).y, em()) + em(0.15))
    canvas.add_rect_filled(at, at + size, packed((1, 1, 1, 0.07)), 3)
    if share > 0:
        canvas.add_rect_filled(at, at + ImVec2(size.x * min(share, 1), size.y), packed(faded(colour, 0.55)), 3)
    canvas.add_text(imgui.get_font(), em(), at + ImVec2(em(0.35), em(0.05)), packed(WHITE), words, wrap_width=wrap)
    imgui.dummy(size)


def swatch(colour: RGBA) -> None:
    """A square of colour, with the next item beside it."""
    at, side = imgui.get_cursor_screen_pos(), em()
    imgui.get_window_draw_list().add_rect_filled(
        at + ImVec2(0, side * 0.18), at + ImVec2(side * 0.7, side * 0.88), packed(colour), 2
    )
    imgui.dummy(ImVec2(side * 0.7, side))
    imgui.same_line()


def keep_right(width: float) -> None:
    """Put the next items, which are so many pixels wide, at the end of this line."""
    imgui.same_line()
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(imgui.get_content_region_avail().x - width, 0))
