"""Small questions and moves that behaviours of many sorts share."""

from ...components import FOREVER, Task
from ...ecs import NOBODY, kernel
from ...systems import Mob
from ...systems.physics.collision import is_free
from ...terrain import Cell, PathType, Vec
from ...terrain.geometry import body_box, foot_of, length


@kernel
def now_and_then(mob: Mob, interval: int) -> bool:
    """True once in `interval` ticks on average, when asked as goals are: on every other tick."""
    return mob.random() * interval < 2


@kernel
def choose(task: Task, other: Mob) -> bool:
    """Make another the subject of a task. Says if it exists."""
    task.subject = other.id if other.exists else NOBODY
    return other.exists


@kernel
def face_target(mob: Mob) -> Mob:
    """Its target, to which it turns its head if that is alive."""
    target = mob.target
    if target.alive:
        mob.look_at(target.eyes, 30)
    return target


@kernel
def fits_at(mob: Mob, place: Vec) -> bool:
    """Whether its body would have room there."""
    return is_free(mob.terrain, body_box(place, mob.box.width, mob.box.height), True)


@kernel
def can_stand(mob: Mob, cell: Cell, width: float, height: float) -> bool:
    """Whether a body of this size fits in a cell, dry and unharmed, on a firm floor."""
    terrain = mob.terrain
    floor = terrain.block_at(cell.x, cell.y - 1, cell.z)
    firm = terrain.has_cell(*cell) and floor.cube and floor.plain and floor.path == PathType.OPEN
    return firm and terrain.block_at(*cell).plain and is_free(terrain, body_box(foot_of(cell), width, height), True)


@kernel
def toward(mob: Mob, goal: Vec, speed: float) -> Vec:
    """The velocity that takes it straight at a point."""
    x, y, z = goal.x - mob.position.x, goal.y - mob.position.y, goal.z - mob.position.z
    scale = speed / max(length(x, y, z), 1e-6)
    return Vec(x * scale, y * scale, z * scale)


@kernel
def lifetime(mob: Mob, ticks: int) -> int:
    """A draw from a `Span`, of which 0 is for ever."""
    return mob.draw(ticks) if ticks else FOREVER
