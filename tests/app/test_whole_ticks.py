"""Whatever happens during a tick, the world is afterwards either whole or known to be broken."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from mobkit import (
    BrokenTickError,
    Column,
    Entity,
    InputError,
    KernelError,
    Mob,
    Phase,
    Rows,
    Simulation,
    Task,
    World,
    behaviour,
    component,
    event,
    symbol,
    system,
)
from mobkit.components import BlockChanged, Damage, Died, Exploded, Health, Hurt, ItemStack, Position
from mobkit.ecs.threading import interrupts, locking

FLOCK = 'terrain.size = [128, 16, 128]\nspawn = [{ mob = "sheep", count = 2500 }]'


@component
class Tripwire:
    armed: bool = False


@event
class Beat:
    entity: int = 0


@system(Phase.PHYSICS, threads=True)
def trip(rows: Rows, entities: Column[Entity], wires: Column[Tripwire]) -> None:
    for row in rows:
        entities[row].emit(Beat).entity = entities[row].id
        if wires[row].armed:
            raise ValueError("tripped")


def during(sim, deed, phase=Phase.NAVIGATE):
    """Do something from a system, in each tick."""

    def meddle(world: World) -> None:
        deed()

    return sim.add_system(system(phase)(meddle))


def falling(scene):
    return scene('spawn = [{ mob = "sheep", at = [0, 20, 0], count = 3 }]')


@pytest.mark.parametrize("phase", list(Phase))
@pytest.mark.parametrize("keeps_history", [False, True])
def test_ctrl_c_ends_a_run_as_its_tick_ends(scene, phase, keeps_history):
    sim, calm, when = falling(scene), falling(scene), [5]
    during(
        sim,
        lambda: sim.tick - (phase is Phase.RENDER) in when and signal.raise_signal(when.pop() and signal.SIGINT),
        phase,
    )
    if keeps_history:
        sim.keep_history()
    with pytest.raises(KeyboardInterrupt):
        sim.step(10**9)
    calm.step(6)
    assert (sim.tick, sim.state_hash()) == (6, calm.state_hash())
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_handler_of_sigterm_can_save_the_world(scene, tmp_path):
    sim = falling(scene)
    meddler = during(sim, lambda: sim.tick == 3 and signal.raise_signal(signal.SIGTERM))
    before = signal.signal(signal.SIGTERM, lambda *_: sim.save(tmp_path / "last.mobkit"))
    try:
        sim.step(9)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert (Simulation.load(tmp_path / "last.mobkit", systems=[meddler]).tick, sim.tick) == (4, 9)


def test_a_second_ctrl_c_stops_a_system_that_is_stuck(scene, monkeypatch):
    def stick():
        while True:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(interrupts, "INSISTING", 0.05)
    sim = falling(scene)
    during(sim, stick)
    with pytest.raises(KeyboardInterrupt):
        sim.step()
    with pytest.raises(BrokenTickError, match="tick 1 by KeyboardInterrupt"):
        sim.step()


def test_half_a_tick_cannot_go_on_or_be_kept(scene, tmp_path):
    sim, path = falling(scene), tmp_path / "good.mobkit"
    sim.step(3)
    sim.save(path)
    good, kept = sim.snapshot(), path.read_bytes()
    failing = during(sim, lambda: 1 / 0, Phase.LIFE)
    with pytest.raises(ZeroDivisionError):
        sim.step()
    sim.remove_system(failing)

    for deed in (sim.step, sim.snapshot, sim.keep_history, lambda: sim.save(path), lambda: sim.hurt(1, 1)):
        with pytest.raises(InputError, match=r"half way through tick 4 by ZeroDivisionError.*restore"):
            deed()
    assert path.read_bytes() == kept and sim.explain(1)

    sim.restore(good)
    sim.step(5)
    (loaded := Simulation.load(path)).step(5)
    assert sim.state_hash() == loaded.state_hash()


@pytest.mark.parametrize("victim", [1, 2500])
def test_a_rewind_clears_what_each_thread_had_done_before_the_error(victim):
    def wired():
        sim = Simulation.from_toml(FLOCK.replace("count", "components.Tripwire = {}, count"), threads=2)
        sim.add_system(trip)
        return sim

    sim, calm, beats = wired(), wired(), []
    history = sim.keep_history()
    sim.step(3)
    sim.set(victim, Tripwire, armed=True)
    with pytest.raises(ValueError, match="tripped"):
        sim.step()
    history.seek(history.last)
    sim.set(victim, Tripwire, armed=False)
    sim.on(Beat, beats.append)
    sim.step()
    calm.step(4)
    assert [beat.entity for beat in beats] == list(range(1, 2501))
    assert sim.state_hash() == calm.state_hash()


def test_every_listener_hears_every_event_though_one_fails(meadow):
    sheep = meadow.spawn_many("sheep", 5)
    meadow.on(Died, lambda died: 1 / (died.entity % 2))
    deaths = meadow.heard(Died)
    for one in sheep:
        meadow.hurt(one, 100)
    with pytest.raises(ZeroDivisionError) as raised:
        meadow.step(10)
    assert ([death.entity for death in deaths], meadow.tick) == (sheep, 1)
    assert "failed 1 more" in raised.value.__notes__[0]
    meadow.step(9)


def test_a_listener_that_steps_costs_the_others_no_events(meadow):
    meadow.on(Hurt, lambda _: meadow.step())
    hurts, sheep = meadow.heard(Hurt), meadow.spawn("sheep", (0, 0, 0))
    meadow.hurt(sheep, 3)
    meadow.step()
    assert ([hurt.amount for hurt in hurts], meadow.tick) == ([3], 2)


@pytest.mark.parametrize("call", ["step", "snapshot", "keep_history", "reload", "save", "restore"])
def test_a_system_cannot_do_what_needs_a_whole_tick(meadow, call, tmp_path):
    arguments = {"save": [tmp_path / "half.mobkit"], "restore": [meadow.snapshot()]}.get(call, [])
    during(meadow, lambda: getattr(meadow, call)(*arguments))
    with pytest.raises(InputError, match="a system cannot"):
        meadow.step()


def test_code_that_does_not_compile_breaks_nothing(scene):
    @system(Phase.LIFE)
    def muddled(rows: Rows, health: Column[Health]) -> None:
        health[rows[0]].pints = 1

    @behaviour
    class Muddle:
        def start(self, mob: Mob, task: Task) -> None:
            mob.wlak_to(mob.feet)

    sim = scene('spawn = [{ mob = "sheep" }]\nmobs.muddler.goals = [{ do = "muddle" }]')
    before = sim.state_hash()
    sim.add_system(muddled)
    for deed in (sim.step, *[lambda: sim.spawn("muddler", (0, 0, 0))] * 2):
        with pytest.raises(KernelError):
            deed()
    sim.remove_system(muddled)
    assert sim.state_hash() == before
    sim.spawn("cow", (0, 0, 0))
    sim.step(5)


def test_other_threads_get_their_turn_between_ticks_and_a_history_keeps_what_they_do(scene):
    sim, seen, done = falling(scene), [], threading.Event()
    history = sim.keep_history(None)

    def run():
        with pytest.raises(SystemExit):
            sim.step(10**9)

    sim.on(Hurt, lambda _: done.is_set() and exit())
    (runner := threading.Thread(target=run)).start()
    for count in range(40):
        sim.remove(sim.spawn("sheep", (0, 0, 0)))
        cow = sim.spawn("cow", (count % 20, 0, count // 20 * 3))
        sim.world.get(cow, Health).points = 7
        seen.append(sim.population()["cow"])
        time.sleep(0.001)
    done.set()
    sim.hurt(cow, 1)
    runner.join()

    assert seen == list(range(1, 41)) and sim.tick > 1
    end = sim.state_hash()
    history.seek(0)
    sim.step(history.last)
    assert sim.state_hash() == end


def test_a_system_that_waits_for_a_thread_that_needs_the_world_gets_an_error(meadow, monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE", 0.05)
    with ThreadPoolExecutor(1) as pool:
        during(meadow, lambda: pool.submit(meadow.population).result())
        with pytest.raises(InputError, match="waiting for another thread"):
            meadow.step()


def step_and_report(sim, pipe):
    tick = sim.tick
    sim.step(3)
    pipe.send((tick, sim.state_hash()))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_from_a_whole_tick_on_threads_of_its_own():
    sim, hashes, forking = Simulation.from_toml(FLOCK, threads=2), {}, multiprocessing.get_context("fork")
    sim.step()
    hashes[1], done = sim.state_hash(), threading.Event()

    def run(until):
        while not until():
            sim.step()
            hashes[sim.tick] = sim.state_hash()

    (runner := threading.Thread(target=run, args=(done.is_set,))).start()
    ours, theirs = forking.Pipe()
    (child := forking.Process(target=step_and_report, args=(sim, theirs))).start()
    done.set()
    runner.join()
    answered = ours.poll(60)
    child.kill()
    assert answered
    tick, digest = ours.recv()
    run(lambda: sim.tick >= tick + 3)
    assert digest == hashes[tick + 3]


@pytest.mark.parametrize("births", [1, 700])
def test_a_system_that_spawns_loses_no_writes(meadow, births):
    @system(Phase.LIFE)
    def nest(rows: Rows, mobs: Column[Mob], wires: Column[Tripwire], world: World) -> None:
        places, health = world.column(Position), mobs[rows[0]].health
        meadow.spawn_many("walker", births)
        places["y"][rows] += 1
        health.points -= 0.125
        wires["armed"][rows] = ~wires["armed"][rows]

    hen = meadow.spawn("walker", (0, 0, 0), components={"Tripwire": {}, "Attributes": {"gravity": 0}})
    meadow.environment.max_cramming = 0
    meadow.add_system(nest)
    meadow.step(ticks := 135 if births == 1 else 5)
    assert (meadow.at(hen)[1], meadow.health(hen)) == (ticks, 20 - ticks / 8)
    assert meadow.world.get(hen, Tripwire).armed


def test_a_spawn_in_mid_tick_plays_out_the_same_however_much_room_the_world_had(scene):
    def run(room):
        sim = scene('spawn = [{ mob = "sheep", count = 64, from = [0, 0, 0], to = [4, 1, 4] }]')
        sim.world.storage.reserve(room)
        during(sim, lambda: sim.spawn("sheep", (9, 0, 9)), Phase.SENSE)
        sim.step(2)
        return sim.state_hash()

    assert run(64) == run(1024)


def test_ten_thousand_deaths_in_one_tick_all_count():
    sim, deaths = Simulation.from_toml('terrain.size = [320, 16, 320]\nspawn = [{ mob = "cow", count = 10000 }]'), []
    sim.on(Died, deaths.append)
    during(sim, lambda: sim.tick or [sim.world.emit(Damage(cow, amount=99)) for cow in range(1, 10_001)])
    sim.step()
    assert sorted(death.entity for death in deaths) == list(range(1, 10_001))
    sim.step(21)
    beef = sim.world.column(ItemStack)[sim.world.column(ItemStack)["item"] == symbol("beef")]["count"].sum()
    assert "cow" not in sim.population() and beef == pytest.approx(20_000, rel=0.02)


@pytest.mark.sweep
def test_thousands_of_tnt_all_go_off():
    count = int(os.environ.get("MOBKIT_FUZZ", 1000))
    sim = Simulation.from_toml(f'terrain.size = [500, 32, 500]\nspawn = [{{ mob = "tnt", count = {count} }}]')
    before, blasts, broken = sum(sim.terrain.count_blocks().values()), [], []
    sim.on(Exploded, blasts.append)
    sim.on(BlockChanged, broken.append)
    sim.step(82)
    assert len(blasts) == count
    assert before - sum(sim.terrain.count_blocks().values()) == len(broken) > count * 80
