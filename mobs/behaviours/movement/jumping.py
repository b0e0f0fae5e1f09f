"""Leaping at a target, hopping, and long jumps along an arc that is known to be clear."""

import math

from ....components import Task
from ....ecs import kernel
from ....systems import Blocks, Chance, Distance, Mob, Pace, Span, Ticks, behaviour, written
from ....systems.api.memories import pack_cell, unpack_cell
from ....systems.physics.impulses import launch
from ....systems.physics.travel import AIR_CONTROL, KEEP_INPUT, KEEP_UP, speed_of
from ....terrain import Cell, Vec
from ....terrain.geometry import cell_of, foot_of
from ..helpers import can_stand, fits_at, toward
from ..parameters import Radius

TRIES = 12
SHORTEST = 2.0  # blocks
PREFERENCE = 0.5  # the share of jumps for which it looks for the blocks that it prefers


@behaviour(flags=["move", "jump"])
class Leap:
    """Springs at a target that is a few blocks away."""

    speed: Pace = 0.4  # blocks a tick, as is `up`
    up: Pace = 0.4
    nearest: Distance = 2.0
    furthest: Distance = 4.0
    chance: Chance = 1 / 3  # at each evaluation

    def can_start(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not (target.alive and mob.contact.on_ground):
            return False
        return self.nearest <= mob.distance_to(target.feet) <= self.furthest and mob.chance(self.chance)

    def start(self, mob: Mob, task: Task) -> None:
        goal, old = mob.target.feet, mob.velocity
        x, _, z = toward(mob, Vec(goal.x, mob.position.y, goal.z), self.speed)
        launch(mob, Vec(x + 0.2 * old.x, self.up, z + 0.2 * old.z))

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks == 0 or not (mob.contact.on_ground or mob.contact.water_depth > 0)


@behaviour(flags=["move"])
class Hop:
    """Gets about in hops: at its target if it has one, and otherwise on a heading that changes now and then."""

    speed: Pace = 1.0  # its speed attribute times this is the push of a hop, in blocks a tick
    rest: Span = written([10, 29])  # between hops; a third of it when it has a target
    holds_course: Span = written([40, 99])
    walks: bool = False  # it pushes as a walker does, by the square of that speed, and goes on pushing in the air

    def tick(self, mob: Mob, task: Task) -> bool:
        # `count` is the tick of its next change of heading, and `subject` the heading in degrees.
        if mob.clock.tick >= task.count:
            task.count, task.subject = mob.clock.tick + mob.draw(self.holds_course), mob.between(0, 359)
        airborne = not (mob.contact.on_ground or mob.contact.water_depth > 0)
        task.timer -= not airborne
        if not (self.walks if airborne else task.timer <= 0):
            return True
        target, here, yaw = mob.target, mob.feet, math.radians(task.subject)
        goal = target.feet if target.alive else Vec(here.x - math.sin(yaw), here.y, here.z + math.cos(yaw))
        speed = self.speed * (speed_of(mob) if self.walks else mob.attributes.speed)
        push = KEEP_INPUT * speed * (AIR_CONTROL if airborne else speed) if self.walks else speed
        x, _, z = toward(mob, Vec(goal.x, here.y, goal.z), push)
        if airborne:
            launch(mob, Vec(mob.velocity.x + x, mob.velocity.y, mob.velocity.z + z))
        else:
            launch(mob, Vec(x, mob.attributes.jump_strength, z))
            task.timer = mob.draw(self.rest) // (3 if target.alive else 1)
        return True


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
                cell = Cell(x, y + up, z)
                if can_stand(mob, cell, mob.box.width, mob.box.height) and _aim(mob, task, cell):
                    return True
        return False

    def tick(self, mob: Mob, task: Task) -> bool:
        here, flown = mob.feet, task.ticks - self.windup
        goal = _landing(mob, unpack_cell(mob.terrain, float(task.subject)))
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
                if mob.registry.lists_name(blocks, mob.terrain.block_at(x, y, z).name) and mob.chance(1 / (found + 1)):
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
        if not fits_at(mob, place):
            return False
    if up < 0:
        task.subject = int(pack_cell(mob.terrain, cell))
    return up < 0
