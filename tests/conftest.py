import json
import signal
import sys
import textwrap
from pathlib import Path

import pytest

from mobkit import Simulation
from mobkit.cli.main import main
from mobkit.components import Health, Position, Velocity

SHARED = Path(__file__).resolve().parents[2] / "shared"

# A shell's background job ignores Ctrl-C, and so would the programs that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

FIRST_HALF = ("cli", "ecs", "systems", "mobs", "render", "examples")

WALKER = """
[mobs.walker]
body = { width = 0.6, height = 1.95 }
attributes = { health = 20, speed = 0.24, follow_range = 32 }
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two fixed halves. What a test declares lasts as long as its process, so who shares one is not left to chance."""
    for item in items:
        folder = item.path.relative_to(Path(__file__).parent).parts[0]
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group("first" if folder in FIRST_HALF else "second"))


class Meadow(Simulation):
    """A simulation with shorthand for what tests ask most."""

    def at(self, entity):
        return tuple(self.world.get(entity, Position))

    def speed(self, entity):
        return tuple(self.world.get(entity, Velocity))

    def health(self, entity):
        return self.world.get(entity, Health).points

    def all(self, kind):
        return [entity for entity in self.world.ids(Position) if self.holds(entity, f"kind == {kind!r}")]

    def until(self, done, limit):
        """Step until something is true, and say how many ticks that took."""
        for tick in range(limit + 1):
            if done():
                return tick
            self.step()
        raise AssertionError(f"it did not happen within {limit} ticks")

    def heard(self, event):
        events = []
        self.on(event, events.append)
        return events


@pytest.fixture(scope="session")
def scene():
    """Makes flat grass from -24 to 24, with feet at y = 0, and whatever else the TOML says."""

    def make(text="", terrain='{ kind = "flat", origin = [-24, -8, -24], size = [48, 48, 48] }', **options):
        return Meadow.from_toml(f"terrain = {terrain}\n{textwrap.dedent(text)}\n{WALKER}", **options)

    return make


@pytest.fixture
def meadow(scene):
    return scene()


@pytest.fixture(scope="session")
def vectors():
    def read(name):
        if not (SHARED / "vectors").is_dir():
            pytest.skip("the reference trajectories are not beside this checkout")
        return json.loads((SHARED / "vectors" / name).read_text())

    return read


@pytest.fixture
def mobkit(monkeypatch, capfd, tmp_path):
    """Runs the command in this process, in a scratch folder. Returns its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mobkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run
