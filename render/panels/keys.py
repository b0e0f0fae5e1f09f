"""The list of controls, which is open at first."""

import functools

from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ...mobs.overlays.colours import DIM, GOLD, GREY
from .widgets import em, packed

_TIME = (
    (",|.", "a tick back, a tick on"),
    ("[|]", "five seconds back, on"),
    ("-|=", "slower, faster"),
    ("R|F5|F9", "record, save, load"),
    ("F2|F1", "hide this list, hide all panels"),
)
WATCHING = {
    "LOOK": (
        ("Drag|Wheel", "turn, zoom"),
        ("WASD|Q|E", "move; Shift is faster; C flies"),
        ("1 to 0|O", "switch overlays, list them"),
    ),
    "A MOB": (
        ("Click|Esc", "see what it thinks, let go"),
        ("Drag it", "put it somewhere else"),
        ("Right click", "send it there"),
        ("F|V", "follow it, look through its eyes"),
        ("H|X", "hit it, remove it"),
    ),
    "JOIN IN": (("P", "take over a player"), ("M|B|I", "mobs, blocks, items"), ("T", "skip three hours")),
    "TIME": (("Space", "pause"), *_TIME),
}
PLAYING = {
    "PLAY": (
        ("WASD|Ctrl", "walk, sprint"),
        ("Space|Shift", "jump, sneak"),
        ("Drag|Arrows", "turn"),
        ("Click", "hit a mob, break a block"),
        ("Right click", "feed, ride, open, place"),
        ("Middle click", "see what a mob thinks"),
        ("1 to 9|I", "hold an item, find another"),
        ("V|G", "first person, game mode"),
        ("P|Esc", "stop playing"),
    ),
    "TIME": (("K", "pause"), *_TIME),
}
_LINE, _KEYS_WIDTH = 1.3, 7.0  # ems


def keys_list(playing: bool) -> None:
    corner = imgui.get_cursor_screen_pos()
    caps, words, height = _laid_out(playing, corner.x, corner.y, em())
    canvas, backing = imgui.get_window_draw_list(), packed((1, 1, 1, 0.1))
    for low, high in caps:
        canvas.add_rect_filled(low, high, backing, 3)
    for at, colour, text in words:
        canvas.add_text(at, colour, text)
    imgui.dummy(ImVec2(1, height))


@functools.lru_cache(maxsize=4)
def _laid_out(
    playing: bool, left: float, top: float, size: float
) -> tuple[list[tuple[ImVec2, ImVec2]], list[tuple[ImVec2, int, str]], float]:
    """The caps of the keys, the words, and the height of it all."""
    caps, words, y = [], [], top
    for title, rows in (PLAYING if playing else WATCHING).items():
        words.append((ImVec2(left, y), packed(DIM), title))
        for keys, effect in rows:
            x, y = left, y + round(size * _LINE)
            for key in keys.split("|"):
                width = imgui.calc_text_size(key).x
                cap = round(max(width + size * 0.55, size * 1.15))
                caps.append((ImVec2(x, y - 1), ImVec2(x + cap, y + size + 2)))
                words.append((ImVec2(round(x + (cap - width) / 2), y), packed(GOLD), key))
                x += cap + round(size * 0.2)
            words.append((ImVec2(left + size * _KEYS_WIDTH, y), packed(GREY), effect))
        y += round(size * 1.7)
    return caps, words, y - top - size * 0.5
