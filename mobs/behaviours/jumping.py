"""Jumping to a chosen place, along an arc that is known to be clear."""

import math

from ...components import Task
from ...ecs import kernel
from ...systems import Blocks, Mob, Span, Ticks, behaviour, written
from ...systems.memories import pack_cell, unpack_cell
from ...systems.physics.collision import is_free
from ...systems.physics.impulses import launch
from ...systems.physics.travel import KEEP_UP
from ...terrain import Cell, Vec
from ...terrain.geometry import body_box, cell_of, foot_of
from .following import can_stand
from .roaming import Radius

TRIES = 12
SHORTEST = 2.0  # blocks
PREFERENCE = 0.5  # the share of jumps for which it looks for the blocks that it prefers


@behaviour(flags=["move", "jump"], cooldown=100)
class LongJump:
    """Crouches, and jumps to a place that is near it, or that is behind its target."""

    radius: Radius = 4
    height: Radius = 2
    behind_target: bool = False  # from half the radius to all of it behind
    prefers: Blocks = written([])  # to land on
    windup: Ticks = 40
    flight: Span = written([10, 16])  # ticks in the air; the longer, the higher

    def can_start(self, mob: Mob, task: Task) -> bool:
        # `subject` is the cell to land in, and `count` the length of the flight.
        if not mob.contact.on_ground or mob.contact.water_depth > 0 or (self.behind_target and not mob.target.alive):
            return False
        task.count = max(mob.draw(self.flight), 2)
        if self.prefers and mob.chance(PREFERENCE) and _find_perch(mob, task, self.prefers, self.radius, self.height):
            return True
        for _ in range(TRIES):
            x, y, z = _behind(mob, mob.target, self.radius) if self.behind_target else _around(mob, self.radius)
            for up in range(self.height, -self.height - 1, -1):
                if can_stand(mob, Cell(x, y + up, z), mob.box.width, mob.box.height) and _aim(
                    mob, task, Cell(x, y + up, z)
                ):
                    return True
        return False

    def tick(self, mob: Mob, task: Task) -> bool:
        here, goal, flown = (
            mob.feet,
            _landing(mob, unpack_cell(mob.terrain, float(task.subject))),
            task.ticks - self.windup,
        )
        if flown < 0:
            mob.look_at(goal, 30)
            return mob.contact.on_ground
        if flown >= task.count or (flown > 0 and (mob.contact.on_ground or mob.contact.water_depth > 0)):
            launch(mob, Vec(0.0, mob.velocity.y, 0.0))
            return False
        # Its speed across is renewed each tick, since the air does not slow a long jump.
        left, up = task.count - flown, mob.velocity.y if flown else _lift(mob, goal.y - here.y, task.count)
        launch(mob, Vec((goal.x - here.x) / left, up, (goal.z - here.z) / left))
        return True


@kernel
def _around(mob: Mob, radius: int) -> Cell:
    x, y, z = cell_of(mob.feet)
    return Cell(x + mob.between(-radius, radius), y, z + mob.between(-radius, radius))


@kernel
def _behind(mob: Mob, target: Mob, radius: int) -> Cell:
    yaw = math.radians(target.rotation.head_yaw + 90 * (mob.random() - mob.random()))
    gap, (x, y, z) = radius * (1 + mob.random()) / 2, target.feet
    return cell_of(Vec(x + math.sin(yaw) * gap, y, z - math.cos(yaw) * gap))


@kernel
def _find_perch(mob: Mob, task: Task, blocks: int, radius: int, height: int) -> bool:
    """Choose fairly among those of some blocks that it can reach."""
    here, found = cell_of(mob.feet), 0
    for x in range(here.x - radius, here.x + radius + 1):
        for y in range(here.y - height, here.y + height + 1):
            for z in range(here.z - radius, here.z + radius + 1):
                if mob.bestiary.lists_name(blocks, mob.terrain.block_at(x, y, z).name) and mob.chance(1 / (found + 1)):
                    found += _aim(mob, task, Cell(x, y, z))
    return found > 0


@kernel
def _landing(mob: Mob, cell: Cell) -> Vec:
    x, y, z = foot_of(cell)
    return Vec(x, y + mob.terrain.block_at(*cell).top, z)


@kernel
def _lift(mob: Mob, rise: float, ticks: int) -> float:
    """The upward speed that leaves it `rise` higher after some ticks."""
    carried = (1 - KEEP_UP**ticks) / (1 - KEEP_UP)
    fallen = mob.attributes.gravity * KEEP_UP / (1 - KEEP_UP) * (ticks - carried)
    return (rise + fallen) / carried


@kernel
def _aim(mob: Mob, task: Task, cell: Cell) -> bool:
    """Make a cell the task's subject, if the arc to it is clear and comes down on it."""
    here, goal = mob.feet, _landing(mob, cell)
    y, up = here.y, _lift(mob, goal.y - here.y, task.count)
    if mob.distance_to(goal) < SHORTEST or up <= 0:
        return False
    for tick in range(1, task.count):
        y, up, share = y + up, (up - mob.attributes.gravity) * KEEP_UP, tick / task.count
        place = Vec(here.x + (goal.x - here.x) * share, y, here.z + (goal.z - here.z) * share)
        if not is_free(mob.terrain, body_box(place, mob.box.width, mob.box.height), True):
            return False
    if up < 0:
        task.subject = int(pack_cell(mob.terrain, cell))
    return up < 0
