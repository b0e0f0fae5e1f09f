"""The example of predators and prey, and the land that it rests on."""

import itertools
import os
import runpy
from pathlib import Path

import numpy as np
import pytest

from mobkit import lab

EXAMPLE = Path(__file__).parents[2] / "examples" / "predators"
IN_FULL = "MOBKIT_DAYS" in os.environ  # as under `make sweep`


def swings(counts):
    """How often a population goes from under two thirds of its mean to over four thirds of it, or back."""
    mean = np.mean(counts)
    return len(list(itertools.groupby(count > mean for count in counts if abs(count - mean) > mean / 3))) - 1


@pytest.mark.sweep
def test_hares_and_lynxes_rise_and_fall_in_turn_and_the_table_can_be_plotted(tmp_path):
    ticks, seeds, least = (18_000, [1, 2, 3, 4], 5) if IN_FULL else (8_000, [1], 3)
    experiment = lab.Experiment(EXAMPLE / "meadow.toml", ticks, seeds, every=200, blocks=["grass_block"])
    experiment.run(experiment.table(tmp_path / "meadow.csv"))
    plotting = runpy.run_path(EXAMPLE / "plot.py")
    runs = plotting["read_runs"](tmp_path / "meadow.csv")
    assert len(runs) == len(seeds)
    for run in runs.values():
        hares, lynxes = run["population.hare"], run["population.lynx"]
        assert min(swings(hares), swings(lynxes)) >= least and min(hares + lynxes) > 0
        assert np.corrcoef(hares[:-5], lynxes[5:])[0, 1] > 0.5  # The lynxes follow, a thousand ticks behind.
    figure = plotting["plot"](runs)
    figure.savefig(tmp_path / "meadow.png")
    assert [len(panel.lines) for panel in figure.axes] == [len(seeds)] * 4


@pytest.mark.parametrize(("regrowth", "share"), [(0, 0), (400, 0.63)])
def test_dirt_under_open_sky_turns_to_grass_at_the_scenes_rate(scene, regrowth, share):
    sim = scene(f"grass_regrowth = {regrowth}")
    sim.spawn("walker", at=(0.5, 0, 0.5))
    sim.fill((-24, -1, -24), (23, -1, 23), "dirt")
    sim.fill((0, 3, -24), (23, 3, 23), "stone")
    sim.step(400)
    assert sim.terrain.count_blocks().get("grass_block", 0) / (24 * 48) == pytest.approx(share, abs=0.05)
    assert {sim.terrain.block((x, -1, 0)) for x in range(24)} == {"dirt"}


def test_snow_lies_as_deep_as_the_scene_says_and_no_deeper(scene):
    sim = scene('weather = "snow"\nsnow_depth = 3', terrain='{ kind = "flat", size = [16, 8, 16] }')
    sim.spawn("walker", at=(0.5, 0, 0.5))
    sim.step(6000)
    depths = {sim.terrain.block((x, 0, z)) for x in range(-8, 8) for z in range(-8, 8)}
    assert depths == {"air", *(f"snow[layers={layers}]" for layers in (1, 2, 3))}
