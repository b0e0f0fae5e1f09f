"""Moving through the air with no route: fluttering, charging and drifting."""

from mobkit import (
    ATTACK_TARGET,
    Cell,
    Chance,
    Distance,
    Mob,
    Pace,
    Progress,
    Radius,
    Task,
    Ticks,
    Vec,
    behaviour,
    has_target,
    kernel,
)
from mobkit.terrain import cell_of, foot_of, grown, overlap

from ..common import toward

EASING = 0.2  # the share of the difference from the wanted velocity that a flier makes up in a tick
REAIM_RANGE = 3.0
LOOK_AHEAD = 3  # ticks


class Glides:
    """Gives a behaviour a `stop` that halts the mob if it would coast into harm."""

    def stop(self, mob: Mob, task: Task, interrupted: bool) -> None:
        velocity, ticks = mob.velocity, 1 / (1 - mob.inertia)
        if not mob.glides_safely(Vec(velocity.x * ticks, velocity.y * ticks, velocity.z * ticks)):
            mob.launch(Vec(0.0, 0.0, 0.0))


@behaviour()
class Flutter:
    """Slows its own fall."""

    keep: Chance = 0.6  # the share of its downward speed that it keeps each tick

    def can_start(self, mob: Mob, task: Task) -> bool:
        return (not mob.contact.on_ground and mob.velocity.y < 0) or mob.refuse("it is not falling")

    def tick(self, mob: Mob, task: Task) -> Progress:
        velocity = mob.velocity
        if mob.contact.on_ground or velocity.y >= 0:
            return False
        mob.launch(Vec(velocity.x, velocity.y * self.keep, velocity.z))
        return True


@behaviour(flags=["move", "look"], needs=[ATTACK_TARGET], known_as="VexChargeAttackGoal")
class Charge(Glides):
    """Flies or swims straight at where its target was, and hits it if they touch."""

    speed: Pace = 0.5  # blocks a tick
    nearest: Distance = 2.0
    chance: Chance = 0.25  # at each evaluation
    patience: Ticks = 100

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not has_target(mob):
            return False
        if mob.distance_to(mob.target.feet) <= self.nearest:
            return mob.refuse("its target is within {} blocks, which is too near", self.nearest)
        there = mob.target.eyes
        return mob.chance(self.chance) and mob.glides_safely(toward(mob, there, mob.distance_to(there)))

    def start(self, mob: Mob, task: Task) -> None:
        mob.choose_place(task, mob.target.eyes)

    def tick(self, mob: Mob, task: Task) -> Progress:
        target = mob.target
        if not target.alive or task.ticks > self.patience:
            return False
        mob.look_at(target.eyes, 30)
        if overlap(grown(mob.bounds, 0.2, 0.2, 0.2), target.bounds):
            mob.strike(target)
            return False
        if mob.distance_to(target.feet) < REAIM_RANGE:
            x, y, z = target.eyes
            return _ease(mob, toward(mob, Vec(x, y - mob.box.height / 2, z), self.speed))
        return _fly_on(mob, task, self.speed)


@behaviour(flags=["move"], known_as="VexRandomMoveGoal, RandomFloatAroundGoal")
class Drift(Glides):
    """Now and then, floats straight to an empty place that is near. It is for fliers."""

    speed: Pace = 0.1  # blocks a tick
    interval: Ticks = 14  # the mean wait
    radius: Radius = 7
    height: Radius = 5

    def can_start(self, mob: Mob, task: Task) -> bool:
        if not mob.now_and_then(self.interval):
            return False
        x, y, z = cell_of(mob.feet)
        x, z = x + mob.between(-self.radius, self.radius), z + mob.between(-self.radius, self.radius)
        # It keeps within reach of the ground, or else its walk would take it ever higher.
        ceiling = mob.terrain.sky_height(x, z) + self.height if mob.terrain.has_column(x, z) else y
        cell = Cell(x, min(y + mob.between(-self.height, self.height), ceiling), z)
        mob.choose_place(task, foot_of(cell))
        has_room = mob.terrain.has_cell(*cell) and mob.fits_at(foot_of(cell))
        return has_room or mob.refuse("it has no room at {}, the place that it drew at random", cell)

    def tick(self, mob: Mob, task: Task) -> Progress:
        stopped = task.ticks > 0 and (mob.contact.blocked or task.ticks * self.speed > 3 * (self.radius + self.height))
        return not stopped and _fly_on(mob, task, self.speed)


@kernel
def _fly_on(mob: Mob, task: Task, speed: float) -> bool:
    """Make for the task's cell. False once it is there, or has stopped short of harm."""
    goal = mob.place_of(task)
    return _ease(mob, toward(mob, goal, speed)) and mob.distance_to(goal) > max(speed, 0.5)


@kernel
def _ease(mob: Mob, velocity: Vec) -> bool:
    """Come nearer to a velocity. If that would take it into harm, it halts, and this is false."""
    old, keep, (x, y, z) = mob.velocity, 1 - EASING, velocity
    x, y, z = keep * old.x + EASING * x, keep * old.y + EASING * y, keep * old.z + EASING * z
    is_safe = mob.glides_safely(Vec(LOOK_AHEAD * x, LOOK_AHEAD * y, LOOK_AHEAD * z))
    mob.launch(Vec(x * is_safe, y * is_safe, z * is_safe))
    return is_safe
