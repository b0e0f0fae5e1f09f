"""The three ways to watch: in a window, as a picture, and as an animation."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from ..app import Simulation
from ..components import TICKS_PER_SECOND, Kind, Name
from ..ecs import InputError, symbol_name, unknown
from ..mobs.overlays.registry import all_overlays, check_overlays
from ..mobs.spawning.placing import Roster
from ..schema.toml import normal_name
from .backend.display import Display, fitted_to_screen, has_screen
from .files import unused_path
from .models.loading import check_looks
from .overlays.bodies import TRAIL_TICKS
from .view_state import ViewState, overlays_at_first

if TYPE_CHECKING:
    from .viewer import Viewer

VIDEO_TICKS = 100
VIDEO_WIDTH = 720  # pixels, at most
MOST_VIDEO_FRAMES = 300  # a longer run becomes a time-lapse
SIZE = (1280, 720)
MAX_SIZE = 8192
ZOOMS = (0.5, 4.0)
_WATCHED_TICKS = 30  # before a screenshot: enough for legs to be in stride and blasts in the air
_SHORTEST_FRAME = 1 / 120  # seconds, where nothing waits for the screen's refresh


def view(
    sim: Simulation,
    *,
    ticks: int | None = None,
    screenshot: str | Path | None = None,
    video: str | Path | None = None,
    size: tuple[int, int] | None = None,
    select: int | str | None = None,
    overlays: Sequence[str] = (),
    panels: bool = False,
    zoom: float | None = None,
    ways: Sequence[tuple[str, Any]] = (),
    opener: Callable[[str], Simulation] | None = None,
    home: str = "",
) -> Path | None:
    """Watch a simulation, in a window unless a file is named. Returns the file that was written, if any.

        view(sim, select="zombie", overlays=["reach"], ticks=100, screenshot="zombie.png")

    With no file named and no screen, a short video is written to the working folder.

    Args:
        sim: The simulation, which is stepped as it is watched.
        ticks: How many to run. By default a window runs until it is closed, a video for 100, and a screenshot for none.
        screenshot: A PNG, JPEG or WebP file for a picture of the last tick.
        video: A WebP file for an animation of the ticks.
        size: The width and the height in pixels, up to 8,192 each. By default, 1280 by 720.
        select: The entity to inspect: its id, its name or its type.
        overlays: The names of overlays to switch on, beside those that are on at first, or "all".
        panels: Whether a picture or a video shows the panels too.
        zoom: The scale of the panels and the lines, from 0.5 to 4. By default, as the screen asks.
        ways: Routes to draw, each a label and its points.
        opener: A function that starts the scene or the save that the user switches to, given its name.
        home: A further name to offer in the list of scenes, which `opener` is given.

    Raises:
        InputError: An argument is out of range or names nothing, or a file cannot be written.
        NoOpenGLError: There is nothing to draw with.
    """
    if size and not all(0 < side <= MAX_SIZE for side in size):
        raise InputError(f"a picture is 1 to {MAX_SIZE} pixels each way, not {size[0]} by {size[1]}")
    if ticks is not None and ticks < 0:
        raise InputError(f"ticks must be 0 or more, not {ticks}")
    if zoom is not None and not ZOOMS[0] <= zoom <= ZOOMS[1]:
        raise InputError(f"zoom must be from {ZOOMS[0]:g} to {ZOOMS[1]:g}, not {zoom}")
    screenshot, video = (Path(file) if file else None for file in (screenshot, video))
    check_looks(sim.library)
    check_overlays()
    shown = [*overlays_at_first(), *_overlays_named(overlays)]
    namesake = sim.world.resource(Roster).ids.get(sim.name, 0)  # the mob of a paddock
    if select is None and namesake in sim.world and (panels or not (screenshot or video)):
        select = namesake
    selected = _entity_named(sim, select)
    state = ViewState(selected=selected, overlays=shown, panels=panels, zoom=zoom, ways=ways, opener=opener, home=home)
    state = state.as_recorded(sim)
    if not (screenshot or video):
        if has_screen():
            return _watch(sim, ticks, size, state)
        video = unused_path(sim.name, ".webp")
    state = replace(state, drawer="")  # nobody can press a key in a picture
    if video:
        _check_path(video, [".webp"])
    if screenshot:
        _check_path(screenshot, [".png", ".jpg", ".jpeg", ".webp"])
    if video:
        _film(sim, VIDEO_TICKS if ticks is None else ticks, size or SIZE, video, state)
    if screenshot:
        _photograph(sim, 0 if video else ticks or 0, size or SIZE, screenshot, state)
    return video or screenshot


def _watch(sim: Simulation, ticks: int | None, size: tuple[int, int] | None, state: ViewState) -> None:
    """A window outlasts the scenes that it shows."""
    with Display(size or fitted_to_screen(SIZE, state.zoom), f"mobkit: {sim.name}") as display:
        viewer = _show(sim, display, ticks, state)
        while successor := viewer.files.successor:
            display.retitle(f"mobkit: {successor.name}")
            viewer = _show(successor, display, ticks, viewer.next_state())


def _show(sim: Simulation, display: Display, ticks: int | None, state: ViewState) -> "Viewer":
    with _viewer(sim, display, state) as viewer:
        viewer.thread.last_tick = None if ticks is None else sim.tick + ticks
        viewer.draw()
        viewer.start()
        while display.is_open and not (viewer.thread.finished or viewer.files.successor):
            due = time.perf_counter() + _SHORTEST_FRAME
            viewer.draw()
            time.sleep(max(due - time.perf_counter(), 0))
    return viewer


def _photograph(sim: Simulation, ticks: int, size: tuple[int, int], path: Path, state: ViewState) -> None:
    has_trails = "trails" in state.overlays
    watched = min(ticks, TRAIL_TICKS if has_trails else _WATCHED_TICKS)
    with Display(size, smooth=True) as display:
        if state.panels:
            sim.keep_history()
        sim.step(ticks - watched)
        with _viewer(sim, display, state) as viewer:
            for _ in range(watched):
                sim.step(1)
                if has_trails:
                    viewer.sample()
            _save(viewer.picture(), path)


def _film(sim: Simulation, ticks: int, size: tuple[int, int], path: Path, state: ViewState) -> None:
    scale = min(VIDEO_WIDTH / size[0], 1)
    stride = max(math.ceil(ticks / MOST_VIDEO_FRAMES), 1)
    size = (round(size[0] * scale), max(round(size[1] * scale), 1))
    with Display(size) as display, _viewer(sim, display, state) as viewer:
        if state.panels:
            sim.keep_history()
        frames = [viewer.picture()]
        for done in range(0, ticks, stride):
            sim.step(min(stride, ticks - done))
            frames.append(viewer.picture())
    duration = 1000 // TICKS_PER_SECOND
    _save(frames[0], path, save_all=True, append_images=frames[1:], duration=duration, quality=70, method=0, kmax=0)


def _viewer(sim: Simulation, display: Display, state: ViewState) -> "Viewer":
    # ImGui links to libraries that come with OpenGL, so it loads only once there is a display.
    from .viewer import Viewer

    return Viewer(sim, display, state)


def _overlays_named(names: Sequence[str]) -> list[str]:
    names = [normal_name(name) for given in ([names] if isinstance(names, str) else names) for name in given.split(",")]
    for name in names:
        if name not in all_overlays() and name != "all":
            raise unknown("overlay", name, [*all_overlays(), "all"])
    return list(all_overlays()) if "all" in names else names


def _entity_named(sim: Simulation, wanted: int | str | None) -> int | None:
    """By its name, or else the first of a type, or else by its id."""
    if wanted is None:
        return None
    world, rows = sim.world, sim.world.rows(Kind)
    kinds, firsts = np.unique(world.storage.column(Kind)["name"][rows], return_index=True)
    known = dict(zip(map(symbol_name, kinds), world.storage.ids[rows[firsts]].tolist(), strict=True))
    known |= {normal_name(world.get(entity, Name).text): entity for entity in world.esper.holders.get(Name, ())}
    if (name := normal_name(str(wanted))) in known:
        return known[name]
    if name.isdecimal() and len(name) < 20 and int(name) in world:
        return int(name)
    raise unknown("entity", str(wanted), known)


def _check_path(path: Path, suffixes: list[str]) -> None:
    """Refuse a file that could not be written before the ticks are run, and not after."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


def _save(image: Image.Image, path: Path, **options: object) -> None:
    try:
        image.save(path, None, **options)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
