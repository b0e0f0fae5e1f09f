"""How far and how hard a mob searches, and for how long it believes a search that failed."""

import math

from ....components import Mode
from ....ecs import kernel
from ...api.base_mob import BaseMob

LEAST_RANGE = 16.0
ORDER_NODES = 60_000  # the most for one order
NODES_PER_BLOCK = 16  # of its range
THOROUGH_NODES = 10_000  # the most for a behaviour,
DEEP_NODES = 30_000  # but for one last try
SHORT_NODES = 800  # the most for a choice that has not been given a turn
NODES_PER_TICK = 50  # a failure is believed for a tick for each so many nodes that it cost, whatever changes,
LONGEST_REST = 1200  # up to this many


@kernel
def search_range(mob: BaseMob) -> float:
    """How far from where it stands its behaviours' routes may lead."""
    return max(mob.navigator.range, mob.attributes.follow_range, LEAST_RANGE)


@kernel
def usual_nodes(reach: float) -> int:
    return int(min(NODES_PER_BLOCK * reach, ORDER_NODES))


@kernel
def thorough_nodes(reach: float) -> int:
    """Enough to try all the level ground within a range of 50."""
    return max(int(min(4 * reach * reach, THOROUGH_NODES)), usual_nodes(reach))


@kernel
def rest_after(nodes: int) -> int:
    return min(nodes // NODES_PER_TICK, LONGEST_REST)


@kernel
def last_reshaping(mob: BaseMob, x: int, z: int) -> int:
    """The revision of the latest edit near a column that could matter to its routes."""
    return mob.terrain.reshaped_at(x, z, mob.navigator.doors and mob.navigator.mode < Mode.BETA)


@kernel
def last_reshaping_within(mob: BaseMob, reach: float) -> int:
    """The same, for all the columns round the mob."""
    terrain, middle, latest = mob.terrain, mob.feet, 0
    chunks = math.ceil(min(reach, max(terrain.x1 - terrain.x0, terrain.z1 - terrain.z0)) / 16)
    for x in range(-chunks, chunks + 1):
        for z in range(-chunks, chunks + 1):
            column_x = min(max(math.floor(middle.x) + 16 * x, terrain.x0), terrain.x1 - 1)
            column_z = min(max(math.floor(middle.z) + 16 * z, terrain.z0), terrain.z1 - 1)
            latest = max(latest, last_reshaping(mob, column_x, column_z))
    return latest
