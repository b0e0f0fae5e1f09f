"""Mobs keep their footing on brinks, walls, banks and ice, and keep out of webs, currents and rails."""

import math

import pytest

from mobkit import Mob, Vec
from mobkit.components import Contact, Hurt

NIGHT = 'time = "midnight"\ntime_rate = 0\n'
DUMMY = '[mobs.dummy]\nextends = "player"\nattributes = { health = 100000, knockback_resistance = 1 }\n'


def accidents(sim):
    hurts = sim.heard(Hurt)
    return lambda: [(hurt.entity, hurt.cause) for hurt in hurts if not hurt.by]


@pytest.mark.parametrize("kind", ["slime", "tiny_slime", "wolf", "spider"])
def test_a_crowd_that_leaps_at_prey_across_a_gorge_stays_out_of_it(scene, kind):
    sim = scene(NIGHT + DUMMY)
    sim.fill((0, -7, -24), (2, -1, 23), "air")
    sim.fill((0, -7, -24), (2, -7, 23), "lava")
    dummy, harm = sim.spawn("dummy", at=(3.5, 0, 0.5)), accidents(sim)
    for number in range(12):
        sim.hurt(sim.spawn(kind, at=(-2.5 - number % 3, 0, number // 3 - 1.5)), 0.01, by=dummy)
    sim.step(900)
    assert harm() == []


@pytest.mark.parametrize("start", [-8.0, -8.1, -8.2, -8.37])
def test_one_that_is_stopped_at_full_tilt_does_not_coast_over_a_ledge(scene, start):
    sim = scene("[mobs.runner]\nbody = { width = 0.6, height = 1.8 }\nattributes.speed = 0.5")
    sim.fill((0, -7, -24), (5, -1, 23), "air")
    runner = sim.spawn("runner", at=(start, 0, 0.5))
    sim.walk_to(runner, (-0.01, 0, 0.5))
    sim.until(lambda: sim.at(runner)[0] > -0.45, 600)
    sim.stop(runner)
    sim.step(40)
    assert sim.at(runner)[1] == 0


def test_a_frog_does_not_land_on_the_fence_of_its_pen(scene):
    sim = scene()
    sim.fill((-3, 0, -3), (3, 0, 3), "oak_fence")
    sim.fill((-2, 0, -2), (2, 0, 2), "air")
    sim.set_block((0, 0, 0), "oak_fence")
    frogs = [sim.spawn("frog", at=(x, 0, z)) for x in (-1.7, -0.6, 1.4, 2.3) for z in (-1.6, 2.4)]
    jumps = 0
    for _ in range(3000):
        sim.step(2)
        aloft = [frog for frog in frogs if sim.at(frog)[1] > 1]
        assert not any(sim.world.get(frog, Contact).on_ground for frog in aloft)
        jumps += len(aloft)
    assert jumps > 200


def test_a_spider_that_loses_its_way_half_way_up_lets_itself_down(scene):
    sim = scene()
    sim.fill((2, 0, -3), (6, 11, 3), "stone")
    spider, harm = sim.spawn("spider", at=(0, 0, 0)), accidents(sim)
    sim.walk_to(spider, (4, 12, 0))
    sim.until(lambda: sim.at(spider)[1] > 8, 200)
    sim.stop(spider)
    sim.step(10)
    sim.walk_to(spider, (-8, 0, 0))
    sim.until(lambda: sim.route(spider).status == "arrived", 300)
    assert harm() == []


def test_a_spider_climbs_beside_a_window_and_not_into_it(scene):
    sim = scene()
    sim.fill((2, 0, -5), (6, 3, 5), "oak_planks")
    sim.fill((2, 1, -1), (2, 1, 1), "glass_pane")
    spider = sim.spawn("spider", at=(-1, 0, 0.5))
    sim.walk_to(spider, (4, 4, 0.5))
    sim.until(lambda: sim.route(spider).status != "moving", 200)
    assert (sim.route(spider).status, sim.at(spider)[1]) == ("arrived", 4)


def test_a_slime_does_not_go_up_the_vines_that_it_hops_against(scene):
    sim = scene(NIGHT + DUMMY)
    sim.fill((2, 0, -24), (2, 8, 23), "glass")
    sim.fill((1, 0, -24), (1, 8, 23), "vine[east=true]")
    slime = sim.spawn("slime", at=(0.5, 0, 0.5))
    for _ in range(200):
        sim.set(slime, "Velocity", x=0.2)
        sim.step()
        assert sim.at(slime)[1] < 2


@pytest.mark.parametrize("z", [0.5, 0.8, 1.27])
def test_a_chick_that_asks_its_way_again_and_again_gets_out_of_a_pond(scene, z):
    sim = scene(
        '[mobs.hen]\nextends = "chicken"\ngoals = [{ do = "follow", interval = 1, halts_at = 1 }, { do = "float" }]'
    )
    sim.fill((0, -2, 1), (5, -1, 6), "water")
    chick, player = sim.spawn("hen", at=(0.3, -0.2, 1 + z % 1), baby=True), sim.spawn("player", at=(-7, 0, -3))
    for tick in range(120):
        sim.teleport(player, (-7, 0, -3 - tick % 40 / 8))
        sim.step()
    assert sim.at(chick)[1] == 0


def test_a_slow_mob_gets_going_on_ice(scene):
    sim = scene()
    sim.fill((-8, -1, -8), (8, -1, 8), "ice")
    axolotl = sim.spawn("axolotl", at=(0.5, 0, 0.5))
    sim.walk_to(axolotl, (3.5, 0, 3.5), speed=0.6)
    sim.until(lambda: sim.route(axolotl).status == "arrived", 600)


def test_a_route_keeps_the_whole_body_out_of_a_web(meadow):
    meadow.set_block((0, 0, 0), "cobweb")
    walker = meadow.spawn("walker", at=(-3.5, 0, -2.9))
    meadow.walk_to(walker, (3.5, 0, 2.1))
    while meadow.route(walker).status == "moving":
        meadow.step()
        assert not meadow.world.get(walker, Contact).sticky_across
    assert meadow.route(walker).status == "arrived"


def test_one_in_a_web_struggles_out_in_two_seconds(meadow):
    meadow.set_block((0, 0, 0), "cobweb")
    walker = meadow.spawn("walker", at=(0.5, 0, 0.5))
    meadow.walk_to(walker, (3.5, 0, 0.5))
    assert meadow.until(lambda: meadow.at(walker)[0] > 1.3, 300) < 40


@pytest.mark.parametrize("block", ["rail", "cobweb"])
def test_nobody_is_shoved_onto_a_rail_or_into_a_web(meadow, block):
    meadow.fill((1, 0, -5), (1, 0, 5), block)
    crowd = [meadow.spawn("walker", at=(0.6 - number / 20, 0, 0.5)) for number in range(8)]
    meadow.step(60)
    assert 0.55 < max(meadow.at(walker)[0] for walker in crowd) <= 0.7


def test_a_weak_swimmer_plans_no_way_into_a_stream(scene):
    sim = scene()
    sim.fill((0, -2, -4), (8, -1, 4), "water")
    for level in range(7):
        sim.set_block((level - 7, -1, 0), f"water[level={level}]")
    nautilus, dolphin = sim.spawn("nautilus", at=(4.5, -1, 0.5)), sim.spawn("dolphin", at=(4.5, -1, 2.5))
    sim.walk_to(nautilus, (-0.5, -1, 0.5)), sim.walk_to(dolphin, (0.5, -1, 0.5))
    sim.step(2)
    assert [sim.route(swimmer).status for swimmer in (nautilus, dolphin)] == ["no_route", "moving"]
    assert not sim.find_path("nautilus", (4.5, -1, 0.5), (-0.5, -1, 0.5)).reached


def test_a_wide_mob_walks_off_the_magma_that_it_overhangs(scene):
    sim = scene()
    sim.fill((-3, -1, -1), (-1, -1, 1), "magma_block")
    assert sim.find_path("big_slime", (0.5, 0, 0.5), (6.5, 0, 0.5)).reached


def test_a_strider_that_has_found_lava_stays_on_it(scene):
    sim = scene()
    sim.fill((-2, -1, -2), (2, -1, 2), "lava")
    strider = sim.spawn("strider", at=(6.5, 0, 0.5))
    sim.until(lambda: sim.holds(strider, "floor == 'lava' and not moving"), 400)
    places = set()
    for _ in range(200):
        sim.step(10)
        assert max(abs(sim.at(strider)[0] - 0.5), abs(sim.at(strider)[2] - 0.5)) < 2.5
        places.add((sim.at(strider)[0] // 1, sim.at(strider)[2] // 1))
    assert len(places) > 5


def test_a_rider_whose_mount_is_struck_dead_on_a_brink_lands_on_the_ground(scene):
    sim = scene(NIGHT)
    sim.fill((-8, -7, -8), (-1, -1, 8), "air")
    spider, harm = sim.spawn("spider", at=(-0.4, 0, 0.5), passengers=["skeleton"]), accidents(sim)
    [skeleton] = sim.passengers(spider)
    sim.step()
    sim.hurt(spider, 100)
    sim.set(spider, "Velocity", y=0.8)
    sim.step(30)
    assert sim.at(skeleton)[1] == 0 and [cause for entity, cause in harm() if entity == skeleton] == []


@pytest.mark.parametrize("z", [0.1, 0.15, 0.3])
def test_a_door_that_swings_onto_a_mob_pushes_it_into_the_doorway(meadow, z):
    meadow.fill((0, 0, -3), (0, 2, 3), "stone")
    meadow.fill((0, 0, 0), (0, 1, 0), "oak_door[facing=east]")
    walker, player = meadow.spawn("walker", at=(0.76, 0, z + 0.2)), meadow.spawn("player", at=(-1.5, 0, 0.5))
    meadow.fill((0, 0, -1), (0, 1, -1), "oak_door[facing=east]")
    meadow.teleport(walker, (0.76, 0, z))
    meadow.step(2)
    meadow.use_block(player, (0, 0, 0))
    meadow.step(3)
    assert not meadow.world.get(walker, Contact).buried
    assert meadow.at(walker)[2] == pytest.approx(3 / 16 + 0.3)


@pytest.mark.parametrize("goal", [(6.5, 0, 0.5), (4.5, 0, 4.5)])
def test_a_crawler_goes_as_fast_at_a_slant_as_along_an_axis(meadow, goal):
    axolotl = meadow.spawn("axolotl", at=(0.5, 0, 0.5))
    meadow.walk_to(axolotl, goal, speed=0.6)
    meadow.step(200)
    assert math.dist(meadow.at(axolotl), (0.5, 0, 0.5)) == pytest.approx(200 * 0.98 * 0.075**2 / 0.454, rel=0.05)


@pytest.mark.parametrize("asks_at", range(4))
def test_one_that_asks_its_way_in_a_drop_lands_on_the_step_below_it(meadow, asks_at):
    meadow.fill((-3, 0, -1), (-1, 4, 1), "stone")
    meadow.fill((0, 0, -1), (0, 1, 1), "stone")
    meadow.fill((1, 0, -1), (1, 0, 1), "stone")
    walker, harm = meadow.spawn("walker", at=(-1.5, 5, 0.5)), accidents(meadow)
    meadow.walk_to(walker, (8.5, 0, 0.5), speed=2)
    meadow.until(lambda: meadow.at(walker)[0] > 0.3, 100)
    meadow.set(walker, "Velocity", x=0.08)
    meadow.step(asks_at)
    meadow.walk_to(walker, (9.5, 0, 0.5), speed=2)
    meadow.until(lambda: meadow.route(walker).status == "arrived", 200)
    assert harm() == []


@pytest.mark.parametrize("shove", [0.2, 0.3])
def test_a_rail_that_stands_on_nothing_is_no_floor(meadow, shove):
    meadow.fill((0, -7, -8), (5, -1, 8), "air")
    meadow.fill((0, 0, -8), (0, 0, 8), "oak_fence")
    chick, harm = meadow.spawn("chicken", at=(-0.05, 0, 0.5), baby=True), accidents(meadow)
    meadow.walk_to(chick, (-0.05, 0, 6.5))
    meadow.step(3)
    meadow.stop(chick)
    meadow.set(chick, "Velocity", x=shove - 0.03)
    meadow.step(40)
    assert (meadow.at(chick)[1], harm()) == (0, [])


@pytest.mark.parametrize("seed", range(3))
def test_a_herd_that_presses_round_a_campfire_keeps_off_its_corners(scene, seed):
    sim = scene(seed=seed)
    sim.set_block((0, 0, 0), "campfire")
    player, harm = sim.spawn("player", at=(0.5, 0, -3)), accidents(sim)
    sim.set(player, "Equipment", main_hand="carrot")
    for number in range(16):
        sim.spawn("pig", at=(number % 4 - 1, 0, 2 + number // 4))
    for turn in range(20):
        sim.teleport(player, (0.5 + 3.5 * math.sin(2.5 * turn), 0, 0.5 - 3.5 * math.cos(2.5 * turn)))
        sim.step(60)
    assert harm() == []


def test_a_file_that_lava_cannot_hurt_wades_through_it(scene):
    sim = scene(NIGHT + DUMMY)
    sim.fill((-8, 0, -1), (8, 3, 1), "stone")
    sim.fill((-7, 0, 0), (7, 3, 0), "air")
    sim.fill((-1, -1, 0), (1, -1, 0), "lava")
    waders = [sim.spawn("wither_skeleton", at=(-1.5 - 0.8 * number, 0, 0.5)) for number in range(6)]
    for wader in waders:
        sim.walk_to(wader, (7.5, 0, 0.5))
    across = set()

    def all_have_crossed():  # the first to arrive stroll back in while the last still wade
        across.update(wader for wader in waders if sim.at(wader)[0] > 2)
        return len(across) == len(waders)

    sim.until(all_have_crossed, 500)


def test_a_weak_swimmer_plans_no_way_through_a_waterfall(meadow):
    meadow.fill((0, 0, -24), (0, 3, 23), "oak_fence")
    meadow.fill((0, 0, 0), (0, 3, 0), "water[level=8]")
    start, goal = (-3.5, 0, 0.5), (3.5, 0, 0.5)
    assert meadow.find_path("player", start, goal).reached
    assert meadow.find_path("villager", start, goal).why == "the current at 0, 0, 0 is stronger than it is"


@pytest.mark.parametrize("width", [1.0, 1.02, 1.04, 1.06, 2.04])
@pytest.mark.parametrize(("facing", "way"), [("east", 1), ("west", -1)])
def test_a_body_of_any_width_takes_the_stairs(scene, width, facing, way):
    sim = scene(f'[mobs.cube]\nextends = "walker"\nbody.width = {width}\nattributes.jump_strength = 0')
    for step in range(6):
        sim.fill((way * step, 0, -3), (way * 12, step, 3), "stone")
        sim.fill((way * step, step, -3), (way * step, step, 3), f"oak_stairs[facing={facing}]")
    cube = sim.spawn("cube", at=(-4 * way, 0, 0.5))
    for goal in ((9 * way, 6, 0.5), (-4 * way, 0, 0.5)):
        sim.walk_to(cube, goal)
        sim.until(lambda: sim.route(cube).status != "moving", 400)
        assert sim.route(cube).status == "arrived"


def test_a_leap_that_clips_a_ledge_is_known_to_fall_short(scene):
    sim = scene()
    sim.fill((0, 0, 0), (4, 5, 4), "stone")
    sim.fill((-3, 0, -4), (-1, 6, 4), "stone")
    wolf, harm, verdicts = sim.spawn("walker", at=(1.5, 6, 0.5)), accidents(sim), []
    for start in range(30):
        sim.teleport(wolf, (0.35 + start / 30, 6, 0.3)), sim.set(wolf, "Health", points=20), sim.step(12)
        verdicts.append(sim.world.view(Mob, wolf).lands_safely(Vec(-0.45, 0.4, -0.2)))
        if verdicts[-1]:
            sim.set(wolf, "Velocity", x=-0.45, y=0.4, z=-0.2), sim.step(30)
    assert harm() == [] and 0 < sum(verdicts) < 30
