"""Opening doors and gates on the way, and shutting them behind."""

from ...components import BlockEdit
from ...ecs import kernel
from ...terrain import Block, Box, Vec
from ...terrain.geometry import cells_of, grown, length, overlap, swept
from .wayfarer import Wayfarer

ARMS_LENGTH = 0.6


@kernel
def open_door(mob: Wayfarer, toward: Vec) -> None:
    """Swing any door that stands between a mob and the next stretch of its way."""
    x, z = toward.x - mob.position.x, toward.z - mob.position.z
    share = min(1.0, ARMS_LENGTH / max(length(x, 0.0, z), 1e-6))
    way = swept(mob.bounds, x * share, toward.y - mob.position.y, z * share)
    first, last = cells_of(way)
    for x in range(first.x, last.x):
        for z in range(first.z, last.z):
            for y in range(first.y - 1, last.y):
                door = mob.terrain.block_at(x, y, z)
                if door.opens and door.box_count and overlap(way, mob.terrain.box_of(door, 0, x, y, z)):
                    if not overlap(mob.bounds, mob.terrain.box_of(door, 0, x, y, z)):
                        _open(mob, door, x, y, z)
                        return


@kernel
def _open(mob: Wayfarer, door: Block, x: int, y: int, z: int) -> None:
    path = mob.waypoints
    if not door.is_open:
        if path.door_open and (path.door_x != x or path.door_z != z):
            _shut_if_clear(mob, 0.0)
        path.door_open, path.door_x, path.door_y, path.door_z = True, x, y, z
    _swing(mob, x, y, z, not door.is_open)


@kernel
def shut_door(mob: Wayfarer) -> None:
    """Shut the door that a mob opened, once it is through."""
    if mob.waypoints.door_open:
        _shut_if_clear(mob, ARMS_LENGTH + 0.1 if mob.walking else 0.0)


@kernel
def _shut_if_clear(mob: Wayfarer, margin: float) -> None:
    path, grid = mob.waypoints, mob.grid
    x, y, z = path.door_x, path.door_y, path.door_z
    doorway = Box(float(x), y - 1.0, float(z), x + 1.0, y + 2.0, z + 1.0)
    if overlap(grown(mob.bounds, margin, 0.0, margin), doorway):
        return
    for strip in range(*grid.strips(doorway)):
        for index in range(*grid.span(strip, doorway)):
            other = mob.at(grid.bodies[index].row)
            if other.alive and other.box.obstructs and overlap(other.bounds, doorway):
                return
    path.door_open = False
    _swing(mob, x, y, z, False)


@kernel
def _swing(mob: Wayfarer, x: int, y: int, z: int, to_open: bool) -> None:
    """Both halves of a door move together."""
    name = mob.terrain.block_at(x, y, z).name
    for half in range(y - 1, y + 2):
        door = mob.terrain.block_at(x, half, z)
        if door.opens and door.name == name and door.is_open != to_open and (door.door or half == y):
            edit = mob.emit(BlockEdit)
            edit.x, edit.y, edit.z, edit.state = x, half, z, door.toggled
