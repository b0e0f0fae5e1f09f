import random
from dataclasses import dataclass

import numpy as np
import pytest

from mobkit import InputError, Phase, Simulation, World, system
from mobkit.app.saves.history import ReplayError
from mobkit.components import Died, Health, Hurt, Position, Velocity


@dataclass
class Tally:
    count: int = 0


def meddle(sim, dice):
    """One change from outside, of any sort."""
    scout, spot = sim.entity("alex"), (dice.randrange(-14, 14), 0, dice.randrange(-14, 14))
    dice.choice(
        [
            lambda: sim.spawn(dice.choice(["pig", "cow", "arrow"]), at=spot),
            lambda: sim.spawn_many("sheep", 2),
            lambda: sim.set_block(spot, dice.choice(["gold_block", "torch", "glass", "oak_fence"])),
            lambda: sim.walk_to(scout, np.array(spot, float)),
            lambda: sim.drive(scout, forward=1, yaw=dice.uniform(0, 360), sprint=True),
            lambda: sim.teleport(scout, spot),
            lambda: sim.equip(scout, "main_hand", "wheat"),
            lambda: sim.set_time(dice.randrange(24_000)),
            lambda: setattr(sim.world.get(scout, Velocity), "y", 0.5),
            lambda: sim.world.column(Health)["points"].fill(9),
            lambda: sim.world.add(scout, Tally(dice.randrange(99))),
            lambda: setattr(sim.environment, "time_rate", dice.random()),
        ]
    )()


@pytest.mark.parametrize("seed", range(3))
def test_a_seek_gives_any_tick_exactly_whatever_was_done_to_the_world(farm, seed):
    sim, unwatched, dice = farm(), farm(), random.Random(seed)
    history, hashes = sim.keep_history(), []
    for tick in range(330):
        for change in range(dice.choice([0] * 12 + [1, 3])):
            for one in (sim, unwatched):
                meddle(one, random.Random(f"{seed} {tick} {change}"))
        hashes.append(sim.state_hash())
        sim.step(), unwatched.step()
    hashes.append(unwatched.state_hash())
    for tick in [330, 0, *dice.sample(range(330), 12), 200, 201, 330]:
        history.seek(tick)
        assert (sim.tick, sim.state_hash(), history.last) == (tick, hashes[tick], 330)


def test_a_rush_of_orders_is_logged_and_sought_exactly(farm):
    sim, dice = farm(), random.Random(1)
    history, hashes = sim.keep_history(), []
    for tick in range(6):
        for x in range(100 * (tick % 2)):
            sim.set_block((x % 10, 9 + tick, x // 10), "stone")
        for _ in range(20 * (tick == 3)):
            meddle(sim, dice)
        hashes.append(sim.state_hash())
        sim.step()

    assert len(history.inputs(1, 1)) == 100
    for tick in (5, 0, 3, 1, 2, 4):
        history.seek(tick)
        assert (sim.state_hash(), history.last) == (hashes[tick], 6)


def test_orders_are_logged_as_data_and_cost_no_snapshot(farm):
    sim = farm()
    history = sim.keep_history()
    sim.step(3)
    sim.set_block((1, 0, 1), "stone")
    with pytest.raises(InputError):
        sim.set_block((1, 999, 1), "stone")
    sim.explain(sim.entity("scout")), sim.holds(1, "day"), history.lane(1)
    sim.step(3)
    [entry] = history.inputs()
    assert (entry.tick, entry.order, entry.arguments) == (3, "set_block", {"cell": [1, 0, 1], "block": "stone"})
    assert list(history.keyframes) == [0]


def test_steps_follow_the_future_until_something_is_changed(farm):
    sim, other = farm(), farm()
    history = sim.keep_history()
    sim.step(50)
    pig = sim.spawn("pig", at=(3, 0, 3))
    sim.step(100)
    end = sim.state_hash()
    history.seek(20)
    sim.step(130)
    assert (sim.state_hash(), history.rewound) == (end, False)

    history.seek(20)
    other.step(20)
    for one in (sim, other):
        one.set_block((2, 0, 2), "stone")
    assert history.last == 20
    sim.step(100), other.step(100)
    assert pig not in sim.world
    assert sim.state_hash() == other.state_hash()
    assert [entry.order for entry in history.inputs()] == ["set_block"]


def test_listeners_hear_nothing_twice_and_what_they_did_is_replayed(meadow):
    history, heard = meadow.keep_history(), meadow.heard(Died)
    meadow.on(Died, lambda _: meadow.spawn("cow", at=(5, 0, 5)))
    meadow.on(Died, lambda _: meadow.world.create(Tally()))
    meadow.hurt(meadow.spawn("pig", at=(0, 0, 0)), 99)
    meadow.step(40)
    end = meadow.state_hash()
    history.seek(0)
    meadow.step(10)
    history.seek(40)
    assert (len(heard), meadow.population()["cow"], meadow.state_hash()) == (1, 1, end)


def test_a_system_is_there_only_for_the_ticks_that_it_ran_in(farm):
    @system(Phase.LIFE)
    def lift(world: World) -> None:
        world.column(Velocity)["y"] += 0.1

    sim = farm()
    history = sim.keep_history()
    sim.step(10)
    before = sim.state_hash()
    sim.step(1)
    sim.add_system(lift)
    sim.step(10)
    end = sim.state_hash()
    history.seek(10)
    assert sim.state_hash() == before
    sim.step(11)
    assert sim.state_hash() == end


def test_a_system_with_state_of_its_own_is_found_out(farm):
    pushes = iter(range(999))

    @system(Phase.LIFE)
    def gust(world: World) -> None:
        world.column(Velocity)["x"] += next(pushes) / 1000

    sim = farm()
    sim.add_system(gust)
    history = sim.keep_history()
    sim.step(20)
    with pytest.raises(ReplayError, match="tick 10 did not come out as it did before"):
        history.seek(10)
    assert (sim.tick, history.last) == (0, 20)


def test_a_seek_mends_a_tick_that_failed_half_way(farm):
    @system(Phase.LIFE)
    def trip(world: World) -> None:
        assert world.clock.tick != 7

    sim = farm()
    sim.add_system(trip)
    history = sim.keep_history()
    sim.step(7)
    whole = sim.state_hash()
    with pytest.raises(AssertionError):
        sim.step()
    history.seek(7)
    assert sim.state_hash() == whole


def test_only_the_chunks_that_a_seek_changes_get_new_stamps_and_none_is_used_twice(scene):
    sim = scene(terrain="{ size = [128, 16, 16], origin = [0, -4, 0] }")
    history = sim.keep_history()
    sim.step(4)
    seen = [sim.chunk_stamps()]
    for block in ("stone", "glass"):
        sim.set_weather("rain" if block == "stone" else "snow")
        sim.step()
        sim.set_block((8, 0, 8), block)
        seen.append(sim.chunk_stamps())
        history.seek(4)
        assert sim.terrain.block((8, 0, 8)) == "air"
        seen.append(sim.chunk_stamps())
    assert len({stamps[0, 0] for stamps in seen}) == 5
    assert len({stamps[7, 0] for stamps in seen}) == 1


def test_old_ticks_are_let_go_and_unchanged_terrain_is_kept_once(scene):
    sim = scene(terrain='{ kind = "wilds", size = [96, 48, 96] }')
    history = sim.keep_history(ticks=500)
    once = history.pool.size
    sim.step(1050)
    assert (history.first, history.last) == (500, 1050)
    assert history.pool.size < 1.2 * once
    with pytest.raises(InputError, match="runs from tick 500 to 1050"):
        history.seek(499)


def test_under_a_tight_cap_snapshots_thin_out_before_ticks_are_lost(farm):
    sim = farm()
    history = sim.keep_history(megabytes=0.3)
    sim.step(1000)
    assert history.megabytes <= 0.3
    assert history.first == 0 and len(history.keyframes) < 11
    for _ in range(100):
        sim.world.get(1, Position).y += 0.01
        sim.step()
    assert history.megabytes <= 0.3 and history.first > 1000


def test_a_lane_has_the_behaviours_and_the_events_of_one_mob(meadow):
    sheep, other = (meadow.spawn("sheep", at=(x, 0, 0)) for x in (0, 20))
    history, running = meadow.keep_history(), []
    for tick in range(200):
        if tick == 30:
            meadow.hurt(sheep, 1)
        meadow.step()
        running.append(sorted(meadow.explain(sheep).running))
    lane = history.lane(sheep)
    assert "panic" in [span.name for span in lane.spans]
    for tick, names in enumerate(running, 1):
        assert sorted(span.name for span in lane.spans if span.start <= tick < (span.end or 999)) == names
    assert [(m.tick, m.fields["amount"]) for m in lane.moments if m.name == Hurt.__name__] == [(31, 1)]
    assert Hurt.__name__ not in [moment.name for moment in history.lane(other).moments]
    history.seek(10)
    history.branch()
    assert "panic" not in [span.name for span in history.lane(sheep).spans]


def test_a_lane_has_no_span_from_before_its_mob_was_spawned(meadow):
    history = meadow.keep_history()
    meadow.step(10)
    meadow.spawn("player", at=(2.5, 0, 0.5))
    architect = meadow.spawn("architect", at=(0.5, 0, 0.5))
    seen = set()
    for _ in range(100):
        meadow.step()
        seen |= {*meadow.explain(architect).running}
        assert all(span.start > 10 for span in history.lane(architect).spans)
    assert "attack" in seen and "duel" in [span.name for span in history.lane(architect).spans]


@pytest.mark.sweep
def test_the_village_keeps_five_minutes_well_under_the_cap():
    sim = Simulation.from_scene("village")
    history = sim.keep_history()
    sim.step(257)
    early = sim.state_hash()
    sim.step(6000)
    history.seek(257)
    assert (sim.state_hash(), history.first) == (early, 200)
    assert history.megabytes < 32
