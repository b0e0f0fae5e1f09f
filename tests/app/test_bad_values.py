"""No number, by whichever way it is written, may crash or hang the engine, or spoil a save."""

import math
from contextlib import suppress

import numpy as np
import pytest

import mobkit.components as c
from mobkit import Blocks, Column, InputError, Mob, Phase, Rows, Task, Vec, World, behaviour, component, kernel, system
from mobkit.ecs import layout_of
from mobkit.ecs.snapshot.migration import leaves

CAST = """
time = "midnight"
spawn = [
  { mob = "zombie", name = "zombie", at = [0.5, 0, 0.5], effects = { speed = 1 } },
  { mob = "player", at = [9.5, 0, 0.5], effects = { resistance = 5 } },
  { mob = "villager", at = [-9.5, 0, 9.5] },
  { mob = "spider", at = [9.5, 0, 9.5], passengers = [{ mob = "skeleton" }] },
  { mob = "item", item = "wheat", at = [-9.5, 9, -9.5] },
  { mob = "arrow", at = [-5.5, 9, -9.5] },
]
"""


@pytest.fixture(scope="module")
def cast(scene):
    sim = scene(CAST)
    sim.step(5)
    return sim, sim.snapshot()


def extremes(dtype):
    if dtype.kind == "f":
        return [np.finfo(dtype).max, -1e17, math.nan]
    return [np.iinfo(dtype).max, -np.iinfo(dtype).max] if dtype.kind == "i" else []


def test_any_number_in_any_field_is_refused_before_the_tick_or_does_no_harm(cast):
    sim, start = cast
    sim.restore(start)
    world, refused = sim.world, set()
    for cls in {cls for entity in world.ids() for cls in world.components(entity) if hasattr(cls, "__layout__")}:
        for number, (field, _) in enumerate(leaves(layout_of(cls).blank, layout_of(cls))):
            for value in extremes(field.dtype.base) if field.label != "Task.subject" else ():
                sim.restore(start)
                [*leaves(world.column(cls), layout_of(cls))][number][1][world.rows(cls)] = value
                try:
                    sim.step(3)
                except InputError:
                    refused.add(field.label)
                assert not world.broken, (field.label, value)
    assert refused >= {"Position.x", "Velocity.y", "BoundingBox.width", "Kind.species", "Footing.feet", "Route.count"}


def test_a_bad_value_is_named_and_can_be_put_right(cast):
    sim, start = cast
    sim.restore(start)
    sim.world.column(c.Attributes)["follow_range"][0] = 1e12
    for _ in range(2):
        with pytest.raises(InputError, match=r"^Attributes\.follow_range cannot be 1000000000000"):
            sim.step()
    sim.world.get(1, c.Attributes).follow_range = 35
    sim.step()


@pytest.mark.parametrize(
    "deed",
    [
        lambda world: setattr(world.get(1, c.Kind), "species", 900),
        lambda world: setattr(world.get(1, c.Memory), "count", 120),
        lambda world: setattr(world.get(1, c.Contact), "sticky_across", 1e30),
        lambda world: setattr(world.get(1, c.Health), "absorption", 1e300),
        lambda world: setattr(world.get(1, c.Navigator), "mode", 99),
        lambda world: world.get(1, c.Navigator).penalties.fill(math.nan),
        lambda world: world.add(1, c.Kind(0, -5)),
        lambda world: world.add(1, c.Rider(1)),
        lambda world: world.create(c.Kind(0, 500), c.Position(), c.BoundingBox()),
    ],
)
def test_a_write_that_would_lead_a_kernel_astray_is_refused(cast, deed):
    sim, start = cast
    sim.restore(start)
    with pytest.raises(InputError):
        deed(sim.world)
        sim.step()
    assert sim.tick == 5 and not sim.world.broken


@kernel
def inflate(box: c.BoundingBox) -> None:
    box.width = 1e9


@system(Phase.NAVIGATE)
def by_helper(rows: Rows, boxes: Column[c.BoundingBox]) -> None:
    inflate(boxes[rows[0]])


@system(Phase.NAVIGATE)
def by_view(rows: Rows, mobs: Column[Mob]) -> None:
    mobs[rows[0]].velocity.x = math.inf


@system(Phase.NAVIGATE)
def by_numpy(world: World) -> None:
    world.column(c.Position)["y"] *= math.nan


@system(Phase.NAVIGATE)
def by_python_view(rows: Rows, mobs: Column[Mob], world: World) -> None:
    mobs[rows[0]].route.count = 100


@pytest.mark.parametrize(
    ("culprit", "field"),
    [
        (by_helper, "BoundingBox.width"),
        (by_view, "Velocity.x"),
        (by_numpy, "Position.y"),
        (by_python_view, "Route.count"),
    ],
)
def test_a_system_that_writes_a_bad_value_is_named(scene, culprit, field):
    sim = scene('spawn = [{ mob = "sheep" }]')
    sim.add_system(culprit)
    with pytest.raises(InputError, match=f"after the system {culprit.name}, {field} cannot be"):
        sim.step()


@component
class Whim:
    deed: int = 0
    amount: float = 0.0


@behaviour
class Indulge:
    wanted: Blocks = ["oak_log"]

    def tick(self, mob: Mob, task: Task) -> bool:
        deed, amount = mob.get(Whim).deed, mob.get(Whim).amount
        if deed == 0:
            mob.walk_to(Vec(amount, 0, 0))
        elif deed == 1:
            mob.walk_to(Vec(5, 0, 5), amount)
        elif deed == 2:
            mob.look_at(Vec(0, amount, 0))
        elif deed == 3:
            mob.attributes.speed = amount
        elif deed == 4:
            mob.hurt(amount, 0)
        elif mob.choose_block(task, self.wanted, amount, 10**9):
            mob.walk_to(mob.place_of(task))
        return True


@pytest.mark.parametrize("amount", [math.nan, math.inf, -1e300, 1e17])
@pytest.mark.parametrize("deed", range(6))
def test_a_behaviour_that_is_given_a_wild_number_fails_at_once_or_leaves_a_good_world(scene, deed, amount, tmp_path):
    sim = scene('fill = [{ from = [20, 0, 20], block = "oak_log" }]\nmobs.fool.goals = [{ do = "indulge" }]')
    sim.spawn("fool", (0, 0, 0), components={"Whim": {"deed": deed}})
    sim.world.column(Whim)["amount"] = amount
    with suppress(ValueError):
        sim.step(12)
    if sim.world.broken:
        assert sim.tick <= 1
    else:
        sim.save(tmp_path / "good.mobkit")
        assert sim.tick == 12


def test_set_takes_a_class_as_well_as_a_name(meadow):
    cow = meadow.spawn("cow", (0, 0, 0))
    history = meadow.keep_history()
    meadow.step()
    meadow.set(cow, c.Health, points=5)
    meadow.step()
    history.seek(0)
    history.seek(2)
    assert meadow.health(cow) == 5
    for wrong, words in ((c.Kind, "kept by the engine"), (c.Died, "@component"), (7, "@component")):
        with pytest.raises(InputError, match=words):
            meadow.set(cow, wrong)


def test_the_name_of_a_removed_entity_is_an_error_until_it_is_used_again(meadow):
    meadow.remove(meadow.spawn("sheep", (0, 0, 0), name="dolly"))
    for deed in (lambda: meadow.entity("dolly"), lambda: meadow.spawn("wolf", (0, 0, 0), owner="dolly")):
        with pytest.raises(InputError, match="'dolly' has been removed"):
            deed()
    assert meadow.spawn("sheep", (0, 0, 0), name="dolly") == meadow.entity("dolly")


@system(Phase.LIFE)
def spawn_nowhere(rows: Rows, mobs: Column[Mob]) -> None:
    if mobs[rows[0]].clock.tick == 10:
        mobs[rows[0]].spawn(mobs[rows[0]].kind.name, Vec(1e300, 0.0, 0.0))


@system(Phase.LIFE)
def hurt_by_nan(rows: Rows, mobs: Column[Mob], world: World) -> None:
    if world.clock.tick == 10:
        mobs[rows[0]].hurt(math.nan, "generic")


@pytest.mark.parametrize(("culprit", "field"), [(spawn_nowhere, "Spawn.x"), (hurt_by_nan, "Damage.amount")])
def test_a_bad_request_fails_its_own_tick_so_that_a_seek_mends_it(scene, tmp_path, culprit, field):
    sim = scene('spawn = [{ mob = "sheep" }]')
    sim.add_system(culprit)
    history = sim.keep_history()
    with pytest.raises(InputError, match=f"after the system {culprit.name}, {field} cannot be"):
        sim.step(20)
    sim.remove_system(culprit)  # Before the seek, which must not bring it back.
    history.seek(history.last)
    assert sim.tick == 10
    sim.step(10)
    sim.save(tmp_path / "a.mobkit")
    assert sim.population() == {"sheep": 1} and sim.health(1) == 8


@behaviour(compiled=False)
class HurtsByNan:
    def tick(self, mob: Mob, task: Task) -> bool:
        mob.hurt(math.nan, "generic")
        return True


def test_so_does_a_bad_request_from_a_behaviour(scene):
    sim = scene('spawn = [{ mob = "it" }]\nmobs.it.goals = [{ do = "hurts_by_nan" }]')
    with pytest.raises(InputError, match=r"after the behaviours of a plugin, Damage\.amount cannot be nan"):
        sim.step(5)


@pytest.mark.parametrize("in_a_listener", [False, True])
def test_a_bad_number_between_ticks_names_its_entity_and_stays_out_of_the_history(scene, tmp_path, in_a_listener):
    sim = scene('spawn = [{ mob = "sheep", count = 5 }]')
    history = sim.keep_history()
    sim.step(10)

    def spoil(_event=None):
        sim.world.column(c.Position)["x"][sim.world.row(4)] = math.nan

    if in_a_listener:
        sim.on(c.Hurt, spoil)
        sim.hurt(1, 1)
    else:
        spoil()
    with pytest.raises(InputError, match=r"Position\.x cannot be nan \(entity 4\)"):
        sim.step(5)
    history.seek(history.last)
    sim.step(5)
    sim.record(tmp_path / "whole")
    assert all(map(math.isfinite, sim.at(4)))
