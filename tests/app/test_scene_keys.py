"""A plugin adds a key to scenes, as the add-on for nightmares does."""

import pytest

from mobkit import InputError, MobName, Phase, Requests, Simulation, World, scene_key, system
from mobkit.app.scene import plugin_keys
from mobkit.components import TIMES, Asleep, SkipNight


@pytest.fixture(autouse=True)
def only_for_this_test():
    before = dict(plugin_keys.scene_keys)
    yield
    plugin_keys.scene_keys.clear()
    plugin_keys.scene_keys.update(before)


def test_a_key_sets_up_the_scenes_that_have_it_and_their_saves(scene, tmp_path):
    @scene_key
    def rain_of(sim: Simulation, mob: MobName) -> None:
        @system(Phase.LIFE)
        def drop_one(world: World) -> None:
            sim.spawn(mob, (0, 20, 0))

        sim.add_system(drop_one)

    sim, dry = scene('rain_of = "minecraft:Walker"'), scene()
    sim.step(2)
    dry.step(2)
    sim.save(tmp_path / "rain.mobkit")
    (loaded := Simulation.load(tmp_path / "rain.mobkit")).step(3)
    assert [one.population() for one in (sim, dry, loaded)] == [{"walker": 2}, {}, {"walker": 5}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('nightmares = ["zombi"]', "nightmares: unknown mob 'zombi'; did you mean 'zombie'"),
        ('nightmares = ["arrow"]', "nightmares: arrow is a thing"),
        ("nightmares = 3", "nightmares: .*list"),
        ('nightmare = ["zombie"]', "did you mean 'nightmares'"),
    ],
)
def test_its_value_is_checked_with_the_rest_of_the_scene(line, message):
    with pytest.raises(InputError, match=message):
        Simulation.from_toml(line)


def test_without_its_add_on_a_key_is_an_error():
    del plugin_keys.scene_keys["nightmares"]
    with pytest.raises(InputError, match=r"unknown key 'nightmares'.*plugin or an add-on"):
        Simulation.from_toml('nightmares = ["zombie"]')


def test_a_key_needs_a_free_name_and_a_type():
    def weather(sim, value: str): ...
    def untyped(sim, value): ...

    for function in (weather, untyped):
        with pytest.raises(TypeError, match=function.__name__):
            scene_key(function)


@pytest.mark.parametrize("is_kept_up", [False, True])
def test_a_plugin_can_keep_the_night_from_ending(scene, is_kept_up):
    @system(Phase.LIFE, after="sleep", before="skip_night")
    def insomnia(requests: Requests[SkipNight], world: World) -> None:
        """Takes the request, and does nothing with it."""

    sim = scene('time = "midnight"\ntime_rate = 0')
    sim.sleep(player := sim.spawn("player", (0, 0, 0)))
    if is_kept_up:
        sim.add_system(insomnia)
    sim.step(100)
    assert sim.world.has(player, Asleep)
    sim.step()
    assert (sim.world.has(player, Asleep), sim.environment.time) == (
        is_kept_up,
        TIMES["midnight" if is_kept_up else "dawn"],
    )
    sim.wake(player)
    assert not sim.world.has(player, Asleep)
