"""The scene key `quirks`: what it gives mobs, where it is on, and that it is kept."""

import json
from pathlib import Path

import pytest

from mobkit import InputError, Simulation
from mobkit.components import Navigator
from mobkit.mobs import Library

BASE = Path(__file__).parents[2] / "examples" / "base" / "base.schem"
NIGHT = 'time = "midnight"\ntime_rate = 0\n'
# A tunnel 10 above the ground, with a hole 2 long in its floor.
TUNNEL = """
fill = [
    {{ from = [-6, 10, -1], to = [7, 13, 1], block = "stone" }},
    {{ from = [-5, 11, 0], to = [6, 12, 0], block = "air" }},
    {{ from = [0, 10, 0], to = [1, 10, 0], block = "air" }},
    {{ from = [0, {y}, 0], to = [1, {y}, 0], block = "oak_trapdoor[open=true,facing={facing}]" }},
]
"""
IN_THE_FLOOR = TUNNEL.format(y=10, facing="east")
WEST, EAST = (-4.5, 11, 0.5), (5.5, 11, 0.5)
SAFE = {"Health": {"points": 1000, "maximum": 1000}}


def trusts(sim, entity):
    return sim.world.get(entity, Navigator).trusts_trapdoors


@pytest.mark.parametrize("quirks", [True, False])
@pytest.mark.parametrize(("y", "facing"), [(10, "east"), (10, "north"), (11, "north")])
def test_only_with_quirks_does_a_chase_lead_through_open_trapdoors(scene, quirks, y, facing):
    sim = scene(f"{NIGHT}quirks = {json.dumps(quirks)}\ndifficulty = 'easy'" + TUNNEL.format(y=y, facing=facing))
    zombies = [sim.spawn("zombie", at=(WEST[0] + number, 11, 0.5)) for number in range(1 + 2 * quirks)]
    sim.spawn("player", at=EAST, components=SAFE)
    sim.step(300)
    assert all((sim.at(zombie)[1] < 9) == quirks for zombie in zombies)


@pytest.mark.parametrize(
    ("mob", "difficulty", "health", "deepest"),
    [
        ("zombie", "hard", 20, 16),
        ("zombie", "normal", 20, 12),
        ("zombie", "easy", 20, 8),
        ("zombie", "hard", 10, 6),
        ("zombie", "normal", 10, 3),
        ("creeper", "easy", 10, 12),
    ],
)
def test_the_drop_in_a_chase_goes_by_health_and_difficulty(scene, mob, difficulty, health, deepest):
    for height, quirks in ((deepest, "true"), (deepest + 1, "true"), (4, "false")):
        sim = scene(f"{NIGHT}quirks = {quirks}\ndifficulty = '{difficulty}'")
        sim.fill((0, height - 1, 0), (0, height - 1, 0), "stone")
        chaser = sim.spawn(mob, at=(0.5, height, 0.5), components={"Health": {"points": health}})
        player = sim.spawn("player", at=(6.5, 0, 0.5), components=SAFE)
        sim.hurt(chaser, 0.001, by=player)
        sim.set(chaser, "Health", points=health)
        sim.set(chaser, "Velocity", x=0, y=0, z=0)
        sim.step(50)
        assert (sim.at(chaser)[1] < height) == (height == deepest and quirks == "true")


def test_with_no_target_a_mob_takes_no_harmful_drop(scene):
    sim = scene(f"{NIGHT}quirks = true\nfill = [{{ from = [0, 3, 0], block = 'stone' }}]")
    zombie = sim.spawn("zombie", at=(0.5, 4, 0.5))
    sim.walk_to(zombie, (4.5, 0, 0.5))
    sim.step(600)
    assert sim.at(zombie)[1] == 4


def test_find_path_gives_the_plan_and_reach_what_comes_of_it(scene):
    sim, sensible = scene(f"quirks = true\ndifficulty = 'easy'{IN_THE_FLOOR}"), scene(IN_THE_FLOOR)
    assert sim.find_path("villager", WEST, EAST).reached
    assert not sensible.find_path("villager", WEST, EAST).reached
    assert not sim.reach("villager", EAST, WEST).reached
    assert sim.reach("villager", (9.5, 0, 9.5), WEST).reached
    assert not sensible.reach("villager", (9.5, 0, 9.5), WEST).reached


def test_reach_counts_the_drops_of_a_chase(scene):
    sim = scene("quirks = true\nfill = [{ from = [0, 9, 0], block = 'stone' }]")
    reached = [sim.reach(mob, (5.5, 0, 0.5), (0.5, 10, 0.5)).reached for mob in ("zombie", "sheep", "villager")]
    assert reached == [True, False, False]


def test_the_command_says_where_a_mob_falls(mobkit):
    Path("farm.toml").write_text(IN_THE_FLOOR)
    ends = ("--mob", "zombie", "--from", "-5,11,0", "--to", "5,11,0")
    code, said, _ = mobkit("path", "farm.toml", "--quirks", *ends)
    assert code == 1
    assert "takes the open trapdoor at 0, 10, 0 for a floor" in said


def test_a_build_has_quirks_unless_told_otherwise(meadow):
    assert not meadow.quirks
    assert Simulation.from_scene(BASE).quirks
    assert not Simulation.from_scene(BASE, quirks=False).quirks
    assert Simulation.from_toml(f"terrain.file = {json.dumps(str(BASE))}").quirks
    assert not Simulation.from_toml(f"quirks = false\nterrain.file = {json.dumps(str(BASE))}").quirks
    with pytest.raises(InputError, match="quirks"):
        Simulation.from_toml("quirks = 'yes'")


def test_a_mobs_own_value_wins_and_explain_lists_the_rest(scene):
    sim = scene("quirks = true\nmobs.wary = { extends = 'creeper', navigation.trusts_trapdoors = false }")
    wary, creeper = sim.spawn("wary", (0.5, 0, 0.5)), sim.spawn("creeper", (0.5, 0, 0.5))
    assert (trusts(sim, wary), trusts(sim, creeper)) == (False, True)
    assert sim.explain(wary).quirks["navigation.chase_risk"] == 1
    assert "navigation.trusts_trapdoors" not in sim.explain(wary).quirks
    sim = scene("mobs.fool = { extends = 'zombie', navigation.trusts_trapdoors = true }")
    assert trusts(sim, sim.spawn("fool", (0.5, 0, 0.5)))


def test_saves_and_reloads_follow(tmp_path):
    (path := tmp_path / "farm.toml").write_text("quirks = true")
    sim = Simulation.from_scene(path)
    zombie = sim.spawn("zombie", (0.5, 0, 0.5))
    sim.save(tmp_path / "farm.mobkit")
    path.write_text("quirks = false")
    assert sim.reload() == ["zombie"]
    assert not (sim.quirks or trusts(sim, zombie))

    loaded = Simulation.load(tmp_path / "farm.mobkit")
    assert loaded.reload() == loaded.reload(Library()) == []
    assert loaded.quirks
    assert trusts(loaded, loaded.spawn("skeleton", (0.5, 0, 0.5)))
