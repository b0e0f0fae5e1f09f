"""Words that stand in the world: name tags, and the overlays' labels."""

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ...mobs.overlays.canvas import Label
from ...mobs.overlays.colours import GREY, WHITE
from ..frame import Frame
from ..input.controls import InputHandler
from ..reports.formatting import clipped
from ..reports.sampling import Sample
from .widgets import em, packed

_NAME_RANGE, _LABEL_RANGE = 64, 160  # blocks
_MOST_TAGS = 64
_LONGEST = 200  # letters
_SAME_POINT = 2  # pixels
_BACKING = (0.03, 0.04, 0.06, 0.68)
_Box = tuple[float, float, float, float]


def draw(frame: Frame, blend: float, sample: Sample, lead: float, controls: InputHandler) -> None:
    """Labels come before names, and the nearest first. One that would overlap another is left out."""
    labels: list[Label] = [label for canvas in sample.canvases.values() for label in canvas.labels]
    places = [np.array([label.place + np.multiply(label.drift, lead) for label in labels]).reshape(-1, 3)]
    words = [(label.text, label.colour, _LABEL_RANGE) for label in labels]
    if frame.names and "labels" not in sample.canvases:
        poses = frame.poses
        named = np.flatnonzero(np.isin(poses.ids, [entity for entity in frame.names if entity != controls.inside]))
        places.append(poses.places(blend, named) + np.outer(poses.fields["size"][named, 1] + 0.3, (0, 1, 0)))
        words += [(frame.names[entity], WHITE, _NAME_RANGE) for entity in poses.ids[named].tolist()]
    if not words:
        return
    x, y, depth = controls.camera.project(np.concatenate(places))
    width, height = controls.camera.size
    seen = np.flatnonzero((depth > 0.5) & (x > 0) & (x < width) & (y > 0) & (y < height + em(2)))
    taken: list[_Box] = []
    for n in seen[np.lexsort((depth[seen], seen >= len(labels)))][:_MOST_TAGS].tolist():
        if depth[n] < words[n][2]:
            _tag(float(x[n]), float(y[n]), clipped(words[n][0], _LONGEST), packed(words[n][1]), taken)


def _tag(x: float, y: float, words: str, colour: int, taken: list[_Box]) -> None:
    for left, top, right, bottom in taken:  # Those about one entity stand on each other.
        if abs((left + right) / 2 - x) < _SAME_POINT and abs(bottom - y) < _SAME_POINT:
            y = top - _SAME_POINT
    size, canvas, pad = imgui.calc_text_size(words), imgui.get_background_draw_list(), em(0.25)
    left, top = int(x - size.x / 2), int(y - size.y)
    right, bottom = left + size.x, top + size.y
    if any(left < r and l < right and top < b and t < bottom for l, t, r, b in taken):  # noqa: E741
        return
    taken.append((left, top, right, bottom))
    canvas.add_rect_filled(ImVec2(left - pad, top - 1), ImVec2(right + pad, bottom + 1), packed(_BACKING), 3)
    first, _, rest = words.partition("\n")
    canvas.add_text(ImVec2(left, top), packed(GREY) if rest else colour, first)
    if rest:
        canvas.add_text(ImVec2(left, top + em()), colour, rest)
