"""Simulations on different threads do not wait for each other."""

import threading
from concurrent.futures import ThreadPoolExecutor

import esper
import pytest

from mobkit import Column, InputError, Phase, Rows, Simulation, system
from mobkit.components import Position, Spawned
from mobkit.ecs.runner import Runner

FLOCK = 'terrain.size = [128, 16, 128]\nspawn = [{ mob = "sheep", count = 2100 }]'


def together(*deeds):
    with ThreadPoolExecutor(len(deeds)) as pool:
        futures = [pool.submit(deed) for deed in deeds]
        return [future.exception(60) for future in futures]


def test_two_are_in_mid_tick_at_once_and_esper_tells_them_apart(scene):
    sims, meeting = [scene(), scene()], threading.Barrier(2, timeout=10)

    class Count(esper.Processor):
        def __init__(self):
            self.seen = []

        def process(self):
            meeting.wait()
            self.seen.append(len(esper.get_component(Position)))
            meeting.wait()

    counts = [Count(), Count()]
    for sim, count, walkers in zip(sims, counts, (2, 5), strict=True):
        sim.spawn_many("walker", walkers)
        sim.add_system(count)
    assert together(*[lambda sim=sim: sim.step(20) for sim in sims]) == [None, None]
    assert [count.seen for count in counts] == [[2] * 20, [5] * 20]


def test_each_ends_as_it_would_alone_with_threads_of_its_own():
    *sims, alone = [Simulation.from_toml(FLOCK, seed=7, threads=threads) for threads in (2, 2, 1)]
    alone.step(30)
    assert together(*[lambda sim=sim: sim.step(30) for sim in sims]) == [None, None]
    assert {sim.state_hash() for sim in sims} == {alone.state_hash()}


def test_the_listeners_of_two_can_use_each_others_world(scene):
    sims, meeting = [scene(), scene()], threading.Barrier(2, timeout=10)
    for sim, other in (sims, sims[::-1]):
        walker = sim.spawn("walker", (0, 0, 0))
        sim.on(Spawned, lambda _, other=other, walker=walker: (meeting.wait(), other.hurt(walker, 3)))
    assert together(*[sim.step for sim in sims]) == [None, None]
    assert [sim.health(1) for sim in sims] == [17, 17]


def test_systems_that_each_need_the_others_world_get_an_error_and_do_not_hang(scene):
    sims, meeting = [scene(), scene()], threading.Barrier(2, timeout=10)
    for sim, other in (sims, sims[::-1]):

        def visit(other=other):
            meeting.wait()
            other.population()

        sim.add_system(type("Visit", (esper.Processor,), {"process": staticmethod(visit)})())
    [error] = filter(None, together(*[sim.step for sim in sims]))
    with pytest.raises(InputError, match="each wait for the other"):
        raise error


@system(Phase.LIFE)
def double_the_height(rows: Rows, places: Column[Position]) -> None:
    for row in rows:
        places[row].y *= 2


def test_a_bad_write_is_caught_though_another_world_checks_its_own_first(scene, monkeypatch):
    sim, other, check = scene(), scene(), Runner._check_what_it_wrote
    for one in (sim, other):
        one.spawn("walker", (0, 0, 0))
        one.add_system(double_the_height)
        one.step(2)
    sim.teleport(1, (0, 29_000_000, 0))
    monkeypatch.setattr(Runner, "_check_what_it_wrote", lambda it: (it.world is sim.world and other.step(), check(it)))
    with pytest.raises(InputError, match="after the system double_the_height"):
        sim.step(3)
