"""D* Lite beside repeated A*, and a crowd of Architects.

A mob walks to a still goal while blocks change. After each edit one planner repairs its search, and the other searches
afresh. A fresh D* Lite search is an A* from the goal, so both have the same moves, estimate and queue.
"""

from time import process_time

import numpy as np

from mobkit import Simulation
from mobkit.addons.architect.digging.components import Digging, Finding, Replanning
from mobkit.addons.architect.digging.dstar import advance, begin, move_start, place_of, repair
from mobkit.addons.architect.digging.excavator import Excavator
from mobkit.ecs import Array, Kernel
from mobkit.terrain import Cell

SIDE, EDITS = 48, 60
TARGET = 2.0  # times as fast as searching afresh, behind walls and with edits near the mob
CROWD, CROWD_TICKS, CROWD_TARGET = 100, 600, 5.0  # milliseconds on average: a tenth of a tick

FIELD = f"""
terrain = {{ kind = "flat", origin = [0, -2, 0], size = [{SIDE}, 10, {SIDE}] }}
mobs.miner = {{ body = {{ width = 0.6, height = 1.95 }}, goals = [{{ do = "approach" }}] }}
"""


def _plan(mob: Excavator, at: Array[np.int64], afresh: bool) -> None:
    """Plan from a cell, and change that to the next one on the route."""
    start, search = Cell(at[0], at[1], at[2]), mob.replanning
    mob.begin_planning()
    if afresh:
        begin(mob, start, Cell(SIDE - 3, 0, SIDE - 3))
    move_start(mob, start)
    repair(mob, 2**30)
    advance(mob, 2**30)
    after = mob.pool.nodes[mob.pool.look_up(mob.id, start)].toward
    if search.finding == Finding.FOUND and after:
        at[0], at[1], at[2] = place_of(mob.pool.nodes[after])


plan = Kernel(_plan, checked=False)


def compare(walled, near_mob):
    """The seconds and the expansions of repairing, and of searching afresh."""
    sim, random = Simulation.from_toml(FIELD), np.random.default_rng(1)
    for x in range(8, SIDE - 4, 8) if walled else ():
        door = int(random.integers(SIDE))
        sim.fill((x, -1, 0), (x, 7, SIDE - 1), "deepslate")
        sim.fill((x, 0, door), (x, 1, door), "air")
    mobs, at = [sim.spawn("miner", at=(2.5, 0, 2.5)) for _ in range(2)], np.array([2, 0, 2])
    views = [sim.world.view(Excavator, mob) for mob in mobs]
    searches = [sim.world.get(mob, Replanning) for mob in mobs]
    plan(views[0], at, True)
    searches[0].expansions, seconds = 0, [0.0, 0.0]
    for _ in range(EDITS):
        x, _, z = np.clip((at if near_mob else SIDE - 8) + random.choice([-3, -2, 2, 3], 3), 0, SIDE - 1).tolist()
        sim.fill((x, 0, z), (x, 1, z), "stone" if sim.terrain.block((x, 0, z)) == "air" else "air")
        for afresh in (True, False):
            start = process_time()
            plan(views[afresh], at.copy() if afresh else at, afresh)
            seconds[afresh] += process_time() - start
        assert searches[0].cost == searches[1].cost
    return seconds, [search.expansions for search in searches]


def crowd():
    """Architects on all sides of a player who is sealed in a stone hut on a tower."""
    sim = Simulation.from_toml('terrain = { kind = "flat", origin = [-32, -8, -32], size = [64, 32, 64] }')
    sim.fill((-3, 0, -3), (3, 7, 3), "stone")
    sim.fill((-2, 5, -2), (2, 6, 2), "air")
    sim.spawn("player", at=(0.5, 5, 0.5), components={"Health": {"points": 1e6, "maximum": 1e6}})
    for angle in np.linspace(0, 2 * np.pi, CROWD, endpoint=False):
        sim.spawn("architect", at=(14 * np.cos(angle), 0, 14 * np.sin(angle)))
    sim.prepare()
    sim.step(2)
    times = []
    for _ in range(CROWD_TICKS):
        start = process_time()
        sim.step()
        times.append(1000 * (process_time() - start))
    work = sim.world.column(Digging)
    print(
        f"{CROWD} Architects: {np.mean(times):.2f} ms a tick (target {CROWD_TARGET}), "
        f"p99 {np.percentile(times, 99):.1f} ms; "
        f"{work['broken'].sum()} blocks broken, {work['placed'].sum()} placed"
    )
    return np.mean(times) <= CROWD_TARGET


def main():
    gains = {}
    for walled in (True, False):
        for near_mob in (True, False):
            (repairing, afresh), (few, many) = compare(walled, near_mob)
            gains[walled, near_mob] = afresh / repairing
            print(
                f"replanning {'behind walls' if walled else 'in the open'}, "
                f"edits near the {'mob' if near_mob else 'goal'}: "
                f"D* Lite {1000 * repairing / EDITS:.2f} ms and {few // EDITS} nodes an edit, "
                f"A* {1000 * afresh / EDITS:.2f} ms and {many // EDITS}: {afresh / repairing:.1f} times as fast"
            )
    return crowd() and gains[True, True] >= TARGET


if __name__ == "__main__":
    main()
