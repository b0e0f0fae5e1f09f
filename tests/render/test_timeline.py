import itertools
from pathlib import Path

import numpy as np
import pytest

from mobkit import Phase, Simulation, World, system
from mobkit.app.saves.playback import open_recording, verify
from mobkit.components import Attributes, Health
from mobkit.render.view_state import ViewState

HUNT = """
[[spawn]]
mob = "zombie"
name = "hunter"
at = [4.5, 0, 0.5]

[[spawn]]
mob = "player"
name = "you"
at = [-4.5, 0, 0.5]
"""
SLUG = "attributes = {{ speed = {speed} }}\ngoals = [{{ do = '{goal}' }}]\n"


def test_scrubbing_goes_back_exactly_through_all_that_the_user_did(desk):
    lawn, hashes = desk(HUNT, time="midnight"), {}

    def run(ticks, **keys):
        for _ in range(ticks):
            hashes[lawn.sim.tick] = lawn.sim.state_hash()
            lawn.run(1, **keys)

    run(5)
    lawn.press("b")
    lawn.click((0.5, 0, 2.5), "mouse3")
    lawn.press("escape")
    run(5)
    lawn.click((-4.5, 1, 0.5))
    lawn.drag(lawn.pixel_of((-4.5, 1, 0.5)), lawn.pixel_of((0.5, 0, -3.5)))
    for key in "thp3gp":
        lawn.press(key)
    run(110)
    orders = {given.order for given in lawn.sim.history.inputs()}
    assert orders == {"place_block", "teleport", "set_time", "hurt", "drive", "equip", "set_game_mode", "stop"}
    assert [keyframe.forced for keyframe in lawn.sim.history.keyframes.values()] == [True, False]
    for share in (0.5, 0.02, 0.9, 0.06):
        lawn.use("history", share)
        assert lawn.sim.tick == pytest.approx(120 * share, abs=1) and lawn.viewer.thread.paused
        assert lawn.sim.state_hash() == hashes[lawn.sim.tick]
    lawn.press("end")
    assert lawn.sim.tick == 120


def test_a_rewound_picture_has_the_old_blocks_and_a_change_there_makes_a_new_future(desk):
    lawn = desk(size=(320, 240))
    lawn.press("f1")
    lawn.run(3)
    grass = lawn.colour_at((0.5, 0.5, 0.5))
    lawn.sim.set_block((0, 0, 0), "gold_block")
    lawn.run(3)
    assert lawn.colour_at((0.5, 0.5, 0.5))[0] > grass[0] + 50
    for _ in range(4):
        lawn.press(",")
    assert lawn.colour_at((0.5, 0.5, 0.5)) == pytest.approx(grass, abs=3)
    lawn.press("t")
    lawn.press("]")
    assert lawn.sim.tick == 2
    lawn.run(4)
    assert lawn.sim.terrain.block((0, 0, 0)) == "air"


def test_a_rewound_player_replays_until_a_key_is_pressed(desk):
    lawn = desk(HUNT)
    lawn.press("p")
    lawn.run(30, holding=["w"])
    lawn.press("home")
    lawn.press("k")
    lawn.run(10)
    assert lawn.sim.history.last == 30 and lawn.at(lawn.sim.entity("you"))[2] < -1
    lawn.run(2, holding=["d"])
    assert lawn.sim.history.last == 12


def test_the_lanes_show_behaviours_and_events_and_a_click_goes_there(desk):
    lawn = desk(HUNT, time="midnight")
    lawn.viewer.thread.select(lawn.sim.entity("hunter"))
    lawn.sim.step(90)
    lawn.press("h")
    lawn.sim.step(10)
    lawn.read()
    lanes = lawn.viewer.sampler.sample.lanes
    assert {"melee", "nearest"} <= {span.name for lane in lanes.behaviours for span in lane}
    assert all(a.end <= b.start for lane in lanes.behaviours for a, b in itertools.pairwise(lane))
    assert (91, "Hurt") in [event[:2] for event in lanes.events] and [change[:2] for change in lanes.changes] == [
        (90, "hurt")
    ]
    lawn.use("lanes", 0.15)
    assert lawn.sim.tick == pytest.approx(60, abs=1)


def test_a_system_that_does_not_replay_is_named_and_the_world_goes_on(desk):
    lawn, calls = desk(HUNT), itertools.count()

    @system(Phase.LIFE)
    def count(world: World) -> None:
        world.get(1, Health).absorption = next(calls)

    lawn.sim.add_system(count)
    lawn.run(6)
    lawn.press(",")
    lawn.press("n")
    assert "did not come out as it did before" in lawn.said[0] and not lawn.viewer.thread.is_rewound


def test_one_key_writes_a_recording_that_verifies_and_opens_as_it_was_seen(desk, watch):
    lawn = desk(HUNT, time="midnight")
    lawn.click((4.5, 1, 0.5))
    lawn.run(10)
    for key in ("h", "9", "wheel_up", "n", "r", "r"):
        lawn.press(key, (640, 300))
    folder = Path("mobkit-scene-recording")
    assert verify(folder) == [] and Path("mobkit-scene-2-recording").is_dir()
    sim = open_recording(folder).sim
    viewer = watch(sim, **vars(ViewState().as_recorded(sim)))
    assert viewer.camera.eye == pytest.approx(lawn.viewer.camera.eye) and "labels" in viewer.controls.overlays
    assert viewer.thread.selected == sim.entity("hunter")
    viewer.thread.speed = 64
    viewer.start()
    lawn.until(lambda: viewer.thread.paused)
    assert viewer.thread.read(sim.state_hash).result(60) == lawn.sim.state_hash()


def test_f5_saves_without_overwriting_and_f9_loads_the_latest(desk):
    lawn = desk(HUNT)
    lawn.press("f9")
    assert "F5 saves one" in lawn.said[0] and lawn.viewer.files.successor is None
    for _ in range(2):
        lawn.run(3)
        lawn.press("f5")
    saved = lawn.sim.state_hash()
    lawn.run(3)
    lawn.press("f9")
    assert lawn.viewer.files.successor.state_hash() == saved and Simulation.load("mobkit-scene.mobkit").tick == 3


def test_a_saved_file_changes_the_living_and_a_mistake_leaves_them_running(desk, tmp_path):
    file = tmp_path / "slug.toml"
    file.write_text(SLUG.format(speed=0.1, goal="stroll"))
    lawn = desk(sim=Simulation.from_scene(file), size=(640, 360))
    thread, files, slug = lawn.viewer.thread, lawn.viewer.files, lawn.sim.entity("slug")

    def save(done, **keys):
        """As an editor does, by putting a new file in its place. The watcher may still be starting."""
        for number in itertools.count():
            if number % 40 == 0:
                (tmp_path / ".new").write_text(SLUG.format(**keys))
                (tmp_path / ".new").replace(file)
            yield done()

    def speed():
        return thread.read(lambda: lawn.world.get(slug, Attributes).speed).result(60)

    lawn.viewer.start()
    lawn.until(save(lambda: speed() == 0.3, speed=0.3, goal="stroll").__next__)
    lawn.until(save(lambda: files.mistake, speed=0.2, goal="strol").__next__)
    tick = thread.frame.tick
    assert "did you mean 'stroll'" in lawn.read() and speed() == 0.3
    lawn.until(lambda: thread.frame.tick > tick)
    lawn.until(save(lambda: not files.mistake, speed=0.2, goal="stroll").__next__)
    assert speed() == 0.2 and lawn.said[-1] == "Reloaded slug"


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_pressed_the_window_stays_up_and_the_history_replays(desk, seed):
    lawn, random = desk(HUNT, time="midnight"), np.random.default_rng(seed)
    buttons = [*{*lawn.viewer.controls.keys, *"wasdqe", "shift", "arrow_up", "wheel_up"} - {"r", "f5", "f9"}]
    buttons = sorted(buttons) + ["mouse1", "mouse1", "mouse2", "mouse3", "n", "n"] * 5
    held = []
    for _ in range(250):
        held.append(random.choice(buttons).item())
        lifted = [(held.pop(0), False) for _ in range(random.integers(len(held) + 1))]
        pointer = (random.uniform(450, 830), random.uniform(260, 480))
        lawn.give(pointer)
        lawn.give(pointer, [(button, True) for button in held[-1:] or [lifted[-1][0]]] + lifted)
    lawn.sim.record("monkey")
    assert lawn.sim.history.inputs() and verify(Path("monkey")) == []
