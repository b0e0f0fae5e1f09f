"""One scene and seed give one state. This runs over every shipped scene, so it guards each new feature."""

import pytest

from mobkit import Simulation
from mobkit.app import built_in_scenes
from mobkit.components import Goals, Position
from mobkit.ecs import runner

TICKS = 300


@pytest.fixture(autouse=True)
def threads_for_small_crowds(monkeypatch):
    monkeypatch.setattr(runner, "ROWS_PER_THREAD", 2)


def after(sim, ticks):
    sim.step(ticks)
    return sim.state_hash()


@pytest.mark.parametrize("name", built_in_scenes())
def test_threads_do_not_change_a_run_and_seeds_do(name):
    hashes = [after(Simulation.from_scene(name, seed=7, threads=threads), TICKS) for threads in (1, 2, 3)]
    assert len(set(hashes)) == 1
    assert after(Simulation.from_scene(name, seed=8), TICKS) != hashes[0]


@pytest.mark.parametrize("name", built_in_scenes())
def test_a_restored_snapshot_goes_on_as_the_first_run_did(name):
    sim = Simulation.from_scene(name, threads=2)
    sim.step(90)
    saved, then = sim.snapshot(), sim.state_hash()
    expected = after(sim, TICKS)
    sim.spawn("pig", at=(0, 20, 0))
    sim.set_block((1, 5, 1), "red_concrete_powder")
    sim.step(5)
    for target in (sim, Simulation.from_scene(name, seed=99)):
        target.restore(saved)
        assert (target.tick, target.state_hash()) == (90, then)
        assert after(target, TICKS) == expected


@pytest.mark.parametrize("name", built_in_scenes())
def test_asking_changes_nothing(name):
    left_alone, questioned = Simulation.from_scene(name), Simulation.from_scene(name)
    for _ in range(5):
        questioned.step(20)
        for mob in questioned.world.ids(Goals)[:20]:
            questioned.explain(mob), questioned.route(mob), questioned.holds(mob, "health < 1 or day")
            questioned.find_path("zombie", tuple(questioned.world.get(mob, Position)), (0, 0, 0))
        questioned.snapshot(), questioned.population(), questioned.terrain.count_blocks()
    assert questioned.state_hash() == after(left_alone, 100)


def test_a_crowd_that_fights_and_dies_replays_on_any_threads(scene):
    def battle(threads):
        sim = scene(
            """
            time = 23300
            spawn = [{ mob = "zombie", count = 300 }, { mob = "player", count = 40 }, { mob = "sheep", count = 300 }]
            """,
            terrain='{ kind = "wilds", size = [80, 40, 80] }',
            threads=threads,
        )
        return after(sim, 700), sim.population()

    assert battle(1) == battle(2)
    assert battle(2)[1].get("zombie", 0) < 300
