import math

import numpy as np
import pytest

from mobkit import Column, InputError, Phase, Rows, system
from mobkit.components import BoundingBox, Contact, Position, Velocity
from mobkit.systems.physics.collision import is_free
from mobkit.systems.physics.impulses import Impulse
from mobkit.terrain import Box

CLUTTER = [
    *("stone", "stone", "oak_slab", "oak_slab[type=top]", "oak_stairs[facing=east]", "oak_fence", "glass_pane"),
    *("oak_trapdoor", "oak_door", "cobblestone_wall", "snow[layers=4]", "chest", "ladder", "slime_block", "ice"),
]


def is_clear(sim, entity):
    (x, y, z), box = sim.at(entity), sim.world.get(entity, BoundingBox)
    half = box.width / 2
    return is_free(sim.terrain, Box(x - half, y, z - half, x + half, y + box.height, z + half))


def pace(sim, floor=None, **keys):
    """Blocks a second, once steady."""
    if floor:
        sim.fill((-2, -2, -24), (2, -1, 23), floor)
    mob = sim.spawn("player", at=(0.5, 0, -22.5), **keys)
    sim.drive(mob, forward=1, yaw=0)
    sim.step(60)
    start = sim.at(mob)[2]
    sim.step(20)
    return sim.at(mob)[2] - start


@pytest.mark.parametrize(
    ("floor", "effects", "expected"),
    [
        (None, {}, 4.317),
        (None, {"speed": 2}, 4.317 * 1.4),
        (None, {"slowness": 1}, 4.317 * 0.85),
        ("soul_sand", {}, 2.508),
        ("honey_block", {}, 2.508),
        ("packed_ice", {}, 4.157),
    ],
)
def test_a_player_keeps_the_games_pace(meadow, floor, effects, expected):
    assert pace(meadow, floor, effects=effects) == pytest.approx(expected, abs=0.01)


def test_a_mobs_pace_goes_with_the_square_of_its_speed(meadow):
    walker = meadow.spawn("walker", at=(0.5, 0, -20.5))
    meadow.walk_to(walker, (0.5, 0, 20.5))
    meadow.step(40)
    start = meadow.at(walker)[2]
    meadow.step(200)
    assert (meadow.at(walker)[2] - start) / 10 == pytest.approx(43.17 * 0.24**2, rel=0.01)


@pytest.mark.parametrize(("floor", "apex"), [("stone", 1.2522), ("honey_block", 0.3839)])
def test_a_jump_has_the_games_height(meadow, floor, apex):
    meadow.set_block((0, -1, 0), floor)
    mob = meadow.spawn("walker", at=(0.5, 0, 0.5))
    meadow.step(5)
    start = meadow.at(mob)[1]
    meadow.drive(mob, jump=True)
    assert max(meadow.step() or meadow.at(mob)[1] for _ in range(11)) - start == pytest.approx(apex, abs=1e-3)


@pytest.mark.parametrize(
    ("block", "height"), [("oak_slab", 0.5), ("white_carpet", 0.0625), ("stone", 0), ("oak_fence", 0)]
)
def test_a_walker_steps_up_low_things_only(meadow, block, height):
    meadow.fill((-3, 0, 2), (3, 0, 20), block)
    mob = meadow.spawn("player", at=(0.5, 0, 0.5))
    meadow.drive(mob, forward=1, yaw=0)
    meadow.step(30)
    assert meadow.at(mob)[1] == height
    assert (meadow.at(mob)[2] > 4) == (height > 0)


def test_a_ladder_is_climbed_at_the_games_rate(meadow):
    meadow.fill((0, 0, 1), (0, 12, 1), "stone")
    meadow.fill((0, 0, 0), (0, 12, 0), "ladder[facing=north]")
    mob = meadow.spawn("player", at=(0.5, 0, 0.5))
    meadow.drive(mob, forward=1, yaw=0)
    meadow.step(20)
    start = meadow.at(mob)[1]
    meadow.step(20)
    assert (meadow.at(mob)[1] - start) / 20 == pytest.approx(0.1176, abs=1e-4)


@pytest.mark.parametrize(
    ("block", "slowed"), [("cobweb", 0.12), ("sweet_berry_bush[age=0]", 0.37), ("powder_snow", 0.41 * 0.75)]
)
def test_sticky_blocks_slow_a_walker(meadow, block, slowed):
    """In powder snow, 70 ticks of frost take a further quarter."""
    meadow.fill((0, 0, -24), (0, 0, 23), block)
    assert pace(meadow) / 4.317 == pytest.approx(slowed, abs=0.01)


def test_leather_boots_walk_on_powder_snow(meadow):
    meadow.fill((-3, -2, -3), (3, -1, 3), "powder_snow")
    shod = meadow.spawn("player", at=(-1.5, 0, 0.5), equipment={"feet": "leather_boots"})
    barefoot = meadow.spawn("player", at=(1.5, 0, 0.5))
    meadow.step(60)
    assert (meadow.at(shod)[1], meadow.at(barefoot)[1]) == (0, -2)


@pytest.mark.parametrize(("floor", "bounces"), [("slime_block", True), ("red_bed", True), ("hay_block", False)])
def test_some_floors_throw_a_body_back_up(meadow, floor, bounces):
    meadow.set_block((0, -1, 0), floor)
    mob = meadow.spawn("walker", at=(0.5, 5, 0.5))
    meadow.until(lambda: meadow.holds(mob, "on_ground"), 30)
    assert (meadow.speed(mob)[1] > 0.2) == bounces


def test_a_body_slides_slowly_down_honey(meadow):
    meadow.fill((1, 0, 0), (1, 20, 0), "honey_block")
    mob = meadow.spawn("walker", at=(0.75, 18, 0.5))
    assert meadow.until(lambda: meadow.holds(mob, "on_ground"), 200) > 120
    meadow.step()
    assert meadow.health(mob) == 20


@pytest.mark.parametrize(("drag", "start", "rises"), [("false", -7, True), ("true", -2, False)])
def test_bubble_columns_lift_and_drag(meadow, drag, start, rises):
    meadow.fill((0, -7, 0), (0, -1, 0), f"bubble_column[drag={drag}]")
    mob = meadow.spawn("walker", at=(0.5, start, 0.5))
    meadow.step(20)
    assert meadow.at(mob)[1] > -1 if rises else meadow.at(mob)[1] < -4


def test_a_current_carries_mobs_and_items_downstream(meadow):
    meadow.set_block((0, 0, 0), "water")
    meadow.step(50)
    mob, item = meadow.spawn("walker", at=(1.5, 0, 0.5)), meadow.spawn("item", at=(0.5, 0, -1.5))
    meadow.step(60)
    assert meadow.at(mob)[0] > 4 and meadow.at(item)[2] < -4


def test_a_body_can_leave_a_block_that_entered_it_but_not_go_back(meadow):
    mob = meadow.spawn("player", at=(0.5, 0, 0.5))
    meadow.fill((0, 0, 0), (0, 1, 0), "glass")
    meadow.drive(mob, forward=1, yaw=0)
    meadow.step(15)
    assert meadow.at(mob)[2] > 2
    meadow.drive(mob, yaw=180)
    meadow.step(40)
    assert meadow.at(mob)[2] == pytest.approx(1.3)


def test_a_mob_at_rest_falls_when_its_floor_goes(meadow):
    mob = meadow.spawn("walker", at=(15.9, 0, 0.5))
    meadow.step(20)
    meadow.fill((15, -2, 0), (16, -1, 0), "air")
    meadow.step(20)
    assert meadow.at(mob)[1] == -2


def test_the_sides_of_the_terrain_stop_even_ghosts(scene):
    sim = scene("mobs.ghost = { body.ghost = true, attributes.gravity = 0, navigation.mode = 'fly' }")
    sim.fill((-24, 0, 5), (23, 5, 5), "stone")
    mobs = [sim.spawn(kind, at=(x, 0.5, 0.5)) for kind, x in (("ghost", 0), ("walker", 5))]
    for mob in mobs:
        sim.drive(mob, forward=1, yaw=0)
    sim.step(200)
    assert [sim.at(mob)[2] for mob in mobs] == pytest.approx([23.7, 4.7])


def test_mobs_push_each_other_apart(meadow):
    left, right = meadow.spawn("walker", at=(0.4, 0, 0.5)), meadow.spawn("walker", at=(0.6, 0, 0.5))
    meadow.step()
    assert meadow.at(right)[0] - 0.6 == pytest.approx(0.1 * math.sqrt(0.2), abs=1e-6)
    meadow.step(20)
    assert meadow.at(right)[0] - meadow.at(left)[0] > 0.6


def test_a_mob_that_teleports_leaves_its_pushers_behind(meadow):
    leaver, _ = meadow.spawn("walker", at=(0.4, 0, 0.5)), meadow.spawn("walker", at=(0.6, 0, 0.5))
    meadow.world.emit(Impulse(leaver, 8.5, 0, 8.5, teleports=True))
    meadow.step(5)
    assert meadow.at(leaver) == (8.5, 0, 8.5)


@pytest.mark.parametrize(("crowd", "survivors"), [(24, 24), (30, 24)])
def test_cramming_thins_a_crowd(meadow, crowd, survivors):
    meadow.fill((0, -3, 0), (0, -1, 0), "air")
    meadow.spawn_many("walker", crowd, at=(0.5, -3, 0.5))
    meadow.step(300)
    assert meadow.population().get("walker", 0) <= survivors
    assert (meadow.population().get("walker", 0) == crowd) == (crowd == survivors)


def test_a_boat_is_solid(meadow):
    boat = meadow.spawn("boat", at=(0.5, 0, 0.5))
    mob = meadow.spawn("walker", at=(0.5, 2, 0.5))
    meadow.step(20)
    assert meadow.at(mob)[1] == pytest.approx(0.5625)
    meadow.remove(boat)
    meadow.step(10)
    assert meadow.at(mob)[1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_no_body_ever_enters_a_block_at_any_speed(meadow, seed):
    random = np.random.default_rng(seed)
    for cell in random.integers((-8, 0, -8), (8, 6, 8), (250, 3)).tolist():
        meadow.set_block(cell, random.choice(CLUTTER))
    kinds = ["walker", "sheep", "pig", "item", "boat", "minecart", "armor_stand"]
    bodies = [meadow.spawn(kind, at=random.uniform((-8, 9, -8), (8, 12, 8))) for kind in kinds * 4]
    for tick in range(150):
        for body in filter(meadow.world.__contains__, bodies):
            assert is_clear(meadow, body) and meadow.at(body)[1] >= 0
            if tick % 10 == 0:
                velocity, speed = meadow.world.get(body, Velocity), random.choice([0.3, 2, 300])
                velocity.x, velocity.y, velocity.z = random.uniform(-speed, (speed, 0.4, speed))
                meadow.world.get(body, Contact).fall_distance = 0
                if math.dist(meadow.at(body), (0, 0, 0)) > 14:
                    place = meadow.world.get(body, Position)
                    place.x, place.y, place.z = random.uniform((-8, 8, -8), (8, 9, 8))
        meadow.step()


@pytest.mark.parametrize("bad", [math.nan, math.inf, 1e30])
def test_nonsense_never_gets_into_a_position_or_a_velocity(meadow, bad):
    mob = meadow.spawn("walker", at=(0, 0, 0))
    for attempt in (
        lambda: meadow.spawn("walker", at=(0, bad, 0)),
        lambda: meadow.spawn("arrow", at=(0, 0, 0), velocity=(bad, 0, 0)),
        lambda: meadow.walk_to(mob, (bad, 0, 0)),
        lambda: meadow.find_path("walker", (0, 0, 0), (0, 0, bad)),
        lambda: meadow.explode((bad, 0, 0)),
        lambda: meadow.drive(mob, forward=bad),
        lambda: setattr(meadow.world.get(mob, Position), "x", bad),
        lambda: setattr(meadow.world.get(mob, Velocity), "y", bad),
    ):
        with pytest.raises(InputError, match="finite"):
            attempt()
    meadow.step()
    assert meadow.population() == {"walker": 1}


@system(Phase.SELECT)
def spoil_velocity(rows: Rows, velocity: Column[Velocity]) -> None:
    for row in rows:
        velocity[row].x = math.nan


@system(Phase.SELECT)
def spoil_position(rows: Rows, position: Column[Position]) -> None:
    for row in rows:
        position[row].z = math.inf


@pytest.mark.parametrize("spoil", [spoil_velocity, spoil_position])
@pytest.mark.parametrize("kind", ["sheep", "arrow", "item", "item_frame"])
def test_nonsense_from_a_users_system_is_an_error_and_not_a_crash(meadow, spoil, kind):
    meadow.spawn(kind, at=(0, 1, 0))
    meadow.spawn("item", at=(5, 1, 0))
    meadow.add_system(spoil)
    with pytest.raises(
        InputError, match=f"after the system {spoil.name}, (Velocity.x cannot be nan|Position.z cannot be inf)"
    ):
        meadow.step(2)
