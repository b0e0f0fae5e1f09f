import itertools
import subprocess
import sys

import pytest

from mobkit import Simulation
from mobkit.cli.main import main
from mobkit.ecs.snapshot.archive import Archive
from mobkit.ecs.snapshot.compression import Pool
from mobkit.ecs.snapshot.migration import dtype_of

FARM = """
seed = 5
time = "midnight"
terrain = { kind = "flat", origin = [-16, -8, -16], size = [32, 24, 32] }
fill = [{ from = [0, 0, -4], to = [0, 0, 4], block = "oak_fence" }, { from = [9, 0, 9], block = "red_bed[part=head]" }]
spawn = [
  { mob = "zombie", name = "scout", at = [-6.5, 0, 0.5] },
  { mob = "player", name = "alex", at = [6.5, 0, 0.5], effects = { resistance = 5 } },
  { mob = "villager", name = "elder", at = [11.5, 0, 11.5] },
  { mob = "sheep", count = 6 },
]
"""


@pytest.fixture(scope="session")
def farm():
    """Makes a small world with goals, a brain, routes and a claimed bed."""
    return lambda **options: Simulation.from_toml(FARM, **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "world.mobkit"


@pytest.fixture
def mobkit(monkeypatch, capsys):
    """Runs the command in this process. Returns its exit code and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mobkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def elsewhere():
    """The same in a new process, which knows nothing that this one has declared."""

    def run(*arguments):
        done = subprocess.run([sys.executable, "-m", "mobkit", *map(str, arguments)], capture_output=True, text=True)
        return done.returncode, done.stdout if done.returncode == 0 else done.stdout + done.stderr

    return run


class Forgery:
    """A save, opened for editing. What it writes has a good checksum."""

    def __init__(self, path, to):
        self.archive, self.to = Archive.read(path), to
        self.document = self.archive.document
        self.state = self.document["state"]
        self.values = self.state["values"]

    def get(self, key):
        entry = self.state["arrays"][key]
        return self.archive.array(entry, dtype_of(entry["fields"]) if "fields" in entry else entry["type"]).unpack()

    def put(self, key, array):
        self.state["arrays"][key] |= self.archive.refer_to(Pool().pack(array))

    def load(self):
        self.archive.write(self.to)
        return Simulation.load(self.to)


@pytest.fixture
def forge(tmp_path):
    numbers = itertools.count()
    return lambda path: Forgery(path, tmp_path / f"forged-{next(numbers)}.mobkit")
