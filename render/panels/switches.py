"""The overlays' switches, and their legends."""

from imgui_bundle import imgui

from ...mobs.overlays.canvas import Canvas
from ...mobs.overlays.colours import DIM, GOLD, GREY
from ...mobs.overlays.registry import all_overlays, overlay_keys
from ..input.controls import InputHandler
from ..reports.formatting import clipped
from ..reports.sampling import WAYS, Sample
from .widgets import NO_INPUT, Room, em, keep_right, panel, swatch, text, wrapped

_LEGEND_WIDTH = 19  # ems
_MOST_KEYS, _MOST_NOTES = 16, 8
_LONGEST_TITLE, _LONGEST_NOTE = 32, 600  # letters


def draw(controls: InputHandler, sample: Sample) -> None:
    group, keys = None, {name: key for key, name in overlay_keys().items()}
    for name, overlay in all_overlays().items():
        if group != overlay.of_selected:
            group = overlay.of_selected
            text("THE SELECTED MOB" if group else "ALL NEAR THE CAMERA", DIM)
        imgui.push_id(name)
        if imgui.checkbox(clipped(overlay.title, _LONGEST_TITLE), name in controls.overlays)[0]:
            controls.overlays ^= {name}
        imgui.pop_id()
        if name in keys:
            keep_right(em(0.7))
            text(keys[name], GOLD)
        if canvas := sample.canvases.get(name):
            imgui.indent(em(1.75))
            _explain(canvas)
            imgui.unindent(em(1.75))


def legend(room: Room, sample: Sample, only_ways: bool) -> None:
    """What the colours mean, and what was not sampled, while the switches are out of sight."""
    titles = {WAYS: "Ways in"} | ({} if only_ways else {name: each.title for name, each in all_overlays().items()})
    shown = [
        (name, canvas) for name, canvas in sample.canvases.items() if name in titles and (canvas.notes or canvas.legend)
    ]
    if shown and room.width > em(_LEGEND_WIDTH / 2):
        with panel("legend", room, 0, 0, _LEGEND_WIDTH, NO_INPUT):
            for name, canvas in shown:
                text(clipped(titles[name], _LONGEST_TITLE))
                _explain(canvas)


def _explain(canvas: Canvas) -> None:
    spare = 0.0
    for meaning, colour in list(canvas.legend.items())[:_MOST_KEYS]:
        needed = imgui.calc_text_size(meaning).x + em(1.9)
        if needed < spare:
            imgui.same_line(0, em(0.7))
        spare = imgui.get_content_region_avail().x - needed + em(0.7)
        swatch(colour)
        wrapped(clipped(meaning), GREY)
    if len(canvas.legend) > _MOST_KEYS:
        text(f"and {len(canvas.legend) - _MOST_KEYS} more", DIM)
    for note, colour in canvas.notes[:_MOST_NOTES]:
        wrapped(clipped(note, _LONGEST_NOTE), colour)
