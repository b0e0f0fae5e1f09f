"""The selected entity's report."""

from collections.abc import Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ...mobs.overlays.colours import BLUE, DIM, GREY, RED, WHITE, rgba
from ...mobs.overlays.registry import InspectorRow
from ..input.controls import InputHandler
from ..reports.inspector import InspectorReport, Section
from .widgets import Room, bar, button, em, heading, keep_right, panel, text, wrapped

WIDTH = 27  # ems
_LABELS = 0.4  # of the width
_TREE = imgui.TreeNodeFlags_
_TOP_LEVEL = _TREE.collapsing_header.value
_NESTED = _TREE.span_avail_width.value | _TREE.no_tree_push_on_open.value


class Inspector:
    def __init__(self, controls: InputHandler) -> None:
        self.controls = controls
        self.toggled: set[str] = set()  # the sections that are not as they were at first
        self._split = 0.0

    def draw(self, room: Room, report: InspectorReport) -> float:
        """Returns its width."""
        with panel("inspector", room, 1, 0, WIDTH) as size:
            self._split = imgui.get_window_width() * _LABELS
            heading(report.title)
            self._buttons(report)
            if report.health:
                points, maximum = max(report.health[0], 0), report.health[1]
                bar(points / (maximum or 1), RED, f"{points:.3g} of {maximum:g} health")
            self._items(report.items, 0)
        return size[0]

    def _buttons(self, report: InspectorReport) -> None:
        controls, keys = self.controls, self.controls.keys
        is_played = controls.pilot.entity == report.entity
        buttons = [
            (f"{icons.ICON_FA_CROSSHAIRS} Follow", "Keep the camera on it (F)", controls.following, keys["f"]),
            (f"{icons.ICON_FA_EYE} Eyes", "Look through its eyes (V)", controls.inside == report.entity, keys["v"]),
            (f"{icons.ICON_FA_HAND_FIST} Hit", "Take a heart off it (H)", False, keys["h"]),
            (icons.ICON_FA_TRASH, "Remove it (X)", False, keys["x"]),
        ]
        if report.is_mob:
            play = controls.pilot.let_go if is_played else lambda: controls.pilot.take_over(report.entity)
            buttons.insert(2, (f"{icons.ICON_FA_GAMEPAD} Play it", "Take it over (Shift P)", is_played, play))
        for label, tip, lit, action in buttons:
            if button(label, tip, lit):
                action()
            imgui.same_line()
        keep_right(em(1.6))
        if button(icons.ICON_FA_XMARK, "Let go of it (Esc)"):
            controls.thread.select(None)
        imgui.spacing()

    def _items(self, items: Sequence[InspectorRow | Section], depth: int) -> None:
        for item in items:
            if isinstance(item, Section):
                self._section(item, depth)
            else:
                self._row(item, depth)

    def _section(self, section: Section, depth: int) -> None:
        if not depth:
            imgui.spacing()
        imgui.set_next_item_open(section.items is not None)
        imgui.tree_node_ex(section.key, _NESTED if depth else _TOP_LEVEL, section.title)
        if imgui.is_item_toggled_open():
            self.toggled ^= {section.key}
        if section.summary:
            imgui.same_line(self._split)
            text(section.summary, DIM if depth else GREY)
        self._items(section.items or (), depth + 1)

    def _row(self, row: InspectorRow, depth: int) -> None:
        indent = em(0.7 + 0.75 * (max(depth - 1, 0) * 2 + row.depth) + 0.3 * bool(depth))
        imgui.set_cursor_pos_x(indent)
        if not imgui.is_rect_visible(imgui.ImVec2(1, em())) and len(row.text) < 28 and len(row.label) < 16:
            imgui.dummy(imgui.ImVec2(1, em()))  # It is scrolled away, and one line high.
            return
        colour = rgba(row.colour)
        wrapped(row.label, colour, self._split - em(0.4))
        imgui.same_line(self._split)
        if row.bar is not None:
            bar(row.bar, colour, row.text)
            return
        wrapped(row.text, BLUE if row.link else WHITE if not depth else DIM if colour == DIM else GREY)
        if row.link and imgui.is_item_clicked():
            self.controls.thread.select(row.link)
