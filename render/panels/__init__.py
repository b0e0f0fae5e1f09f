"""All that is written over the picture, and where each part of it goes."""

from imgui_bundle import imgui

from ..frame import Frame
from ..input.controls import InputHandler
from ..reports.profiling import Profile
from ..reports.sampling import Sample
from . import hotbar, notices, switches, tags, toolbar
from .inspector import Inspector
from .keys import keys_list
from .palettes import Palettes
from .profiler import Profiler
from .timeline import Timeline
from .widgets import GAP, Room, em, panel

_DRAWER_WIDTHS = {"profiler": 27, "controls": 21.5}  # ems
_DRAWER_WIDTH = 18
_LEAST_MIDDLE = 20  # ems between the side panels; with less, notices lie over them
_MOST_SHARE = 0.49  # of the screen's width, for a side panel


class Panels:
    """A toolbar above, the timeline below, one drawer on the left, and the inspector on the right."""

    def __init__(self, controls: InputHandler) -> None:
        self.controls = controls
        self.inspector, self.timeline = Inspector(controls), Timeline(controls.thread)
        self.palettes, self.profiler = Palettes(controls), Profiler(controls.thread)

    def draw(self, frame: Frame, blend: float, sample: Sample, lead: float, frames_per_second: float) -> None:
        controls, thread = self.controls, self.controls.thread
        (width, height), gap = controls.camera.size, em(GAP)
        room = Room(gap, gap, width - gap, height - gap)
        tags.draw(frame, blend, sample, lead, controls)
        profiling = controls.shows_panels and controls.drawer == "profiler"
        thread.profile = (thread.profile or Profile()) if profiling else None
        if controls.shows_panels:
            above, below = toolbar.draw(room, controls, frame), self.timeline.draw(room, sample, frames_per_second)
            room = room._replace(top=room.top + above + gap, bottom=room.bottom - below - gap)
            side, left, right = room.width * _MOST_SHARE, 0.0, 0.0
            if controls.drawer:
                left = self._drawer(room._replace(right=room.left + side), sample) + gap
            if sample.report:
                right = self.inspector.draw(room._replace(left=room.right - side), sample.report) + gap
            if controls.pilot.entity is not None and sample.vitals:
                hotbar.draw(room._replace(left=room.left + left, right=room.right - right), controls, sample.vitals)
            room = room._replace(left=room.left + left, right=room.right - right)
        switches.legend(room, sample, only_ways=controls.shows_panels and controls.drawer == "overlays")
        notices.draw(room if room.width > em(_LEAST_MIDDLE) else room._replace(left=gap, right=width - gap), controls)
        if thread.error:
            notices.error(Room(gap, gap, width - gap, height - gap), thread)

    def _drawer(self, room: Room, sample: Sample) -> float:
        name = self.controls.drawer
        with panel(name, room, 0, 0, _DRAWER_WIDTHS.get(name, _DRAWER_WIDTH)) as size:
            if name == "controls":
                keys_list(self.controls.pilot.entity is not None)
            elif name == "overlays":
                switches.draw(self.controls, sample)
            elif name == "profiler":
                self.profiler.draw()
            else:
                self.palettes.draw(name, room.bottom - imgui.get_cursor_screen_pos().y)
        return size[0]
