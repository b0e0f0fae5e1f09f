"""D* Lite against scipy's Dijkstra, over every move between every two cells."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from mobkit import kernel
from mobkit.addons.architect.digging.components import Finding, Replanning
from mobkit.addons.architect.digging.dstar import advance, begin, move_start, repair
from mobkit.addons.architect.digging.excavator import Excavator
from mobkit.addons.architect.digging.moves import edge_between, estimate
from mobkit.addons.architect.digging.node_pool import FAR
from mobkit.addons.architect.digging.standing import stance_at
from mobkit.ecs import Array2
from mobkit.terrain import Cell

SIZE = (9, 10, 9)
CELLS = (9, 11, 9)  # Feet can be on top of the highest blocks.
BLOCKS = ["air"] * 8 + ["stone"] * 3 + ["bedrock"] * 4 + ["dirt", "stone_slab", "oak_fence", "water", "sand"]
BLOCKS += [
    "snow[layers=4]",
    "stone_stairs[facing=east]",
    "ladder[facing=north]",
    "oak_fence_gate",
    "magma_block",
    "lava",
]
SWITCHES = ["", "breach = false", "scaffold = false, bridge = false", "dig_down = false"]
SWITCHES += ["breach = false, dig_down = false, scaffold = false, bridge = false"]


@kernel
def replan(mob: Excavator, ends: Array2[np.int64], afresh: bool, moves: Array2[np.int64]) -> int:
    """Bring the search up to date, a few nodes at a time. Then list every move, with its cost and its estimate."""
    start, goal, search = (
        Cell(ends[0, 0], ends[0, 1], ends[0, 2]),
        Cell(ends[1, 0], ends[1, 1], ends[1, 2]),
        mob.replanning,
    )
    mob.begin_planning()
    if afresh:
        begin(mob, start, goal)
    move_start(mob, start)
    while search.revision < mob.terrain.revision:
        repair(mob, 10)
    while search.finding == Finding.SEARCHING:
        advance(mob, 10)
    count = 0
    for x, y, z in np.ndindex(CELLS):
        for across, along in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)):
            for height in range(max(y - 4, 0), min(y + 3, CELLS[1])):
                here, there = Cell(x, y, z), Cell(x + across, height, z + along)
                cost = edge_between(mob, stance_at(mob, here), stance_at(mob, there)).cost if here != there else FAR
                if cost < FAR:
                    moves[count, 0] = (x * CELLS[1] + y) * CELLS[2] + z
                    moves[count, 1] = (there.x * CELLS[1] + there.y) * CELLS[2] + there.z
                    moves[count, 2], moves[count, 3] = cost, estimate(here, there)
                    count += 1
    return count


@pytest.mark.parametrize("seed", range(20))
def test_a_repaired_search_costs_what_dijkstra_says_after_random_edits(hunt, seed):
    random = np.random.default_rng(seed)
    body = {"width": 1.4, "height": 0.9} if seed % 7 == 6 else {}
    terrain = f'{{ kind = "void", origin = [0, 0, 0], size = {list(SIZE)} }}'
    sim = hunt(((0, 0, 0), (8, 1, 8), "stone"), digger=SWITCHES[seed % 5], terrain=terrain, **body).sim
    miner, moves = sim.spawn("miner", at=(4.5, 2, 4.5)), np.zeros((40_000, 4), np.int64)
    search, ends, found = sim.world.get(miner, Replanning), np.array([[1, 2, 1], [7, 2, 7]]), 0
    search.level = 4

    def edit(cell):
        if np.abs(ends[1] - cell).max() > 1:
            sim.set_block(cell.tolist(), random.choice(BLOCKS))

    for cell in random.integers((0, 1, 0), (9, 6, 9), (70, 3)):
        edit(cell)
    for turn in range(25):
        count = replan(sim.world.view(Excavator, miner), ends, turn == 0, moves)
        first, second, costs, estimates = moves[:count].T
        start, goal = np.ravel_multi_index(ends.T, CELLS)
        exact = dijkstra(coo_array((costs, (second, first)), (np.prod(CELLS),) * 2).tocsr(), indices=goal)
        assert (search.cost if search.finding == Finding.FOUND else np.inf) == exact[start], f"after {turn} turns"
        assert (estimates <= costs).all()
        found += search.finding == Finding.FOUND
        for cell in random.integers((0, 0, 0), (9, 6, 9), (random.integers(1, 5), 3)):
            edit(cell)
        if turn % 3 == 2 or search.finding != Finding.FOUND:
            ends[0] = random.integers((0, 2, 0), (9, 4, 9))
    assert search.searches == 1
    assert found > 0


def test_the_estimate_obeys_the_triangle_inequality():
    for cells in np.random.default_rng(1).integers(-9, 9, (2000, 3, 3)).tolist():
        first, second, third = (Cell(*cell) for cell in cells)
        assert estimate.py_func(first, third) <= estimate.py_func(first, second) + estimate.py_func(second, third)
