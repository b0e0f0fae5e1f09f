import threading
import time

import numpy as np
import pytest

from mobkit import Phase, World, system
from mobkit.components import Health, Position
from mobkit.render.display import Input

ZOMBIE = '[[spawn]]\nmob = "zombie"\nat = [0.5, 0, 0.5]\n[[spawn]]\nmob = "player"\nat = [-8.5, 0, 0.5]\n'


def press(viewer, button, pointer=None):
    viewer.draw(Input(pointer))
    viewer.draw(Input(pointer, [(button, True), (button, False)]))


def drag(viewer, start, end):
    viewer.draw(Input(start, [("mouse1", True)]))
    viewer.draw(Input(end, [("mouse1", False)]))


def draw_until(viewer, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        viewer.draw()


def test_a_click_selects_the_nearest_mob_and_a_click_on_nothing_lets_go(stage):
    lawn = stage(at=(0.5, 1, 5.5), look_at=(0.5, 1, 0.5))
    _, near = (lawn.sim.spawn("dummy", at=(0.5, 0, z)) for z in (-2.5, 0.5))
    lawn.look()
    press(lawn.viewer, "mouse1", lawn.pixel_of((0.5, 1, 0.5)))
    assert lawn.viewer.ticker.selected == near
    press(lawn.viewer, "mouse1", (10, 10))
    assert lawn.viewer.ticker.selected is None


@pytest.mark.parametrize("distance", [5.5, 20.5], ids=["inside the terrain", "outside it"])
def test_a_click_selects_only_the_part_of_a_mob_that_no_block_hides(stage, distance):
    lawn = stage(at=(0.5, 1, distance), look_at=(0.5, 1, 0.5))
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.sim.set_block((0, 0, 2), "stone")
    lawn.look()
    press(lawn.viewer, "mouse1", lawn.pixel_of((0.5, 1.5, 0.5)))
    assert lawn.viewer.ticker.selected == dummy
    press(lawn.viewer, "mouse1", lawn.pixel_of((0.5, 0.5, 0.5)))
    assert lawn.viewer.ticker.selected is None


def test_the_inspector_shows_goals_with_reasons_and_the_path_is_drawn(stage):
    lawn = stage(ZOMBIE, time="midnight", at=(-4, 5, 9), look_at=(-4, 0, 0), size=(900, 500))
    zombie = lawn.world.ids(Health)[0]
    for _ in range(100):
        lawn.sim.step(1)
        if lawn.sim.explain(zombie).target and lawn.sim.route(zombie).status == "moving":
            break
    *_, colours = lawn.changed_by(lambda: lawn.viewer.ticker.select(zombie))
    assert ((colours[:, 0] > 200) & (colours[:, 2] < 60)).sum() > 100

    report = lawn.viewer.ticker.frame.report
    assert {goal.name for goal in report.goals if goal.running} == set(lawn.sim.explain(zombie).running)
    assert all(goal.reason for goal in report.goals)
    assert report.target.startswith("player") and report.memories and report.health == (20, 20)
    lawn.viewer.controls.shows_panels = True
    lawn.look()
    _, columns, _ = lawn.changed_by(lambda: press(lawn.viewer, "escape"))
    assert (columns > 550).sum() > 20_000


def test_a_selected_mob_that_is_removed_is_forgotten(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.viewer.ticker.select(dummy)
    lawn.sim.remove(dummy)
    for key in "fhn":
        press(lawn.viewer, key)
    assert lawn.viewer.ticker.frame.report is None


def test_keys_hit_the_selected_mob_and_skip_time(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.viewer.ticker.select(dummy)
    for key in "htn":
        press(lawn.viewer, key)
    assert lawn.world.get(dummy, Health).points == 18
    assert lawn.sim.environment.time == 9001


def test_a_drag_orbits_the_focus_or_turns_the_eye_and_selects_nothing(stage):
    lawn = stage()
    viewer, camera = lawn.viewer, lawn.viewer.camera
    lawn.sim.spawn("dummy", at=(0.5, 0, 0.5))
    lawn.look()
    eye, focus = camera.eye, camera.focus
    drag(viewer, (60, 120), (160, 120))
    assert camera.focus == pytest.approx(focus) and camera.eye != pytest.approx(eye, abs=1)
    assert viewer.ticker.selected is None
    eye = camera.eye
    press(viewer, "c")
    drag(viewer, (60, 120), (160, 120))
    assert camera.eye == pytest.approx(eye) and camera.focus != pytest.approx(focus, abs=1)


def test_the_camera_follows_a_mob(stage):
    lawn = stage()
    dummy = lawn.sim.spawn("dummy", at=(9.5, 0, -6.5))
    lawn.viewer.ticker.select(dummy)
    press(lawn.viewer, "f")
    middle = np.subtract([*lawn.world.get(dummy, Position)], lawn.sim.terrain.origin) + (0, 0.9, 0)
    draw_until(lawn.viewer, lambda: np.linalg.norm(lawn.viewer.camera.focus - middle) < 0.1)
    assert lawn.pixel_of((9.5, 0.9, -6.5)) == pytest.approx((160, 120), abs=6)


def test_ticks_and_actions_run_off_the_render_thread(stage):
    lawn, threads = stage(), set()

    @system(Phase.LIFE)
    def note_thread(world: World) -> None:
        threads.add(threading.current_thread())

    lawn.sim.add_system(note_thread)
    lawn.viewer.ticker.start()
    draw_until(lawn.viewer, lambda: lawn.viewer.ticker.frame.tick >= 2)
    thread, ticking = lawn.viewer.ticker.read(lambda: (threading.current_thread(), lawn.world.ticking)).result(30)
    assert threads == {thread} != {threading.current_thread()}
    assert not ticking


def test_ticks_never_outrun_the_speed(stage):
    ticker = stage().viewer.ticker
    ticker.change_speed(1)
    ticker.last_tick, start = 21, time.perf_counter()
    ticker.start()
    while not ticker.finished:
        time.sleep(0.01)
    assert time.perf_counter() - start >= 20 / 40 - 0.01


def test_an_error_in_a_tick_pauses_the_world_and_shows_its_message(stage):
    lawn = stage(size=(640, 360))
    viewer, ticker = lawn.viewer, lawn.viewer.ticker
    calm = lawn.look()

    @system(Phase.LIFE)
    def stumble(world: World) -> None:
        if world.clock.tick == 2:
            raise ValueError("100% of the sheep are missing")

    lawn.sim.add_system(stumble)
    ticker.start()
    draw_until(viewer, lambda: ticker.error)
    assert ticker.paused and lawn.sim.tick == 2
    assert ticker.error == "ValueError: 100% of the sheep are missing"
    viewer.draw()
    assert lawn.look()[170:190, 200:440].mean() < calm[170:190, 200:440].mean() * 0.7

    ticker.act(lambda: lawn.sim.remove_system(stumble))
    press(viewer, "space")
    draw_until(viewer, lambda: ticker.frame.tick > 3)
    assert not ticker.error
