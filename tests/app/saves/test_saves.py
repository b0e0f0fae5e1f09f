import json
import os
import random
import signal
import subprocess
import sys
import threading
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum

import esper
import numpy as np
import pytest

from mobkit import Column, InputError, Phase, Rows, Simulation, World, component, system
from mobkit.app import built_in_scenes, load_plugin
from mobkit.components import Health, Name, Position
from mobkit.ecs import Resource
from mobkit.terrain import Vec


def after(sim, ticks):
    sim.step(ticks)
    return sim.state_hash()


@pytest.mark.parametrize("name", built_in_scenes())
def test_a_loaded_scene_goes_on_as_one_that_was_never_saved(name, path):
    sim = Simulation.from_scene(name, seed=11)
    for ticks in (0, 130):
        sim.step(ticks)
        sim.save(path)
        loaded = Simulation.load(path, threads=2)
        assert (loaded.tick, loaded.name, loaded.seed, loaded.camera) == (sim.tick, name, 11, sim.camera)
        assert loaded.state_hash() == sim.state_hash()
        assert after(loaded, 120) == after(sim, 120)


def test_an_empty_world_is_saved_too(path):
    sim = Simulation.from_toml("", seed=-7)
    sim.save(path)
    loaded = Simulation.load(path)
    assert [one.spawn_many("pig", 3) for one in (sim, loaded)] == [[1, 2, 3]] * 2
    assert after(loaded, 30) == after(sim, 30)


@pytest.mark.parametrize("seed", range(3))
def test_types_may_be_met_in_any_order_with_questions_between(farm, path, seed):
    sim, dice = farm(), random.Random(seed)
    mobs = dice.sample(["pig", "cow", "skeleton", "wolf", "arrow", "chicken", "iron_golem"], 6)
    for mob in mobs[:3]:
        sim.holds(sim.entity("scout"), f"health > {dice.random()}")
        sim.spawn(mob, at=(dice.uniform(-9, 9), 1, 7))
        sim.step(dice.randrange(9))
    sim.save(path)
    loaded = Simulation.load(path)
    for one in (sim, loaded):
        for mob in mobs[3:]:
            one.spawn(mob, at=(3, 1, -7))
    assert after(loaded, 80) == after(sim, 80)


PLUGIN = """
from dataclasses import dataclass, field
import esper
from mobkit import Column, Phase, Rows, component, system

@component
class Thirst:
    level: float = 0.0

@system(Phase.LIFE)
def dry_out(rows: Rows, thirst: Column[Thirst]) -> None:
    for row in rows:
        thirst[row].level += 0.01

@dataclass
class Diary:
    words: set = field(default_factory=set)

class Scribe(esper.Processor):
    def process(self):
        for entity, diary in esper.get_component(Diary):
            diary.words.add(f"word {len(diary.words)}")
"""


def test_a_save_opens_in_a_new_process_with_its_plugin_and_without_its_files(tmp_path, path, elsewhere):
    plugin, mobs = tmp_path / "thirsty.py", tmp_path / "mobs"
    plugin.write_text(PLUGIN)
    systems = load_plugin(plugin)
    mobs.mkdir()
    (mobs / "camel.toml").write_text('extends = "pig"\nteam = "caravan"\ncomponents.Thirst = { level = 0.5 }')
    (tmp_path / "desert.toml").write_text('spawn = [{ mob = "camel", count = 4 }]')
    sim = Simulation.from_scene(tmp_path / "desert.toml")
    for one in systems:
        sim.add_system(one)
    sim.world.add(1, systems[0].function.__globals__["Diary"]({"sand", "sun", "wind"}))
    sim.step(40)
    sim.save(path)
    for file in (mobs / "camel.toml", tmp_path / "desert.toml"):
        file.unlink()

    code, said = elsewhere("run", path, "--ticks", 60, "--json", "--plugin", plugin)
    assert (code, json.loads(said)["state_hash"]) == (0, after(sim, 60))
    code, said = elsewhere("run", path)
    assert code == 2
    assert "'Thirst'" in said and "--plugin" in said and "Traceback" not in said


def test_the_commands_take_a_save_whatever_it_is_called(farm, tmp_path, mobkit):
    sim = farm()
    sim.step(30)
    sim.save(tmp_path / "monday")
    code, said = mobkit("explain", tmp_path / "monday", "--entity", "scout", "--json")
    assert (code, json.loads(said)["target"]) == (0, sim.entity("alex"))
    assert mobkit("run", tmp_path / "monday", "--seed", 3)[0] == 2
    assert mobkit("run", tmp_path / "absent.mobkit") == (
        2,
        f"{tmp_path / 'absent.mobkit'}: No such file or directory\n",
    )


class Mood(Enum):
    CALM = "calm"
    CROSS = "cross"


@dataclass(frozen=True, slots=True)
class Seal:
    mark: bytes


@dataclass
class Satchel:
    things: object = None
    shared: list = field(default_factory=list)


def test_plain_objects_come_back_as_they_were_and_share_what_they_shared(meadow, path):
    things = {
        (1, 2): [Mood.CROSS, Seal(b"\0\xff"), Vec(1.0, 2.0, 3.0), float("inf"), 2**70, "snø\ud800"],
        "more": (frozenset("ab"), {3}, Counter("aab"), defaultdict(list, a=[1]), deque([1], 4), np.float32(0.1)),
    }
    first, second = Satchel(things), Satchel(np.arange(6).reshape(2, 3))
    second.shared = first.shared
    first.shared.append(first)
    holders = [meadow.world.create(first, Name("bag")), meadow.world.create(second)]
    with meadow.world.esper:
        rowless = esper.create_entity(Seal(b"wax"))
    meadow.save(path)

    loaded = Simulation.load(path)
    first, second = (loaded.world.get(holder, Satchel) for holder in holders)
    assert first.things == things and first.things["more"][4].maxlen == 4
    assert second.things.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert second.shared is first.shared and first.shared[0] is first
    assert loaded.world.get(rowless, Seal) == Seal(b"wax")
    assert loaded.state_hash() == meadow.state_hash()


def test_esper_visits_entities_in_one_order_before_and_after_a_load(meadow, path):
    entities = [meadow.world.create(Seal(b"")) for _ in range(300)]
    for entity in entities:
        if entity % 37:
            meadow.remove(entity)
    meadow.save(path)
    orders = []
    for sim in (meadow, Simulation.load(path)):
        with sim.world.esper:
            orders.append([entity for entity, _ in esper.get_component(Seal)])
    assert orders[0] == orders[1] == list(range(37, 300, 37))


class Stranger:
    pass


@pytest.mark.parametrize("thing", [threading.Lock(), print, Stranger(), random.Random(1), np.array([None])])
def test_what_cannot_be_saved_is_named_and_the_old_file_stays(meadow, path, thing):
    meadow.save(path)
    old = path.read_bytes()
    holder = meadow.world.create(Satchel([thing]))
    with pytest.raises(InputError, match=rf"entity {holder}'s Satchel.things is a \w+, which cannot be saved"):
        meadow.save(path)
    assert (path.read_bytes(), os.listdir(path.parent)) == (old, [path.name])


def test_a_resource_is_saved_and_an_undeclared_part_of_one_is_refused(meadow, path):
    class Score(Resource):
        points: int
        names: list[str]

        def __init__(self):
            self.names = []

    before = meadow.state_hash()
    score = meadow.world.resource(Score)
    assert meadow.state_hash() == before
    score.points, score.names = 3, ["a"]
    meadow.save(path)
    loaded = Simulation.load(path).world.resource(Score)
    assert (loaded.points, loaded.names) == (3, ["a"])
    score.bonus = 1
    with pytest.raises(InputError, match=r"Score\.bonus would not be saved"):
        meadow.save(path)


@component
class Wear:
    ticks: int = 0


@system(Phase.LIFE)
def wear_out(rows: Rows, wear: Column[Wear]) -> None:
    for row in rows:
        wear[row].ticks += 1


def test_added_systems_come_back_once_and_removed_ones_stay_away(meadow, path):
    meadow.add_system(wear_out)
    meadow.remove_system("travel")
    pig = meadow.spawn("pig", at=(0, 9, 0), components={"Wear": {}})
    meadow.save(path)
    loaded = Simulation.load(path)
    loaded.step(2)
    loaded.add_system(wear_out)
    loaded.step(3)
    assert (loaded.world.get(pig, Wear).ticks, loaded.world.get(pig, Position).y) == (5, 9)


def test_a_system_that_is_tied_to_its_program_must_be_given_again(meadow, path, forge):
    def tally(counts):
        @system(Phase.LIFE)
        def count_heads(world: World) -> None:
            counts.append(len(world))

        return count_heads

    old, new = [], []
    meadow.add_system(tally(old))
    meadow.save(path)
    loaded = Simulation.load(path)
    with pytest.raises(InputError, match="needs the system 'count_heads'"):
        loaded.step()
    loaded.add_system(tally(new))
    loaded.step()
    Simulation.load(path, systems=[tally(new)]).step()
    assert (old, new) == ([], [0, 0])

    forged = forge(path)
    forged.document["systems"]["running"][-1][0] = "count_tails"
    with pytest.raises(InputError, match=r"needs the system 'count_tails'.*--plugin"):
        forged.load()


KILLED = """
import os, signal, sys
from mobkit import Simulation
sim = Simulation.from_toml("")
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
sim.save(sys.argv[1])
"""


def test_a_kill_during_a_save_leaves_the_old_file_whole(meadow, path):
    pig = meadow.spawn("pig", at=(0, 0, 0))
    meadow.hurt(pig, 3)
    meadow.save(path)
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == -signal.SIGKILL
    assert Simulation.load(path).world.get(pig, Health).points == 7


def test_a_save_goes_through_a_link_and_never_over_a_folder(meadow, tmp_path, path):
    (tmp_path / "link").symlink_to(path)
    meadow.save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and path.is_file()
    for place, cause in ((tmp_path, "not a file"), (tmp_path / "absent" / "a.mobkit", "No such file")):
        with pytest.raises(InputError, match=cause):
            meadow.save(place)


def test_an_architect_is_saved_in_the_middle_of_its_searching_digging_and_believing(scene, path):
    sim = scene(
        """
        time = "midnight"
        fill = [
          { from = [3, -1, -3], to = [9, 3, 3], block = "dirt" },
          { from = [6, 0, 0], to = [6, 1, 0], block = "air" },
        ]
        spawn = [{ mob = "architect", at = [-6, 0, 0] }, { mob = "player", name = "alex", at = [0, 0, 6] }]
        """
    )
    dirt = sim.terrain.count_blocks()["dirt"]
    sim.step(30)
    sim.teleport(sim.entity("alex"), (6.5, 0, 0.5))
    for _ in range(8):
        sim.save(path)
        loaded = Simulation.load(path)
        assert after(loaded, 61) == after(sim, 61)
        assert loaded.beliefs() == sim.beliefs()
    assert sim.terrain.count_blocks()["dirt"] < dirt
