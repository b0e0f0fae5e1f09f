"""The arena's layouts earn their names: each is failed by a mob that lacks what it is about."""

import itertools
import math
import os

import numpy as np
import pytest

from mobkit import ATTACK_TARGET, Mob, lab
from mobkit.addons.architect.digging.components import Digger
from mobkit.components import Contact, Position
from mobkit.schema.toml import DATA, read_toml
from mobkit.terrain.geometry import yaw_of

ARENA = DATA / "scenarios" / "arena"
NAMES = sorted(path.stem for path in ARENA.glob("[!_]*.toml") if path.stem != "suite")
FILES = NAMES + sorted(f"mind/{path.stem}" for path in ARENA.glob("mind/[!_]*.toml") if path.stem != "suite")
QUICK = ("wall", "closing_passage")
STRIDE = 1 if int(os.environ.get("MOBKIT_COURSES", 0)) > 400 else 12  # `make sweep` runs them all

# Here the way is straight, or there is none, or no Architect.
NO_OBSTACLE = {"clear_corridor", "closing_passage", "corridor_shuttle", "vanishing_wall", "own_floor", "water_lock_up"}
NO_OBSTACLE |= {"sealed_pocket", "sealed_target_bedrock", "snow_layer_step"}
NEEDS = [
    *[(name, "breach") for name in ("wall", "low_ceiling", "unreachable_target")],
    ("sealed_target_stone", "breach dig_down"),  # Either gets it in: through a wall, or through the roof.
    *[(name, "scaffold") for name in ("scaffold_ascent", "scaffold_damage", "scaffold_interruption")],
    *[("dig_up_required", ability) for ability in ("breach", "scaffold")],
    *[("mixed_escape", ability) for ability in ("breach", "scaffold", "bridge")],
    ("scaffold_gap", "bridge"),
    ("dig_down_required", "dig_down"),
]


def trial_of(name, rotation=0):
    [scenario] = lab.load_scenarios(ARENA / f"{name}.toml")
    return lab.Trial(scenario, rotation, scenario.seeds[0])


def walk_straight(trial):
    """Its mind still picks the target. It goes straight there, jumps at walls, and hits from as far as it ever does."""
    sim, architect = trial.sim, trial.sim.entity("architect")
    while not trial.is_over:
        if (target := int(sim.world.view(Mob, architect).recall(ATTACK_TARGET))) in sim.world:
            here, there = sim.world.get(architect, Position), sim.world.get(target, Position)
            x, z = there.x - here.x, there.z - here.z
            blocked = sim.world.get(architect, Contact).blocked
            sim.drive(architect, forward=0.25 * (math.hypot(x, z) > 1), yaw=yaw_of.py_func(x, z), jump=blocked)
            if sim.tick % 10 == 0 and sim.holds(architect, "target.distance < 2.8 and target.visible"):
                sim.attack(architect, target)
        else:
            sim.drive(architect, forward=0)
        trial.step()
    return trial.failures


def trajectory(scenario, seed):
    """Where the Architect is in each tick, or else the scenario's one mob."""
    trial, places = lab.Trial(scenario, 0, seed), []
    mob = min(trial.sim.world.ids(Digger) or trial.sim.world.ids(Position))
    while not trial.is_over:
        trial.step()
        places.append(tuple(trial.sim.world.get(mob, Position)))
    return np.array(places + places[-1:] * (scenario.ticks - len(places)))


@pytest.mark.parametrize("name", [pytest.param(f, marks=[pytest.mark.slow] * (f not in QUICK)) for f in FILES])
def test_any_two_seeds_take_it_half_a_block_apart(name):
    for scenario in lab.load_scenarios(ARENA / f"{name}.toml"):
        ways = [trajectory(scenario, seed) for seed in scenario.seeds if len(scenario.seeds) > 1]
        assert all(np.linalg.norm(one - other, axis=1).max() >= 0.5 for one, other in itertools.combinations(ways, 2))


def test_the_suite_requires_every_scenario_and_has_500_cases():
    assert set(NAMES) <= set(read_toml(ARENA / "suite.toml")["required"])
    assert sum(4 * len(lab.load_scenarios(ARENA / f"{name}.toml")[0].seeds) for name in NAMES) >= 500


@pytest.mark.parametrize("name", ["wall", "scaffold_gap", "pit_tunnel", "field_mixed"])
def test_the_architect_passes(name):
    assert not trial_of(name, 90).finish()


def test_walking_straight_passes_where_nothing_is_in_the_way():
    assert not walk_straight(trial_of("clear_corridor"))


@pytest.mark.sweep
@pytest.mark.parametrize("name", [name for name in NAMES if name not in NO_OBSTACLE][::STRIDE])
def test_walking_straight_fails(name):
    assert walk_straight(trial_of(name))


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "ability"), NEEDS[::STRIDE])
def test_it_fails_without_the_ability(name, ability):
    trial = trial_of(name)
    for switch in ability.split():
        setattr(trial.sim.world.get(trial.sim.entity("architect"), Digger), switch, False)
    assert trial.finish()
