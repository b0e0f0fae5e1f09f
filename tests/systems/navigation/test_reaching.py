"""Choosing by the way there, and what a hopeless goal costs."""

import math
import os

import numpy as np
import pytest

from mobkit import ATTACK_TARGET, Blocks, Mob, Task, Vec, behaviour
from mobkit.components import Ending, ItemStack, Route
from mobkit.systems.navigation.nav_agent import NavAgent, SearchBudget
from mobkit.systems.navigation.open_set import MAX_NODES
from mobkit.systems.navigation.reaching.pockets import search_or_refute
from mobkit.systems.navigation.search import GREED, aim, begin_search, find_route

WIDE = '{ kind = "flat", origin = [-64, -4, -64], size = [128, 48, 128] }'
STOUT = """
[mobs.stout]
extends = "player"
body.pushable = false
attributes = { health = 1e6, knockback_resistance = 1 }
"""


def bed(sim, x, y, z):
    sim.set_block((x - 1, y, z), "red_bed[part=foot,facing=east]")
    sim.set_block((x, y, z), "red_bed[part=head,facing=east]")


def hollow(sim, low, high, block="glass", inside="air"):
    sim.fill(low, high, block)
    sim.fill(np.add(low, (1, low[1] > 0, 1)).tolist(), np.subtract(high, 1).tolist(), inside)


def memory_of(sim, mob, name):
    return sim.explain(mob).memories.get(name)


def target_of(sim, mob):
    return int(sim.world.view(Mob, mob).recall(ATTACK_TARGET))


def nodes_searched(sim):
    return sim.world.resource(SearchBudget).searched


# The quick no


CLUTTER = [
    *("stone", "stone", "stone", "oak_fence", "oak_fence", "glass_pane", "oak_slab", "oak_slab[type=top]", "water"),
    *("oak_stairs[facing=east]", "ladder[facing=north]", "oak_trapdoor[open=true]", "oak_trapdoor", "oak_door"),
    *("cobblestone_wall", "oak_fence_gate", "scaffolding", "cactus", "lava", "iron_door", "air", "air"),
]


def refutations(scene, seeds, goals):
    """For goals in heaps of clutter: whether the search gets there, and whether a proof that is tried first says no."""
    sim = scene(terrain='{ kind = "flat", origin = [-16, -4, -16], size = [32, 16, 32] }')
    kinds = ("zombie", "villager", "chicken", "spider", "iron_golem", "player", "turtle", "bee", "cod")
    mobs = [sim.spawn(kind, at=(-14.5, 0, -14.5)) for kind in kinds]
    for seed in seeds:
        random = np.random.default_rng(seed)
        for mob, kind in zip(mobs, kinds, strict=True):
            names = [("water" if kind == "cod" else "air"), *random.choice(CLUTTER, 4)]
            blocks = random.integers(1, 5, (19, 4, 19)) * (random.random((19, 4, 19)) < random.uniform(0.2, 0.8))
            sim.fill((-16, 0, -16), (15, 5, 15), names[0])
            sim.set_blocks((-9, 0, -9), blocks, [str(name) for name in names])
            agent = sim.world.view(NavAgent, mob)
            search, pocket, start = agent.search, agent.ways.pocket, Vec(-14.5, 0, -14.5)
            search.profile.measure(agent)
            pocket.search.profile.measure(agent)
            for _ in range(goals):
                goal = Vec(*(random.integers((-7, 0, -7), (8, 5, 8)) + np.array([0.5, 0, 0.5])))
                within = random.choice([0.0, 1.0, 2.25])
                find_route(search, sim.terrain, start, goal, within, math.inf, MAX_NODES)
                reached, nodes = search.ending == Ending.REACHED, search.open_set.count
                begin_search(search, sim.terrain, start, GREED)
                aim(search, sim.terrain, goal, within)
                search.gained_at, search.nearest = -600, -1.0  # as if it had long been getting no nearer
                pocket.work = -1_000_000  # and had nodes to spare
                search_or_refute(search, pocket, sim.terrain, math.inf, 1, 0)
                yield (seed, kind, goal, within), reached, search.ending == Ending.WALLED_OFF, nodes


@pytest.mark.sweep
def test_no_goal_that_the_search_reaches_is_said_to_be_cut_off(scene):
    results = list(refutations(scene, range(int(os.environ.get("MOBKIT_COURSES", 400)) // 400), 6))
    assert [case for case, reached, refuted, _ in results if reached and refuted] == []
    hopeless = [refuted for _, reached, refuted, _ in results if not reached]
    assert 0.2 < len(hopeless) / len(results) < 0.8
    assert np.mean(hopeless) > 0.2  # The rest are cut off by clutter beyond the widest proof that is tried here.


@pytest.mark.parametrize("place", ["cell", "hall", "pillar", "pit", "pond", "itself"])
def test_a_hopeless_order_is_cheap_while_other_blocks_change(scene, place):
    sim, goal = scene(terrain=WIDE), (30.5, 20, 30.5)
    kind = {"cell": "bee", "hall": "bee", "pond": "cod", "itself": "bee"}.get(place, "walker")
    if place == "pond":
        sim.fill((-64, 0, -64), (63, 30, 63), "water")
    if place in ("cell", "pond"):
        hollow(sim, (28, 18, 28), (32, 22, 32), inside="water" if place == "pond" else "air")
    elif place == "hall":
        hollow(sim, (22, 12, 22), (38, 28, 38))
    elif place == "itself":
        hollow(sim, (-3, 0, -3), (3, 6, 3))
    elif place == "pillar":
        sim.fill((30, 0, 30), (30, 19, 30), "stone")
    else:
        sim.fill((28, -4, 28), (32, -1, 32), "air")
        sim.fill((28, -4, 28), (32, -4, 32), "stone")
        sim.fill((27, 0, 27), (33, 0, 33), "oak_fence")
        sim.fill((28, 0, 28), (32, 0, 32), "air")
        goal = (30.5, -3, 30.5)
    mob = sim.spawn(kind, at=(0.5, 0 if kind == "walker" else 3, 0.5))
    sim.walk_to(mob, goal)
    sim.step()
    route = sim.world.get(mob, Route)
    assert route.ending == Ending.WALLED_OFF
    assert route.searched < (9000 if place == "hall" else 2000)
    for tick in range(5):
        x, y, z = map(int, sim.at(mob))
        sim.set_block((x, y + 9, z), "glass" if tick % 2 else "stone")
        sim.step(20)
    assert nodes_searched(sim) < 10_000


def test_a_long_way_round_is_found_by_one_who_keeps_at_it(scene):
    sim = scene("time = 18000", WIDE)
    sim.fill((3, 0, -25), (3, 0, 25), "oak_fence")
    sim.fill((3, -1, -25), (7, -1, 25), "stone")
    zombie, golem = sim.spawn("zombie", at=(0.5, 0, 0.5)), sim.spawn("player", at=(7.5, 0, 0.5))
    sim.until(lambda: sim.health(golem) < 20, 800)
    assert sim.at(zombie)[0] > 4


# Sites


def test_a_bed_is_chosen_by_the_way_there(scene):
    sim = scene("time = 12000", WIDE)
    sim.fill((2, 0, -30), (2, 2, 30), "stone")
    bed(sim, 4, 0, 0)
    bed(sim, -10, 0, 0)
    for z in range(-5, 5):
        sim.fill((-2, 0, z), (-2, 3, z), "oak_fence") if z % 2 else None
        bed(sim, -2, 4, z)
    villager = sim.spawn("villager", at=(0.5, 0, 0.5))
    sim.until(lambda: sim.holds(villager, "home"), 45)
    assert memory_of(sim, villager, "home") == (-10, 0, 0)


def test_the_only_bed_is_slept_in_however_far_round(scene):
    sim = scene("time = 12000", WIDE)
    sim.fill((2, 0, -30), (2, 2, 30), "stone")
    bed(sim, 4, 0, 0)
    villager = sim.spawn("villager", at=(0.5, 0, 0.5))
    sim.until(lambda: sim.holds(villager, "pose.action == 'sleep'"), 900)
    assert sim.at(villager)[0] > 3


def test_a_bed_out_of_reach_is_explained_and_is_taken_once_a_stair_leads_to_it(scene):
    sim = scene(
        "time = 12000\nmobs.lodger = { extends = 'walker', goals = [{ do = 'claim', memory = 'home', site = 'home' }] }"
    )
    sim.fill((3, 0, -1), (5, 2, 1), "stone")
    bed(sim, 5, 3, 0)
    lodger = sim.spawn("lodger", at=(0.5, 0, 0.5))
    sim.step(100)
    before = sim.state_hash()
    assert "the nearest red_bed, 5 blocks off, cannot be reached" in str(sim.explain(lodger))
    assert sim.state_hash() == before and not sim.holds(lodger, "home")
    sim.fill((2, 0, 1), (2, 1, 1), "stone")
    sim.set_block((1, 0, 1), "stone")
    sim.until(lambda: sim.holds(lodger, "home"), 60)


def test_a_job_site_that_is_walled_up_is_not_worked_at_and_is_left_to_others(scene):
    sim = scene("time = 2100")
    sim.set_block((3, 0, 0), "barrel")
    outsider = sim.spawn("villager", at=(0.5, 0, 0.5))
    sim.until(lambda: sim.holds(outsider, "job_site"), 60)
    sim.teleport(outsider, (1.5, 0, 0.5))
    hollow(sim, (2, 0, -2), (7, 3, 2), "glass_pane")
    sim.set_block((3, 0, 0), "barrel")
    insider = sim.spawn("villager", at=(5.5, 0, 0.5))
    for _ in range(600):
        sim.step()
        assert not sim.holds(outsider, "pose.action == 'work'")
    assert sim.holds(insider, "job_site") and not sim.holds(outsider, "job_site")


# Blocks, items and mates


@behaviour()
class PickFlower:
    flowers: Blocks = ["poppy"]

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.choose_block(task, self.flowers, 12.0) and mob.way_to(mob.place_of(task), 1.0) < 13

    def start(self, mob: Mob, task: Task) -> None:
        mob.walk_to(mob.place_of(task), within=1.0)

    def tick(self, mob: Mob, task: Task) -> bool:
        return mob.take_block(mob.place_of(task)).pending if mob.can_touch(mob.place_of(task)) else mob.walking


@pytest.mark.parametrize("kind", ["picker", "bee"])
def test_a_field_of_flowers_under_glass_loses_to_one_in_the_open(scene, kind):
    sim = scene("mobs.picker = { extends = 'walker', goals = [{ do = 'pick_flower' }] }")
    hollow(sim, (1, 0, -8), (10, 3, 8))
    sim.fill((2, 0, -7), (9, 0, 7), "poppy")
    sim.set_block((-6, 0, 0), "poppy")
    mob = sim.spawn(kind, at=(0.5, 0, 0.5))
    sim.until(lambda: sim.holds(mob, "has_nectar") if kind == "bee" else sim.terrain.block((-6, 0, 0)) == "air", 600)
    assert math.dist(sim.at(mob), (-5.5, 0, 0.5)) < 2.5
    assert sim.terrain.count_blocks()["poppy"] == 120 + (kind == "bee")


def test_way_to_measures_the_walk(meadow):
    meadow.fill((2, 0, -5), (2, 1, 5), "stone")
    meadow.fill((9, 0, 9), (9, 3, 9), "stone")
    mob = meadow.world.view(Mob, meadow.spawn("walker", at=(0.5, 0, 0.5)))
    assert mob.way_to(Vec(-7.5, 0, 0.5)) == 8
    assert mob.way_to(Vec(4.5, 0, 0.5)) == pytest.approx(14.8, abs=1)
    assert mob.way_to(Vec(9.5, 4, 9.5), 1.0) == math.inf
    with pytest.raises(ValueError, match="NaN"):
        mob.way_to(Vec(math.nan, 0, 0))


def test_an_item_behind_a_pane_is_left_and_one_further_off_is_fetched(scene):
    sim = scene(
        "[mobs.magpie]\nextends = 'walker'\npicks_up = ['apple']\ncomponents.Inventory = {}\ngoals = [{ do = 'fetch' }]"
    )
    hollow(sim, (1, 0, -1), (3, 2, 1), "glass_pane")
    near, far = (sim.spawn("item", at=(x, 0, 0.5), item="apple") for x in (1.8, -5.5))
    sim.spawn("magpie", at=(1.1, 0, 0.5))
    sim.step(200)
    assert list(sim.world.ids(ItemStack)) == [near] and far != near


def test_cows_do_not_breed_through_a_fence(scene):
    sim = scene()
    hollow(sim, (1, 0, -1), (3, 1, 1), "oak_fence")
    sim.fill((1, 1, -1), (3, 1, 1), "air")
    cows = [sim.spawn("cow", at=(x, 0, 0.5), components={"Age": {"love_ticks": 600}}) for x in (2.5, 0.5)]
    sim.step(200)
    assert len(sim.all("cow")) == 2
    sim.spawn("cow", at=np.add(sim.at(cows[1]), (-4, 0, 0)).tolist(), components={"Age": {"love_ticks": 600}})
    sim.until(lambda: len(sim.all("cow")) == 4, 200)
    assert sim.holds(cows[0], "in_love") and not sim.holds(cows[1], "in_love")


# Prey and doors


def treed(sim, kind, x):
    sim.fill((x, 0, 0), (x, 2, 0), "oak_fence")
    return sim.spawn(kind, at=(x + 0.5, 3.5, 0.5), components={"Attributes": {"speed": 0}})


@pytest.mark.parametrize(("near", "far"), [("player", "player"), ("player", "villager"), ("villager", "player")])
def test_a_zombie_turns_to_the_prey_that_it_can_reach_and_keeps_to_it(scene, near, far):
    sim = scene("time = 18000")
    zombie, safe = sim.spawn("zombie", at=(0.5, 0, 0.5)), treed(sim, near, 5)
    sim.until(lambda: target_of(sim, zombie) == safe, 100)
    for _ in range(200):
        sim.step()
        assert target_of(sim, zombie) == safe
    exposed = sim.spawn(far, at=(-14.5, 0, 6.5), components={"Attributes": {"speed": 0}})
    sim.until(lambda: target_of(sim, zombie) == exposed, 80)
    sim.until(lambda: target_of(sim, zombie) != exposed or sim.health(exposed) < 12, 300)
    assert sim.health(exposed) < 12


def test_an_archer_needs_only_sight(scene):
    sim = scene("time = 18000")
    skeleton, near = sim.spawn("skeleton", at=(0.5, 0, 0.5)), treed(sim, "player", 5)
    far = sim.spawn("player", at=(-12.5, 0, 0.5))
    sim.until(lambda: sim.health(near) < 14, 400)
    assert target_of(sim, skeleton) == near and sim.health(far) == 20


def test_an_archer_whose_prey_is_shut_away_turns_to_one_in_sight(scene):
    sim = scene()
    pillager, hidden = sim.spawn("pillager", at=(0.5, 0, 0.5)), treed(sim, "villager", 5)
    sim.until(lambda: target_of(sim, pillager) == hidden, 100)
    hollow(sim, (3, 0, -2), (7, 7, 2), "stone")
    exposed = treed(sim, "villager", -9)
    sim.until(lambda: target_of(sim, pillager) == exposed, 100)


def test_a_golem_leaves_an_attacker_that_it_cannot_reach_for_one_that_it_can(scene):
    sim = scene("time = 18000")
    golem, safe = sim.spawn("iron_golem", at=(0.5, 0, 0.5)), treed(sim, "zombie", 5)
    sim.hurt(golem, 1, by=safe)
    sim.until(lambda: target_of(sim, golem) == safe, 10)
    exposed = sim.spawn("zombie", at=(-8.5, 0, 0.5), components={"Attributes": {"speed": 0}})
    sim.until(lambda: sim.health(exposed) < 20, 200)


@pytest.mark.parametrize("wall", ["glass", "stone"])
def test_zombies_break_the_door_that_leads_to_their_prey(scene, wall):
    sim = scene('time = 18000\ndifficulty = "hard"')
    hollow(sim, (2, 0, -6), (14, 3, 6), wall)
    hollow(sim, (-5, 0, 2), (-1, 3, 6), "stone")
    sim.fill((14, 0, 0), (14, 1, 0), "oak_door[facing=east]")
    sim.fill((-3, 0, 2), (-3, 1, 2), "oak_door[facing=north]")
    sim.fill((2, 0, 3), (2, 1, 3), "iron_door[facing=east]")
    sim.fill((2, 0, -3), (2, 1, -3), "oak_fence_gate[facing=east]")
    villager = sim.spawn("villager", at=(3.5, 0, 0.5), components={"Attributes": {"speed": 0}})
    for z in (-1.5, 0.5, -3.5):
        sim.spawn("zombie", at=(-4.5, 0, z))
    sim.until(lambda: sim.health(villager) < 20, 1200)
    assert sim.terrain.block((14, 0, 0)) == "air" and "oak_door" in sim.terrain.block((-3, 0, 2))


def test_what_is_remembered_of_failures_is_saved(scene, tmp_path):
    sim = scene("time = 12000")
    for z in range(-6, 7, 3):
        sim.fill((3, 0, z), (3, 3, z), "oak_fence")
        bed(sim, 3, 4, z)
    sim.spawn_many("villager", 6)
    sim.step(60)
    sim.save(tmp_path / "a.save")
    copy = type(sim).load(tmp_path / "a.save")
    for one in (sim, copy):
        one.step(50)
        bed(one, -8, 0, 0)
        one.step(150)
    assert sim.state_hash() == copy.state_hash()
    assert sum(sim.holds(villager, "home") for villager in sim.all("villager")) == 1


# Effort


def test_a_follower_finds_a_way_that_is_too_much_for_a_long_search(scene):
    sim = scene('[mobs.lamb]\nextends = "sheep"\ngoals = [{ do = "follow", interval = 1, halts_at = 1 }]')
    for floor in range(4):  # The only way up is at the far end of each floor.
        sim.fill((-8, 3 * floor + 2, -8), (8, 3 * floor + 2, 8), "stone")
        side = 1 - 2 * (floor % 2)
        sim.fill((5 * side, 3 * floor + 2, 8 * side), (7 * side, 3 * floor + 2, 8 * side), "air")
        for step in range(2):
            sim.fill(((6 + step) * side, 3 * floor, 8 * side), ((6 + step) * side, 3 * floor + step, 8 * side), "stone")
    lamb, _ = sim.spawn("lamb", at=(0.5, 0, 0.5)), sim.spawn("player", at=(0.5, 12, 0.5))
    sim.set(lamb, "Navigator", range=17)
    sim.until(lambda: sim.route(lamb).status == "moving" and len(sim.route(lamb).nodes) > 10, 200)
    assert sim.world.get(lamb, Route).searched > 4 * 17**2


def test_a_pen_of_panes_is_cheap_to_search_though_each_pane_has_edges(scene):
    sim = scene()
    hollow(sim, (-5, 0, -5), (5, 2, 5), "glass_pane")
    sim.fill((-4, 2, -4), (4, 2, 4), "air")
    sheep = sim.spawn("sheep", at=(0.3, 0, 0.4))
    player, costs = sim.spawn("player", at=(8, 0, 0), equipment={"main_hand": "wheat"}), []
    for tick in range(1500):
        sim.teleport(player, (8 * math.cos(tick / 80), 0, 8 * math.sin(tick / 80)))
        before = nodes_searched(sim)
        sim.step()
        costs.append(nodes_searched(sim) - before)
    assert 0 < max(costs) < 1000 and max(map(abs, sim.at(sheep))) < 5.5


def test_in_a_horde_each_gets_its_turn_to_find_other_prey(scene):
    sim = scene('time = "midnight"\ntime_rate = 0\nmax_cramming = 0\n' + STOUT, terrain=WIDE)
    sim.fill((0, 0, 0), (0, 5, 0), "stone")
    perched = sim.spawn("stout", at=(0.5, 6, 0.5))
    zombies = sim.spawn_many("zombie", 300, **{"from": [-8, 0, -8], "to": [8, 0, 8]})
    sim.step(200)
    assert sum(target_of(sim, zombie) == perched for zombie in zombies) > 280
    within_reach = sim.spawn("stout", at=(14.5, 0, 0.5))
    waiting = set(zombies)
    for _ in range(40):
        sim.step(20)
        waiting = {zombie for zombie in waiting if target_of(sim, zombie) != within_reach}
    prey = sim.world.view(Mob, within_reach)
    assert len(waiting) < 5 and not any(sim.world.view(Mob, zombie).can_see(prey) for zombie in waiting)


@pytest.mark.parametrize("wait", [100, 113, 127, 139])
def test_prey_that_turns_up_is_noticed_in_three_seconds_though_the_last_search_was_dear(scene, wait):
    sim = scene('time = "midnight"\ntime_rate = 0\n' + STOUT, terrain=WIDE)
    for x in (-6, 0, 6):
        sim.fill((x, 0, 0), (x, 5, 0), "stone")
        sim.spawn("stout", at=(x + 0.5, 6, 0.5))
    zombies = [sim.spawn("zombie", at=(number - 5, 0, 4)) for number in range(10)]
    sim.step(wait)
    within_reach = sim.spawn("stout", at=(0.5, 0, 20.5))
    sim.until(lambda: all(target_of(sim, zombie) == within_reach for zombie in zombies), 60)


def test_a_dear_route_is_kept_while_a_far_goal_drifts(scene):
    sim = scene('[mobs.chaser]\nextends = "walker"\nattributes.follow_range = 100', terrain=WIDE)
    sim.fill((0, 0, -45), (0, 2, 45), "stone")
    chaser = sim.spawn("chaser", at=(-10.5, 0, 0.5))
    for _ in range(4):
        sim.world.view(Mob, chaser).walk_to(Vec(10.5, 0, 0.5))
        sim.step(25)
        if sim.route(chaser).status == "moving":
            break
    dear = nodes_searched(sim)
    sim.world.view(Mob, chaser).walk_to(Vec(10.5, 0, 3.5))
    sim.step(3)
    assert dear > 2000 and nodes_searched(sim) == dear and sim.route(chaser).status == "moving"


def test_a_mob_rests_after_a_deep_search_has_failed(scene):
    terrain = '{ kind = "flat", origin = [-160, -4, -160], size = [320, 16, 320] }'
    sim = scene('[mobs.chaser]\nextends = "walker"\nattributes.follow_range = 200', terrain=terrain)
    sim.fill((0, 0, -160), (0, 2, 159), "stone")
    chaser, costs = sim.spawn("chaser", at=(-2.5, 0, 0.5)), []
    for turn in range(60):
        before = nodes_searched(sim)
        sim.world.view(Mob, chaser).walk_to(Vec(4.5, 0, 0.5 + 20 * (turn // 20)))
        sim.step(50)
        costs.append(nodes_searched(sim) - before)
    assert sum(cost > 30_000 for cost in costs) == 1


def test_one_that_was_stopped_on_its_way_to_a_hopeless_goal_still_goes_as_near_as_it_can(meadow):
    meadow.fill((9, 0, 0), (9, 4, 0), "stone")
    walker, goal = meadow.spawn("walker", at=(0.5, 0, 0.5)), Vec(9.5, 5, 0.5)
    meadow.world.view(Mob, walker).walk_to(goal)
    meadow.step(5)
    meadow.world.view(Mob, walker).stop_walking()
    meadow.step(25)
    meadow.world.view(Mob, walker).walk_to(goal)
    meadow.step(80)
    assert meadow.at(walker)[0] > 8
