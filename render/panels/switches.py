"""The overlays' switches, and their legends."""

from imgui_bundle import imgui

from ..colours import DIM, GOLD, GREY
from ..input.controls import DIGITS, InputHandler
from ..overlays import OVERLAYS
from ..overlays.marks import Marks
from ..reports.formatting import clipped
from ..reports.sampling import Sample
from .widgets import NO_INPUT, Room, em, keep_right, panel, swatch, text, wrapped

_LEGEND_WIDTH = 19  # ems
_MOST_KEYS = 16


def draw(controls: InputHandler, sample: Sample) -> None:
    group = None
    for key, (name, overlay) in zip(DIGITS, OVERLAYS.items(), strict=True):
        if group != overlay.of_chosen:
            group = overlay.of_chosen
            text("THE CHOSEN MOB" if group else "ALL NEAR THE CAMERA", DIM)
        if imgui.checkbox(overlay.title, name in controls.overlays)[0]:
            controls.overlays ^= {name}
        keep_right(em(0.7))
        text(key, GOLD)
        if marks := sample.marks.get(name):
            imgui.indent(em(1.75))
            _explain(marks)
            imgui.unindent(em(1.75))


def legend(room: Room, sample: Sample, only_ways: bool) -> None:
    """What the colours mean, and what was not sampled, while the switches are out of sight."""
    titles = {"ways": "Ways in"} | ({} if only_ways else {name: overlay.title for name, overlay in OVERLAYS.items()})
    shown = [(titles[name], marks) for name, marks in sample.marks.items() if name in titles and marks.says_something]
    if shown and room.width > em(_LEGEND_WIDTH / 2):
        with panel("legend", room, 0, 0, _LEGEND_WIDTH, NO_INPUT):
            for title, marks in shown:
                text(title)
                _explain(marks)


def _explain(marks: Marks) -> None:
    spare = 0.0
    for meaning, tone in list(marks.legend.items())[:_MOST_KEYS]:
        needed = imgui.calc_text_size(meaning).x + em(1.9)
        if needed < spare:
            imgui.same_line(0, em(0.7))
        spare = imgui.get_content_region_avail().x - needed + em(0.7)
        swatch(tone)
        wrapped(clipped(meaning), GREY)
    if len(marks.legend) > _MOST_KEYS:
        text(f"and {len(marks.legend) - _MOST_KEYS} more", DIM)
    for note in marks.notes:
        wrapped(note, DIM)
