"""The three ways to watch: in a window, as a picture, and as an animation."""

import itertools
import math
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from ..app import Simulation
from ..components import TICKS_PER_SECOND
from ..ecs import InputError
from .display import Display, has_screen

if TYPE_CHECKING:
    from .viewer import Viewer

VIDEO_TICKS = 100
VIDEO_WIDTH = 720  # pixels, at most
MOST_VIDEO_FRAMES = 300  # a longer run becomes a time-lapse
MAX_SIZE = 8192
_WATCHED_TICKS = 30  # before a screenshot: enough for legs to be in stride and blasts in the air
_SHORTEST_FRAME = 1 / 120  # seconds, where nothing waits for the screen's refresh


def view(
    sim: Simulation,
    *,
    ticks: int | None = None,
    screenshot: Path | None = None,
    video: Path | None = None,
    size: tuple[int, int] = (1280, 720),
) -> Path | None:
    """Watch a simulation, in a window unless a file is named. Returns the file that was written, if any.

    A window runs until it is closed, or for `ticks`. A `screenshot` is taken after `ticks`, and a `video` is an
    animated WebP of them. With no file named and no screen, a short video is written to the working folder.
    """
    if not all(0 < side <= MAX_SIZE for side in size):
        raise InputError(f"a picture is 1 to {MAX_SIZE} pixels each way, not {size[0]} by {size[1]}")
    if ticks is not None and ticks < 0:
        raise InputError(f"ticks must be 0 or more, not {ticks}")
    if not (screenshot or video):
        if has_screen():
            return _watch(sim, ticks, size)
        video = _unused_path(sim.name)
    if video:
        _check_path(video, [".webp"])
    if screenshot:
        _check_path(screenshot, [".png", ".jpg", ".jpeg", ".webp"])
    if video:
        _film(sim, VIDEO_TICKS if ticks is None else ticks, size, video)
    if screenshot:
        _photograph(sim, 0 if video else ticks or 0, size, screenshot)
    return video or screenshot


def _watch(sim: Simulation, ticks: int | None, size: tuple[int, int]) -> None:
    with Display(size, f"mobkit: {sim.name}") as display, _viewer(sim, display) as viewer:
        viewer.ticker.last_tick = None if ticks is None else sim.tick + ticks
        viewer.draw()
        viewer.ticker.start()
        while display.is_open and not viewer.ticker.finished:
            due = time.perf_counter() + _SHORTEST_FRAME
            viewer.draw()
            time.sleep(max(due - time.perf_counter(), 0))


def _photograph(sim: Simulation, ticks: int, size: tuple[int, int], path: Path) -> None:
    watched = min(ticks, _WATCHED_TICKS)
    with Display(size, smooth=True) as display:
        sim.step(ticks - watched)
        with _viewer(sim, display) as viewer:
            sim.step(watched)
            _save(viewer.picture(), path)


def _film(sim: Simulation, ticks: int, size: tuple[int, int], path: Path) -> None:
    scale = min(VIDEO_WIDTH / size[0], 1)
    stride = max(math.ceil(ticks / MOST_VIDEO_FRAMES), 1)
    size = (round(size[0] * scale), max(round(size[1] * scale), 1))
    with Display(size) as display, _viewer(sim, display) as viewer:
        frames = [viewer.picture()]
        for done in range(0, ticks, stride):
            sim.step(min(stride, ticks - done))
            frames.append(viewer.picture())
    duration = 1000 // TICKS_PER_SECOND
    _save(frames[0], path, save_all=True, append_images=frames[1:], duration=duration, quality=70, method=0, kmax=0)


def _viewer(sim: Simulation, display: Display) -> "Viewer":
    # ImGui links to libraries that come with OpenGL, so it loads only once there is a display.
    from .viewer import Viewer

    return Viewer(sim, display)


def _unused_path(name: str) -> Path:
    stem = "mobkit-" + re.sub(r"[^\w.-]+", "_", name)[:100]
    paths = (Path(f"{stem}-{number}.webp" if number > 1 else f"{stem}.webp") for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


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
