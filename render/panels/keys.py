"""The list of controls, which is open at first."""

from imgui_bundle import imgui

from ..tones import DIM, GOLD, GREY
from .widgets import em, text

_TIME = (
    ("N  ,", "a tick on, a tick back"),
    ("[  ]", "five seconds back, on"),
    ("-  =", "slower, faster"),
    ("R  F5  F9", "record, save, load"),
    ("F2  F1", "hide this list, hide all panels"),
)
WATCHING = {
    "LOOK": (
        ("Drag, wheel", "turn, zoom"),
        ("WASD  QE", "move; Shift is faster; C flies"),
        ("1 to 0", "switch overlays; O lists them"),
    ),
    "A MOB": (
        ("Click, Esc", "see what it thinks, let go"),
        ("Drag it", "put it somewhere else"),
        ("Right click", "send it there"),
        ("F  V", "follow it, look through its eyes"),
        ("H  X", "hit it, remove it"),
    ),
    "JOIN IN": (("P", "take over a player"), ("M  B  I", "mobs, blocks, items"), ("T", "skip three hours")),
    "TIME": (("Space", "pause"), *_TIME),
}
PLAYING = {
    "PLAY": (
        ("WASD", "walk; Ctrl sprints"),
        ("Space, Shift", "jump, sneak"),
        ("Drag, arrows", "turn"),
        ("Click", "hit a mob, break a block"),
        ("Right click", "feed, ride, open, place"),
        ("Middle click", "see what a mob thinks"),
        ("1 to 9, I", "hold an item, find another"),
        ("V  G", "first person, game mode"),
        ("P, Esc", "stop playing"),
    ),
    "TIME": (("K", "pause"), *_TIME),
}


def keys_list(playing: bool) -> None:
    for number, (title, rows) in enumerate((PLAYING if playing else WATCHING).items()):
        if number:
            imgui.spacing()
        text(title, DIM)
        text("\n".join(keys for keys, _ in rows), GOLD)
        imgui.same_line(em(7))
        text("\n".join(effect for _, effect in rows), GREY)
