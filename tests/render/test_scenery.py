import threading

import numpy as np
import pytest

from mobkit import Simulation
from mobkit.components import Exploded, Weather
from mobkit.render.backend.display import InputState
from mobkit.render.terrain import chunks

GROUND = (0.5, 0, 1.5)
SKYWARD = {"at": (0.5, 2, 0.5), "look_at": (0.5, 40, 14)}


def test_grass_is_green_and_the_sky_is_blue(stage):
    picture = stage().look()
    assert picture[-20:].mean((0, 1)).argmax() == 1
    assert picture[:20].mean((0, 1)).argmax() == 2


def test_night_is_dark_but_moonlit(stage):
    day, night = (stage(time=time).colour_at(GROUND)[1] for time in ("noon", "midnight"))
    assert 55 < night < day * 0.6


def test_the_west_glows_at_sunset(stage):
    lawn = stage(at=(0, 2, 0), look_at=(-10, 3, 4))
    lawn.sim.set_time(12_700)
    red, _, blue = lawn.look()[110:130].mean((0, 1))
    assert red > blue + 60


def test_the_moon_and_stars_show_at_midnight(stage):
    bright = stage(time="midnight", size=(640, 480), **SKYWARD).look().min(2) > 130
    lone = bright[1:-1] & ~bright[:-2] & ~bright[2:]
    assert bright.sum() > 1000
    assert lone.sum() > 5


def test_an_edit_shows_in_the_next_frame(stage):
    lawn = stage()
    lawn.look()
    lawn.sim.set_block((0, 0, 0), "red_wool")
    red, green, _ = lawn.colour_at((0.5, 0.5, 1))
    assert red > green * 2


@pytest.mark.parametrize("distance", [8, 120])
def test_a_users_edit_shows_in_the_next_frame_of_a_running_world_however_far_away(stage, distance, monkeypatch):
    monkeypatch.setattr(chunks, "_PATIENCE", 60)  # for a busy machine
    lawn = stage(at=(0, 5, distance))
    lawn.look()
    thread, nodes, made = lawn.viewer.thread, lawn.viewer.chunks.nodes, threading.Event()
    lawn.viewer.start()
    lawn.give()  # It leaves a job that knows nothing of the edit.
    before = dict(nodes)
    thread.act(lambda: lawn.sim.fill((-1, 0, -1), (0, 0, 0), "red_wool"))
    thread.read(made.set)
    assert made.wait(120)
    lawn.give()
    assert len(before) == 4 and all(nodes[chunk] is not mesh for chunk, mesh in before.items())


@pytest.mark.parametrize("time", [12_300, 18_000])
def test_snow_beside_a_lamp_is_warm_and_not_burnt_out(stage, time):
    lawn = stage('[[fill]]\nfrom = [-4, -1, -4]\nto = [4, -1, 4]\nblock = "snow_block"')
    lawn.sim.set_time(time)
    lawn.sim.set_block((0, 0, 0), "lantern")
    red, green, blue = lawn.colour_at(GROUND)
    assert 200 < red < 250
    assert red - 20 > green > blue + 20


def test_a_torch_relights_the_chunks_round_it(stage):
    lawn = stage(time="midnight")
    before = lawn.colour_at(GROUND)
    lawn.sim.set_block((-5, 0, 1), "torch")
    assert lawn.colour_at(GROUND)[0] > before[0] + 15


def test_the_bed_shows_through_water(stage):
    def pond(bed):
        lawn = stage()
        for z in range(-2, 4):
            lawn.sim.set_block((0, -2, z), bed)
            lawn.sim.set_block((0, -1, z), "water")
        return lawn.colour_at(GROUND)

    pale, dark = pond("white_wool"), pond("black_wool")
    assert pale.argmax() == dark.argmax() == 2
    assert pale[0] > dark[0] + 20


def test_lava_glows_at_night(stage):
    lawn = stage(time="midnight")
    lawn.sim.set_block((0, -1, 1), "lava")
    assert lawn.colour_at((0.5, -0.11, 1.4))[0] > 220


@pytest.mark.parametrize("weather", [Weather.RAIN, Weather.THUNDER, Weather.SNOW])
def test_weather_falls_in_the_open_and_not_under_a_roof(stage, weather):
    def moving_pixels(more):
        lawn = stage(more, at=(0.5, 5, 3.5), look_at=(0.5, 0, -0.5))
        lawn.sim.environment.weather = weather
        return len(lawn.changed_by(lambda: lawn.sim.step(3))[0])

    assert moving_pixels("") > 20
    assert moving_pixels('[[fill]]\nfrom = [-16, 7, -16]\nto = [15, 7, 15]\nblock = "stone"') == 0


def test_a_blast_flares_and_clears(stage):
    lawn = stage(at=(0.5, 3, 12))
    calm = lawn.look()
    lawn.world.emit(Exploded(0.5, 1, 0.5, 3))
    *_, colours = lawn.changed_by(lambda: lawn.sim.step(3))
    assert len(colours) > 2000
    assert colours[:, 0].mean() > 200
    lawn.sim.step(30)
    assert abs(lawn.look() - calm)[120:].max() < 12


def test_a_wide_terrain_is_meshed_only_round_the_camera(watch):
    viewer = watch(Simulation.from_toml('[terrain]\nkind = "flat"\nsize = [1000, 8, 1000]'))

    def furthest_chunk():
        viewer.draw(InputState())
        return np.linalg.norm(np.array(list(viewer.chunks.nodes)) * 16 - viewer.camera.eye[::2], axis=1).max()

    assert 150 < furthest_chunk() < 250
    viewer.camera.eye -= (350, 0, 350)
    assert 150 < furthest_chunk() < 250
