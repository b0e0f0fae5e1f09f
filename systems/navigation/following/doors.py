"""Opening doors and gates on the way, and shutting them behind the last one through."""

import math

from ....components.navigation import MAX_OPEN_DOORS, Waypoints
from ....ecs import Column, Int32, Phase, Requests, cold_kernel, kernel, request, system
from ....terrain import Block, Box, Cell, Vec, cells_of, grown, overlap, swept
from ....terrain.geometry import shifted
from ...api.taking import swap_block
from ..nav_agent import NavAgent
from ..obstacles import ground_plan, is_across
from ..safety.dangers import dares_to_open
from ..traffic.right_of_way import is_under_way

ARMS_LENGTH = 0.6
ROUNDING = 1e-4  # waypoints are single precision
NUDGE, NUDGE_TICKS = 0.08, 20  # blocks a tick, and for how long a mob tries it
WIDEST = 13 / 16  # that fits beside the leaf; a wider body is nudged back, and not aside
STEP = 0.3  # that another may take in the tick in which a door shuts
COAST = 2.2  # times its velocity, that a body goes on when it stops walking
COMING = 3.0  # blocks; a door is left open for one who is this near, and bound through it


@request
class DoorInTheWay:
    """A mob would swing a door. Only one system does that, since it must mind what others are doing."""

    entity: int = 0
    x: Int32 = 0
    y: Int32 = 0
    z: Int32 = 0


@request
class DoorLeft:
    """A mob has no more need of a door that it must see shut."""

    entity: int = 0


@cold_kernel
def open_doors(mob: NavAgent, start: Vec, end: Vec) -> None:
    """Ask to swing each door that lies across a leg of the route, as the mob comes within reach of it."""
    terrain, way = mob.terrain, ground_plan(start, end, mob.box.width / 2 - ROUNDING)
    near = grown(mob.bounds, ARMS_LENGTH, 0.0, ARMS_LENGTH)
    first, last = cells_of(swept(grown(near, 0.0, 0.6, 0.0), 0.0, end.y - mob.position.y, 0.0))
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y, last.y):
                door = terrain.block_at(x, y, z)
                if door.opens and is_across(terrain, door, x, z, way):
                    if not is_across(terrain, terrain.palette.blocks[door.toggled], x, z, way) and dares_to_open(mob):
                        asked = mob.emit(DoorInTheWay)
                        asked.entity, asked.x, asked.y, asked.z = mob.id, x, y, z


@kernel
def leave_doors(mob: NavAgent) -> None:
    """Say when a mob is done with a door in its charge."""
    for index in range(mob.waypoints.doors_open):
        if not _needs(mob, _doorway(mob, index)):
            mob.emit(DoorLeft).entity = mob.id
            return


@system(Phase.NAVIGATE, after="follow_routes")
def work_doors(met: Requests[DoorInTheWay], left: Requests[DoorLeft], mobs: Column[NavAgent]) -> None:
    """A door is left open for whoever comes next. If nobody does, it is shut as soon as nobody stands in it."""
    for asked in met:
        mob = mobs[0].find(asked.entity)
        if mob.exists and _clears_the_way(mob, asked.x, asked.y, asked.z):
            _open(mob, mob.terrain.block_at(asked.x, asked.y, asked.z), asked.x, asked.y, asked.z)
    for done in left:
        mob = mobs[0].find(done.entity)
        for index in range(mob.waypoints.doors_open - 1 if mob.exists else -1, -1, -1):
            if not _needs(mob, _doorway(mob, index)):
                _pass_on(mob, index)


@kernel
def _clears_the_way(mob: NavAgent, x: int, y: int, z: int) -> bool:
    """Whether a door would swing into nobody. The mob waits for one who walks there, and nudges one who stands."""
    terrain, door, is_clear = mob.terrain, mob.terrain.block_at(x, y, z), True
    swung = terrain.palette.blocks[door.toggled]
    # A new search clears `stalled`, and one who is wary of a danger searches often.
    if not swung.box_count or max(mob.route.stalled, mob.route.held_up * mob.contact.blocked) > NUDGE_TICKS:
        return True
    leaf = grown(terrain.box_of(swung, 0, x, y, z), 0.0, 1.0, 0.0)
    for near in mob.grid.near(grown(leaf, STEP, 0.0, STEP)):
        other = mob.at(near.row)
        if other.row != mob.row and is_under_way(other):
            step = other.route.cruise
            is_clear &= not overlap(grown(other.bounds, step, 0.0, step), leaf)
        elif near.pushable and overlap(other.bounds, leaf):
            _nudge(other, terrain.box_of(door, 0, x, y, z) if other.box.width > WIDEST else leaf)
            is_clear = False
    return is_clear


@kernel
def _nudge(body: NavAgent, leaf: Box) -> None:
    """Away from the face of a leaf."""
    if leaf.x1 - leaf.x0 < leaf.z1 - leaf.z0:
        body.velocity.x += math.copysign(NUDGE, 2 * body.position.x - leaf.x0 - leaf.x1)
    else:
        body.velocity.z += math.copysign(NUDGE, 2 * body.position.z - leaf.z0 - leaf.z1)


@kernel
def _open(mob: NavAgent, door: Block, x: int, y: int, z: int) -> None:
    if not door.is_open and not _take_charge(mob, x, y, z):
        # With no room to note another, it shuts one that it has left behind, whoever stands there.
        for index in range(MAX_OPEN_DOORS):
            if not _is_near(mob, _doorway(mob, index)):
                _shut(mob, index)
                _take_charge(mob, x, y, z)
                break
    _swing(mob, x, y, z, not door.is_open)


@kernel
def _take_charge(mob: NavAgent, x: int, y: int, z: int) -> bool:
    """Note a door as one to be shut. False if there is no room to."""
    path = mob.waypoints
    for index in range(path.doors_open):
        if path.doors[index].x == x and path.doors[index].z == z and abs(path.doors[index].y - y) <= 1:
            return True
    if path.doors_open == MAX_OPEN_DOORS:
        return False
    doorway = path.doors[path.doors_open]
    doorway.x, doorway.y, doorway.z = x, y, z
    path.doors_open += 1
    return True


@kernel
def _pass_on(mob: NavAgent, index: int) -> None:
    door, doorway, is_clear = mob.waypoints.doors[index], _doorway(mob, index), True
    for near in mob.grid.near(grown(doorway, COMING, 0.0, COMING)):
        other = mob.at(near.row)
        if not other.alive:
            continue
        works_doors = other.has(Waypoints) and other.navigator.doors and not other.controls.driven
        if works_doors and _needs(other, doorway) and _take_charge(other, door.x, door.y, door.z):
            _forget(mob, index)
            return
        step = STEP * (other.contact.moving and other.row != mob.row)
        way = swept(grown(other.bounds, step, 0.0, step), COAST * other.velocity.x, 0.0, COAST * other.velocity.z)
        is_clear &= not (other.box.obstructs and overlap(way, doorway))
    if is_clear:
        _shut(mob, index)


@kernel
def _doorway(mob: NavAgent, index: int) -> Box:
    door = mob.waypoints.doors[index]
    return Box(float(door.x), door.y - 1.0, float(door.z), door.x + 1.0, door.y + 2.0, door.z + 1.0)


@kernel
def _shut(mob: NavAgent, index: int) -> None:
    door = mob.waypoints.doors[index]
    _swing(mob, door.x, door.y, door.z, False)
    _forget(mob, index)


@kernel
def _forget(mob: NavAgent, index: int) -> None:
    path = mob.waypoints
    door, last = path.doors[index], path.doors[path.doors_open - 1]
    door.x, door.y, door.z = last.x, last.y, last.z
    path.doors_open -= 1


@kernel
def _is_near(mob: NavAgent, doorway: Box) -> bool:
    margin = ARMS_LENGTH + 0.1 if mob.walking else 0.0  # or it would only open it again
    return overlap(grown(mob.bounds, margin, margin, margin), doorway)


@cold_kernel
def _needs(mob: NavAgent, doorway: Box) -> bool:
    """Whether a mob is in a doorway, or is coming through it."""
    if _is_near(mob, doorway):
        return True
    if overlap(grown(mob.bounds, COMING, 1.0, COMING), doorway):
        for index in range(max(mob.route.next, 1), mob.route.count):
            if mob.waypoints.points[index].door:
                start, end = mob.waypoint(index - 1), mob.waypoint(index)
                if overlap(shifted(ground_plan(start, end, mob.box.width / 2 - ROUNDING), 0.0, end.y, 0.0), doorway):
                    return True
    return False


@kernel
def _swing(mob: NavAgent, x: int, y: int, z: int, to_open: bool) -> None:
    """Both halves of a door move together."""
    name = mob.terrain.block_at(x, y, z).name
    for half in range(y - 1, y + 2):
        door = mob.terrain.block_at(x, half, z)
        if door.opens and door.name == name and door.is_open != to_open and (door.door or half == y):
            swap_block(mob, Cell(x, half, z), door.toggled)
