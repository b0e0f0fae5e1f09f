"""Shows that a goal is cut off by looking round the goal, which costs far less than trying all the rest of the world.

Both proofs use the search's own moves, each in its own direction, and keep nothing from one call to the next.
"""

import math

from ....components import Ending, Mode
from ....ecs import Struct, kernel
from ....terrain import Terrain, Vec, body_box, cells_of, clamp, distance
from ..moves import level_move
from ..open_set import NO_NODE, SAME_PLACE
from ..search import (
    ACROSS,
    ALONG,
    UPWARD,
    Search,
    add_start,
    advance,
    aim,
    begin_search,
    could_end_at,
    on_lattice,
    place_of,
    requeue,
)
from ..walk_evaluator import settle

FIRST_RADIUS = 3
FIRST_AREA = 4 * FIRST_RADIUS**2
PLACES_PER_COLUMN, LARGEST_PROOF = 16, 40_000  # the places that a proof may try
LEAST_ALLOWED = 800  # for all the proofs of one search, which otherwise have as many as it may have itself
LAST_RADIUS = 48
LAST_LOOK = 32  # nodes that bring it no nearer to a goal that is cut off
HASTE = 3.0  # the greed of a search for any way at all


class Pocket(Struct):
    """A second search, for the same body as the first."""

    search: Search
    work: int  # nodes, since it was last set to 0

    def __init__(self) -> None:
        self.search = Search()


@kernel
def search_or_refute(search: Search, pocket: Pocket, terrain: Terrain, reach: float, limit: int, patience: int) -> None:
    """As `advance`, but it ends as `WALLED_OFF` once the goal is shown to be cut off.

    The longer a search goes on without getting nearer, the wider a proof is tried, so neither costs much more than
    the other. The first waits for `patience` nodes. Unless that is 0, `last` is about as near as the mob can get.
    """
    radius = FIRST_RADIUS
    while True:
        area = 4 * radius * radius
        advance(search, terrain, reach, limit, max(area, patience))
        if search.ending != Ending.OUT_OF_NODES or search.open_set.count - search.gained_at < area:
            return
        allowed = max(limit, LEAST_ALLOWED) - pocket.work
        if radius <= LAST_RADIUS and allowed >= area and _is_cut_off(search, pocket, terrain, radius, allowed):
            if patience:
                search.greed, search.gained_at = HASTE, search.open_set.count
                requeue(search, math.inf)
                advance(search, terrain, reach, limit, LAST_LOOK)
            search.ending = Ending.WALLED_OFF
            return
        radius *= 2


@kernel
def _is_cut_off(search: Search, pocket: Pocket, terrain: Terrain, radius: int, allowed: int) -> bool:
    proof, glides = pocket.search, search.profile.mode >= Mode.SWIM
    most = min(PLACES_PER_COLUMN * 4 * radius * radius, LARGEST_PROOF, allowed)
    proof.profile.max_dive = 0.0  # no limit, since it is not known how much breath a body would bring
    begin_search(proof, terrain, place_of(search.open_set.nodes[0]), HASTE)
    proof.is_out = False  # It starts from elsewhere too.
    aim(proof, terrain, Vec(search.goal_x, search.asked_y, search.goal_z), search.within)
    is_proved = _is_sealed(proof, terrain, most) if glides else _is_ringed_off(proof, terrain, radius, most)
    pocket.work += proof.open_set.count
    return is_proved


@kernel
def _is_ringed_off(search: Search, terrain: Terrain, radius: int, most: int) -> bool:
    """A walker comes from inside a square round the goal, or through its rim. So start from all of the rim at once."""
    profile, middle = search.profile, on_lattice(search.profile, search.goal)
    if search.within > radius:
        return False
    radius = max(radius, int(max(search.within, profile.half)) + 2)
    for x in range(-radius, radius + 1):
        for z in range(-radius, radius + 1, 1 if abs(x) == radius else 2 * radius):
            if search.open_set.count < most:
                _start_in_column(search, terrain, middle.x + x, middle.z + z)
    if search.open_set.count >= most:
        return False
    search.square = radius + 1.0
    advance(search, terrain, math.inf, most, most)
    return search.ending != Ending.REACHED and search.ending != Ending.OUT_OF_NODES


@kernel
def _start_in_column(search: Search, terrain: Terrain, x: float, z: float) -> None:
    """Start wherever a body might be borne. A place too many can only spoil a proof, and never make a false one."""
    profile = search.profile
    first, last = cells_of(body_box(Vec(x, 0.0, z), 2 * profile.half, 1.0))
    for cell_x in range(max(first.x, terrain.x0), min(last.x, terrain.x1)):
        for cell_z in range(max(first.z, terrain.z0), min(last.z, terrain.z1)):
            above = terrain.block_at(cell_x, terrain.y1, cell_z)
            for y in range(terrain.y1 - 1, terrain.y0 - 1, -1):
                block, is_covered = terrain.block_at(cell_x, y, cell_z), above.cube
                above = block
                if block.air or (block.cube and is_covered):
                    continue
                for number in range(block.box_count):
                    box = terrain.box_of(block, number, cell_x, y, cell_z)
                    add_start(search, Vec(x, box.y1, z), False)
                    if block.narrow:  # Its edge is a ledge, off the lattice.
                        add_start(search, Vec(clamp(x, box.x0, box.x1), box.y1, clamp(z, box.z0, box.z1)), False)
                for up in range(2 if block.is_open or not block.plain else 0):
                    level, held = settle(profile, terrain, Vec(x, float(y + up), z))
                    add_start(search, Vec(x, level, z), held)


@kernel
def _is_sealed(search: Search, terrain: Terrain, most: int) -> bool:
    """For one who flies or swims: gather every place that the goal can be reached from, and look for the start."""
    profile, places, start = search.profile, search.open_set, place_of(search.open_set.nodes[0])
    middle, radius = on_lattice(profile, search.goal), int(search.within + profile.half + 2)
    if radius**3 > most:
        return False
    places.count = places.waiting = 0
    for x in range(-radius, radius + 1):
        for y in range(-radius, radius + 1):
            for z in range(-radius, radius + 1):
                place = on_lattice(profile, Vec(middle.x + x, middle.y + y, middle.z + z))
                if could_end_at(search, terrain, place, True):
                    places.push(places.add(*place), distance(place, start))
    while places.waiting and places.count < most:
        end = place_of(places.nodes[places.pop()])
        if distance(start, end) < 3 and level_move(profile, terrain, start, True, end).penalty >= 0:
            return False
        for direction in range(len(ACROSS)):
            place = on_lattice(
                profile, Vec(end.x + ACROSS[direction], end.y + UPWARD[direction], end.z + ALONG[direction])
            )
            is_new = places.find(place.x, place.z, place.y - SAME_PLACE, place.y + SAME_PLACE) == NO_NODE
            if is_new and level_move(profile, terrain, place, True, end).penalty >= 0:
                places.push(places.add(*place), distance(place, start))
    return not places.waiting
