import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mobkit import InputError, Simulation
from mobkit.components import Goals
from mobkit.mobs.overlays.registry import all_overlays
from mobkit.render import view
from mobkit.render.backend.display import InputState
from mobkit.schema.toml import DATA

SCENES = sorted(path.stem for path in (DATA / "scenes").glob("*.toml"))
SMALL = (160, 90)
FALLING_PIG = """
[mobs.piglet]
model = "pig"
body = { width = 0.9, height = 0.9 }

[[spawn]]
mob = "piglet"
at = [0.5, 2, 0.5]
"""


@pytest.fixture
def xvfb():
    """The name of a display of the test's own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def run_python(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | variables
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("scene", SCENES)
def test_watching_never_changes_a_run(watch, scene):
    ticks = 20
    unwatched, watched = Simulation.from_scene(scene), Simulation.from_scene(scene)
    unwatched.step(ticks)
    minds = watched.world.ids(Goals)

    viewer = watch(watched, SMALL, panels=True, overlays=list(all_overlays()))
    viewer.controls.drawer, viewer.panels.inspector.toggled = "profiler", {"sensors", "components"}
    watched.keep_history()
    for entity in itertools.islice(itertools.cycle(minds[:: len(minds) // 10 + 1] or [None]), ticks - 4):
        viewer.thread.select(entity)
        viewer.thread.step()
        viewer.update(InputState())
    viewer.thread.last_tick, viewer.thread.paused = ticks, False
    viewer.start()
    while not (viewer.thread.finished or viewer.thread.error):
        viewer.draw()
    assert viewer.thread.read(watched.state_hash).result(60) == unwatched.state_hash()
    assert watched.history.inputs() == [] and not viewer.thread.notices


def test_a_screenshot_is_taken_after_the_ticks(lawn, tmp_path):
    sim, path = lawn(), tmp_path / "lawn.png"
    assert view(sim, ticks=45, screenshot=path, size=(200, 100)) == path
    with Image.open(path) as image:
        assert (image.size, image.mode, sim.tick) == ((200, 100), "RGB", 45)
        assert np.asarray(image)[-10:].mean((0, 1)).argmax() == 1
    unwatched = lawn()
    for each in (sim, unwatched):
        each.step(50 - each.tick)
    assert sim.state_hash() == unwatched.state_hash()


def test_a_video_shows_things_move(lawn, tmp_path):
    path = tmp_path / "fall.webp"
    view(lawn(FALLING_PIG), ticks=8, video=path, size=SMALL)
    heights = []
    with Image.open(path) as video:
        for number in (0, video.n_frames - 1):
            video.seek(number)
            red, green, _ = np.moveaxis(np.asarray(video.convert("RGB")).astype(int), 2, 0)
            heights.append(np.nonzero(red > green + 30)[0].mean())
    assert heights[1] > heights[0] + 20


def test_with_no_display_an_animation_is_written_and_nothing_is_overwritten(lawn, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.chdir(tmp_path)
    sim = lawn(FALLING_PIG)
    taken = Path(f"mobkit-{sim.name}.webp")
    taken.write_text("mine")
    path = view(sim, size=SMALL)
    assert path == Path(f"mobkit-{sim.name}-2.webp") and taken.read_text() == "mine"
    with Image.open(path) as video:
        assert video.n_frames > 5 and sim.tick == 100


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"screenshot": Path("nowhere/a.png")}, "there is no folder nowhere"),
        ({"video": Path("a.mp4")}, "must end in .webp"),
        ({"screenshot": Path("a.png"), "size": (0, 10)}, "1 to 8192 pixels"),
        ({"screenshot": Path("a.png"), "ticks": -1}, "0 or more"),
        ({"screenshot": Path("a.png"), "overlays": ["Trail"]}, "did you mean 'trails'"),
        ({"screenshot": Path("a.png"), "select": "nobody"}, "unknown entity"),
        ({"screenshot": Path("a.png"), "zoom": float("nan")}, "zoom must be"),
    ],
)
def test_bad_options_are_refused_before_any_tick(lawn, options, complaint):
    sim = lawn()
    with pytest.raises(InputError, match=complaint):
        view(sim, **{"ticks": 5} | options)
    assert sim.tick == 0


def test_with_no_opengl_the_error_says_what_to_install(tmp_path):
    program = (
        "import sys, mobkit, mobkit.render as render\n"
        "try: render.view(mobkit.Simulation.from_toml(''))\n"
        "except render.NoOpenGLError as error: print(error)"
    )
    result = run_python("-c", program, __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path))
    assert "apt install libgl1 libegl1" in result.stdout
    assert result.stderr == ""


def test_real_keys_and_clicks_work_in_a_real_window(xvfb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_python(str(Path(__file__).with_name("at_the_keyboard.py")), DISPLAY=xvfb)
    assert [line for line in result.stderr.splitlines() if not line.startswith("Xlib:  extension")] == []
    assert result.returncode == 0
    done = "pause step click hit speed move zoom overlay drag order rewind search spawn build walk hold record resize"
    assert result.stdout.split() == [*done.split(), "load", "ticks"]
