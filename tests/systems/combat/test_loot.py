"""Who gets credit for a death, and what becomes of gear. tests/mobs/test_amounts.py has each mob's own drops."""

from collections import Counter

import pytest

from mobkit import Body, InputError
from mobkit.components import Attributes, Equipment, Experience, Hurt, Inventory, ItemStack, Spawned

PINATA = """
time = "midnight"
[mobs.pinata]
attributes.health = 100
drops = [{ item = "apple", player_kill = true }, { item = "beef", cooks = true }]
experience = 7
"""
LOVED = ["gold_ore", "deepslate_gold_ore", "nether_gold_ore", "gold_block", "raw_gold", "raw_gold_block", "gold_ingot"]
LOVED += ["gilded_blackstone", "light_weighted_pressure_plate", "bell", "clock", "glistering_melon_slice"]
LOVED += ["enchanted_golden_apple", "golden_apple", "golden_carrot", "golden_horse_armor"]
LOVED += [f"golden_{armour}" for armour in ("helmet", "chestplate", "leggings", "boots")]
LOVED += [f"golden_{tool}" for tool in ("sword", "pickaxe", "shovel", "axe", "hoe")]


def lying(sim):
    found = Counter()
    for entity in sim.world.ids(ItemStack):
        found[str(sim.world.get(entity, ItemStack).item)] += sim.world.get(entity, ItemStack).count
    found["xp"] = sum(sim.world.get(orb, Experience).points for orb in sim.world.ids(Experience))
    return +found


def kill(sim, mobs, **keys):
    for mob in mobs:
        sim.hurt(mob, 1000, **keys)
    sim.step()
    return lying(sim)


@pytest.mark.parametrize(
    ("attacker", "owner", "wait", "credited"),
    [
        ("player", None, 0, True),
        ("player", None, 99, True),
        ("player", None, 100, False),
        ("wolf", "alex", 99, True),
        ("wolf", None, 0, False),
        ("wolf", "pete", 0, False),
        ("iron_golem", "alex", 0, False),
    ],
)
def test_a_player_or_their_pet_has_the_kill_for_a_hundred_ticks(scene, attacker, owner, wait, credited):
    sim = scene(PINATA)
    sim.spawn("player", at=(-20, 0, -20), name="alex"), sim.spawn("walker", at=(-20, 0, -22), name="pete")
    victim = sim.spawn("pinata", at=(20, 0, 20))
    sim.hurt(victim, 1, by=sim.spawn(attacker, at=(-22, 0, -20), **{"owner": owner} if owner else {}))
    sim.step(wait)
    assert kill(sim, [victim], cause="fall") == ({"apple": 1, "beef": 1, "xp": 7} if credited else {"beef": 1})


def test_an_arrow_is_its_archers_kill_and_lava_cooks(scene):
    sim = scene(PINATA)
    archer = sim.spawn("player", at=(-20, 0, -20))
    victim = sim.spawn("pinata", at=(0.5, 0, 0.5), components={"Health": {"points": 8}})
    sim.spawn("arrow", at=(-1, 1, 0.5), velocity=(3, 0, 0), components={"Projectile": {"owner": archer}})
    sim.step(12)
    sim.fill((-3, 0, -3), (6, 0, 3), "lava")
    sim.until(lambda: sim.health(victim) == 0, 5)
    assert lying(sim) == {"apple": 1, "cooked_beef": 1, "xp": 7}


def test_a_zombified_piglin_that_is_after_a_player_is_their_kill(scene):
    sim = scene()
    player, (struck, *others) = sim.spawn("player", at=(-20, 0, 0)), sim.spawn_many("zombified_piglin", 5, at=(0, 0, 0))
    sim.hurt(struck, 1, by=player)
    sim.step(20)
    assert 4 * 6 <= kill(sim, others, cause="fall")["xp"] <= 4 * 8


def test_a_skeleton_gets_a_disc_from_a_creeper_and_a_frog_one_ball_from_a_slime(scene):
    sim = scene('time = "midnight"')
    loot = kill(sim, sim.spawn_many("creeper", 200), by=sim.spawn("skeleton", at=(0, 0, 0)))
    del loot["gunpowder"]
    assert loot.total() == 200 and len(loot) == 12 and all(item.startswith("music_disc_") for item in loot)
    assert kill(sim, sim.spawn_many("tiny_slime", 50), by=sim.spawn("frog", at=(0, 0, 0)))["slime_ball"] == 50


def test_a_slime_splits_into_two_to_four(scene):
    sim = scene()
    kill(sim, sim.spawn_many("big_slime", 300))
    assert sim.population()["slime"] == pytest.approx(900, abs=50)


def test_gear_that_a_mob_came_by_always_drops_and_that_it_spawned_with_seldom(scene):
    sim = scene("""
        [mobs.looter]
        picks_up = ["iron_helmet"]
        equipment.main_hand = "iron_sword"
        experience = 1
        gear_experience = 2
    """)
    places = [(x, 0, z) for x in range(-20, 20, 4) for z in range(-20, 20, 4)]
    looters = [sim.spawn("looter", at=place, equipment={"feet": "iron_boots"}) for place in places]
    for looter, place in zip(looters, places, strict=True):
        sim.spawn("item", at=place, item="iron_helmet")
        sim.equip(looter, "off_hand", "shield")
    sim.step(15)
    assert lying(sim) == {}
    assert kill(sim, looters[:50], cause="fall") == {"iron_helmet": 50, "shield": 50}
    loot = kill(sim, looters[50:], by=sim.spawn("player", at=(23, 0, 23)))
    assert (loot["iron_helmet"], loot["xp"]) == (100, 50 * 5) and 1 <= loot["iron_sword"] + loot["iron_boots"] <= 19


def test_gear_that_was_dropped_and_picked_up_again_is_not_lost(scene):
    sim = scene(
        'mobs.juggler = { picks_up = ["bow"], equipment.main_hand = "bow", goals = [{ do = "drop", cooldown = 999 }] }'
    )
    juggler = sim.spawn("juggler", at=(0.5, 0, 0.5))
    sim.until(lambda: lying(sim), 10)
    sim.until(lambda: not lying(sim), 30)
    assert kill(sim, [juggler]) == {"bow": 1}


@pytest.mark.parametrize("kind", ["player", "armor_stand"])
def test_players_and_stands_drop_all_that_they_wear(meadow, kind):
    wearer = meadow.spawn(kind, at=(0, 0, 0), equipment={"head": "iron_helmet", "main_hand": "bow"})
    assert kill(meadow, [wearer]) - Counter(["armor_stand"]) == {"iron_helmet": 1, "bow": 1}


def test_piglins_take_all_that_they_love_and_keep_all_but_the_ingot(scene):
    items = [*LOVED, "gold_nugget", "porkchop", "cooked_porkchop", "iron_ingot"]
    sim = scene(terrain=f'{{ kind = "flat", origin = [0, -4, 0], size = [{48 * len(items)}, 12, 16] }}')
    piglins = {item: sim.spawn("piglin", at=(48 * lane + 20, 0, 8)) for lane, item in enumerate(items)}
    for lane, item in enumerate(items):
        sim.spawn("item", at=(48 * lane + 23, 0, 8), item=item)
    sim.step(90)
    assert lying(sim) == {"iron_ingot": 1}
    assert [item for item, piglin in piglins.items() if sim.holds(piglin, "pose.action == 'admire'")] == LOVED
    sim.step(120)
    assert sim.world.get(piglins["golden_helmet"], Equipment).head == "golden_helmet"
    assert sim.world.get(piglins["gold_nugget"], Inventory).slots[0].count == 1
    before = lying(sim)
    assert kill(sim, piglins.values(), cause="fall") - before == Counter({*LOVED, "gold_nugget"} - {"gold_ingot"})


def test_piglins_watch_a_player_who_holds_anything_that_they_love(meadow):
    piglin, player = meadow.spawn("piglin", at=(0, 0, 0)), meadow.spawn("player", at=(4, 0, 0))
    meadow.equip(player, "feet", "golden_boots")
    meadow.drive(piglin, forward=0)
    watched = []
    for item in [*LOVED, "gold_nugget"]:
        meadow.equip(player, "main_hand", item)
        meadow.step(21)
        watched += [item] * meadow.holds(piglin, "nearest_player_holding_wanted_item")
    assert watched == LOVED


def test_barters_come_by_the_games_weights(scene):
    sim = scene("max_cramming = 0", '{ kind = "flat", origin = [0, -4, 0], size = [400, 12, 400] }')
    piglins = sim.spawn_many("piglin", 1500, equipment={"off_hand": "gold_ingot"})
    spawned = sim.heard(Spawned)
    sim.step(125)
    goods = Counter(str(sim.world.get(entity, ItemStack).item) for entity in sim.world.ids(ItemStack))
    weights = dict.fromkeys(["obsidian", "crying_obsidian", "fire_charge", "leather", "soul_sand", "nether_brick"], 40)
    weights |= {"spectral_arrow": 40, "gravel": 40, "blackstone": 40, "string": 20, "quartz": 20, "water_bottle": 10}
    weights |= {"iron_nugget": 10, "ender_pearl": 10, "iron_boots": 8, "potion": 8, "splash_potion": 8, "book": 5}
    assert (
        goods.keys() == weights.keys()
        and len({event.entity for event in spawned} - {*piglins}) == 1500
        and sum(weights.values()) == 459
    )
    for item, weight in weights.items():
        assert goods[item] == pytest.approx(1500 * weight / 459, abs=4 * (1500 * weight / 459) ** 0.5), item


def test_a_users_mob_can_vary_and_take_damage_by_its_own_rules(scene):
    sim = scene("""
        [mobs.golem]
        random_attributes = { health = [30, 31], Armour_Toughness = [[1, 2], [2, 1]] }
        damage_taken = [{ causes = "minecraft:Magic", times = 0.15 }, { when = "health < 0.5", minus = 2 }]
    """)
    golems, hurts = sim.spawn_many("golem", 100), sim.heard(Hurt)
    assert {sim.health(golem) for golem in golems} == {30, 31}
    toughness = [sim.world.get(golem, Attributes).armour_toughness for golem in golems]
    assert 2 < min(toughness) < 2.5 and 3.5 < max(toughness) < 4
    for amount, cause in [(20, "magic"), (15, "attack"), (5, "attack"), (1, "attack")]:
        sim.hurt(golems[0], amount, cause=cause)
        sim.step(10)
    assert [hurt.amount for hurt in hurts] == [3, 15, 3, 0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('drops = [{ item = ["apple", "aple"] }]', r"drops\[0\].item: .*did you mean 'apple'"),
        ('drops = [{ item = "apple", killed_by = "zombi" }]', r"drops\[0\].killed_by: .*did you mean 'zombie'"),
        ('damage_taken = [{ causes = "fal" }]', r"damage_taken\[0\].causes: .*did you mean 'fall'"),
        ('player_kill_when = "targt"', "player_kill_when: .*did you mean 'target'"),
        ("random_attributes.sped = [0, 1]", "random_attributes.sped: .*did you mean 'speed'"),
        ("random_attributes.speed = [[0, 6], [0, 6]]", "random_attributes.speed: .*10"),
        ("random_attributes.health = [0, 6]", "random_attributes.health: .*1 or more"),
        ("experience = [1, 2, 3]", "experience"),
    ],
)
def test_mistakes_are_named(scene, keys, message):
    with pytest.raises(InputError, match=message):
        scene(f"[mobs.odd]\n{keys}").spawn("odd", at=(0, 0, 0))


def test_a_corpse_no_longer_has_what_it_dropped(meadow):
    player = meadow.spawn("player", at=(0, 0, 0), equipment={"head": "iron_helmet", "off_hand": "bow"})
    meadow.world.view(Body, player).give_item("apple", 3)
    meadow.step()
    assert kill(meadow, [player]) == {"iron_helmet": 1, "bow": 1, "apple": 3}
    assert not any(meadow.world.get(player, Equipment)) and not meadow.world.column(Inventory)["slots"]["count"].any()


@pytest.mark.parametrize(
    ("block", "item", "counts"),
    [
        ("deepslate_diamond_ore", "diamond", {1}),
        ("iron_ore", "raw_iron", {1}),
        ("copper_ore", "raw_copper", {2, 3, 4, 5}),
        ("redstone_ore", "redstone", {4, 5}),
        ("clay", "clay_ball", {4}),
        ("glowstone", "glowstone_dust", {2, 3, 4}),
        ("melon", "melon_slice", {3, 4, 5, 6, 7}),
        ("bookshelf", "book", {3}),
        ("shroomlight", "shroomlight", {1}),
        ("verdant_froglight", "verdant_froglight", {1}),
    ],
)
def test_what_a_block_drops_when_tnt_breaks_it(scene, block, item, counts):
    sim = scene(f'fill = [{{ from = [-9, -1, -9], to = [9, -1, 9], block = "{block}" }}]')
    sim.fill((-9, -2, -9), (9, -2, 9), "bedrock")
    for x, z in [(-5, -5), (-5, 5), (5, -5), (5, 5)]:
        sim.spawn("tnt", at=(x, 0, z), components={"Explosive": {"fuse": 1}})
    sim.until(lambda: lying(sim), 3)
    stacks = [sim.world.get(entity, ItemStack) for entity in sim.world.ids(ItemStack)]
    found = [stack.count for stack in stacks if stack.item == item]
    assert set(found) == counts and len(found) == 19 * 19 - sim.terrain.count_blocks().get(block, 0)
