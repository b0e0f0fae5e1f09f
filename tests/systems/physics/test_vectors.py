"""Trajectories from two independent implementations, replayed through the public API."""

import re

import numpy as np
import pytest

from mobkit.components import Contact

MIRRORED = {"north": "west", "west": "north", "south": "east", "east": "south"}
SHIPPED = {"living": "player", "living_slow_falling": "player"}


def swapped(vector):
    return [vector[2], vector[1], vector[0]]


def mirror(case):
    """Swap x and z."""
    words = re.compile("|".join(MIRRORED))
    return case | {
        "fill": [[*swapped(f[:3]), *swapped(f[3:6]), words.sub(lambda m: MIRRORED[m[0]], f[6])] for f in case["fill"]],
        "start": case["start"] | {key: swapped(case["start"][key]) for key in ("pos", "vel")},
        "input": [run | {"yaw": -90 - run["yaw"]} for run in case["input"]],
        "expected": [[*swapped(row[:3]), *swapped(row[3:6]), row[6]] for row in case["expected"]],
    }


def replay(scene, case):
    fills = "".join(f"[[fill]]\nfrom = {f[:3]}\nto = {f[3:6]}\nblock = '{f[6]}'\n" for f in case["fill"])
    body = f"[mobs.body]\nbody.height = 1.8\nattributes = {{ health = 1000, speed = {case['movement_speed']} }}\n"
    sim = scene(fills + body, terrain='{ kind = "void", origin = [-64, 0, -64], size = [128, 256, 128] }')
    start = case["start"]
    mob = sim.spawn(
        "body", at=start["pos"], velocity=start["vel"], on_ground=start["on_ground"], effects=case.get("effects", {})
    )
    rows = []
    for run in case["input"]:
        sim.drive(mob, forward=run["forward"], yaw=run["yaw"], jump=run["jump"])
        for _ in range(run["ticks"]):
            sim.step()
            rows.append([*sim.at(mob), *sim.speed(mob), sim.world.get(mob, Contact).on_ground])
    return np.array(rows)


def misses(rows, case, tolerance):
    error = np.abs(rows - case["expected"])
    wrong = (error > [tolerance["pos"]] * 3 + [tolerance["vel"]] * 3 + [0] * (rows.shape[1] - 6)).any(axis=1)
    tick = wrong.argmax()
    return [f"{case['name']}, tick {tick + 1}: {rows[tick]} for {case['expected'][tick]}"] * bool(wrong.any())


@pytest.mark.parametrize("change", [dict, mirror])
def test_living_bodies_follow_the_reference_among_blocks(scene, vectors, change):
    file = vectors("collisions.json")
    cases = list(map(change, file["cases"]))
    assert len(cases) > 20
    assert [miss for case in cases for miss in misses(replay(scene, case), case, file["tolerance"])] == []


def test_every_type_follows_the_reference_in_free_flight(scene, vectors):
    """Shipped types are taken as they are. The rest are written in TOML from the file's own table."""
    file, wrong, shipped = vectors("free_flight.json"), [], 0
    for case in file["cases"]:
        kind, law = SHIPPED.get(case["class"], case["class"]), file["classes"][case["class"]]
        motion = "order = '{order}', gravity = {gravity}, thrust = {thrust}, keep_across = {keep_h}, keep_up = {keep_v}"
        sim = scene(
            f"mobs.custom.components.Motion = {{ {motion.format(**law)} }}",
            terrain='{ kind = "void", origin = [-512, 0, -512], size = [1024, 16, 1024] }',
        )
        shipped += kind in sim.library.sources
        effects = {"slow_falling": 1} if "slow_falling" in case["class"] else {}
        kind = kind if kind in sim.library.sources else "custom"
        entity = sim.spawn(kind, at=case["start"]["pos"], velocity=case["start"]["vel"], effects=effects)
        rows = [sim.step() or [*sim.at(entity), *sim.speed(entity)] for _ in case["expected"]]
        wrong += misses(np.array(rows), case, file["tolerance"])
    assert wrong == []
    assert shipped >= 14
