import pytest

from mobkit import lab

MEADOW = """
ticks = {ticks}
terrain = {{ kind = "flat", origin = [-6, -2, -5], size = [16, 10, 12] }}
mobs.walker = {{ attributes = {{ speed = 0.24, follow_range = 32 }} }}
spawn = [{{ mob = "walker", name = "scout", at = [0.5, 0, 0.5], on_ground = true }}]
"""

UNLUCKY = """
import os, time
from mobkit import Phase, World, system

print("loading")

@system(Phase.LIFE)
def mishap(world: World) -> None:
    exec({lines!r}.get(world.clock.seed, ""))
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a scenario on a small meadow with one walker, in the folder `trials` of the working folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trials").mkdir()

    def write(text, name="meadow", ticks=40):
        path = tmp_path / "trials" / f"{name}.toml"
        path.write_text(MEADOW.format(ticks=ticks) + text)
        return path

    return write


@pytest.fixture
def unlucky(tmp_path):
    """Write a plugin that prints as it loads, and on each tick runs the line of Python given for the seed."""

    def unlucky(lines):
        (tmp_path / "unlucky.py").write_text(UNLUCKY.format(lines=lines))
        return tmp_path / "unlucky.py"

    return unlucky


@pytest.fixture
def judge(write):
    """The tick and the reason of each failure of some checks on the walker. Every rotation must agree."""

    def judge(*checks, events=(), ticks=40):
        def tables(entries):
            about = ("" if "every =" in e or "entity =" in e else 'entity = "scout", ' for e in entries)
            return ", ".join(f"{{ {who}{entry} }}" for who, entry in zip(about, entries, strict=True))

        listed = ", ".join(f"{{ {event} }}" for event in events)
        [scenario] = lab.load_scenarios(write(f"check = [{tables(checks)}]\nevent = [{listed}]", ticks=ticks))
        first, *others = ([(f.tick, f.reason) for f in lab.Trial(scenario, r).finish()] for r in (0, 90, 180, 270))
        assert others == [first] * 3
        return first

    return judge
