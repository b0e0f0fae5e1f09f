"""What the scenarios of the brain mobs leave out: anger, hearing, word of mouth and barter, on any mob."""

from collections import Counter

import pytest

from mobkit.addons.vibrations.components import MAX_SUSPECTS, Anger, Listener
from mobkit.components import Equipment, ItemStack

GRUMP = """
[mobs.grump]
attributes.health = 1000
components = { Anger = {}, Listener = {} }
sensors = ["sculk_vibrations", { use = "hurt_by", scan_rate = 1 }]
brain.core = [
    { do = "get_angry", at = "vibration_source" },
    { do = "get_angry", at = "vibration_shooter", by = 10 },
    { do = "get_angry", at = "hurt_by_entity", by = 50, when = "just_hit" },
    { do = "brood", fades_every = FADE },
    { do = "mark", memory = "heard", source = "vibration" },
]
"""


def grumpy(scene, fade=0):
    sim = scene(GRUMP.replace("FADE", str(fade)))
    return sim, sim.spawn("grump", at=(0.5, 0, 0.5), components={"Attributes": {"knockback_resistance": 1}})


def provoke(sim, mob, culprit, times=1):
    for _ in range(times):
        sim.attack(culprit, mob)
        sim.step(12)


def goods(sim):
    stacks = [sim.world.get(item, ItemStack) for item in sim.all("item")]
    return sum((Counter({str(stack.item): stack.count}) for stack in stacks), Counter())


def test_anger_ranks_the_angry_first_and_then_players(scene):
    sim, grump = grumpy(scene)
    walker, player = sim.spawn("walker", at=(4.5, 0, 0.5)), sim.spawn("player", at=(-4.5, 0, 0.5))

    provoke(sim, grump, walker)
    provoke(sim, grump, player)
    assert sim.holds(grump, "suspect.kind == 'player' and suspicion == 50")

    provoke(sim, grump, walker, times=4)
    assert sim.holds(grump, "suspect.kind == 'walker' and suspicion == 150")

    sim.remove(walker)
    sim.step(2)
    assert sim.holds(grump, "suspect.kind == 'player' and suspicion == 50")


def test_anger_fades_by_a_point_a_second(scene):
    sim, grump = grumpy(scene, fade=20)
    provoke(sim, grump, sim.spawn("walker", at=(4.5, 0, 0.5)))
    before = sim.evaluate(grump, "suspicion")

    sim.step(200)
    assert sim.evaluate(grump, "suspicion") == before - 10

    sim.step(800)
    assert not sim.holds(grump, "suspect")


def test_a_crowd_of_suspects_does_not_push_out_the_worst(scene):
    sim, grump = grumpy(scene)
    provoke(sim, grump, sim.spawn("player", at=(-4.5, 0, 0.5)), times=2)

    for place in range(MAX_SUSPECTS + 2):
        provoke(sim, grump, sim.spawn("walker", at=(4.5, 0, place - 8.5)))

    assert sim.holds(grump, "suspect.kind == 'player' and suspicion == 100")


def test_a_vibration_travels_a_block_a_tick_and_deafens_for_two_seconds(scene):
    sim, grump = grumpy(scene)
    player = sim.spawn("player", at=(12.5, 0, 0.5))
    sim.step(5)
    sim.drive(player, forward=1, yaw=90)

    first = sim.until(lambda: sim.holds(grump, "suspicion == 35"), 40)
    second = sim.until(lambda: sim.holds(grump, "suspicion == 70"), 80)

    assert 12 <= first <= 14
    assert 40 <= second <= 44


def test_steps_beyond_sixteen_blocks_go_unheard(scene):
    sim, grump = grumpy(scene)
    sim.drive(sim.spawn("player", at=(17.5, 0, -5.5)), forward=1, yaw=0)

    sim.step(60)

    assert not sim.holds(grump, "heard")


def test_a_landing_snowball_draws_the_ear_and_angers_a_little(scene):
    sim, grump = grumpy(scene)
    player = sim.spawn("player", at=(-20.5, 0, 0.5))
    sim.spawn("snowball", at=(6.5, 3, 0.5), velocity=(0, -0.5, 0), components={"Projectile": {"owner": player}})

    sim.step(30)

    assert sim.holds(grump, "suspect.kind == 'player' and suspicion == 10 and heard.distance < 7")


def test_a_blast_is_heard_but_nobody_is_blamed(scene):
    sim, grump = grumpy(scene)
    sim.explode((10.5, 0.5, 0.5), power=1, breaks_blocks=False)

    sim.step(20)

    assert sim.holds(grump, "heard.distance == 10 and not suspect")


def test_mobs_without_anger_or_hearing_carry_neither(meadow):
    piglin = meadow.spawn("piglin", at=(0.5, 0, 0.5))

    assert not meadow.world.has(piglin, Anger)
    assert not meadow.world.has(piglin, Listener)


def test_a_mob_that_broods_is_given_anger(scene):
    sim = scene('[mobs.sulker]\nbrain.core = [{ do = "brood" }]')
    assert sim.evaluate(sim.spawn("sulker", at=(0.5, 0, 0.5)), "anger.angry_from") == 80


def test_a_calm_warden_digs_away_after_a_minute(meadow):
    warden = meadow.spawn("warden", at=(0.5, 0, 0.5))

    assert 1300 <= meadow.until(lambda: warden not in meadow.all("warden"), 1400) <= 1310


def test_wardens_of_either_mind_leave_each_other_be(meadow):
    wardens = [meadow.spawn("warden", at=(0.5, 0, 0.5)), meadow.spawn("group_warden", at=(3.5, 0, 0.5))]

    meadow.step(400)

    assert not any(meadow.holds(warden, "suspect") for warden in wardens)


def test_hitting_one_piglin_angers_its_kin_at_a_player_in_gold(meadow):
    victim, kin = meadow.spawn("piglin", at=(0.5, 0, 0.5)), meadow.spawn("piglin_brute", at=(0.5, 0, 3.5))
    other = meadow.spawn("piglin", at=(3.5, 0, 0.5))
    player = meadow.spawn("player", at=(-20.5, 0, 0.5), equipment={"head": "golden_helmet"})
    meadow.step(21)

    meadow.attack(player, victim)
    meadow.step(5)

    assert all(meadow.holds(mob, "target.kind == 'player'") for mob in (victim, kin, other))


def test_a_hit_forfeits_the_ingot(meadow):
    piglin = meadow.spawn("piglin", at=(0.5, 0, 0.5), equipment={"off_hand": "gold_ingot"})
    meadow.step(50)

    meadow.attack(meadow.spawn("player", at=(10.5, 0, 0.5), effects={"resistance": 5}), piglin)
    meadow.step(150)

    assert not meadow.world.get(piglin, Equipment).off_hand
    assert not goods(meadow)


@pytest.mark.parametrize(("item", "baby"), [("golden_apple", False), ("gold_ingot", True)])
def test_only_an_adult_pays_and_only_for_an_ingot(meadow, item, baby):
    piglin = meadow.spawn("piglin", at=(0.5, 0, 0.5), baby=baby, equipment={"off_hand": item})

    meadow.step(130)

    assert not meadow.world.get(piglin, Equipment).off_hand
    assert not goods(meadow)


def test_two_piglins_cannot_share_one_ingot(meadow):
    piglins = [meadow.spawn("piglin", at=(x, 0, 0.5)) for x in (-0.5, 1.5)]
    meadow.spawn("item", at=(0.5, 0, 0.5), item="gold_ingot")

    meadow.step(100)

    assert sorted(str(meadow.world.get(piglin, Equipment).off_hand) for piglin in piglins) == ["", "gold_ingot"]
    assert not goods(meadow)


def test_barter_goods_come_by_weight(meadow):
    for x in range(-20, 20, 2):
        for z in range(-20, 20, 2):
            meadow.spawn("piglin", at=(x + 0.5, 0, z + 0.5), equipment={"off_hand": "gold_ingot"})

    meadow.step(122)

    assert 20 <= goods(meadow)["obsidian"] <= 50  # 40 in 469, of 400
    assert goods(meadow)["book"] <= 12


def test_a_frog_jumps_only_where_there_is_headroom(meadow):
    meadow.fill((-24, 1, -24), (0, 1, 23), "stone")
    roofed, free = (meadow.spawn("frog", at=(x, 0, 0.5), effects={"slowness": 7}) for x in (-10.5, 10.5))

    meadow.until(lambda: meadow.at(free)[1] > 0.8, 200)
    meadow.step(300)

    assert meadow.at(roofed) == pytest.approx((-10.5, 0, 0.5))


def test_a_restored_warden_fights_the_same_fight(meadow):
    meadow.spawn("warden", at=(0.5, 0, 0.5))
    meadow.spawn_many("cow", 6)
    meadow.step(100)
    saved = meadow.snapshot()
    meadow.step(400)
    first = meadow.state_hash()

    meadow.restore(saved)
    meadow.step(400)

    assert meadow.state_hash() == first
