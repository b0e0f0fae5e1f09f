"""Random obstacle courses. Every route that is reported must be walked, and nearly all that exist must be found.

MOBKIT_COURSES sets how many are run; `make sweep` asks for 10,000.
"""

import math
import os

import numpy as np
import pytest

from mobkit import Mob, kernel
from mobkit.components import Contact, Route
from mobkit.ecs import Array2
from mobkit.systems.physics.collision import collide, is_free
from mobkit.terrain import Box, Cell, Vec, mend, paste
from mobkit.terrain.geometry import body_box

pytestmark = pytest.mark.sweep

COURSES = int(os.environ.get("MOBKIT_COURSES", 400))
FIRST_SEED = int(os.environ.get("MOBKIT_FIRST_COURSE_SEED", 0))
ROW = 20  # courses along each side of one world
HEIGHT = 12
FLOOR = 3
WIDTHS = [0.4, 0.5, 0.6, 0.6, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.4, 1.7, 1.95, 2.0]
HEIGHTS = [0.7, 1.3, 1.8, 1.95, 2.7]
BODIES = sorted({(width, height) for width in WIDTHS for height in HEIGHTS})
SIDES = ["north", "east", "south", "west"]


def opens_doors(height):
    return height in (1.3, 1.95)


def obstacle(random, puddles):
    """One column of blocks, from the bottom up."""
    facing, half, tall = random.choice(SIDES), random.choice(["bottom", "top"]), random.integers(1, 4)
    corner = random.choice(["straight", "straight", "inner_left", "outer_right"])
    swing = f"facing={facing},open={random.choice(['true', 'false'])}"
    columns = [
        ["stone"] * tall,
        ["stone"],
        [f"oak_slab[type={half}]"],
        [f"oak_stairs[facing={facing},half={half},shape={corner}]"],
        [f"snow[layers={random.integers(1, 9)}]"],
        ["white_carpet"],
        ["oak_fence"],
        ["glass_pane"] * tall,
        [f"oak_door[{swing},hinge={random.choice(['left', 'right'])}]"] * 2,
        [f"oak_trapdoor[{swing},half={half}]"],
        [f"ladder[facing={facing}]"] * tall,
        ["air"] * tall + [random.choice(["stone", f"oak_slab[type={half}]", f"oak_trapdoor[half={half}]"])],
        *[["water"]] * puddles,
    ]
    return columns[random.integers(len(columns))]


def course(random, palette, size, wet, puddles):
    """Uneven ground with things on it, inside a wall."""
    blocks = np.zeros((size + 1, HEIGHT, size + 1), np.uint16)
    ground = FLOOR + np.kron(random.choice([0, 0, 0, 0, 1, 1, 2, -1, -2], (size, size)), np.ones((2, 2), int))
    ground = np.roll(ground, random.integers(0, 2, 2), (0, 1)) if random.random() < 0.7 else ground * 0 + FLOOR
    density = random.uniform(0.1, 0.6)
    for x, z in np.ndindex(size, size):
        column = ["stone"] * ground[x, z]
        column += ["water"] * (FLOOR - len(column)) * (wet and density > 0.3)
        column += obstacle(random, puddles) if random.random() < density else []
        blocks[x, : len(column), z] = [palette.number(str(block)) for block in column]
    blocks[size], blocks[:, :, size] = palette.number("stone"), palette.number("stone")
    return blocks


def standing_place(sim, random, corner, size, body):
    """The middle of a cell where a body fits, on the highest thing under it or on the ground."""
    half = body[0] / 2
    for _ in range(50):
        x, z = np.add(corner, random.integers(0, size, 2)) + 0.5
        for y in np.arange(1, HEIGHT - 4, 1 / 16):
            if is_free(sim.terrain, Box(x - half, y, z - half, x + half, y + body[1], z + half)):
                return float(x), float(y), float(z)
    return None


def world_of_courses(scene, seed, count, size, wet):
    """The simulation, its random numbers, and for each course its corner, its mob's type, its body and its start."""
    random, pitch = np.random.default_rng(seed), size + 1
    kinds = [
        f"mobs.b{index} = {{ body = {{ width = {width}, height = {height} }}, "
        f"attributes = {{ speed = {random.choice([0.2, 0.24, 0.3])}, follow_range = 64 }}, "
        f"navigation = {{ ladders = true, doors = {str(wet and opens_doors(height)).lower()} }} }}"
        for index, (width, height) in enumerate(BODIES)
    ]
    extent = [ROW * pitch, HEIGHT + 4, ROW * pitch]
    sim = scene("\n".join(kinds), terrain=f'{{ kind = "void", origin = [0, 0, 0], size = {extent} }}')
    corners = [(pitch * (number % ROW), pitch * (number // ROW)) for number in range(count)]
    bodies = [(random.choice(WIDTHS), random.choice(HEIGHTS)) for _ in corners]
    for (x, z), body in zip(corners, bodies, strict=True):
        # A swinging door would set a puddle on open ground running, and so change the course.
        puddles = wet and not opens_doors(body[1])
        paste(sim.terrain, (x, 0, z), course(random, sim.terrain.palette, size, wet, puddles))
    mend(sim.terrain, Cell(0, 0, 0), Cell(*extent))
    starts = [standing_place(sim, random, corner, size, body) for corner, body in zip(corners, bodies, strict=True)]
    kinds = [f"b{BODIES.index(body)}" for body in bodies]
    return sim, random, [entry for entry in zip(corners, kinds, bodies, starts, strict=True) if entry[3]]


def batches(total):
    return [(FIRST_SEED + seed, min(ROW**2, total - start)) for seed, start in enumerate(range(0, total, ROW**2))]


def walk_batch(scene, seed, count):
    """How many routes were promised, and what became of those that were not kept."""
    sim, random, courses = world_of_courses(scene, seed, count, 10, wet=True)
    walks = []
    for corner, kind, body, start in courses:
        goals = [goal for _ in range(3) if (goal := standing_place(sim, random, corner, 10, body))]
        promised = [
            (goal, path) for goal, path in zip(goals, sim.find_paths(kind, start, goals), strict=True) if path.reached
        ]
        if promised:
            goal, _ = max(promised, key=lambda pair: pair[1].length)
            walks.append((sim.spawn(kind, at=start, on_ground=True), body, start, goal))
            sim.walk_to(walks[-1][0], goal)
    broken, walking = [], {walk[0]: walk[1:] for walk in walks}
    for tick in range(1, 1501):
        sim.step()
        ended = sim.world.storage.ids[~sim.world.column(Route)["ordered"] | (tick == 1500)]
        for mob in filter(walking.__contains__, ended.tolist()):  # Blocks that break drop items.
            body, start, goal = walking.pop(mob)
            there = math.dist(sim.at(mob)[::2], goal[::2]) <= max(body[0], 1) / math.sqrt(2) + 0.05
            outcome = sim.route(mob).status, there and abs(sim.at(mob)[1] - goal[1]) < 1, sim.health(mob)
            if outcome != ("arrived", True, 20):
                broken.append(f"seed {seed}: {body} from {start} to {goal}: {outcome}")
            sim.remove(mob)
        if not walking:
            break
    return len(walks), broken


def test_every_route_that_is_reported_is_walked(scene):
    results = [walk_batch(scene, seed, count) for seed, count in batches(COURSES)]
    promised, broken = sum(count for count, _ in results), [line for _, lines in results for line in lines]
    print(f"{promised} routes on {COURSES} courses, {len(broken)} not walked")
    assert broken == []
    assert promised > 0.7 * COURSES


GRAIN = 16
JUMP_HEIGHTS = (0.0, 0.42, 0.7532, 1.0013, 1.1661, 1.2522)


@kernel
def flood(mob: Mob, corner_x: int, corner_z: int, size: int, places: Array2[np.float64]) -> int:
    """Every place on a fine lattice that the real collision routine lets a body walk, step, jump or drop to."""
    seen = np.zeros((size * GRAIN + 1, HEIGHT * GRAIN, size * GRAIN + 1), np.bool_)
    places[0, 0], places[0, 1], places[0, 2] = mob.feet
    taken, found = 0, 1
    while taken < found:
        x, y, z = places[taken]
        taken += 1
        for jump in JUMP_HEIGHTS:
            box = body_box(Vec(x, y, z), mob.box.width, mob.box.height)
            lift = collide(mob, box, Vec(0.0, jump, 0.0), 0.0).y
            box = body_box(Vec(x, y + lift, z), mob.box.width, mob.box.height)
            for across, along in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                move = Vec(across / GRAIN, 0.0, along / GRAIN)
                made = collide(mob, box, move, 0.6 if jump == 0 else 0.0)
                if abs(made.x - move.x) + abs(made.z - move.z) > 1e-9:
                    continue
                end = Vec(x + move.x, y + lift + made.y, z + move.z)
                fall = -collide(mob, body_box(end, mob.box.width, mob.box.height), Vec(0.0, -9.0, 0.0), 0.0).y
                index = (
                    round((end.x - corner_x) * GRAIN),
                    round((end.y - fall) * GRAIN),
                    round((end.z - corner_z) * GRAIN),
                )
                # The fall after a jump is from its top, and the jump counts only if it lands on something higher.
                if fall <= 3 and (jump == 0 or end.y - fall > y + 1e-6) and end.y < HEIGHT - 2 and not seen[index]:
                    seen[index] = True
                    places[found, 0], places[found, 1], places[found, 2] = end.x, end.y - fall, end.z
                    found += 1
    return found


def search_batch(scene, seed, count):
    """How many goals can be reached, and those that the search misses."""
    sim, _, courses = world_of_courses(scene, 1000 + seed, count, 6, wet=False)
    places, reachable, missed = np.empty((200_000, 3)), 0, []
    for corner, kind, body, start in courses:
        mob = sim.spawn(kind, at=start)
        sim.world.get(mob, Contact).on_ground = True
        found = places[: flood(sim.world.view(Mob, mob), *corner, 6, places)]
        goals = np.unique(found[(found[:, 0] % 1 == 0.5) & (found[:, 2] % 1 == 0.5)].round(6), axis=0)
        reachable += len(goals)
        paths = sim.find_paths(kind, start, goals)
        missed += [
            (seed, body, start, goal) for goal, path in zip(goals.tolist(), paths, strict=True) if not path.reached
        ]
    return reachable, missed


def test_nearly_every_goal_that_the_body_can_reach_is_found(scene):
    results = [search_batch(scene, seed, count) for seed, count in batches(COURSES // 4)]
    reachable, missed = sum(count for count, _ in results), [goal for _, goals in results for goal in goals]
    print(f"{reachable} goals on {COURSES // 4} courses, {1 - len(missed) / reachable:.2%} found")
    assert len(missed) <= 0.01 * reachable, missed[:10]
