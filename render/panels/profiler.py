"""The milliseconds of each system, stacked tick by tick."""

import time

import numpy as np
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ...components import TICKS_PER_SECOND
from ...mobs.overlays.colours import DIM, GREY, RED, SERIES, WHITE, faded
from ..reports.profiling import TICKS, Timings
from ..simulation_thread import SimulationThread
from .widgets import em, heading, packed, swatch, text

_COLOURED = 7  # systems; the rest are drawn as one
_REFRESH = 0.1  # seconds
_COLUMNS = 50
_LISTED = 12


class Profiler:
    def __init__(self, thread: SimulationThread) -> None:
        self.thread = thread
        self.timings = Timings([], np.zeros((0, 0)))
        self._read_at, self._lists_all = 0.0, False
        self._colours: dict[str, int] = {}  # a system keeps its colour while it is among the dearest

    def draw(self) -> None:
        if (profile := self.thread.profile) and (
            time.monotonic() - self._read_at > _REFRESH or not self.thread.is_running
        ):
            self.timings, self._read_at = profile.timings(), time.monotonic()
        names, spent = self.timings
        if not spent.size:
            text("Not sampled yet: no tick has run since this was opened.", DIM)
            return
        totals, budget = spent.sum(0), 1000 / TICKS_PER_SECOND
        heading(f"{np.median(totals):.2f} ms a tick")
        imgui.same_line()
        text(f"  worst {totals.max():.2f}, of {budget:g}, in the last {len(totals)} ticks", GREY)
        self._colours = {name: self._colours[name] for name in names[:_COLOURED] if name in self._colours}
        for name in names[:_COLOURED]:
            self._colours.setdefault(name, min(set(range(len(SERIES))) - set(self._colours.values())))
        self._plot(names, spent, budget)
        self._table(names, spent)

    def _plot(self, names: list[str], spent: np.ndarray, budget: float) -> None:
        at, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        width, height, stride = imgui.get_content_region_avail().x, em(8.5), TICKS // _COLUMNS
        imgui.dummy(ImVec2(width, height + em(0.3)))
        canvas.add_rect_filled(at, at + ImVec2(width, height), packed((1, 1, 1, 0.05)), 3)
        stack = np.vstack([spent[:_COLOURED], spent[_COLOURED:].sum(0)])
        stack = np.pad(stack, ((0, 0), (TICKS - stack.shape[1], 0))).reshape(len(stack), _COLUMNS, stride)
        # Each column is the worst of its ticks, so that no spike is averaged away.
        tops = stack[:, np.arange(_COLUMNS), stack.sum(0).argmax(1)].cumsum(0)
        scale = next(step for power in range(-2, 9) for step in np.array([1, 2, 5]) * 10.0**power if step >= tops.max())
        inks = [*(packed(SERIES[self._colours[name]]) for name in names[:_COLOURED]), packed(DIM)]
        step, floor = width / _COLUMNS, at.y + height
        for column, heights in enumerate((floor - tops.T / scale * height).tolist()):
            left, bottom = at.x + column * step, floor
            for colour, top in zip(inks, heights, strict=True):
                if bottom - top >= 0.5:
                    canvas.add_rect_filled(ImVec2(left, top), ImVec2(left + step - 1, bottom), colour)
                    bottom = top
        for level, colour in ((scale, GREY), (scale / 2, GREY), *[(budget, RED)] * bool(budget < scale)):
            y = floor - level / scale * height
            canvas.add_line(ImVec2(at.x, y), ImVec2(at.x + width, y), packed(faded(colour, 0.4)))
            canvas.add_text(ImVec2(at.x + em(0.25), y), packed(WHITE), f"{level:g} ms")

    def _table(self, names: list[str], spent: np.ndarray) -> None:
        means, worst = spent.mean(1).tolist(), spent.max(1).tolist()
        listed = range(len(names))[: None if self._lists_all else _LISTED]
        imgui.begin_group()
        text("system", DIM)
        for index in listed:
            swatch(SERIES[self._colours[names[index]]] if index < _COLOURED else DIM)
            text(names[index][:28])
        imgui.end_group()
        for place, title, values in ((0.62, "mean ms", means), (0.81, "worst", worst)):
            imgui.same_line(imgui.get_window_width() * place)
            imgui.begin_group()
            text(title, DIM)
            for index in listed:
                text(f"{values[index]:.3f}", GREY)
            imgui.end_group()
        if len(listed) < len(names):
            text(f"{len(names) - len(listed)} others took {sum(means[len(listed) :]):.3f} ms between them.", DIM)
        _, self._lists_all = imgui.checkbox("List every system", self._lists_all)
