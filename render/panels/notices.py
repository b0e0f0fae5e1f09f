"""What the viewer has to say: passing news, a mistake in a definition, and an error that has paused the world."""

import time

from imgui_bundle import imgui

from ...mobs.overlays.colours import GOLD, GREY, RED, WHITE
from ..backend.gui import FIXED
from ..input.controls import InputHandler
from ..reports.formatting import clipped
from ..simulation_thread import SimulationThread
from .widgets import NO_INPUT, Room, button, em, font, heading, panel, text, wrapped

_SECONDS = 5  # for which news stays
_PATIENCE = 0.6  # seconds before a slow job is mentioned
_LONGEST = 6000  # letters of a message
_WIDTH = 44  # ems


def draw(room: Room, controls: InputHandler) -> None:
    thread, now = controls.thread, time.monotonic()
    if mistake := controls.files.mistake:
        with panel("mistake", room, 0.5, 0, _WIDTH, on_top=True) as size:
            heading("A file has a mistake, so the last good definitions are still running", GOLD)
            with font(FIXED):
                wrapped(clipped(mistake, _LONGEST), WHITE)
        room = room._replace(top=room.top + size[1] + em(0.5))
    lines = [
        (notice.text, RED if notice.is_fault else WHITE)
        for notice in list(thread.notices)
        if now - notice.given_at < _SECONDS
    ]
    if (since := thread.busy_since) and now - since > _PATIENCE + 2 * thread.tick_seconds:
        lines.append(("Working. What is used for the first time has to be compiled.", GREY))
    if lines:
        with panel("notices", room, 0.5, 0, flags=NO_INPUT, on_top=True):
            for words, colour in lines:
                wrapped(clipped(words, _LONGEST), colour, min(em(_WIDTH), room.width - em()))


def error(room: Room, thread: SimulationThread) -> None:
    with panel("error", room, 0.5, 0.5, 60, on_top=True):
        heading("An error has paused the world", RED)
        with font(FIXED):
            wrapped(clipped(thread.traceback[-_LONGEST:], _LONGEST), WHITE)
        imgui.separator()
        if button("Try the tick again", "Space"):
            thread.toggle_pause()
        imgui.same_line()
        if button("Look round", "Stay paused, to inspect, rewind or record"):
            thread.error = ""
        imgui.same_line()
        text("The terminal has the whole traceback.", GREY)
