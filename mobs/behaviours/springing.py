"""Moving without a route: leaping, hopping, fluttering and flying straight."""

import math

from ...components import Task
from ...ecs import kernel
from ...systems import Chance, Distance, Mob, Pace, Span, Ticks, behaviour, written
from ...systems.life.melee import strike
from ...systems.memories import pack_cell, unpack_cell
from ...systems.physics.collision import is_free
from ...systems.physics.impulses import launch
from ...terrain import Cell, Vec
from ...terrain.geometry import body_box, cell_of, foot_of, grown, length, overlap
from .roaming import Radius
from .whims import now_and_then

EASING = 0.2  # the share of the difference from the wanted velocity that a flier makes up in a tick
REAIM_RANGE = 3.0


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
        x, _, z = _toward(mob, Vec(goal.x, mob.position.y, goal.z), self.speed)
        launch(mob, Vec(x + 0.2 * old.x, self.up, z + 0.2 * old.z))

    def tick(self, mob: Mob, task: Task) -> bool:
        return task.ticks == 0 or not (mob.contact.on_ground or mob.contact.water_depth > 0)


@behaviour(flags=["move"])
class Hop:
    """Gets about in hops: at its target if it has one, and otherwise on a heading that changes now and then."""

    speed: Pace = 1.0  # its speed attribute times this is the push of a hop, in blocks a tick
    rest: Span = written([10, 29])  # between hops; a third of it when it has a target
    holds_course: Span = written([40, 99])

    def tick(self, mob: Mob, task: Task) -> bool:
        # `count` is the tick of its next change of heading, and `subject` the heading in degrees.
        if mob.clock.tick >= task.count:
            task.count, task.subject = mob.clock.tick + mob.draw(self.holds_course), mob.between(0, 359)
        if not (mob.contact.on_ground or mob.contact.water_depth > 0):
            return True
        task.timer -= 1
        if task.timer <= 0:
            target, here, yaw = mob.target, mob.feet, math.radians(task.subject)
            goal = target.feet if target.alive else Vec(here.x - math.sin(yaw), here.y, here.z + math.cos(yaw))
            x, _, z = _toward(mob, Vec(goal.x, here.y, goal.z), self.speed * mob.attributes.speed)
            launch(mob, Vec(x, mob.attributes.jump_strength, z))
            task.timer = mob.draw(self.rest) // (3 if target.alive else 1)
        return True


@behaviour()
class Flutter:
    """Slows its own fall."""

    keep: Chance = 0.6  # the share of its downward speed that it keeps each tick

    def can_start(self, mob: Mob, task: Task) -> bool:
        return not mob.contact.on_ground and mob.velocity.y < 0

    def tick(self, mob: Mob, task: Task) -> bool:
        velocity = mob.velocity
        if mob.contact.on_ground or velocity.y >= 0:
            return False
        launch(mob, Vec(velocity.x, velocity.y * self.keep, velocity.z))
        return True


@behaviour(flags=["move", "look"])
class Charge:
    """Flies or swims straight at where its target was, and hits it if they touch."""

    speed: Pace = 0.5  # blocks a tick
    nearest: Distance = 2.0
    chance: Chance = 0.25  # at each evaluation
    patience: Ticks = 100

    def can_start(self, mob: Mob, task: Task) -> bool:
        return mob.target.alive and mob.distance_to(mob.target.feet) > self.nearest and mob.chance(self.chance)

    def start(self, mob: Mob, task: Task) -> None:
        _head_for(mob, task, cell_of(mob.target.eyes))

    def tick(self, mob: Mob, task: Task) -> bool:
        target = mob.target
        if not target.alive or task.ticks > self.patience:
            return False
        mob.look_at(target.eyes, 30)
        if overlap(grown(mob.bounds, 0.2, 0.2, 0.2), target.bounds):
            strike(mob, target)
            return False
        if mob.distance_to(target.feet) < REAIM_RANGE:
            _ease(
                mob,
                _toward(mob, Vec(target.position.x, target.eyes.y - mob.box.height / 2, target.position.z), self.speed),
            )
            return True
        return _fly_on(mob, task, self.speed)


@behaviour(flags=["move"])
class Drift:
    """Now and then, floats straight to an empty place that is near. It is for fliers."""

    speed: Pace = 0.1  # blocks a tick
    interval: Ticks = 14  # the mean wait
    radius: Radius = 7
    height: Radius = 5

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not now_and_then(mob, self.interval):
            return False
        x, y, z = cell_of(mob.feet)
        x, z = x + mob.between(-self.radius, self.radius), z + mob.between(-self.radius, self.radius)
        # It keeps within reach of the ground, or else its walk would take it ever higher.
        ceiling = mob.terrain.sky_height(x, z) + self.height if mob.terrain.has_column(x, z) else y
        cell = Cell(x, min(y + mob.between(-self.height, self.height), ceiling), z)
        _head_for(mob, task, cell)
        return mob.terrain.has_cell(*cell) and is_free(
            mob.terrain, body_box(foot_of(cell), mob.box.width, mob.box.height), True
        )

    def tick(self, mob: Mob, task: Task) -> bool:
        stopped = task.ticks > 0 and (mob.contact.blocked or task.ticks * self.speed > 3 * (self.radius + self.height))
        return not stopped and _fly_on(mob, task, self.speed)


@kernel
def _toward(mob: Mob, goal: Vec, speed: float) -> Vec:
    x, y, z = goal.x - mob.position.x, goal.y - mob.position.y, goal.z - mob.position.z
    scale = speed / max(length(x, y, z), 1e-6)
    return Vec(x * scale, y * scale, z * scale)


@kernel
def _head_for(mob: Mob, task: Task, cell: Cell) -> None:
    task.subject = int(pack_cell(mob.terrain, cell))


@kernel
def _fly_on(mob: Mob, task: Task, speed: float) -> bool:
    """Make for the task's cell. False once it is there."""
    goal = foot_of(unpack_cell(mob.terrain, float(task.subject)))
    _ease(mob, _toward(mob, goal, speed))
    return mob.distance_to(goal) > max(speed, 0.5)


@kernel
def _ease(mob: Mob, wanted: Vec) -> None:
    old, keep = mob.velocity, 1 - EASING
    launch(
        mob, Vec(keep * old.x + EASING * wanted.x, keep * old.y + EASING * wanted.y, keep * old.z + EASING * wanted.z)
    )
