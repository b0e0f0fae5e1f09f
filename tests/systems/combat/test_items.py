from collections import Counter

import pytest

from mobkit.components import Died, Equipment, Inventory, ItemStack, PickedUp


def lying(sim):
    """The size of each pile on the ground, by item."""
    stacks = [sim.world.get(item, ItemStack) for item in sim.all("item")]
    return sorted((stack.item, stack.count) for stack in stacks)


def drop(sim, item, count, at):
    return sim.spawn("item", at=at, item=item, components={"ItemStack": {"count": count}})


def test_a_dead_mob_drops_its_things_and_lies_for_a_second(meadow):
    sheep = meadow.spawn("sheep", at=(0.5, 0, 0.5), equipment={"head": "iron_helmet"})
    player, deaths = meadow.spawn("player", at=(20.5, 0, 0.5)), meadow.heard(Died)
    meadow.hurt(sheep, 50, by=player)
    assert meadow.until(lambda: sheep not in meadow.world, 25) == 20
    assert deaths == [Died(sheep, "sheep", player, "generic")]
    assert [item for item, _ in lying(meadow)] == ["iron_helmet", "mutton", "white_wool"]
    assert meadow.population()["experience_orb"] == 1


def test_a_player_picks_up_after_the_delay_and_drops_it_all_at_death(meadow):
    player, news = meadow.spawn("player", at=(0.5, 0, 0.5)), meadow.heard(PickedUp)
    near, _far = drop(meadow, "wheat", 70, (1.5, 0, 0.5)), drop(meadow, "bone", 1, (3.5, 0, 0.5))
    assert meadow.until(lambda: near not in meadow.world, 20) == 10
    assert news == [PickedUp(player, "wheat", 70)]
    assert meadow.world.get(player, Inventory).slots["count"][:3].tolist() == [64, 6, 0]
    meadow.hurt(player, 99)
    meadow.step(25)
    assert lying(meadow) == [("bone", 1), ("wheat", 6), ("wheat", 64)]


def test_a_looting_mob_wears_and_holds_what_it_wants(scene):
    sim = scene('mobs.looter.picks_up = ["iron_helmet", "gold_ingot"]')
    looter = sim.spawn("looter", at=(0.5, 0, 0.5))
    for item, count in (("bone", 1), ("iron_helmet", 1), ("gold_ingot", 5)):
        drop(sim, item, count, (1, 0, 1))
    sim.step(30)
    worn = sim.world.get(looter, Equipment)
    assert (worn.main_hand, worn.head) == ("gold_ingot", "iron_helmet")
    assert lying(sim) == [("bone", 1), ("gold_ingot", 4)]


@pytest.mark.parametrize(
    ("piles", "left"),
    [
        ([("wheat", 3, 0), ("wheat", 5, 0.5)], [("wheat", 8)]),
        ([("wheat", 3, 0), ("wheat", 5, 1.5)], [("wheat", 3), ("wheat", 5)]),
        ([("wheat", 40, 0), ("wheat", 30, 0)], [("wheat", 30), ("wheat", 40)]),
        ([("wheat", 1, 0), ("bone", 1, 0)], [("bone", 1), ("wheat", 1)]),
        ([("saddle", 1, 0), ("saddle", 1, 0)], [("saddle", 1), ("saddle", 1)]),
    ],
)
def test_like_piles_merge_when_they_fit_one_stack(meadow, piles, left):
    for item, count, x in piles:
        drop(meadow, item, count, (x, 0, 0))
    meadow.step(41)
    assert lying(meadow) == left


def test_merging_a_heap_loses_nothing(meadow):
    meadow.spawn_many("item", 500, item="bone", **{"from": [0, 0, 0], "to": [1, 0, 1]})
    meadow.step(120)
    assert len(lying(meadow)) < 30 and Counter(item for item, n in lying(meadow) for _ in range(n)) == {"bone": 500}


def test_orbs_fly_to_a_near_player(meadow):
    player = meadow.spawn("player", at=(0.5, 0, 0.5))
    for x in (5.5, 12.5):
        meadow.spawn("experience_orb", at=(x, 0, 0.5), components={"Experience": {"points": 7}})
    meadow.step(100)
    assert meadow.world.get(player, Inventory).experience == 7 and meadow.population()["experience_orb"] == 1


@pytest.mark.parametrize("block", ["lava", "cactus"])
def test_items_are_destroyed_by_lava_and_cactus(meadow, block):
    meadow.set_block((0, -1, 0), block)
    item = meadow.spawn("item", at=(0.5, 0.5, 0.5))
    meadow.until(lambda: item not in meadow.world, 60)
    assert meadow.population() == {}


def test_a_mob_can_be_handed_what_it_picks_up(scene):
    sim = scene('mobs.looter.picks_up = ["gold_ingot"]')
    looter, player = sim.spawn("looter", at=(0.5, 0, 0.5)), sim.spawn("player", at=(3.5, 0, 0.5))
    sim.world.get(player, Equipment).main_hand = "gold_ingot"
    assert sim.use(player, looter) == ["gave"]
    sim.step(15)
    assert sim.holds(looter, 'held == "gold_ingot"') and sim.holds(player, 'held == ""') and lying(sim) == []
