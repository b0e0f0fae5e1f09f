"""The engine runs without its add-ons, and the names that they had in the core still lead to them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mobkit

ROOT = Path(mobkit.__file__).parent
# The mobs of the zoo that each add-on serves.
MOBS = {"architect": ["architect"], "beta": [], "vibrations": ["warden", "group_warden"], "villagers": ["villager"]}

PROGRAM = """
import re, subprocess, sys
from pathlib import Path
import mobkit
from mobkit import Simulation
from mobkit.components import Goals

root = Path(mobkit.__file__).parent
assert root.parent == Path.cwd()
zoo = (root / "data/scenes/zoo.toml").read_text()
Path("zoo.toml").write_text(re.sub(f'.*mob = "({"|".join(sys.argv[1:])})".*', "", zoo))
sim = Simulation.from_scene("zoo.toml")
sim.step(40)
sim.save("zoo.mobkit")
loaded = Simulation.load("zoo.mobkit")
sim.step(20), loaded.step(20)
assert sim.state_hash() == loaded.state_hash()
assert len(sim.world.ids(Goals)) > 40 and sim.beliefs() == []
assert sum(bool(sim.explain(mob).running) for mob in sim.world.ids(Goals)) > 10

from mobkit.cli.main import main
for command in ("check zoo.toml", "list reference", "list mobs", "explain zoo.toml --entity 1"):
    sys.argv = ["mobkit", *command.split()]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, command
print("loaded:", *sorted({name.split(".")[2] for name in sys.modules if name.startswith("mobkit.addons.")}))
"""


def python(program, *arguments, folder=ROOT.parent):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_addon_is_tried_here():
    assert {path.parent.name for path in ROOT.glob("addons/*/__init__.py")} == set(MOBS)


@pytest.mark.slow
@pytest.mark.parametrize("gone", ["addons", *MOBS])
def test_the_other_mobs_run_with_an_addon_deleted_or_with_the_whole_folder(gone, tmp_path):
    left = [name for name in MOBS if gone not in (name, "addons")]
    mobs = [mob for name in MOBS.keys() - left for mob in MOBS[name]]
    leave_out = shutil.ignore_patterns(gone, ".*", "tests", "docs", "build", "site")
    shutil.copytree(ROOT, tmp_path / "mobkit", ignore=leave_out)
    assert python(PROGRAM, *mobs, folder=tmp_path).splitlines()[-1].split() == ["loaded:", *left]


@pytest.mark.parametrize(
    "old, name, module",
    [
        ("app.digging", "report_digging", "report"),
        ("components.digging", "BreakEnded", "components"),
        ("components", "Digger", "components"),
        ("systems.digging.excavator", "Excavator", "excavator"),
        ("systems.digging.mining", "mine", "mining"),
    ],
)
def test_a_released_import_gives_the_same_object_even_as_a_first_line(old, name, module):
    new = f"mobkit.addons.architect.digging.{module}"
    python(f"from mobkit.{old} import {name} as old\nfrom {new} import {name} as new\nassert old is new")


def test_a_name_that_never_was_a_component_is_still_an_error():
    with pytest.raises(ImportError, match="Diggr"):
        from mobkit.components import Diggr  # noqa: F401
