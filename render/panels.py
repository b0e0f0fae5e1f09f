"""What is written over the picture: name tags, the status line, the controls, the inspector and errors."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2, ImVec4

from ..components import DAY
from .camera import Camera
from .frame import Frame, Report
from .ticker import Ticker

_NAME_RANGE = 64  # blocks
_MOST_NAMES = 64
_LONGEST_NAME = 64  # letters
_MARGIN = 10
_WHITE, _GREY = ImVec4(1, 1, 1, 1), ImVec4(0.66, 0.69, 0.75, 1)
_GREEN, _YELLOW, _RED = ImVec4(0.5, 0.92, 0.45, 1), ImVec4(1, 0.84, 0.35, 1), ImVec4(1, 0.45, 0.4, 1)
_FLAGS = imgui.WindowFlags_
_PANEL = (
    _FLAGS.no_title_bar.value
    | _FLAGS.no_move.value
    | _FLAGS.no_nav.value
    | _FLAGS.always_auto_resize.value
    | _FLAGS.no_focus_on_appearing.value
)


def name_tags(frame: Frame, blend: float, camera: Camera) -> None:
    if not frame.names:
        return
    stances, canvas = frame.stances, imgui.get_background_draw_list()
    named = np.flatnonzero(np.isin(stances.ids, list(frame.names)))
    tops = stances.places(blend, named)
    tops[:, 1] += stances.fields["size"][named, 1] + 0.3
    x, y, depth = camera.project(tops)
    near = np.flatnonzero((depth > 0.5) & (depth < _NAME_RANGE))
    for n in near[np.argsort(depth[near])][:_MOST_NAMES][::-1]:
        text = frame.names[int(stances.ids[named[n]])][:_LONGEST_NAME]
        width, height = imgui.calc_text_size(text)
        left, top = int(x[n] - width / 2), int(y[n] - height)
        canvas.add_rect_filled(ImVec2(left - 4, top - 1), ImVec2(left + width + 4, top + height + 1), 0x80000000, 3)
        canvas.add_text(ImVec2(left, top), 0xFFFFFFFF, text)


def status_line(ticker: Ticker, frame: Frame, camera: Camera, frames_per_second: float) -> None:
    minutes = int((frame.time / DAY * 24 + 6) % 24 * 60)
    facts = (
        f"tick {frame.tick:,}",
        f"{minutes // 60:02}:{minutes % 60:02}",
        f"{len(frame.stances.ids):,} entities",
        f"{ticker.tick_seconds * 1000:.1f} ms a tick",
        f"{frames_per_second:.0f} fps",
        "flying" if camera.flying else "orbiting",
    )
    with _panel("status", 0, 0):
        imgui.text(ticker.sim.name)
        imgui.same_line()
        imgui.text_colored(*(_YELLOW, "paused") if ticker.paused else (_GREEN, f"{ticker.speed:g}x"))
        imgui.same_line()
        imgui.text_disabled("  ·  ".join(facts))


def controls_list(controls: Iterable[tuple[str, str]]) -> None:
    with _panel("controls", 0, 1):
        _table("keys", [(_YELLOW, keys, effect) for keys, effect in controls], (5.5, 9.5))


def inspector(report: Report) -> None:
    with _panel("inspector", 1, 0, width=25):
        imgui.text_wrapped(report.title)
        if report.health:
            points, maximum = max(report.health[0], 0), report.health[1]
            imgui.progress_bar(points / (maximum or 1), ImVec2(-1, 0), f"{points:.3g} of {maximum:g} health")
        facts = (("target", report.target), ("route", report.route))
        _table("facts", [(_WHITE, name, value) for name, value in facts if value])
        for policy in dict.fromkeys(goal.policy for goal in report.goals):
            imgui.separator_text(policy)
            goals = (goal for goal in report.goals if goal.policy == policy)
            _table(policy, [(_GREEN if g.running else _WHITE, f"{g.priority}  {g.name}", g.reason) for g in goals])
        if report.memories:
            imgui.separator_text("memories")
            _table("memories", [(_WHITE, name, value) for name, value in report.memories])


def error_notice(message: str) -> None:
    with _panel("error", 0.5, 0.5, width=40):
        imgui.text_colored(_RED, "An error has paused the world")
        imgui.text_wrapped(message)
        imgui.text_disabled("The traceback is in the terminal. Space carries on.")


@contextmanager
def _panel(name: str, across: float, down: float, width: float | None = None) -> Iterator[None]:
    """A window that keeps to a place on the screen, from 0 to 1 each way. Its width is in ems."""
    room = imgui.get_io().display_size - ImVec2(2 * _MARGIN, 2 * _MARGIN)
    imgui.set_next_window_pos(ImVec2(_MARGIN + room.x * across, _MARGIN + room.y * down), 0, ImVec2(across, down))
    if width:
        pixels = min(width * imgui.get_font_size(), room.x)
        imgui.set_next_window_size_constraints(ImVec2(pixels, 0), ImVec2(pixels, room.y))
    imgui.begin(name, None, _PANEL)
    yield
    imgui.end()


def _table(name: str, rows: list[tuple[ImVec4, str, str]], widths: tuple[float, float] = (9.5, 13)) -> None:
    """Two columns: a label in a colour, and a text. Their widths are in ems."""
    if not rows or not imgui.begin_table(name, 2):
        return
    em = imgui.get_font_size()
    for width in widths:
        imgui.table_setup_column("", imgui.TableColumnFlags_.width_fixed.value, width * em)
    for colour, label, text in rows:
        for cell, tone in ((label, colour), (text, _GREY)):
            imgui.table_next_column()
            imgui.push_style_color(imgui.Col_.text.value, tone)
            imgui.text_wrapped(cell)
            imgui.pop_style_color()
    imgui.end_table()
