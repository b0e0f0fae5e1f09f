"""Searchable lists of mobs, blocks and items."""

from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ...mobs.definitions.sources import Source
from ...mobs.overlays.colours import DIM, GOLD, WHITE
from ...schema.toml import normal_name
from ..input.controls import InputHandler
from ..reports.formatting import clipped
from .widgets import LIT, em, packed, rgba_of_item, swatch, text, wrapped

_HINTS = {
    "mobs": "Click the ground to spawn one. Esc ends.",
    "blocks": "Click breaks, and right click places. Esc ends.",
    "items": "Click one to give it to the played or the selected mob. Armour is put on.",
}
_MOST_AT_ONCE = 100


class PaletteEntry(NamedTuple):
    name: str
    about: str = ""
    is_users: bool = False

    def rank(self, query: str) -> tuple[object, ...]:
        """Lower for a closer match."""
        return self.name != query, not self.name.startswith(query), query not in self.name, not self.is_users, self.name


def _mob_entry(source: Source) -> PaletteEntry:
    return PaletteEntry(source.name, clipped(str(source.table.get("about", ""))), not source.built_in)


class Palettes:
    def __init__(self, controls: InputHandler) -> None:
        self.controls, self.sim = controls, controls.sim
        self.query = ""
        self._found: tuple[object, list[PaletteEntry]] = (None, [])

    def draw(self, kind: str, height: float) -> None:
        controls, top = self.controls, imgui.get_cursor_pos_y()
        if imgui.is_window_appearing():
            self.query = ""
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        _, self.query = imgui.input_text_with_hint(
            "##search", f"{icons.ICON_FA_MAGNIFYING_GLASS}  Search {kind}", self.query
        )
        entries = self._search(kind)
        if imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter) and entries:
            self._pick(kind, entries[0].name)
        wrapped(_HINTS[kind], DIM)
        if kind == "mobs":
            _, controls.baby = imgui.checkbox("baby", controls.baby)
            imgui.same_line()
            imgui.set_next_item_width(-1)
            flags = imgui.SliderFlags_.logarithmic.value | imgui.SliderFlags_.always_clamp.value
            _, controls.count = imgui.slider_int("##count", controls.count, 1, _MOST_AT_ONCE, "%d a click", flags)
        imgui.separator()
        line = imgui.get_text_line_height_with_spacing()
        room = height - (imgui.get_cursor_pos_y() - top) - em()
        imgui.begin_child("entries", imgui.ImVec2(0, max(min(room, line * max(len(entries), 1)), line)))
        self._list(kind, entries)
        imgui.end_child()

    def _list(self, kind: str, entries: list[PaletteEntry]) -> None:
        picked = {"mobs": self.controls.mob, "blocks": self.controls.block}.get(kind)
        imgui.push_style_color(imgui.Col_.header.value, packed(LIT))
        clipper = imgui.ListClipper()
        clipper.begin(len(entries))
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                entry = entries[index]
                if imgui.selectable(f"##{index}", entry.name == picked)[0]:
                    self._pick(kind, entry.name)
                if entry.about:
                    imgui.set_item_tooltip(entry.about)
                imgui.same_line(em(0.3))
                if kind != "mobs":
                    swatch(rgba_of_item(self.sim, entry.name))
                text(clipped(entry.name, 60), GOLD if entry.is_users else WHITE)
        imgui.pop_style_color()
        if not entries:
            text("Nothing has that in its name.", DIM)

    def _pick(self, kind: str, name: str) -> None:
        if kind == "mobs":
            self.controls.mob = name
        elif kind == "blocks":
            self.controls.block = name
        else:
            self.controls.give(name)

    def _search(self, kind: str) -> list[PaletteEntry]:
        """Every word must be in the name, or in what a mob's file says of it. The closest come first."""
        library = self.sim.library
        if self._found[0] != (key := (kind, self.query, library)):
            if kind == "mobs":
                entries = map(_mob_entry, library.sources.values())
            else:
                entries = map(PaletteEntry, library.blocks.block_names() if kind == "blocks" else library.items.names())
            words = [normal_name(word) for word in self.query.split()]
            found = [e for e in entries if all(word in e.name or word in e.about.lower() for word in words)]
            self._found = (key, sorted(found, key=lambda entry: entry.rank("_".join(words))))
        return self._found[1]
