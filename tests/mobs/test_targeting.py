import math

import pytest

from mobkit import InputError
from mobkit.components import Allegiance, Health, Position

MOBS = """
mobs.post = {}
mobs.hunter = { targets = [{ do = "nearest", interval = 1 }], fooled_by = ["zombie_head"] }
mobs.watcher.goals = [{ do = "look_at", chance = 1 }]
"""
ARMOUR = {"head": "iron_helmet", "chest": "iron_chestplate", "legs": "iron_leggings", "feet": "iron_boots"}


@pytest.fixture
def sim(scene):
    return scene(MOBS)


def at(x, z=0):
    return (x + 0.5, 0, z + 0.5)


def hunts(sim, hunter="hunter", **keys):
    """Whether a hunter that is put at the origin takes a target."""
    entity = sim.spawn(hunter, at(0), **keys)
    sim.step(4)
    found = sim.holds(entity, "target")
    sim.remove(entity)
    return found


def notices_within(sim, other, distance):
    """Whether a hunter takes the other just inside a distance, and not just beyond it."""
    answers = []
    for gap in (distance - 0.05, distance + 0.05):
        sim.world.get(other, Position).x = 0.5 + gap
        answers.append(hunts(sim))
    return answers == [True, False]


def with_rules(scene, rules, more=""):
    return scene(f'{MOBS}\n{more}\n[mobs.picky]\nextends = "hunter"\n{rules}')


def test_a_mob_never_targets_itself_or_the_dead(sim):
    assert not hunts(sim)
    sim.hurt(sim.spawn("post", at(3)), 100)
    assert not hunts(sim)


def test_a_target_must_pass_the_selector(scene):
    sim = with_rules(scene, 'targets = [{ do = "nearest", interval = 1, where = "health < 1" }]')
    post = sim.spawn("post", at(3))
    assert not hunts(sim, "picky")
    sim.hurt(post, 1)
    assert hunts(sim, "picky")


def test_a_wall_hides_a_target_and_water_does_not(sim):
    sim.spawn("post", at(9))
    sim.fill((4, 0, -1), (4, 3, 1), "water")
    assert hunts(sim)
    sim.fill((4, 0, -1), (4, 3, 1), "stone")
    assert not hunts(sim)


def test_on_peaceful_players_are_watched_but_not_attacked(scene):
    sim = scene(f'difficulty = "peaceful"\n{MOBS}')
    sim.spawn("player", at(3))
    assert not hunts(sim)
    watcher = sim.spawn("watcher", at(0))
    sim.step(4)
    assert sim.explain(watcher).running == ["look_at"]
    assert hunts(sim)


def test_the_invulnerable_are_left_alone(sim):
    sim.world.get(sim.spawn("post", at(3)), Health).invulnerable = True
    assert not hunts(sim)


@pytest.mark.parametrize(
    ("mode", "attacked", "watched"), [("survival", True, True), ("creative", False, True), ("spectator", False, False)]
)
def test_the_game_mode_decides_who_is_attacked_hurt_and_seen(sim, mode, attacked, watched):
    player = sim.spawn("player", at(3), components={"Player": {"game_mode": mode}})
    assert hunts(sim) == attacked
    watcher = sim.spawn("watcher", at(0))
    sim.step(4)
    sim.hurt(player, 1)
    assert bool(sim.explain(watcher).running) == watched
    assert (sim.health(player) < 20) == attacked


def test_a_target_is_noticed_within_the_follow_range(sim):
    assert notices_within(sim, sim.spawn("player", at(3)), 16)


def test_sneaking_takes_a_fifth_off_the_range(sim):
    player = sim.spawn("player", at(3))
    sim.drive(player, sneak=True)
    assert notices_within(sim, player, 16 * 0.8)


@pytest.mark.parametrize(("pieces", "distance"), [(0, 2), (1, 16 * 0.175), (2, 16 * 0.35), (4, 16 * 0.7)])
def test_each_piece_of_armour_gives_the_invisible_away(sim, pieces, distance):
    player = sim.spawn("player", at(3), effects={"invisibility": 1}, equipment=dict([*ARMOUR.items()][:pieces]))
    assert notices_within(sim, player, distance)


@pytest.mark.parametrize(("head", "distance"), [("zombie_head", 8), ("creeper_head", 16)])
def test_the_right_mob_head_halves_the_range(sim, head, distance):
    assert notices_within(sim, sim.spawn("player", at(3), equipment={"head": head}), distance)


def test_turning_invisible_does_not_shake_off_a_pursuer(scene):
    sim = with_rules(scene, 'sensors = [{ use = "nearest", of = ["player"], memory = "seen", scan_rate = 1 }]')
    player, pursuer = sim.spawn("player", at(10)), sim.spawn("picky", at(0))
    sim.step(4)
    sim.give_effect(player, "invisibility")
    sim.step(30)
    assert sim.holds(pursuer, "target and seen")


def test_a_blind_mob_takes_no_target(scene):
    sim = with_rules(scene, 'blind_when = "baby"')
    sim.spawn("post", at(3))
    assert hunts(sim, "picky")
    assert not hunts(sim, "picky", baby=True)


@pytest.mark.parametrize(
    ("row", "own", "spared", "attacked"),
    [
        ('of = ["post"]', {}, {"mob": "post"}, {"mob": "player"}),
        ('but = ["player"]', {}, {"mob": "post"}, {"mob": "player"}),
        ('of = ["post"], where = "baby"', {}, {"mob": "post", "baby": True}, {"mob": "post"}),
        ('of = ["player"], when = "baby"', {"baby": True}, {"mob": "player"}, {"mob": "post"}),
    ],
)
def test_a_row_of_cannot_attack_spares_only_whom_it_names(scene, row, own, spared, attacked):
    sim = with_rules(scene, f"cannot_attack = [{{ {row} }}]")
    sim.spawn(at=at(3), **spared)
    assert not hunts(sim, "picky", **own)
    sim.spawn(at=at(6), **attacked)
    assert hunts(sim, "picky", **own)


def test_a_team_does_not_attack_its_own(sim):
    sim.spawn("post", at(3), team="red")
    assert not hunts(sim, team="red")
    assert hunts(sim, team="blue")
    assert hunts(sim)


def test_a_pet_spares_its_owner_their_team_and_their_other_pets(sim):
    sim.spawn("player", at(3), name="alex", team="red")
    sim.spawn("post", at(5), team="red")
    sim.spawn("post", at(7), owner="alex")
    assert not hunts(sim, owner="alex")
    sim.spawn("post", at(9), team="blue")
    assert hunts(sim, owner="alex")


def test_a_pet_of_a_pet_spares_the_root_owner(sim):
    sim.spawn("player", at(3), name="alex")
    sim.spawn("post", at(5), name="middle", owner="alex")
    assert not hunts(sim, owner="middle")


def test_owners_that_go_round_in_a_circle_hang_nothing(sim):
    first = sim.spawn("post", at(3), name="first", team="red")
    sim.world.get(first, Allegiance).owner = sim.spawn("post", at(5), owner="first")
    assert hunts(sim)


def test_allies_by_type_hold_both_ways_until_one_joins_a_team(scene):
    sim = scene(MOBS + 'mobs.friend.allies = ["hunter"]')
    sim.spawn("friend", at(3))
    assert not hunts(sim)
    assert hunts(sim, team="red")


def test_the_table_holds_after_a_restore(scene):
    sim = with_rules(scene, 'cannot_attack = [{ where = "baby" }]')
    post = sim.spawn("post", at(3), baby=True)
    assert sim.holds(post, "health > 0.5 or burning")
    picky = sim.spawn("picky", at(0))
    sim.restore(sim.snapshot())
    sim.step(4)
    assert not sim.holds(picky, "target")


def test_a_misspelt_row_names_its_key_and_the_nearest_name(scene):
    with pytest.raises(InputError, match=r"cannot_attack\[0\]\.of.*creeper"):
        with_rules(scene, 'cannot_attack = [{ of = ["creper"] }]')


def test_spiders_in_the_light_give_up_one_by_one_in_ten_seconds_on_average(scene):
    sim = scene('time = "midnight"\ntime_rate = 0\nmobs.idler = { extends = "spider", goals = [] }')
    sim.spawn("player", at=(0, 0, 0))
    spiders = [sim.spawn("idler", at=(number % 10 * 1.5 - 7, 0, 2 + number // 10 * 1.5)) for number in range(60)]
    sim.step(100)
    sim.set_time("noon")
    sim.step(200)
    assert sum(sim.holds(spider, "target") for spider in spiders) == pytest.approx(60 / math.e, abs=9)


def test_a_target_that_is_tossed_high_is_awaited_where_it_will_land(scene):
    sim = scene('time = "midnight"\ntime_rate = 0')
    player, zombie = sim.spawn("player", at=(0.5, 0, 0.5)), sim.spawn("zombie", at=(-9.5, 0, 0.5))
    sim.until(lambda: sim.holds(zombie, "target"), 100)
    sim.set(player, "Velocity", y=1.2, z=0.5)
    goals = []
    while sim.step() or sim.at(player)[1] > 0:
        goals.append(sim.route(zombie).goal if sim.at(player)[1] > 3 else None)
    assert [goal for goal in goals if goal][-1] == pytest.approx(sim.at(player), abs=0.3)
