"""The examples and the pages on Python run as they are written, in a folder of their own."""

import os
import re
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


@pytest.mark.parametrize("name", ["compiled_system", "numpy_system", "esper_processor", "sensor", "plain_behaviour"])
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


def test_foragers_eat_bushes_and_do_just_the_same_in_plain_python(tmp_path):
    source = (EXAMPLES / "forage.py").read_text()
    (tmp_path / "forage.py").write_text(source.replace("cooldown=20", "cooldown=20, compiled=False"))
    _, output, errors = python(tmp_path, "-c", FORAGING, EXAMPLES / "forage.toml", EXAMPLES / "forage.py", "forage.py")
    assert output, errors
    compiled, plain = output.splitlines()
    assert compiled == plain and 14 <= int(plain.split()[0]) <= 20  # of 26, for three meals or so each
    assert len(source.splitlines()) <= 42


def test_the_page_on_your_own_game_runs(tmp_path):
    [text] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/own-game.md").read_text(encoding="utf-8"), re.DOTALL)
    code, output, errors = python(tmp_path, "-c", text)
    assert (code, output[:8]) == (0, "lost 3.0"), errors


def test_the_game_can_be_played_with_real_keys(tmp_path):
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1000x700x24 -nolisten tcp"]
    player = Path(__file__).with_name("at_the_game.py")
    result = subprocess.run([*screen, sys.executable, player, tmp_path], capture_output=True, text=True, timeout=600)
    stages = "start walk build dig bitten models hit blast agree respawn"
    assert (result.stdout.split(), result.returncode) == (stages.split(), 0), result.stderr
    assert "glgsg(error)" not in result.stderr


INSTALLED = """
import esper
from mobkit import Column, Phase, Rows, component, system

@component
class Steps:
    taken: int = 0

@system(Phase.LIFE)
def count_steps(rows: Rows, steps: Column[Steps]) -> None:
    for row in rows:
        steps[row].taken += 1

class Chime(esper.Processor):
    def process(self):
        print("chime")
"""
USING_IT = """
from mobkit import Simulation
sim = Simulation.from_toml('mobs.counter.components.Steps = { taken = 5 }')
mob = sim.spawn("counter", at=(0, 0, 0))
sim.step(2)
print(sim.evaluate(mob, "steps.taken"))
sim.save("a.mobkit")
"""
LOADING = """
from mobkit import Simulation
sim = Simulation.load("a.mobkit")
sim.step()
print(sim.evaluate(1, "steps.taken"))
"""


def test_an_installed_package_is_part_of_every_simulation_and_of_its_saves(tmp_path):
    (tmp_path / "pedometer.py").write_text(INSTALLED)
    (about := tmp_path / "pedometer-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: pedometer\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[mobkit.plugins]\npedometer = pedometer\n")
    assert python(tmp_path, "-c", USING_IT)[:2] == (0, "chime\nchime\n7.0\n")
    assert python(tmp_path, "-c", LOADING)[:2] == (0, "chime\n8.0\n")
