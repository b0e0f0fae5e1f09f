"""What blocks do to bodies, and bodies to blocks, with the game's amounts."""

import pytest

from mobkit.components import Burning, Hurt


def damage(sim, ticks):
    """Each wound in the next ticks, as its cause and amount."""
    wounds = sim.heard(Hurt)
    sim.step(ticks)
    return [(wound.cause, wound.amount) for wound in wounds]


@pytest.mark.parametrize(
    ("block", "height", "wounds", "burns"),
    [
        ("campfire", 7 / 16, [("in_fire", 1)] * 4, False),
        ("soul_campfire", 7 / 16, [("in_fire", 2)] * 4, False),
        ("campfire[lit=false]", 7 / 16, [], False),
        ("lava_cauldron", 0.25, [("lava", 4)] * 4, True),
        ("lava_cauldron", 1, [], False),
        ("water_cauldron", 0.25, [], False),
        ("wither_rose", 0, [("wither", 1)] * 4, False),
        ("sweet_berry_bush[age=3]", 0, [], False),
    ],
)
def test_a_mob_that_stands_in_a_block_is_hurt_twice_a_second(meadow, block, height, wounds, burns):
    meadow.set_block((0, 0, 0), block)
    mob = meadow.spawn("walker", at=(0.5 if height < 1 else 0.05, height, 0.5))
    assert damage(meadow, 38) == wounds
    assert meadow.holds(mob, "burning") == burns


def test_a_wither_rose_spares_wither_skeletons_and_everyone_on_peaceful(scene):
    for keys, mob in (("", "wither_skeleton"), ('difficulty = "peaceful"', "walker")):
        sim = scene(f'{keys}\nfill = [{{ from = [-9, 0, -9], to = [9, 0, 9], block = "wither_rose" }}]')
        sim.spawn(mob, at=(0.5, 0, 0.5))
        assert damage(sim, 30) == []


@pytest.mark.parametrize(("age", "hurts"), [(0, False), (1, True), (2, True), (3, True)])
def test_a_berry_bush_hurts_once_it_has_grown(meadow, age, hurts):
    meadow.fill((0, 0, 0), (0, 0, 9), f"sweet_berry_bush[age={age}]")
    meadow.drive(meadow.spawn("walker", at=(0.5, 0, 0.5)), forward=1, yaw=0)
    assert damage(meadow, 25) == [("sweet_berry_bush", 1)] * 3 * hurts


@pytest.mark.parametrize(
    ("block", "survives"),
    [("campfire", True), ("magma_block", True), ("wither_rose", True), ("cactus", False), ("lava_cauldron", False)],
)
def test_which_hazards_destroy_items(meadow, block, survives):
    meadow.set_block((0, 0, 0), block)
    item = meadow.spawn("item", at=(0.5, 1.2, 0.5), item="stick")
    meadow.step(40)
    assert (item in meadow.world) == survives


def test_magma_spares_one_who_sneaks(meadow):
    meadow.set_block((0, -1, 0), "magma_block")
    meadow.drive(meadow.spawn("walker", at=(0.5, 0, 0.5)), sneak=True)
    assert damage(meadow, 30) == []


@pytest.mark.parametrize(
    ("block", "left"),
    [
        ("water_cauldron[level=3]", "water_cauldron[level=2]"),
        ("water_cauldron[level=1]", "cauldron"),
        ("powder_snow_cauldron[level=3]", "water_cauldron[level=2]"),
        ("powder_snow", "air"),
    ],
)
def test_putting_out_a_fire_uses_up_a_cauldron_or_melts_powder_snow(meadow, block, left):
    meadow.set_block((0, 0, 0), block)
    mob = meadow.spawn("walker", at=(0.5, 0.25, 0.5))
    meadow.step(5)
    assert meadow.terrain.block((0, 0, 0)) == block
    meadow.world.get(mob, Burning).ticks_left = 99
    meadow.step(5)
    assert meadow.terrain.block((0, 0, 0)) == left and not meadow.holds(mob, "burning")


# The landing move is not counted, so a fall of 10 blocks counts as about 9.7.
@pytest.mark.parametrize(
    ("floor", "top", "sneak", "lost"),
    [
        ("stone", 1, False, 7),
        ("hay_block", 1, False, 2),
        ("honey_block", 15 / 16, False, 2),
        ("red_bed", 9 / 16, False, 2),
        ("slime_block", 1, False, 0),
        ("slime_block", 1, True, 7),
        ("pointed_dripstone", 11 / 16, False, 18),
        ("pointed_dripstone[thickness=frustum]", 1, False, 7),
        ("pointed_dripstone[vertical_direction=down]", 1, False, 7),
    ],
)
def test_the_damage_of_a_fall_of_ten_blocks(meadow, floor, top, sneak, lost):
    meadow.set_block((0, 0, 0), floor)
    meadow.drive(meadow.spawn("walker", at=(0.5, top + 10, 0.5)), sneak=sneak)
    assert sum(amount for _, amount in damage(meadow, 22)) == lost


@pytest.mark.parametrize(("floor", "top", "lost"), [("pointed_dripstone", 11 / 16, 18), ("hay_block", 1, 2)])
def test_riders_share_the_landing(meadow, floor, top, lost):
    meadow.set_block((0, 0, 0), floor)
    stack = [meadow.spawn("walker", at=(0.5, top + 10, 0.5)) for _ in range(3)]
    meadow.mount(stack[1], stack[0])
    meadow.mount(stack[2], stack[1])
    meadow.step(22)
    assert [20 - meadow.health(mob) for mob in stack] == [lost] * 3


def test_a_big_dripleaf_tips_after_a_second_and_rights_itself_after_five(meadow):
    meadow.set_block((0, 3, 0), "big_dripleaf[facing=east]")
    mob = meadow.spawn("walker", at=(0.5, 3 + 15 / 16, 0.5))

    def tilts(tilt):
        return lambda: meadow.terrain.block((0, 3, 0)) == f"big_dripleaf[facing=east,tilt={tilt},waterlogged=false]"

    meadow.until(tilts("unstable"), 3)
    meadow.set_block((1, 3, 0), "stone")  # A neighbour does not hurry it.
    assert [meadow.until(tilts(tilt), 200) for tilt in ("partial", "full", "none")] == [10, 10, 100]
    assert meadow.at(mob)[1] == 0


@pytest.mark.parametrize(
    ("mob", "height", "share"), [("walker", 3, 1), ("walker", 0.4, 0), ("walker", 1.2, 0.65), ("chicken", 3, 0)]
)
def test_farmland_is_trampled_by_the_length_of_a_fall_and_only_by_large_mobs(meadow, mob, height, share):
    meadow.fill((-20, -1, -20), (19, -1, 19), "farmland")
    spots = [(x + 0.5, height - 1 / 16, z + 0.5) for x in range(-20, 20, 3) for z in range(-20, 20, 3)]
    mobs = [meadow.spawn(mob, at=spot) for spot in spots]
    for one in mobs:
        meadow.drive(one)
    meadow.step(50)
    trampled = 1600 - meadow.terrain.count_blocks()["farmland"]
    assert trampled / len(spots) == pytest.approx(share, abs=0.1 * (0 < share < 1))
    assert sum(meadow.at(one)[1] == 0 for one in mobs) == trampled  # They stand on the dirt, and not in it.


def test_trampling_uproots_the_crop(meadow, items, name):
    meadow.set_block((0, -1, 0), "farmland")
    meadow.set_block((0, 0, 0), "wheat[age=7]")
    meadow.spawn("walker", at=(0.5, 3, 0.5))
    meadow.step(20)
    assert (name(meadow, (0, -1, 0)), name(meadow, (0, 0, 0)), items(meadow)) == ("dirt", "air", {"wheat": 1})


@pytest.mark.parametrize(
    ("mob", "height", "sneak", "ticks", "share"),
    [
        ("walker", 0, False, 50, 1 - 0.99**49),
        ("walker", 0, True, 50, 0),
        ("walker", 1, True, 20, 1 / 3),
        ("zombie", 1, True, 20, 0),
        ("turtle", 1, False, 50, 0),
    ],
)
def test_turtle_eggs_are_trampled_one_at_a_time(scene, mob, height, sneak, ticks, share):
    sim = scene('time = "midnight"')
    cells = [(x, 0, z) for x in range(-21, 21, 3) for z in range(-21, 21, 3)]
    for x, y, z in cells:
        sim.set_block((x, y, z), "turtle_egg[eggs=4]")
        sim.drive(sim.spawn(mob, at=(x + 0.5, 7 / 16 + height, z + 0.5)), sneak=sneak)
    sim.step(ticks)
    left = [sim.terrain.block(cell) for cell in cells]
    assert 1 - left.count("turtle_egg[eggs=4]") / len(cells) == pytest.approx(share, abs=0.09 * bool(share))
    assert ("turtle_egg[eggs=3]" in left) == bool(share)


def test_scaffolding_is_stood_on_climbed_by_jumping_and_gone_down_by_sneaking(meadow):
    meadow.fill((0, 0, 0), (0, 4, 0), "scaffolding")
    mob = meadow.spawn("player", at=(0.5, 0, 0.5))
    meadow.drive(mob, jump=True)
    meadow.until(lambda: meadow.at(mob)[1] > 5, 60)
    meadow.drive(mob, jump=False)
    meadow.step(30)
    assert meadow.at(mob)[1] == 5
    meadow.drive(mob, sneak=True)
    meadow.step(50)
    assert (meadow.at(mob)[1], meadow.health(mob)) == (0, 20)


def test_mobs_walk_over_a_bridge_of_scaffolding(meadow):
    meadow.fill((-24, -7, 1), (23, -1, 4), "air")
    meadow.fill((0, -7, 1), (0, -1, 4), "scaffolding")
    mob = meadow.spawn("walker", at=(0.5, 0, -2.5))
    meadow.walk_to(mob, (0.5, 0, 8.5))
    meadow.step(120)
    assert meadow.at(mob) == pytest.approx((0.5, 0, 8.5), abs=0.6)


def test_one_who_uses_ladders_goes_up_a_tower_of_scaffolding_and_down_again(meadow):
    meadow.fill((0, 0, 0), (0, 7, 0), "scaffolding")
    meadow.fill((1, 7, 0), (3, 7, 0), "stone")
    mob = meadow.spawn("player", at=(0.5, 0, -3.5))
    for goal in ((3.5, 8, 0.5), (0.5, 0, -3.5)):
        meadow.walk_to(mob, goal)
        assert damage(meadow, 160) == []
        assert meadow.at(mob) == pytest.approx(goal, abs=0.6)


@pytest.mark.parametrize(
    ("block", "y"),
    [("lava_cauldron", -1), ("magma_block", -1), ("campfire", 0), ("cactus", 0), ("sweet_berry_bush[age=2]", 0)],
)
def test_routes_keep_away_from_what_hurts(meadow, block, y):
    meadow.fill((-2, y, 3), (2, y, 4), block)
    mob = meadow.spawn("walker", at=(0.5, 0, -1.5))
    meadow.walk_to(mob, (0.5, 0, 8.5))
    assert damage(meadow, 200) == []
    assert meadow.at(mob) == pytest.approx((0.5, 0, 8.5), abs=0.6)


@pytest.mark.parametrize("block", ["powder_snow", "cobweb", "sweet_berry_bush", "ladder", "vine[north=true]", "water"])
def test_one_block_breaks_a_fall_from_any_height(scene, block):
    sim = scene(terrain='{ kind = "flat", origin = [0, -4, 0], size = [240, 96, 16] }')
    sim.fill((0, 0, 8), (239, 0, 8), block)
    mobs = [sim.spawn("walker", at=(3 * lane + 0.5, 4 + lane, 8.5)) for lane in range(77)]
    assert damage(sim, 70) == [] and max(sim.at(mob)[1] for mob in mobs) < 1
