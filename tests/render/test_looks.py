import numpy as np
import pytest

from mobkit.components import Pose
from mobkit.ecs import symbol
from mobkit.render.backend.display import Display
from mobkit.render.viewer import Viewer


def brightness_beside_a_pillar(sim, shadows):
    """Of the grass to its west, and to its east."""
    with Display((320, 240), shadows=shadows) as display, Viewer(sim, display) as viewer:
        picture = np.asarray(viewer.picture()).astype(int)
        x, y, _ = viewer.camera.project(np.subtract([(-1.5, 0, 0), (2.5, 0, 0)], sim.terrain.origin))
    return [picture[int(v) - 2 : int(v) + 3, int(u) - 2 : int(u) + 3].mean() for u, v in zip(x, y, strict=True)]


@pytest.mark.parametrize(("time", "shaded"), [(2000, 0), (10_000, 1)])
def test_a_pillar_casts_its_shadow_away_from_the_sun_where_shadows_are_on(lawn, time, shaded):
    sim = lawn(at=(0.5, 7, 6.5), look_at=(0.5, 0, 0))
    sim.fill((0, 0, -1), (0, 3, 1), "stone")
    sim.set_time(time)
    cast, plain = brightness_beside_a_pillar(sim, True), brightness_beside_a_pillar(sim, False)
    assert cast[shaded] < 0.8 * cast[1 - shaded]
    assert plain[shaded] > 0.88 * plain[1 - shaded]


def test_what_lies_under_water_shows_through(stage):
    pond = stage(at=(0.5, 5, 3.5), look_at=(0.5, -1, 0.5))
    pond.sim.fill((-3, -2, -3), (3, -1, 3), "water")
    pond.sim.fill((-3, -3, -3), (3, -3, 3), "sand")
    sand = pond.colour_at((0.5, -2, 0.5))
    pond.sim.set_block((0, -3, 0), "obsidian")
    assert (sand - pond.colour_at((0.5, -2, 0.5))).mean() > 40


@pytest.mark.parametrize(("mob", "pose"), [("sheep", "swim"), ("player", "swim"), ("bee", "fly")])
def test_a_mob_on_its_way_through_water_or_air_is_posed_for_it(stage, mob, pose):
    pond = stage()
    pond.sim.fill((-6, -3, -6), (6, -1, 6), "water")
    entity = pond.sim.spawn(mob, at=(-3.5, -0.8 if pose == "swim" else 3, 0.5))
    pond.sim.walk_to(entity, (4.5, 0 if pose == "swim" else 3, 0.5))
    pond.sim.step(10)
    [(look, _)] = pond.viewer.thread.frame.poses.looks
    assert look.pose == pose


@pytest.mark.parametrize(
    ("mob", "pose"), [("frog", "croak"), ("axolotl", "play_dead"), ("warden", "dig"), ("villager", "work")]
)
def test_a_pose_changes_how_a_mob_is_drawn(stage, mob, pose):
    lawn = stage(at=(2, 1.5, 3), look_at=(0.5, 0.8, 0.5))
    entity = lawn.sim.spawn(mob, at=(0.5, 0, 0.5))
    rows, _, _ = lawn.changed_by(lambda: lawn.world.add(entity, Pose(symbol(pose), 100, -20)))
    assert len(rows) > 20
