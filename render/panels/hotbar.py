"""The played mob's health, hands, armour and game mode."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ..controls import Controls
from ..gui import PLAIN
from ..playing import ARMOURS, MODES, Vitals
from ..tones import DIM, GREY, RED, WHITE
from .widgets import LIT, NO_SCROLLING, Room, bar, choice, em, font, ink, keep_right, panel, text, tone_of_item

_ICONS = {
    "": icons.ICON_FA_HAND,
    "sword": icons.ICON_FA_KHANDA,
    "wheat": icons.ICON_FA_WHEAT_AWN,
    "bone": icons.ICON_FA_BONE,
    "ingot": icons.ICON_FA_COINS,
    "carrot": icons.ICON_FA_CARROT,
    "seeds": icons.ICON_FA_SEEDLING,
    "bucket": icons.ICON_FA_BUCKET,
    "apple": icons.ICON_FA_APPLE_WHOLE,
    "shield": icons.ICON_FA_SHIELD,
}
_WIDTH = 29  # ems


def draw(room: Room, controls: Controls, vitals: Vitals) -> None:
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


def _slot(controls: Controls, slot: int, item: str, side: float, is_held: bool) -> bool:
    at, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    pressed = imgui.invisible_button(f"slot {slot}", ImVec2(side, side))
    imgui.set_item_tooltip(item.replace("_", " ") or "bare hands")
    backing = (*LIT[:3], 0.6) if is_held else (1, 1, 1, 0.17 if imgui.is_item_hovered() else 0.075)
    canvas.add_rect_filled(at, at + ImVec2(side, side), ink(backing), em(0.3))
    tone = tone_of_item(controls.sim, item) if item else WHITE
    icon = _ICONS.get(item.rpartition("_")[2], icons.ICON_FA_CUBE)
    with font(PLAIN, 1.5):
        canvas.add_text(at + (ImVec2(side, side) - imgui.calc_text_size(icon)) * 0.5, ink(tone), icon)
    with font(PLAIN, 0.8):
        canvas.add_text(at + ImVec2(em(0.25), em(0.1)), ink(WHITE if is_held else DIM), str(slot + 1))
    return pressed
