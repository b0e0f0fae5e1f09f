import itertools
import math

import numpy as np
import pytest

from mobkit.components import BlockEdit, Route
from mobkit.systems.navigation.nav_agent import SearchBudget
from mobkit.systems.navigation.reaching.limits import NODES_PER_BLOCK
from mobkit.systems.navigation.search import Search

START, GOAL = (-5.5, 0, 0.5), (5.5, 0, 0.5)


def walk(sim, kind, start=START, goal=GOAL, limit=600, **options):
    """Order a new mob somewhere. Returns it, and its trail until the order ends."""
    mob = sim.spawn(kind, at=start)
    sim.walk_to(mob, goal, **options)
    trail = []
    sim.until(lambda: trail.append(sim.at(mob)) or not sim.world.get(mob, Route).ordered, limit)
    return mob, np.array(trail)


def arrives(sim, kind, start=START, goal=GOAL, limit=600):
    mob, trail = walk(sim, kind, start, goal, limit)
    assert sim.route(mob).status == "arrived" and math.dist(trail[-1], goal) < 0.6
    return trail


def wall(sim, block="stone", height=3):
    sim.fill((0, 0, -24), (0, height - 1, 23), block)


def test_a_walker_arrives_and_stands_on_the_spot(meadow):
    mob, _ = walk(meadow, "walker", goal=(4.2, 0, 7.9))
    meadow.step(20)
    assert meadow.route(mob).status == "arrived" and meadow.at(mob) == pytest.approx((4.2, 0, 7.9), abs=0.1)


def test_open_ground_is_crossed_nearly_straight(meadow):
    trail = arrives(meadow, "walker", (-15.5, 0, -5.5), (15.5, 0, 5.5))
    assert np.linalg.norm(np.diff(trail, axis=0), axis=1).sum() < 1.07 * math.hypot(31, 11)


def test_a_wall_gives_no_route_and_the_way_to_the_nearest_place(meadow):
    wall(meadow)
    path = meadow.find_path("walker", START, GOAL, max_range=100)
    assert (path.reached, path.reason, path.nodes[-1]) == (False, "walled_off", (-0.5, 0, 0.5))
    mob, trail = walk(meadow, "walker")
    assert (meadow.route(mob).status, meadow.route(mob).reason) == ("no_route", "walled_off")
    assert trail[-1] == pytest.approx((-0.5, 0, 0.5), abs=0.1)


def test_a_range_that_is_too_short_is_not_called_a_wall(meadow):
    assert meadow.find_path("walker", START, GOAL, max_range=6).reason == "out_of_range"
    assert meadow.find_path("sheep", (-20.5, 0, 0.5), (20.5, 0, 0.5)).reason == "out_of_range"


def test_an_order_goes_beyond_the_follow_range_and_any_number_of_turns(meadow):
    for x in range(-22, 22, 2):
        meadow.fill((x, 0, -3), (x, 1, 3), "stone")
        meadow.fill((x, 0, 3 if x % 4 else -3), (x, 1, 3 if x % 4 else -3), "air")
    for z in (-4, 4):
        meadow.fill((-24, 0, z), (23, 1, z), "stone")
    arrives(meadow, "player", (-23.5, 0, 0.5), (23.5, 0, 0.5), 1500)


def test_within_counts_only_places_that_see_the_goal(meadow):
    meadow.fill((4, 0, -3), (4, 2, 3), "stone")
    _, trail = walk(meadow, "walker", within=3)
    assert 2 < math.dist(trail[-1], GOAL) <= 3.1 and trail[-1][0] > 5


def test_many_searches_give_what_single_ones_do_and_change_nothing(scene):
    sim = scene(terrain='{ kind = "hills", size = [64, 32, 64] }')
    columns = np.random.default_rng(1).integers(-30, 30, (2, 30, 2))
    starts, goals = ([(x + 0.5, sim.terrain.sky_height(x, z), z + 0.5) for x, z in ends] for ends in columns)
    before, paths = sim.state_hash(), sim.find_paths("zombie", starts, goals, max_range=200)
    assert all(path.reached for path in paths) and sim.state_hash() == before
    assert [path.nodes for path in paths] == [
        sim.find_path("zombie", *ends, 200).nodes for ends in zip(starts, goals, strict=True)
    ]


def test_a_new_wall_is_walked_round_and_a_new_pit_is_not_walked_into(meadow):
    for change in (((0, 0, -3), (0, 2, 3), "stone"), ((0, -7, -3), (1, -1, 3), "air")):
        mob = meadow.spawn("walker", at=START)
        meadow.walk_to(mob, GOAL)
        meadow.step(15)
        meadow.fill(*change)
        meadow.until(lambda mob=mob: meadow.route(mob).status == "arrived", 160)
        assert meadow.at(mob)[1] == 0 and meadow.health(mob) == 20
        meadow.remove(mob)
        meadow.fill((0, 0, -3), (0, 2, 3), "air")


def test_a_mob_that_gains_no_ground_says_that_it_is_stuck(meadow):
    mob = meadow.spawn("walker", at=START, effects={"slowness": 7})
    meadow.walk_to(mob, GOAL)
    assert meadow.until(lambda: meadow.route(mob).status == "stuck", 200) > 25


def test_a_mob_stops_when_asked(meadow):
    mob = meadow.spawn("walker", at=START)
    meadow.walk_to(mob, GOAL)
    meadow.step(30)
    meadow.stop(mob)
    meadow.step(60)
    assert meadow.route(mob).status == "idle" and -3 < meadow.at(mob)[0] < -1.5


@pytest.mark.parametrize("block", ["oak_door[facing=east]", "oak_door[facing=west]", "oak_fence_gate[facing=east]"])
def test_an_opener_goes_through_and_shuts_it_again(meadow, block):
    wall(meadow)
    meadow.fill((0, 0, 0), (0, 1, 0), "air")
    meadow.fill((0, 0, 0), (0, "door" in block, 0), block)
    assert not meadow.find_path("walker", START, GOAL).reached
    arrives(meadow, "player")
    assert "open=false" in meadow.terrain.block((0, 0, 0)) and "open=true" not in meadow.terrain.block((0, 1, 0))


def test_no_gate_is_left_open_for_want_of_room_to_remember_it(scene):
    sim = scene("mobs.opener = { extends = 'walker', navigation.doors = true }")
    gates = [(x, 0, 0) for x in range(-12, 9, 3)]
    for x, _, _ in gates:
        sim.fill((x, 0, -24), (x, 1, 23), "stone")
        sim.fill((x, 0, 0), (x, 1, 0), "air")
        sim.set_block((x, 0, 0), "oak_fence_gate[facing=east]")
    mob, stands = sim.spawn("opener", at=(-14.5, 0, 0.5)), []
    sim.walk_to(mob, (9.5, 0, 0.5))
    for x, _, _ in gates:  # Someone steps into each gateway behind it, so that it would rather not shut that one.
        sim.until(lambda x=x: sim.at(mob)[0] > x + 1, 100)
        stands.append(sim.spawn("armor_stand", at=(x + 0.5, 0, 0.5)))
    for stand in stands:
        sim.remove(stand)
    sim.step(40)
    assert [gate for gate in gates if "open=true" in sim.terrain.block(gate)] == []


def test_nobody_opens_an_iron_door(meadow):
    wall(meadow)
    meadow.fill((0, 0, 0), (0, 1, 0), "iron_door[facing=east]")
    assert not meadow.find_path("player", START, GOAL).reached


def test_a_ladder_is_taken_up_and_down_only_by_those_who_use_them(meadow):
    meadow.fill((1, 0, -2), (6, 7, 2), "stone")
    meadow.fill((0, 0, 0), (0, 7, 0), "ladder[facing=west]")
    assert not meadow.find_path("walker", START, (5.5, 8, 0.5)).reached
    arrives(meadow, "player", START, (5.5, 8, 0.5))
    arrives(meadow, "player", (3.5, 8, 1.5), (-8.5, 0, 0.5))
    assert all(meadow.health(player) == 20 for player in meadow.all("player"))


@pytest.mark.parametrize(("width", "fits"), [(0.4, True), (0.6, False)])
def test_a_small_body_squeezes_between_a_pane_and_a_wall(scene, width, fits):
    sim = scene(f"mobs.slim.body = {{ width = {width}, height = 1.8 }}")
    wall(sim)
    sim.fill((0, 0, 0), (0, 2, 0), "glass_pane[south=true]")
    assert sim.find_path("slim", START, GOAL, 100).reached == fits
    assert not fits or len(arrives(sim, "slim"))


@pytest.mark.parametrize("floor", ["blue_ice", "soul_sand", "slime_block"])
def test_a_winding_ledge_is_kept_to_on_any_floor(meadow, floor):
    turns = [(-6, 0), (-1, 0), (-1, 5), (3, 5), (3, 0), (5, 0)]
    for (x0, z0), (x1, z1) in itertools.pairwise(turns):
        meadow.fill((x0, 9, z0), (x1, 9, z1), floor)
    assert arrives(meadow, "player", (-5.5, 10, 0.5), (5.5, 10, 0.5), 900)[:, 1].min() > 9.8


def test_a_climber_goes_over_a_wall(scene):
    sim = scene('mobs.climber = { body = { width = 1.4, height = 0.9 }, navigation.mode = "climb" }')
    sim.fill((0, 0, -24), (23, 8, 23), "stone")
    arrives(sim, "climber", START, (5.5, 9, 0.5))


def test_a_flier_goes_through_a_window_high_in_a_wall(scene):
    sim = scene('mobs.bat = { body = { width = 0.7, height = 0.6 }, attributes.speed = 0.6, navigation.mode = "fly" }')
    wall(sim, height=40)
    sim.set_block((0, 7, 4), "air")
    assert arrives(sim, "bat", START, (5.5, 3, 0.5))[:, 1].max() == pytest.approx(7.2, abs=0.3)


@pytest.fixture
def two_pools(scene):
    """Joined by a tunnel at the bottom."""
    return scene("""
        mobs.fish = { body = { width = 0.5, height = 0.3 }, attributes.speed = 0.7, navigation.mode = "swim" }
        mobs.newt = { body = { width = 0.6, height = 0.5 }, attributes.speed = 0.5, navigation.mode = "amphibious" }
        fill = [
            { from = [-4, -5, -3], to = [4, -1, 3], block = "water" },
            { from = [0, -5, -24], to = [0, 6, 23], block = "stone" },
            { from = [0, -5, 2], block = "water" },
        ]
    """)


def test_a_swimmer_keeps_to_the_water(two_pools):
    assert arrives(two_pools, "fish", (-3.5, -1.5, -2.5), (3.5, -1.5, -2.5))[:, 1].min() < -4
    assert not two_pools.find_path("fish", (-3.5, -1.5, -2.5), (-8.5, 0, 0.5)).reached


def test_an_amphibian_dives_where_a_walker_will_not(two_pools):
    assert not two_pools.find_path("walker", (-7.5, 0, 0.5), (7.5, 0, 0.5), 100).reached
    assert arrives(two_pools, "newt", (-7.5, 0, 0.5), (7.5, 0, 0.5), 900)[:, 1].min() < -4


def test_a_walker_swims_a_river_but_prefers_a_bridge(meadow):
    meadow.fill((-1, -4, -24), (1, -1, 23), "water")
    assert -1.5 < arrives(meadow, "walker")[:, 1].min() < 0
    meadow.fill((-1, -1, 4), (1, -1, 6), "oak_planks")
    assert arrives(meadow, "walker", goal=(5.5, 0, -2.5))[:, 1].min() == 0


def test_a_lava_walker_crosses_on_top(scene):
    sim = scene('mobs.stilts = { navigation.mode = "lava", immune = ["fire"] }')
    sim.fill((-2, -3, -24), (2, -1, 23), "lava")
    assert not sim.find_path("walker", START, GOAL, 100).reached
    assert arrives(sim, "stilts")[:, 1].min() == pytest.approx(-0.1)


def test_a_fireproof_mob_that_is_not_cautious_takes_the_wither_roses_before_lava_or_magma(scene):
    sim = scene("""
        mobs.pigman = { immune = ["fire"], navigation = { cautious = false, penalties.lava = 8 } }
        fill = [
            { from = [-1, -1, -24], to = [1, -1, 1], block = "lava" },
            { from = [-1, -1, 2], to = [1, -1, 4], block = "magma_block" },
            { from = [-1, 0, 5], to = [1, 0, 23], block = "wither_rose" },
        ]
    """)
    trail = arrives(sim, "pigman")
    assert trail[np.abs(trail[:, 0] - 0.5) < 1.5][:, 2].min() > 5
    assert sim.holds(sim.all("pigman")[0], "last_hurt.cause == 'wither'")


@pytest.mark.parametrize(
    ("cell", "block", "penalty", "crossed_by_default"),
    [
        ((0, -1, 0), "water", "water", True),
        ((0, -1, 0), "lava", "lava", False),
        ((0, -1, 0), "magma_block", "damage_fire", False),
        ((0, -1, 0), "honey_block", "honey", True),
        ((0, 0, 0), "powder_snow", "powder_snow", False),
        ((0, 0, 0), "fire", "damage_fire", False),
        ((0, 0, 0), "sweet_berry_bush", "damage_other", False),
        ((0, 0, 0), "wither_rose", "damage_cautious", False),
        ((0, 0, 0), "rail[shape=north_south]", "unpassable_rail", False),
        ((0, 0, 0), "oak_trapdoor", "danger_trapdoor", True),
        ((0, 0, 0), "oak_trapdoor", "trapdoor", True),
        ((0, 0, 0), "oak_door[open=true,facing=east]", "open_door", True),
        ((0, 2, 0), "cocoa", "cocoa", True),
        ((0, 0, 1), "lava", "danger_fire", True),
        ((0, 0, 1), "cactus", "danger_other", True),
        ((0, 0, 1), "water", "water_border", True),
        ((0, 0, 0), "air", "walkable", True),
    ],
)
def test_each_penalty_can_be_overridden(scene, cell, block, penalty, crossed_by_default):
    """The only way is a gap in a wall, with one block in or beside it."""
    sim = scene(f"""
        mobs.plain.body.height = 2.2
        mobs.odd = {{ body.height = 2.2, navigation.penalties.{penalty} = {-1 if crossed_by_default else 0} }}
        fill = [
            {{ from = [0, 0, -24], to = [0, 5, 23], block = "stone" }},
            {{ from = [0, 0, 0], to = [0, 3, 0], block = "air" }},
            {{ from = {list(cell)}, block = "{block}" }},
        ]
    """)
    reached = [sim.find_path(kind, START, GOAL).reached for kind in ("plain", "odd")]
    assert reached == [crossed_by_default, not crossed_by_default]


@pytest.fixture
def beta(scene):
    return scene(
        'mobs.old = { extends = "walker", navigation = { mode = "beta", doors = true }, attributes.follow_range = 16 }'
    )


def test_beta_routes_are_staircases_whose_corners_are_cut(beta):
    nodes = np.array(beta.find_path("old", (0.5, 0, 0.5), (7.5, 0, 7.5)).nodes)
    assert len(nodes) == 15 and (np.abs(np.diff(nodes, axis=0)).sum(axis=1) == 1).all()
    trail = arrives(beta, "old", (0.5, 0, 0.5), (7.5, 0, 7.5))
    assert np.linalg.norm(np.diff(trail, axis=0), axis=1).sum() < 14 - 0.4  # A corner that is cut saves 0.59.


def test_beta_measures_its_range_from_the_target(beta):
    beta.fill((0, 0, -24), (0, 2, 12), "stone")
    assert beta.find_path("old", (-12.5, 0, 0.5), (1.5, 0, 0.5)).reached
    assert not beta.find_path("walker", (-12.5, 0, 0.5), (1.5, 0, 0.5), 16).reached
    assert beta.find_path("old", (-1.5, 0, 0.5), (14.5, 0, 0.5)).reason == "out_of_range"


@pytest.mark.parametrize(
    ("start", "end", "block", "passes"),
    [
        ((0, 0, 0), (0, 1, 0), "oak_door[facing=east]", False),
        ((0, 0, 0), (0, 1, 0), "iron_door[facing=east,open=true]", True),
        ((0, 0, 0), (0, 1, 0), "oak_trapdoor[facing=north,open=true]", False),
        ((0, -1, 0), (0, -1, 0), "water", True),
        ((0, 0, 0), (0, 1, 0), "water", False),
        ((0, -1, 0), (0, -1, 0), "lava", False),
        ((0, 0, 0), (0, 0, 0), "fire", True),
    ],
)
def test_beta_sees_whole_cells_and_has_no_penalties(scene, start, end, block, passes):
    sim = scene(f"""
        mobs.old = {{ extends = "walker", navigation = {{ mode = "beta", doors = true }} }}
        fill = [
            {{ from = [0, 0, -24], to = [0, 5, 23], block = "stone" }},
            {{ from = [0, 0, 0], to = [0, 1, 0], block = "air" }},
            {{ from = {list(start)}, to = {list(end)}, block = "{block}" }},
        ]
    """)
    assert sim.find_path("old", START, GOAL).reached == passes
    assert not passes or len(arrives(sim, "old"))


@pytest.mark.parametrize(("height", "drops"), [(3, True), (4, False)])
@pytest.mark.parametrize("kind", ["old", "walker"])
def test_drops_of_three_are_taken_and_of_four_are_not(beta, kind, height, drops):
    beta.fill((-8, 0, -2), (-4, height - 1, 2), "stone")
    assert beta.find_path(kind, (-5.5, height, 0.5), GOAL).reached == drops


def test_a_small_budget_is_shared_out_to_everyone(scene):
    sim = scene(terrain='{ kind = "flat", size = [96, 8, 96] }')
    budget = sim.world.resource(SearchBudget)
    budget.nodes, budget.nodes_per_mob = 200, 0
    mobs, spent = sim.spawn_many("walker", 200), []
    for mob in mobs:
        sim.walk_to(mob, (0.5, 0, 0.5))
    for _ in range(120):
        sim.walk_to(mobs[0], (40.5, 0, 40.5))
        spent.append(sim.step() or budget.searched)
    assert all(sim.route(mob).nodes or sim.route(mob).status == "arrived" for mob in mobs[1:])
    assert max(np.diff(spent[::10])) < 10 * 200 * 1.3


def test_chasers_of_one_target_share_the_work(scene):
    def nodes_each(count):
        sim = scene('time = "midnight"\nfill = [{ from = [-2, 0, -2], to = [2, 5, 2], block = "oak_fence" }]')
        sim.fill((-1, 0, -1), (1, 5, 1), "air")
        sim.fill((-2, 1, -2), (2, 1, 2), "air")
        sim.spawn("player", at=(0.5, 0, 0.5), components={"Health": {"points": 1e6}})
        sim.spawn_many("zombie", count, **{"from": [5, 0, 5], "to": [14, 0, 14]})
        sim.step(400)
        assert all(sim.holds(zombie, "target.distance < 8") for zombie in sim.all("zombie"))
        return sim.world.resource(SearchBudget).searched / count

    assert nodes_each(40) < nodes_each(1) / 2


def test_two_that_meet_head_on_pass_each_other(meadow):
    pair = [meadow.spawn("walker", at=start) for start in (START, GOAL)]
    for mob, goal in zip(pair, (GOAL, START), strict=True):
        meadow.walk_to(mob, goal)
    meadow.until(lambda: all(meadow.route(mob).status == "arrived" for mob in pair), 160)
    assert meadow.at(pair[0]) == pytest.approx(GOAL, abs=0.1)


def test_a_villager_finds_its_way_round_a_terrace_of_houses_in_one_search(meadow):
    for x in range(-8, 8, 4):
        for z, facing, bed, door in ((0, "north", 1, 4), (-5, "south", 2, 0)):
            meadow.fill((x, 0, z), (x + 3, 3, z + 4), "oak_planks")
            meadow.fill((x + 1, 0, z + 1), (x + 2, 2, z + 3), "air")
            meadow.fill((x + 1, 0, z + bed), (x + 1, 0, z + bed + 1), f"red_bed[facing={facing}]")
            meadow.fill((x + 2, 0, z + door), (x + 2, 1, z + door), f"oak_door[facing={facing}]")
    path = meadow.find_path("villager", (2.5, 0, 1.5), (2.5, 0, -1.5))
    assert path.reached and path.length > 25
    assert meadow.world.resource(Search).open_set.count < NODES_PER_BLOCK * 48


@pytest.mark.parametrize(("kind", "minds"), [("player", False), ("walker", True)])
def test_only_those_who_cannot_work_doors_check_their_routes_when_one_swings(meadow, kind, minds):
    meadow.fill((0, 0, 3), (0, 1, 3), "oak_door[facing=east]")
    mob = meadow.spawn(kind, at=(-20.5, 0, 0.5))
    meadow.walk_to(mob, (12.5, 0, 0.5))
    meadow.step(5)
    opened = meadow.terrain.palette.blocks[meadow.terrain.state_at(0, 0, 3)].toggled
    meadow.world.emit(BlockEdit(x=0, y=0, z=3, state=int(opened)))
    meadow.step(15)
    assert meadow.world.resource(SearchBudget).searches == 1 + minds


def test_a_crowd_that_asks_for_costly_searches_at_once_keeps_near_the_budget(scene):
    sim = scene(terrain='{ kind = "flat", size = [96, 16, 96] }')
    sim.fill((0, 0, -9), (0, 2, 9), "stone")
    budget = sim.world.resource(SearchBudget)
    budget.nodes, budget.nodes_per_mob = 400, 4
    for mob in sim.spawn_many("walker", 900, **{"from": [-12, 0, -6], "to": [-2, 0, 6]}):
        sim.walk_to(mob, (3.5, 0, 0.5))
    spent = np.diff([sim.step() or budget.searched for _ in range(30)])
    assert np.median(spent) > 0.5 * 4000 and max(spent) < 2 * 4000, spent


@pytest.mark.parametrize("height", [1.8, 1.95])
@pytest.mark.parametrize("in_a_shaft", [False, True])
def test_a_ladder_is_left_for_a_room_two_blocks_high(scene, height, in_a_shaft):
    sim = scene(f"mobs.climber = {{ extends = 'walker', body.height = {height}, navigation.ladders = true }}")
    sim.fill((-1, 0, -4), (1, 6, 1 if in_a_shaft else -1), "stone")
    sim.fill((0, 4, -3), (0, 5, 0), "air")
    sim.fill((0, 0, 1), (0, 1, 1), "air")
    sim.fill((0, 0, 0), (0, 3, 0), "ladder[facing=south]")
    sim.set_block((0, 6, 0), "stone")
    mob = sim.spawn("climber", at=(0.5, 0, 3.5))
    assert sim.reach("climber", (0.5, 4, -2.5)).reached
    for goal in ((0.5, 4, -2.5), (0.5, 0, 3.5)):
        sim.walk_to(mob, goal)
        sim.step(150)
        assert sim.at(mob) == pytest.approx(goal, abs=0.5)
