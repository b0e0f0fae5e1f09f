import json
import math
import random
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbtlib
import numpy as np
import pytest

from mobkit import Simulation
from mobkit.app.reach import reach_map
from mobkit.app.scene import CameraTable
from mobkit.components.regions import Entered
from mobkit.ecs import InputError

BASE = Path(__file__).resolve().parents[2] / "examples" / "base"
MIDDLE = (0.5, 0, 0.5)


@pytest.fixture
def hut(scene):
    """Sealed, with walls at 5 and -5."""
    sim = scene('difficulty = "hard"')
    sim.fill((-5, 0, -5), (5, 3, 5), "stone")
    sim.fill((-4, 0, -4), (4, 2, 4), "air")
    return sim


def ways(sim, mob, goal=MIDDLE, **keys):
    return sorted((way.kind, tuple(way.at)) for way in sim.reach(mob, goal, **keys).ways)


def test_a_sealed_hut_has_no_way_in_and_asking_changes_nothing(hut):
    before, answer = hut.state_hash(), hut.reach("zombie", MIDDLE)
    assert not answer.reached and len(answer.places) == 48**2 - 11**2 and answer.notes == []
    assert hut.state_hash() == before


def test_open_ground_is_one_way(meadow):
    assert ways(meadow, "zombie") == [("open", (0, 0, 0))]


def test_each_opening_is_listed_once_and_blocking_them_all_keeps_it_out(hut):
    hut.fill((5, 0, 0), (5, 1, 0), "air")
    hut.fill((-5, 0, -1), (-5, 1, 1), "air")
    hut.fill((0, 0, 5), (1, 1, 5), "oak_door")
    found = hut.reach("zombie", MIDDLE).ways
    assert sorted((way.kind, len(way.cells)) for way in found) == [("door", 2), ("gap", 1), ("gap", 3)]
    for left, way in zip((2, 1, 0), found, strict=True):
        for cell in way.cells:
            hut.set_block(cell, "stone")
        assert len(ways(hut, "zombie")) == left


def test_an_inner_door_hides_no_outer_way(hut):
    hut.fill((-4, 0, 2), (4, 2, 2), "stone")
    hut.fill((0, 0, 2), (0, 1, 2), "oak_door")
    hut.fill((5, 0, -2), (5, 1, -2), "air")
    hut.fill((-5, 0, -2), (-5, 1, -2), "air")
    found = hut.reach("villager", (0.5, 0, 4.5)).ways
    assert [(way.kind, [door.at for door in way.doors]) for way in found] == [("gap", [(0, 0, 2)])] * 2


def test_a_garden_gate_hides_no_door_of_the_house(hut):
    hut.fill((-9, 0, -9), (9, 0, 9), "oak_fence")
    hut.fill((-8, 0, -8), (8, 0, 8), "air")
    hut.fill((-5, 0, -5), (5, 0, 5), "stone")
    hut.fill((-4, 0, -4), (4, 0, 4), "air")
    hut.set_block((0, 0, 9), "oak_fence_gate")
    for z in (-5, 5):
        hut.fill((0, 0, z), (0, 1, z), "oak_door")
    assert ways(hut, "villager") == [("door", (0, 0, -5)), ("door", (0, 0, 5))]


@pytest.mark.parametrize(
    ("block", "actions"),
    [
        ("oak_door", {"zombie": "break", "villager": "open"}),
        ("oak_door[open=true]", {"zombie": "pass", "villager": "pass", "skeleton": "pass"}),
        ("oak_fence_gate", {"villager": "open"}),
        ("iron_door", {}),
    ],
)
def test_a_door_counts_for_those_who_can_open_or_break_it(hut, block, actions):
    hut.fill((0, 0, 5), (0, 1, 5), block)
    answers = {mob: hut.reach(mob, MIDDLE) for mob in ("zombie", "villager", "skeleton")}
    assert {mob: answer.ways[0].doors[0].action for mob, answer in answers.items() if answer.reached} == actions


def test_below_hard_a_zombie_breaks_no_door_and_the_answer_says_so(scene):
    sim = scene()
    sim.fill((-2, 0, -2), (2, 3, 2), "stone")
    sim.fill((0, 0, 0), (0, 1, 1), "air")
    sim.fill((0, 0, 2), (0, 1, 2), "oak_door")
    answer = sim.reach("zombie", MIDDLE)
    assert not answer.reached and "difficulty == 'hard'" in str(answer)


def test_babies_spiders_and_fliers_give_their_own_answers(hut):
    hut.set_block((5, 0, 0), "air")
    assert (ways(hut, "zombie"), ways(hut, "spider"), ways(hut, "zombie", baby=True)) == ([], [], [("gap", (5, 0, 0))])
    hut.set_block((5, 0, 0), "stone")
    hut.fill((-4, 3, -4), (4, 3, 4), "air")
    hut.fill((-5, 3, -5), (5, 3, 5), "air")
    assert (ways(hut, "zombie"), [kind for kind, _ in ways(hut, "spider")]) == ([], ["drop"])
    assert hut.reach("bee", MIDDLE).reached


def test_a_long_fall_counts_only_if_it_is_allowed(hut):
    hut.set_block((0, 3, 0), "air")
    assert (ways(hut, "zombie", start=(3.5, 4, 3.5)), ways(hut, "zombie", start=(3.5, 4, 3.5), max_drop=9)) == (
        [],
        [("drop", (0, 0, 0))],
    )


def test_a_no_says_so_if_it_rests_on_a_fear_of_falling(hut):
    assert hut.reach("spider", MIDDLE).notes == []
    hut.fill((-4, 3, -4), (4, 3, 4), "air")
    answer = hut.reach("spider", MIDDLE)
    assert not answer.reached and "a fall of more than the 3 blocks" in str(answer)
    assert hut.reach("zombie", MIDDLE).notes == [] and hut.reach("spider", MIDDLE, max_drop=4).reached


def test_a_no_is_never_a_spent_budget(scene):
    sim = scene(terrain='{ kind = "flat", origin = [0, -1, 0], size = [560, 4, 560] }')
    sim.fill((550, 0, 550), (554, 2, 554), "stone")
    sim.fill((552, 0, 552), (552, 1, 552), "air")
    assert sim.find_path("zombie", MIDDLE, (552.5, 0, 552.5), math.inf).reason == "out_of_nodes"
    answer = sim.reach("zombie", (552.5, 0, 552.5), MIDDLE)
    assert not answer.reached and len(answer.places) == 560**2 - 25


@pytest.mark.parametrize("seed", range(12))
def test_it_agrees_with_the_planner_among_random_blocks(scene, seed):
    luck, sim = random.Random(seed), scene(terrain='{ kind = "flat", origin = [0, -2, 0], size = [10, 10, 10] }')
    blocks = ["stone", "stone", "oak_fence", "oak_slab", "oak_stairs", "glass_pane", "oak_door", "cactus", "ladder"]
    for _ in range(70):
        x, z = luck.randrange(1, 10), luck.randrange(10)
        sim.fill((x, 0, z), (x, luck.randrange(3), z), luck.choice(blocks))
    mob = ["walker", "villager", "spider", "chicken"][seed % 4]
    start = sim.find_path(mob, (0.5, 6, 0.5), (0.5, 6, 0.5)).nodes[0]
    for goal in [(luck.randrange(10) + 0.5, luck.randrange(2), luck.randrange(10) + 0.5) for _ in range(8)]:
        assert sim.reach(mob, goal, start).reached >= sim.find_path(mob, start, goal, math.inf).reached
    for place in luck.choices(sim.reach(mob, start, start).places.tolist(), k=8):
        assert sim.find_path(mob, start, place, math.inf).reached


def test_a_goal_where_nothing_could_stand_is_pointed_out(hut):
    assert "mid-air" in str(hut.reach("zombie", (10.5, 5, 10.5)))
    assert "would not fit" in str(hut.reach("zombie", (5.5, 0, 0.5)))
    for mob, goal, advice in [
        ("arrow", MIDDLE, "not a mob"),
        ("zombie", (99, 0, 0), "outside"),
        ("cod", MIDDLE, "nowhere"),
    ]:
        with pytest.raises(InputError, match=advice):
            hut.reach(mob, goal)


def test_a_reach_map_has_all_that_a_living_mob_can_get_to(hut):
    walker = hut.spawn("walker", at=MIDDLE)
    found = reach_map(hut, walker)
    assert found.complete and len(found.places) == 81 and found.distances.max() == pytest.approx(4 * math.sqrt(2))
    assert len(reach_map(hut, walker, max_range=1).places) == 5
    assert not reach_map(hut, walker, max_places=20).complete


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ("--mob zombie", ["door"]),
        ("--mob zombie --difficulty normal", []),
        ("--mob zombie --baby", ["door", "gap"]),
        ("--mob spider --no-quirks", ["drop"]),
        ("--mob spider", ["drop", "gap"]),
    ],
)
def test_the_command_lists_the_ways_into_the_example(options, kinds):
    command = f"-m mobkit reach base.schem --from outside --to 8,1,5 --json {options}".split()
    done = subprocess.run([sys.executable, *command], cwd=BASE, capture_output=True, text=True)
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["reached"]) == ((0, True) if kinds else (1, False))
    assert sorted(way["kind"] for way in answer["ways"]) == kinds


def test_the_camera_swings_round_to_the_side_of_a_way_in():
    camera = CameraTable(at=[13, 9, 14], look_at=[10, 0, 10]).on_the_side_of((10, 1, 7))
    assert camera.at[2] < 7 and math.dist(camera.at, camera.look_at) == pytest.approx(math.hypot(5, 9))


def test_the_example_is_what_its_script_writes():
    made, kept = runpy.run_path(BASE / "make_base.py")["schematic"](), nbtlib.load(BASE / "base.schem")
    assert made["Palette"] == kept["Palette"] and np.array_equal(made["BlockData"], kept["BlockData"])


def test_in_the_examples_night_only_babies_get_into_the_yard():
    sim, babies = Simulation.from_scene(BASE / "night.toml"), []
    sim.on(Entered, lambda event: event.region == "yard" and babies.append(sim.holds(event.entity, "baby")))
    sim.step(1200)
    assert sim.regions()["yard"].entries == len(babies) > 0 and all(babies)


def test_the_manuals_examples_run():
    page = (BASE.parents[1] / "docs" / "builds.md").read_text(encoding="utf-8")
    [printed], [python], [toml] = (
        re.findall(rf"```{sort}\n(.*?)```", page, re.DOTALL) for sort in ("text", "python", "toml")
    )
    exec(python, {})
    sim = Simulation.from_toml(toml)
    sim.step(20)
    assert sim.population() == {"zombie": 2}
    base = Simulation.from_toml(f"difficulty = 'hard'\nterrain = {{ file = '{BASE / 'base.schem'}', pad = 6 }}")
    assert f"{base.reach('zombie', (8.5, 1, 5.5), baby=True)}\n" == printed
