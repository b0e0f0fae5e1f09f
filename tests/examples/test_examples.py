"""The examples and the pages on Python run as they are written, in a folder of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"


def python(folder, *arguments, **variables):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize(
    "name",
    [
        "compiled_system",
        "numpy_system",
        "esper_processor",
        "sensor",
        "plain_behaviour",
        "woodcutters",
        "blinker",
        "trap",
    ],
)
def test_an_example_prints_what_it_ends_with(name, tmp_path):
    path = EXAMPLES / f"{name}.py"
    expected = [line.removeprefix("# ") for line in path.read_text().rpartition("\n\n")[2].splitlines()]
    code, output, errors = python(tmp_path, path)
    assert (code, output.splitlines()) == (0, expected), errors


FORAGING = """
import sys
from mobkit import Simulation
from mobkit.app import load_plugin

for plugin in sys.argv[2:]:
    systems = load_plugin(plugin)
    sim = Simulation.from_scene(sys.argv[1])
    for system in systems:
        sim.add_system(system)
    sim.step(400)
    print(sim.terrain.count_blocks()["sweet_berry_bush"], sim.state_hash())
"""


@pytest.mark.slow
def test_foragers_eat_bushes_and_do_just_the_same_in_plain_python(tmp_path):
    source = (EXAMPLES / "forage.py").read_text()
    (tmp_path / "forage.py").write_text(source.replace("cooldown=20", "cooldown=20, compiled=False"))
    _, output, errors = python(tmp_path, "-c", FORAGING, EXAMPLES / "forage.toml", EXAMPLES / "forage.py", "forage.py")
    assert output, errors
    compiled, plain = output.splitlines()
    assert compiled == plain and 14 <= int(plain.split()[0]) <= 20  # of 26, for three meals or so each
    assert len(source.splitlines()) <= 42


def test_the_page_on_your_own_game_runs(tmp_path):
    text, _ = re.findall(r"```python\n(.*?)```", (ROOT / "docs/own-game.md").read_text(encoding="utf-8"), re.DOTALL)
    code, output, errors = python(tmp_path, "-c", text)
    assert (code, output[:8]) == (0, "lost 3.0"), errors


@pytest.mark.slow
def test_the_game_can_be_played_with_real_keys(tmp_path):
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1000x700x24 -nolisten tcp"]
    player = Path(__file__).with_name("at_the_game.py")
    result = subprocess.run([*screen, sys.executable, player, tmp_path], capture_output=True, text=True, timeout=600)
    stages = "start walk build dig bitten models hit blast agree respawn"
    assert (result.stdout.split(), result.returncode) == (stages.split(), 0), result.stderr
    assert "glgsg(error)" not in result.stderr


USING_THEM = """
from esper_processor import Script
from mobkit import Simulation
sim = Simulation.from_toml('mobs.glutton.components.Hunger = { rate = 0.25 }')
mob = sim.spawn("glutton", at=(0, 0, 0))
sim.world.add(mob, Script(["one", "two", "three"]))
sim.step(2)
print(sim.evaluate(mob, "hunger.level"))
sim.save("a.mobkit")
"""
LOADING = """
from mobkit import Simulation
sim = Simulation.load("a.mobkit")
sim.step()
print(sim.evaluate(1, "hunger.level"))
"""


def test_an_installed_package_is_part_of_every_simulation_and_of_its_saves(tmp_path):
    for name in ("forage.py", "esper_processor.py"):
        shutil.copy(EXAMPLES / name, tmp_path)
    (about := tmp_path / "extras-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: extras\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[mobkit.plugins]\nhunger = forage\nspeech = esper_processor\n")
    assert python(tmp_path, "-c", USING_THEM)[:2] == (0, "1: one\n1: two\n0.5\n")
    assert python(tmp_path, "-c", LOADING)[:2] == (0, "1: three\n0.25\n")


LEAVING_A_TRAIL = """
import numpy as np
from mobkit import Simulation
from mobkit.components import Position
from trails import Trail, begin_trails, extend_trails

sim = Simulation.from_toml("mobs.walker = {}")
sim.add_system(begin_trails)
sim.add_system(extend_trails)
mob = sim.spawn("walker", at=(0.5, 0, 0.5))
sim.walk_to(mob, (25.5, 0, 9.5))
walked = []
for _ in range(120):
    sim.step()
    here = sim.world.get(mob, Position)
    walked.append((here.x, here.y, here.z))
assert walked[-1][0] > walked[-100][0] + 3
np.testing.assert_array_equal(sim.world.get(mob, Trail).points.reshape(-1, 3), walked[::-1][:100])
"""


def test_a_trail_is_the_last_hundred_places_with_the_newest_first(tmp_path):
    shutil.copy(EXAMPLES / "trails.py", tmp_path)
    code, _, errors = python(tmp_path, "-c", LEAVING_A_TRAIL)
    assert code == 0, errors
    assert len((EXAMPLES / "trails.py").read_text().splitlines()) <= 45


def test_the_trails_plugin_draws_gold_lines(tmp_path):
    from PIL import Image

    (tmp_path / "pen.toml").write_text("""
        camera = { at = [0, 12, 14], look_at = [0, 0, 0] }
        mobs.rover.goals = [{ do = "stroll", interval = 0, radius = 4 }]
        spawn = [{ mob = "rover", count = 4, at = [0, 0, 0] }]""")

    def gold_pixels(*options):
        command = ["view", "pen.toml", "--ticks", 60, "--size", "640x360", "--screenshot", "shot.png", *options]
        code, _, errors = python(tmp_path, "-m", "mobkit", *command)
        assert code == 0, errors
        with Image.open(tmp_path / "shot.png") as shot:
            colours = shot.convert("RGB").getcolors(640 * 360)
        return sum(count for count, (red, green, blue) in colours if red > 220 and green > 150 and blue < 120)

    assert gold_pixels("--plugin", EXAMPLES / "trails.py") > gold_pixels() + 200
