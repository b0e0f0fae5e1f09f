"""Walking in company: doors, tunnels, bridges and crowds."""

import itertools
import os

import numpy as np
import pytest

from mobkit.components import Contact, Hurt, Position, Route

BODIES = """
max_cramming = 0
[mobs.person] # of a zombie's size and pace
body = { width = 0.6, height = 1.95 }
attributes.speed = 0.23
navigation.doors = true
[mobs.beast]
body = { width = 0.9, height = 1.4 }
attributes.speed = 0.2
[mobs.giant]
body = { width = 1.4, height = 1.9 }
attributes.speed = 0.25
[mobs.imp]
body = { width = 0.3, height = 0.9 }
attributes.speed = 0.35
navigation.doors = true
[mobs.moth]
body = { width = 0.7, height = 0.6 }
attributes.speed = 0.6
navigation.mode = "fly"
[mobs.climber]
body = { width = 0.9, height = 0.9 }
attributes.speed = 0.3
navigation.mode = "climb"
"""
IS_SWEEP = "MOBKIT_COURSES" in os.environ
DOOR = "oak_door[facing=east]"


@pytest.fixture
def field(scene):
    return scene(BODIES, terrain='{ kind = "flat", origin = [-32, -8, -32], size = [64, 32, 64] }')


def places(sim, mobs):
    held = sim.world.storage.column(Position)[[sim.world.row(mob) for mob in mobs]]
    return np.stack([held[axis] for axis in "xyz"], axis=1)


def nearest_gaps(at):
    """For each place, the distance to the nearest other."""
    return (np.linalg.norm(at[:, None] - at, axis=2) + 99 * np.eye(len(at))).min(axis=1)


def send(sim, trips):
    mobs = [sim.spawn(kind, at=start) for kind, start, _ in trips]
    for mob, (_, _, goal) in zip(mobs, trips, strict=True):
        sim.walk_to(mob, goal)
    return mobs


def all_arrive(sim, mobs, limit, watched=(), every=2):
    """Nobody may be hurt on the way. Returns the places of the mobs and the watched, indexed by time and by mob."""
    hurts, trail = sim.heard(Hurt), []
    while sim.world.storage.column(Route)["ordered"][: len(sim.world)].any() and sim.tick < limit:
        sim.step(every)
        trail.append(places(sim, [*mobs, *watched]))
    assert {sim.route(mob).status for mob in mobs} == {"arrived"} and hurts == []
    return np.array(trail)


def closest(trail):
    return min(nearest_gaps(at).min() for at in trail)


def files(kind, count, y=0, z=0.5, spacing=1.6):
    """Two files that meet head on, and change ends."""
    ends = [(6 + spacing * n, 10 + spacing * (count - n)) for n in range(count)]
    return [(kind, (side * start, y, z), (-side * goal, y, z)) for start, goal in ends for side in (1, -1)]


def block_of(x, z, count, across):
    return [(x + n // across + 0.5, 0, z + n % across + 0.5) for n in range(count)]


def tunnel(sim, half_length, sealed=False):
    sim.fill((-half_length - sealed, 0, -32), (half_length + sealed, 2, 31), "stone")
    sim.fill((-half_length, 0, 0), (half_length, 1, 0), "air")


@pytest.mark.parametrize(("kind", "y", "width"), [("person", 0, 0.6), ("giant", 0, 1.4), ("moth", 3, 0.7)])
def test_two_who_meet_in_the_open_keep_right_and_hardly_touch(field, kind, y, width):
    trail = all_arrive(field, send(field, files(kind, 1, y)), 250)
    assert closest(trail) > 0.85 * width
    assert trail[:, 0, 2].min() < 0.3 and trail[:, 1, 2].max() > 0.7  # One who faces -x has -z on the right.


@pytest.mark.parametrize("side", [1, 5, 11])
def test_a_standing_crowd_is_walked_round_and_left_where_it_stands(field, side):
    spots = block_of(-side // 2 + 1, -side // 2 + 1, side * side, side)
    crowd = [field.spawn("beast", at=spot) for spot in spots]
    all_arrive(field, send(field, [("person", (-15.5, 0, 0.5), (15.5, 0, 0.5))]), 420)
    assert np.abs(places(field, crowd) - spots).max() < 0.5


def test_a_fast_mob_overtakes_a_slow_one_without_shoving_it(field):
    trips = [("imp", (-12.5, 0, 0.5), (20.5, 0, 0.5)), ("beast", (-8.5, 0, 0.5), (10.5, 0, 0.5))]
    trail = all_arrive(field, send(field, trips), 260)
    assert np.abs(trail[:, 1, 2] - 0.5).max() < 0.1 and trail[70, 0, 0] > 19


def test_thin_mobs_squeeze_past_each_other_in_a_tunnel(field):
    tunnel(field, 25, sealed=True)
    assert closest(all_arrive(field, send(field, files("person", 6)), 300)) > 0.33


def test_wide_mobs_back_out_of_a_tunnel_and_do_not_pass_through_each_other(field):
    tunnel(field, 4)
    assert closest(all_arrive(field, send(field, files("beast", 3)), 500)) > 0.4


def test_wide_mobs_that_cannot_back_out_get_past_in_the_end(field):
    tunnel(field, 15, sealed=True)
    all_arrive(field, send(field, files("beast", 2)), 700)


def test_one_who_stands_in_a_tunnel_does_not_stop_it_up(field):
    tunnel(field, 4)
    field.spawn("beast", at=(0.5, 0, 0.5))
    all_arrive(field, send(field, [("person", (-8.5, 0, 0.5), (10.5, 0, 0.5))]), 260)


def test_a_climber_does_not_go_up_a_wall_that_it_brushes(field):
    field.fill((-20, 0, 1), (20, 6, 1), "stone")
    field.fill((-20, 0, -1), (20, 6, -1), "stone")
    assert all_arrive(field, send(field, files("climber", 2)), 600)[..., 1].max() < 3


@pytest.mark.parametrize(
    ("kind", "block", "width"),
    [("person", "stone", 1), ("beast", "stone", 1), ("giant", "stone", 2), ("person", "packed_ice", 2)],
)
def test_files_pass_on_a_bridge_and_nobody_falls(field, kind, block, width):
    field.fill((-25, 8, 0), (25, 8, width - 1), block)
    assert all_arrive(field, send(field, files(kind, 6, 9, width / 2)), 400)[..., 1].min() == 9


@pytest.mark.parametrize("round_it", ["air", "lava", "water", "magma_block"])
def test_a_crowd_on_a_platform_shoves_nobody_off_it(field, round_it):
    field.fill((-5, -6, -5), (5, -1, 5), round_it)
    field.fill((-1, -6, -1), (1, -1, 1), "stone")
    hurts, rng = field.heard(Hurt), np.random.default_rng(1)
    crowd = [field.spawn("beast", at=(x, 0, z)) for x, z in rng.uniform(-0.5, 1.5, (16, 2))]
    field.step(200)
    at = places(field, crowd)
    assert hurts == [] and (at[:, 1] == 0).all() and np.abs(at[:, ::2] - 0.5).max() <= 1.5


def test_with_quirks_a_crowd_shoves_some_off_as_in_the_game(scene):
    sim = scene(f"quirks = true\n{BODIES}")
    sim.fill((-1, 2, -1), (1, 2, 1), "stone")
    crowd = [sim.spawn("beast", at=(x, 3, z)) for x, z in np.random.default_rng(1).uniform(-0.5, 1.5, (16, 2))]
    sim.step(200)
    assert (places(sim, crowd)[:, 1] == 0).sum() >= 4


@pytest.mark.parametrize(("count", "radius"), [(5, 1.8), (50, 4.5)])
def test_a_group_sent_to_one_place_settles_round_it(field, count, radius):
    group = send(field, [("person", start, (0, 0, 0)) for start in block_of(-16, -3, count, 7)])
    all_arrive(field, group, 300)
    field.step(60)
    at = places(field, group)
    assert np.linalg.norm(at, axis=1).max() < radius and np.linalg.norm(at.mean(axis=0)) < radius / 3
    assert nearest_gaps(at).min() > 0.59
    field.step(20)
    assert np.abs(places(field, group) - at).max() < 0.01


def test_a_group_sent_into_a_corner_does_not_pile_up(field):
    field.fill((1, 0, -9), (1, 2, 1), "stone")
    field.fill((-9, 0, 1), (1, 2, 1), "stone")
    group = send(field, [("beast", start, (0.5, 0, 0.5)) for start in block_of(-14, -8, 30, 6)])
    assert closest(all_arrive(field, group, 450)) > 0.3
    field.step(100)
    assert nearest_gaps(places(field, group)).min() > 0.89


def test_one_who_waits_says_for_whom(field):
    tunnel(field, 4)
    mobs = send(field, files("beast", 1))
    field.step(100)
    (why,) = filter(None, (field.explain(mob).route for mob in mobs))
    assert why.startswith(f"it is waiting its turn, for beast #{mobs[0]} at ")


def test_a_door_stays_open_for_a_file_and_the_last_one_through_shuts_it(field):
    tunnel(field, 0)
    field.fill((0, 0, 0), (0, 1, 0), DOOR)
    mobs = send(field, [("person", (-2.5 - 2 * n, 0, 0.5), (20.5 - 2 * n, 0, 0.5)) for n in range(6)])
    seen = []
    for _ in range(160):
        field.step()
        seen.append(("open=true" in field.terrain.block((0, 0, 0)), field.at(mobs[-1])[0]))
    swings = [next(run) for _, run in itertools.groupby(seen, lambda entry: entry[0])]
    assert [is_open for is_open, _ in swings] == [False, True, False] and 1.3 < swings[-1][1] < 2.5


def test_a_door_is_shut_if_the_one_that_it_was_left_open_for_turns_back(field):
    tunnel(field, 0)
    field.fill((0, 0, 0), (0, 1, 0), DOOR)
    first, second = send(field, [("person", (-1.5, 0, 0.5), (9.5, 0, 0.5)), ("person", (-5.5, 0, 0.5), (7.5, 0, 0.5))])
    field.until(lambda: field.at(first)[0] > 2.5, 60)
    assert "open=true" in field.terrain.block((0, 0, 0))
    field.stop(second)
    field.step(5)
    assert "open=false" in field.terrain.block((0, 0, 0))


@pytest.mark.parametrize("facing", ["east", "west"])
def test_a_door_is_not_swung_into_one_who_stands_at_it(field, facing):
    tunnel(field, 0)
    field.fill((0, 0, 0), (0, 1, 0), f"oak_door[facing={facing}]")
    side = 1 if facing == "east" else -1
    beast = field.spawn("beast", at=(0.5 + 0.15 * side, 0, 0.5))
    (mob,) = send(field, [("person", (0.5 - 3 * side, 0, 0.5), (0.5 + 6 * side, 0, 0.5))])
    field.until(lambda: field.world.get(beast, Contact).buried or field.route(mob).status == "arrived", 200)
    assert field.route(mob).status == "arrived" and (field.at(beast)[0] - 0.5) * side > 0


def cross_rooms(scene, east, west, width, length, seed):
    """Two rooms of 8 by 9, joined by a passage. A mob is done 3 blocks into the far room.

    Returns the seconds that it took, and each mob's distance from its nearest neighbour at each tick.
    """
    sim, rng, sides = scene(BODIES, seed=seed), np.random.default_rng(seed), {}
    sim.fill((-9, 0, -5), (length + 8, 2, 5), "stone")
    sim.fill((0, 0, 0), (length - 1, 1, width - 1), "air")
    for count, side, first in ((east, 1, -8), (west, -1, length)):
        sim.fill((first, 0, -4), (first + 7, 2, 4), "air")
        goal = (length / 2 + side * (length / 2 + 6.5), 0, width / 2)
        starts = [(first + cell % 8 + 0.5, 0, cell // 8 - 3.5) for cell in rng.choice(72, count, False)]
        sides |= dict.fromkeys(send(sim, [("person", start, goal) for start in starts]), side)
    gaps = []
    while sides and sim.tick < 2400:
        sim.step()
        at = places(sim, sides)
        gaps += nearest_gaps(at).tolist()
        for (mob, side), x in zip(list(sides.items()), at[:, 0], strict=True):
            if (x - length / 2) * side > length / 2 + 3:
                sim.remove(mob)
                del sides[mob]
    return sim.tick / 20, gaps


# The best of ORCA and PIBT, or half of that for 20 against 20.
@pytest.mark.parametrize(
    ("east", "west", "width", "length", "seconds"),
    [(40, 0, 1, 1, 19.6), (1, 1, 1, 8, 13.7), (20, 20, 1, 1, 16.75), (20, 20, 1, 8, 29.25), (20, 20, 2, 8, 13.8)],
)
@pytest.mark.sweep
def test_two_rooms_clear_through_a_passage_and_nobody_stacks_up(scene, east, west, width, length, seconds):
    seeds = range(10 if IS_SWEEP else 1)
    times, gaps = zip(*(cross_rooms(scene, east, west, width, length, seed) for seed in seeds), strict=True)
    gaps = np.concatenate(gaps)
    print(f"{np.median(times):.1f} s median, {max(times):.1f} at worst;", end=" ")
    print(f"centres {gaps.min():.2f} apart at least, and {np.percentile(gaps, 1):.2f} for 99% of the time")
    assert max(times) <= seconds and gaps.min() > 0.1 and np.percentile(gaps, 1) > 0.28


@pytest.mark.sweep
@pytest.mark.parametrize("opening", [DOOR, "air"])
def test_two_hundred_against_two_hundred_all_get_through_two_doors(field, opening):
    field.fill((0, 0, -32), (0, 2, 31), "stone")
    for z in (-3, 3):
        field.fill((0, 0, z), (0, 1, z), opening)
    starts = block_of(-14, -10, 200, 20) + block_of(5, -10, 200, 20)
    mobs = send(field, [("person", (x, y, z), (x - 28 * np.sign(x), y, z)) for x, y, z in starts])
    all_arrive(field, mobs, 4000, every=20)
    print(f"{field.tick / 20:.0f} s")
    assert not any("open=true" in field.terrain.block((0, 0, z)) for z in (-3, 3))


# From what height to what height, and of what.
WALL, PIT, STEP, SLAB = (8, 11, "stone"), (0, 7, "air"), (8, 8, "stone"), (8, 8, "stone_slab")
NARROW = [(8, 8, "oak_fence"), (8, 8, "glass_pane"), (8, 8, "oak_fence_gate[facing=east]"), (8, 9, DOOR)]
CLUTTER = [[WALL], [PIT], [WALL, PIT, STEP, STEP, SLAB], [WALL, WALL, *NARROW]]


def cluttered(scene, seed):
    """Sixteen blocks by sixteen, with up to 40 mobs that are sent to places which they can get to."""
    rng, things = np.random.default_rng(seed), CLUTTER[seed % len(CLUTTER)]
    sim = scene(BODIES, terrain='{ kind = "flat", origin = [0, -4, 0], size = [16, 32, 16] }')
    sim.fill((0, 0, 0), (15, 7, 15), "stone")
    cells = [divmod(int(cell), 16) for cell in rng.permutation(256)]
    for x, z in cells[80 : 80 + rng.integers(40, 100)]:
        low, high, block = things[rng.integers(len(things))]
        sim.fill((x, low, z), (x, high, z), block)
    spots = [(x + 0.5, 8, z + 0.5) for x, z in cells[:80]]
    kinds = rng.choice(rng.choice(["person", "beast", "imp", "moth"], 2), 40).tolist()
    trips = zip(kinds, spots[:40], spots[40:], strict=True)
    return sim, send(sim, [trip for trip in trips if sim.find_path(*trip, max_range=200).reached])


@pytest.mark.sweep
def test_in_any_clutter_a_mixed_crowd_all_arrives_unhurt(scene):
    for seed in range(200 if IS_SWEEP else 8):
        print("seed", seed)
        all_arrive(*cluttered(scene, seed), 2400, every=20)
