"""Shares each tick's expansions among the diggers, and keeps their searches and itineraries up to date."""

from mobkit import Cell, Column, Phase, Rows, kernel, mix, system

from .building import has_scaffold
from .components import MAX_STEPS, POOL_NODES, Finding, Job, Replanning
from .dstar import advance, begin, goal_of, has_room, move_start, place_of, repair, start_of
from .excavator import Excavator, cell_at
from .moves import edge_between
from .node_pool import FAR
from .standing import is_real, stance_at

KEPT_TICKS = 100  # how long a search is kept for a mob that has turned to something else
MOST_HASTE = 16
SWEEP = 512  # nodes a tick whose owners are looked for
MOST_SHIFT = 2**24


@system(Phase.NAVIGATE, after="follow_routes")
def plan_digging(rows: Rows, mobs: Column[Excavator]) -> None:
    """Diggers take turns. Whoever the budget does not stretch to is first on the next tick."""
    pool = mobs[rows[0]].pool
    spare, first = pool.budget, pool.turn
    for place in range(first, first + len(rows)):
        mob = mobs[rows[place % len(rows)]]
        digging, search = mob.digging, mob.replanning
        if digging.wished_at == mob.clock.tick and digging.plans and mob.itinerary.anchored:
            if spare > 0:
                spare -= _plan(mob, min(spare, mob.digger.budget))
                pool.turn = (place + 1) % len(rows) if spare <= 0 else first
        elif search.newest and (not digging.plans or mob.clock.tick > digging.wished_at + KEPT_TICKS):
            pool.release_nodes(search)
            search.finding = Finding.NONE
    _reclaim_orphans(mobs[rows[0]])


@kernel
def _plan(mob: Excavator, budget: int) -> int:
    search, work = mob.replanning, 0
    mob.begin_planning()
    rules = _hash_rules(mob)
    if search.finding == Finding.NONE or search.rules != rules or search.shift > MOST_SHIFT:
        search.rules = rules
        begin(mob, mob.anchor, aim_of(mob))
    elif search.newest and start_of(mob) != mob.anchor:
        move_start(mob, mob.anchor)
    if search.newest and search.haste == 1:
        work = repair(mob, budget)
    if search.finding == Finding.SEARCHING and (search.haste > 1 or search.revision == mob.terrain.revision):
        work += advance(mob, budget - work)
        _conclude(mob)
    if search.finding == Finding.FOUND and search.fresh and mob.digging.job == Job.NONE:
        _write_itinerary(mob)
    return work


@kernel
def aim_of(mob: Excavator) -> Cell:
    return cell_at(mob.replanning.aim_x, mob.replanning.aim_y, mob.replanning.aim_z)


@kernel
def _conclude(mob: Excavator) -> None:
    """Decide what follows a search that has run out of room, or of cells."""
    search = mob.replanning
    if search.finding == Finding.SEARCHING and not has_room(mob):
        # It settles for a route that may not be the cheapest, which takes far fewer nodes to find.
        if search.haste < MOST_HASTE:
            search.haste *= 4
            begin(mob, mob.anchor, goal_of(mob))
            return
        search.finding = Finding.NO_ROUTE
        mob.pool.release_nodes(search)
    if search.finding == Finding.SEARCHING:
        return
    if goal_of(mob) == aim_of(mob):
        search.walled_off = search.finding == Finding.NO_ROUTE
        outside = _just_outside(mob) if search.walled_off and search.newest else mob.anchor
        if outside != mob.anchor:
            begin(mob, mob.anchor, outside)
    if search.finding != Finding.FOUND:
        mob.itinerary.count = mob.itinerary.next = 0


@kernel
def _just_outside(mob: Excavator) -> Cell:
    """The first place, on the line from the goal to the mob, that is not walled in with the goal."""
    goal, start = goal_of(mob), mob.anchor
    steps = max(abs(start.x - goal.x), abs(start.z - goal.z))
    for step in range(1, steps - 1):
        x = goal.x + round((start.x - goal.x) * step / steps)
        y = goal.y + round((start.y - goal.y) * step / steps)
        z = goal.z + round((start.z - goal.z) * step / steps)
        for rise in (0, -1, 1, -2, 2):
            cell = Cell(x, y + rise, z)
            index = mob.pool.look_up(mob.id, cell)
            if (index == 0 or mob.pool.nodes[index].cost == FAR) and is_real(stance_at(mob, cell)):
                return cell
    return start


@kernel
def _write_itinerary(mob: Excavator) -> None:
    search, pool, itinerary = mob.replanning, mob.pool, mob.itinerary
    index, before = pool.look_up(mob.id, mob.anchor), stance_at(mob, mob.anchor)
    itinerary.count = 0
    while index and itinerary.count < MAX_STEPS:
        stance, stop = stance_at(mob, place_of(pool.nodes[index])), itinerary.stops[itinerary.count]
        stop.x, stop.y, stop.z = stance.cell
        stop.rise = stance.feet.y - stance.cell.y
        stop.passage = edge_between(mob, before, stance).passage if itinerary.count else 0  # pyright: ignore
        index, before, itinerary.count = pool.nodes[index].toward, stance, itinerary.count + 1
    itinerary.next, search.fresh = min(itinerary.count, 1), False
    if search.haste > 1 or pool.live > POOL_NODES // 2:
        pool.release_nodes(search)


@kernel
def _hash_rules(mob: Excavator) -> int:
    """A hash of all that the costs of moves depend on, apart from the terrain."""
    digger, body, half, height = mob.digger, mob.limits, 0.5 * mob.box.width, 1.0 * mob.box.height
    rules = mix(mob.mining.bans, mob.replanning.level)
    for switch in (digger.breach, digger.dig_down, digger.scaffold, digger.bridge, has_scaffold(mob)):
        rules = mix(rules, switch)
    for switch in (body.floats, body.ladders, body.doors, body.swims_upstream):
        rules = mix(rules, switch)
    for size in (digger.mining_speed, digger.hardest, half, height, body.step, body.jump, body.drop):
        rules = mix(rules, int(1024 * size))
    for kind in range(len(mob.navigator.penalties)):
        rules = mix(rules, int(1024 * mob.navigator.penalties[kind]))
    for blocks in (mob.digging.protects, mob.digging.last_resort):
        rules = mix(rules, digger.max_depth)  # Here, it also marks where each list begins.
        for name in mob.names_in(blocks):
            rules = mix(rules, name)
    return rules


@kernel
def _reclaim_orphans(mob: Excavator) -> None:
    """Take back, a few at a time, the nodes of mobs that have left the world."""
    pool = mob.pool
    for _ in range(min(SWEEP, pool.count - 1)):
        if pool.live == 0:
            break
        pool.swept = pool.swept % (pool.count - 1) + 1
        owner = pool.nodes[pool.swept].owner
        if owner and not (mob.find(owner).exists and mob.find(owner).has(Replanning)):
            pool.reclaim(pool.swept)
