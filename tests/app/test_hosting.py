import math
import random

import numpy as np
import pytest

from mobkit import InputError, Simulation, from_panda, heading, to_panda
from mobkit import components as c
from mobkit.app.embedding.poses import matched

PALETTE = ["air", "stone", "grass_block"]


def slab(**keys):
    """Grass from 0 to 32, with feet at y = 4."""
    blocks = np.zeros((32, 16, 32), np.uint8)
    blocks[:, :3], blocks[:, 3] = 1, 2
    return Simulation.from_blocks(blocks, PALETTE, **keys)


def test_terrain_comes_from_an_array_and_is_edited_in_bulk_without_an_echo():
    sim, changes = slab(origin=(-8, 60, 100)), []
    sim.on(c.BlockChanged, changes.append)
    sim.set_blocks((-8, 63, 100), np.array([[[0, 7], [7, 9]]]), {0: "air", 7: "minecraft:Oak_Planks", 9: None})
    sim.step()
    assert sim.terrain.count_blocks() == {"stone": 3072, "grass_block": 1022, "oak_planks": 2}
    assert sim.terrain.block((-8, 64, 100)) == "oak_planks" and changes == []


@pytest.mark.parametrize(
    ("blocks", "palette", "words"),
    [
        (np.zeros((4, 4), int), PALETTE, "3D array"),
        (np.zeros((4, 4, 4)), PALETTE, "whole numbers"),
        (np.full((4, 4, 4), 3), PALETTE, "number 3"),
        (np.full((4, 4, 4), -1), PALETTE, "number -1"),
        (np.ones((4, 4, 4), int), ["air", "stnoe"], "did you mean 'stone'"),
        (np.zeros((1, 1025, 1), int), PALETTE, "1024"),
    ],
)
def test_a_bad_array_is_refused(blocks, palette, words):
    with pytest.raises(InputError, match=words):
        Simulation.from_blocks(blocks, palette)


def test_a_copy_that_follows_our_events_stays_the_same_as_our_terrain():
    sim = slab(time="midnight")
    sim.fill((0, 4, 16), (31, 6, 16), "stone")
    sim.fill((5, 4, 16), (5, 5, 16), "oak_door")
    copy, seen = sim.terrain.read((0, 0, 0), (32, 16, 32)), set()

    def follow(change):
        assert copy[change.x, change.y, change.z] == change.before
        copy[change.x, change.y, change.z] = change.after
        seen.add((sim.block_name(change.before), sim.block_name(change.after)))

    sim.on(c.BlockChanged, follow)
    sim.spawn_many("sheep", 30, baby=True)
    sim.walk_to(sim.spawn("player", at=(5.5, 4, 12.5)), (5.5, 4, 20.5))
    sim.explode((26, 4, 5), 3)
    sim.step(200)
    assert seen >= {("grass_block", "air"), ("grass_block", "dirt"), ("oak_door", "oak_door")}
    assert (copy == sim.terrain.read((0, 0, 0), (32, 16, 32))).all()


def test_a_zombie_chases_and_hurts_an_external_player_who_can_be_brought_back():
    sim, shoves, deaths = slab(time="midnight"), [], []
    sim.on(c.Shoved, shoves.append)
    sim.on(c.Died, deaths.append)
    player, zombie = sim.spawn("player", at=(4, 4, 4), external=True), sim.spawn("zombie", at=(12, 4, 4))
    for tick in range(500):
        sim.move(player, (4, 4, min(4 + tick / 10, 20)))
        sim.step()
    assert tuple(sim.world.get(player, c.Position)) == (4, 4, 20)
    assert [(death.entity, death.by) for death in deaths] == [(player, zombie)]
    assert any(shove.y > 0.3 for shove in shoves)
    sim.set(player, "Health", points=20)
    sim.step(200)
    assert sim.world.get(player, c.Health).points < 20


@pytest.mark.parametrize("kind", ["player", "zombie", "arrow", "boat", "minecart", "bee", "slime"])
def test_nothing_of_ours_moves_or_turns_an_external_entity(kind):
    sim = slab(time="midnight")
    sim.set_block((14, 4, 16), "water")
    held = [sim.spawn(kind, at=(x, y, 16.5), external=True, velocity=(1, 1, 0)) for x, y in [(16.5, 4), (18.5, 9)]]
    if sim.world.has(held[0], c.Health):
        for entity in held:
            sim.set(entity, "Health", points=1e6, maximum=1e6)
    sim.move(held, [(16.5, 4, 16.5), (18.5, 9, 16.5)], yaw=30, pitch=-20)
    sim.spawn_many("cow", 5, at=(16.6, 4, 16.4))
    attacker = sim.spawn("player", at=(15, 4, 15))
    with pytest.raises(InputError, match="external"):
        sim.mount(held[0], sim.spawn("pig", at=(17, 4, 17)))
    if sim.world.has(held[0], c.Goals):
        sim.walk_to(held[0], (3, 4, 3))
        sim.drive(held[1], forward=1, jump=True)
    sim.step(20)
    sim.attack(attacker, held[0])
    sim.explode((17, 5, 16), 2)
    sim.step(40)
    assert [tuple(sim.world.get(entity, c.Position)) for entity in held] == [(16.5, 4, 16.5), (18.5, 9, 16.5)]
    assert [tuple(sim.world.get(entity, c.Rotation)) for entity in held] == [(30, 30, -20)] * 2


def test_an_external_entity_has_the_velocity_and_footing_that_its_moves_give_it():
    sim = slab()
    player = sim.spawn("player", at=(4, 4.02, 4), external=True)
    sim.step()
    sim.move(player, (4.25, 4.02, 4))
    sim.step()
    assert sim.holds(player, "velocity.x == 0.25 and contact.on_ground and contact.moving")
    for far in [(30, 9, 30), (-500, 2000, 1e6), (-50, 5, 3)]:
        sim.move(player, far)
        sim.step()
        assert sim.holds(player, "velocity.x == 0 and not contact.on_ground and health.points == 20")


def test_a_bad_move_moves_nothing():
    sim = slab()
    ids = sim.spawn_many("player", 2, at=(4, 4, 4), external=True)
    for entities, places, keys, error in [
        ([*ids, 99], np.ones((3, 3)), {}, KeyError),
        (ids, [(1, 1, 1), (1, math.nan, 1)], {}, InputError),
        (ids, np.ones((3, 3)), {}, InputError),
        (ids, np.ones((2, 3)), {"yaw": math.inf}, InputError),
        ([1.5], (1, 1, 1), {}, InputError),
    ]:
        with pytest.raises(error):
            sim.move(entities, places, **keys)
    assert (sim.poses().position == 4).all()


@pytest.mark.parametrize("rate", [0.5, 7, 20, 60, 144, 1000])
def test_any_frame_rate_gives_the_same_ticks(rate):
    stepped, advanced = slab(), slab()
    for sim in (stepped, advanced):
        sim.spawn_many("sheep", 5)
    stepped.step(80)
    assert sum(advanced.advance(1 / rate) for _ in range(int(4 * rate))) == 80
    assert advanced.state_hash() == stepped.state_hash()


def test_a_stall_can_be_dropped_and_time_cannot_run_back():
    sim = slab()
    assert (sim.advance(100.025, most_ticks=3), sim.tick, sim.blend) == (3, 3, pytest.approx(0.5))
    for seconds in (-1, math.nan, math.inf):
        with pytest.raises(InputError):
            sim.advance(seconds)


def test_poses_move_evenly_between_ticks_while_rows_move(meadow):
    doomed, walker = meadow.spawn("walker", at=(9, 0, 9)), meadow.spawn("walker", at=(0, 0, -20))
    meadow.drive(walker, forward=1, yaw=0)
    meadow.advance(2)
    track = []
    for frame in range(30):
        if frame == 10:
            meadow.remove(doomed)
            meadow.spawn("walker", at=(5, 0, 5))
        meadow.advance(1 / 120)
        poses = meadow.poses()
        track.append(poses.position[poses.id == walker, 2][0])
    assert np.diff(track) == pytest.approx(meadow.speed(walker)[2] / 0.546 / 6, rel=0.01)
    assert (poses.type.tolist(), poses.action.tolist()) == (["walker"] * 2, ["walk", "idle"])
    assert poses.position[1].tolist() == [5, 0, 5]
    meadow.step()
    assert tuple(meadow.poses().position[0]) == meadow.at(walker)


def test_a_pose_turns_the_short_way_and_an_external_one_does_not_lag(meadow):
    walker, player = meadow.spawn("walker", at=(0, 0, 0), yaw=170), meadow.spawn("player", at=(5, 0, 5), external=True)
    meadow.advance(0.05 + 0.05 / 4)
    meadow.drive(walker, yaw=-170)
    meadow.move(player, (6, 0, 5))
    meadow.hurt(walker, 1)
    poses = meadow.poses()
    assert poses.yaw[0] == pytest.approx(175) and poses.position[1].tolist() == [6, 0, 5]
    assert poses.hurt.tolist() == [True, False] and poses.size[0].tolist() == [0.6, 1.95]


def test_an_empty_world_has_no_poses(meadow):
    meadow.advance(0.07)
    assert meadow.poses().in_panda_axes().position.shape == (0, 3)


def test_ids_are_found_among_earlier_ones_however_they_have_moved():
    chance = random.Random(1)
    for _ in range(300):
        earlier, ids = (np.array(chance.sample(range(1, 12), chance.randint(1, 9))) for _ in range(2))
        found, known = matched(ids, earlier)
        assert (known == np.isin(ids, earlier)).all() and (earlier[found][known] == ids[known]).all()


@pytest.mark.parametrize("yaw", [0, 90, -37, 200])
def test_a_panda_model_faces_the_way_that_the_mob_does(yaw):
    from panda3d.core import CS_zup_right, LQuaternionf

    turn, ahead = LQuaternionf(), (-math.sin(math.radians(yaw)), 0, math.cos(math.radians(yaw)))
    turn.set_hpr((heading(yaw), 0, 0), CS_zup_right)
    assert tuple(turn.get_forward(CS_zup_right)) == pytest.approx(to_panda(ahead), abs=1e-6)
    assert from_panda(to_panda([(1, 2, 3)])).tolist() == [[1, 2, 3]]


def test_a_hosted_game_saves_and_rewinds(tmp_path):
    sim = slab(time="midnight")
    history = sim.keep_history()
    players, hashes = np.array(sim.spawn_many("player", 2, external=True)), {}
    sim.spawn("zombie", at=(12, 4, 4))
    for tick in range(30):
        sim.move(players, np.array([(4, 4, 4), (9, 4, 9)]) + tick / 10, yaw=np.array([tick, 0]))
        sim.set_blocks((tick, 4, 20), np.ones((1, 2, 1), np.uint8), {1: "stone"})
        hashes[sim.tick] = sim.state_hash()
        sim.advance(0.05)
    sim.save(tmp_path / "a.mobkit")
    assert Simulation.load(tmp_path / "a.mobkit").state_hash() == sim.state_hash()
    history.seek(17)
    assert sim.state_hash() == hashes[17]


def test_an_arrow_in_flight_is_not_said_to_walk(meadow):
    meadow.spawn("arrow", at=(0, 5, 0), velocity=(1, 0, 0))
    meadow.step(2)
    poses = meadow.poses()
    assert poses.position[0, 0] > 1 and poses.action.tolist() == ["idle"]
