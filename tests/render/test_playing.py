import numpy as np
import pytest

from mobkit.components import Controls, Equipment, Health, Player

PLAYER = '[[spawn]]\nmob = "player"\nname = "you"\nat = [0.5, 0, 0.5]\n'


@pytest.fixture
def play(desk):
    """The camera looks north, over the player's shoulder."""

    def begin(more="", **options):
        lawn = desk(PLAYER + more, **options)
        lawn.press("f2")
        lawn.press("p")
        lawn.run(2)
        head = np.subtract((0.5, 1.8, 0.5), lawn.sim.terrain.origin)
        lawn.until(lambda: np.linalg.norm(lawn.viewer.camera.focus - head) < 0.02)
        return lawn, lawn.sim.entity("you")

    return begin


@pytest.mark.parametrize(
    ("keys", "way"),
    [(["w"], (0, -4.3)), (["d"], (4.3, 0)), (["w", "control"], (0, -5.6)), (["s", "shift"], (0, 1.3))],
    ids=["walk", "strafe", "sprint", "sneak"],
)
def test_a_player_moves_at_the_games_pace_and_stops_with_the_keys(play, keys, way):
    lawn, you = play()
    lawn.run(20, holding=keys)
    lawn.run(12)
    assert np.subtract(lawn.at(you), 0.5)[::2] == pytest.approx(way, abs=0.15)
    assert len(lawn.sim.history.inputs()) <= 3


def test_a_tap_of_space_between_two_ticks_is_a_jump_and_no_pause(play):
    lawn, you = play()
    lawn.press("space")
    lawn.run(5)
    assert lawn.at(you)[1] > 1 and not lawn.viewer.thread.paused


def test_sheep_follow_held_wheat_and_are_fed_by_a_right_click(play):
    lawn, you = play()
    sheep = lawn.sim.spawn("sheep", at=(6.5, 0, -2.5))
    lawn.press("3")
    lawn.sim.step(80)
    assert "tempt" in lawn.sim.explain(sheep).running
    lawn.click(np.add(lawn.at(sheep), (0, 0.7, 0)), "mouse3")
    assert lawn.said[-1].endswith("fed") and lawn.world.get(you, Equipment).main_hand == "wheat"


def test_a_click_hits_with_what_is_held_but_only_within_reach(play):
    lawn, _ = play()
    near, far = (lawn.sim.spawn("dummy", at=(x, 0, z)) for x, z in ((2.5, -0.5), (-3.5, -7.5)))
    lawn.use("slot 1")
    for dummy in (near, far):
        lawn.click(np.add(lawn.at(dummy), (0, 1, 0)))
    assert [lawn.world.get(dummy, Health).points for dummy in (near, far)] == [14, 20]
    assert lawn.said == ["That is out of reach."]


def test_a_player_places_and_breaks_blocks_and_opens_doors(play):
    lawn, _ = play()
    lawn.sim.fill((-2, 0, -1), (-2, 1, -1), "oak_door")
    lawn.press("8")
    lawn.click((2.5, 0, -0.5), "mouse3")
    assert lawn.sim.terrain.block((2, 0, -1)) == "cobblestone"
    lawn.click((2.5, 1, -0.5))
    assert lawn.sim.terrain.block((2, 0, -1)) == "air"
    lawn.click((-1.5, 1.2, -0.2), "mouse3")
    assert all("open=true" in lawn.sim.terrain.block((-2, y, -1)) for y in (0, 1))


def test_armour_and_game_mode_are_chosen_from_the_hotbar(play):
    lawn, you = play(time="midnight")
    for label in ("##armour", "golden", "##mode", "creative"):
        lawn.use(label)
    worn = lawn.world.get(you, Equipment)
    assert (worn.head, worn.feet) == ("golden_helmet", "golden_boots")
    zombie = lawn.sim.spawn("zombie", at=(4.5, 0, 0.5))
    lawn.sim.step(60)
    assert lawn.sim.explain(zombie).target is None
    lawn.press("g")
    lawn.press("g")
    lawn.sim.step(60)
    assert lawn.world.get(you, Player).game_mode.name == "SURVIVAL" and lawn.sim.explain(zombie).target == you


def test_with_no_player_one_is_spawned_and_letting_go_frees_it(desk):
    lawn = desk()
    lawn.use("Play")
    you = lawn.viewer.controls.pilot.entity
    assert lawn.sim.population() == {"player": 1} and lawn.at(you) == pytest.approx((0.5, 0, 0.5), abs=0.1)
    lawn.run(2, holding=["w"])
    lawn.press("escape")
    assert lawn.viewer.controls.pilot.entity is None and not lawn.world.get(you, Controls).driven


def test_a_player_who_dies_is_let_go(play):
    lawn, you = play()
    lawn.sim.hurt(you, 100)
    lawn.run(25, holding=["w"])
    assert lawn.viewer.controls.pilot.entity is None and lawn.said == ["Your player is gone. P takes over another."]


def test_the_camera_comes_in_front_of_a_wall_and_goes_back(play):
    lawn, _ = play()
    camera = lawn.viewer.camera
    lawn.sim.fill((-3, 0, 3), (3, 6, 3), "stone")
    lawn.until(lambda: (camera.eye + lawn.sim.terrain.origin)[2] < 3)
    lawn.sim.fill((-3, 0, 3), (3, 6, 3), "air")
    lawn.until(lambda: camera.distance > 8.9)


def test_a_mob_is_found_in_the_palette_and_spawned_where_one_clicks(desk):
    lawn = desk()
    lawn.press("m")
    lawn.type("Zom")
    lawn.use("baby")
    lawn.click((2.5, 0, 1.5))
    zombie = lawn.viewer.thread.selected
    assert lawn.sim.holds(zombie, "kind == 'zombie' and baby") and lawn.at(zombie) == pytest.approx(
        (2.5, 0, 1.5), abs=0.1
    )
    lawn.use("##count", 0.99)
    lawn.click((0.5, 0, 0.5))
    assert lawn.sim.population()["zombie"] > 90


def test_typing_in_a_search_box_presses_no_keys(desk):
    lawn = desk()
    lawn.press("m")
    lawn.read()
    lawn.give(buttons=[("p", True), ("p", False), ("space", True), ("space", False)], text="p ")
    assert "piglin" in lawn.read() and lawn.sim.population() == {} and not lawn.viewer.thread.paused


def test_blocks_are_placed_on_the_face_that_is_clicked_and_broken(desk):
    lawn = desk()
    lawn.press("b")
    lawn.type("oak stairs")
    lawn.sim.set_block((0, 0, 0), "stone")
    lawn.click((0.5, 0.5, 1), "mouse3")
    assert lawn.sim.terrain.block((0, 0, 1)).startswith("oak_stairs[facing=north")
    lawn.sim.set_block((3, 0, 0), "torch")
    lawn.click((3.5, 0.3, 0.5))
    assert [lawn.sim.terrain.block((3, y, 0)) for y in (0, -1)] == ["air", "grass_block"]
    lawn.viewer.camera.pitch = -30
    lawn.press("mouse3", (640, 100))
    assert lawn.said == ["Point at a block."] and not lawn.viewer.thread.paused


def test_an_item_from_the_palette_is_worn_by_the_selected_mob(desk):
    lawn = desk(PLAYER)
    lawn.click((0.5, 1, 0.5))
    lawn.press("i")
    lawn.type("iron_helmet")
    assert lawn.world.get(lawn.sim.entity("you"), Equipment).head == "iron_helmet"


def test_the_toolbar_sets_the_time_and_the_weather_and_switches_scene(desk):
    lawn = desk()
    lawn.use("##time", 0.01)
    assert lawn.sim.environment.time == pytest.approx(18_000, abs=300)
    for label in ("##weather", "snow", "##scene", "physics"):
        lawn.use(label)
    assert lawn.sim.environment.weather.name == "SNOW" and lawn.viewer.files.successor.name == "physics"
