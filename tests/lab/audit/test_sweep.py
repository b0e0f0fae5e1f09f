"""The audit's sweep: every world of `worlds.py`, for each seed in MOBKIT_AUDIT_SEEDS. Any incident fails it."""

import os
import runpy
import tomllib
from pathlib import Path

import pytest

from mobkit.lab.experiments import parse_seeds
from mobkit.mobs import Library

WORLDS = runpy.run_path(str(Path(__file__).with_name("worlds.py")))
SEEDS = os.environ.get("MOBKIT_AUDIT_SEEDS")
MOB_TICKS_PER_SEED = 20_000_000  # at least, so ten seeds make 200 million
HALVES = [pytest.param(half, marks=pytest.mark.xdist_group(group)) for half, group in enumerate(("first", "second"))]


def assert_no_incident(jobs, **size):
    """Returns the number of mob-ticks."""
    lines, mob_ticks = [], 0
    for name, seed in jobs:
        found = WORLDS["audit_world"](name, seed, **size)
        mob_ticks += found.mob_ticks
        lines += [f"{name}, {incident}" for incident in found.incidents]
    print(f"{len(lines)} incidents in {mob_ticks:,} mob-ticks")
    if lines:
        pytest.fail("\n".join([*lines, "Run one world with: python tests/lab/audit/worlds.py NAME SEED"]), False)
    return mob_ticks


@pytest.mark.sweep
@pytest.mark.parametrize("half", HALVES)
def test_no_mob_is_silly(half):
    if not SEEDS:
        assert assert_no_incident([(("pens", "villages")[half], 1)], plots=1, ticks=1500) > 20_000
        return
    names = [name for name in WORLDS["NAMES"] if name not in WORLDS["BUILDS"]]
    jobs = [
        (name, seed) for seed in parse_seeds(SEEDS) for number, name in enumerate(names) if (number + seed) % 2 == half
    ]
    mob_ticks, seeds = assert_no_incident(jobs), len(parse_seeds(SEEDS))
    assert mob_ticks >= seeds // 2 * MOB_TICKS_PER_SEED


@pytest.mark.sweep
@pytest.mark.parametrize("half", HALVES)
def test_no_mob_is_silly_in_a_real_build(half):
    if not WORLDS["SAMPLES"].is_dir():
        pytest.skip("the sample builds are not beside this checkout")
    if not SEEDS:
        assert assert_no_incident([(("smallhouse1.schem", "viking-house1.schematic")[half], 1)], ticks=600) > 15_000
        return
    builds = list(enumerate(WORLDS["BUILDS"]))
    assert assert_no_incident([(name, s) for s in parse_seeds(SEEDS) for n, name in builds if (n + s) % 2 == half])


def test_the_generated_worlds_hold_every_shipped_mob():
    texts = [WORLDS["scene_text"](name, seed) for name in WORLDS["GENERATORS"] for seed in (1, 2)]
    spawned = {entry["mob"] for text in texts for entry in tomllib.loads(text)["spawn"] if entry.get("count", 1)}
    library, files = Library(), (Path(__file__).parents[3] / "data" / "mobs").glob("*.toml")
    assert {file.stem for file in files if library.definition(file.stem).is_mob} - spawned == {"player"}
