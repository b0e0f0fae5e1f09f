import traceback

import esper
import pytest

from mobkit import (
    Blocks,
    Column,
    InputError,
    KernelError,
    Mob,
    Phase,
    Requests,
    Rows,
    Simulation,
    Task,
    World,
    behaviour,
    fact,
    sensor,
    system,
)
from mobkit import components as c
from mobkit.app import load_plugin

POLICIES = {
    "goals": "goals = [{ do = 'NAME' }]",
    "brain": "brain.activities.idle.tasks = [{ do = 'NAME' }]",
    "group": "group.behaviours = [{ do = 'NAME', priority = 1 }]",
    "utility": "utility.actions.only = { do = 'NAME', base = 1 }",
}
deeds = {}


def actor(name, policy="goals"):
    return f"[mobs.actor]\nattributes.speed = 0.25\n{POLICIES[policy].replace('NAME', name)}"


@behaviour(flags=["move"], compiled=False, cooldown=10)
class PlainAmble:
    def start(self, mob, task):
        x, y, z = mob.feet
        mob.walk_to((x + mob.between(-4, 4), y, z + 3 - 6 * (z > 0)))
        mob.remember("attack_target", 0, ticks=1)

    def tick(self, mob, task):
        return mob.walking and not mob.target.exists


@behaviour(flags=["move"], compiled=False)
class PlainErrand:
    def start(self, mob, task):
        mob.walk_to((5.5, 0, 0.5))

    def tick(self, mob, task):
        return mob.walking


@behaviour(compiled=False)
class PlainDeed:
    def start(self, mob, task):
        deeds["now"](self, mob)


@fact(compiled=False)
def plainly_east(mob) -> bool:
    """It is east of the middle."""
    return "east" in {True: "east", False: "west"}[bool(mob.position.x > 0)]


@sensor(scan_rate=1, compiled=False)
class PlainEye:
    def sense(self, mob):
        mob.show("peer", 5)


@pytest.mark.parametrize("policy", POLICIES)
def test_a_plain_behaviour_runs_and_is_announced_under_every_policy(scene, policy):
    sim = scene(actor("plain_errand", policy))
    started, stopped, arrivals = map(sim.heard, (c.BehaviourStarted, c.BehaviourStopped, c.Arrived))
    mob = sim.spawn("actor", at=(0.5, 0, 0.5))
    sim.until(lambda: stopped, 200)
    assert sim.at(mob) == pytest.approx((5.5, 0, 0.5), abs=0.4)
    assert started[0] == c.BehaviourStarted(mob, "plain_errand")
    assert stopped == [c.BehaviourStopped(mob, "plain_errand", False)]
    assert arrivals[0] == c.Arrived(mob, 5.5, 0, 0.5)


def test_a_plain_behaviour_replays_on_any_threads_and_through_a_save(scene, tmp_path):
    one, two = (scene(actor("plain_amble"), threads=threads) for threads in (1, 2))
    for sim in (one, two):
        sim.spawn_many("actor", 2100)
        sim.step(2)
    assert one.state_hash() == two.state_hash()
    one.save(tmp_path / "a.mobkit")
    loaded = Simulation.load(tmp_path / "a.mobkit")
    for sim in (one, loaded):
        sim.step(2)
    assert loaded.state_hash() == one.state_hash()
    assert one.world.column(c.Contact)["moving"].any()


def test_plain_facts_and_sensors_serve_toml(scene):
    sim = scene("[mobs.actor]\nsensors = [{ use = 'plain_eye', when = 'plainly_east' }]")
    east, west = (sim.spawn("actor", at=(x, 0, 0)) for x in (3, -3))
    sim.step()
    assert [sim.world.get(mob, c.Pose).action for mob in (east, west)] == ["peer", ""]
    assert sim.holds(east, "plainly_east") and not sim.holds(west, "plainly_east")


@pytest.mark.parametrize(
    ("deed", "error", "words"),
    [
        (lambda self, mob: 1 / 0, ZeroDivisionError, "division"),
        (lambda self, mob: mob.target.feet, IndexError, "no entity"),
        (lambda self, mob: mob.at(-1).health, IndexError, "no entity"),
        (lambda self, mob: mob.get(c.Cart), KeyError, "no Cart"),
        (lambda self, mob: mob.set_block(mob.feet, "stone"), ValueError, "BlockState"),
        (lambda self, mob: setattr(self, "count", 1), AttributeError, "keep state in the task"),
        (lambda self, mob: setattr(mob.kind, "species", 9), InputError, "only the engine may write Kind.species"),
        (lambda self, mob: mob.goals.holders.fill(99), ValueError, "read-only"),
        (lambda self, mob: setattr(mob.pose, "ticks", 1.5), InputError, "ticks is an int"),
        (lambda self, mob: deeds["sim"].spawn("actor", at=(0, 0, 0)), InputError, "through its mob"),
        (lambda self, mob: deeds["sim"].set_block((0, 0, 0), "stone"), InputError, "through its mob"),
        (lambda self, mob: deeds["sim"].step(), InputError, "through its mob"),
    ],
)
def test_a_fault_in_a_plain_behaviour_reaches_the_user_with_its_traceback(scene, deed, error, words):
    sim = scene(actor("plain_deed"))
    deeds.update(now=deed, sim=sim)
    sim.spawn("actor", at=(0, 0, 0))
    before = sim.snapshot()
    with pytest.raises(error, match=words) as raised:
        sim.step()
    assert 'deeds["now"](self, mob)' in "".join(traceback.format_exception(raised.value))
    deeds["now"] = lambda self, mob: mob.hurt(1, "generic")
    hurts = sim.heard(c.Hurt)
    sim.restore(before)
    sim.step(5)
    assert [hurt.amount for hurt in hurts] == [1]


def test_an_index_out_of_range_in_a_hook_a_sensor_or_a_fact_is_an_error(scene):
    @behaviour
    class Overreach:
        def start(self, mob: Mob, task: Task) -> None:
            mob.memory.slots[99 + task.count].value = 1

    @sensor(scan_rate=1)
    class Overlook:
        def sense(self, mob: Mob) -> None:
            mob.look_at(mob.target.eyes)

    @fact
    def overstated(mob: Mob) -> float:
        """It reads past the end."""
        return mob.at(mob.row + 1).position.x

    for keys, line in {
        "goals = [{ do = 'overreach' }]": "slots[99",
        "sensors = [{ use = 'overlook' }]": "mob.target.eyes",
        "goals = [{ do = 'float', when = 'overstated > 0' }]": "mob.row + 1",
    }.items():
        sim = scene(f"[mobs.actor]\n{keys}")
        sim.spawn("actor", at=(0, 0, 0))
        with pytest.raises(IndexError) as error:
            sim.step()
        assert line in error.value.__notes__[0]


def test_a_python_system_that_asks_for_mobs_is_checked_too(meadow):
    @system(Phase.LIFE)
    def pry(world: World, rows: Rows, mobs: Column[Mob]) -> None:
        mobs[rows[0]].target.distance_to((0, 0, 0))

    meadow.add_system(pry)
    meadow.spawn("walker", at=(0, 0, 0))
    with pytest.raises(IndexError, match="no entity"):
        meadow.step()


def test_mistakes_in_a_behaviours_class_are_caught_as_it_is_declared():
    with pytest.raises(InputError, match="did you mean 'can_start'"):

        @behaviour
        class Misspelt:
            def canstart(self, mob, task): ...

    with pytest.raises(KernelError, match=r"must take \(self, mob, task, interrupted\)"):

        @behaviour
        class Short:
            def stop(self, mob, task): ...


def test_a_default_is_written_as_in_toml_and_checked_as_one(scene):
    @behaviour
    class Fussy:
        food: Blocks = ["swet_berry_bush"]

    with pytest.raises(InputError, match="sweet_berry_bush"):
        scene(actor("fussy"))


def test_each_kind_of_event_is_heard_until_the_listener_is_taken_off(meadow):
    heard = []
    for kind in (c.Spawned, c.Hurt, c.Died, c.Removed, c.BlockChanged):
        meadow.on(kind, heard.append)
    meadow.spawn("walker", at=(0.5, 0, 0.5))
    meadow.explode((0.5, 0.5, 0.5), 3)
    meadow.step(25)
    assert {type(event) for event in heard} == {c.Spawned, c.Hurt, c.Died, c.Removed, c.BlockChanged}
    count = len(heard)
    meadow.off(heard.append)
    meadow.spawn("walker", at=(9, 0, 9))
    meadow.step()
    assert len(heard) == count
    with pytest.raises(TypeError, match="not a class of event"):
        meadow.on(c.Health, print)


def deal_double(hits: Requests[c.Damage], world: World) -> None:
    for hit in hits:
        world.get(int(hit["target"]), c.Health).points -= 2 * hit["amount"]


def test_a_built_in_system_can_be_replaced_in_its_place_and_for_orders_too(meadow, tmp_path):
    names = [runner.system.name for runner in meadow.schedule.runners]
    double = meadow.replace_system("deal_damage", system(Phase.LIFE)(deal_double))
    assert [runner.system.name for runner in meadow.schedule.runners] == [
        name.replace("deal_damage", "deal_double") for name in names
    ]
    mob = meadow.spawn("walker", at=(0, 0, 0))
    meadow.save(tmp_path / "a.mobkit")
    for sim in (meadow, Simulation.load(tmp_path / "a.mobkit", systems=[double])):
        sim.hurt(mob, 3)
        assert sim.world.get(mob, c.Health).points == 14


def test_requests_do_not_pile_up_once_their_system_is_removed(meadow):
    meadow.remove_system("deal_damage")
    mob = meadow.spawn("walker", at=(0, 0, 0))
    meadow.hurt(mob, 3)
    meadow.step()
    assert meadow.health(mob) == 20 and not len(meadow.world.queue(c.Damage).waiting)
    with pytest.raises(InputError, match="did you mean 'burn'"):
        meadow.remove_system("bunr")


def test_a_processor_is_added_once_and_can_be_removed(meadow):
    class Count(esper.Processor):
        ticks = 0

        def process(self):
            self.ticks += 1

    count = Count()
    meadow.add_system(count)
    meadow.add_system(count)
    meadow.step(3)
    meadow.remove_system(count)
    meadow.step(3)
    assert count.ticks == 3


@pytest.mark.parametrize(("text", "words"), [("x = 1\ndef f(:\n", "SyntaxError"), ("x = 1\nx.y\n", "AttributeError")])
def test_a_plugin_that_fails_says_where_without_our_frames(tmp_path, text, words):
    (tmp_path / "broken.py").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    with pytest.raises(InputError, match=f'(?s)broken.py", line 2.*{words}') as error:
        load_plugin(tmp_path / "broken.py")
    assert "plugins.py" not in str(error.value).replace("test_plugins.py", "")
