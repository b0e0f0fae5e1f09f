"""The bar along the bottom: pause, step and speed, the history to scrub, and the selected mob's lanes."""

import zlib

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from imgui_bundle.imgui import ImVec2

from ...mobs.overlays.colours import BLUE, DIM, GOLD, GREEN, GREY, RED, SERIES, WHITE, faded
from ..backend.gui import PLAIN
from ..input.controls import LEAP
from ..reports.formatting import duration
from ..reports.sampling import Sample
from ..reports.timeline import Lanes, TimelineBar, TimelineMark
from ..simulation_thread import LATEST, SPEEDS, SimulationThread
from .widgets import NO_SCROLLING, Room, button, choice, em, font, packed, panel, text

_SPEEDS = {f"{speed:g}x": speed for speed in SPEEDS}
_SPAN, _LEAST_SPAN, _MOST_SPAN = 400, 40, 6000  # ticks that the lanes show
_ROOMY = 62  # ems: the least width at which all the figures show
_LANE, _LEAST_LANES, _GUTTER = 1.15, 2, 5.2  # ems, a count, ems
_EVENTS = {"Hurt": RED, "Died": RED, "Arrived": GREEN, "Spawned": GREEN}
_TRACK, _DARK = (1, 1, 1, 0.06), (0.04, 0.05, 0.07, 1)


class Timeline:
    def __init__(self, thread: SimulationThread) -> None:
        self.thread = thread
        self.window = (0, _SPAN)  # of the lanes
        self._lane_count = (None, _LEAST_LANES)  # for whom, and how many: they never get fewer, so that nothing jumps

    def draw(self, room: Room, sample: Sample, frames_per_second: float) -> float:
        """Returns its height."""
        thread = self.thread
        tick = thread.frame.tick if thread.seeking is None else thread.seeking
        first, last = self.window
        span = last - first
        if not first <= tick <= last - span // 20 and not imgui.is_any_item_active():
            last = tick + span // (20 if tick > first else 2)
            first = max(last - span, thread.span[0] if thread.span else 0)
            self.window = (first, first + span)
        with panel("timeline", room, 0, 1, room.width / em(), NO_SCROLLING) as size:
            if sample.lanes and thread.selected is not None and room.height > em(24):
                self._draw_lanes(sample.lanes, tick)
            self._transport()
            figures = [f"tick {tick:,}", f"{len(thread.frame.poses.ids):,} entities"]
            figures += [f"{thread.tick_seconds * 1000:.1f} ms", f"{frames_per_second:.0f} fps"]
            is_roomy = room.width > em(_ROOMY)
            self._scrubber(tick, imgui.get_content_region_avail().x - em(22 if is_roomy else 6.2))
            imgui.same_line(0, em(0.8))
            text("  ·  ".join(figures if is_roomy else figures[:1]), GREY)
        return size[1]

    def _transport(self) -> None:
        thread = self.thread
        pause = icons.ICON_FA_PLAY if thread.paused else icons.ICON_FA_PAUSE
        for label, tip, lit, action in (
            (icons.ICON_FA_BACKWARD, "Five seconds back ( [ )", False, lambda: thread.skip(-LEAP)),
            (icons.ICON_FA_BACKWARD_STEP, "A tick back ( , )", False, lambda: thread.skip(-1)),
            (f"{pause}###pause", "Pause and resume (Space, K)", thread.paused, thread.toggle_pause),
            (icons.ICON_FA_FORWARD_STEP, "A tick on (N)", False, thread.step),
            (icons.ICON_FA_FORWARD_FAST, "To the latest tick (End)", False, lambda: thread.seek(LATEST)),
        ):
            if button(label, tip, lit, em(2)):
                action()
            imgui.same_line(0, em(0.2))
        if speed := choice(f"{thread.speed:g}x##speed", list(_SPEEDS), 4.6, "Speed ( - and = )"):
            thread.speed = _SPEEDS[speed]
        imgui.same_line(0, em(0.8))

    def _scrubber(self, tick: int, width: float) -> None:
        thread, width = self.thread, max(width, em())
        if not thread.span:
            if button("Keep a history from now on", "For rewinding and recording. It slows a large world", width=width):
                thread.act(thread.sim.keep_history)
            return
        first, last = thread.span
        at, canvas, height = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), imgui.get_frame_height()
        if (pointed := self._scrub("history", width, height, first, last)) is not None:
            imgui.set_tooltip(f"tick {pointed:,}, {duration(last - pointed)} before the latest")
        x = at.x + width * ((tick - first) / (last - first) if last > first else 1)
        canvas.add_rect_filled(at, at + ImVec2(width, height), packed(_TRACK), 4)
        canvas.add_rect_filled(at, ImVec2(x, at.y + height), packed(faded(BLUE, 0.35)), 4)
        words = f"{duration(last - first)} of history"
        if tick < last:
            canvas.add_rect_filled(ImVec2(x, at.y), at + ImVec2(width, height), packed(faded(GOLD, 0.2)), 4)
            words = f"{duration(last - tick)} back. It replays from here, until you change something"
        if imgui.calc_text_size(words).x < width - em():
            canvas.add_text(at + ImVec2(em(0.5), (height - em()) / 2), packed(GOLD if tick < last else GREY), words)
        canvas.add_rect_filled(
            ImVec2(x - em(0.13), at.y - 1), ImVec2(x + em(0.13), at.y + height + 1), packed(WHITE), 2
        )

    def _scrub(self, name: str, width: float, height: float, first: int, last: int) -> int | None:
        """A strip that seeks while it is held. Returns the tick under the pointer."""
        left = imgui.get_cursor_screen_pos().x
        imgui.invisible_button(name, ImVec2(width, height))
        if not (imgui.is_item_active() or imgui.is_item_hovered()):
            return None
        tick = round(first + (last - first) * min(max((imgui.get_mouse_pos().x - left) / width, 0), 1))
        if imgui.is_item_activated() or (imgui.is_item_active() and imgui.get_io().mouse_delta.x):
            self.thread.seek(tick)
        return tick

    def _draw_lanes(self, lanes: Lanes, tick: int) -> None:
        whose, count = self._lane_count
        count = max(count if whose == self.thread.selected else _LEAST_LANES, len(lanes.behaviours))
        self._lane_count = (self.thread.selected, count)
        corner, canvas, lane = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), em(_LANE)
        (first, last), height, gutter = self.window, lane * (count + 1), em(_GUTTER)
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + gutter)
        at, width = imgui.get_cursor_screen_pos(), max(imgui.get_content_region_avail().x, 1)
        pointed = self._scrub("lanes", width, height, first, last)
        row = -1 if pointed is None else int((imgui.get_mouse_pos().y - at.y) // lane)
        scale, tips = width / (last - first), list[str]()

        def x_of(when: int) -> float:
            return at.x + min(max(when - first, 0) * scale, width)

        with font(PLAIN, 0.87):
            more = f"\n+{lanes.left_out} unseen" * bool(lanes.left_out)
            canvas.add_text(corner, packed(DIM), f"behaviours\n{duration(last - first)}{more}")
            canvas.add_text(corner + ImVec2(0, lane * count + 1), packed(DIM), "events")
            canvas.add_rect_filled(at, at + ImVec2(width, height), packed(_TRACK), 3)
            for number, spans in enumerate(lanes.behaviours):
                for span in spans:
                    end = max(span.end, tick) if span.ending == "running" else span.end
                    _draw_span(span, x_of(span.start), x_of(end), at.y + number * lane, lane)
                    if number == row and pointed is not None and span.start - 1 <= pointed <= span.end + 1:
                        lasted = duration(span.end - span.start)
                        tips.append(f"{span.name}: from tick {span.start:,} for {lasted}, {span.ending}")
        middle = at.y + lane * (count + 0.5)
        moments = [(change, True) for change in lanes.changes] + [(event, False) for event in lanes.events]
        for moment, is_users in moments:
            if first <= moment.tick <= last:
                colour, corners = (GOLD, 3) if is_users else (_EVENTS.get(moment.name, WHITE), 4)
                canvas.add_ngon_filled(ImVec2(x_of(moment.tick), middle), lane * 0.33, packed(colour), corners)
                if row == count and pointed is not None and abs(moment.tick - pointed) * scale < lane / 2:
                    tips.append(_told(moment, is_users))
        canvas.add_line(ImVec2(x_of(tick), at.y), ImVec2(x_of(tick), at.y + height), packed(WHITE), 2)
        imgui.spacing()
        if pointed is not None:
            imgui.set_tooltip("\n".join(tips[:8]) or f"tick {pointed:,}. Click goes there, and the wheel zooms")
            if wheel := imgui.get_io().mouse_wheel:
                self._zoom(wheel, tick)

    def _zoom(self, notches: float, tick: int) -> None:
        """The present tick keeps its place in the lanes."""
        first, last = self.window
        span = round(min(max((last - first) * 0.75**notches, _LEAST_SPAN), _MOST_SPAN))
        first = max(round(tick - span * (tick - first) / (last - first)), 0)
        self.window = (first, first + span)


def _draw_span(span: TimelineBar, left: float, right: float, top: float, lane: float) -> None:
    canvas, colour = imgui.get_window_draw_list(), SERIES[zlib.crc32(span.name.encode()) % len(SERIES)]
    right = max(right - 1, left + 1.5)
    canvas.add_rect_filled(ImVec2(left, top + 1), ImVec2(right, top + lane - 1), packed(faded(colour, 0.85)))
    if right - left > em(2) and right - left > imgui.calc_text_size(span.name).x + em(0.5):
        canvas.add_text(ImVec2(int(left + em(0.3)), int(top + (lane - em()) / 2)), packed(_DARK), span.name)


def _told(moment: TimelineMark, is_users: bool) -> str:
    return f"tick {moment.tick:,}: {'you gave ' * is_users}{moment.name}{f' ({moment.text})' * bool(moment.text)}"
