"""D* Lite, after Koenig and Likhachev. It runs from the goal back to the mob, so it outlasts the mob's moving.

Each node has the `cost` that it was last expanded with, and the best `offer` of its successors. Those for which the two
differ are queued. A block edit changes some offers, and only what follows from those is searched again.
"""

import math

from mobkit import Cell, kernel
from mobkit.terrain import SIDE_X, SIDE_Z

from .components import POOL_NODES, Finding
from .excavator import Excavator, cell_at
from .moves import HIGHEST, STEP, deepest, edge_between, estimate
from .node_pool import FAR, Vertex
from .standing import stance_at

MAX_NODES = 65_536  # in one search
RADIUS, MARGIN = 64, 16  # it keeps within the first of the goal, or within the second beyond the mob
LARGEST_REPAIR = 8192  # cells round one edit
SPARE = 1024  # nodes: more than one expansion can add
COLUMN_X, COLUMN_Z = (*SIDE_X, 0), (*SIDE_Z, 0)  # the four columns beside a cell, and its own


@kernel
def begin(mob: Excavator, start: Cell, goal: Cell) -> None:
    """Start afresh."""
    search, pool = mob.replanning, mob.pool
    pool.release_nodes(search)
    search.start_x, search.start_y, search.start_z = start
    search.goal_x, search.goal_y, search.goal_z = goal
    search.radius = max(RADIUS, max(abs(goal.x - start.x), abs(goal.z - start.z)) + MARGIN)
    search.shift, search.revision, search.begun_at = 0, mob.terrain.revision, mob.clock.tick
    search.finding, search.searches, search.begun_with = Finding.SEARCHING, search.searches + 1, search.revision
    if has_room(mob):
        index = pool.allot(mob.id, search, goal)
        pool.nodes[index].offer = 0
        _requeue(mob, index)


@kernel
def has_room(mob: Excavator) -> bool:
    return mob.replanning.nodes + SPARE < MAX_NODES and mob.pool.live + SPARE < POOL_NODES


@kernel
def start_of(mob: Excavator) -> Cell:
    return cell_at(mob.replanning.start_x, mob.replanning.start_y, mob.replanning.start_z)


@kernel
def goal_of(mob: Excavator) -> Cell:
    return cell_at(mob.replanning.goal_x, mob.replanning.goal_y, mob.replanning.goal_z)


@kernel
def place_of(node: Vertex) -> Cell:
    return cell_at(node.x, node.y, node.z)


@kernel
def move_start(mob: Excavator, start: Cell) -> None:
    """The keys in the queue stay as they are. New ones are raised by as much as the old ones may be too high."""
    search = mob.replanning
    search.shift += search.haste * estimate(start_of(mob), start)
    search.start_x, search.start_y, search.start_z = start
    search.finding = Finding.SEARCHING


@kernel
def advance(mob: Excavator, budget: int) -> int:
    """Expand nodes until the start is settled, or the budget or the room is used up. Returns how many."""
    search, pool, work = mob.replanning, mob.pool, 0
    while has_room(mob):
        start = pool.look_up(mob.id, start_of(mob))
        reached = start != 0 and pool.nodes[start].cost < FAR and not pool.nodes[start].queued
        if search.top == 0 or (reached and (search.haste > 1 or pool.nodes[search.top].key >= _key(mob, start))):
            search.finding, search.fresh = Finding.FOUND if reached else Finding.NO_ROUTE, True
            search.cost = pool.nodes[start].cost if reached else FAR
            break
        if work >= budget:
            break
        work += _expand(mob, search.top)
    search.expansions += work
    return work


@kernel
def _expand(mob: Excavator, index: int) -> int:
    node = mob.pool.nodes[index]
    if node.key < _key(mob, index):
        _requeue(mob, index)
        return 0
    improves = node.offer < node.cost
    node.cost = node.offer if improves else FAR
    _requeue(mob, index)
    if improves:
        _spread(mob, index)
    else:
        _withdraw(mob, index)
    return 1


@kernel
def _key(mob: Excavator, index: int) -> int:
    """Among equal totals, costs that have risen come first, and then the node that is furthest along."""
    search, node = mob.replanning, mob.pool.nodes[index]
    least = min(node.cost, node.offer)
    total = least + search.haste * estimate(start_of(mob), place_of(node)) + search.shift
    return total << 31 | (node.offer <= node.cost) << 30 | (FAR - 1 - least)


@kernel
def _requeue(mob: Excavator, index: int) -> None:
    node = mob.pool.nodes[index]
    if node.queued:
        mob.pool.dequeue(mob.replanning, index)
    if node.cost != node.offer:
        mob.pool.enqueue(mob.replanning, index, _key(mob, index))


@kernel
def _spread(mob: Excavator, index: int) -> None:
    """Offer a node's cost to the cells from which it can be reached."""
    search, pool, terrain = mob.replanning, mob.pool, mob.terrain
    node = pool.nodes[index]
    end = stance_at(mob, place_of(node))
    for column in range(5):
        x, z = node.x + COLUMN_X[column], node.z + COLUMN_Z[column]
        if max(abs(x - search.goal_x), abs(z - search.goal_z)) > search.radius:
            continue
        for y in range(node.y - HIGHEST, node.y + deepest(mob) + 1):
            if abs(y - node.y) > 1 and mob.box.width <= 1:
                # A move this steep starts from a floor, and, but for a shaft, in the open.
                block = terrain.block_at(x, y, z)
                if (block.cube and column < 4) or (block.air and terrain.block_at(x, y - 1, z).air):
                    continue
            other = pool.look_up(mob.id, Cell(x, y, z))
            known = pool.nodes[other]
            if other and (known.offer <= node.cost + STEP or other == index or (search.haste > 1 and known.cost < FAR)):
                continue
            offer = node.cost + edge_between(mob, stance_at(mob, Cell(x, y, z)), end).cost
            if offer < (known.offer if other else FAR):
                other = other if other else pool.allot(mob.id, search, Cell(x, y, z))
                pool.nodes[other].offer, pool.nodes[other].toward = offer, index
                _requeue(mob, other)


@kernel
def _withdraw(mob: Excavator, index: int) -> None:
    """Have the nodes that went by way of this one look again."""
    pool, node = mob.pool, mob.pool.nodes[index]
    for column in range(5):
        for y in range(node.y - HIGHEST, node.y + deepest(mob) + 1):
            other = pool.look_up(mob.id, Cell(node.x + COLUMN_X[column], y, node.z + COLUMN_Z[column]))
            if other and pool.nodes[other].toward == index:
                _reconsider(mob, other)


@kernel
def _reconsider(mob: Excavator, index: int) -> None:
    """Find a node's best successor."""
    pool, node = mob.pool, mob.pool.nodes[index]
    start = stance_at(mob, place_of(node))
    node.offer, node.toward = FAR, 0
    for column in range(5):
        for y in range(node.y - deepest(mob), node.y + HIGHEST + 1):
            cell = Cell(node.x + COLUMN_X[column], y, node.z + COLUMN_Z[column])
            other = pool.look_up(mob.id, cell)
            if other and other != index and pool.nodes[other].cost + STEP < node.offer:
                offer = pool.nodes[other].cost + edge_between(mob, start, stance_at(mob, cell)).cost
                if offer < node.offer:
                    node.offer, node.toward = offer, other
    _requeue(mob, index)


@kernel
def repair(mob: Excavator, budget: int) -> int:
    """Take in the terrain's edits, one by one while the budget lasts. Returns the work that it took."""
    search, terrain, work = mob.replanning, mob.terrain, 0
    across, up = 1 + math.ceil(mob.box.width), deepest(mob) + math.ceil(mob.box.height) + 3
    while search.revision < terrain.revision and work < budget:
        low, high = terrain.edit_of(search.revision + 1)
        reach = search.radius + across
        first = Cell(max(low.x - across, search.goal_x - reach), low.y - up, max(low.z - across, search.goal_z - reach))
        last = Cell(
            min(high.x + across, search.goal_x + reach), high.y + up, min(high.z + across, search.goal_z + reach)
        )
        cells = max(last.x - first.x, 0) * (last.y - first.y) * max(last.z - first.z, 0)
        if search.revision + 1 < terrain.oldest_edit() or cells > LARGEST_REPAIR:
            begin(mob, start_of(mob), goal_of(mob))
            break
        work += _recost(mob, first, last) + cells // 256
        search.revision += 1
    search.expansions += work
    return work


@kernel
def _recost(mob: Excavator, first: Cell, last: Cell) -> int:
    """Every move that an edit can have changed starts and ends in this box."""
    pool, work = mob.pool, 0
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                index = pool.look_up(mob.id, Cell(x, y, z))
                if index == 0:
                    continue
                mob.replanning.finding = Finding.SEARCHING
                node, after = pool.nodes[index], pool.nodes[pool.nodes[index].toward]
                if node.toward:
                    edge = edge_between(mob, stance_at(mob, place_of(node)), stance_at(mob, place_of(after)))
                    if after.cost + edge.cost != node.offer:
                        _reconsider(mob, index)
                if node.cost < FAR and has_room(mob):
                    _spread(mob, index)
                    work += 1
    return work
