"""Rough edges that a user meets: a slow frame, a load, a system that keeps failing, and things in the way."""

import numpy as np
from PIL import Image

from mobkit import Phase, World, system
from mobkit.render import view

DUMMY = "[[spawn]]\nmob = 'dummy'\nname = 'dummy'\nat = [0.5, 0, 0.5]\n"


def test_a_key_straight_after_closing_a_palette_is_not_lost(desk):
    lawn = desk()
    lawn.press("b")
    lawn.read()
    assert lawn.viewer.gui.wants_keys
    lawn.give(buttons=[(key, down) for key in ("escape", "space") for down in (True, False)])
    assert lawn.viewer.thread.paused


def test_a_load_does_not_bring_back_the_list_of_controls(desk, watch):
    lawn = desk(DUMMY)
    lawn.viewer.thread.select(dummy := lawn.sim.entity("dummy"))
    for key in ("f2", "7", "f5", "f9"):
        lawn.press(key)
    loaded = watch(lawn.viewer.files.successor, **vars(lawn.viewer.next_state()))
    assert (loaded.controls.drawer, loaded.thread.selected) == ("", dummy)
    assert "boxes" in loaded.controls.overlays and np.allclose(loaded.camera.eye, lawn.viewer.camera.eye)


def test_a_mobs_own_box_and_label_are_not_in_its_eyes(stage):
    lawn = stage(DUMMY)
    lawn.viewer.thread.select(lawn.sim.entity("dummy"))
    lawn.press("v")
    lawn.press("9")
    assert not lawn.viewer.sample().canvases["labels"].labels
    lawn.press("v")
    assert lawn.viewer.sample().canvases["labels"].labels


def test_a_system_that_fails_in_replay_too_leaves_a_whole_world_and_one_traceback(desk):
    lawn, is_broken = desk(DUMMY), []
    thread = lawn.viewer.thread

    @system(Phase.LIFE)
    def read_a_file(world: World) -> None:
        if is_broken:
            raise OSError("the file has gone")

    lawn.sim.add_system(read_a_file)
    whole = lawn.sim.state_hash()
    lawn.sim.step(5)
    is_broken.append(True)
    thread.start()
    lawn.until(lambda: thread.error)
    assert thread.traceback.count("Traceback") == 1 and "schedule.py" not in thread.traceback
    assert thread.read(lawn.sim.state_hash).result(60) == whole
    assert "back at tick 0" in lawn.said[-1]

    is_broken.clear()
    thread.toggle_pause()
    lawn.until(lambda: thread.frame.tick > 6)
    assert not thread.error


def test_a_picture_with_panels_is_not_half_covered_by_the_list_of_controls(lawn, tmp_path):
    shots = [view(lawn(), screenshot=tmp_path / f"{on}.png", size=(480, 360), panels=on) for on in (False, True)]
    bare, panelled = (np.asarray(Image.open(shot)) for shot in shots)
    assert (bare[100:250, :200] == panelled[100:250, :200]).all() and (bare != panelled).any()
