"""A behaviour's State, what it declares, how it ends, and the methods that it works through."""

import itertools

import numpy as np
import pytest

from mobkit import (
    DONE,
    FAILED,
    OWN_TYPE,
    RUNNING,
    Column,
    Holds,
    InputError,
    Int32,
    KernelError,
    Mob,
    Phase,
    Progress,
    Rows,
    Simulation,
    Task,
    Vec,
    behaviour,
    component,
    kernel,
    memory,
    symbol,
    system,
)
from mobkit.components import BehaviourStopped, Position
from mobkit.mobs.lint.memory_use import with_helpers
from mobkit.mobs.lint.silent_failures import lint
from mobkit.systems.api.behaviour import behaviours
from mobkit.systems.api.memories import declared_memories
from mobkit.systems.api.sensor import sensors

FIELD = 'terrain = { kind = "flat", origin = [-32, -4, -32], size = [64, 16, 64] }\n'
SEEN = memory("seen_so_far", Holds.NUMBER)


@component
class Dryness:
    level: float = 3.0


def declare_counter(large, compiled=True):
    """Two behaviours of one name, whose States are kept in the two different ways."""
    fields = {"total": 100} | ({"spare": 7, "extra": 8} if large else {})
    state = type("State", (), fields | {"__annotations__": dict.fromkeys(fields, Int32), "__module__": __name__})

    @behaviour(compiled=compiled)
    class CountUp:
        by: int = 1
        State = state

        def tick(self, mob: Mob, task: Task, state) -> Progress:
            state.total += self.by
            if self.by > 1:
                mob.remember(SEEN, state.total)
            return task.ticks < 2


COUNTERS = [
    'goals = [{ do = "count_up" }, { do = "count_up", by = 10 }]',
    'brain.core = [{ do = "count_up" }, { do = "count_up", by = 10 }]',
    'goals = [{ do = "count_up" }, { do = "sequence", tasks = [{ do = "count_up", by = 10 }] }]',
]


@pytest.mark.parametrize(("large", "compiled"), [*itertools.product([False, True], repeat=2)])
@pytest.mark.parametrize("mind", COUNTERS)
def test_each_use_by_each_mob_has_its_own_state_which_starts_at_its_defaults_and_is_saved(
    mind, large, compiled, tmp_path
):
    declare_counter(large, compiled)
    sim = Simulation.from_toml(f"{FIELD}[mobs.counter]\n{mind}")
    first = sim.spawn("counter", at=(0, 0, 0))
    sim.step(2)
    second = sim.spawn("counter", at=(5, 0, 0))
    sim.step(1)
    assert [sim.evaluate(mob, "seen_so_far") for mob in (first, second)] == [130, 110]

    sim.save(tmp_path / "counted.mobkit")
    loaded = Simulation.load(tmp_path / "counted.mobkit")
    sim.step(20), loaded.step(20)
    assert sim.evaluate(first, "seen_so_far") > 250
    assert loaded.state_hash() == sim.state_hash()


def test_a_state_that_has_outgrown_its_task_is_loaded_by_name_and_a_lost_field_is_an_error(tmp_path):
    declare_counter(large=False)
    sim = Simulation.from_toml(f"{FIELD}[mobs.counter]\n{COUNTERS[0]}")
    mob = sim.spawn("counter", at=(0, 0, 0))
    sim.step(2)
    sim.save(tmp_path / "small.mobkit")

    declare_counter(large=True)
    loaded = Simulation.load(tmp_path / "small.mobkit")
    loaded.step(1)
    assert loaded.evaluate(mob, "seen_so_far") == 130

    @behaviour
    class CountUp:
        by: int = 1

        class State:
            renamed: Int32 = 0

        def tick(self, mob: Mob, task: Task, state: State) -> Progress:
            return state.renamed > 0

    with pytest.raises(InputError, match="'total', which is no longer declared"):
        Simulation.load(tmp_path / "small.mobkit")


def test_a_behaviour_with_a_state_may_not_use_the_tasks_timer():
    with pytest.raises(KernelError, match=r"has no task\.timer"):

        @behaviour
        class Muddled:
            class State:
                due: Int32 = 0

            def start(self, mob: Mob, task: Task) -> None:
                task.timer = 5


@behaviour
class Attempt:
    succeeds: bool = True

    def tick(self, mob: Mob, task: Task) -> bool:
        if task.ticks < 3:
            return RUNNING
        return DONE if self.succeeds else FAILED


@pytest.mark.parametrize(
    ("policy", "step", "goes_on"),
    [
        ("goals", "succeeds = true", True),
        ("goals", "succeeds = false", False),
        ("goals", "succeeds = false, optional = true", True),
        ("brain.core", "succeeds = true", True),
        ("brain.core", "succeeds = false", False),
    ],
)
def test_a_step_that_fails_ends_its_sequence(policy, step, goes_on):
    steps = f'{{ do = "attempt", {step} }}, {{ do = "remember", memory = "got_there" }}'
    sim = Simulation.from_toml(f'{FIELD}mobs.trier.{policy} = [{{ do = "sequence", tasks = [{steps}] }}]')
    trier, stops = sim.spawn("trier", at=(0, 0, 0)), []
    sim.on(BehaviourStopped, stops.append)
    sim.step(6)
    assert sim.holds(trier, "got_there") == goes_on
    assert (stops[0].behaviour, stops[0].failed, stops[0].interrupted) == ("attempt", "false" in step, False)


@behaviour(needs=[Dryness])
class Drink:
    def start(self, mob: Mob, task: Task) -> None:
        mob.get(Dryness).level -= 1


@kernel
def thirst_of(mob: Mob) -> float:
    return mob.get(Dryness).level


@behaviour
class Pant:
    def can_start(self, mob: Mob, task: Task) -> bool:
        return thirst_of(mob) > 1


@behaviour(needs=[SEEN])
class Sip:
    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.has(Dryness) and mob.get(Dryness).level > mob.recall(SEEN)


def test_a_mob_is_given_the_components_that_its_behaviours_need():
    sim = Simulation.from_toml(f'{FIELD}mobs.camel.goals = [{{ do = "drink", cooldown = 100 }}]')
    camel = sim.spawn("camel", at=(0, 0, 0))
    sim.step(5)
    assert sim.world.get(camel, Dryness).level == 2
    with pytest.raises(InputError, match="drink needs a component that this mob lacks"):
        text = f'{FIELD}mobs.camel = {{ goals = [{{ do = "drink" }}], components.Dryness = false }}'
        Simulation.from_toml(text).spawn("camel", at=(0, 0, 0))


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('goals = [{ do = "pant" }]', "pant calls get(Dryness), and this mob has no Dryness"),
        ('goals = [{ do = "pant" }]\ncomponents.Dryness = {}', None),
        ('goals = [{ do = "pant" }, { do = "drink" }]', None),
        ('goals = [{ do = "sip" }]', "the memory seen_so_far is read and never written"),
        ('goals = [{ do = "sip" }]\ntold = ["seen_so_far"]', None),
    ],
)
def test_check_finds_what_a_mob_lacks(keys, complaint):
    sim = Simulation.from_toml(f"{FIELD}[mobs.dog]\n{keys}")
    lines = lint(sim.library, "dog")
    assert len(lines) == bool(complaint) and (not complaint or complaint in lines[0])


def test_shipped_parts_declare_each_memory_that_their_own_file_names():
    memories, missing = {symbol(name): name for name in declared_memories()}, []
    for part in (part for part in [*behaviours.values(), *sensors.values()] if part.ours):
        own = [f for hook in part.hooks.values() for f in with_helpers(hook) if f.__module__ == hook.py_func.__module__]
        values = [function.__globals__.get(name) for function in own for name in function.__code__.co_names]
        named = {memories[value] for value in values if type(value) is int and value in memories}
        missing += [(part.name, name) for name in named - {*part.declared.reads, *part.declared.writes}]
    assert missing == []


@component
class Headcount:
    everyone: int = 0
    own_type: int = 0


@system(Phase.SENSE, threads=True)
def count_heads(rows: Rows, mobs: Column[Mob], counts: Column[Headcount]) -> None:
    for row in rows:
        counts[row].everyone = counts[row].own_type = 0
        for _ in mobs[row].nearby(5.0):
            counts[row].everyone += 1
        for other in mobs[row].nearby(5.0, OWN_TYPE):
            counts[row].own_type += other.health.points > 0


@pytest.mark.parametrize("whole", [True, False])
def test_nearby_gives_exactly_those_within_the_radius(whole):
    mobs = "".join(f"mobs.{name} = {{ components.Headcount = {{}} }}\n" for name in ("red", "blue"))
    sim, random = Simulation.from_toml(FIELD + mobs), np.random.default_rng(1)
    places = random.uniform((-20, 0, -20), (20, 6, 20), (300, 3))
    places, kinds = np.round(places) if whole else places, random.choice(["red", "blue"], 300)
    ids = [sim.spawn(str(kind), at=place) for kind, place in zip(kinds, places.tolist(), strict=True)]
    places = np.array([list(sim.world.get(mob, Position)) for mob in ids])
    sim.add_system(count_heads)
    sim.step()
    near = (np.linalg.norm(places[:, None] - places, axis=2) <= 5) & ~np.eye(300, dtype=bool)
    counts = np.array([list(sim.world.get(mob, Headcount)) for mob in ids])
    assert counts[:, 0].tolist() == near.sum(axis=1).tolist()
    assert counts[:, 1].tolist() == (near & (kinds[:, None] == kinds)).sum(axis=1).tolist()


@behaviour(cooldown=100)
class Overshoot:
    def start(self, mob: Mob, task: Task) -> None:
        mob.teleport(Vec(1000.0, 0.0, -1000.0))
        mob.spawn(symbol("cow"), Vec(-32.5, 0.0, 32.0))


def test_neither_a_teleport_nor_a_spawn_passes_the_sides_of_the_terrain():
    sim = Simulation.from_toml(FIELD + 'mobs.jumper = { body.width = 0.5, goals = [{ do = "overshoot" }] }')
    jumper = sim.spawn("jumper", at=(0, 0, 0))
    sim.step(20)
    [cow] = sim.nearby(jumper, 100)
    assert list(sim.world.get(jumper, Position)) == [31.75, 0, -31.75]
    assert list(sim.world.get(cow, Position)) == pytest.approx([-31.55, 0, 31.55], abs=1.5)
    assert sim.holds(jumper, "health == 1") and sim.holds(cow, "health == 1")
