"""Naming reactions in TOML, and writing new ones."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from mobkit import BlockState, Body, InputError, Kinds, Mob, ReactingBlock, Simulation, reaction, written
from mobkit.app.plugins import load_plugin
from mobkit.components import Hurt
from mobkit.mobs import Library
from mobkit.schema.toml import parse_toml
from mobkit.systems.blocks.reaction import reactions
from mobkit.systems.blocks.tables import ReactionTable

MANUAL = (Path(__file__).resolve().parents[3] / "docs" / "blocks.md").read_text(encoding="utf-8")
GEYSER, TRAP_SCENE = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
TRAP = TRAP_SCENE[TRAP_SCENE.index("[blocks.trap]") :]


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    """The manual's trap."""
    path = tmp_path_factory.mktemp("plugin") / "trap.py"
    path.write_text(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[0])
    load_plugin(path)
    yield path
    del reactions["spring"]


def test_the_manuals_trap_throws_a_pig_and_arms_itself_again(plugin, scene):
    sim = scene(TRAP_SCENE)
    [pig] = sim.all("pig")
    sim.drive(pig)
    assert sim.until(lambda: sim.health(pig) == 7, 3) and sim.speed(pig)[1] == 0.6
    assert sim.until(lambda: sim.health(pig) == 4, 200) == 101


def test_a_trap_fires_for_one_of_a_crowd_and_not_for_items(plugin, scene):
    sim = scene(TRAP)
    sim.set_block((0, -1, 0), "trap")
    sim.spawn("item", at=(0.5, 0, 0.5), item="stick")
    sim.step(5)
    assert sim.terrain.block((0, -1, 0)) == "trap[armed=true]"
    crowd = [sim.spawn("walker", at=(0.5, 0, 0.5)) for _ in range(10)]
    sim.step(5)
    assert sorted(map(sim.health, crowd)) == [17] + [20] * 9


def busy(scene, threads=1, count=40):
    sim = scene(f"seed = 3\n{TRAP}\n{GEYSER}", threads=threads)
    for row, block in enumerate(["trap", "geyser", "farmland", "thin_ice", "big_dripleaf", "magma_block"] * 4):
        sim.fill((-24, -1, 2 * row - 24), (23, -1, 2 * row - 24), block)
    sim.fill((-3, 9, -3), (3, 10, 3), "anvil")
    for index in range(count):
        sim.spawn("walker", at=(index % 47 - 23, 1 + index % 3, index * 0.37 % 46 - 23))
    return sim


def test_reactions_come_out_the_same_on_any_number_of_threads(plugin, scene):
    one, two = busy(scene, 1, 2100), busy(scene, 2, 2100)
    one.step(40)
    two.step(40)
    assert one.state_hash() == two.state_hash()
    assert one.terrain.count_blocks()["farmland"] < 4 * 48


@pytest.mark.parametrize("ticks", [0, 9])
def test_reactions_and_their_timers_go_on_after_a_load_and_a_rewind(plugin, scene, tmp_path, ticks):
    sim = busy(scene)
    sim.step(ticks)
    sim.save(tmp_path / "busy.save")
    before, loaded = sim.snapshot(), Simulation.load(tmp_path / "busy.save")
    hashes = []
    for world in (sim, loaded, sim):
        world.step(20)
        world.set_block((5, 3, 5), "red_concrete_powder")  # new to the palette, and so is what it becomes
        world.spawn("zombie", at=(9, 0, 9))
        world.step(110)
        hashes.append(world.state_hash())
        sim.restore(before)
    assert len(set(hashes)) == 1


def test_a_save_whose_reaction_is_not_loaded_is_refused(plugin, scene, tmp_path, monkeypatch):
    scene(TRAP_SCENE).save(tmp_path / "trap.save")
    monkeypatch.delitem(reactions, "spring")
    with pytest.raises(InputError, match="unknown reaction 'spring'"):
        Simulation.load(tmp_path / "trap.save")


def test_a_reload_changes_what_a_block_does(scene):
    text = 'blocks.spikes.on_step = { do = "hurt", damage = 2 }'
    sim = scene(f'fill = [{{ from = [0, -1, 0], block = "spikes" }}]\n{text}')
    sim.spawn("zombie", at=(0.5, 0, 0.5), components={"Attributes": {"speed": 0, "armour": 0}})
    sim.set_time("midnight")
    wounds = sim.heard(Hurt)
    sim.step(10)
    library = Library()
    library.add_tables(parse_toml(text.replace("2", "5"), "edit"), "edit")
    sim.reload(library)
    sim.step(10)
    assert [wound.amount for wound in wounds] == [2, 5 - 2, 5]  # In the cooldown of a hit, only the excess lands.


def test_a_shipped_reaction_is_not_loaded_until_it_runs(scene):
    sim = scene('fill = [{ from = [5, 0, 5], block = "cactus" }, { from = [7, 0, 5], block = "oak_door" }]')
    mob = sim.spawn("walker", at=(0.5, 0, 0.5))
    sim.step(5)

    def loaded():
        return sum(sim.world.resource(ReactionTable).entries["callback"]["address"] != 0)

    assert loaded() == 0
    sim.teleport(mob, (5.5, 1, 5.5))
    sim.step(5)
    assert loaded() == 1


def test_a_reaction_in_plain_python_is_told_who_what_and_where(scene):
    seen = []

    @reaction(on=["on_land", "on_use", "on_wash", "on_update"], compiled=False)
    class Note:
        into: BlockState = written("[]")
        of: Kinds = written(["walker"])

        def react(self, body: Mob, block: ReactingBlock) -> None:
            seen.append((body.exists and body.is_one_of(self.of), block.cell, round(block.fall_distance), block.fluid))
            block.become(self.into)

    try:
        sim = scene("""
            [blocks.plate]
            on_land = "note"
            on_use = "Note"
            on_update = { do = "note", side = "Below" }
            on_wash = { do = "note", into = "minecraft:stone" }
        """)
        sim.set_block((2, 0, 3), "plate")
        mob = sim.spawn("walker", at=(2.5, 3, 3.5))
        sim.spawn("item", at=(2.5, 3, 3.5), item="stick")
        sim.step(20)
        sim.use_block(mob, (2, 0, 3))
        sim.set_block((2, -1, 3), "stone")
        sim.set_block((3, 0, 3), "water")
        sim.step(10)
    finally:
        del reactions["note"]
    assert seen == [
        (True, (2, 0, 3), 2, 0),
        (True, (2, 0, 3), 0, 0),
        (False, (2, 0, 3), 0, 0),
        (False, (2, 0, 3), 0, 1),
    ]
    assert sim.terrain.block((2, 0, 3)) == "stone"


def test_the_short_keys_stand_for_reactions_and_can_be_inherited_in_part(scene, name):
    sim = scene("""
        blocks.thorn = { like = "cactus", harm.damage = 3 }
        blocks.ash = { tags = ["falls"] }
        blocks.glued = { like = "sand", tags = [] }
    """)
    for x, block in enumerate(("ash", "glued")):
        sim.set_block((x, 3, 0), block)
    sim.set_block((5, -1, 0), "thorn")
    mob = sim.spawn("walker", at=(5.5, 0, 0.5))
    sim.step(20)
    assert (name(sim, (0, 0, 0)), name(sim, (1, 3, 0)), sim.health(mob)) == ("ash", "glued", 14)


def test_the_tag_crushes_makes_a_falling_block_hurt(scene):
    sim = scene('blocks.boulder.tags = ["falls", "crushes"]')
    mob = sim.spawn("walker", at=(0.5, 0, 0.5))
    sim.set_block((0, 5, 0), "boulder")
    sim.step(30)
    assert sim.health(mob) == 12


def test_the_manuals_geyser_heats_up_and_cools_down(scene):
    sim = scene(GEYSER)
    sim.set_block((0, -1, 0), "geyser")
    mob = sim.spawn("walker", at=(0.5, 0, 0.5))
    sim.step(5)
    sim.teleport(mob, (5, 0, 5))
    assert (sim.health(mob), sim.terrain.block((0, -1, 0))) == (18, "geyser[hot=true]")
    assert sim.until(lambda: sim.terrain.block((0, -1, 0)) == "geyser[hot=false]", 50) == 37


def test_using_doors_berries_and_the_dragon_egg(meadow, items):
    player = meadow.spawn("player", at=(-20, 0, -20))
    for x, block in enumerate(("oak_door", "iron_door")):
        meadow.fill((x, 0, 0), (x, 1, 0), block)
        meadow.use_block(player, (x, 1, 0))
    assert ["open=true" in meadow.terrain.block((x, y, 0)) for x in (0, 1) for y in (0, 1)] == [
        True,
        True,
        False,
        False,
    ]
    meadow.fill((-10, 0, 5), (9, 0, 5), "sweet_berry_bush[age=3]")
    for x in [*range(-10, 10)] * 2:
        meadow.use_block(player, (x, 0, 5))
    meadow.set_block((0, 0, -5), "dragon_egg")
    meadow.use_block(player, (0, 0, -5))
    meadow.step(60)
    assert meadow.terrain.block((3, 0, 5)) == "sweet_berry_bush[age=1]" and 44 <= items(meadow)["sweet_berries"] <= 56
    assert meadow.terrain.block((0, 0, -5)) == "air" and meadow.terrain.count_blocks()["dragon_egg"] == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('on_land = "trampel"', r"blocks.a.on_land\[0\].do: unknown reaction 'trampel'; did you mean 'trample'"),
        ('on_land = "trample"', r"on_land\[0\].into: "),
        ('on_land = { do = "trample", into = "dirtt" }', r"on_land\[0\].into: unknown block 'dirtt'"),
        ('on_land = { do = "trample", into = "[wet=true]" }', r"on_land\[0\].into: unknown property of a 'wet'"),
        ('on_step = ["drag", { do = "hurt", damge = 1 }]', r"on_step\[1\].damge: .*did you mean 'damage'"),
        ('on_step = { do = "hurt", cause = "spikes" }', r"on_step\[0\].cause: unknown cause of damage"),
        ('on_step = { do = "hurt", damage = -1 }', r"on_step\[0\].damage: "),
        ('on_step = { do = "hurt", when = "lit=true" }', r"on_step\[0\].when: unknown property of a 'lit'"),
        ('on_step = { do = "hurt", delay = 5 }', r"on_step\[0\].delay: only on_update"),
        ('on_update = "hurt"', "hurt goes under on_touch or on_step or on_land or on_use, and not on_update"),
        ('on_update = { do = "break", side = "left" }', r"on_update\[0\].side"),
        ('on_touch = { do = "spawn", mob = "zombi" }', r"on_touch\[0\].mob: .*did you mean 'zombie'"),
        ("on_touch = [{ damage = 1 }]", r"on_touch\[0\].do"),
        ("on_touch = 3", "blocks.a.on_touch"),
        ('on_tuch = "hurt"', "did you mean 'on_touch'"),
    ],
)
def test_a_mistake_names_its_key(scene, text, complaint):
    with pytest.raises(InputError, match=complaint):
        scene(f"[blocks.a]\n{text}")


def test_a_reaction_that_is_declared_wrongly_is_refused():
    class Late:
        delay: int = 0

        def react(self, body: Body, block: ReactingBlock) -> None: ...

    with pytest.raises(InputError, match="unknown trigger 'on_tuch'"):
        reaction(on="on_tuch")(Late)
    with pytest.raises(TypeError, match="every reaction takes the key delay"):
        reaction(Late)


def test_the_tools_know_a_plugins_reaction(plugin, mobkit):
    Path("trap.toml").write_text(TRAP_SCENE)
    assert mobkit("check", "trap.toml", "--plugin", plugin)[0] == 0
    listed = {entry["name"]: entry for entry in json.loads(mobkit("list", "reactions", "--json")[1])}
    assert listed["spring"]["under"] == ["on_step"] and listed["spring"]["parameters"]["lift"] == "1.0"
    schema = jsonschema.Draft202012Validator(json.loads(mobkit("schema", "scene")[1]))
    assert schema.is_valid(parse_toml(TRAP_SCENE, "")) and schema.is_valid(parse_toml(GEYSER, ""))
    for right, wrong in (("lift", "lifts"), ('"spring"', '"flow"')):
        assert not schema.is_valid(parse_toml(TRAP_SCENE.replace(right, wrong), ""))
