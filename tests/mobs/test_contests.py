"""Shipped behaviours that go for one thing at the same moment: one of them gets it."""

import pytest

from mobkit import ATTACK_TARGET, Cell, Mob, Phase, World, system
from mobkit.addons.architect.digging.building import place_tactical
from mobkit.addons.architect.digging.components import BreakResult
from mobkit.addons.architect.digging.excavator import Excavator
from mobkit.components import Ate, BreakEnded, Bred, Digging, Equipment, Ice, ItemStack, PickedUp

RING = [(2.0, 0, 0.5), (-1.0, 0, 0.5), (0.5, 0, 2.0), (0.5, 0, -1.0)]


def crowd(scene, keys, places=RING, **spawn):
    sim = scene(f"[mobs.rival]\n{keys}")
    return sim, [sim.spawn("rival", at=place, **spawn) for place in places]


def drop(sim, item, count, at=(0.5, 0, 0.5)):
    return sim.spawn("item", at=at, item=item, components={"ItemStack": {"count": count, "delay": 0}})


def lying(sim, item):
    stacks = [sim.world.get(stack, ItemStack) for stack in sim.all("item")]
    return sum(stack.count for stack in stacks if stack.item == item)


def holding(sim, mobs, item):
    return sum(list(sim.world.get(mob, Equipment)).count(item) for mob in mobs)


@pytest.mark.parametrize("reserves", ["true", "false"])
@pytest.mark.parametrize("deed", ["eat", "replace", "place"])
def test_each_block_rewards_one_of_those_who_go_to_it(scene, deed, reserves):
    block = "cobblestone" if deed == "place" else "air"
    keys = f'then = "{deed}", block = "{block}", reserves = {reserves}, remembers = "done", when = "not done"'
    goal = f'{{ do = "go_to_block", blocks = "oak_log", within = 3, interval = 1, work_ticks = 10, {keys} }}'
    sim, mobs = crowd(scene, f"goals = [{goal}]", RING * 3)
    sim.fill((0, -1, 0), (0, -1, 2), "oak_log")
    meals = sim.heard(Ate)
    sim.step(150)
    assert sum(sim.holds(mob, "done") for mob in mobs) == 3
    assert [meal.food for meal in meals] == ["oak_log"] * 3 * (deed == "eat")
    blocks = sim.terrain.count_blocks()
    assert (blocks.get("oak_log", 0), blocks.get("cobblestone", 0)) == ((3, 3) if deed == "place" else (0, 0))


def test_workers_spread_out_over_the_blocks(scene):
    goal = '{ do = "go_to_block", blocks = "melon", then = "eat", range = 16, interval = 400, work_ticks = 100 }'
    sim, _ = crowd(scene, f"goals = [{goal}]")
    for z in range(0, 12, 3):
        sim.set_block((8, -1, z), "melon")
    sim.step(400)  # One after another, they would need as long for the work alone.
    assert "melon" not in sim.terrain.count_blocks()


def test_one_that_is_penned_in_leaves_the_block_to_those_who_can_reach_it(scene):
    goal = '{ do = "go_to_block", blocks = "melon", then = "eat", range = 16, interval = 20 }'
    sim, [_, free] = crowd(scene, f"goals = [{goal}]", [(0.5, 0, 0.5), (16.5, 0, 0.5)])
    sim.fill((-1, 0, -1), (1, 2, 1), "stone")
    sim.fill((0, 0, 0), (0, 2, 0), "air")
    sim.set_block((4, -1, 0), "melon")
    meals = sim.heard(Ate)
    sim.step(250)
    assert [meal.entity for meal in meals] == [free]


def test_a_tuft_and_the_turf_under_it_feed_two(scene):
    sim, _ = crowd(scene, 'body.width = 0.1\ngoals = [{ do = "graze", chance = 1 }]', [(0.5, 0, 0.5)] * 6)
    sim.set_block((0, 0, 0), "short_grass")
    meals = sim.heard(Ate)
    sim.step(100)
    assert [meal.food for meal in meals] == ["short_grass", "grass_block"]


def test_two_thieves_and_its_hungry_owner_share_one_apple(scene):
    for delay in range(4):
        eats = f'[mobs.owner]\ngoals = [{{ do = "eat", items = ["apple"], ticks = {delay} }}]'
        sim, thieves = crowd(scene, f'goals = [{{ do = "steal", reach = 3 }}]\n{eats}')
        owner, meals = sim.spawn("owner", at=(0.5, 0, 0.5), equipment={"main_hand": "apple"}), sim.heard(Ate)
        for thief in thieves:
            sim.world.view(Mob, thief).remember(ATTACK_TARGET, owner)
        sim.step(20)
        assert len(meals) + holding(sim, thieves, "apple") == 1 and not holding(sim, [owner], "apple")


def test_each_ingot_buys_one_thing(scene):
    keys = """
    sensors = ["nearest_items"]
    picks_up = ["gold_ingot"]
    equipment.main_hand = "stick"
    goals = [
        { do = "pick_up", source = "nearest_visible_wanted_item" },
        { do = "barter", gives = ["obsidian"] },
        { do = "barter", gives = ["obsidian"] },
    ]
    """
    sim, _ = crowd(scene, keys)
    drop(sim, "gold_ingot", 7)
    news = sim.heard(PickedUp)
    sim.step(120)
    assert (len(news), lying(sim, "gold_ingot"), lying(sim, "obsidian")) == (7, 0, 7)


def test_fetchers_go_for_an_item_each(scene):
    sim, mobs = crowd(scene, 'picks_up = ["bone"]\ngoals = [{ do = "fetch", range = 16, interval = 1, cooldown = 0 }]')
    for at in [(9.5, 0, 0.5), (-11.5, 0, 0.5), (0.5, 0, 12.5), (0.5, 0, -12.5)]:
        drop(sim, "bone", 1, at)
    sim.step(130)  # There is time for one walk, and not for two.
    assert holding(sim, mobs, "bone") == 4


def test_mothers_that_give_birth_together_keep_to_the_cap(scene):
    sim, _ = crowd(scene, 'goals = [{ do = "give_birth", cap = 6 }]')
    births = sim.heard(Bred)
    sim.step(10)
    assert (sim.population()["rival"], len(births)) == (6, 2)


def test_three_in_love_have_one_baby(meadow):
    for place in RING[:3]:
        meadow.spawn("cow", at=place, components={"Age": {"love_ticks": 600}})
    meadow.step(200)
    assert meadow.population()["cow"] == 4


def test_one_of_the_killers_has_the_kill(scene):
    keys = 'counters.kills.on_kill = 1\nattributes.attack_damage = 50\ngoals = [{ do = "tongue" }]'
    sim, mobs = crowd(scene, keys)
    prey = sim.spawn("walker", at=(0.5, 0, 0.5))
    for mob in mobs:
        sim.world.view(Mob, mob).remember(ATTACK_TARGET, prey)
    assert sim.until(lambda: prey not in sim.world, 20) < 10  # It is swallowed.
    sim.step(2)
    assert sorted(sim.evaluate(mob, "kills") for mob in mobs) == [0, 0, 0, 1]


DIGGER = 'attributes.follow_range = 64\ngoals = [{ do = "approach" }]'


def test_two_diggers_at_one_wall_break_each_block_once(scene):
    sim, mobs = crowd(scene, DIGGER, [(0.5, 0, 0.5)] * 2)
    sim.fill((-1, -1, -1), (9, 2, 1), "bedrock")
    sim.fill((0, 0, 0), (8, 1, 0), "air")
    sim.fill((1, 0, 0), (2, 1, 0), "dirt")
    ended, quarry = sim.heard(BreakEnded), sim.spawn("player", at=(8.5, 0, 0.5))
    for mob in mobs:
        sim.world.view(Mob, mob).remember(ATTACK_TARGET, quarry)
    sim.step(200)
    assert sum(sim.world.get(mob, Digging).broken for mob in mobs) == 4
    assert [end.result for end in ended].count(BreakResult.DESTROYED) == 4 < len(ended)


def test_diggers_that_build_in_one_cell_spend_one_block(scene):
    sim, mobs = crowd(scene, DIGGER)
    ice = sim.terrain.palette.number("packed_ice")

    @system(Phase.SELECT, every=100)
    def build(world: World) -> None:
        for mob in mobs:
            assert place_tactical(world.view(Excavator, mob), Cell(0, 0, 0), ice)

    sim.add_system(build)
    sim.step()
    assert sim.terrain.block((0, 0, 0)) == "packed_ice"
    assert [sim.world.get(mob, Digging).tactical_used for mob in mobs] == [1, 0, 0, 0]
    assert [sim.world.get(mob, Ice).count for mob in mobs] == [1, 0, 0, 0]
