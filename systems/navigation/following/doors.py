"""Opening doors and gates on the way, and shutting them behind."""

from ....components.navigation import MAX_OPEN_DOORS
from ....ecs import cold_kernel, kernel
from ....terrain import Block, Box, Cell, Vec, cells_of, grown, overlap, swept
from ...api.taking import swap_block
from ..nav_agent import NavAgent
from ..obstacles import ground_plan, is_across

ARMS_LENGTH = 0.6
ROUNDING = 1e-4  # waypoints are single precision


@cold_kernel
def open_doors(mob: NavAgent, start: Vec, end: Vec) -> None:
    """Swing each door that lies across a leg of the route, as the mob comes within reach of it."""
    terrain, way = mob.terrain, ground_plan(start, end, mob.box.width / 2 - ROUNDING)
    near = grown(mob.bounds, ARMS_LENGTH, 0.0, ARMS_LENGTH)
    first, last = cells_of(swept(grown(near, 0.0, 0.6, 0.0), 0.0, end.y - mob.position.y, 0.0))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                door = terrain.block_at(x, y, z)
                if door.opens and is_across(terrain, door, x, z, way):
                    if not is_across(terrain, terrain.palette.blocks[door.toggled], x, z, way):
                        _open(mob, door, x, y, z)


@kernel
def _open(mob: NavAgent, door: Block, x: int, y: int, z: int) -> None:
    path, noted = mob.waypoints, door.is_open
    for index in range(path.doors_open):
        noted |= path.doors[index].x == x and path.doors[index].z == z
    for index in range(MAX_OPEN_DOORS):
        # With no room to note another, it shuts one that it has left behind, whoever stands there.
        if not noted and path.doors_open == MAX_OPEN_DOORS and not _is_near(mob, _doorway(mob, index)):
            _shut(mob, index)
    if not noted and path.doors_open < MAX_OPEN_DOORS:
        doorway = path.doors[path.doors_open]
        doorway.x, doorway.y, doorway.z = x, y, z
        path.doors_open += 1
    _swing(mob, x, y, z, not door.is_open)


@kernel
def shut_doors(mob: NavAgent) -> None:
    """Shut each door that a mob has opened, once it is through and nobody stands in the way."""
    for index in range(mob.waypoints.doors_open - 1, -1, -1):
        if _is_clear(mob, _doorway(mob, index)):
            _shut(mob, index)


@kernel
def _doorway(mob: NavAgent, index: int) -> Box:
    door = mob.waypoints.doors[index]
    return Box(float(door.x), door.y - 1.0, float(door.z), door.x + 1.0, door.y + 2.0, door.z + 1.0)


@cold_kernel
def _shut(mob: NavAgent, index: int) -> None:
    path = mob.waypoints
    door, last = path.doors[index], path.doors[path.doors_open - 1]
    _swing(mob, door.x, door.y, door.z, False)
    door.x, door.y, door.z = last.x, last.y, last.z
    path.doors_open -= 1


@kernel
def _is_near(mob: NavAgent, doorway: Box) -> bool:
    margin = ARMS_LENGTH + 0.1 if mob.walking else 0.0  # or it would only open it again
    return overlap(grown(mob.bounds, margin, margin, margin), doorway)


@kernel
def _is_clear(mob: NavAgent, doorway: Box) -> bool:
    if _is_near(mob, doorway):
        return False
    for near in mob.grid.near(doorway):
        other = mob.at(near.row)
        if other.alive and other.box.obstructs and overlap(other.bounds, doorway):
            return False
    return True


@kernel
def _swing(mob: NavAgent, x: int, y: int, z: int, to_open: bool) -> None:
    """Both halves of a door move together."""
    name = mob.terrain.block_at(x, y, z).name
    for half in range(y - 1, y + 2):
        door = mob.terrain.block_at(x, half, z)
        if door.opens and door.name == name and door.is_open != to_open and (door.door or half == y):
            swap_block(mob, Cell(x, half, z), door.toggled)
