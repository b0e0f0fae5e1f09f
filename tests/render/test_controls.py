import math
import threading
import time

import numpy as np
import pytest

from mobkit import Phase, World, system
from mobkit.components import Health, Position
from mobkit.render.input.aiming import Ray, aim_at_blocks


def test_a_click_selects_the_nearest_mob_and_a_click_on_nothing_lets_go(stage):
    lawn = stage(at=(0.5, 1, 5.5), look_at=(0.5, 1, 0.5))
    _, near = (lawn.sim.spawn("dummy", at=(0.5, 0, z)) for z in (-2.5, 0.5))
    lawn.look()
    lawn.press("mouse1", lawn.pixel_of((0.5, 1, 0.5)))
    assert lawn.viewer.thread.selected == near
    lawn.press("mouse1", (10, 10))
    assert lawn.viewer.thread.selected is None


@pytest.mark.parametrize("distance", [5.5, 20.5], ids=["inside the terrain", "outside it"])
def test_a_click_selects_only_the_part_of_a_mob_that_no_block_hides(stage, distance):
    lawn = stage(at=(0.5, 1, distance), look_at=(0.5, 1, 0.5))
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.sim.set_block((0, 0, 2), "stone")
    lawn.look()
    lawn.press("mouse1", lawn.pixel_of((0.5, 1.5, 0.5)))
    assert lawn.viewer.thread.selected == dummy
    lawn.press("mouse1", lawn.pixel_of((0.5, 0.5, 0.5)))
    assert lawn.viewer.thread.selected is None


def test_a_selected_mob_that_is_removed_is_forgotten(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.viewer.thread.select(dummy)
    lawn.sim.remove(dummy)
    for key in "fvhxn":
        lawn.press(key)
    assert lawn.viewer.sampler.sample.report is None and not lawn.said


def test_keys_hit_the_selected_mob_and_skip_time(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.viewer.thread.select(dummy)
    for key in "htn":
        lawn.press(key)
    assert lawn.world.get(dummy, Health).points == 18
    assert lawn.sim.environment.time == 9001


def test_a_drag_orbits_the_focus_or_turns_the_eye_and_selects_nothing(stage):
    lawn = stage()
    viewer, camera = lawn.viewer, lawn.viewer.camera
    lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.look()
    eye, focus = camera.eye, camera.focus
    lawn.drag((60, 120), (160, 120))
    assert camera.focus == pytest.approx(focus) and camera.eye != pytest.approx(eye, abs=1)
    assert viewer.thread.selected is None
    eye = camera.eye
    lawn.press("c")
    lawn.drag((60, 120), (160, 120))
    assert camera.eye == pytest.approx(eye) and camera.focus != pytest.approx(focus, abs=1)


def test_the_camera_follows_a_mob(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(9.5, 0, -6.5))
    lawn.viewer.thread.select(dummy)
    lawn.press("f")
    middle = np.subtract([*lawn.world.get(dummy, Position)], lawn.sim.terrain.origin) + (0, 0.9, 0)
    lawn.until(lambda: np.linalg.norm(lawn.viewer.camera.focus - middle) < 0.1)
    assert lawn.pixel_of((9.5, 0.9, -6.5)) == pytest.approx((160, 120), abs=6)


def test_ticks_and_actions_run_off_the_render_thread(stage):
    lawn, threads = stage(), set()

    @system(Phase.LIFE)
    def note_thread(world: World) -> None:
        threads.add(threading.current_thread())

    lawn.sim.add_system(note_thread)
    lawn.viewer.thread.start()
    lawn.until(lambda: lawn.viewer.thread.frame.tick >= 2)
    thread, ticking = lawn.viewer.thread.read(lambda: (threading.current_thread(), lawn.world.ticking)).result(30)
    assert threads == {thread} != {threading.current_thread()}
    assert not ticking


def test_ticks_never_outrun_the_speed(stage):
    thread = stage().viewer.thread
    thread.change_speed(1)
    thread.last_tick, start = 21, time.perf_counter()
    thread.start()
    while not thread.finished:
        time.sleep(0.01)
    assert time.perf_counter() - start >= 20 / 40 - 0.01


def test_dragging_the_selected_mob_moves_it_and_its_hunter_changes_its_mind(stage):
    lawn = stage(time="midnight", at=(0.5, 20, 20.5), look_at=(0.5, 0, 0.5), size=(640, 480))
    zombie, near, far = (
        lawn.sim.spawn(mob, at=(x, 0, 0.5)) for mob, x in (("zombie", -9), ("player", -5), ("player", 9))
    )
    lawn.sim.set(zombie, "Attributes", speed=0.0, follow_range=8.0)
    lawn.run(60)
    assert lawn.sim.explain(zombie).target == near
    eye = lawn.viewer.camera.eye
    for player, place in ((near, (8.5, 0, 6.5)), (far, (-6.5, 0, 3.5))):
        middle = np.add(lawn.at(player), (0, 0.9, 0))
        lawn.click(middle)
        lawn.drag(lawn.pixel_of(middle), lawn.pixel_of(place))
        assert lawn.at(player) == pytest.approx(place, abs=0.21)
    lawn.run(60)
    assert lawn.sim.explain(zombie).target == far
    assert lawn.viewer.camera.eye == pytest.approx(eye)


def test_a_right_click_sends_the_selected_mob_there(stage):
    lawn = stage(at=(0.5, 9, 9.5), look_at=(0.5, 0, 0.5))
    lawn.sim.set_block((3, 0, 2), "stone")
    dummy = lawn.sim.spawn("dummy", at=(-2.5, 0, 0.5))
    lawn.click((-2.5, 1, 0.5))
    lawn.click((3.5, 1, 2.5), "mouse3")
    lawn.sim.step(100)
    assert lawn.at(dummy) == pytest.approx((3.5, 1, 2.5), abs=0.4)


def test_through_a_mobs_eyes_one_sees_what_it_faces_and_not_the_mob(stage):
    lawn = stage()
    lawn.sim.fill((-6, 0, -3), (-6, 5, 3), "gold_block")
    zombie = lawn.sim.spawn("zombie", at=(0.5, 0, 0.5), yaw=90, equipment={"main_hand": "iron_sword"})
    lawn.click((0.5, 1, 0.5))
    lawn.press("v")
    lawn.until(lambda: abs(math.remainder(lawn.viewer.camera.yaw - 90, 360)) < 1)
    assert lawn.viewer.camera.eye + lawn.sim.terrain.origin == pytest.approx((0.5, 1.74, 0.5), abs=0.1)
    red, green, blue = lawn.look()[100:140, 140:180].mean((0, 1))
    assert red > green > blue + 40
    lawn.press("escape")
    assert lawn.viewer.thread.selected == zombie and lawn.viewer.controls.inside is None


def test_a_ray_meets_the_block_that_a_fine_march_does(lawn):
    terrain, random = (sim := lawn()).terrain, np.random.default_rng(1)
    for cell in random.integers((-8, 0, -8), (8, 8, 8), (150, 3)).tolist():
        sim.set_block(cell, "stone")
    blocks = terrain.read(terrain.origin, np.add(terrain.origin, terrain.size)) != 0
    for start, toward in zip(
        random.uniform((-20, 13, -20), (52, 40, 52), (60, 3)), random.uniform(6, 12, (60, 3)), strict=True
    ):
        way = (toward - start) / np.linalg.norm(toward - start)
        cells = np.floor(start + np.arange(0, 120, 0.002)[:, None] * way).astype(int)
        cells = cells[((cells >= 0) & (cells < blocks.shape)).all(1)]
        met, aim = cells[blocks[*cells.T]], aim_at_blocks(terrain, Ray(start, way))
        assert (aim and list(aim.cell)) == ((met[0] + terrain.origin).tolist() if len(met) else None)
        assert aim is None or (aim.point % 1 == 0).any()
        assert aim is None or abs(np.subtract(aim.beside, aim.cell)).sum() == 1
