"""Saves are loaded into declarations other than those that wrote them."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

from mobkit import InputError, Simulation, component
from mobkit.components import Attributes, Breath, FallingBlock, Navigator, Position
from mobkit.ecs import Array, Column, Int8, Symbol, fixed, record
from mobkit.ecs.declarations.records import components
from mobkit.mobs.definitions import library
from mobkit.terrain import PathType


@pytest.fixture
def saved_pack(meadow, path):
    class Load(IntEnum):
        LIGHT = 0
        HEAVY = 1

    @record
    class Pouch:
        coins: Int8 = 0

    @component
    class Pack:
        load: Load = Load.LIGHT
        maker: Symbol = 0
        straps: int = 0
        marks: Array[np.int32] = fixed(2)
        pouches: Column[Pouch] = fixed(2)

    mule = meadow.world.create(Pack(Load.HEAVY, "tanner", 300, [7, 8]))
    meadow.world.get(mule, Pack).pouches["coins"] = [5, 6]
    meadow.save(path)
    return mule


def test_fields_and_members_are_found_by_name_and_new_ones_get_their_defaults(saved_pack, path):
    class Load(IntEnum):
        EMPTY = 0
        HEAVY = 5
        LIGHT = 1

    @record
    class Pouch:
        gems: int = 4
        coins: int = 0

    @component
    class Pack:
        __qualname__ = "saved_pack.<locals>.Pack"

        colour: float = 0.5
        pouches: Column[Pouch] = fixed(3)
        marks: Array[np.int64] = fixed(3)
        straps: float = 0.0
        maker: Symbol = 0
        load: Load = Load.EMPTY

    pack = Simulation.load(path).world.get(saved_pack, Pack)
    assert (pack.colour, pack.straps, pack.maker, pack.load) == (0.5, 300.0, "tanner", Load.HEAVY)
    assert (pack.marks.tolist(), pack.pouches[:2].tolist()) == ([7, 8, 0], [(4, 5), (4, 6)])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"straps": None}, "has a field 'straps', which is no longer declared"),
        ({"straps": (Int8, 0)}, "Pack.straps was saved with values that do not fit"),
        ({"straps": (Symbol, 0)}, "Pack.straps was saved as another sort of value"),
        ({"marks": (Array[np.int32], fixed(1))}, "Pack.marks was saved with more than the 1 values"),
        ({"load": (IntEnum("Load", {"LIGHT": 0}), 0)}, "Pack.load was saved as HEAVY"),
    ],
)
def test_nothing_is_dropped_to_fit_a_narrower_declaration(saved_pack, path, change, complaint):
    @record
    class Pouch:
        coins: Int8 = 0

    fields = {"load": (int, 0), "maker": (Symbol, 0), "straps": (int, 0), "marks": (Array[np.int32], fixed(2))}
    fields = {name: kept for name, kept in (fields | {"pouches": (Column[Pouch], fixed(2))} | change).items() if kept}
    members = {name: default for name, (_, default) in fields.items()}
    members |= {"__annotations__": {name: hint for name, (hint, _) in fields.items()}}
    component(type("Pack", (), members | {"__qualname__": "saved_pack.<locals>.Pack"}))
    with pytest.raises(InputError, match=complaint):
        Simulation.load(path)


def test_a_renamed_component_is_found_by_the_toml_and_the_conditions_in_a_save(scene, path):
    @component
    class Craving:
        level: float = 1.0

    sim = scene(
        'mobs.glutton = { components.Craving.level = 0.4, goals = [{ do = "wait", when = "craving.level < 1" }] }'
    )
    glutton = sim.spawn("glutton", at=(0, 0, 0))
    sim.save(path)
    del components["Craving"]

    @component
    class Appetite:
        __qualname__ = Craving.__qualname__  # A real rename would leave no old class in the process.

        saved_as = "Craving"
        level: float = 1.0

    loaded = Simulation.load(path)
    loaded.step(2)
    assert loaded.world.get(glutton, Appetite).level == 0.4 and loaded.explain(glutton).running == ["wait"]


def test_a_plain_object_gains_the_fields_that_its_class_has(meadow, path):
    @dataclass
    class Badge:
        rank: int

    holder = meadow.world.create(Badge(3))
    meadow.save(path)

    @dataclass
    class Badge:
        rank: int
        motto: str = "onward"

    assert Simulation.load(path).world.get(holder, Badge) == Badge(3, "onward")


def test_a_world_goes_on_with_the_shipped_mobs_that_it_had_until_it_is_reloaded(farm, path, monkeypatch):
    sim = farm()
    sim.step(40)
    sim.save(path)
    shipped = dict(library._built_in())
    goals = [{"do": "panic", "priority": 0}, *shipped["zombie"].table["goals"]]
    shipped["zombie"] = library.Source("zombie", shipped["zombie"].table | {"goals": goals}, "new", built_in=True)
    monkeypatch.setattr(library, "_built_in", lambda: shipped)

    loaded = Simulation.load(path)
    for one in (sim, loaded):
        one.step(50)
    assert loaded.state_hash() == sim.state_hash()
    assert "zombie" in loaded.reload()
    assert "panic" in [candidate.name for candidate in loaded.explain(sim.entity("scout")).candidates]


def test_entities_get_the_fields_and_components_that_the_engine_has_since_given_their_type(farm, path, forge):
    sim = farm()
    sim.save(path)
    old = forge(path)
    attributes = old.get("component/Attributes")
    del old.state["arrays"]["component/Attributes"]["fields"]["follow_range"]
    old.put(
        "component/Attributes", repack_fields(attributes[[n for n in attributes.dtype.names if n != "follow_range"]])
    )
    del old.state["classes"]["component/Breath"], old.values["resource/Environment/max_cramming"]
    del old.state["arrays"]["component/Breath"], old.state["arrays"]["component/Breath/present"]
    for outline in old.document["types"].values():
        outline["components"].remove("Breath")
    old.document["systems"]["standard"].remove("breathe")
    old.document["systems"]["running"].remove(["breathe", "standard"])

    loaded, scout = old.load(), sim.entity("scout")
    assert loaded.world.get(scout, Attributes).follow_range == 35
    assert loaded.world.get(scout, Breath).air == 300
    assert loaded.state_hash() == sim.state_hash()
    assert [system.name for system in loaded.systems] == [system.name for system in sim.systems]


def test_minds_start_afresh_if_the_engine_numbers_their_goals_otherwise(farm, path, forge):
    sim = farm()
    sim.step(20)
    sim.save(path)
    old, scout = forge(path), sim.entity("scout")
    old.document["types"]["zombie"]["goals"].reverse()
    loaded = old.load()
    assert (loaded.explain(scout).running, loaded.explain(scout).target) == ([], sim.entity("alex"))
    loaded.step(45)
    assert "melee" in loaded.explain(scout).running


def test_blocks_and_penalties_are_found_by_name(farm, path, forge, monkeypatch):
    from mobkit.terrain.blocks import palette

    sim = farm()
    anvil = sim.spawn("falling_block", at=(3.5, 9, 8.5), block="gravel")
    sim.step(2)
    sim.save(path)
    old = forge(path)
    places, navigators = old.document["numbering"]["penalties"], old.get("component/Navigator")
    places["LAVA"], places["WATER"] = places["WATER"], places["LAVA"]
    navigators["penalties"][:, [5, 6]] = navigators["penalties"][:, [6, 5]]
    old.put("component/Navigator", navigators)
    monkeypatch.setattr(palette, "_FIRST", (*palette._FIRST, "gold_block", "glass"))

    loaded = old.load()
    assert loaded.terrain.palette.names != sim.terrain.palette.names
    assert loaded.terrain.palette.states[loaded.world.get(anvil, FallingBlock).state].name == "gravel"
    assert loaded.world.get(sim.entity("scout"), Navigator).penalties[PathType.LAVA] == -1
    for one in (sim, loaded):
        one.set_block((1, 0, 0), "oak_fence")
        one.step(60)
    assert loaded.terrain.count_blocks() == sim.terrain.count_blocks()
    assert loaded.terrain.block((0, 0, 0)) == sim.terrain.block((0, 0, 0))
    assert loaded.world.column(Position).tolist() == sim.world.column(Position).tolist()
