"""The bar along the top: the scene, the drawers, the time of day and the files."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ...components import DAY, Weather
from ..frame import Frame
from ..input.controls import InputHandler
from ..reports.formatting import clipped, clock
from .widgets import NO_SCROLLING, Room, button, choice, em, keep_right, panel

_DRAWERS = (
    ("mobs", icons.ICON_FA_PAW, "Spawn a mob (M)"),
    ("blocks", icons.ICON_FA_CUBE, "Place and break blocks (B)"),
    ("items", icons.ICON_FA_SUITCASE, "Give an item (I)"),
    ("overlays", icons.ICON_FA_LAYER_GROUP, "Draw what mobs plan and sense (O)"),
    ("profiler", icons.ICON_FA_CHART_AREA, "Time each system (F3)"),
    ("controls", icons.ICON_FA_KEYBOARD, "List the keys (F2)"),
)
_WEATHERS = [weather.name.lower() for weather in Weather]
# The least widths, in ems, at which the sky has controls, the drawers have words, and the files do.
_ROOMY, _WORDY, _WORDIEST = 50, 70, 78
_SUNRISE = DAY // 4  # ticks after midnight


def draw(room: Room, controls: InputHandler, frame: Frame) -> float:
    """Returns its height."""
    thread, files, width = controls.thread, controls.files, room.width / em()

    def label(icon: str, words: str, least: float = _WORDY) -> str:
        return f"{icon}  {words}" if width >= least else f"{icon}##{words}"

    with panel("toolbar", room, 0, 0, width, NO_SCROLLING) as size:
        title = f"{clipped(thread.sim.name, 40)}##scene"
        if scene := choice(title, list(files.scenes), 8, "Switch scene, or start this one again"):
            files.switch(scene)
        imgui.same_line(0, em())
        if button(label(icons.ICON_FA_GAMEPAD, "Play"), "Take over a player (P)", controls.pilot.entity is not None):
            controls.toggle_playing()
        for name, icon, tip in _DRAWERS:
            imgui.same_line()
            if button(label(icon, name.title()), tip, controls.drawer == name):
                controls.toggle_drawer(name)
        if width >= _ROOMY:
            imgui.same_line(0, em())
            _sky(controls, frame)
        record = controls.keys["r"]
        buttons = (
            (label(icons.ICON_FA_VIDEO, "Record", _WORDIEST), "Write the timeline to a recording (R)", record),
            (label(icons.ICON_FA_FLOPPY_DISK, "Save", _WORDIEST), "Save the world (F5)", files.save),
            (label(icons.ICON_FA_FOLDER_OPEN, "Load", _WORDIEST), "Load this scene's latest save (F9)", files.load),
        )
        keep_right(sum(imgui.calc_text_size(words, True).x + em(1.35) for words, *_ in buttons) - em(0.4))
        for words, tip, action in buttons:
            if button(words, tip):
                action()
            imgui.same_line()
    return size[1]


def _sky(controls: InputHandler, frame: Frame) -> None:
    thread, sim = controls.thread, controls.sim
    imgui.set_next_item_width(em(9))
    icon = icons.ICON_FA_SUN if frame.time % DAY < DAY / 2 else icons.ICON_FA_MOON
    after_midnight, words = int(frame.time + _SUNRISE) % DAY, f"{icon}  {clock(frame.time)}"
    imgui.push_style_color(imgui.Col_.slider_grab.value, imgui.ImVec4(1, 0.8, 0.25, 0.45))
    moved, time = imgui.slider_int("##time", after_midnight, 0, DAY - 1, words, imgui.SliderFlags_.no_input.value)
    imgui.pop_style_color()
    imgui.set_item_tooltip("The time of day (T skips three hours)")
    if moved:
        thread.act(lambda: sim.set_time((time - _SUNRISE) % DAY))
    imgui.same_line()
    if weather := choice(f"{frame.weather.name.lower()}##weather", _WEATHERS, 5.8, "The weather"):
        thread.act(lambda: sim.set_weather(weather))
