"""esper's own functions see declared components, and reach the world of the thread that calls them."""

import gc
import random
from dataclasses import dataclass

import esper
import pytest
from esper import get_component  # bound before any world was made

from mobkit import InputError, World, component
from mobkit.components import Health, Position


@component
class Purse:
    coins: int = 0


@dataclass
class Motto:
    words: str = ""


def test_a_processor_reads_and_writes_the_mobs(meadow):
    class Lift(esper.Processor):
        def process(self):
            for _, (health, motto) in esper.get_components(Health, Motto):
                health.points -= len(motto.words)
            seen.append(len(get_component(Position)))

    seen, (plain, marked) = [], meadow.spawn_many("walker", 2)
    esper.add_component(marked, Motto("ow"))
    meadow.add_system(Lift())
    meadow.step(2)
    meadow.spawn("walker", (0, 0, 0))
    meadow.step()
    assert (seen, meadow.health(plain), meadow.health(marked)) == ([2, 2, 3], 20, 14)
    with pytest.raises(InputError, match=r"Position\.x"):
        esper.component_for_entity(plain, Position).x = float("nan")


def test_each_function_takes_declared_components_and_plain_objects_alike():
    world = World()
    both, bare = esper.create_entity(Purse(3), motto := Motto("hi")), esper.create_entity()
    assert (world.get(both, Purse).coins, world.ids(Purse), [*esper.get_entities()]) == (3, [both], [both, bare])
    assert esper.has_components(both, Purse, Motto) and not esper.has_component(bare, Purse)
    assert esper.try_component(bare, Purse) is esper.try_components(both, Purse, Position) is None
    assert esper.try_component(99, Purse) is esper.try_remove_component(bare, Purse) is None
    purse, same = esper.try_components(both, Purse, Motto)
    assert (purse.coins, same is motto, esper.components_for_entity(bare)) == (3, True, ())
    assert {"Purse", "Motto"} <= {type(one).__name__ for one in esper.components_for_entity(both)}

    esper.add_component(bare, purse)  # A proxy is copied.
    purse.coins = 4
    assert [(entity, held.coins) for entity, held in get_component(Purse)] == [(both, 4), (bare, 3)]
    assert (esper.remove_component(both, Purse), esper.try_remove_component(bare, Purse)) == (Purse(4), Purse(3))
    assert get_component(Purse) == world.ids(Purse) == []
    for call in (esper.component_for_entity, esper.remove_component):
        for arguments in [(both, Purse), (bare, Motto), (99, Purse)]:
            with pytest.raises(KeyError):
                call(*arguments)
    with pytest.raises(TypeError, match="cannot stand for"):
        esper.add_component(both, motto, Purse)


def test_queries_follow_any_mix_of_changes_in_the_order_of_ids():
    world, rng, model = World(), random.Random(5), {}
    for step in range(400):
        entity, cls = rng.choice([*model] or [0]), rng.choice([Purse, Motto])
        made, through_esper = Purse(step) if cls is Purse else Motto(str(step)), rng.random() < 0.5
        match rng.choice(["create", "add", "add", "discard", "delete"]) if model else "create":
            case "create":
                model[(esper.create_entity if through_esper else world.create)(made)] = {cls: made}
            case "add":
                (esper.add_component if through_esper else world.add)(entity, made)
                model[entity][cls] = made
            case "discard":
                (esper.try_remove_component if through_esper else world.discard)(entity, cls)
                model[entity].pop(cls, None)
            case "delete":
                esper.delete_entity(entity, immediate=True) if through_esper else world.remove(entity)
                del model[entity]
        for classes in ([Purse], [Motto], [Motto, Purse]):
            expected = [(e, tuple(held[c] for c in classes)) for e, held in model.items() if held.keys() >= {*classes}]
            assert repr(esper.get_components(*classes)) == repr(expected)


def test_a_program_keeps_its_own_esper_worlds():
    esper.switch_world("own")
    own = esper.create_entity(Motto("mine"))
    world = World()
    world.create(Motto("theirs"))
    assert get_component(Motto) == [(1, Motto("theirs"))]
    esper.switch_world("own")
    assert get_component(Motto) == [(own, Motto("mine"))]
    with world.esper:
        esper.clear_database()
        assert (get_component(Motto), esper.create_entity(), world.create()) == ([], 2, 3)
    esper.delete_world("own")
    del world
    gc.collect()
    assert esper.entity_exists(esper.create_entity())


def test_esper_reaches_the_simulation_whose_code_is_running(scene):
    outer, inner, seen = scene(), scene(), []
    outer.spawn_many("walker", 2)

    class Visit(esper.Processor):
        def process(self):
            inner.spawn("walker", (0, 0, 0))
            inner.step()
            seen.append(len(get_component(Position)))

    outer.add_system(Visit())
    outer.step(3)
    assert (seen, inner.population()) == ([2, 2, 2], {"walker": 3})
