from itertools import groupby

from mobkit import lab
from mobkit.components import Contact, Equipment, Position

GUARD = """
mobs.enemy = { attributes.knockback_resistance = 1, body.pushable = false }
spawn = [
    { mob = "player", name = "owner", at = [0.5, 0, 0.5] },
    { mob = "guard", name = "guard", owner = "owner", at = [0.5, 0, 1.5] },
]

[mobs.guard]
targets = [{ do = "nearest", of = ["enemy"], range = 12 }]
goals = [{ do = "melee", priority = 1 }, { do = "follow_owner", starts_at = 6, teleports_at = 0, priority = 2 }]
"""


def test_a_guard_finishes_its_attack_and_then_goes_back(scene):
    sim = scene(GUARD)
    guard, enemy, goals = sim.entity("guard"), sim.spawn("enemy", (9.5, 0, 0.5)), []
    sim.until(lambda: "melee" in sim.explain(guard).running, 100)
    for _ in range(500):
        goals.append([goal for goal in sim.explain(guard).running if goal != "nearest"])
        sim.step()
    assert [running for running, _ in groupby(goals) if running] == [["melee"], ["follow_owner"]]
    assert enemy not in sim.world
    assert abs(sim.at(guard)[0]) < 3


def test_a_guard_keeps_to_one_of_two_enemies_that_take_turns_to_be_nearer(scene):
    sim = scene(GUARD)
    guard, sides = sim.entity("guard"), {sim.spawn("enemy", (0.5 + 9 * side, 0, 0.5)): side for side in (1, -1)}
    targets = set()
    while all(sim.health(enemy) > 0 for enemy in sides) and sim.tick < 500:
        for turn, (enemy, side) in enumerate(sides.items()):
            sim.world.get(enemy, Position).x = 0.5 + side * (9 - 0.1 * (sim.tick % 2 == turn))
        sim.step()
        targets |= {sim.explain(guard).target} - {None, 0}
    [target] = targets
    assert {enemy: sim.health(enemy) for enemy in sides} == dict.fromkeys(sides, 20) | {target: 0}


def test_a_hurt_zombie_rouses_only_zombies_that_are_near(scene):
    sim = scene('time = "midnight"')
    zombie, near, far = (sim.spawn("zombie", (x, 0, 0.5)) for x in (-20.5, -10.5, 22.5))
    stranger, bully = sim.spawn("zombified_piglin", (-18.5, 0, 3.5)), sim.spawn("walker", (-20.5, 0, 3.5))
    sim.attack(bully, zombie)
    sim.step(6)
    assert [sim.holds(mob, "target") for mob in (zombie, near, far, stranger)] == [True, True, False, False]


def test_many_summoners_keep_to_one_cap(scene):
    sim = scene('mobs.caller.goals = [{ do = "summon", mob = "walker", count = 2, cap = 3, owned = true }]')
    for x in range(5):
        sim.spawn("caller", (x + 0.5, 0, 0.5))
    sim.step(450)
    assert sim.population()["walker"] == 3
    assert all(sim.holds(walker, "tame and on_ground") for walker in sim.all("walker"))
    sim.remove(sim.all("walker")[0])
    sim.step(210)
    assert sim.population()["walker"] == 3


def test_an_effect_reaches_the_named_kinds_within_range(scene):
    sim = scene('mobs.toad.goals = [{ do = "give_effect", effect = "poison", range = 5, of = ["walker"] }]')
    places = [("toad", 0.5), ("walker", 4.5), ("walker", 6.5), ("player", -2.5)]
    mobs = [sim.spawn(mob, (x, 0, 0.5)) for mob, x in places]
    sim.step(60)
    assert [sim.health(mob) < 20 for mob in mobs] == [False, True, False, False]


def test_a_healer_mends_a_little_at_a_time(scene):
    sim = scene('mobs.troll.goals = [{ do = "heal", points = 2, cooldown = 40 }]')
    troll = sim.spawn("troll", (0.5, 0, 0.5))
    sim.hurt(troll, 5)
    sim.step(20)
    assert sim.health(troll) == 17
    sim.step(200)
    assert sim.health(troll) == 20


def test_a_mob_fetches_what_it_picks_up_and_passes_the_rest(scene):
    sim = scene('mobs.magpie = { picks_up = ["gold_ingot"], goals = [{ do = "fetch" }] }')
    magpie = sim.spawn("magpie", (0.5, 0, 0.5))
    sim.spawn("item", (-2.5, 0, 0.5), item="bone")
    sim.spawn("item", (6.5, 0, 0.5), item="gold_ingot")
    sim.step(150)
    assert sim.world.get(magpie, Equipment).main_hand == "gold_ingot"
    assert sim.population()["item"] == 1


def test_a_mob_works_through_blocks_from_the_nearest(scene):
    goal = 'do = "go_to_block", blocks = ["poppy"], interval = 10, work_ticks = 20, then = "replace", block = "fern"'
    sim = scene(f"mobs.gardener.goals = [{{ {goal} }}]")
    sim.spawn("gardener", (0.5, 0, 0.5))
    for x in (3, -5, 20):
        sim.set_block((x, 0, 0), "poppy")
    sim.until(lambda: sim.terrain.block((3, 0, 0)) == "fern", 100)
    assert sim.terrain.block((-5, 0, 0)) == "poppy"
    sim.step(300)
    assert [sim.terrain.block((x, 0, 0)) for x in (-5, 20)] == ["fern", "poppy"]


def test_a_hit_wakes_a_sleeper_and_nobody_sleeps_by_day(meadow):
    player = meadow.spawn("player", (0.5, 0, 0.5))
    assert not meadow.sleep(player)
    meadow.set_time("midnight")
    assert meadow.sleep(player)
    meadow.step(50)
    meadow.hurt(player, 1)
    meadow.step(100)
    assert meadow.holds(player, "night and not asleep.since >= 0")


def test_three_tenths_of_a_flock_are_on_the_move(scene):
    sim = scene(terrain='{ kind = "hills", size = [128, 48, 128] }')
    sim.spawn_many("sheep", 1000)
    sim.step(200)
    shares = []
    for _ in range(10):
        sim.step(20)
        shares.append(sim.world.column(Contact)["moving"][sim.world.rows(Equipment)].mean())
    assert sum(shares) / len(shares) >= 0.3


def test_a_busy_scene_is_the_same_on_two_threads(scene):
    hashes = set()
    for threads in (1, 2):
        sim = scene('time = "midnight"', terrain='{ kind = "flat", size = [160, 24, 160] }', threads=threads)
        for mob, count in {"sheep": 3000, "wolf": 600, "slime": 400, "skeleton": 600, "player": 40}.items():
            sim.spawn_many(mob, count)
        sim.step(100)
        hashes.add(sim.state_hash())
    assert len(hashes) == 1


def test_a_scenario_can_mount_and_explode(tmp_path):
    (tmp_path / "ride.toml").write_text("""
        ticks = 20
        terrain = { kind = "flat", origin = [-16, -8, -16], size = [32, 32, 32] }
        spawn = [{ mob = "player", name = "alex", at = [0, 0, 0] }, { mob = "pig", name = "pig", at = [8, 0, 3] }]
        event = [
            { do = "mount", entity = "alex", target = "pig" },
            { do = "explode", tick = 10, at = [9, 0, 3], power = 1 },
        ]
        check = [
            { entity = "alex", to = 10, always = "riding and health == 1" },
            { entity = "alex", eventually = "last_hurt.cause == 'explosion'" },
        ]
    """)
    [scenario] = lab.load_scenarios(tmp_path / "ride.toml")
    assert not lab.Trial(scenario, rotation=90).finish()


def test_a_dolphin_speeds_a_player_who_swims_fast(meadow):
    meadow.fill((-8, -6, -8), (8, -1, 8), "water")
    meadow.spawn("dolphin", (2.5, -3, 0.5))
    player = meadow.spawn("player", (0.5, -3, 0.5))
    meadow.step(10)
    assert not meadow.holds(player, "effects.count")
    meadow.drive(player, sprint=True)
    meadow.step(40)
    assert meadow.holds(player, "effects.count")


def test_a_drowned_throws_the_trident_that_it_holds(scene):
    sim = scene('time = "midnight"')
    sim.spawn("drowned", (0.5, 0, 0.5), equipment={"main_hand": "trident"})
    player = sim.spawn("player", (8.5, 0, 0.5))
    sim.until(lambda: sim.health(player) < 20, 300)
    assert sim.holds(player, "last_hurt.cause == 'projectile'")
