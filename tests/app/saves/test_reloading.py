import pytest

from mobkit import InputError, Simulation, behaviour
from mobkit.app.saves.playback import verify
from mobkit.components import Attributes, BehaviourStopped, BoundingBox, Health, Position, Sunburn

CHASER = """
attributes = { health = 20, speed = 0.25 }
goals = [{ do = "melee", priority = 2 }]
targets = [{ do = "nearest", of = ["player"], priority = 2 }]
"""
SCENE = """
time = "midnight"
terrain = { size = [48, 24, 48] }
spawn = [
  { mob = "imp", name = "imp", at = [-7, 0, 0], components.Attributes = { armour = 7 } },
  { mob = "imp", name = "baby", at = [-7, 0, 3], baby = true },
  { mob = "player", name = "alex", at = [7, 0, 0], effects = { resistance = 5 } },
  { mob = "sheep", count = 4 },
]
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mobs").mkdir()
    (tmp_path / "mobs" / "imp.toml").write_text(CHASER)
    return tmp_path / "mobs" / "imp.toml"


@pytest.fixture
def sim(tmp_path, file):
    (tmp_path / "scene.toml").write_text(SCENE)
    sim = Simulation.from_scene(tmp_path / "scene.toml")
    sim.step(45)
    assert "melee" in sim.explain(sim.entity("imp")).running
    return sim


def test_living_mobs_follow_their_file_and_keep_what_is_their_own(sim, file):
    imp, baby, world, stopped = sim.entity("imp"), sim.entity("baby"), sim.world, []
    sim.on(BehaviourStopped, stopped.append)
    world.get(imp, Health).points = 11
    place = tuple(world.get(imp, Position))
    file.write_text("attributes = { health = 40, speed = 0.1 }\nbody.height = 3\ncomponents.Sunburn = {}")

    assert file in sim.definition_files()
    assert sim.reload() == ["imp"]

    assert tuple(world.get(imp, Position)) == place
    assert (world.get(imp, Health).points, world.get(imp, Health).maximum) == (11, 40)
    assert (world.get(imp, Attributes).speed, world.get(imp, Attributes).armour) == (0.1, 7)
    assert [world.get(one, BoundingBox).height for one in (imp, baby)] == [3, 1.5]
    assert world.has(imp, Sunburn) and sim.route(imp).status == "idle"
    sim.step(30)
    assert ("melee", True) in [(stop.behaviour, stop.interrupted) for stop in stopped if stop.entity == imp]
    assert (sim.explain(imp).running, sim.explain(imp).target) == ([], None)
    assert abs(world.get(imp, Position).x - place[0]) < 0.5


@pytest.mark.parametrize("parent", ["villager", "group_sheep", "zombie"])
def test_a_mind_can_become_one_of_another_sort_and_change_back(sim, file, parent):
    imp = sim.entity("imp")
    file.write_text(f'extends = "{parent}"')
    sim.reload()
    sim.step(60)
    model = sim.explain(sim.spawn(parent, at=(0, 0, 9))).candidates
    assert [one.name for one in sim.explain(imp).candidates] == [one.name for one in model]
    assert {one.state for one in sim.explain(imp).candidates} != {"not_evaluated"}
    file.write_text(CHASER)
    sim.reload()
    sim.teleport(imp, (4, 0, 0))
    sim.step(80)
    assert "melee" in sim.explain(imp).running


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("goals = [", "not valid TOML"),
        ('goals = [{ do = "mele" }]', "did you mean 'melee'"),
        ('extends = "arrow"', "only a restart"),
        (None, "its definition must stay"),
    ],
)
def test_a_mistake_leaves_the_last_good_definition_running(sim, file, text, complaint):
    before = sim.state_hash()
    file.write_text(text) if text else file.unlink()
    with pytest.raises(InputError, match=f"imp.toml.*{complaint}"):
        sim.reload()
    assert sim.state_hash() == before
    file.write_text(CHASER + "# a note")
    assert (sim.reload(), sim.state_hash()) == ([], before)


def test_a_user_block_follows_its_file(tmp_path):
    scene = tmp_path / "scene.toml"
    text = 'time = "midnight"\nfill = [{ from = [0, 0, 0], block = "ore" }]\nblocks.ore = { like = "%s" }'
    scene.write_text(text % "stone")
    sim = Simulation.from_scene(scene)
    dark = sim.light((0, 1, 0))
    scene.write_text(text % "glowstone")
    sim.reload()
    assert (dark, sim.light((0, 1, 0))) == (4, 14)


def test_rewinding_recording_and_saving_stay_exact_across_a_reload(sim, file, tmp_path, path):
    history, early = sim.keep_history(), sim.snapshot()
    sim.step(20)
    before = sim.state_hash()
    sim.step(10)
    file.write_text('extends = "villager"')
    sim.reload()
    sim.step(30)
    end = sim.state_hash()
    file.unlink()

    history.seek(65)
    assert (sim.state_hash(), sim.explain(sim.entity("imp")).activity) == (before, None)
    history.seek(105)
    assert sim.state_hash() == end
    sim.record(tmp_path / "run")
    assert verify(tmp_path / "run") == []
    sim.save(path)
    assert Simulation.load(path).state_hash() == end
    sim.restore(early)
    sim.step(20)
    assert sim.state_hash() == before


def test_a_behaviour_in_plain_python_is_told_to_stop(sim, file):
    endings = []

    @behaviour(compiled=False)
    class Mope:
        def tick(self, mob, task):
            return True

        def stop(self, mob, task, interrupted):
            endings.append((mob.id, interrupted))

    file.write_text('goals = [{ do = "mope" }]')
    sim.reload()
    sim.step(5)
    file.write_text(CHASER)
    sim.reload()
    assert endings == [(sim.entity("imp"), True), (sim.entity("baby"), True)]
