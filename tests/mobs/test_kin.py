import pytest

from mobkit import InputError
from mobkit.components import Age, Allegiance, Attributes, BoundingBox, Bred, Equipment


def give(sim, player, mob, item):
    sim.world.get(player, Equipment).main_hand = item
    return sim.use(player, mob)


def tame(sim, player, wolf):
    return next(tries for tries in range(1, 100) if give(sim, player, wolf, "bone") == ["tamed"])


@pytest.fixture
def player(meadow):
    return meadow.spawn("player", (0.5, 0, 6.5), name="alex")


def test_two_fed_sheep_have_one_lamb_and_must_then_wait(meadow, player):
    pair, births = [meadow.spawn("sheep", (x, 0, 0.5)) for x in (-2.5, 2.5)], meadow.heard(Bred)
    for _ in range(2):
        for sheep in pair:
            give(meadow, player, sheep, "wheat")
        meadow.step(200)
    assert len(births) == 1
    assert [meadow.holds(sheep, "baby") for sheep in meadow.all("sheep")] == [False, False, True]


def test_love_needs_a_partner_of_the_same_type_and_wears_off(meadow, player):
    sheep, cow = meadow.spawn("sheep", (0.5, 0, 0.5)), meadow.spawn("cow", (2.5, 0, 0.5))
    meadow.spawn("sheep", (-1.5, 0, 0.5))
    give(meadow, player, sheep, "wheat")
    give(meadow, player, cow, "wheat")
    assert meadow.until(lambda: not meadow.holds(sheep, "in_love"), 700) == 600
    assert meadow.population() == {"cow": 1, "player": 1, "sheep": 2}


def test_food_takes_a_tenth_off_growing_up(meadow, player):
    calf = meadow.spawn("cow", (0.5, 0, 0.5), baby=True)
    give(meadow, player, calf, "wheat")
    assert meadow.world.get(calf, Age).ticks_to_adult == 21_600
    assert not meadow.holds(calf, "in_love")


def test_a_baby_zombie_is_small_and_quick_for_ever(meadow):
    zombie = meadow.spawn("zombie", (0.5, 0, 0.5), baby=True)
    left = meadow.world.get(zombie, Age).ticks_to_adult
    meadow.step(10)
    assert meadow.world.get(zombie, BoundingBox).height == 0.975
    assert meadow.world.get(zombie, Attributes).speed == pytest.approx(0.345)
    assert meadow.world.get(zombie, Age).ticks_to_adult == left


def test_about_one_bone_in_three_tames_a_wolf(meadow, player):
    tries = [tame(meadow, player, meadow.spawn("wolf", (0.5, 0, 0.5))) for _ in range(200)]
    assert 2.5 < sum(tries) / len(tries) < 3.5


def test_only_its_owner_can_tell_a_wolf_to_get_up(meadow, player):
    wolf, stranger = meadow.spawn("wolf", (0.5, 0, 0.5)), meadow.spawn("player", (3.5, 0, 0.5))
    tame(meadow, player, wolf)
    assert give(meadow, stranger, wolf, "bone") == []
    assert [give(meadow, player, wolf, "") for _ in range(2)] == [["stood"], ["sat"]]


def test_only_tame_wolves_breed_and_the_pup_has_their_owner(meadow, player):
    wild = meadow.spawn("wolf", (9.5, 0, 0.5))
    for wolf in [wild, *(meadow.spawn("wolf", (x, 0, 0.5), owner="alex") for x in (-1.5, 1.5))]:
        give(meadow, player, wolf, "beef")
    assert not meadow.holds(wild, "in_love")
    meadow.until(lambda: meadow.population()["wolf"] == 4, 200)
    pup = max(meadow.all("wolf"))
    assert (meadow.world.get(pup, Allegiance).owner, meadow.health(pup)) == (player, 40)


def test_a_wolf_joins_its_owners_fights_but_not_against_a_creeper(scene):
    sim = scene('mobs.dud = { extends = "creeper", goals = [] }')
    player, wolf = sim.spawn("player", (0.5, 0, 0.5), name="alex"), sim.spawn("wolf", (2.5, 0, 0.5), owner="alex")
    for victim, joins in (("dud", False), ("cow", True)):
        sim.attack(player, sim.spawn(victim, (0.5, 0, 3.5)))
        sim.step(4)
        assert sim.holds(wolf, "target") == joins


def test_a_thing_cannot_be_a_baby_and_an_owner_must_exist(meadow, player):
    with pytest.raises(InputError, match="for mobs"):
        meadow.spawn("boat", (0.5, 0, 0.5), baby=True)
    with pytest.raises(InputError, match="alex"):
        meadow.spawn("wolf", (0.5, 0, 0.5), owner="alec")
