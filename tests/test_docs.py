"""The examples in the README and the manual run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from mobkit import Simulation

ROOT = Path(__file__).resolve().parents[1]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", ["README.md", "docs/scenes.md", "docs/physics.md"])
def test_a_toml_example_is_a_scene_whose_mobs_can_be_spawned(page):
    for text in examples(page, "toml"):
        sim = Simulation.from_toml(text)
        entities = [sim.spawn(name, at=(5, 9, 5)) for name in re.findall(r"\[mobs\.(\w+)\]", text)]
        sim.step(5)
        assert entities and all(sim.holds(entity, "position.y < 9") for entity in entities)


@pytest.mark.parametrize(("page", "output"), [("README.md", "6.99"), ("docs/python.md", "")])
def test_a_python_example_runs(page, output, tmp_path):
    (tmp_path / "scene.toml").write_text(examples("README.md", "toml")[0])
    for text in examples(page, "python"):
        (tmp_path / "example.py").write_text(text)
        assert subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True).startswith(output)


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([\w./-]+)", page.read_text(encoding="utf-8"))]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
