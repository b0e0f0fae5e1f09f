import itertools
import math
import statistics
from collections import Counter

import pytest

from mobkit.components import Attributes, Burning, Died, Effects, Health, Hurt

IRON = {"head": "iron_helmet", "chest": "iron_chestplate", "legs": "iron_leggings", "feet": "iron_boots"}


@pytest.fixture
def walker(meadow):
    return meadow.spawn("walker", at=(0.5, 0, 0.5), on_ground=True)


def hurts(sim, ticks):
    """The tick, cause and amount of all damage in the next ticks."""
    log = []
    sim.on(Hurt, lambda hurt: log.append((sim.tick, hurt.cause, hurt.amount)))
    sim.step(ticks)
    return log


def test_during_the_cooldown_only_a_harder_hit_lands(meadow, walker):
    for amount in (3, 2, 5):
        meadow.hurt(walker, amount)
    assert meadow.health(walker) == 15
    meadow.step(9)
    meadow.hurt(walker, 1)
    meadow.step()
    meadow.hurt(walker, 1)
    assert meadow.health(walker) == 14


@pytest.mark.parametrize(
    ("keys", "cause", "taken"),
    [
        ({"equipment": IRON}, "attack", 6),
        ({"equipment": IRON}, "fall", 10),
        ({"effects": {"resistance": 2}}, "attack", 6),
        ({"effects": {"absorption": 1}}, "attack", 6),
        ({"effects": {"fire_resistance": 1}}, "lava", 0),
        ({"components": {"Health": {"invulnerable": True}}}, "attack", 0),
    ],
)
def test_armour_and_effects_soften_a_hit(meadow, keys, cause, taken):
    mob = meadow.spawn("walker", at=(0, 0, 0), **keys)
    meadow.hurt(mob, 10, cause=cause)
    assert meadow.health(mob) == pytest.approx(20 - taken)


@pytest.mark.parametrize(("difficulty", "taken"), [("peaceful", 0), ("easy", 2.5), ("normal", 3), ("hard", 4.5)])
def test_difficulty_scales_what_mobs_do_to_players(scene, difficulty, taken):
    sim = scene(f'difficulty = "{difficulty}"')
    zombie, player = sim.spawn("zombie", at=(0, 0, 0)), sim.spawn("player", at=(1, 0, 0))
    sim.attack(zombie, player)
    assert sim.health(player) == 20 - taken


def test_a_blow_adds_the_weapon_and_knocks_back(meadow, walker):
    player = meadow.spawn("player", at=(-1.5, 0, 0.5), equipment={"main_hand": "iron_sword"}, effects={"strength": 1})
    meadow.attack(player, walker)
    assert meadow.health(walker) == 11
    assert meadow.speed(walker) == pytest.approx((0.4, 0.3608, 0), abs=1e-4)
    meadow.step(30)
    meadow.world.get(walker, Attributes).knockback_resistance = 1
    meadow.attack(player, walker)
    assert meadow.speed(walker)[0] == 0


@pytest.mark.parametrize(
    ("height", "floor", "damage"),
    [
        *(
            (height, "stone", damage)
            for height, damage in zip((3, 4, 5, 10, 15, 20, 23), (0, 1, 2, 7, 12, 16, 19), strict=True)
        ),
        (20, "hay_block", 4),
        (20, "slime_block", 0),
        (35, "water", 0),
    ],
)
def test_stepping_off_a_ledge_costs_what_it_does_in_the_game(meadow, height, floor, damage):
    meadow.set_block((0, -1, 0), floor)
    mob = meadow.spawn("walker", at=(0.5, height, 0.5), on_ground=True)
    meadow.step(60)
    assert meadow.health(mob) == 20 - damage


@pytest.mark.parametrize(
    ("cell", "block", "cause", "amount"),
    [
        ((0, 0, 0), "fire", "in_fire", 1),
        ((0, 0, 0), "soul_fire", "in_fire", 2),
        ((0, -1, 0), "magma_block", "hot_floor", 1),
        ((0, -1, 0), "lava", "lava", 4),
        ((0, -1, 0), "cactus", "cactus", 1),
        *[((0, 1, 0), block, "in_wall", 1) for block in ("stone", "mud", "soul_sand", "ice", "slime_block", "barrier")],
    ],
)
def test_harmful_blocks_hurt_twice_a_second(meadow, walker, cell, block, cause, amount):
    meadow.step(5)
    meadow.set_block(cell, block)
    log = hurts(meadow, 35)
    assert [entry[1:] for entry in log] == [(cause, amount)] * 4
    assert log[3][0] - log[0][0] == 30


@pytest.mark.parametrize("block", ["glass", "tinted_glass", "red_stained_glass", "oak_leaves", "copper_grate"])
def test_glass_and_leaves_do_not_smother(meadow, walker, block):
    meadow.set_block((0, 1, 0), block)
    assert hurts(meadow, 30) == []


def test_a_berry_bush_hurts_only_those_who_move(meadow, walker):
    meadow.set_block((0, 0, 0), "sweet_berry_bush[age=2]")
    assert hurts(meadow, 30) == []
    meadow.drive(walker, forward=0.3)
    assert hurts(meadow, 5)[0][1] == "sweet_berry_bush"


def test_fire_burns_on_for_eight_seconds(meadow, walker):
    meadow.set_block((0, 0, 0), "fire")
    meadow.step()
    meadow.set_block((0, 0, 0), "air")
    assert [cause for _, cause, _ in hurts(meadow, 200)] == ["on_fire"] * 7


@pytest.mark.parametrize("douse", ["water", "powder_snow", "rain"])
def test_fire_is_put_out(meadow, walker, douse):
    meadow.world.get(walker, Burning).ticks_left = 199
    meadow.set_weather(douse) if douse == "rain" else meadow.set_block((0, 0, 0), douse)
    meadow.step(2)
    assert not meadow.holds(walker, "burning")


def test_rain_does_not_reach_under_glass(meadow, walker):
    meadow.set_block((0, 6, 0), "glass")
    meadow.set_weather("rain")
    meadow.world.get(walker, Burning).ticks_left = 199
    meadow.step(2)
    assert meadow.holds(walker, "burning")


def test_a_mob_drowns_after_sixteen_seconds_but_a_zombie_does_not(meadow):
    meadow.fill((-3, -4, -3), (3, -1, 3), "water")
    meadow.spawn("walker", at=(0.5, -4, 0.5))
    meadow.spawn("walker", at=(2.5, -4, 0.5), effects={"water_breathing": 1})
    meadow.spawn("zombie", at=(-2.5, -4, -2.5), components={"Attributes": {"speed": 0}})
    assert hurts(meadow, 345) == [(320, "drown", 2), (340, "drown", 2)]


def test_gills_drown_in_air(scene):
    sim = scene("mobs.fish.components.Breath.gills = true")
    sim.spawn("fish", at=(0, 0, 0))
    assert hurts(sim, 325) == [(320, "drown", 2)]


def test_powder_snow_freezes(meadow, walker):
    meadow.set_block((0, 0, 0), "powder_snow")
    assert hurts(meadow, 210) == [(161, "freeze", 1), (201, "freeze", 1)]


def test_the_void_kills_mobs_and_swallows_things(scene):
    sim = scene(terrain='{ kind = "void", origin = [0, 0, 0], size = [8, 8, 8] }')
    sim.spawn("walker", at=(4, 0, 4), components={"Health": {"invulnerable": True}})
    sim.spawn("boat", at=(1, 0, 1))
    deaths = sim.heard(Died)
    sim.step(150)
    assert sim.population() == {} and [(death.kind, death.cause) for death in deaths] == [("walker", "void")]


@pytest.mark.parametrize(
    ("kind", "effect", "level", "health"),
    [
        ("walker", "regeneration", 1, 14),
        ("walker", "regeneration", 2, 18),
        ("walker", "poison", 1, 2),
        ("walker", "poison", 3, 1),
        ("walker", "wither", 1, 5),
        ("walker", "instant_health", 2, 18),
        ("walker", "instant_damage", 1, 4),
        ("zombie", "instant_damage", 1, 14),
        ("zombie", "instant_health", 1, 4),
        ("zombie", "poison", 1, 10),
    ],
)
def test_effects_act_for_as_long_as_they_last(scene, kind, effect, level, health):
    sim = scene('time = "midnight"')
    mob = sim.spawn(kind, at=(0, 0, 0), components={"Health": {"points": 10}})
    sim.give_effect(mob, effect, level, ticks=200)
    sim.step(400)
    assert sim.health(mob) == health


def test_a_weaker_dose_leaves_a_stronger_alone_and_a_boost_wears_off(meadow, walker):
    meadow.give_effect(walker, "health_boost", 2, ticks=10)
    meadow.give_effect(walker, "health_boost", 1, ticks=500)
    assert meadow.world.get(walker, Health).maximum == 28
    meadow.step(10)
    assert meadow.world.get(walker, Health).maximum == 20


def test_a_potion_and_a_cloud_dose_those_near(meadow):
    near, far, in_cloud = (meadow.spawn("walker", at=(x, 0, 0.5)) for x in (1.5, 6.5, -12.5))
    meadow.spawn("potion", at=(0, 2, 0.5), components={"Cloud": {"effect": "poison"}})
    cloud = meadow.spawn("area_effect_cloud", at=(-11.5, 0, 0.5))
    meadow.step(100)
    assert [meadow.health(mob) < 20 for mob in (near, far, in_cloud)] == [True, False, True]
    meadow.until(lambda: cloud not in meadow.world, 500)


@pytest.mark.parametrize(("pause", "breaks"), [(1, True), (10, False)])
@pytest.mark.parametrize("kind", ["boat", "minecart"])
def test_boats_and_carts_break_only_under_quick_hits(meadow, kind, pause, breaks):
    vehicle, player = meadow.spawn(kind, at=(0.5, 0, 0.5)), meadow.spawn("player", at=(8.5, 0, 0.5))
    for _ in range(5 if breaks else 30):
        meadow.attack(player, vehicle)
        meadow.step(pause)
    assert meadow.population() == ({"item": 1, "player": 1} if breaks else {kind: 1, "player": 1})


def pit(scene, settings=""):
    sim = scene(settings)
    sim.fill((-1, 0, -1), (1, 3, 1), "glass")
    sim.fill((0, 0, 0), (0, 2, 0), "air")
    return sim


@pytest.mark.parametrize("count", [24, 25, 100])
@pytest.mark.parametrize(("kind", "gap"), [("cow", 0), ("cow", 0.0008), ("chicken", 0), ("villager", 0.003)])
def test_cramming_leaves_exactly_twenty_four(scene, kind, gap, count):
    sim = pit(scene)
    for number in range(count):
        sim.spawn(kind, at=(0.5 + gap * (number - count / 2), 0, 0.5))
    hurts = sim.heard(Hurt)
    sim.step(200)
    assert sim.population()[kind] == 24
    assert {(hurt.cause, hurt.amount) for hurt in hurts} == ({("cramming", 6)} if count > 24 else set())


def test_small_mobs_that_spread_out_are_crammed_only_by_those_that_they_overlap(scene):
    sim = pit(scene)
    for number in range(100):
        sim.spawn("chicken", at=(0.45 + 0.001 * number, 0, 0.5))
    sim.step(200)
    places = [sim.at(chicken) for chicken in sim.all("chicken")]
    crowds = [sum(abs(x - a) < 0.4 and abs(z - c) < 0.4 for a, _, c in places) for x, _, z in places]
    assert len(places) > 24 and statistics.median(crowds) <= 24


def test_cramming_stops_at_the_scenes_own_limit(scene):
    sim = pit(scene, "max_cramming = 3")
    sim.spawn_many("cow", 10, at=(0.5, 0, 0.5))
    sim.step(200)
    assert sim.population()["cow"] == 3


@pytest.mark.parametrize(
    ("effect", "kind", "full"), [("instant_damage", "walker", -12), ("instant_health", "walker", 8)]
)
def test_a_splash_of_an_instant_effect_weakens_with_distance(meadow, effect, kind, full):
    keys = {"components": {"Health": {"points": 20, "maximum": 40}}}
    mobs = {gap: meadow.spawn(kind, at=(gap, 0, 0), **keys) for gap in (1, -2, 3, -4)}
    meadow.spawn("potion", at=(0, 0.1, 0), velocity=(0, -1, 0), components={"Cloud": {"effect": effect, "level": 2}})
    meadow.step(3)
    assert [meadow.health(mob) - 20 for mob in mobs.values()] == [0.75 * full, 0.5 * full, 0.25 * full, 0]


def test_a_direct_splash_is_whole_and_a_cloud_gives_half(meadow):
    struck, beside, misted = (meadow.spawn("walker", at=(x, 0, 0)) for x in (0, 2, 12))
    meadow.spawn("potion", at=(0, 3, 0), velocity=(0, -1, 0), components={"Cloud": {"effect": "poison", "ticks": 900}})
    meadow.spawn("area_effect_cloud", at=(13, 0, 0), components={"Cloud": {"effect": "instant_damage"}})
    meadow.step()
    left = [meadow.world.get(mob, Effects).active[0].ticks_left for mob in (struck, beside)]
    assert left == [900, round(900 * (1 - math.hypot(2, 2.25) / 4))]
    meadow.step(20)
    assert meadow.health(misted) == 17


@pytest.mark.parametrize(
    "shield", [{"Health": {"invulnerable": True}}, {"Health": {"hurt_ticks": 20, "last_damage": 9}}]
)
def test_a_hit_that_does_not_land_gives_no_effect(meadow, shield):
    victim = meadow.spawn("walker", at=(9, 0, 0), components=shield)
    meadow.attack(meadow.spawn("wither_skeleton", at=(-9, 0, 0)), victim)
    meadow.step(2)
    assert not meadow.world.has(victim, Effects)


@pytest.mark.parametrize(
    ("weapon", "effects", "dealt"),
    [
        *(("", {}, 1), ("golden_sword", {}, 4), ("stone_sword", {}, 5), ("diamond_sword", {}, 7), ("trident", {}, 9)),
        *(("netherite_sword", {}, 8), ("wooden_axe", {}, 7), ("iron_axe", {}, 9), ("netherite_axe", {}, 10)),
        *(("iron_sword", {"weakness": 1}, 2), ("iron_sword", {"strength": 2}, 12), ("", {"weakness": 1}, 0)),
    ],
)
def test_what_a_player_deals(meadow, walker, weapon, effects, dealt):
    meadow.attack(meadow.spawn("player", at=(9, 0, 0), equipment={"main_hand": weapon}, effects=effects), walker)
    assert meadow.health(walker) == 20 - dealt


@pytest.mark.parametrize(
    ("metal", "armour", "toughness", "steady"),
    [
        ("leather", 7, 0, 0),
        ("golden", 11, 0, 0),
        ("chainmail", 12, 0, 0),
        ("diamond", 20, 8, 0),
        ("netherite", 20, 12, 0.4),
    ],
)
@pytest.mark.parametrize("amount", [2, 15, 90])
def test_a_suit_of_armour_stops_its_share(meadow, walker, metal, armour, toughness, steady, amount):
    suit = {slot: piece.replace("iron", metal) for slot, piece in IRON.items()}
    mob = meadow.spawn("walker", at=(5, 0, 0.5), equipment=suit, components={"Health": {"points": 100}})
    meadow.hurt(mob, amount, by=walker, cause="attack")
    stopped = max(armour - amount / (2 + toughness / 4), armour / 5) / 25
    assert (100 - meadow.health(mob), meadow.speed(mob)[0]) == pytest.approx(
        (amount * (1 - stopped), 0.4 * (1 - steady))
    )


@pytest.mark.parametrize(("kind", "across", "up"), [("ravager", 0.2 + 0.75, 0.4), ("iron_golem", 0.4, 0.3608 + 0.4)])
def test_some_blows_throw_further_or_higher(meadow, walker, kind, across, up):
    meadow.attack(meadow.spawn(kind, at=(-9, 0, 0.5)), walker)
    assert meadow.speed(walker) == pytest.approx((across, up, 0), abs=1e-4)


def test_a_sonic_boom_goes_through_armour_and_throws_along_its_line(scene):
    sim = scene('mobs.boomer = { body.height = 2.9, targets = [{ do = "nearest" }], goals = [{ do = "sonic_boom" }] }')
    sim.spawn("boomer", at=(-10, 0, 0))
    player = sim.spawn("player", at=(0, 0, 0), equipment=IRON)
    sim.until(lambda: sim.health(player) < 20, 100)
    assert sim.health(player) == 10 and sim.speed(player)[0] == pytest.approx(0.4 + 2.5, abs=0.01)


@pytest.mark.parametrize("difficulty", [1, 2, 3])
def test_a_mobs_arrows_vary_and_go_by_difficulty(scene, difficulty):
    sim = scene(f'difficulty = "{["easy", "normal", "hard"][difficulty - 1]}"')
    archer, hurts = sim.spawn("walker", at=(-23, 0, -23)), sim.heard(Hurt)
    for x, z in itertools.product(range(-20, 22, 2), repeat=2):
        sim.spawn("walker", at=(x, 0, z))
        sim.spawn("arrow", at=(x, 3, z), velocity=(0, -5, 0), components={"Projectile": {"owner": archer}})
    sim.step()
    amounts, middle = [hurt.amount for hurt in hurts], 5 * (2 + 0.11 * difficulty)
    assert len(amounts) == 441 and statistics.mean(amounts) == pytest.approx(middle + 0.5, abs=0.2)
    assert statistics.stdev(amounts) == pytest.approx(math.sqrt((5 * 0.574) ** 2 / 6 + 1 / 12), rel=0.12)


@pytest.mark.parametrize(
    ("kind", "gear", "amounts"),
    [("strider", {}, [5, 5]), ("skeleton", {}, []), ("walker", {"head": "leather_helmet"}, [])],
)
def test_the_cold_hurts_some_more_and_others_not_at_all(scene, kind, gear, amounts):
    sim = scene('time = "midnight"')
    sim.fill((-1, 0, -1), (1, 0, 1), "powder_snow")
    sim.drive(sim.spawn(kind, at=(0.5, 0, 0.5), equipment=gear), forward=0)
    assert [amount for *_, amount in hurts(sim, 210)] == amounts


@pytest.mark.parametrize(("effect", "level", "times"), [("speed", 1, 1.2), ("speed", 2, 1.4), ("slowness", 2, 0.7)])
def test_speed_and_slowness_change_a_players_pace(meadow, effect, level, times):
    player = meadow.spawn("player", at=(0, 0, -20), effects={effect: level})
    meadow.drive(player, forward=1, yaw=0)
    meadow.step(30)
    start = meadow.at(player)[2]
    meadow.step(20)
    assert meadow.at(player)[2] - start == pytest.approx(4.317 * times, abs=0.002)


def test_lava_burns_on_for_fifteen_seconds(meadow):
    mob = meadow.spawn("walker", at=(0.5, 0, 0.5), components={"Health": {"points": 40}})
    meadow.set_block((0, 0, 0), "lava")
    meadow.step()
    meadow.set_block((0, 0, 0), "air")
    meadow.step(400)
    assert meadow.health(mob) == 40 - 4 - 14  # The first of 15 burns falls in the lava's hurt cooldown.


@pytest.mark.parametrize(
    ("effect", "level", "period", "change"),
    [("poison", 1, 25, -1), ("poison", 2, 12, -1), ("wither", 1, 40, -1), ("wither", 3, 10, -1)]
    + [("regeneration", 1, 50, 1), ("regeneration", 3, 12, 1)],
)
def test_an_effect_acts_at_its_own_rate(meadow, effect, level, period, change):
    mob, healths = meadow.spawn("walker", at=(0, 0, 0), components={"Health": {"points": 50, "maximum": 100}}), [50]
    meadow.give_effect(mob, effect, level, ticks=3 * period)
    for _ in range(4 * period):
        meadow.step()
        healths.append(meadow.health(mob))
    changes = {
        tick: after - before for tick, (before, after) in enumerate(itertools.pairwise(healths)) if after != before
    }
    assert changes == dict.fromkeys((0, period, 2 * period), change)


def test_cramming_leaves_twenty_four_in_each_of_many_pits_on_any_threads(scene):
    hashes, corners = set(), [*itertools.product(range(-20, 20, 6), repeat=2)]
    for threads in (1, 2, 3):
        sim = scene(threads=threads)
        sim.fill((-22, 0, -22), (22, 3, 22), "glass")
        for x, z in corners:
            sim.fill((x, 0, z), (x, 2, z), "air")
            sim.spawn_many("cow", 100, at=(x + 0.5, 0, z + 0.5))
        sim.step(70)
        assert Counter(tuple(map(math.floor, sim.at(cow)[::2])) for cow in sim.world.ids(Attributes)) == dict.fromkeys(
            corners, 24
        )
        hashes.add(sim.state_hash())
    assert len(hashes) == 1
