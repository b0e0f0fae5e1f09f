"""The played mob's health, hands, armour and game mode."""

import functools

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ...mobs.overlays.colours import DIM, GREY, RED, WHITE
from ..backend.gui import PLAIN
from ..entities.items import item_colour, item_drawing, runs_of
from ..input.controls import InputHandler
from ..input.playing import ARMOURS, MODES, Vitals
from .widgets import LIT, NO_SCROLLING, Room, bar, choice, em, font, keep_right, packed, panel, text

_BLOCK = ("++++++",) + ("+####-",) * 4 + ("------",)
_WIDTH = 29  # ems


def draw(room: Room, controls: InputHandler, vitals: Vitals) -> None:
    pilot, (points, maximum) = controls.pilot, vitals.health
    with panel("hotbar", room, 0.5, 1, _WIDTH, NO_SCROLLING):
        bar(max(points, 0) / (maximum or 1), RED, f"{max(points, 0):.3g} of {maximum:g}  ·  {vitals.title}")
        spacing, slots = imgui.get_style().item_spacing.x, len(pilot.hotbar)
        side = max((imgui.get_content_region_avail().x + spacing) / slots - spacing, 1)
        for slot, item in enumerate(pilot.hotbar):
            if slot:
                imgui.same_line()
            if _slot(controls, slot, item, side, slot == pilot.slot and item == vitals.held):
                pilot.hold(slot)
        imgui.align_text_to_frame_padding()
        text(vitals.held.replace("_", " ") or "bare hands", GREY)
        keep_right(em(16.4 if vitals.mode else 9))
        shown = "no armour" if vitals.armour == "none" else vitals.armour
        if armour := choice(f"{icons.ICON_FA_SHIRT}  {shown}##armour", ARMOURS, 9, "Armour"):
            pilot.wear(armour)
        if vitals.mode:
            imgui.same_line()
            if mode := choice(f"{vitals.mode}##mode", MODES, 7, "Game mode (G)"):
                pilot.set_mode(mode)


def _slot(controls: InputHandler, slot: int, item: str, side: float, is_held: bool) -> bool:
    at, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    pressed = imgui.invisible_button(f"slot {slot}", ImVec2(side, side))
    imgui.set_item_tooltip(item.replace("_", " ") or "bare hands")
    backing = (*LIT[:3], 0.6) if is_held else (1, 1, 1, 0.17 if imgui.is_item_hovered() else 0.075)
    canvas.add_rect_filled(at, at + ImVec2(side, side), packed(backing), em(0.3))
    if item:
        rows = item_drawing(item, item in controls.sim.library.blocks) or _BLOCK
        pixel = max(int(side * 0.72 / max(len(rows), len(rows[0]), 8)), 1)
        left, top = (
            int(start + (side - pixel * count) / 2) for start, count in ((at.x, len(rows[0])), (at.y, len(rows)))
        )
        for low, high, colour in _sprite(tuple(rows), item_colour(controls.sim, item), left, top, pixel):
            canvas.add_rect_filled(low, high, colour)
    else:
        with font(PLAIN, 1.4):
            hand = icons.ICON_FA_HAND
            canvas.add_text(at + (ImVec2(side, side) - imgui.calc_text_size(hand)) * 0.5, packed(WHITE), hand)
    with font(PLAIN, 0.8):
        canvas.add_text(at + ImVec2(em(0.25), em(0.1)), packed(WHITE if is_held else DIM), str(slot + 1))
    return pressed


@functools.lru_cache(maxsize=32)
def _sprite(rows: tuple[str, ...], colour: str, left: int, top: int, pixel: int) -> list[tuple[ImVec2, ImVec2, int]]:
    """A rectangle for each run of one ink in an item's outline."""
    corner = ImVec2(left, top)
    return [
        (corner + ImVec2(start, row) * pixel, corner + ImVec2(stop, row + 1) * pixel, packed((*colour.tolist(), 1.0)))
        for row, start, stop, colour in runs_of(rows, colour)
    ]
