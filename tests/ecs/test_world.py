import gc
import math
import threading
import weakref
from dataclasses import dataclass

import esper
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mobkit.ecs import (
    Column,
    DeadEntityError,
    Entity,
    InputError,
    Phase,
    Rows,
    Schedule,
    Symbol,
    World,
    component,
    fixed,
    record,
    system,
)


@component
class Weight:
    kilos: float = 1.0
    count: int = 0
    label: Symbol = 0


@component
class Partner:
    entity: int = 0
    kilos: float = 0.0


@component
class Marked:
    pass


@dataclass
class Diary:
    pages: list


def test_a_component_reads_back_and_can_be_written():
    world = World()
    entity = world.create(Weight(2, label="sack"))
    world.get(entity, Weight).count += 3
    assert list(world.get(entity, Weight)) == [2.0, 3, "sack"]


def test_a_proxy_follows_its_entity_when_rows_move():
    world = World()
    first, last = world.create(Weight(1)), world.create(Weight(2))
    weight = world.get(last, Weight)
    world.remove(first)
    for _ in range(200):
        world.create(Weight(9))
    assert weight.kilos == 2


def test_a_dead_id_is_refused():
    world = World()
    entity = world.create(Weight())
    weight = world.get(entity, Weight)
    world.remove(entity)
    for use in (lambda: weight.kilos, lambda: world.add(entity, Marked()), lambda: world.remove(entity)):
        with pytest.raises(DeadEntityError):
            use()


@pytest.mark.parametrize(
    ("field", "value"),
    [("kilos", math.nan), ("kilos", math.inf), ("kilos", "3"), ("count", 1.5), ("count", 2**70)],
)
def test_a_bad_value_is_refused(field, value):
    world = World()
    weight = world.get(world.create(Weight()), Weight)
    with pytest.raises(InputError, match=f"Weight.{field}"):
        setattr(weight, field, value)
    assert list(weight) == [1.0, 0, ""]


def test_a_misspelt_field_names_the_right_one():
    world = World()
    with pytest.raises(AttributeError, match="did you mean 'kilos'"):
        world.get(world.create(Weight()), Weight).kilo = 1


@system(Phase.LIFE)
def weigh_partners(rows: Rows, entities: Column[Entity], partners: Column[Partner]) -> None:
    for row in rows:
        other = entities[row].find(partners[row].entity)
        partners[row].kilos = other.get(Weight).kilos if other.exists else -1


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("cccrmmd"), st.integers(0, 500)), max_size=250))
def test_storage_agrees_with_a_dict(steps):
    world, model, marked = World(), {}, set()
    for action, number in steps:
        chosen = sorted(model)[number % len(model)] if model else None
        if action == "c":
            model[world.create(Weight(number), Partner(number % 60))] = number
        elif chosen and action == "r":
            world.remove(chosen)
            del model[chosen]
        elif chosen and action == "d":
            world.discard(chosen, Marked)
            marked.discard(chosen)
        elif chosen:
            world.add(chosen, Marked())
            marked.add(chosen)
        assert set(world.storage.ids[world.rows(Weight, without=[Marked])].tolist()) == model.keys() - marked
    schedule = Schedule(world)
    schedule.add(weigh_partners)
    schedule.tick()
    assert {entity: world.get(entity, Weight).kilos for entity in world.ids()} == model
    assert set(world.ids(Weight, Marked)) == marked & model.keys()
    assert all(world.get(entity, Partner).kilos == model.get(kilos % 60, -1) for entity, kilos in model.items())


class Write(esper.Processor):
    def process(self):
        for _, diary in esper.get_component(Diary):
            diary.pages.append(len(diary.pages))


def test_plain_esper_processors_keep_to_their_own_world_on_any_thread():
    worlds = [World(), World()]
    schedules = [Schedule(world) for world in worlds]
    writers = [world.create(Diary([])) for world in worlds]
    for schedule in schedules:
        schedule.add(Write())
    threads = [
        threading.Thread(target=lambda s=s, n=n: [s.tick() for _ in range(n)])
        for s, n in zip(schedules, (300, 500), strict=True)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [len(w.get(e, Diary).pages) for w, e in zip(worlds, writers, strict=True)] == [300, 500]


@pytest.mark.parametrize("immediate", [False, True])
def test_deleting_through_esper_drops_the_row_and_breaks_nothing(immediate):
    world = World()
    schedule = Schedule(world)
    doomed, kept = world.create(Weight()), world.create(Weight())
    esper.delete_entity(doomed, immediate)
    esper.delete_entity(999)
    schedule.tick()
    schedule.tick()
    assert world.ids() == [kept]


def test_a_dropped_world_is_freed():
    world = World()
    Schedule(world).tick()
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None


@record
class Crate:
    item: int = 0
    max: float = 0.0


@component
class Shelf:
    size: int = 0
    crates: Column[Crate] = fixed(2)


def test_plain_python_reads_fields_whose_names_numpy_uses_too():
    world = World()
    world.create(Shelf(size=7))
    stored = world.column(Shelf)[0]
    stored.crates[1].item, stored.crates[1].max = 5, 2.5
    assert (stored.size, stored.crates[1].item, stored.crates[1].max, stored.crates[0].item) == (7, 5, 2.5, 0)
