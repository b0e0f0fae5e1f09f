"""A route that fails names what is in the way."""

import dataclasses
import json
import pickle
import random
import re

import pytest

from mobkit.mobs.explain import route as explaining

START, GOAL = (-5.5, 0, 0.5), (5.5, 0, 0.5)
WALL = ((0, 0, -24), (0, 2, 23), "stone")
SEALED = ((0, 0, -24), (0, 39, 23), "stone")
HUT = [((3, 0, -2), (7, 3, 2), "oak_planks"), ((4, 0, -1), (6, 2, 1), "air")]
POOLS = [((-8, -3, -3), (-2, -1, 3), "water"), ((2, -3, -3), (8, -1, 3), "water")]
CULVERT = ((-1, -2, 2), (1, -2, 2), "water")
BODIES = """
[mobs.wide]
body = { width = 1.4, height = 1.4 }
[mobs.wader]
navigation.floats = false
[mobs.hydrophobe]
navigation.penalties.water = -1
[mobs.flier]
body = { width = 1.2, height = 0.8 }
navigation.mode = "fly"
[mobs.ray]
body = { width = 1.3, height = 0.6 }
navigation = { mode = "swim", penalties.water = 0 }
[mobs.hunter]
extends = "walker"
targets = [{ do = "revenge" }]
goals = [{ do = "melee" }]
"""


def strip(block, low=0, high=None, wide=1):
    """Right across the world."""
    return (0, low, -24), (wide - 1, low if high is None else high, 23), block


def pen(x, block="oak_fence"):
    return [((x - 2, 0, -2), (x + 2, 0, 2), block), ((x - 1, 0, -1), (x + 1, 0, 1), "air")]


def opening(low, high, block="air"):
    return (0, low, 9), (0, high, 9), block


@pytest.fixture
def built(scene):
    def build(*fills, **options):
        sim = scene(BODIES, **options)
        for low, high, block in fills:
            sim.fill(low, high, block)
        return sim

    return build


CASES = [
    ("walker", [WALL], "stone at 0, 0, 0 is too high to jump: it is 3 high, and it clears 1.25"),
    ("sheep", pen(-6), "an oak_fence at -4, 0, 0 is too high to jump: it is 1.5 high, and it clears 1.25"),
    ("walker", pen(5), "an oak_fence at 3, 0, 0 is too high to jump: it is 1.5 high, and it clears 1.25"),
    ("wide", pen(5, "cobblestone_wall"), "a cobblestone_wall at 3, 0, * is too high to jump: it is 1.5 high*"),
    ("walker", [strip("glass_pane", 0, 1)], "a glass_pane at 0, 0, 0 is too high to jump: it is 2 high*"),
    ("walker", [strip("dirt", 0, 3, 20)], "the goal is inside dirt at 5, 1, 0"),
    ("walker", [SEALED], "stone at 0, *, 0 is in the way"),
    ("walker", HUT, "oak_planks at 3, *, 0 is in the way"),
    ("spider", HUT, "oak_planks at * is in the way"),
    # The opening counts for more than the nearest wall.
    ("walker", [*HUT, ((7, 0, 0), (7, 1, 0), "iron_door[facing=east]")], "a shut iron_door at 7, 0, 0 is in the way*"),
    ("villager", [WALL, opening(0, 1, "iron_door[facing=west]")], "a shut iron_door at 0, 0, 9 is in the way*"),
    ("walker", [WALL, opening(0, 1, "oak_door[facing=east]")], "a shut oak_door at 0, 0, 9 *it cannot open that"),
    ("sheep", [*pen(-6), ((-6, 0, 2), (-6, 0, 2), "oak_fence_gate")], "a shut oak_fence_gate at -6, 0, 2 *"),
    ("walker", [WALL, opening(0, 0)], "the gap at 0, 0, 9 is 1 high, and it needs 1.95"),
    ("walker", [WALL, opening(1, 1)], "the gap at 0, 1, 9 is 1 high, and it needs 1.95"),
    ("wither_skeleton", [WALL, opening(0, 1)], "the gap at 0, 0, 9 is 2 high, and it needs 2.4"),
    ("wide", [WALL, opening(0, 1)], "the gap at 0, 0, 9 is 1 wide, and it needs 1.4"),
    ("walker", [strip("lava", -1, wide=3)], "lava at 0, -1, 0 is in the way, and it will not go there"),
    ("walker", [strip("lava", -4, -1, 3)], "lava at 0, -1, 0 is in the way, and it will not go there"),
    ("hydrophobe", [strip("water", -1, wide=3)], "water at 0, -1, 0 is in the way, and it will not go there"),
    ("wader", [strip("water", -5, -1, 3)], "water at *, -1, 0 is too deep to wade, and it does not swim"),
    ("sheep", [strip("magma_block", -1, wide=3)], "magma_block at 0, -1, 0 is in the way, and it will not go there"),
    ("walker", [strip("rail")], "a rail at 0, 0, 0 is in the way, and it will not go there"),
    ("walker", [strip("air", -6, -1, 3)], "a drop of 6 at 0, 0, 0 is more than the 3 that it will risk"),
    ("walker", [strip("air", -3, -1, 3)], "dirt at 3, -3, 0 is too high to jump: it is 3 high*"),
    ("walker", [strip("air", -8, -1, 3)], "there is no floor at 0, -1, 0"),
    ("walker", [WALL, ((-1, 0, 9), (-1, 2, 9), "ladder[facing=west]")], "the way is by a ladder at -1, *, 9, and it*"),
    # A pool that it can walk round is not to blame.
    ("walker", [((-3, -1, -2), (-2, -1, 2), "lava"), WALL], "stone at 0, 0, * is too high to jump*"),
    ("flier", HUT, "oak_planks at * is in the way"),
    ("flier", [*HUT, ((7, 1, 0), (7, 1, 0), "air")], "the gap at 7, 1, 0 is 1 wide, and it needs 1.2"),
    ("bee", [*HUT, ((7, 0, 0), (7, 1, 0), "oak_door[facing=east]")], "a shut oak_door at 7, *, 0 *"),
]
ENDS = [
    ("walker", [], START, (5.5, 6, 0.5), "the goal is in the air, 6 above grass_block at 5, -1, 0"),
    ("walker", [], START, (5.5, -5, 0.5), "the goal is inside * at 5, -4, 0"),
    ("flier", [], START, (5.5, -5, 0.5), "the goal is inside * at 5, -4, 0"),
    ("walker", [], START, (30.5, 0, 0.5), "the goal is outside the terrain"),
    ("walker", [strip("dirt", 0, 3, 20)], START, (5.5, 4, 0.5), "dirt at 0, 0, 0 is too high to jump: it is 4 high*"),
    ("walker", [strip("dirt", 0, 5, 20)], (5.5, 6, 0.5), START, "a drop of 6 at -1, 6, 0 is more than the 3*"),
    ("walker", [((4, 5, -1), (6, 5, 1), "stone")], START, (5.5, 6, 0.5), "stone at 5, 5, 0 is in the way"),
    ("walker", POOLS, START, (5.5, -3, 0.5), "the goal is deep in water at 5, -3, 0, and it does not dive"),
    ("strider", [strip("lava", -4, -1, 9)], START, (5.5, -3, 0.5), "the goal is deep in lava at 5, -3, 0, and it*"),
    ("cod", POOLS, (-5.5, -2, 0.5), (5.5, -2, 0.5), "dirt at -1, -2, 0 is in the way"),
    ("cod", POOLS, (-5.5, -2, 0.5), (0.5, 0, 0.5), "the goal, at 0, 0, 0, is out of the water"),
    ("cod", POOLS, (0.5, 0, 0.5), (5.5, -2, 0.5), "it is out of the water, at 0, 0, 0"),
    ("ray", [*POOLS, CULVERT], (-5.5, -2, 0.5), (5.5, -2, 0.5), "the gap at -1, -2, 2 is 1 wide, and it needs 1.3"),
]


def matches(words, pattern):
    return re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), words)


@pytest.mark.parametrize(
    ("mob", "fills", "start", "goal", "words"), [(*case[:2], START, GOAL, case[2]) for case in CASES] + ENDS
)
def test_a_path_and_an_order_name_the_same_obstacle(built, mob, fills, start, goal, words):
    sim = built(*fills)
    path = sim.find_path(mob, start, goal, max_range=200)
    assert path.reason == "walled_off" and matches(path.why, words), path.why
    sim.walk_to(entity := sim.spawn(mob, at=start), goal)
    sim.step(2)
    before, report = sim.state_hash(), sim.route(entity)
    assert matches(report.why.partition("; no way round")[0], words), report.why
    assert sim.explain(entity).route == report.why and sim.state_hash() == before


def test_a_range_is_given_with_the_distance_and_with_what_forces_the_way_round(built):
    sim = built(((0, 0, -20), (0, 2, 20), "stone"))
    assert (
        sim.find_path("zombie", (-20.5, 0, 22.5), (19.5, 0, 22.5)).why
        == "the goal is 40 blocks away, and it searches 35"
    )
    why = sim.find_path("walker", START, GOAL, max_range=15).why
    assert matches(why, "stone at 0, *, 0 is in the way; the way round leads 2* blocks off, and it searches 15")
    assert sim.find_path("walker", START, GOAL).why is None


def hunting(sim):
    sim.hurt(hunter := sim.spawn("hunter", at=START), 1, by=sim.spawn("player", at=GOAL))
    sim.until(lambda: sim.route(hunter).status == "no_route", 100)
    return hunter


def test_a_hunter_that_ran_out_of_nodes_is_told_the_truth(built):
    sim = built(*HUT, ((7, 0, 0), (7, 1, 0), "iron_door[facing=east]"))
    hunter = hunting(sim)
    assert sim.route(hunter).reason == "walled_off" and "a shut iron_door at 7, 0, 0" in sim.explain(hunter).route
    sim = built(((0, 0, -22), (0, 2, 22), "stone"))
    report = sim.route(hunting(sim))
    assert report.reason == "out_of_nodes"
    assert matches(report.why, "stone at 0, *, 0 is in the way; the way round is * blocks long, and it gives up*")


def test_where_even_the_long_search_runs_out_it_says_so(built):
    sim = built(
        ((3, 0, -160), (3, 0, 159), "oak_fence"),
        terrain='{ kind = "flat", origin = [-160, -4, -160], size = [320, 16, 320] }',
    )
    why = sim.route(hunting(sim)).why
    assert matches(why, "an oak_fence at 3, 0, 0 is too high to jump*; no way round is among the nearest * places")


def test_nothing_is_searched_until_somebody_asks_and_then_only_once(built, monkeypatch):
    sim, searches, search = built(WALL), [], explaining.search_paths
    monkeypatch.setattr(explaining, "search_paths", lambda *args: searches.append(args) or search(*args))
    hunter = hunting(sim)
    report, path = sim.route(hunter), sim.find_path("walker", START, GOAL)
    assert report.reason and path.reason and not searches
    assert report.why and (made := len(searches))
    assert sim.route(hunter).why == report.why and len(searches) == made


def test_answers_outlast_their_mob_and_can_be_sent_elsewhere(built):
    sim = built(WALL)
    report, path = sim.route(hunter := hunting(sim)), sim.find_path("walker", START, GOAL)
    sim.remove(hunter)
    assert all("stone at 0, 0, 0" in pickle.loads(pickle.dumps(each)).why for each in (report, path))
    assert json.loads(json.dumps(dataclasses.asdict(report)))["status"] == "no_route"


def test_the_answer_follows_the_blocks_through_edits_and_restores(built):
    sim = built()
    before = sim.snapshot()
    for block in ("stone", "bricks"):
        sim.restore(before)
        sim.fill(*WALL[:2], block)
        assert sim.find_path("walker", START, GOAL, 200).why.startswith(block)
    path = sim.find_path("walker", START, GOAL, 200)
    sim.fill(*opening(0, 1))
    assert path.why == "there is a way now, which there was not when it searched"


def test_a_stuck_mob_says_what_holds_it(built):
    sim = built(WALL, ((0, 0, 0), (0, 1, 0), "air"))
    post = sim.spawn("walker", at=(0.5, 0, 0.5), components={"BoundingBox": {"solid": True, "pushable": False}})
    walker, statue = (
        sim.spawn("walker", at=START),
        sim.spawn("walker", at=(-9.5, 0, 9.5), components={"Attributes": {"speed": 0}}),
    )
    for mob in (walker, statue):
        sim.walk_to(mob, GOAL)
    sim.until(lambda: sim.route(walker).status == sim.route(statue).status == "stuck", 400)
    assert sim.route(walker).why == f"walker #{post} at 0, 0, 0 is in the way"
    assert sim.route(statue).why == "its speed is 0"


def test_a_rider_is_told_what_stops_its_mount(built):
    sim = built(WALL, opening(0, 1))
    rider, boater = sim.spawn("walker", at=START), sim.spawn("walker", at=(-9.5, 0, 9.5))
    sim.mount(rider, sim.spawn("wide", at=START))
    sim.mount(boater, boat := sim.spawn("boat", at=(-9.5, 0, 9.5)))
    for mob in (rider, boater):
        sim.walk_to(mob, GOAL)
    sim.step(5)
    assert matches(sim.route(rider).why, "the gap at 0, 0, 9 is *, and it needs *")
    assert sim.route(boater).why == f"it rides #{boat}, which does not take it there"


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_among_random_blocks_every_failure_names_a_cause_and_a_named_block_is_really_there(built, seed):
    rng = random.Random(seed)
    sim = built(terrain='{ kind = "flat", origin = [-6, -6, -6], size = [12, 16, 12] }')
    blocks = ["stone"] * 6 + [
        "oak_fence",
        "lava",
        "water",
        "iron_bars",
        "oak_slab",
        "cactus",
        "air",
        "air",
        "oak_stairs",
    ]
    for _ in range(70):
        x, y, z = rng.randint(-6, 5), rng.randint(-3, 2), rng.randint(-6, 5)
        sim.fill((x, y, z), (min(x + rng.randint(0, 2), 5), y + rng.randint(0, 2), z), rng.choice(blocks))
    places = [(rng.randint(-6, 5) + 0.5, rng.randint(0, 3), rng.randint(-6, 5) + 0.5) for _ in range(60)]
    whys = [
        path.why
        for mob in ("walker", "wide", "sheep", "spider", "flier")
        for path in sim.find_paths(mob, places[:30], places[30:], 100)
        if not path.reached
    ]
    vague = [why for why in whys if why.startswith("no move")]
    assert len(whys) > 30 and not vague
    for name, *cell in re.findall(r"(\w+) at (-?\d+), (-?\d+), (-?\d+)", " ".join(whys)):
        if name in blocks:
            assert sim.terrain.block(tuple(map(int, cell))).startswith(name)
