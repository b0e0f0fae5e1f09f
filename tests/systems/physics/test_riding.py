import itertools
import math

import pytest

from mobkit import InputError
from mobkit.components import Equipment, Fed, Name, Position


def test_a_stack_from_a_scene_moves_as_one_and_only_the_bottom_collides(scene):
    sim = scene("""
        fill = [{ from = [-3, 1, 3], to = [3, 8, 3], block = "glass" }]
        [[spawn]]
        mob = "pig"
        name = "pig"
        at = [0.5, 0, 0.5]
        passengers = [{ mob = "armor_stand", name = "middle", passengers = [{ mob = "item", name = "top" }] }]
    """)
    pig, middle, top = map(sim.entity, ("pig", "middle", "top"))
    sim.drive(pig, forward=0.5, yaw=0)
    sim.step(30)
    x, y, z = sim.at(pig)
    assert z > 5 and sim.passengers(pig) == [middle]
    assert sim.at(top) == pytest.approx((x, y + 0.75 * (0.9 + 1.975), z))


def test_a_stack_can_be_thousands_deep(meadow):
    items = meadow.spawn_many("armor_stand", 2000, at=(9, 0, 9))
    for rider, vehicle in itertools.pairwise(items):
        meadow.mount(rider, vehicle)
    meadow.step(2)
    assert meadow.at(items[0]) == pytest.approx((9, 1999 * 0.75 * 1.975, 9))


def test_circles_and_full_seats_are_refused(meadow):
    a, b, c, d = meadow.spawn_many("walker", 4, at=(0, 0, 0))
    meadow.mount(b, a)
    meadow.mount(c, b)
    for rider, vehicle, message in ((a, a, "itself"), (a, c, "itself"), (b, c, "itself"), (d, a, "no free seat")):
        with pytest.raises(InputError, match=message):
            meadow.mount(rider, vehicle)
    assert (meadow.passengers(a), meadow.passengers(b), meadow.passengers(c)) == ([b], [c], [])


def test_a_rider_cannot_be_teleported_away(meadow):
    boat = meadow.spawn("boat", at=(0.5, 0, 0.5), passengers=["walker", "pig"])
    rider = meadow.passengers(boat)[0]
    meadow.world.get(rider, Position).x = 15
    meadow.step()
    assert math.dist(meadow.at(rider), meadow.at(boat)) < 0.5


@pytest.mark.parametrize("end", ["dismount", "remove", "kill"])
def test_a_rider_gets_off(meadow, end):
    horse = meadow.spawn("walker", at=(0.5, 0, 0.5), passengers=["walker"])
    [rider] = meadow.passengers(horse)
    {"dismount": meadow.dismount, "remove": lambda _: meadow.remove(horse), "kill": lambda _: meadow.hurt(horse, 99)}[
        end
    ](rider)
    meadow.step(20)
    assert meadow.holds(rider, "on_ground and not riding and position.y == 0")


def test_riders_share_a_fall(meadow):
    horse = meadow.spawn("walker", at=(0.5, 10, 0.5), passengers=["walker"])
    meadow.step(30)
    assert meadow.health(horse) == meadow.health(meadow.passengers(horse)[0]) == 13


def test_a_mob_steers_the_mob_under_it(scene):
    sim = scene('time = "midnight"')
    pig = sim.spawn("pig", at=(-10.5, 0, 0.5), passengers=["zombie"])
    player = sim.spawn("player", at=(10.5, 0, 0.5))
    sim.until(lambda: sim.health(player) < 20, 250)
    assert sim.at(pig)[0] > 8 and "stroll" not in sim.explain(pig).running


def test_a_player_steers_a_pig_only_once_it_is_saddled(meadow):
    pig = meadow.spawn("pig", at=(0.5, 0, -20.5))
    player = meadow.spawn("player", at=(2.5, 0, -20.5))
    assert meadow.use(player, pig) == []
    meadow.mount(player, pig)
    meadow.drive(player, forward=0.3, yaw=0)
    meadow.step(20)
    assert meadow.at(pig)[2] < -18
    meadow.dismount(player)
    meadow.world.get(player, Equipment).main_hand = "saddle"
    assert [meadow.use(player, pig), meadow.use(player, pig)] == [["saddled"], ["boarded"]]
    meadow.step(60)
    assert meadow.at(pig)[2] > -13
    meadow.walk_to(player, (10.5, 0, 0.5))
    meadow.until(lambda: meadow.route(player).status == "arrived", 300)
    assert meadow.at(pig) == pytest.approx((10.5, 0, 0.5), abs=0.2)


def test_a_player_paddles_a_boat_and_a_mob_does_not(meadow):
    meadow.fill((-20, -2, -20), (20, -1, 20), "water")
    boats = [meadow.spawn("boat", at=(x, 0, -15), passengers=[kind]) for x, kind in ((-5, "player"), (5, "walker"))]
    for boat in boats:
        meadow.drive(meadow.passengers(boat)[0], forward=1, yaw=0)
    meadow.step(60)
    assert meadow.at(boats[0])[2] > 0 and meadow.at(boats[1])[2] == -15


def test_a_pig_sheds_its_rider_under_water(meadow):
    meadow.fill((-3, -6, -3), (3, -1, 3), "water")
    pig = meadow.spawn("pig", at=(0.5, -6, 0.5), passengers=["walker"])
    meadow.step(3)
    assert meadow.passengers(pig) == []


def test_a_name_tag_names_and_food_feeds(meadow):
    sheep = meadow.spawn("sheep", at=(0.5, 0, 0.5))
    player = meadow.spawn("player", at=(2.5, 0, 0.5), equipment={"main_hand": "name_tag"})
    hands, meals = meadow.world.get(player, Equipment), meadow.heard(Fed)
    assert meadow.use(player, sheep, name="Dolly") == ["named"]
    assert (meadow.world.get(sheep, Name).text, hands.main_hand) == ("Dolly", "")
    meadow.hurt(sheep, 3)
    for food, result in (("carrot", []), ("wheat", ["fed"])):
        hands.main_hand = food
        assert meadow.use(player, sheep) == result
    meadow.step()
    assert meadow.health(sheep) == 7 and meals == [Fed(sheep, player, "wheat")]


def test_using_an_entity_does_not_stop_the_held_item(meadow):
    boat = meadow.spawn("boat", at=(0.5, 0, 0.5))
    player = meadow.spawn("player", at=(2.5, 0, 0.5), equipment={"main_hand": "water_bucket"})
    assert meadow.use(player, boat) == ["boarded", "poured"]
    assert meadow.terrain.block((0, 0, 0)) == "water[level=0]" and meadow.holds(player, 'held == "bucket"')


def test_the_lowest_of_a_stack_walks_the_top_riders_route(meadow):
    bottom = meadow.spawn("walker", at=(0.5, 0, 0.5), passengers=[{"mob": "walker", "passengers": ["walker"]}])
    [top] = meadow.passengers(meadow.passengers(bottom)[0])
    meadow.walk_to(top, (6.5, 0, 0.5))
    meadow.until(lambda: meadow.route(top).status == "arrived", 100)
    assert meadow.at(bottom) == pytest.approx((6.5, 0, 0.5), abs=0.1)
