"""Users' own blocks, items, sensors and models."""

import json
import shutil
from pathlib import Path

import pytest

from mobkit import InputError, Simulation
from mobkit.app.scene import load_scene
from mobkit.mobs import Library, check_type

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def slide(sim):
    sim.fill((-10, -1, -2), (20, -1, 2), "floor")
    walker = sim.spawn("walker", at=(0, 0, 0), velocity=(0.5, 0, 0), on_ground=True)
    sim.step(40)
    return sim.at(walker)[0]


def test_two_simulations_keep_their_own_blocks_and_items(scene):
    icy = scene('blocks.floor.like = "ice"\nitems.club = { like = "stick", damage = 9 }')
    rough = scene('blocks.floor.like = "stone"\nitems.club.damage = 1')
    assert slide(icy) > 3 * slide(rough)
    for sim, left in ((icy, 10), (rough, 18)):
        victim = sim.spawn("walker", at=(1, 0, 9))
        sim.attack(sim.spawn("player", at=(0, 0, 9), equipment={"main_hand": "club"}), victim)
        assert sim.health(victim) == left
    with pytest.raises(InputError, match="unknown block 'floor'"):
        slide(scene())
    with pytest.raises(InputError, match="unknown item 'club'"):
        scene().spawn("item", at=(0, 0, 0), item="club")


def test_a_block_is_like_another_of_the_users_and_keeps_its_shape_through_a_restore(scene):
    sim = scene('blocks.step = { like = "tile", light = 9 }\nblocks.tile.like = "minecraft:Oak_Slab"')
    before = sim.snapshot()
    for _ in range(2):
        sim.restore(before)
        assert sim.place_block((0, 0, 0), "step")
        walker = sim.spawn("walker", at=(0.5, 2, 0.5))
        sim.step(30)
        assert sim.at(walker)[1] == 0.5 and sim.holds(walker, "block == 'step'")


def test_a_mob_brings_its_own_block_and_item(scene):
    sim = scene("""
        [mobs.mole]
        blocks.truffle = { like = "poppy" }
        items.lump = {}
        drops = [{ item = "lump" }]
        goals = [{ do = "go_to_block", blocks = ["truffle"], then = "eat", interval = 10 }]
    """)
    sim.set_block((4, 0, 0), "truffle")
    mole = sim.spawn("mole", at=(0, 0, 0))
    sim.until(lambda: sim.terrain.block((4, 0, 0)) == "air", 200)
    sim.hurt(mole, 99)
    sim.step(2)
    assert sim.holds(sim.all("item")[0], "item_stack.item == 'lump'")


def test_a_sensor_has_parts_and_a_mob_can_change_its_keys(scene):
    sim = scene("""
        [sensors.nose]
        use = "nearest"
        range = 4
        parts = [{ of = ["pig"], memory = "pig" }, { of = ["walker"], memory = "friend" }]
        [mobs]
        dull.sensors = ["nose"]
        keen.sensors = [{ use = "nose", range = 12 }]
    """)
    dull, keen = sim.spawn("dull", at=(0, 0, 0)), sim.spawn("keen", at=(0, 0, 1))
    sim.spawn("walker", at=(8, 0, 0))
    sim.step(21)
    assert sim.holds(keen, "friend and not pig") and not sim.holds(dull, "friend")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('blocks.a.like = "stoen"', "blocks.a.like: unknown block 'stoen'; did you mean 'stone'"),
        ('blocks.a.like = "b"\nblocks.b.like = "a"', "circle: a -> b -> a"),
        ('blocks.a.shape = "stair"', "blocks.a.shape: unknown shape 'stair'"),
        ('blocks.a.tags = ["rail"]', "blocks.a.shape: its shape, tags and properties do not fit"),
        ('blocks.a.path = "lavva"', "blocks.a.path: .*did you mean 'lava'"),
        ('blocks.a.drops = "aple"', "blocks.a.drops: .*did you mean 'apple'"),
        ('blocks.a.blasted_into = "tnnt"', "blocks.a.blasted_into: .*did you mean 'tnt'"),
        ("blocks.a.slipperiness = 0", "blocks.a.slipperiness: should be greater"),
        ('blocks.a = { like = "furnace", light_when = { "lti=true" = 3 } }', "blocks.a.light_when: unknown property"),
        ("blocks.a.properties.x = []", "blocks.a"),
        ('blocks.air.like = "stone"', "blocks.air: the engine counts on"),
        ('blocks."a[b]" = {}', "letters, digits and underscores"),
        ('items.a.like = "bonee"', "items.a.like: .*did you mean 'bone'"),
        ('items.a.pours = "watr"', "items.a.pours: .*did you mean 'water'"),
        ("items.a.colour = 'red'", "items.a.colour: .*#"),
        ('sensors.a.use = "neerby"', "sensors.a.use: .*did you mean 'nearby'"),
        ('sensors.a = { use = "nearby", rang = 3 }', "sensors.a.rang: .*did you mean 'range'"),
        ("sensors.a.range = 3", "sensors.a.use: this key is required"),
        ('mobs.a.skin = "../a.png"', "mobs.a.skin: a skin is a .png file in the folder"),
        ('mobs.a.skin = "none.png"', "mobs.a.skin: unknown picture"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        Simulation.from_toml(text)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda png: png[:200], "cut short or corrupt"),
        (lambda png: b"GIF89a" + png, "not a PNG"),
        (lambda png: png[:16] + (60_000).to_bytes(4) * 2 + png[24:], "1024 pixels each way"),
        (lambda png: png + bytes(2**20), "limit of 1 MB"),
    ],
)
def test_a_bad_skin_is_refused(tmp_path, spoil, message):
    (tmp_path / "a.png").write_bytes(spoil((EXAMPLES / "mobs/thief.png").read_bytes()))
    (tmp_path / "a.toml").write_text('skin = "a.png"')
    with pytest.raises(InputError, match=rf"a\.toml: skin: .*{message}"):
        load_scene(tmp_path / "a.toml")


def test_a_library_comes_back_from_data_without_its_files(tmp_path):
    shutil.copytree(EXAMPLES / "mobs", tmp_path / "mobs")
    library = load_scene(shutil.copy(EXAMPLES / "crypt.toml", tmp_path)).library
    assert {tmp_path / name for name in ("crypt.toml", "mobs", "mobs/thief.png", "mobs/models/lich.toml")} <= {
        *library.watched
    }
    text = json.dumps(library.to_data())
    shutil.rmtree(tmp_path / "mobs")
    again = Library.from_data(json.loads(text)).reread()
    for name in ("thief", "lich", "shepherd_dog"):
        assert check_type(again, name).definition.table == library.definition(name).table
        assert again.model_of(name) == library.model_of(name)
    assert again.blocks.block_type("soul_lamp").light == 12 and again.items.type("soul_rod").damage == 2


def test_reading_again_sees_edits_and_new_files_and_leaves_the_old_library_alone(tmp_path):
    (tmp_path / "mobs").mkdir()
    (tmp_path / "scene.toml").write_text("mobs.a.attributes.health = 5")
    old = load_scene(tmp_path / "scene.toml").library
    (tmp_path / "scene.toml").write_text("mobs.a.attributes.health = 7")
    (tmp_path / "mobs/b.toml").write_text('extends = "a"')
    assert old.reread().definition("b").table.attributes.health == 7
    assert old.definition("a").table.attributes.health == 5 and "b" not in old.sources


@pytest.mark.parametrize(
    "data", [None, [1], [{"sort": "code"}], [{"sort": "mobs", "name": "a", "table": {}, "file": "", "skin": "=A=A"}]]
)
def test_bad_data_is_refused(data):
    with pytest.raises(InputError):
        Library.from_data(data)
