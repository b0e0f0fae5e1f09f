"""Orders, edits, errors, interrupts, saves, loads and seeks, in any order.

One world is put through all of it, on one thread or two. A twin on one thread only ever gets the orders, the edits and
the ticks that count, and is built again from them when the first goes back. The two must always agree.
"""

import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mobkit import BrokenTickError, Column, InputError, Mob, Phase, Rows, Simulation, World, component, system
from mobkit.app.saves.playback import verify
from mobkit.components import Health, Hurt, Position
from mobkit.ecs import runner

SCENE = """
time = "midnight"
terrain = { kind = "flat", origin = [-12, -4, -12], size = [24, 20, 24] }
spawn = [{ mob = "sheep", count = 12 }, { mob = "zombie", count = 2 }, { mob = "villager", count = 2 }]
"""
CELLS = st.tuples(st.integers(-11, 10), st.integers(0, 4), st.integers(-11, 10))
PICKS = st.integers(0, 99)
faults = {}  # outside the world, as a failing disk is


@component
class Jinx:
    """Its holder makes a compiled system fail, on whichever thread has it."""


@system(Phase.SELECT, threads=True)
def prick(rows: Rows, mobs: Column[Mob]) -> None:
    for row in rows:
        if mobs[row].has(Jinx):
            raise ValueError("jinxed")
        if mobs[row].chance(0.02):
            mobs[row].hurt(0.25, 0)


@system(Phase.PHYSICS)
def upset(world: World) -> None:
    faults.pop("system", lambda: None)()


def start(threads=1):
    sim = Simulation.from_toml(SCENE, seed=3, threads=threads)
    sim.add_system(prick)
    sim.add_system(upset)
    return sim


def pick(sim, number):
    mobs = sorted(sim.world.ids(Health, Position))
    return mobs[number % len(mobs)]


class Life(RuleBasedStateMachine):
    @initialize(threads=st.sampled_from([1, 2]))
    def begin(self, threads):
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "world.mobkit"
        self.twin, self.deeds, self.saved, self.kept = start(), [], None, None
        self.adopt(start(threads))

    def teardown(self):
        faults.clear()
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def adopt(self, sim):
        self.sim, self.history = sim, sim.keep_history(None)
        sim.on(Hurt, lambda _: faults.pop("listener", lambda: None)())

    def do(self, deed):
        """To both worlds. It drops any future."""
        self.history.branch()
        self.deeds.append((self.twin.tick, deed))
        deed(self.sim)
        deed(self.twin)

    def rebuild_twin(self, deeds, tick):
        self.twin, self.deeds = start(), [(when, deed) for when, deed in deeds if when <= tick]
        for when, deed in self.deeds:
            self.twin.step(when - self.twin.tick)
            deed(self.twin)
        self.twin.step(tick - self.twin.tick)

    @invariant()
    def the_worlds_agree(self):
        assert (self.sim.tick, self.sim.state_hash()) == (self.twin.tick, self.twin.state_hash())

    @rule(ticks=st.integers(1, 60))
    def step(self, ticks):
        self.history.branch()
        self.sim.step(ticks)
        self.twin.step(ticks)

    @rule(kind=st.sampled_from(["sheep", "zombie", "tnt"]), cell=CELLS, count=st.sampled_from([1, 1, 20]))
    def spawn(self, kind, cell, count):
        self.do(lambda sim: sim.spawn_many(kind, 1 if kind == "tnt" else count, at=cell))

    @precondition(lambda self: len(self.sim.world.ids(Health, Position)) > 1)
    @rule(number=PICKS, cell=CELLS, order=st.sampled_from(["hurt", "remove", "teleport", "write", "column"]))
    def act_on_an_entity(self, number, cell, order):
        def act(sim):
            entity = pick(sim, number)
            if order == "write":
                sim.world.get(entity, Health).points = 3
            elif order == "column":
                sim.world.column(Position)["y"][sim.world.row(entity)] += 2
            else:
                getattr(sim, order)(entity, *{"hurt": [number / 5], "teleport": [cell]}.get(order, []))

        self.do(act)

    @rule(cell=CELLS, block=st.sampled_from(["air", "water", "sand", "oak_fence", "torch", "red_bed[part=head]"]))
    def set_block(self, cell, block):
        self.do(lambda sim: sim.set_block(cell, block))

    @rule(cell=CELLS)
    def give_a_bad_order(self, cell):
        with pytest.raises(InputError):
            self.sim.spawn("sheep", cell, equipment={"head": "no_such_hat"})

    @rule(where=st.sampled_from(["system", "listener"]))
    def interrupt(self, where):
        self.history.branch()
        faults[where] = lambda: signal.raise_signal(signal.SIGINT) if where == "system" else 1 / 0
        try:
            self.sim.step(20)
        except (KeyboardInterrupt, ZeroDivisionError):
            assert where == "listener" or self.sim.tick == self.twin.tick + 1
        faults.clear()
        self.twin.step(self.sim.tick - self.twin.tick)

    @precondition(lambda self: self.sim.world.ids(Health, Position))
    @rule(number=PICKS, compiled=st.booleans())
    def fail_and_rewind(self, number, compiled):
        self.history.branch()
        mobs = sorted(self.sim.world.ids(*Mob.__layout__.components))
        if compiled and mobs:
            self.sim.world.add(mobs[number % len(mobs)], Jinx())
        else:
            faults["system"] = lambda: int("jinxed")
        with pytest.raises(ValueError, match="jinxed"):
            self.sim.step()
        for deed in (self.sim.step, lambda: self.sim.save(self.path)):
            with pytest.raises(BrokenTickError):
                deed()
        self.history.seek(self.history.last)
        for entity in self.sim.world.ids(Jinx):
            self.sim.world.discard(entity, Jinx)

    @rule()
    def save(self):
        self.sim.save(self.path)
        self.saved = list(self.deeds), self.sim.tick

    @precondition(lambda self: self.saved)
    @rule(threads=st.sampled_from([1, 2]))
    def load(self, threads):
        self.adopt(Simulation.load(self.path, threads))
        self.rebuild_twin(*self.saved)

    @rule()
    def snapshot(self):
        self.kept = self.sim.snapshot(), list(self.deeds)

    @precondition(lambda self: self.kept)
    @rule()
    def restore(self):
        self.sim.restore(self.kept[0])
        self.rebuild_twin(self.kept[1], self.kept[0].tick)

    @rule(number=PICKS)
    def seek_back(self, number):
        self.history.seek(tick := self.history.first + (self.sim.tick - self.history.first) * number // 100)
        self.rebuild_twin(self.deeds, tick)

    @rule()
    def record(self):
        self.sim.record(folder := self.path.with_name("run"))
        assert verify(folder) == []


@pytest.mark.sweep
def test_a_world_is_the_same_whatever_it_has_been_through(monkeypatch):
    monkeypatch.setattr(runner, "ROWS_PER_THREAD", 4)  # so that a small crowd is shared among threads
    lives = int(os.environ.get("MOBKIT_FUZZ", 100)) // 20
    options = settings(
        max_examples=lives, stateful_step_count=30, deadline=None, derandomize=True, database=None, phases=["generate"]
    )
    run_state_machine_as_test(Life, settings=options)
