"""Users' behaviours, sensors, facts and reactions cannot corrupt a world or its hash, and can be debugged."""

import os
import subprocess
import sys

import pytest

from mobkit import (
    Column,
    InputError,
    KernelError,
    Mob,
    Phase,
    ReactingBlock,
    Rows,
    Simulation,
    Task,
    behaviour,
    component,
    fact,
    reaction,
    sensor,
    symbol,
    system,
)
from mobkit import components as c
from mobkit.ecs.jit.annotations import numba_type
from mobkit.ecs.jit.checks.flow import trace
from mobkit.mobs.linking.user_code import _is_slip, racing_parts
from mobkit.systems.api.behaviour import behaviours
from mobkit.systems.api.fact import facts
from mobkit.systems.api.sensor import sensors
from mobkit.systems.blocks.reaction import reactions

PLAYER = symbol("plyer")
BITE = 1.0


@component
class Tally:
    points: int = 0
    mood: int = 0


def with_goal(scene, name, count=1, when="", **options):
    goal = f'{{ do = "{name}", when = "{when}" }}'
    sim = scene(f"mobs.actor = {{ components.Tally = {{}}, goals = [{goal}] }}", **options)
    sim.spawn_many("actor", count)
    return sim


@behaviour
class FeedQueen:
    def tick(self, mob: Mob, task: Task) -> bool:
        mob.find(1).health.points += 1.0
        return True


@behaviour
class Convert:
    def start(self, mob: Mob, task: Task) -> None:
        mob.kind.species = 0


@behaviour
class Selfish:
    meals: int = 0

    def start(self, mob: Mob, task: Task) -> None:
        self.meals += 1


@sensor
class Whisper:
    def sense(self, mob: Mob) -> None:
        mob.target.remember(symbol("attack_target"), mob.id)


@behaviour
class Rally:
    def start(self, mob: Mob, task: Task) -> None:
        for other in mob.nearby(8.0):
            other.heal(1.0)
            mob.tell(other, symbol("attack_target"), mob.target.id)
            other.walk_to(mob.feet)


@fact
def lucky(mob: Mob) -> bool:
    """Draws a number, which no fact may."""
    return mob.chance(0.5)


@reaction(on="on_step", inline=True)
class Shove:
    def react(self, body: Mob, block: ReactingBlock) -> None:
        body.find(1).velocity.y = 1.0


@pytest.mark.parametrize(
    ("keys", "words", "line"),
    [
        ('mobs.actor.goals = [{ do = "feed_queen" }]', "other.heal(points)", "mob.find(1).health.points += 1.0"),
        ('mobs.actor.goals = [{ do = "convert" }]', "only the engine may write Kind.species", "species = 0"),
        ('mobs.actor.goals = [{ do = "selfish" }]', "cannot set self.meals", "self.meals += 1"),
        ('mobs.actor.goals = [{ do = "rally" }]', "walk_to() changes Route.", "other.walk_to(mob.feet)"),
        ('mobs.actor.sensors = [{ use = "whisper" }]', "mob.tell(other", "mob.target.remember("),
        ('mobs.actor.goals = [{ do = "float", when = "lucky" }]', "a fact must change nothing", "mob.chance(0.5)"),
        (
            'mobs.actor = {}\nblocks.pad.on_step = { do = "shove" }\nfill = [{ from = [0, -1, 0], block = "pad" }]',
            "other.launch(velocity)",
            "velocity.y = 1.0",
        ),
    ],
)
def test_a_write_that_could_race_or_corrupt_is_refused_with_the_right_way(scene, keys, words, line):
    with pytest.raises(KernelError) as error:
        scene(keys).spawn("actor", at=(0, 0, 0))
    cause, source = str(error.value).splitlines()
    assert "test_mistakes.py, line" in cause and words in cause and line in source


@fact(compiled=False)
def plainly_lucky(mob) -> bool:
    """The same mistake, in plain Python."""
    return mob.chance(0.5)


def test_asking_a_plain_fact_changes_nothing_either(meadow):
    mob = meadow.spawn("walker", at=(0, 0, 0))
    before = meadow.state_hash()
    with pytest.raises(InputError, match="a fact must change nothing"):
        meadow.holds(mob, "plainly_lucky")
    assert meadow.state_hash() == before


@behaviour
class Count:
    def tick(self, mob: Mob, task: Task) -> bool:
        other = mob.find(1)
        if other.alive and mob.distance_to(other.feet) > 1000:
            other.hurt(1.0, symbol("boredom"))
        mob.get(Tally).points += int(BITE)
        mob.show(symbol("dance"), 5)
        return True


@behaviour
class Relay:
    def tick(self, mob: Mob, task: Task) -> bool:
        before = mob.find(mob.id - 1)
        mob.get(Tally).points = 1 + (before.get(Tally).points if before.exists else 0)
        return True


@behaviour(compiled=False)
class PlainFeed:
    def tick(self, mob, task):
        task.count = mob.at(0).get(Tally).points = mob.at(0).get(Tally).points + 1
        return True


@pytest.mark.parametrize("name", ["relay", "plain_feed"])
def test_what_could_race_gives_the_hash_of_one_thread(scene, name):
    one, two = (with_goal(scene, name, 2100, threads=threads) for threads in (1, 2))
    for sim in (one, two):
        sim.step(2)
    assert one.state_hash() == two.state_hash() and two.world.column(Tally)["points"].max() >= 2100
    assert two.world.storage.watch.one_thread == {Phase.SELECT}


@pytest.mark.filterwarnings("error")
def test_a_behaviour_that_keeps_to_itself_keeps_its_threads_until_a_condition_reads_what_it_writes(scene):
    assert not with_goal(scene, "count", when="tally.points < 5").world.storage.watch.one_thread
    assert with_goal(scene, "count", when="target.tally.points < 5").world.storage.watch.one_thread == {Phase.SELECT}


def test_a_condition_on_what_another_mob_changes_as_it_thinks_keeps_thinking_to_one_thread(scene):
    assert with_goal(scene, "float", when="target.vigil.edits > 0").world.storage.watch.one_thread == {
        Phase.SENSE,
        Phase.SELECT,
    }


def test_no_shipped_mob_costs_a_world_its_threads():
    assert not Simulation.from_scene("zoo").world.storage.watch.one_thread


@pytest.mark.sweep
def test_what_is_shipped_keeps_the_same_rules():
    parts = [part for known in (behaviours, sensors, facts, reactions) for part in known.values() if part.ours]
    for part in parts[:: 1 if "MOBKIT_FUZZ" in os.environ else 20]:
        driver = part.kernel
        arguments = tuple(numba_type(driver.hints[name]) for name in driver.signature.parameters)
        access = trace(driver, driver.helper(arguments, checked=False))
        assert not (part.phases and racing_parts({part: access}, set())), part.name


@fact
def bite(mob: Mob) -> float:
    """A global."""
    return BITE


def test_a_behaviour_or_a_fact_sees_a_global_that_changes_between_steps(scene, monkeypatch):
    sim = with_goal(scene, "count")
    sim.step(3)
    assert sim.evaluate(1, "bite") == 1
    monkeypatch.setitem(globals(), "BITE", 100.0)
    assert sim.evaluate(1, "bite") == 100
    other = with_goal(scene, "count")
    for one in (sim, other):
        one.step(2)
    assert [one.world.get(1, Tally).points for one in (sim, other)] == [203, 200]


def by_kind(rows: Rows, kinds: Column[c.Kind], tallies: Column[Tally]) -> None:
    for row in rows:
        tallies[row].points += kinds[row].name in (0, PLAYER)


def by_effect(rows: Rows, mobs: Column[Mob], tallies: Column[Tally]) -> None:
    for row in rows:
        tallies[row].points += mobs[row].effect(symbol("minecraft:speed"))


def by_item(rows: Rows, hands: Column[c.Equipment]) -> None:
    for row in rows:
        hands[row].main_hand = symbol("iron_swrod")


@pytest.mark.parametrize(("function", "right"), [(by_kind, "player"), (by_effect, "speed"), (by_item, "iron_sword")])
def test_a_misspelt_name_stops_the_first_tick_before_it_begins(meadow, function, right):
    meadow.add_system(system(Phase.LIFE)(function))
    with pytest.raises(KernelError, match=f"line {function.__code__.co_firstlineno + 2}: .* did you mean '{right}'"):
        meadow.step()
    meadow.remove_system(function.__name__)
    meadow.step()


def test_a_name_that_may_belong_to_another_scene_or_to_the_user_is_only_warned_of(meadow):
    @system(Phase.LIFE)
    def doubtful(rows: Rows, kinds: Column[c.Kind], hurts: Column[c.LastHurt], tallies: Column[Tally]) -> None:
        for row in rows:
            if kinds[row].name == symbol("skeleton_king") or hurts[row].cause == symbol("cactuss"):
                tallies[row].points += tallies[row].mood == symbol("gloomy")

    meadow.add_system(doubtful)
    with pytest.warns(RuntimeWarning) as heard:
        meadow.step(2)
    assert [str(one.message).partition(", ")[2] for one in heard] == [
        "the scene has no mob 'skeleton_king'",
        "the scene has no cause 'cactuss'; did you mean 'cactus'?",
    ]


@behaviour
class Bolt:
    def start(self, mob: Mob, task: Task) -> None:
        mob.attributes.speed = 99.0


def test_a_value_out_of_range_names_the_behaviour_and_the_line_that_writes_it(scene):
    with pytest.raises(InputError, match=r"Attributes\.speed cannot be 99") as error:
        with_goal(scene, "bolt").step()
    assert "in Bolt.start\n    mob.attributes.speed = 99.0" in error.value.__notes__[0]


PLUGIN = """
import os, sys
from mobkit import *
from mobkit.components import *

@component
class Energy:
    level: Float32 = 0.7
    steps: Int8 = 100

@kernel
def drained(energy: Energy) -> float:
    STOP
    return energy.level * 0.99 - energy.steps * 3 / 1e5

@system(Phase.LIFE, threads=True)
def tire(rows: Rows, energy: Column[Energy]) -> None:
    for row in rows:
        energy[row].level = drained(energy[row])

@fact
def fresh(mob: Mob) -> bool:
    return mob.get(Energy).level > 0.5

@behaviour(flags=["move"])
class Jog:
    def start(self, mob: Mob, task: Task) -> None:
        print(f"{mob.kind.name} starts at {mob.feet}")
        mob.walk_to(Vec(mob.between(-9, 9), 0, 9 * mob.random()))

    def tick(self, mob: Mob, task: Task) -> bool:
        mob.look_at(Vec(3, 1, 3))
        return mob.walking

sim = Simulation.from_toml('''
spawn = [{ mob = "jogger", count = 3 }, { mob = "sheep" }]
mobs.jogger = { components.Energy = {}, goals = [{ do = "jog", when = "fresh" }] }
''')
sim.add_system(tire)
sim.step(40)
print(sim.state_hash())
"""


def test_the_debug_switch_stops_at_a_breakpoint_and_changes_no_result(tmp_path):
    def run(stop, **variables):
        (tmp_path / "jog.py").write_text(PLUGIN.replace("STOP", stop))
        environment = os.environ | {"PYTHONBREAKPOINT": "builtins.print"} | variables
        return subprocess.check_output([sys.executable, "jog.py"], cwd=tmp_path, env=environment, text=True)

    compiled = run("pass")
    assert "jogger starts at Vec(x=" in compiled
    for switch in ("MOBKIT_DEBUG", "NUMBA_DISABLE_JIT"):
        said = run("breakpoint('stopped')", **{switch: "1"})
        assert said.count("stopped\n") == 3 * 40 and said.replace("stopped\n", "") == compiled


@pytest.mark.parametrize("typed", ["magic", "magik", "magci", "amgic", "mgic", "magicc", "magi", "agic"])
def test_each_slip_of_one_letter_is_known_for_one(typed):
    assert _is_slip(typed, "magic") and not any(_is_slip(other, typed) for other in ("magic_arrow", "tragically"))


def test_a_mob_and_its_components_print_by_name_in_plain_python(meadow):
    mob = meadow.world.view(Mob, meadow.spawn("walker", at=(1, 0, 2)))
    assert f"{mob} {mob.position} {mob.kind!r:.13}" == "<Mob 1> (x=1.0, y=0.0, z=2.0) (name=walker,"
